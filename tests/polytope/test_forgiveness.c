/* Polytopes whose numbers carry the rounding of whatever printed them. */
#include "sparse_rows.h"
#include <stdio.h>
#include <stdlib.h>

// clang-format off
static void an_optimum_printed_to_ten_digits_is_met(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3,
        1, -3, 0, EQUALS(0),   1, 0, 0, 0, 2,   0, 1, 0, 0.6666666667, 1000,   0, 0, 1, 0, 10);
    billiard_info info = expect_body(body, 1, 2);
    assert_true(info.interior_point[0] == 2 && info.interior_point[1] == 0.6666666667);
    EXPECT_LIST(info.forgiven, 0);
    assert_close(info.miss, 1e-10, 1e-14);

    billiard_sampler *sampler;
    billiard_error error;
    billiard_options options = {.size = sizeof options, .seed = 1, .chains = 32};
    static double points[3 * 3200];
    assert_ok(billiard_sampler_new(&sampler, body, BILLIARD_INTERIOR, &options, &error), &error);
    assert_ok(billiard_sampler_draw(sampler, 3200, points, &error), &error);
    for (size_t r = 0; r < 3200; r++) {
        assert_true(points[3 * r] == 2 && points[3 * r + 1] == 0.6666666667);
        assert_true(is_inside(body, points + 3 * r));
    }
    assert_passes(check_mean(points + 2, 3, 3200, 32, 5));
    billiard_sampler_free(sampler);
    billiard_body_free(body);
}

static void bounds_a_rounding_apart_fix_their_variable(void **state)
{
    (void)state;
    const double ends[] = {0.873921506968429, 0.873921506968431};
    for (size_t k = 0; k < 2; k++) {
        billiard_body *body = TABLE_BODY(2,   1, 0, ends[k], ends[1 - k],   0, 1, 0, 10);
        billiard_info info = expect_body(body, 1, 2);
        EXPECT_LIST(info.fixed, 0);
        assert_close(info.interior_point[0], ends[0], 3e-15);
        assert_int_equal(info.forgiven.count, 1);
        billiard_body_free(body);
    }
}

static void rounded_equations_agree(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(4,
        1, 0, 0, 0, EQUALS(0.33333333),   0, 1, 0, 0, EQUALS(0.33333333),
        0, 0, 1, 0, EQUALS(0.33333333),   1, 1, 1, 0, EQUALS(1),   1, 0, 0, 1, 0, 1);
    billiard_info info = expect_body(body, 1, 2);
    EXPECT_LIST(info.forgiven, 3);
    assert_close(info.miss, 1e-8, 1e-15);
    billiard_body_free(body);
}

static void what_is_thin_but_resolved_stays_beside_a_forgiven_row(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(4,
        1, 0, 0, 0, 0, 1,   1, 0, 0, 0, AT_LEAST(1 + 1e-12),
        0, 1, 0, 0, 0, 1e-8,   0, 0, 1, -1, 0, 1e-8,   0, 0, 1, 1, 0, 1);
    EXPECT_LIST(expect_body(body, 3, 6).fixed, 0);
    billiard_body_free(body);
}

static void a_true_conflict_says_by_how_much_it_misses(void **state)
{
    (void)state;
    /* The first row's sides cross, but that alone would be forgiven. */
    billiard_body *body = TABLE_BODY(3,
        0, 0, 1, 1 + 1e-12, 1,   1, 0, 0, 0, 1,   0, 1, 0, 0, 1,   1, 1, 0, AT_LEAST(2.25));
    billiard_info info = expect_defect(body, BILLIARD_ERROR_EMPTY, "they miss by 0.25");
    EXPECT_LIST(info.conflict, 1, 2, 3);
    assert_true(info.miss == 0.25 && info.forgiven.count == 0);
    billiard_body_free(body);

    body = TABLE_BODY(1,   1, AT_MOST(1),   1, AT_LEAST(1 + 1e-6));
    expect_defect(body, BILLIARD_ERROR_EMPTY, "they miss by 1e-06");
    billiard_body_free(body);

    body = TABLE_BODY(1,   1, AT_MOST(1e-9),   1, AT_LEAST(2e-9));
    expect_defect(body, BILLIARD_ERROR_EMPTY, "they miss by 1e-09");
    billiard_body_free(body);
}
// clang-format on

static double printed(double value, int digits)
{
    char text[40];
    (void)snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}

static double extreme(const billiard_body *body, size_t variable, bool maximise)
{
    double objective[64] = {0};
    objective[variable] = 1;
    double value;
    billiard_error error;
    assert_ok(billiard_body_optimise(body, objective, maximise, &value, NULL, &error), &error);
    return value;
}

/* The range of each flux at the optimum, off by a solver's errors and printed, bounds the optimal
 * face and nothing more. */
static void printed_ranges_at_an_optimum_give_the_optimal_face(void **state)
{
    (void)state;
    for (unsigned long seed = 1; seed <= 12; seed++) {
        sparse_rows s = random_network(seed, 20);
        gsl_rng *rng = seeded_rng(seed);
        billiard_body *body = described_body(description_of(&s));
        s.lower[s.variables - 1] = extreme(body, s.variables - 1, true);
        billiard_body *face = described_body(description_of(&s));
        int digits = (int)NUMBERS(17, 10, 8)[seed % 3];
        for (size_t end = 0; end < 2 * s.variables; end++) {
            double value = extreme(face, end / 2, end % 2 == 1);
            value += 1e-12 * (gsl_rng_uniform(rng) - 0.5);
            (end % 2 == 1 ? s.upper : s.lower)[end / 2] = printed(value, digits);
        }
        billiard_body *meant = body_of(&s);
        billiard_info info;
        billiard_error error;
        assert_ok(billiard_body_info(meant, &info, &error), &error);
        assert_int_equal(info.dimension, billiard_body_dimension(face));
        assert_true(info.forgiven.count > 0 && is_inside(meant, info.interior_point));
        billiard_body_free(meant);
        billiard_body_free(face);
        billiard_body_free(body);
        gsl_rng_free(rng);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_optimum_printed_to_ten_digits_is_met),
        cmocka_unit_test(bounds_a_rounding_apart_fix_their_variable),
        cmocka_unit_test(rounded_equations_agree),
        cmocka_unit_test(what_is_thin_but_resolved_stays_beside_a_forgiven_row),
        cmocka_unit_test(a_true_conflict_says_by_how_much_it_misses),
        cmocka_unit_test(printed_ranges_at_an_optimum_give_the_optimal_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
