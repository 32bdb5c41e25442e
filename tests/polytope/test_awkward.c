/* One test for each way in which a description can mislead. */
#include "body/body.h"
#include "fixtures.h"

static double spread_of(const billiard_body *body, size_t variable)
{
    double sum = 0;
    for (size_t k = 0; k < body->frame.axes.rows; k++) {
        sum += pow(bl_matrix_at(&body->frame.axes, k, variable), 2);
    }
    return sqrt(sum);
}

/* The rounding has the moments of a variable that is uniform between two bounds. */
static void expect_range(const billiard_body *body, size_t variable, double lower, double upper)
{
    double deviation = (upper - lower) / sqrt(12);
    assert_close(body->frame.origin[variable], (lower + upper) / 2, 0.05 * deviation);
    assert_close(spread_of(body, variable), deviation, 0.05 * deviation);
}

// clang-format off
static void an_equation_lowers_the_dimension(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        1, 1, 1, EQUALS(1),     1, 0, 0, AT_LEAST(0),
        0, 1, 0, AT_LEAST(0),   0, 0, 1, AT_LEAST(0),
        0.1, 0.1, 0.1, EQUALS(0.1));
    billiard_info info = expect_body(body, 2, 3);
    assert_int_equal(info.implied.count + info.redundant.count + info.fixed.count, 0);
    assert_close(info.interior_point[1], 1.0 / 3, 0.01);
    assert_close(info.aspect_ratio, 1, 0.05);
    billiard_body_free(body);
}

static void far_from_the_origin(void **state)
{
    (void)state;
    for (int power = 3; power <= 11; power += 4) {
        double far = pow(10, power);
        billiard_body *body = TABLE_BODY(2,
            1, 0, AT_LEAST(far),   0, 1, AT_LEAST(far),   1, 1, AT_MOST(2 * far + 2));
        assert_close(expect_body(body, 2, 3).interior_point[0] - far, 2.0 / 3, 0.03);
        assert_false(is_inside(body, NUMBERS(far + 1, far + 1.1)));
        billiard_body_free(body);
    }
}

static void an_interval_has_two_facets(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(1,   -1, AT_MOST(3),   1.0 / 7, AT_MOST(5.0 / 7));
    expect_body(body, 1, 2);
    expect_range(body, 0, -3, 5);
    billiard_body_free(body);
}

static void mixed_units(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(4,
        1, 1, 0, 0, EQUALS(6e-14),   1, 0, 0, 0, 1e-14, 5e-14,   0, 1, 0, 0, 1e-14, 5e-14,
        0, 0, 1, 0, 20, 900,         0, 0, 0, 1, 1e13, 1e15);
    expect_body(body, 3, 6);
    expect_range(body, 1, 1e-14, 5e-14);
    expect_range(body, 3, 1e13, 1e15);
    billiard_body_free(body);
}

static void a_tiny_variable_in_a_large_sum(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        1, 1, 1, EQUALS(1),   1, 0, 0, 0, 1e-15,   0, 1, 0, 0, 0.5,   0, 0, 1, 0, 2);
    expect_body(body, 2, 4);
    expect_range(body, 0, 0, 1e-15);
    billiard_body_free(body);
}

static void nanometres(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(2,
        1, 0, AT_LEAST(1e-20),   0, 1, AT_LEAST(0),   1, 1, AT_MOST(4e-20));
    assert_close(expect_body(body, 2, 3).interior_point[0], 2e-20, 5e-22);
    assert_false(is_inside(body, NUMBERS(0.99e-20, 1e-20)));
    billiard_body_free(body);
}

static void a_slanted_needle(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        1, -1, 0, -1, 1,   1, 1, -2, -1, 1,   1, 1, 1, -1e5, 1e5);
    assert_close(expect_body(body, 3, 6).aspect_ratio, 1e5 * sqrt(2), 5e3);
    billiard_body_free(body);
}

static void a_variable_pinned_on_its_bound(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        3, 0, 0, EQUALS(0.3),   1, 0, 0, AT_LEAST(-2),   3, 0, 0, AT_MOST(0.3),
        0, 1, 0, -2, 2,         0, 0, 1, -1, 3);
    billiard_info info = expect_body(body, 2, 4);
    EXPECT_LIST(info.fixed, 0);
    EXPECT_LIST(info.implied, 2);
    EXPECT_LIST(info.redundant, 1);
    assert_true(info.interior_point[0] == 0.3 / 3 && spread_of(body, 0) == 0);
    billiard_body_free(body);
}

static void repeated_zero_and_touching_rows(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        -1, 0, 0, AT_MOST(0),   1, 0, 0, AT_MOST(1),   0, -1, 0, AT_MOST(0),
        0, 1, 0, AT_MOST(2),    0, 0, -1, AT_MOST(0),  0, 0, 1, AT_MOST(3),
        1, 0, 0, AT_MOST(1),    -50, 0, 0, AT_LEAST(-50),
        0, 0, 0, AT_MOST(1),    1, 1, 1, AT_MOST(6),   1, 1, 0, AT_MOST(3));
    EXPECT_LIST(expect_body(body, 3, 6).redundant, 6, 7, 8, 9, 10);
    assert_int_equal(body->region.slabs.normals.rows, 3);
    billiard_body_free(body);
}

static void a_barely_cut_corner_is_a_facet(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(2,   1, 0, 0, 1,   0, 1, 0, 1,   1, 1, AT_MOST(2 - 1e-9));
    expect_body(body, 2, 5);
    billiard_body_free(body);
}

static void inequalities_leave_a_single_point(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        1, 1, 1, EQUALS(1),     1, 0, 0, AT_LEAST(0),     0, 1, 0, AT_LEAST(0),
        0, 0, 1, AT_LEAST(0),   1, -1, -1, AT_LEAST(0),   -1, 1, 0, AT_LEAST(0));
    billiard_info info = expect_body(body, 0, 0);
    EXPECT_LIST(info.fixed, 0, 1, 2);
    EXPECT_LIST(info.implied, 3, 4, 5);
    assert_memory_equal(info.interior_point, NUMBERS(0.5, 0.5, 0), 3 * sizeof(double));
    billiard_body_free(body);
}

static void squeezed_to_an_edge_within_rounding(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        1, 0, 0, 0, 0.1,   0, 1, 0, 0, 0.2,   0, 0, 1, 0, 7,   1, 1, 0, AT_LEAST(0.3));
    billiard_info info = expect_body(body, 1, 2);
    EXPECT_LIST(info.implied, 0, 1, 3);
    assert_true(info.interior_point[0] == 0.1 && info.interior_point[1] == 0.2);
    billiard_body_free(body);
}

static void a_bound_that_is_a_rounding_residue_counts_as_zero(void **state)
{
    (void)state;
    for (int sign = -1; sign <= 1; sign += 2) {
        double residue = sign * (0.1 + 0.2 - 0.3);
        billiard_body *body = TABLE_BODY(3,
            1, 1, 0, AT_MOST(residue),   1, 0, -1, AT_LEAST(0),   0, 1, 1, AT_LEAST(0),
            1, 0, 0, -1, 1);
        EXPECT_LIST(expect_body(body, 1, 2).implied, 0, 1, 2);
        billiard_body_free(body);

        body = TABLE_BODY(2,   1, 1, EQUALS(0),   2, 2, EQUALS(residue),   1, 0, -1, 1);
        expect_body(body, 1, 2);
        billiard_body_free(body);

        body = TABLE_BODY(2,   1, 1, EQUALS(0),   2, 2, EQUALS(residue),   1, 0, -1e-16, 1e-16);
        EXPECT_LIST(expect_defect(body, BILLIARD_ERROR_EMPTY, "empty").conflict, 0, 1);
        billiard_body_free(body);
    }
}

static void a_thin_sliver_keeps_its_dimension(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        1, 0, 0, 0, 7,   0, 1, 0, 0, 7,   0, 0, 1, 0, 7,   1, 1, 0, AT_LEAST(14 - 1e-10));
    assert_int_equal(expect_body(body, 3, 5).implied.count, 0);
    billiard_body_free(body);
}

static void two_rows_make_a_plane(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        1, 0, 0, 0, 4,   0, 1, 0, 0, 4,   0, 0, 1, 0, 1,
        1, -1, 0, AT_LEAST(0),   -3, 3, 0, AT_LEAST(0));
    billiard_info info = expect_body(body, 2, 4);
    EXPECT_LIST(info.implied, 3, 4);
    EXPECT_LIST(info.redundant, 1, 12);
    billiard_body_free(body);
}

static void unbounded_bodies_name_a_variable_and_keep_their_hull(void **state)
{
    (void)state;
    billiard_body *bodies[] = {
        TABLE_BODY(3,   1, 0, 0, -1, 1,   0, 0, 1, -1, 1),
        TABLE_BODY(3,   1, 0, 0, -1, 1,   1, 1, 0, AT_MOST(4),   1, 0, 1, EQUALS(2)),
        TABLE_BODY(3,   1, 0, 0, AT_LEAST(0),   0, 0, 1, AT_LEAST(0),   1, 0, 1, AT_MOST(1),
                        1, 1, 0, AT_LEAST(1e6))};
    const char *words[] = {"unbounded: x2 can grow", "x2 can fall", "x2 can grow"};
    const size_t dimensions[] = {3, 2, 3};
    for (size_t k = 0; k < COUNT_OF(bodies); k++) {
        billiard_info info = expect_defect(bodies[k], BILLIARD_ERROR_UNBOUNDED, words[k]);
        assert_int_equal(info.dimension, dimensions[k]);
        assert_true(is_inside(bodies[k], info.interior_point));
        const bl_slabs *slabs = &bodies[k]->region.slabs;
        for (size_t i = 0; i < slabs->normals.rows; i++) {
            assert_true(slabs->lower[i] < -0.5 && slabs->upper[i] > 0.5);
        }
        billiard_body_free(bodies[k]);
    }
}

static void a_huge_bound_still_bounds(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(2,
        1, 0, 0, 1,   1, 1, AT_LEAST(0),   0, 1, AT_MOST(1e20),   1e-300, 0, AT_MOST(1));
    assert_close(expect_body(body, 2, 4).interior_point[1], 5e19, 1e18);
    billiard_body_free(body);
}

static void empty_bodies_name_an_irreducible_conflict(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        0, 0, 1, 0, 1,   1, 0, 0, AT_MOST(1),   1, 1, 1, AT_MOST(9),   0, 1, 0, AT_MOST(1),
        1, 1, 0, EQUALS(2 + 1e-5),   1, -1, 0, AT_MOST(5));
    billiard_info info = expect_defect(body, BILLIARD_ERROR_EMPTY, "empty: row 2, row 4 and row 5");
    EXPECT_LIST(info.conflict, 1, 3, 4);
    assert_null(info.interior_point);
    assert_false(is_inside(body, NUMBERS(1, 1, 0.5)));
    billiard_body_free(body);

    body = TABLE_BODY(2,   1, 0, 0, 1,   0, 0, AT_MOST(-1e-30));
    EXPECT_LIST(expect_defect(body, BILLIARD_ERROR_EMPTY, "row 2 cannot hold").conflict, 1);
    billiard_body_free(body);

    body = TABLE_BODY(2,   1, 0, 0, 1,   1, 1, 3, 2);
    EXPECT_LIST(expect_defect(body, BILLIARD_ERROR_EMPTY, "lower side of row 2").conflict, 1, 7);
    billiard_body_free(body);

    body = TABLE_BODY(2,   1, 1, EQUALS(1),   0, 1, AT_LEAST(0),   2, 2, EQUALS(3));
    EXPECT_LIST(expect_defect(body, BILLIARD_ERROR_EMPTY, "empty").conflict, 0, 2);
    billiard_body_free(body);
}
// clang-format on

static void what_doubles_cannot_hold_is_refused(void **state)
{
    (void)state;
    billiard_body *body;
    billiard_error error;
    const double a[] = {1, -1, -1, 1, 1, 1, -1, -1};
    assert_fails(billiard_body_polytope(&body, 2, 4, a, NUMBERS(1, 1, 1e20, 1e20), &error),
                 BILLIARD_ERROR_NUMERICAL, &error, "double precision");
    assert_null(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_equation_lowers_the_dimension),
        cmocka_unit_test(far_from_the_origin),
        cmocka_unit_test(an_interval_has_two_facets),
        cmocka_unit_test(mixed_units),
        cmocka_unit_test(a_tiny_variable_in_a_large_sum),
        cmocka_unit_test(nanometres),
        cmocka_unit_test(a_slanted_needle),
        cmocka_unit_test(a_variable_pinned_on_its_bound),
        cmocka_unit_test(repeated_zero_and_touching_rows),
        cmocka_unit_test(a_barely_cut_corner_is_a_facet),
        cmocka_unit_test(inequalities_leave_a_single_point),
        cmocka_unit_test(squeezed_to_an_edge_within_rounding),
        cmocka_unit_test(a_bound_that_is_a_rounding_residue_counts_as_zero),
        cmocka_unit_test(a_thin_sliver_keeps_its_dimension),
        cmocka_unit_test(two_rows_make_a_plane),
        cmocka_unit_test(unbounded_bodies_name_a_variable_and_keep_their_hull),
        cmocka_unit_test(a_huge_bound_still_bounds),
        cmocka_unit_test(empty_bodies_name_an_irreducible_conflict),
        cmocka_unit_test(what_doubles_cannot_hold_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
