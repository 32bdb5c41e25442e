/* Expectation propagation against exact moments. It is an approximation, exact for independent
 * variables, and it stops within 5% of its fixed point. */
#include "body/body.h"
#include "fixtures.h"
#include "rounding/moments.h"
#include "rounding/truncated.h"
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#define N 6

static void expect_moments(double precision, double slope, double lower, double upper,
                           double exact_mean, double exact_variance)
{
    double mean;
    double variance;
    bl_truncated_moments(precision, slope, lower, upper, &mean, &variance);
    assert_close(mean, exact_mean, 1e-4 * sqrt(exact_variance));
    assert_close(variance, exact_variance, 1e-4 * exact_variance);
}

static void truncated_moments_hold_into_the_tails(void **state)
{
    (void)state;
    for (int a = -6; a < 5; a++) {
        double b = a + 1.5;
        double mass = gsl_cdf_ugaussian_P(b) - gsl_cdf_ugaussian_P(a);
        double left = gsl_ran_ugaussian_pdf(a) / mass;
        double right = gsl_ran_ugaussian_pdf(b) / mass;
        expect_moments(1, 0, a, b, left - right, 1 + a * left - b * right - pow(left - right, 2));
    }
    expect_moments(4, -8, -INFINITY, INFINITY, 2, 0.25);
    expect_moments(1, 0, -INFINITY, 0, -sqrt(2 / M_PI), 1 - 2 / M_PI);
    expect_moments(1, 1e9, 0, INFINITY, 1e-9, 1e-18);
    expect_moments(1e-20, 2, 0, INFINITY, 0.5, 0.25);
    expect_moments(1e-20, 0, -1, 5, 2, 3);
}

typedef struct fit_case {
    double lower, upper;     /* Of each variable. */
    double precision, slope; /* Likewise. */
    double mean, deviation;
} fit_case;

/* In rotated coordinates, so that nothing is diagonal. */
static billiard_status fit_rotated(const fit_case *c, billiard_error *error)
{
    bl_pool pool = {0};
    gsl_rng *rng = seeded_rng(1);
    double rotation[N * N];
    random_rotation(rng, N, rotation);
    gsl_rng_free(rng);
    bl_slabs slabs = bl_slabs_new(&pool, N, N);
    bl_matrix turn = bl_matrix_from(&pool, N, N, rotation, N);
    slabs.normals = turn;
    slabs.normals.rows = isfinite(c->upper) ? N : 0;
    double slope[N] = {0};
    for (size_t i = 0; i < N; i++) {
        slabs.lower[i] = c->lower;
        slabs.upper[i] = c->upper;
        bl_along(N, slope, c->slope, bl_row(&turn, i), slope);
    }
    bl_matrix hessian = bl_matrix_scalar(&pool, N, c->precision);
    double centre[N];
    bl_matrix axes;
    billiard_status status = bl_fit_moments(&pool, &slabs, c->precision > 0 ? &hessian : NULL,
                                            slope, NULL, centre, &axes, error);
    for (size_t i = 0; i < N && status == BILLIARD_OK; i++) {
        double spread[N];
        bl_project(&axes, bl_row(&turn, i), spread);
        assert_close(bl_dot(N, centre, bl_row(&turn, i)), c->mean, 0.06 * c->deviation);
        assert_close(bl_length(N, spread), c->deviation, 0.06 * c->deviation);
    }
    bl_pool_free(&pool);
    return status;
}

static void targets_may_be_narrow_far_or_unbounded(void **state)
{
    (void)state;
    const fit_case cases[] = {{-1, 5, 0, 0, 2, sqrt(3)},
                              {-1, 1, 1e6, -3e5, 0.3, 1e-3},
                              {-1, 1, 1e6, -1.1e7, 1 - 1e-7, 1e-7},
                              {-1, 1, 0, 1e6, -1 + 1e-6, 1e-6},
                              {-INFINITY, 1, 0, -1e-6, 1 - 1e6, 1e6},
                              {-INFINITY, 1, 1, -1, 1 - sqrt(2 / M_PI), sqrt(1 - 2 / M_PI)},
                              {-INFINITY, 1, 1, 1e6, -1e6, 1},
                              {-INFINITY, INFINITY, 1e6, -5e6, 5, 1e-3}};
    billiard_error error;
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        assert_ok(fit_rotated(&cases[k], &error), &error);
    }
    assert_fails(fit_rotated(&(fit_case){-INFINITY, 1, 0, 1, 0, 0}, &error),
                 BILLIARD_ERROR_NUMERICAL, &error, "does not fall");
}

static void a_simplex_becomes_isotropic(void **state)
{
    (void)state;
    const size_t n = 40;
    billiard_body *body;
    billiard_error error;
    assert_ok(billiard_body_simplex(&body, n, &error), &error);
    assert_ok(bl_body_round(body, NULL, &error), &error);
    const bl_slabs *slabs = &body->region.slabs;
    for (size_t i = 0; i <= n; i++) {
        assert_close(slabs->upper[i], sqrt((n + 2.0) / n), 0.05);
        assert_close(
            bl_dot(n, bl_row(&slabs->normals, i), bl_row(&slabs->normals, (i + 1) % (n + 1))),
            -1.0 / n, 0.01);
    }
    billiard_body_free(body);
}

static void sparse_rows_keep_their_zeros_where_scaling_is_enough(void **state)
{
    (void)state;
    double lower[12] = {0};
    double upper[12];
    for (size_t j = 0; j < 12; j++) {
        upper[j] = pow(10, (double)j);
    }
    const double row[12] = {1, 0.1};
    billiard_polytope p = {.variables = 12,
                           .rows = 1,
                           .values = row,
                           .row_upper = NUMBERS(1.5),
                           .lower = lower,
                           .upper = upper};
    billiard_body *body = described_body(p);
    assert_int_equal(bl_body_round(body, NULL, NULL), BILLIARD_OK);
    assert_true(body->frame.axes.diagonal);
    billiard_body_free(body);
    p.row_lower = NUMBERS(1.49);
    body = described_body(p);
    assert_int_equal(bl_body_round(body, NULL, NULL), BILLIARD_OK);
    assert_false(body->frame.axes.diagonal);
    billiard_body_free(body);
}

static int count_report(void *reports, billiard_stage stage, double fraction)
{
    (void)stage;
    (void)fraction;
    ++*(size_t *)reports;
    return 0;
}

static void a_frame_too_large_for_one_band_is_still_exact(void **state)
{
    (void)state;
    const size_t d = 800;
    const size_t n = 2000;
    bl_pool pool = {0};
    bl_matrix axes = bl_matrix_zeros(&pool, d, n);
    double *x = BL_NEW(&pool, double, 6 * n);
    for (size_t k = 0; k < d * n; k++) {
        bl_row(&axes, k / n)[k % n] = x[n + k % d] =
            (double)(k * k % 1009) / 1009 - 0.5 + (k / n == k % n);
    }
    bl_frame frame;
    billiard_error error;
    size_t reports = 0;
    bl_progress progress = {count_report, &reports, BILLIARD_PREPARING};
    assert_ok(bl_frame_with_progress(&pool, x, &axes, &progress, &frame, &error), &error);
    assert_true(reports > 2);
    bl_frame_point(&frame, x + n, x + 2 * n);
    bl_frame_coordinates(&frame, x + 2 * n, x + 3 * n, x + 4 * n);
    for (size_t i = 0; i < d; i++) {
        assert_close(x[3 * n + i], x[n + i], 1e-8);
    }
    bl_pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(truncated_moments_hold_into_the_tails),
        cmocka_unit_test(targets_may_be_narrow_far_or_unbounded),
        cmocka_unit_test(a_simplex_becomes_isotropic),
        cmocka_unit_test(a_frame_too_large_for_one_band_is_still_exact),
        cmocka_unit_test(sparse_rows_keep_their_zeros_where_scaling_is_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
