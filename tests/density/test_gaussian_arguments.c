/* Bad arguments to the truncated Gaussian get a clear error and change nothing. */
#include "support.h"

#include <billiard/gaussian.h>
#include <math.h>

static billiard_error error;
static const billiard_polytope wedge = {.size = sizeof wedge,
                                        .variables = 2,
                                        .rows = 1,
                                        .values = (const double[]){1, -1},
                                        .row_upper = (const double[]){0},
                                        .lower = (const double[]){0, 0}};

#define assert_refused(call, words) assert_fails(call, BILLIARD_ERROR_ARGUMENT, &error, words)

static void the_constructor_checks_its_constraints(void **state)
{
    (void)state;
    billiard_gaussian *gaussian;
    billiard_polytope bad = wedge;
    assert_refused(billiard_gaussian_new(NULL, &wedge, &error), "gaussian");
    assert_refused(billiard_gaussian_new(&gaussian, NULL, &error), "constraints");
    bad.values = (double[]){1, NAN};
    assert_refused(billiard_gaussian_new(&gaussian, &bad, &error), "values[1]");
    bad = wedge;
    bad.upper = (double[]){1, -1};
    assert_fails(billiard_gaussian_new(&gaussian, &bad, &error), BILLIARD_ERROR_EMPTY, &error,
                 "variable 2");
    bad = (billiard_polytope){.size = sizeof bad, .variables = 20000};
    assert_fails(billiard_gaussian_new(&gaussian, &bad, &error), BILLIARD_ERROR_LIMIT, &error,
                 "variables");
    assert_null(gaussian);
    billiard_gaussian_free(NULL);
}

static void abuse(billiard_gaussian *gaussian, const gsl_rng *rng)
{
    double good[] = {1, 0, 0, 1};
    assert_refused(billiard_gaussian_set_mean(NULL, good, &error), "gaussian");
    assert_refused(billiard_gaussian_set_mean(gaussian, (double[]){3, NAN}, &error), "mean[1]");
    assert_refused(billiard_gaussian_set_covariance(NULL, good, &error), "gaussian");
    assert_refused(billiard_gaussian_set_covariance(gaussian, NULL, &error), "covariance");
    assert_refused(billiard_gaussian_set_covariance(gaussian, (double[]){9, 2, 1, 9}, &error),
                   "not symmetric");
    assert_refused(billiard_gaussian_set_covariance(gaussian, (double[]){4, 2, 2, 1}, &error),
                   "not positive definite");
    assert_refused(billiard_gaussian_set_precision(NULL, good, &error), "gaussian");
    assert_refused(billiard_gaussian_set_precision(gaussian, (double[]){4, 0, 0, INFINITY}, &error),
                   "precision[3]");
    assert_refused(billiard_gaussian_set_bounds(NULL, good, good, &error), "gaussian");
    assert_refused(billiard_gaussian_set_bounds(gaussian, (double[]){7, NAN}, NULL, &error),
                   "variable 2 is NaN");
    assert_refused(billiard_gaussian_set_row_bounds(NULL, good, good, &error), "gaussian");
    assert_fails(billiard_gaussian_set_row_bounds(gaussian, good, NULL, &error),
                 BILLIARD_ERROR_EMPTY, &error, "row 1");
    assert_refused(billiard_gaussian_step(NULL, rng, good, &error), "gaussian");
    assert_refused(billiard_gaussian_step(gaussian, NULL, good, &error), "rng");
    assert_refused(billiard_gaussian_step(gaussian, rng, NULL, &error), "point");
    assert_fails(billiard_gaussian_step(gaussian, rng, good, &error), BILLIARD_ERROR_OUTSIDE,
                 &error, "row 1");
    assert_fails(billiard_gaussian_step(gaussian, rng, (double[]){-1, 0}, &error),
                 BILLIARD_ERROR_OUTSIDE, &error, "variable 1");
}

static void failed_calls_change_nothing(void **state)
{
    (void)state;
    double x[2][2] = {{1, 2}, {1, 2}};
    for (size_t abused = 0; abused < 2; abused++) {
        billiard_gaussian *gaussian;
        gsl_rng *rng = seeded_rng(1);
        assert_ok(billiard_gaussian_new(&gaussian, &wedge, &error), &error);
        assert_ok(billiard_gaussian_set_covariance(gaussian, (double[]){2, 1, 1, 3}, &error),
                  &error);
        if (abused) {
            abuse(gaussian, rng);
        }
        assert_ok(billiard_gaussian_step(gaussian, rng, x[abused], &error), &error);
        assert_ok(billiard_gaussian_set_mean(gaussian, (double[]){-1e300, 1e300}, &error), &error);
        assert_fails(billiard_gaussian_step(gaussian, rng, x[abused], &error),
                     BILLIARD_ERROR_NUMERICAL, &error, "deviations");
        billiard_gaussian_free(gaussian);
        gsl_rng_free(rng);
    }
    assert_memory_equal(x[0], x[1], sizeof x[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_constructor_checks_its_constraints),
        cmocka_unit_test(failed_calls_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
