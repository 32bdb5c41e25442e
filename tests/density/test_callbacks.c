/* Callbacks with batches and gradients, and densities on unbounded bodies. */
#include "problems.h"

#include <math.h>
#include <stdatomic.h>

static billiard_error error;

enum { N = 8 };

/* The running sums of the variables, each over its `scale`, are independent and logistic. */
typedef struct logistic {
    size_t n;
    double scale;
    double distortion; /* Multiplies entry 2 of the gradient. */
    atomic_size_t calls, points;
} logistic;

static int log_logistic(void *data, size_t count, const double *x, double *values,
                        double *gradients)
{
    logistic *law = data;
    law->calls++;
    law->points += count;
    for (size_t i = 0; i < count; i++, x += law->n) {
        double sums[N];
        values[i] = 0;
        for (size_t j = 0; j < law->n; j++) {
            sums[j] = (j > 0 ? sums[j - 1] : 0) + x[j] / law->scale;
            values[i] -= fabs(sums[j]) + 2 * log1p(exp(-fabs(sums[j])));
        }
        double slope = 0;
        for (size_t j = law->n; gradients != NULL && j-- > 0;) {
            slope -= tanh(sums[j] / 2) / law->scale;
            gradients[i * law->n + j] = slope * (j == 2 ? law->distortion : 1);
        }
    }
    return 0;
}

/* The first variable is positive, and the others are free. */
static billiard_body *half_space(size_t n)
{
    double lower[N] = {0};
    for (size_t j = 1; j < N; j++) {
        lower[j] = -INFINITY;
    }
    return polyhedron((billiard_polytope){.variables = n, .lower = lower});
}

static void check_logistic(logistic *law, billiard_density density, billiard_walk walk)
{
    billiard_body *body = half_space(law->n);
    density.log_densities = log_logistic;
    density.data = law;
    draws found = sample(body, density, walk);
    assert_passes(check_moment(&found, 0, 1, 2 * M_LN2 * law->scale));
    assert_caught(check_moment(&found, 0, 1, 2.4 * M_LN2 * law->scale));
    assert_passes(check_moment(&found, 2, 2, 2 * pow(M_PI * law->scale, 2) / 3));
    assert_true(law->points > 4 * law->calls || !density.has_one_mode);
    free_draws(&found);
    billiard_body_free(body);
}

static void gradients_steer_flights_at_any_scale(void **state)
{
    (void)state;
    const double scales[] = {1, 1e-5, 1e7};
    for (size_t k = 0; k < COUNT_OF(scales); k++) {
        logistic law = {.n = N, .scale = scales[k], .distortion = 1};
        check_logistic(&law, (billiard_density){.has_gradients = true, .has_one_mode = true},
                       BILLIARD_DEFAULT_WALK);
        assert_in_range(law.points, DRAWS, 60 * DRAWS);
    }
    billiard_body *body = half_space(N);
    check_method(body,
                 (billiard_density){.log_densities = log_logistic,
                                    .has_gradients = true,
                                    .has_one_mode = true,
                                    .data = &(logistic){.n = N, .scale = 1, .distortion = 1}},
                 "billiard-walk");
    billiard_body_free(body);
}

static void slices_take_batches_along_endless_chords(void **state)
{
    (void)state;
    check_logistic(&(logistic){.n = 3, .scale = 100}, (billiard_density){.has_one_mode = true},
                   BILLIARD_HIT_AND_RUN);
    check_logistic(&(logistic){.n = 3, .scale = 100}, (billiard_density){.has_one_mode = true},
                   BILLIARD_COORDINATE_HIT_AND_RUN);
    check_logistic(&(logistic){.n = 3, .scale = 1}, (billiard_density){0}, BILLIARD_DEFAULT_WALK);
}

static void refuse(billiard_body *body, billiard_density density, billiard_status status,
                   const char *words)
{
    billiard_plan *plan;
    density.size = sizeof density;
    billiard_options options = {.size = sizeof options, .seed = 1, .density = &density};
    assert_fails(billiard_plan_new(&plan, body, BILLIARD_INTERIOR, &options, &error), status,
                 &error, words);
    billiard_body_free(body);
}

static void a_wrong_gradient_is_named(void **state)
{
    (void)state;
    const double distortions[] = {-1, 0, 1.5, NAN};
    for (size_t k = 0; k < COUNT_OF(distortions); k++) {
        logistic law = {.n = 4, .scale = 1, .distortion = distortions[k]};
        refuse(
            half_space(4),
            (billiard_density){.log_densities = log_logistic, .has_gradients = true, .data = &law},
            BILLIARD_ERROR_CALLBACK, isnan(law.distortion) ? "NaN in entry 2" : "along x3");
    }
}

static void exponentials_and_gammas_live_on_an_orthant(void **state)
{
    (void)state;
    billiard_body *body = orthant(3);
    billiard_density density = {.rate = (double[]){1, 1e4, 0.5}};
    for (billiard_walk walk = 0; walk <= BILLIARD_BILLIARD_WALK; walk += walk == 0 ? 3 : 1) {
        draws found = sample(body, density, walk);
        assert_passes(check_moment(&found, 1, 1, 1e-4));
        assert_passes(check_moment(&found, 2, 2, 8));
        free_draws(&found);
    }
    density.dirichlet = (double[]){0.3, 1, 5};
    draws found = sample(body, density, BILLIARD_DEFAULT_WALK);
    assert_passes(check_moment(&found, 0, 1, 0.3));
    assert_passes(check_moment(&found, 2, 1, 10));
    free_draws(&found);
    billiard_body_free(body);
}

/* Each face of an orthant has its share in proportion to the density of its variable at 0. */
static void an_orthant_has_a_boundary_too(void **state)
{
    (void)state;
    billiard_body *body = orthant(3);
    const billiard_density densities[] = {
        {.rate = (double[]){1, 2, 4}},
        {.deviations = (double[]){4, 2, 1}},
        {.deviations = (double[]){1, 1, 1}, .mean = (double[]){100, 100, 200}}};
    const double shares[][6] = {{1, 0, 2, 0, 4}, {1, 0, 2, 0, 4}, {1, 0, 1}};
    for (size_t k = 0; k < COUNT_OF(densities); k++) {
        draws found = sample_boundary(body, densities[k]);
        assert_passes(check_shares(found.facets, DRAWS, CHAINS, shares[k], 6));
        free_draws(&found);
    }
    billiard_body_free(body);
}

static billiard_body *endless_cylinder(void)
{
    billiard_body *disc;
    billiard_body *ray = orthant(1);
    billiard_body *cylinder;
    assert_ok(billiard_body_ball(&disc, 2, NULL, 1, &error), &error);
    assert_ok(billiard_body_product(&cylinder, disc, ray, &error), &error);
    billiard_body_free(disc);
    billiard_body_free(ray);
    return cylinder;
}

static void a_curved_body_may_be_unbounded(void **state)
{
    (void)state;
    billiard_body *body = endless_cylinder();
    draws found =
        sample(body, (billiard_density){.rate = (double[]){0, 0, 0.01}}, BILLIARD_DEFAULT_WALK);
    assert_passes(check_moment(&found, 0, 2, 0.25));
    assert_passes(check_moment(&found, 2, 1, 100));
    free_draws(&found);
    found = sample(body, (billiard_density){.deviations = (double[]){1e4, 1e4, 3}},
                   BILLIARD_DEFAULT_WALK);
    assert_passes(check_moment(&found, 0, 2, 0.25));
    assert_passes(check_moment(&found, 2, 2, 9));
    free_draws(&found);
    billiard_body_free(body);
}

static int falls_along_the_first(void *data, const double *x, double *value)
{
    (void)data;
    *value = -x[0];
    return 0;
}

static void an_improper_density_is_refused_with_the_direction(void **state)
{
    (void)state;
    const billiard_density improper[] = {
        {.rate = (double[]){1, 0}},
        {.rate = (double[]){0, -1}, .deviations = (double[]){1, INFINITY}},
        {.rate = (double[]){1, 0}, .dirichlet = (double[]){1, 0.5}},
        {.log_density = falls_along_the_first},
        {.log_density = falls_along_the_first, .dirichlet = (double[]){1, 0.5}}};
    for (size_t k = 0; k < COUNT_OF(improper); k++) {
        refuse(orthant(2), improper[k], BILLIARD_ERROR_UNBOUNDED, "direction (x2 +1)");
    }
    refuse(orthant(2),
           (billiard_density){.precision = {.rows = 2, .values = (double[]){1, -2, -2, 4}}},
           BILLIARD_ERROR_UNBOUNDED, "(x1 +1, x2 +0.5)");
    /* A random walk with uneven steps, whose rows sum to 0 only to within rounding. */
    refuse(orthant(3),
           (billiard_density){
               .precision = {.rows = 3,
                             .values = (double[]){0.1, -0.1, 0, -0.1, 0.8, -0.7, 0, -0.7, 0.7}}},
           BILLIARD_ERROR_UNBOUNDED, "(x1 +1, x2 +1, x3 +1)");
    refuse(endless_cylinder(), (billiard_density){.rate = (double[]){0, 0, -1}},
           BILLIARD_ERROR_UNBOUNDED, "(x3 +1)");
}

static void callbacks_are_integrated(void **state)
{
    (void)state;
    billiard_body *body = half_space(4);
    billiard_density density = {.size = sizeof density,
                                .log_densities = log_logistic,
                                .has_gradients = true,
                                .has_one_mode = true,
                                .data = &(logistic){.n = 4, .scale = 3, .distortion = 1}};
    billiard_options options = {.size = sizeof options, .seed = 1, .density = &density};
    billiard_measures found;
    assert_ok(billiard_measure(body, 0.01, &options, &found, &error), &error);
    assert_passes(
        check_estimate(found.log_integral.value, found.log_integral.standard_error, log(81.0 / 2)));
    billiard_body_free(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_steer_flights_at_any_scale),
        cmocka_unit_test(slices_take_batches_along_endless_chords),
        cmocka_unit_test(a_wrong_gradient_is_named),
        cmocka_unit_test(exponentials_and_gammas_live_on_an_orthant),
        cmocka_unit_test(an_orthant_has_a_boundary_too),
        cmocka_unit_test(a_curved_body_may_be_unbounded),
        cmocka_unit_test(an_improper_density_is_refused_with_the_direction),
        cmocka_unit_test(callbacks_are_integrated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
