/* Integrals of densities and probabilities of bodies, against exact values. */
#include "exact_moments.h"
#include "problems.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static billiard_error error;

/* How many seeds each count of coverage takes. An argument multiplies it. */
static int seeds = 40;

static billiard_measures integrate(const billiard_body *body, billiard_density density,
                                   double standard_error, int seed)
{
    density.size = sizeof density;
    billiard_options options = {
        .size = sizeof options, .seed = (uint64_t)seed, .density = &density};
    billiard_measures found;
    assert_ok(billiard_measure(body, standard_error, &options, &found, &error), &error);
    assert_true(found.log_integral.standard_error <= standard_error);
    assert_true(isnan(found.log_volume.value) && isnan(found.log_area.value));
    return found;
}

static check_result check(billiard_estimate estimate, double exact)
{
    return check_estimate(estimate.value, estimate.standard_error + 1e-9 * fabs(exact), exact);
}

/* The errors, in their own standard errors, must be standard normal in their mean and their tails.
 * Frees the body. */
static void check_coverage(const char *name, billiard_body *body, billiard_density density,
                           double standard_error, double exact)
{
    unsigned covered = 0;
    double sum = 0;
    for (int seed = 1; seed <= seeds; seed++) {
        billiard_estimate found = integrate(body, density, standard_error, seed).log_integral;
        covered += fabs(found.value - exact) < 1.96 * found.standard_error;
        sum += (found.value - exact) / found.standard_error;
    }
    printf("%s: %u of %d intervals cover\n", name, covered, seeds);
    assert_true(gsl_cdf_binomial_P(covered, 0.95, (unsigned)seeds) > FALSE_ALARM);
    assert_passes(check_estimate(sum / seeds, 1 / sqrt(seeds), 0));
    billiard_body_free(body);
}

static double log_normaliser(size_t n, double correlation)
{
    double size = (double)n;
    return (size * log(2 * M_PI) + (size - 1) * log(1 - correlation) +
            log(1 + (size - 1) * correlation)) /
           2;
}

static void orthant_probabilities_hold_far_into_the_tail(void **state)
{
    (void)state;
    enum { N = 40 };
    const double means[] = {0, -3, -40, -1000};
    double covariance[N * N];
    equicorrelated(N, 0.5, covariance);
    billiard_body *body = orthant(N);
    for (size_t k = 0; k < COUNT_OF(means); k++) {
        double mean[N];
        for (size_t j = 0; j < N; j++) {
            mean[j] = means[k];
        }
        billiard_measures found =
            integrate(body, (billiard_density){.mean = mean, .covariance = covariance}, 0.003, 1);
        double exact = orthant_log_probability(N, 0.5, means[k]);
        assert_passes(check(found.log_probability, exact));
        assert_caught(check(found.log_probability, exact + 0.03));
        assert_passes(check(found.log_integral, exact + log_normaliser(N, 0.5)));
    }
    billiard_body_free(body);
}

static void tilted_intervals_cover(void **state)
{
    (void)state;
    double covariance[20 * 20];
    equicorrelated(20, 0.5, covariance);
    check_coverage("orthant", orthant(20), (billiard_density){.covariance = covariance}, 0.002,
                   log_normaliser(20, 0.5) - log(21));
    /* The first variable is the largest in size, and positive. That takes more rows than variables.
     */
    billiard_body *cone =
        polyhedron((billiard_polytope){.variables = 3,
                                       .rows = 4,
                                       .values = (double[]){1, 1, 0, 1, -1, 0, 1, 0, 1, 1, 0, -1},
                                       .row_lower = (double[4]){0}});
    check_coverage("cone", cone, (billiard_density){.deviations = (double[]){1, 1, 1}}, 0.003,
                   log_normaliser(3, 0) - log(6));
}

static void independent_variables_and_flats_are_exact(void **state)
{
    (void)state;
    billiard_body *box = polyhedron((billiard_polytope){
        .variables = 3, .lower = (double[]){-1, 50, 3}, .upper = (double[]){2, 51, 3 + 0x1p-30}});
    billiard_measures found =
        integrate(box, (billiard_density){.deviations = (double[]){1, 2, 1}}, 1e-6, 1);
    double exact = log(gsl_cdf_ugaussian_P(2) - gsl_cdf_ugaussian_P(-1)) +
                   log(gsl_cdf_ugaussian_Q(25) - gsl_cdf_ugaussian_Q(25.5)) +
                   log(0x1p-30 / sqrt(2 * M_PI)) - 4.5;
    assert_close(found.log_probability.value, exact, 1e-5);
    billiard_body_free(box);

    /* Both variables are one standard normal number, on a line that is longer by the root of 2. */
    billiard_body *quadrant = orthant(2);
    found = integrate(quadrant, (billiard_density){.covariance = (double[]){1, 1, 1, 1}}, 1e-6, 1);
    assert_close(found.log_probability.value, log(0.5), 1e-9);
    assert_close(found.log_integral.value, log(sqrt(M_PI)), 1e-9);
    found = integrate(quadrant,
                      (billiard_density){.mean = (double[]){1, 2},
                                         .covariance = (double[4]){0},
                                         .rate = (double[]){3, 1}},
                      1e-6, 1);
    assert_close(found.log_integral.value, -5, 1e-12);
    billiard_body_free(quadrant);
}

static void a_ball_has_its_chi_squared_probability(void **state)
{
    (void)state;
    billiard_body *ball;
    assert_ok(billiard_body_ball(&ball, 6, NULL, 1, &error), &error);
    billiard_density density = {.deviations = (double[]){2, 2, 2, 2, 2, 2}};
    assert_passes(
        check(integrate(ball, density, 0.02, 1).log_probability, log(gsl_cdf_chisq_P(0.25, 6))));
    billiard_body_free(ball);
}

/* The far side of the box is so far that its own coordinates do not resolve the Gaussian. */
static void a_corner_of_a_huge_box_has_its_share(void **state)
{
    (void)state;
    billiard_body *box = polyhedron((billiard_polytope){
        .variables = 2, .lower = (double[2]){0}, .upper = (double[]){1e14, 1e14}});
    billiard_measures found =
        integrate(box, (billiard_density){.deviations = (double[]){1, 1}}, 0.01, 1);
    assert_passes(check(found.log_probability, log(0.25)));
    billiard_body_free(box);
}

/* Two narrow modes, of which the wider has eight times the mass. */
static int log_two_modes(void *data, const double *x, double *value)
{
    (void)data;
    double near = 0;
    double far = 0;
    for (size_t j = 0; j < 3; j++) {
        near += pow((x[j] - 0.25) / 0.02, 2) / 2;
        far += pow((x[j] - 0.75) / 0.04, 2) / 2;
    }
    *value = log1p(exp(-fabs(near - far))) - fmin(near, far);
    return 0;
}

static void separate_modes_all_count(void **state)
{
    (void)state;
    billiard_body *cube = polyhedron(
        (billiard_polytope){.variables = 3, .lower = (double[3]){0}, .upper = (double[]){1, 1, 1}});
    billiard_estimate found =
        integrate(cube, (billiard_density){.log_density = log_two_modes}, 0.015, 1).log_integral;
    assert_passes(check(found, 3 * log(0.02 * sqrt(2 * M_PI)) + log(9)));
    assert_caught(check(found, 3 * log(0.02 * sqrt(2 * M_PI)) + log(8)));
    billiard_body_free(cube);
}

static void bridged_intervals_cover(void **state)
{
    (void)state;
    double rate[] = {1, 2, 3};
    billiard_body *cube = polyhedron(
        (billiard_polytope){.variables = 3, .lower = (double[3]){0}, .upper = (double[]){1, 1, 1}});
    check_coverage("exponential", cube, (billiard_density){.rate = rate}, 0.02,
                   log(-expm1(-1) * expm1(-2) * expm1(-3) / 6));
}

static void a_ladder_reaches_a_sharp_dirichlet(void **state)
{
    (void)state;
    billiard_body *body = proportions(6);
    billiard_density density = {.dirichlet = (double[]){0.3, 0.3, 0.3, 0.3, 0.3, 4}};
    billiard_measures found = integrate(body, density, 0.04, 1);
    assert_passes(
        check(found.log_integral, log(6) / 2 + 5 * lgamma(0.3) + lgamma(4) - lgamma(5.5)));
    assert_true(isnan(found.log_probability.value));
    billiard_body_free(body);
}

int main(int count, char **arguments)
{
    seeds *= count > 1 ? (int)strtol(arguments[1], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orthant_probabilities_hold_far_into_the_tail),
        cmocka_unit_test(tilted_intervals_cover),
        cmocka_unit_test(independent_variables_and_flats_are_exact),
        cmocka_unit_test(a_ball_has_its_chi_squared_probability),
        cmocka_unit_test(a_corner_of_a_huge_box_has_its_share),
        cmocka_unit_test(separate_modes_all_count),
        cmocka_unit_test(bridged_intervals_cover),
        cmocka_unit_test(a_ladder_reaches_a_sharp_dirichlet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
