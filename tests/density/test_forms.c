/* Each form of a Gaussian or an exponential, and each walk for them, against exact values. */
#include "exact_moments.h"
#include "problems.h"

#include <math.h>

#define HALF_NORMAL 0.7978845608028654

static billiard_error error;
static const billiard_walk walks[] = {BILLIARD_BOX_GIBBS, BILLIARD_HARMONIC_FLIGHTS,
                                      BILLIARD_BILLIARD_WALK, BILLIARD_HIT_AND_RUN};

static void every_walk_draws_from_a_correlated_orthant(void **state)
{
    (void)state;
    enum { N = 5 };
    double covariance[N * N];
    double precision[N * N];
    const double mean[N] = {-0.5, -0.5, -0.5, -0.5, -0.5};
    equicorrelated(N, 0.5, covariance);
    for (size_t k = 0; k < COUNT_OF(precision); k++) {
        precision[k] = (k % (N + 1) == 0 ? 2 : 0) - 1.0 / 3;
    }
    const billiard_density forms[] = {
        {.mean = mean, .covariance = covariance},
        {.mean = mean, .precision = {.rows = N, .values = precision}}};
    billiard_body *body = orthant(N);
    for (size_t k = 0; k < 2 * COUNT_OF(walks); k++) {
        draws found = sample(body, forms[k % 2], walks[k / 2]);
        assert_passes(check_moment(&found, k % N, 1, orthant_mean(N, 0.5, -0.5)));
        assert_caught(check_moment(&found, k % N, 1, orthant_mean(N, 0.5, -0.2)));
        free_draws(&found);
    }
    billiard_body_free(body);
}

/* A random walk with unit steps from a half-normal start. Its precision alone is singular. */
static void a_sparse_precision_multiplies_a_measurement(void **state)
{
    (void)state;
    billiard_density density = {.precision = {3, (double[]){1, -1, -1, 1, 1, -1, 1, -1},
                                              (size_t[]){0, 2, 6, 8},
                                              (size_t[]){0, 1, 2, 1, 1, 0, 2, 1}},
                                .measured = {.rows = 2, .values = (double[]){1, 0, 0, 0, 1, 1}},
                                .measured_values = (double[]){0, 7},
                                .measured_deviations = (double[]){1, INFINITY}};
    billiard_body *body =
        polyhedron((billiard_polytope){.variables = 3, .lower = (double[]){0, -1e30, -1e30}});
    for (size_t k = 0; k < COUNT_OF(walks); k++) {
        draws found = sample(body, density, walks[k]);
        assert_passes(check_moment(&found, 2, 1, HALF_NORMAL));
        assert_passes(check_moment(&found, 2, 2, 3));
        assert_passes(check_product(&found, 1, 2, 2));
        free_draws(&found);
    }
    billiard_body_free(body);
}

/* On the triangle, the sum s of the variables has the density s before it is measured. */
static void a_measured_combination_leaves_the_rest_uniform(void **state)
{
    (void)state;
    billiard_body *body;
    assert_ok(billiard_body_simplex(&body, 2, &error), &error);
    billiard_density density = {.measured = {.rows = 1, .values = (double[]){1, 1}},
                                .measured_values = (double[]){0.5},
                                .measured_deviations = (double[]){0.05}};
    draws found = sample(body, density, BILLIARD_DEFAULT_WALK);
    assert_passes(check_moment(&found, 0, 1, (0.5 + 0.0025 / 0.5) / 2));
    assert_passes(check_moment(&found, 0, 2, (0.25 + 3 * 0.0025) / 3));
    free_draws(&found);
    found = sample_boundary(body, density);
    assert_passes(check_moment(&found, 0, 2, (0.25 + 0.0025) / 2));
    free_draws(&found);
    billiard_body_free(body);
}

static void an_infinite_deviation_leaves_a_variable_out(void **state)
{
    (void)state;
    billiard_density density = {.mean = (double[]){-30, 5, 0},
                                .deviations = (double[]){1, INFINITY, INFINITY},
                                .rate = (double[]){0, 0, 4}};
    billiard_body *body = polyhedron((billiard_polytope){
        .variables = 3, .lower = (double[]){0, 0, 0}, .upper = (double[]){1, 2, 3}});
    for (size_t k = 0; k < COUNT_OF(walks); k += 2) {
        draws found = sample(body, density, walks[k]);
        assert_passes(check_moment(&found, 0, 1, cut_normal_mean(-30, 1, 0, 1)));
        assert_passes(check_moment(&found, 1, 2, 4.0 / 3));
        assert_passes(check_moment(&found, 2, 1, 0.25 - 3 / expm1(12)));
        free_draws(&found);
    }
    billiard_body_free(body);
}

/* The vector is (a, b, a + b, 1) for standard normal a and b. */
static void a_singular_covariance_confines_the_draws(void **state)
{
    (void)state;
    billiard_density density = {.mean = (double[]){0, 0, 0, 1},
                                .covariance =
                                    (double[]){1, 0, 1, 0, 0, 1, 1, 0, 1, 1, 2, 0, 0, 0, 0, 0}};
    billiard_body *body = orthant(4);
    draws found = sample(body, density, BILLIARD_DEFAULT_WALK);
    assert_passes(check_moment(&found, 2, 1, 2 * HALF_NORMAL));
    assert_passes(check_moment(&found, 0, 2, 1));
    for (const double *x = found.points; x < found.points + 4 * DRAWS; x += 4) {
        assert_close(x[0] + x[1], x[2], 1e-12);
        assert_close(x[3], 1, 0);
    }
    free_draws(&found);
    check_method(body, density, "harmonic-flights");
    billiard_body_free(body);

    /* In a ball it is a normal law of deviation 1 cut to a diameter, whose boundary is its ends. */
    density = (billiard_density){.covariance = (double[]){0.36, 0.48, 0.48, 0.64},
                                 .mean = (double[]){0.3, 0.4}};
    assert_ok(billiard_body_ball(&body, 2, NULL, 1, &error), &error);
    found = sample(body, density, BILLIARD_DEFAULT_WALK);
    assert_passes(check_moment(&found, 0, 1, 0.6 * cut_normal_mean(0.5, 1, -1, 1)));
    free_draws(&found);
    found = sample_boundary(body, density);
    assert_passes(check_moment(&found, 1, 1, 0.8 * tanh(0.5)));
    free_draws(&found);
    billiard_body_free(body);
}

/* Three ordered standard normal numbers that sum to 3. */
static void harmonic_flights_follow_rows_and_equations(void **state)
{
    (void)state;
    billiard_body *body =
        polyhedron((billiard_polytope){.variables = 3,
                                       .rows = 4,
                                       .values = (double[]){-1, 1, 0, 0, -1, 1, 1, 1, 1, 1, 1, 1},
                                       .row_lower = (double[]){0, 0, 3, -INFINITY},
                                       .row_upper = (double[]){INFINITY, INFINITY, INFINITY, 3}});
    draws found = sample(body, (billiard_density){.deviations = (double[]){1, 1, 1}},
                         BILLIARD_HARMONIC_FLIGHTS);
    assert_passes(check_moment(&found, 0, 1, 1 - 1.5 / sqrt(M_PI)));
    for (const double *x = found.points; x < found.points + 3 * DRAWS; x += 3) {
        assert_close(x[0] + x[1] + x[2], 3, 1e-12);
        assert_true(x[0] <= x[1] + 1e-12 && x[1] <= x[2] + 1e-12);
    }
    free_draws(&found);
    billiard_body_free(body);
}

/* Under a strong common factor Gibbs would look well mixed in a short trial, and be wrong. */
static void warm_up_tells_a_sparse_inverse_from_a_common_factor(void **state)
{
    (void)state;
    enum { N = MOST_VARIABLES };
    static double covariance[N * N];
    billiard_body *body = orthant(N);
    autoregressive(N, 0.5, covariance);
    check_method(body, (billiard_density){.covariance = covariance}, "box-gibbs");
    equicorrelated(N, 0.9, covariance);
    check_method(body, (billiard_density){.covariance = covariance}, "harmonic-flights");
    draws found = sample(body, (billiard_density){.covariance = covariance}, BILLIARD_DEFAULT_WALK);
    assert_passes(check_moment(&found, N / 2, 1, orthant_mean(N, 0.9, 0)));
    free_draws(&found);
    billiard_body_free(body);

    /* Bounds do not make up for it while they are far apart beside a variable's own deviation. */
    double lower[N];
    double upper[N];
    for (size_t j = 0; j < N; j++) {
        lower[j] = -1.6;
        upper[j] = 1.6;
    }
    body = polyhedron((billiard_polytope){.variables = N, .lower = lower, .upper = upper});
    check_method(body, (billiard_density){.covariance = covariance}, "harmonic-flights");
    billiard_body_free(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_walk_draws_from_a_correlated_orthant),
        cmocka_unit_test(a_sparse_precision_multiplies_a_measurement),
        cmocka_unit_test(a_measured_combination_leaves_the_rest_uniform),
        cmocka_unit_test(an_infinite_deviation_leaves_a_variable_out),
        cmocka_unit_test(a_singular_covariance_confines_the_draws),
        cmocka_unit_test(harmonic_flights_follow_rows_and_equations),
        cmocka_unit_test(warm_up_tells_a_sparse_inverse_from_a_common_factor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
