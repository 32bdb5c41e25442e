/* billiard_body_read() on real files, in hosts of all kinds. */
#include "scratch.h"
#include <billiard/polytope.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char interval[] = "min\nst\n cap: 0.5 width <= 1.25\nend\n";

static void assert_reads_interval(const char *path)
{
    billiard_body *body;
    billiard_error error;
    billiard_info info;
    char name[32];
    assert_ok(billiard_body_read(&body, path, &error), &error);
    assert_ok(billiard_body_info(body, &info, &error), &error);
    assert_close(info.interior_point[0], 1.25, 0.1);
    assert_string_equal(billiard_body_variable_name(body, 0), "width");
    assert_ok(billiard_body_facet_name(body, 0, name, sizeof name, &error), &error);
    assert_string_equal(name, "row cap");
    billiard_body_free(body);
}

static void assert_unreadable(const char *path, billiard_status status, const char *words)
{
    billiard_error error;
    billiard_body *body = (billiard_body *)&error;
    assert_fails(billiard_body_read(&body, path, &error), status, &error, words);
    assert_null(body);
}

static void reads_plain_and_gzipped_files(void **state)
{
    (void)state;
    write_text("a.b.LP", interval);
    assert_reads_interval("a.b.LP");
    assert_run("(yes '\\ padding' | head -n 50000; cat a.b.LP) | gzip > long.lp.GZ", 0, "");
    assert_reads_interval("long.lp.GZ");
    assert_run("head -c -4 long.lp.GZ > cut.lp.gz", 0, "");
    assert_unreadable("cut.lp.gz", BILLIARD_ERROR_FORMAT, "cut short");
}

static void reads_each_format(void **state)
{
    (void)state;
    assert_run("cp \"$SAMPLES\"/* .", 0, "");
    static const char *const paths[] = {"triangle.ine", "square.ext", "plant.mps", "reactions.lp"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        billiard_body *body;
        billiard_error error;
        assert_ok(billiard_body_read(&body, paths[i], &error), &error);
        assert_int_equal(billiard_body_dimension(body), 2);
        billiard_body_free(body);
    }
}

static void names_what_it_cannot_read(void **state)
{
    (void)state;
    assert_unreadable(NULL, BILLIARD_ERROR_ARGUMENT, "path");
    assert_int_equal(billiard_body_read(NULL, "a.lp", NULL), BILLIARD_ERROR_ARGUMENT);
    assert_unreadable("absent.ine", BILLIARD_ERROR_SYSTEM, "No such file");
    assert_run("mkdir folder.mps; touch model.xml lp empty.mps", 0, "");
    assert_unreadable("folder.mps", BILLIARD_ERROR_SYSTEM, "directory");
    assert_unreadable("model.xml", BILLIARD_ERROR_FORMAT, ".mps");
    assert_unreadable("lp", BILLIARD_ERROR_FORMAT, ".mps");
    assert_unreadable("empty.mps", BILLIARD_ERROR_FORMAT, "line 1");
    write_bytes("wide.lp", "\xFF\xFEm\0i\0n\0", 8);
    assert_unreadable("wide.lp", BILLIARD_ERROR_FORMAT, "is UTF-16");
}

static void leaves_floating_point_flags_alone(void **state)
{
    (void)state;
    write_text("huge.ine", "begin 1 2 real 1 1e999 end");
    feclearexcept(FE_ALL_EXCEPT);
    assert_unreadable("huge.ine", BILLIARD_ERROR_FORMAT, "too large");
    assert_int_equal(fetestexcept(FE_OVERFLOW | FE_INVALID), 0);
}

static void ignores_a_decimal_comma_in_the_host(void **state)
{
    (void)state;
    write_text("comma.def", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\n"
                            "END LC_NUMERIC\n");
    (void)wait_for(start_shell("localedef -c -i ./comma.def ./comma"));
    setenv("LOCPATH", ".", 1);
    if (setlocale(LC_NUMERIC, "comma") == NULL) {
        skip();
    }
    write_text("point.lp", interval);
    assert_reads_interval("point.lp");
    assert_close(strtod("0,5", NULL), 0.5, 0);
    setlocale(LC_NUMERIC, "C");
}

/* Points whose shares add up to 1, give or take `thickness`, printed with some digits. */
static void write_shares(const char *type, bool fixed, int digits, double thickness)
{
    enum { POINTS = 40, SHARES = 4 };
    FILE *file = fopen("shares.ext", "w");
    fprintf(file, "begin\n%d %d %s\n", POINTS, SHARES + 1, type);
    for (int i = 0; i < POINTS; i++) {
        double shares[SHARES], sum = 0;
        for (int j = 0; j < SHARES; j++) {
            sum += shares[j] = pow(sin(1 + (i * SHARES + j) * (i + j + 1.0)), 2);
        }
        fputs("1", file);
        for (int j = 0; j < SHARES; j++) {
            double share = shares[j] / sum + (j == 0 ? thickness * (i % 2) : 0);
            fprintf(file, fixed ? " %.*f" : " %.*g", digits, share);
        }
        fputs("\n", file);
    }
    fputs("end\n", file);
    fclose(file);
}

static void assert_hull(const char *path, size_t dimension, bool flattened)
{
    billiard_body *body;
    billiard_error error;
    assert_ok(billiard_body_read(&body, path, &error), &error);
    assert_int_equal(billiard_body_dimension(body), dimension);
    const char *note = billiard_body_note(body, 0);
    assert_int_equal(note != NULL, flattened);
    assert_contains(note != NULL ? note : "flat", "flat");
    billiard_body_free(body);
}

static void flattens_points_to_their_digits(void **state)
{
    (void)state;
    for (int digits = 6; digits <= 17; digits++) {
        for (int fixed = 0; fixed < 2; fixed++) {
            write_shares("real", fixed, digits, 0);
            billiard_body *body;
            billiard_error error;
            assert_ok(billiard_body_read(&body, "shares.ext", &error), &error);
            assert_int_equal(billiard_body_dimension(body), 3);
            billiard_body_free(body);
        }
    }
    write_text("third.ext", "begin 3 3 real 1 0 0 1 1 2 1 0.333333 0.666667 end");
    assert_hull("third.ext", 1, true);
    write_shares("real", false, 17, 0);
    assert_hull("shares.ext", 3, false);
}

static void keeps_thin_hulls_and_names_doubt(void **state)
{
    (void)state;
    write_shares("real", false, 10, 1e-7);
    assert_hull("shares.ext", 4, false);
    static const char *const thin[] = {
        "begin 3 3 real 1 0 0 1 1 1 1 0.5 0.500000001 end",
        "begin 3 3 real 1 0.5 0.5 1 10.5 10.5 1 5.25 5.26 end",
        "begin 4 3 real 1 0 0 1 0.123456789 0 1 0.123456789 1e-9 1 0 1e-9 end",
        "begin 4 3 real 1 0.5 1000000.1 1 9.5 1000000.1 1 0.5 1000000.2 1 9.5 1000000.2 end",
    };
    for (size_t i = 0; i < COUNT_OF(thin); i++) {
        write_text("thin.ext", thin[i]);
        assert_hull("thin.ext", 2, false);
    }
    write_shares("real", true, 3, 0);
    assert_unreadable("shares.ext", BILLIARD_ERROR_FORMAT, "printed digits");
    write_shares("real", true, 8, 6e-8);
    assert_unreadable("shares.ext", BILLIARD_ERROR_FORMAT, "printed digits");
    write_shares("rational", true, 3, 0);
    assert_hull("shares.ext", 4, false);
}

static void hands_on_the_objective_and_notes(void **state)
{
    (void)state;
    write_text("range.lp", "max 3 x + 1\nst\n c: x - ~r_1 = 2\nbounds\n ~r_1 <= 3\nend\n");
    billiard_body *base, *body;
    billiard_error error;
    billiard_objective objective;
    assert_ok(billiard_body_read(&base, "range.lp", &error), &error);
    billiard_polytope changes = {.size = sizeof changes, .variables = 1, .upper = &(double){4}};
    assert_ok(billiard_body_derive(&body, base, &changes, &error), &error);
    billiard_body_free(base);
    assert_ok(billiard_body_objective(body, &objective, &error), &error);
    assert_true(objective.maximise && objective.coefficients[0] == 3 && objective.constant == 1);
    assert_contains(billiard_body_note(body, 0), "~r_1");
    assert_null(billiard_body_note(body, 1));
    billiard_body_free(body);
}

static int cancel(void *stage_seen, billiard_stage stage, double fraction)
{
    *(billiard_stage *)stage_seen = stage;
    return fraction <= 1;
}

static void can_be_cancelled(void **state)
{
    (void)state;
    write_text("wedge.lp", "min\nst\n x + y + z <= 1\n x - y + 2 z <= 0.5\nend\n");
    billiard_body *body;
    billiard_error error;
    billiard_stage stage = BILLIARD_DRAWING;
    assert_int_equal(billiard_body_read_with_progress(&body, "wedge.lp", cancel, &stage, &error),
                     BILLIARD_CANCELLED);
    assert_int_equal(stage, BILLIARD_PREPARING);
    assert_null(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_plain_and_gzipped_files),
        cmocka_unit_test(reads_each_format),
        cmocka_unit_test(names_what_it_cannot_read),
        cmocka_unit_test(flattens_points_to_their_digits),
        cmocka_unit_test(keeps_thin_hulls_and_names_doubt),
        cmocka_unit_test(hands_on_the_objective_and_notes),
        cmocka_unit_test(can_be_cancelled),
        cmocka_unit_test(leaves_floating_point_flags_alone),
        cmocka_unit_test(ignores_a_decimal_comma_in_the_host),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
