/* `billiard measure`: its keys, its text and its refusals. */
#include "scratch.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double number_after(const char *text, const char *words)
{
    assert_contains(text, words);
    return strtod(strstr(text, words) + strlen(words), NULL);
}

static void estimates_a_polygon(void **state)
{
    (void)state;
    /* The right triangle with sides 3, 4 and 5. */
    write_text("a.ine", "begin 3 3 integer 0 1 0 0 0 1 12 -3 -4 end");
    assert_run("billiard measure a.ine --error 0.02 --seed 7 --facets --json", 0, "");
    const char *json = contents("out", NULL);
    assert_contains(json, "\"dimension\": 2,\n  \"seed\": 7,");
    assert_passes(check_estimate(number_after(json, "\"log_volume\": "), 0.02, log(6)));
    assert_passes(check_estimate(number_after(json, "\"log_area\": "), 0.02, log(12)));
    assert_true(number_after(json, "\"log_volume_se\": ") <= 0.02);
    assert_true(number_after(json, "\"log_area_se\": ") <= 0.02);
    double share = number_after(json, "{\"facet\": 3, \"name\": \"row 3\", \"share\": ");
    assert_passes(check_estimate(share, 0.002, 5.0 / 12));
}

static void prints_sizes_beyond_a_double(void **state)
{
    (void)state;
    assert_run("billiard measure ball:1000", 0, "");
    assert_contains(contents("out", NULL), "volume      3.080e-886\n");
    assert_run("billiard measure box:2,5 --facets --seed 1", 0, "");
    const char *text = contents("out", NULL);
    assert_contains(text, "volume      1.000e+01\nlog volume  2.302585 (exact)\n");
    assert_passes(check_estimate(number_after(text, "1  lower bound of x1: "), 0.005, 5.0 / 14));
}

static void gives_each_facets_area(void **state)
{
    (void)state;
    assert_run("billiard measure box:2,5,7 --facets --seed 1 --json", 0, "");
    const char *facet = strstr(contents("out", NULL), "\"upper bound of x2\"");
    assert_non_null(facet);
    assert_close(number_after(facet, "\"log_area\": "), log(14),
                 1e-12 + 5 * number_after(facet, "\"log_area_se\": "));
}

static void integrates_a_density(void **state)
{
    (void)state;
    /* A standard Gaussian gives a quadrant a quarter of its mass. */
    write_text("quadrant.lp", "min\nst\n x + y >= -1\nend\n");
    assert_run("billiard measure quadrant.lp --gaussian-sd 1 --error 0.01 --seed 2 --json", 0, "");
    const char *json = contents("out", NULL);
    assert_passes(check_estimate(number_after(json, "\"log_probability\": "), 0.01, log(0.25)));
    assert_passes(check_estimate(number_after(json, "\"log_integral\": "), 0.01, log(M_PI / 2)));
    assert_null(strstr(json, "log_volume"));
    assert_run("billiard measure cube:1 --exponential 1 --error 0.02 --seed 3", 0, "");
    const char *text = contents("out", NULL);
    assert_passes(check_estimate(number_after(text, "log integral "), 0.02, log(2 * sinh(1))));
    assert_null(strstr(text, "probability"));
}

static void a_point_has_no_log_area(void **state)
{
    (void)state;
    assert_run("billiard measure birkhoff:1 --facets --json", 0, "");
    assert_contains(contents("out", NULL), "\"log_area\": null");
    assert_contains(contents("out", NULL), "\"shares\": []");
}

static void refuses_what_it_cannot_measure(void **state)
{
    (void)state;
    assert_run("billiard measure cube:2 --error 0", 2, "positive");
    write_text("open.lp", "min\nst\n x >= 1\nend\n");
    assert_run("billiard measure open.lp", 1, "unbounded");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(estimates_a_polygon),     cmocka_unit_test(prints_sizes_beyond_a_double),
        cmocka_unit_test(gives_each_facets_area),  cmocka_unit_test(integrates_a_density),
        cmocka_unit_test(a_point_has_no_log_area), cmocka_unit_test(refuses_what_it_cannot_measure),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
