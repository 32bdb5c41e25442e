/* `billiard sample`: what it writes, where, and what it leaves when things go wrong. */
#include "scratch.h"
#include <billiard/billiard.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { NPY_HEADER = 128, CHAINS = 32 };

/* The numbers of a .npy file, whose header must agree with its length. */
static const double *read_npy(const char *path, size_t columns, size_t *rows)
{
    size_t size;
    const char *bytes = contents(path, &size);
    assert_true(size >= NPY_HEADER);
    assert_memory_equal(bytes, "\x93NUMPY\1\0\x76\0", 10);
    assert_int_equal(bytes[NPY_HEADER - 1], '\n');
    *rows = (size - NPY_HEADER) / (columns * sizeof(double));
    assert_int_equal(size, NPY_HEADER + *rows * columns * sizeof(double));
    char shape[64];
    snprintf(shape, sizeof shape, "'shape': (%zu, %zu)", *rows, columns);
    assert_contains(bytes + 10, shape);
    return (const double *)(bytes + NPY_HEADER);
}

static void assert_csv_holds(const char *text, const char *header, const double *values,
                             size_t rows, size_t columns)
{
    assert_memory_equal(text, header, strlen(header));
    text += strlen(header);
    for (size_t k = 0; k < rows * columns; k++) {
        char *end;
        assert_close(strtod(text, &end), values[k], 0);
        assert_int_equal(*end, (k + 1) % columns == 0 ? '\n' : ',');
        text = end + 1;
    }
    assert_string_equal(text, "");
}

static void writes_the_librarys_draws_exactly(void **state)
{
    (void)state;
    enum { COUNT = 10000 };
    static double points[3 * COUNT];
    billiard_body *body;
    billiard_sampler *sampler;
    billiard_error error;
    billiard_options options = {.size = sizeof options, .zero_is_a_seed = true};
    assert_ok(billiard_body_simplex(&body, 3, &error), &error);
    assert_ok(billiard_sampler_new(&sampler, body, BILLIARD_INTERIOR, &options, &error), &error);
    assert_ok(billiard_sampler_draw(sampler, COUNT, points, &error), &error);
    billiard_sampler_free(sampler);
    billiard_body_free(body);

    assert_run("billiard sample simplex:3 -n 1e4 --seed 0 --threads 3", 0, "10000 draws, seed 0, ");
    assert_contains(contents("err", NULL), "worst R-hat");
    assert_csv_holds(contents("out", NULL), "x1,x2,x3\n", points, COUNT, 3);
    assert_run("billiard sample simplex:3 -n 10000 --seed 0 --threads 1 -o a.NPY", 0, "worst ESS");
    size_t rows;
    const double *stored = read_npy("a.NPY", 3, &rows);
    assert_int_equal(rows, COUNT);
    assert_memory_equal(stored, points, sizeof points);
}

/* Rows this wide are printed by several threads. */
static void prints_the_same_on_any_threads(void **state)
{
    (void)state;
    assert_run("for t in 1 3; do billiard sample ball:150 --boundary --facets --normals -n 1001 "
               "--seed 1 --threads $t -o $t.csv; done; cmp 1.csv 3.csv",
               0, "1001 draws");
}

static void takes_a_fresh_seed_that_repeats_the_run(void **state)
{
    (void)state;
    assert_run(
        "billiard sample ball:2 -n 1 >a 2>log && billiard sample ball:2 -n 1 >b && ! cmp a b "
        "&& billiard sample ball:2 -n 1 --seed $(sed 's/.*seed //; s/,.*//' log) | cmp a -",
        0, "not assessed");
}

static void adds_facets_and_normals(void **state)
{
    (void)state;
    assert_run("for o in b.npy b.csv; do billiard sample box:2,6 --boundary --facets --normals "
               "--walk stochastic-billiard --seed 1 -o $o || exit; done",
               0, "stochastic-billiard");
    size_t rows;
    const double *values = read_npy("b.npy", 5, &rows);
    assert_int_equal(rows, 1000);
    assert_csv_holds(contents("b.csv", NULL), "x1,x2,facet,normal_x1,normal_x2\n", values, rows, 5);
    for (const double *row = values; row < values + 5 * rows; row += 5) {
        assert_in_range(row[2], 1, 4);
        size_t axis = ((size_t)row[2] - 1) / 2;
        double side = (size_t)row[2] % 2 == 0 ? 1 : -1;
        assert_close(row[axis], side * (axis == 0 ? 1 : 3), 1e-9);
        assert_close(row[3 + axis], -side, 1e-9);
    }
}

static void keeps_names_as_text(void **state)
{
    (void)state;
    write_text("names.mps", "ROWS\n L r\nCOLUMNS\n =1+1 r 1\n a,\"b r 1\n @c r 1\n d-e r 1\n"
                            "RHS\n r 1\nENDATA\n");
    assert_run("billiard sample names.mps -n 1 | head -n 1", 0, "");
    assert_string_equal(contents("out", NULL), "\"'=1+1\",\"a,\"\"b\",\"'@c\",d-e\n");
}

static void draws_to_an_effective_sample_size(void **state)
{
    (void)state;
    assert_run("billiard sample cube:3 --ess 2000 --seed 2 -o c.npy", 0, "worst ESS ");
    assert_true(strtod(strstr(contents("err", NULL), "ESS ") + 4, NULL) >= 2000);
    size_t rows;
    read_npy("c.npy", 3, &rows);
    assert_true(rows >= 1000);
    assert_run("mkfifo pipe.npy; cat pipe.npy & billiard sample cube:3 --ess 9 -o pipe.npy", 2,
               "pipe");
}

static void assert_mean(const char *options, size_t variable, double exact)
{
    char line[256];
    snprintf(line, sizeof line, "billiard sample cube:2 -n 2e4 --seed 3 -o d.npy %s", options);
    assert_run(line, 0, "");
    size_t rows;
    const double *values = read_npy("d.npy", 2, &rows);
    assert_passes(check_mean(values + variable, 2, rows, CHAINS, exact));
}

static void samples_densities(void **state)
{
    (void)state;
    assert_mean("--exponential 2", 1, 0.5 - 1 / tanh(2));
    assert_mean("--gaussian-mean -0.3,0.2 --gaussian-sd 0.05", 0, -0.3);
    /* A rate r shifts a Gaussian's mean by -covariance r. */
    write_text("covariance.csv", "\xEF\xBB\xBF# narrow\r\n0.01, 0.005\r\n0.005\t0.01\r\n\r\n");
    assert_mean("--gaussian-covariance covariance.csv --exponential 10,0", 1, -0.05);
    write_text("ragged.csv", "1 0\n0\n");
    assert_run("billiard sample cube:2 --gaussian-covariance ragged.csv", 1, "line 2: expected 2");
    assert_run("billiard sample cube:3 --gaussian-covariance absent.csv", 1, "No such file");
}

static void samples_other_forms_of_density(void **state)
{
    (void)state;
    write_text("precision.csv", "400,-200\n-200,400\n");
    assert_mean("--gaussian-precision precision.csv --exponential 60,0", 1, -0.1);
    write_text("measured.csv", "name,mean,sd\nx2,0.3,0.05\n");
    assert_mean("--measured measured.csv --gaussian-sd inf,0.05", 1, 0.15);
    /* The density x^2 on (0, 1). */
    assert_mean("--dirichlet 1,3", 1, 0.75);
}

static void draws_on_chosen_facets(void **state)
{
    (void)state;
    assert_mean("--boundary --on-facet 'upper bound of x2'", 1, 1);
    assert_mean("--boundary --on-facet 1 --on-facet 'lower bound of x2' --on-facet 1", 0, -0.5);
    write_text("roof.lp", "min\nst\n far: x <= 9\n roof: x + y <= 1\nend\n");
    assert_run("billiard sample roof.lp --boundary --facets --on-facet roof | cut -d, -f3 | uniq",
               0, "");
    assert_string_equal(contents("out", NULL), "facet\n2\n");
    assert_run("billiard sample roof.lp --boundary --on-facet 'row rof'", 2, "mean 'row roof'");
    assert_run("billiard sample roof.lp --boundary --on-facet 99", 2, "from 1 to");
    assert_run("billiard sample roof.lp --boundary --on-facet far", 1, "");
    assert_run("billiard sample roof.lp --on-facet roof", 2, "needs --boundary");
}

static void changes_bounds(void **state)
{
    (void)state;
    assert_mean("--bound x2=0:", 1, 0.5);
    assert_mean("--bound x2=-7:-3 --bound x1=0.25 --bound x2=:1", 1, -3);
    assert_run("billiard info ball:3 --bound x1=0.5 --bound x2=0:inf", 0, "");
    assert_contains(contents("out", NULL), "dimension          2");
}

static void assert_first_mean(const char *arguments, double exact)
{
    char line[256];
    snprintf(line, sizeof line, "billiard sample %s --columns x -n 2e4 --seed 6 -o f.npy",
             arguments);
    assert_run(line, 0, "");
    size_t rows;
    const double *values = read_npy("f.npy", 1, &rows);
    assert_passes(check_mean(values, 1, rows, CHAINS, exact));
}

static void keeps_a_fraction_of_the_optimum(void **state)
{
    (void)state;
    write_text("gain.lp", "max\n x + 4\nst\n x + y <= 9\nbounds\n x <= 6\n y <= 1\nend\n");
    assert_first_mean("gain.lp --fraction-of-optimum 0.8", 5);
    assert_first_mean("gain.lp --fraction-of-optimum 0.75 --bound x=:4", 3);
    write_text("cost.lp", "min\n x\nst\n x + y <= 9\nbounds\n x >= 2\n y <= 1\nend\n");
    assert_first_mean("cost.lp --fraction-of-optimum 0.5", 2.5);
    /* The optimal points are the edge from (0, 1) to (3, 0). */
    write_text("edge.lp", "max\n 0.1 x + 0.3 y\nst\n x + 3 y <= 3\nend\n");
    assert_first_mean("edge.lp --fraction-of-optimum 1", 1.5);
    assert_run("billiard info edge.lp --fraction-of-optimum 1 | grep 'dimension  *1$'", 0, "");
    assert_run("billiard info cube:2 --fraction-of-optimum 1", 1, "objective");
    assert_run("billiard info edge.lp --fraction-of-optimum 90", 2, "from 0 to 1");
}

static void refuses_bad_options(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-n 0", "whole number"},
        {"-n 1.5", "whole number"},
        {"-n -1", "whole number"},
        {"-n", "argument"},
        {"-n 5 --ess 5", "not both"},
        {"--ess nan", "positive"},
        {"--seed 18446744073709551616", "--seed"},
        {"--threads 0", "--threads"},
        {"--chains 1e9", "--chains"},
        {"--thin x", "--thin"},
        {"--walk hit-and-rnu", "did you mean 'hit-and-run'"},
        {"--walk lattice", "lattice"},
        {"--thing 3", "did you mean '--thin'"},
        {"-x", "no option '-x'"},
        {"--boundary=1", "takes no argument"},
        {"--no-output -o a", "not both"},
        {"--dirichlet 0", "positive"},
        {"--bound x1", "NAME=LOW:HIGH"},
        {"--bound x1=0:one", "found 'one'"},
        {"--bound x1=2:", "no number lies between the bounds 2 and 1"},
        {"--bound y1=0:1", "did you mean 'x1'"},
        {"--walk specular-billiard", "without --boundary"},
        {"--walk hit-and-run --boundary", "with --boundary"},
        {"--facets", "needs --boundary"},
        {"--exponential 1,2", "3 variables"},
        {"--exponential inf", "infinite"},
        {"--gaussian-mean 1", "--gaussian-sd"},
        {"--gaussian-sd 1,0,1", "number 2"},
        {"--gaussian-sd 1 --gaussian-covariance c", "not both"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char line[128];
        snprintf(line, sizeof line, "billiard sample cube:3 %s", cases[i][0]);
        assert_run(line, 2, cases[i][1]);
    }
}

static void writes_through_links_pipes_and_devices(void **state)
{
    (void)state;
#define DRAW "billiard sample cube:2 -n 50 --seed 4 "
    assert_run(DRAW "> plain", 0, "");
    assert_run(DRAW "-o /dev/null && test -c /dev/null", 0, "");
    assert_run(DRAW "-o - | cmp - plain", 0, "");
    assert_run("mkfifo fifo; " DRAW "-o fifo & cmp fifo plain && test -p fifo && wait $!", 0, "");
    assert_run("echo x > log; " DRAW "-o /dev/stdout >> log; (echo x; cat plain) | cmp - log", 0,
               "");
    assert_run("mkdir sub; ln -s real sub/link; " DRAW "-o sub/link && test -L sub/link && "
               "cmp sub/real plain",
               0, "");
    assert_run("chmod 640 sub/real; " DRAW "-o sub/link && stat -c %a sub/real", 0, "");
    assert_string_equal(contents("out", NULL), "640\n");
    assert_run("ln -s loop loop; " DRAW "-o loop", 1, "symbolic links");
    assert_run(DRAW "-o absent/a.csv", 1, "cannot write absent/a.csv");
}

static void a_failure_leaves_the_old_file(void **state)
{
    (void)state;
    assert_run("billiard sample cube:2 -n 1 -o /dev/full", 1, "No space left");
    assert_run("billiard sample cube:2 -n 1e12 > /dev/full", 1, "No space left");
    write_text("open.lp", "min\nst\n x >= 1\nend\n");
    assert_run("billiard sample open.lp -o open.lp", 2, "own file");
    assert_run("mkdir kept; echo old > kept/a.csv; billiard sample open.lp -o kept/a.csv", 1,
               "unbounded");
    assert_run("ulimit -f 64; billiard sample cube:2 -n 1e12 -o kept/a.csv", 1, "too large");
    assert_run("ls -A kept; cat kept/a.csv", 0, "");
    assert_string_equal(contents("out", NULL), "a.csv\nold\n");
}

static void an_interrupt_leaves_the_draws_so_far(void **state)
{
    (void)state;
    assert_run("mkdir cut", 0, "");
    pid_t child =
        start_shell("exec billiard sample cube:3 -n 1e12 --thin 100 -o cut/a.npy 2>cut.log");
    int seen =
        wait_for(start_shell("for i in $(seq 6000); do find cut -type f -size +8 | grep -q . "
                             "&& exit; sleep 0.02; done; exit 1"));
    bool appeared_early = access("cut/a.npy", F_OK) == 0;
    kill(child, SIGINT);
    assert_int_equal(wait_for(child), -SIGINT);
    assert_int_equal(seen, 0);
    assert_false(appeared_early);
    assert_contains(contents("cut.log", NULL), "interrupted");
    size_t rows;
    read_npy("cut/a.npy", 3, &rows);
    assert_true(rows > 0);
}

static void unmixed_draws_are_kept_and_flagged(void **state)
{
    (void)state;
    assert_run("billiard sample box:1,1,1e5 --boundary --walk stochastic-billiard --no-rounding "
               "--thin 1 -n 2e4 --seed 5 -o needle.npy",
               3, "R-hat");
    assert_contains(contents("err", NULL), "try leaving out --no-rounding");
    size_t rows;
    read_npy("needle.npy", 3, &rows);
    assert_int_equal(rows, 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_the_librarys_draws_exactly),
        cmocka_unit_test(prints_the_same_on_any_threads),
        cmocka_unit_test(takes_a_fresh_seed_that_repeats_the_run),
        cmocka_unit_test(adds_facets_and_normals),
        cmocka_unit_test(keeps_names_as_text),
        cmocka_unit_test(draws_to_an_effective_sample_size),
        cmocka_unit_test(samples_densities),
        cmocka_unit_test(samples_other_forms_of_density),
        cmocka_unit_test(draws_on_chosen_facets),
        cmocka_unit_test(changes_bounds),
        cmocka_unit_test(keeps_a_fraction_of_the_optimum),
        cmocka_unit_test(refuses_bad_options),
        cmocka_unit_test(writes_through_links_pipes_and_devices),
        cmocka_unit_test(a_failure_leaves_the_old_file),
        cmocka_unit_test(an_interrupt_leaves_the_draws_so_far),
        cmocka_unit_test(unmixed_draws_are_kept_and_flagged),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
