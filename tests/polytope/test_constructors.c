#include "body/body.h"
#include "fixtures.h"
#include <string.h>

static void expect_name(const billiard_body *body, size_t facet, const char *expected)
{
    char name[40];
    billiard_error error;
    assert_ok(billiard_body_facet_name(body, facet, name, sizeof name, &error), &error);
    assert_string_equal(name, expected);
}

static size_t facet_towards(const billiard_body *body, const double *v)
{
    billiard_hit hit;
    billiard_error error;
    assert_ok(billiard_body_intersect(body, body->info.interior_point, v, &hit, NULL, NULL, &error),
              &error);
    return hit.facet;
}

static billiard_body *named_hexagon(void)
{
    return described_body((billiard_polytope){.variables = 2,
                                              .rows = 1,
                                              .values = NUMBERS(1, 1),
                                              .row_lower = NUMBERS(0.5),
                                              .row_upper = NUMBERS(1.5),
                                              .lower = NUMBERS(0, 0),
                                              .upper = NUMBERS(1, 1),
                                              .variable_names = (const char *[]){"PGI", "PFK"},
                                              .row_names = (const char *[]){"total"}});
}

static void facets_have_numbers_and_names(void **state)
{
    (void)state;
    billiard_body *body = named_hexagon();
    assert_int_equal(expect_body(body, 2, 6).facet_numbers, 6);
    assert_int_equal(facet_towards(body, NUMBERS(1, 1)), 0);
    assert_int_equal(facet_towards(body, NUMBERS(-1, 0.5)), 1);
    assert_int_equal(facet_towards(body, NUMBERS(-0.5, 1)), 4);
    assert_int_equal(facet_towards(body, NUMBERS(-1, -1)), 5);
    expect_name(body, 0, "row total");
    expect_name(body, 1, "lower bound of PGI");
    expect_name(body, 4, "upper bound of PFK");
    expect_name(body, 5, "lower side of row total");
    char name[4];
    billiard_error error;
    assert_ok(billiard_body_facet_name(body, 1, name, sizeof name, &error), &error);
    assert_string_equal(name, "low");
    assert_fails(billiard_body_facet_name(body, 6, name, sizeof name, &error),
                 BILLIARD_ERROR_ARGUMENT, &error, "no facet");
    assert_fails(billiard_body_facet_name(body, 0, name, 0, &error), BILLIARD_ERROR_ARGUMENT,
                 &error, "size");
    billiard_body_free(body);

    assert_ok(billiard_body_ball(&body, 2, NULL, 1, &error), &error);
    expect_name(body, 0, "face 1");
    billiard_body_free(body);
}

static void sparse_rows_come_in_any_order_and_add_up(void **state)
{
    (void)state;
    billiard_polytope p = {.variables = 3,
                           .rows = 2,
                           .values = NUMBERS(1, 2, 0, 0, 1, 1),
                           .row_upper = NUMBERS(1, 1),
                           .lower = NUMBERS(0, 0, 0),
                           .upper = NUMBERS(1e30, INFINITY, 2e30)};
    billiard_body *dense = described_body(p);
    p.values = NUMBERS(1.5, 1, 0.5, 1, 4, 1, -4);
    p.starts = (const size_t[]){0, 3, 7};
    p.columns = (const size_t[]){1, 0, 1, 2, 0, 1, 0};
    billiard_body *sparse = described_body(p);
    expect_body(sparse, 3, 5);
    assert_true(sparse->fingerprint == dense->fingerprint);
    p.row_upper = NUMBERS(1, 2);
    billiard_body *other = described_body(p);
    assert_true(other->fingerprint != dense->fingerprint);
    billiard_body_free(dense);
    billiard_body_free(sparse);
    billiard_body_free(other);
}

static void derived_bodies_keep_their_rows_and_outlive_the_base(void **state)
{
    (void)state;
    billiard_body *body = named_hexagon();
    billiard_error error;
    for (size_t k = 1; k <= 100; k++) {
        billiard_polytope changes = {.size = sizeof changes,
                                     .variables = 2,
                                     .rows = 1,
                                     .values = NUMBERS(1, -1),
                                     .row_upper = NUMBERS(0.5 / (double)k),
                                     .upper = k == 50 ? NUMBERS(1, 0.9) : NULL};
        billiard_body *next;
        assert_ok(billiard_body_derive(&next, body, &changes, &error), &error);
        billiard_body_free(body);
        body = next;
        assert_null(body->parts[0]);
        assert_int_equal(facet_towards(body, NUMBERS(1, -1)), k);
    }
    expect_body(body, 2, 5);
    assert_true(body->least[1] == 0 && body->most[1] == 0.9);
    expect_name(body, 0, "row total");
    expect_name(body, 100, "row 101");
    expect_name(body, 104, "upper bound of PFK");
    billiard_body *next;
    billiard_polytope changes = {.size = sizeof changes, .variables = 3};
    assert_fails(billiard_body_derive(&next, body, &changes, &error), BILLIARD_ERROR_ARGUMENT,
                 &error, "3 variables");
    billiard_body_free(body);
    assert_ok(billiard_body_ball(&body, 3, NULL, 1, &error), &error);
    assert_fails(billiard_body_derive(&next, body, &changes, &error), BILLIARD_ERROR_UNSUPPORTED,
                 &error, "no polytope");
    billiard_body_free(body);
}

static void boxes(void **state)
{
    (void)state;
    billiard_body *body;
    billiard_error error;
    assert_ok(billiard_body_box(&body, 3, NUMBERS(-1, -2, -10), NUMBERS(1, 2, 10), &error), &error);
    assert_close(expect_body(body, 3, 6).aspect_ratio, 10, 1e-12);
    assert_true(body->frame.axes.diagonal && body->has_volume && body->has_area);
    assert_close(exp(body->log_volume), 160, 1e-12);
    assert_close(exp(body->log_area), 256, 1e-12);
    assert_int_equal(facet_towards(body, NUMBERS(0, 1, 0)), 3);
    billiard_body_free(body);

    assert_ok(billiard_body_box(&body, 3, NUMBERS(0, 5, 0), NUMBERS(2, 5, 3), &error), &error);
    EXPECT_LIST(expect_body(body, 2, 4).fixed, 1);
    assert_close(exp(body->log_area), 10, 1e-12);
    billiard_body_free(body);

    assert_ok(billiard_body_box(&body, 2, NUMBERS(0, 1), NUMBERS(1, 0), &error), &error);
    EXPECT_LIST(expect_defect(body, BILLIARD_ERROR_EMPTY, "lower bound of x2").conflict, 2, 3);
    assert_false(body->has_volume);
    billiard_body_free(body);
}

static void simplices_and_birkhoff_polytopes(void **state)
{
    (void)state;
    billiard_body *body;
    billiard_error error;
    assert_ok(billiard_body_simplex(&body, 3, &error), &error);
    assert_int_equal(expect_body(body, 3, 4).facet_numbers, 4);
    assert_close(exp(body->log_volume), 1.0 / 6, 1e-15);
    assert_close(exp(body->log_area), 1.5 + sqrt(3) / 2, 1e-14);
    assert_int_equal(facet_towards(body, NUMBERS(0, -1, 0)), 1);
    assert_int_equal(facet_towards(body, NUMBERS(1, 1, 1)), 3);
    billiard_body_free(body);

    const size_t facets[] = {0, 2, 9, 16, 25};
    for (size_t order = 1; order <= COUNT_OF(facets); order++) {
        assert_ok(billiard_body_birkhoff(&body, order, &error), &error);
        billiard_info info = expect_body(body, (order - 1) * (order - 1), facets[order - 1]);
        assert_close(info.interior_point[order - 1], 1 / (double)order, 0.01);
        billiard_body_free(body);
    }
}

static void expect_refusal(billiard_polytope p, billiard_status status, const char *words)
{
    billiard_body *body;
    billiard_error error;
    p.size = sizeof p;
    assert_fails(billiard_body_constraints(&body, &p, &error), status, &error, words);
    assert_null(body);
}

static void bad_descriptions_are_refused(void **state)
{
    (void)state;
    const size_t starts[] = {0, 2};
    const struct {
        billiard_polytope p;
        const char *words;
    } cases[] = {
        {{.variables = 0}, "variables"},
        {{.variables = 1, .rows = 1}, "values"},
        {{.variables = 1, .rows = 1, .values = NUMBERS(INFINITY)}, "values"},
        {{.variables = 1, .rows = 1, .values = NUMBERS(1), .row_lower = NUMBERS(NAN)}, "row_lower"},
        {{.variables = 1, .upper = NUMBERS(NAN)}, "upper[0]"},
        {{.variables = 1, .variable_names = (const char *[]){NULL}}, "variable_names"},
        {{.variables = 1, .rows = 1, .values = NUMBERS(1, 1), .starts = starts}, "columns"},
        {{.variables = 1, .rows = 1, .values = NUMBERS(1, 1), .columns = starts}, "starts"},
        {{.variables = 2, .rows = 1, .values = NUMBERS(1, 1), .starts = starts, .columns = starts},
         "columns[1]"},
        {{.variables = 1, .rows = 1, .starts = (const size_t[]){1, 1}}, "starts[0]"},
        {{.variables = 1, .rows = 2, .starts = (const size_t[]){0, 2, 1}}, "starts falls"},
        {{.variables = 1,
          .rows = 1,
          .values = NUMBERS(1e308, 1e308),
          .starts = starts,
          .columns = (const size_t[]){0, 0}},
         "infinity"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        expect_refusal(cases[k].p, BILLIARD_ERROR_ARGUMENT, cases[k].words);
    }
}

static void sizes_past_the_limits_are_refused(void **state)
{
    (void)state;
    expect_refusal((billiard_polytope){.variables = SIZE_MAX}, BILLIARD_ERROR_LIMIT, "variables");
    expect_refusal((billiard_polytope){.variables = 2, .rows = SIZE_MAX / 2 + 1},
                   BILLIARD_ERROR_LIMIT, "rows");
    expect_refusal((billiard_polytope){.variables = 1000, .rows = 1000000}, BILLIARD_ERROR_LIMIT,
                   "entries");
    billiard_body *body;
    billiard_error error;
    assert_fails(billiard_body_simplex(&body, SIZE_MAX, &error), BILLIARD_ERROR_LIMIT, &error,
                 "variables");
    assert_fails(billiard_body_birkhoff(&body, 1001, &error), BILLIARD_ERROR_LIMIT, &error,
                 "order");
    assert_fails(billiard_body_polytope(&body, 1, 1, NUMBERS(1), NULL, &error),
                 BILLIARD_ERROR_ARGUMENT, &error, "b is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(facets_have_numbers_and_names),
        cmocka_unit_test(sparse_rows_come_in_any_order_and_add_up),
        cmocka_unit_test(derived_bodies_keep_their_rows_and_outlive_the_base),
        cmocka_unit_test(boxes),
        cmocka_unit_test(simplices_and_birkhoff_polytopes),
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(sizes_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
