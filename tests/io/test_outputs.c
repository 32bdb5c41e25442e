/* `billiard sample`: chosen columns, gzip, the summary, the plot and checkpoints. */
#include "scratch.h"
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NPY_HEADER = 128, FIGURES = 13 };

static void assert_header(const char *arguments, const char *header)
{
    char line[256];
    snprintf(line, sizeof line, "billiard sample %s -n 1 | head -n 1", arguments);
    assert_run(line, 0, "1 draw");
    assert_string_equal(contents("out", NULL), header);
}

static void writes_only_the_chosen_columns(void **state)
{
    (void)state;
    assert_run("billiard sample simplex:3 --boundary --facets --normals --seed 1 > all && "
               "billiard sample simplex:3 --boundary --facets --normals --seed 1 "
               "--columns 'x3, x1' --columns x3 > some && "
               "awk -F, -v OFS=, '{ print $3, $1, $4, $7, $5 }' all | cmp - some",
               0, "");
    write_text("comma.mps",
               "ROWS\n L r\nCOLUMNS\n x r 1\n x[1,2] r 1\n x[1 r 1\nRHS\n r 1\nENDATA\n");
    assert_header("comma.mps --columns 'x[1,2],x'", "\"x[1,2]\",x\n");
    assert_run("billiard sample cube:12 --columns x1,X12", 2,
               "no variable 'X12'; did you mean 'x12'");
    write_text("sugar.lp", "min\nst\n EX_ac_e + EX_glc__D_e <= 1\nend\n");
    assert_run("billiard sample sugar.lp --columns EX_glc_e", 2, "did you mean 'EX_glc__D_e'");
    assert_run("billiard sample cube:2 --columns x1,", 2, "no variable ''");
}

static void column_names_are_unique(void **state)
{
    (void)state;
    write_text("clash.lp", "min\nst\n facet + normal_facet + facet_2 <= 1\nend\n");
    assert_header("clash.lp --boundary --facets --normals",
                  "facet,normal_facet,facet_2,facet_3,normal_facet_3,normal_normal_facet,"
                  "normal_facet_2\n");
}

static void writes_gzip_and_no_format_under_a_false_name(void **state)
{
    (void)state;
    assert_run("for n in 1 9000; do for o in z.csv z.csv.gz; do "
               "billiard sample cube:3 -n $n --seed 1 -o $o; done; "
               "gzip -t z.csv.gz && gzip -dc z.csv.gz | cmp - z.csv || exit; done",
               0, "");
    assert_run("billiard sample cube:3 -o z.npy.gz", 2, ".csv, .csv.gz or .npy");
    assert_run("billiard sample cube:3 --summary z.npy", 2, ".csv or .csv.gz");
    assert_run("billiard sample cube:3 --plot z.png", 2, ".svg");
    assert_run("billiard sample cube:3 -o z.csv --summary ./z.csv", 2, "same file");
    assert_run("billiard sample cube:3 -o new --summary ./new", 2, "same file");
    assert_run("billiard sample cube:3 --summary -", 2, "--no-output");
    assert_run("billiard sample cube:3 --gaussian-covariance z.csv -o z.csv", 2, "same file");
}

/* Reads the figures in a variable's row of the summary. */
static void read_figures(const char *name, double *figures)
{
    char *text = strstr(contents("s.csv", NULL), name);
    assert_non_null(text);
    text += strlen(name);
    for (size_t i = 0; i < FIGURES; i++) {
        figures[i] = strtod(text + (i > 0), &text);
    }
}

/* Each quantile must cut the draws at its share, to within `slack`; exactly, if that is 0. */
static void assert_summary_matches(const char *arguments, size_t count, double slack)
{
    static const double shares[] = {0, 0.025, 0.05, 0.25, 0.5, 0.75, 0.95, 0.975, 1};
    char line[256];
    snprintf(
        line, sizeof line,
        "billiard sample %s -n %zu --seed 2 --columns x2 -o s.npy --summary s.csv; test -s s.csv",
        arguments, count);
    assert_run(line, 0, "");
    double *draws = (double *)(contents("s.npy", NULL) + NPY_HEADER), figures[FIGURES];
    read_figures("\nx2,", figures);
    gsl_sort(draws, 1, count);
    double deviation = gsl_stats_sd(draws, 1, count);
    assert_close(figures[0], gsl_stats_mean(draws, 1, count), 1e-9 * deviation);
    assert_close(figures[1], deviation, 1e-9 * deviation);
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        double room = i == 0 || i + 1 == COUNT_OF(shares) ? 0 : slack;
        double low = gsl_stats_quantile_from_sorted_data(draws, 1, count, shares[i] - room);
        double high = gsl_stats_quantile_from_sorted_data(draws, 1, count, shares[i] + room);
        assert_close(figures[2 + i], (low + high) / 2, (high - low) / 2 + 1e-12 * deviation);
    }
    assert_true(figures[11] > 0 && figures[12] > 0.9);
}

static void summarises_the_draws_that_it_writes(void **state)
{
    (void)state;
    assert_summary_matches("ball:3", 1000, 0);
    assert_summary_matches("simplex:30", 30000, 0.002);
    assert_summary_matches("cube:2 --bound x2=1e6:1000001", 5000, 0.002);
    /* Half of these draws are at one end or the other. */
    assert_summary_matches("cube:2 --boundary", 30000, 0.004);
    /* The first draws of a chain this slow say little of the later ones. */
    assert_summary_matches("ball:60 --walk hit-and-run --chains 1 --thin 1", 30000, 0.004);
    /* So many variables get fewer bins. */
    assert_summary_matches("cube:9000", 700, 0.004);
    assert_run("billiard sample birkhoff:1 -n 1 --no-output --summary -", 0, "");
    assert_string_equal(contents("out", NULL),
                        "variable,mean,sd,min,q2.5,q5,q25,q50,q75,q95,q97.5,max,ess,rhat\n"
                        "x1,1,,1,1,1,1,1,1,1,1,1,,\n");
}

static size_t count_in(const char *text, const char *words)
{
    size_t count = 0;
    for (; (text = strstr(text, words)) != NULL; text++) {
        count++;
    }
    return count;
}

static void plots_histograms_and_traces(void **state)
{
    (void)state;
    write_text("marks.mps", "ROWS\n L r\nCOLUMNS\n <a&b> r 1\n y r 1\n z r 1\nRHS\n r 1\n"
                            "BOUNDS\n FX b z 0\nENDATA\n");
    assert_run(
        "billiard sample marks.mps -n 1e5 --seed 3 --no-output --columns '<a&b>,z' --plot p.svg", 0,
        "");
    char *svg = contents("p.svg", NULL);
    assert_contains(svg, ">&#60;a&#38;b&#62;</text>");
    assert_contains(svg, "Every draw is 0.");
    assert_int_equal(count_in(svg, "<polyline"), 4);
    assert_int_equal(count_in(svg, "<rect x="), 50);
    /* On a triangle the density falls in a straight line, and the tallest bar has 112 pixels. */
    for (size_t i = 0; i < 50; i++) {
        svg = strstr(strstr(svg, "<rect x="), "height='") + strlen("height='");
        assert_close(strtod(svg, NULL), 112 * (1 - (double)i / 49.5), 12);
    }
    assert_run("billiard sample cube:9 -n 1 --no-output --plot - | grep -c 'first 8 of 9'", 0, "");
}

#define SLOW "billiard sample simplex:3 --walk hit-and-run --thin 60 --seed 4 "
#define ALL_OUTPUTS "--summary s.csv --plot p.svg -o $f "

/* Runs without end in the folder `cut` until the part grows past the checkpoint, and is signalled.
 */
static void break_off(const char *file, int signal_number)
{
    char line[512];
    snprintf(line, sizeof line,
             "f=%s; cd cut; exec " SLOW ALL_OUTPUTS "--checkpoint c -n 1e12 2>../log", file);
    pid_t child = start_shell(line);
    snprintf(line, sizeof line,
             "for i in $(seq 6000); do find cut -name '%s.billiard-part' -size "
             "+$(($(wc -c < cut/%s) + 9999))c | grep -q . && exit; sleep 0.01; done; exit 1",
             file, file);
    int grew = wait_for(start_shell(line));
    kill(child, signal_number);
    assert_int_equal(wait_for(child), -signal_number);
    assert_int_equal(grew, 0);
}

static void assert_resumes(const char *file, int signal_number)
{
    char line[1024];
    snprintf(line, sizeof line,
             "f=%s; rm -rf cut whole; mkdir cut whole; cd cut; " SLOW ALL_OUTPUTS
             "--checkpoint c -n 1501",
             file);
    assert_run(line, 0, "");
    break_off(file, signal_number);
    snprintf(
        line, sizeof line,
        "f=%s; cd cut; n=$(" SLOW ALL_OUTPUTS "--checkpoint c -n 1 2>&1 | sed 's/.* //'); "
        "for twice in 1 2; do " SLOW ALL_OUTPUTS "--checkpoint c -n $((n + 2777)) --threads 3; "
        "done; rm c; cd ../whole; " SLOW ALL_OUTPUTS "-n $((n + 2777)) && diff -r . ../cut >&2",
        file);
    assert_run(line, 0, "going on from c");
}

static void resumes_to_the_files_of_an_unbroken_run(void **state)
{
    (void)state;
    assert_resumes("d.csv", SIGKILL);
    assert_resumes("d.csv.gz", SIGKILL);
    assert_resumes("d.npy", SIGKILL);
    assert_resumes("d.csv.gz", SIGTERM);
    assert_contains(contents("log", NULL), "the same command goes on from c");
}

static void resumes_a_fresh_seed_after_a_full_disk(void **state)
{
    (void)state;
#define FRESH "billiard sample ball:2 --ess 3e4 "
    assert_run("ulimit -f 400; " FRESH "-o e.csv --checkpoint e", 1, "too large");
    assert_run(FRESH "-o e.csv --checkpoint e 2>log && grep -q 'going on' log && " FRESH
                     "--seed $(sed -n 's/.*seed //; s/, .*chains.*//p' log) | cmp - e.csv",
               0, "");
}

static void messages_stay_out_of_the_draws_if_standard_error_is_closed(void **state)
{
    (void)state;
    assert_run(
        "for n in 5 9; do billiard sample cube:2 -n $n --seed 1 -o q.csv --checkpoint q 2>&-; "
        "done; billiard sample cube:2 -n 9 --seed 1 | cmp - q.csv",
        0, "");
}

static void waits_for_a_writer_that_is_about_to_end(void **state)
{
    (void)state;
    assert_run("flock w.csv.billiard-part sh -c 'touch held; sleep 0.3; touch freed' & "
               "until test -e held; do sleep 0.01; done; "
               "billiard sample cube:2 -o w.csv && test -e freed -a ! -e w.csv.billiard-part",
               0, "");
}

static void refuses_a_checkpoint_that_does_not_fit(void **state)
{
    (void)state;
#define SAVED " --checkpoint k -o k.csv --exponential 1"
    assert_run("billiard sample cube:2" SAVED " && cp k k.old && cp k.csv k.csv.old", 0, "");
    assert_run("billiard sample cube:3" SAVED, 1, "body");
    assert_run("billiard sample cube:2 --seed 1" SAVED, 2,
               "They were: -o FILE.csv --exponential 1");
    assert_run("billiard sample cube:2 -n 5" SAVED, 2, "has made 1000");
    assert_run("cmp k k.old && cmp k.csv k.csv.old && ! ls *.billiard-part", 0, "");
    assert_run("billiard sample cube:2 -o k.csv; billiard sample cube:2" SAVED, 1, "put them back");
    assert_run("head -c 999 k.old > k; billiard sample cube:2" SAVED, 1, "damaged");
    assert_run("echo notes > k; billiard sample cube:2" SAVED, 1, "left alone");
    assert_string_equal(contents("k", NULL), "notes\n");
    assert_run("billiard sample cube:2 --checkpoint fresh", 2, "regular file");
    assert_run("billiard sample cube:2 --no-output --checkpoint absent/k", 1,
               "cannot write absent/k");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_only_the_chosen_columns),
        cmocka_unit_test(column_names_are_unique),
        cmocka_unit_test(writes_gzip_and_no_format_under_a_false_name),
        cmocka_unit_test(summarises_the_draws_that_it_writes),
        cmocka_unit_test(plots_histograms_and_traces),
        cmocka_unit_test(resumes_to_the_files_of_an_unbroken_run),
        cmocka_unit_test(resumes_a_fresh_seed_after_a_full_disk),
        cmocka_unit_test(messages_stay_out_of_the_draws_if_standard_error_is_closed),
        cmocka_unit_test(waits_for_a_writer_that_is_about_to_end),
        cmocka_unit_test(refuses_a_checkpoint_that_does_not_fit),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
