/* The step of a truncated Gaussian, alone and inside Gibbs samplers whose joint law is known. */
#include "exact_moments.h"
#include "support.h"

#include <billiard/gaussian.h>
#include <gsl/gsl_randist.h>
#include <math.h>

enum { STEPS = 32000, N = 10, WATCHED = 4 };

static double seen[STEPS][WATCHED];
static billiard_error error;
static const double zeros[N];

static check_result seen_mean(size_t column, double exact)
{
    return check_mean(&seen[0][column], WATCHED, STEPS, 1, exact);
}

static billiard_gaussian *made(billiard_polytope constraints)
{
    billiard_gaussian *gaussian;
    constraints.size = sizeof constraints;
    assert_ok(billiard_gaussian_new(&gaussian, &constraints, &error), &error);
    return gaussian;
}

/* Records the first variables of a chain, and frees the Gaussian. */
static void run(billiard_gaussian *gaussian, double *x)
{
    gsl_rng *rng = seeded_rng(1);
    for (int step = -100; step < STEPS; step++) {
        assert_ok(billiard_gaussian_step(gaussian, rng, x, &error), &error);
        for (size_t j = 0; step >= 0 && j < WATCHED; j++) {
            seen[step][j] = x[j];
        }
    }
    gsl_rng_free(rng);
    billiard_gaussian_free(gaussian);
}

static void orthants_have_their_exact_means(void **state)
{
    (void)state;
    const double means[] = {0, -12};
    for (size_t k = 0; k < COUNT_OF(means); k++) {
        double covariance[N * N];
        double mean[N];
        for (size_t j = 0; j < N; j++) {
            mean[j] = means[k];
        }
        equicorrelated(N, 0.9, covariance);
        billiard_gaussian *gaussian = made((billiard_polytope){.variables = N, .lower = zeros});
        assert_ok(billiard_gaussian_set_covariance(gaussian, covariance, &error), &error);
        assert_ok(billiard_gaussian_set_mean(gaussian, mean, &error), &error);
        run(gaussian, (double[N]){0});
        assert_passes(seen_mean(0, orthant_mean(N, 0.9, means[k])));
        assert_caught(seen_mean(0, orthant_mean(N, 0.8, means[k])));
    }
}

static void far_tails_and_thin_slabs_still_mix(void **state)
{
    (void)state;
    billiard_gaussian *gaussian =
        made((billiard_polytope){.variables = 3,
                                 .lower = (double[]){0, 2, -INFINITY},
                                 .upper = (double[]){INFINITY, 2 + 1e-7, 0}});
    assert_ok(billiard_gaussian_set_mean(gaussian, (double[]){-1e6, 0, 0}, &error), &error);
    run(gaussian, (double[N]){0, 2, 0});
    assert_passes(seen_mean(0, 1e-6));
    assert_passes(seen_mean(1, 2 + 5e-8));
    assert_passes(seen_mean(2, -sqrt(2 / M_PI)));
}

/* Three ordered standard normal numbers that sum to 3 are 1 plus the order statistics less their
 * mean. The fourth variable is fixed, and the equation is given twice. */
static void rows_and_equations_condition_it(void **state)
{
    (void)state;
    const double rows[] = {-1, 1, 0, 0, 0, -1, 1, 0, 1, 1, 1, 0, 2, 2, 2, 1};
    billiard_gaussian *gaussian =
        made((billiard_polytope){.variables = 4, .rows = 4, .values = rows});
    assert_ok(billiard_gaussian_set_row_bounds(gaussian, (double[]){0, 0, 3, 11},
                                               (double[]){INFINITY, INFINITY, 3, 11}, &error),
              &error);
    assert_ok(billiard_gaussian_set_bounds(gaussian, (double[]){-1e30, -1e30, -1e30, 5},
                                           (double[]){1e30, 1e30, 1e30, 5}, &error),
              &error);
    run(gaussian, (double[N]){0, 1, 2, 5});
    assert_passes(seen_mean(0, 1 - 1.5 / sqrt(M_PI)));
    assert_passes(seen_mean(1, 1));
    for (size_t step = 0; step < STEPS; step++) {
        assert_close(seen[step][0] + seen[step][1] + seen[step][2], 3, 1e-12);
        assert_close(seen[step][3], 5, 0);
    }
}

typedef enum spread { BY_COVARIANCE, BY_PRECISION, SLIGHTLY_WRONG } spread;

/* The joint law has m ~ N(0, 1), t ~ Gamma(5, rate 4), x ~ N(m, C / t) and, for each variable, a
 * side b = x - an exponential number. Given the rest, x has the mean m - C 1 / t and the bounds
 * x >= b. C has 0.5 off its diagonal, so that C 1 = 2 and its inverse is 2 I - 1 1' / 2. */
static void run_hierarchy(spread how)
{
    billiard_gaussian *gaussian = made((billiard_polytope){.variables = 3});
    gsl_rng *rng = seeded_rng(2);
    double x[3] = {0};
    double t = 1;
    for (size_t step = 0; step < STEPS; step++) {
        double sum = x[0] + x[1] + x[2];
        double m = t * sum / 2 / (1 + 1.5 * t) + gsl_ran_gaussian(rng, 1 / sqrt(1 + 1.5 * t));
        double squares = 2 * (pow(x[0] - m, 2) + pow(x[1] - m, 2) + pow(x[2] - m, 2));
        t = gsl_ran_gamma(rng, 6.5, 1 / (4 + (squares - pow(sum - 3 * m, 2) / 2) / 2));
        double matrix[9];
        double mean[3];
        double sides[3];
        for (size_t k = 0; k < 9; k++) {
            matrix[k] = how == BY_PRECISION ? t * (k % 4 == 0 ? 1.5 : -0.5)
                                            : (k % 4 == 0              ? 1
                                               : how == SLIGHTLY_WRONG ? 0.55
                                                                       : 0.5) /
                                                  t;
        }
        for (size_t j = 0; j < 3; j++) {
            mean[j] = m - 2 / t;
            sides[j] = x[j] - gsl_ran_exponential(rng, 1);
        }
        assert_ok(how == BY_PRECISION ? billiard_gaussian_set_precision(gaussian, matrix, &error)
                                      : billiard_gaussian_set_covariance(gaussian, matrix, &error),
                  &error);
        assert_ok(billiard_gaussian_set_mean(gaussian, mean, &error), &error);
        assert_ok(billiard_gaussian_set_bounds(gaussian, sides, NULL, &error), &error);
        assert_ok(billiard_gaussian_step(gaussian, rng, x, &error), &error);
        seen[step][0] = x[2];
        seen[step][1] = t;
        seen[step][2] = t * (x[0] - m) * (x[1] - m);
        seen[step][3] = t * (x[0] - x[2]) * (x[0] - x[2]);
    }
    gsl_rng_free(rng);
    billiard_gaussian_free(gaussian);
}

static void a_whole_gibbs_sampler_has_its_joint_law(void **state)
{
    (void)state;
    const double exact[WATCHED] = {0, 1.25, 0.5, 1};
    for (spread how = BY_COVARIANCE; how <= SLIGHTLY_WRONG; how++) {
        run_hierarchy(how);
        for (size_t k = 0; how != SLIGHTLY_WRONG && k < WATCHED; k++) {
            assert_passes(seen_mean(k, exact[k]));
        }
    }
    assert_caught(seen_mean(3, exact[3]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orthants_have_their_exact_means),
        cmocka_unit_test(far_tails_and_thin_slabs_still_mix),
        cmocka_unit_test(rows_and_equations_condition_it),
        cmocka_unit_test(a_whole_gibbs_sampler_has_its_joint_law),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
