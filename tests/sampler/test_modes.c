/* Callbacks with separate modes get each mode's weight right, or else do not converge.
 * `test_modes SEEDS` repeats the mixtures with that many seeds. */
#include "sampler/gaussian_pair.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

enum { COUNT = 4000, MOST = 30 };

static billiard_error error;
static uint64_t seeds = 1;

/* Of one Gaussian on the cube, or on its faces, up to a factor that the two share. */
static double mass_of(const gaussian_pair *law, size_t k, billiard_domain domain)
{
    double deviation = law->deviations[k];
    double low = (-1 - law->means[k]) / deviation, high = (1 - law->means[k]) / deviation;
    double inside = gsl_cdf_ugaussian_P(high) - gsl_cdf_ugaussian_P(low);
    double ends = (exp(-low * low / 2) + exp(-high * high / 2)) / deviation;
    return law->weights[k] * pow(inside, (double)law->n - 1) *
           (domain == BILLIARD_BOUNDARY ? ends : inside);
}

static check_result check_pair(const gaussian_pair *law, const draws *found, size_t chains,
                               const double weights[2])
{
    for (size_t r = 0; r < found->count; r++) {
        const double *x = found->points + r * law->n;
        found->facets[r] = higher_part(law, x);
    }
    return check_shares(found->facets, found->count, chains, weights, 2);
}

/* With 32 chains and with one. */
static void check_mixture(gaussian_pair law, billiard_domain domain)
{
    billiard_body *cube = new_cube(law.n);
    billiard_density density = {
        .size = sizeof density, .log_density = log_gaussian_pair, .data = &law};
    double weights[] = {mass_of(&law, 0, domain), mass_of(&law, 1, domain)};
    for (uint64_t run = 0; run < 2 * seeds; run++) {
        size_t chains = run % 2 == 0 ? CHAINS : 1;
        billiard_options options = {.seed = 1 + run, .chains = chains, .density = &density};
        draws found = draw_from(cube, domain, options, COUNT);
        assert_passes(check_pair(&law, &found, chains, weights));
        assert_caught(check_pair(&law, &found, chains, (double[]){3 * weights[0], weights[1]}));
        assert_in_range(found.diagnostics.ess, COUNT / 8, COUNT);
        free_draws(&found);
    }
    billiard_body_free(cube);
}

static const gaussian_pair uneven[] = {{2, {0.5, -0.5}, {0.01, 0.1}, {1, 1}},
                                       {5, {0.5, -0.5}, {0.03, 0.1}, {1, 1}},
                                       {10, {0.5, -0.5}, {0.05, 0.1}, {1, 1}}};

static void test_a_narrow_mode_beside_a_broad_one(void **state)
{
    (void)state;
    for (size_t k = 0; k < COUNT_OF(uneven); k++) {
        check_mixture(uneven[k], BILLIARD_INTERIOR);
    }
}

/* The narrow Gaussian moves to 3 deviations from its faces, and gets half of the mass on them. */
static void test_the_same_on_the_boundary(void **state)
{
    (void)state;
    /* The last is slow, so only a run with more seeds has it. */
    for (size_t k = 0; k < COUNT_OF(uneven) - (seeds == 1); k++) {
        gaussian_pair law = uneven[k];
        law.means[0] = 1 - 3 * law.deviations[0];
        law.weights[0] = mass_of(&law, 1, BILLIARD_BOUNDARY) / mass_of(&law, 0, BILLIARD_BOUNDARY);
        check_mixture(law, BILLIARD_BOUNDARY);
    }
}

/* No ridge parts these two, and the broad one has no peak of its own. */
static void test_a_spike_on_a_slab(void **state)
{
    (void)state;
    check_mixture((gaussian_pair){10, {0, 0}, {0.01, 0.1}, {1, 3}}, BILLIARD_INTERIOR);
}

/* Chains that start on the spike soon leave it, and seldom find it again by chance. */
static void test_a_light_spike(void **state)
{
    (void)state;
    check_mixture((gaussian_pair){2, {0, 0}, {1e-3, 0.2}, {0.15, 1}}, BILLIARD_INTERIOR);
}

static billiard_status draw_one_chain(const billiard_body *body, billiard_domain domain,
                                      billiard_options options, billiard_density density)
{
    static double points[400 * MOST];
    billiard_sampler *sampler;
    density.size = sizeof density;
    options.size = sizeof options;
    options.density = &density;
    options.chains = 1;
    options.seed = 5;
    assert_ok(billiard_sampler_new(&sampler, body, domain, &options, &error), &error);
    billiard_status status = billiard_sampler_draw(sampler, 400, points, &error);
    billiard_sampler_free(sampler);
    return status;
}

static int two_caps(void *data, const double *x, double *value)
{
    *value = *(const double *)data * fmax(x[0], x[1]);
    return 0;
}

/* The lone chain looks perfectly mixed within its mode. */
static void test_a_walk_that_cannot_cross_does_not_converge(void **state)
{
    (void)state;
    known sphere = known_spheroid(3, 1);
    billiard_density caps = {.log_density = two_caps, .data = &(double){1e9}};
    billiard_options options = {.walk = BILLIARD_SPECULAR_BILLIARD};
    assert_fails(draw_one_chain(sphere.body, BILLIARD_BOUNDARY, options, caps),
                 BILLIARD_NOT_CONVERGED, &error, "converge");
    assert_ok(draw_one_chain(sphere.body, BILLIARD_BOUNDARY, (billiard_options){0}, caps), &error);
    billiard_body_free(sphere.body);
}

static int vanishing(void *has_vanished, const double *x, double *value)
{
    *value = *(const bool *)has_vanished ? -INFINITY : -10 * (x[0] * x[0] + x[1] * x[1]);
    return 0;
}

/* After warm-up the callback refuses every point, so the chain can go nowhere. */
static void test_a_lone_stuck_chain_does_not_converge(void **state)
{
    (void)state;
    double points[300][2];
    bool has_vanished = false;
    billiard_sampler *sampler;
    billiard_body *square = new_cube(2);
    billiard_density density = {
        .size = sizeof density, .log_density = vanishing, .data = &has_vanished};
    billiard_options options = {.size = sizeof options,
                                .seed = 11,
                                .walk = BILLIARD_MODE_JUMPS,
                                .chains = 1,
                                .density = &density};
    assert_ok(billiard_sampler_new(&sampler, square, BILLIARD_INTERIOR, &options, &error), &error);
    has_vanished = true;
    assert_fails(billiard_sampler_draw(sampler, COUNT_OF(points), *points, &error),
                 BILLIARD_NOT_CONVERGED, &error, "converge");
    billiard_sampler_free(sampler);
    billiard_body_free(square);
}

/* Jumps are exact for any target, also one that gives the search nothing to find. */
static void test_jumps_on_request(void **state)
{
    (void)state;
    known simplex = known_simplex(3, 5);
    for (int domain = BILLIARD_INTERIOR; domain <= BILLIARD_BOUNDARY; domain++) {
        billiard_options options = {.seed = 12, .walk = BILLIARD_MODE_JUMPS};
        draws found = draw_from(simplex.body, (billiard_domain)domain, options, 10 * COUNT);
        assert_passes(check_moment(&found, 0, 1, simplex.mean[domain][0]));
        assert_passes(check_moment(&found, 2, 2, simplex.square[domain][2]));
        assert_caught(check_moment(&found, 2, 2, simplex.square[1 - domain][2]));
        free_draws(&found);
    }
    billiard_body_free(simplex.body);
}

static int egg_box(void *data, const double *x, double *value)
{
    (void)data;
    *value = 3 * (cos(15 * x[0]) + cos(15 * x[1]) + cos(15 * x[2])) + x[0];
    return 0;
}

/* There are 125 modes, and only a few of them are fitted. */
static void test_many_modes(void **state)
{
    (void)state;
    double mass = 0, moment = 0;
    for (int i = 0; i < 10000; i++) {
        double x = (i + 0.5) / 5000 - 1;
        mass += exp(3 * cos(15 * x) + x);
        moment += x * exp(3 * cos(15 * x) + x);
    }
    billiard_body *cube = new_cube(3);
    billiard_density density = {.size = sizeof density, .log_density = egg_box};
    draws found = draw_from(cube, BILLIARD_INTERIOR,
                            (billiard_options){.seed = 6, .density = &density}, COUNT / 2);
    assert_passes(check_moment(&found, 0, 1, moment / mass));
    free_draws(&found);
    billiard_body_free(cube);
}

static int arcsines(void *data, const double *x, double *value)
{
    *value = 0;
    for (size_t j = 0; j < *(const size_t *)data; j++) {
        *value -= log1p(-x[j] * x[j]) / 2;
    }
    return 0;
}

/* The callback is infinite on the walls, which the search for a peak must not reach. */
static void test_poles_at_the_walls(void **state)
{
    (void)state;
    size_t n = 8;
    billiard_body *cube = new_cube(n);
    billiard_density density = {.size = sizeof density, .log_density = arcsines, .data = &n};
    draws found = draw_from(cube, BILLIARD_INTERIOR,
                            (billiard_options){.seed = 10, .density = &density}, COUNT);
    assert_passes(check_moment(&found, 0, 2, 0.5));
    free_draws(&found);
    billiard_body_free(cube);
}

static int two_islands(void *data, const double *x, double *value)
{
    (void)data;
    bool on_land = hypot(x[0] - 1, x[1] - 1) < 0.1 || hypot(x[0] + 1, x[1] + 1) < 0.2;
    *value = on_land ? 0 : -INFINITY;
    return 0;
}

/* The callback is zero almost everywhere, and only the Gaussian makes the quadrant finite. */
static void test_islands_in_an_unbounded_body(void **state)
{
    (void)state;
    billiard_body *quadrant;
    billiard_polytope bounds = {.size = sizeof bounds, .variables = 2, .lower = (double[]){-5, -5}};
    assert_ok(billiard_body_constraints(&quadrant, &bounds, &error), &error);
    billiard_density density = {.size = sizeof density,
                                .deviations = (double[]){M_SQRT2, M_SQRT2},
                                .log_density = two_islands};
    draws found = draw_from(quadrant, BILLIARD_INTERIOR,
                            (billiard_options){.seed = 7, .density = &density}, COUNT);
    for (size_t r = 0; r < COUNT; r++) {
        found.facets[r] = found.points[2 * r] < 0;
    }
    /* The Gaussian's curvature takes r^2 / 16 from an island of radius r. */
    assert_passes(check_shares(found.facets, COUNT, CHAINS,
                               (double[]){1 - 0.01 / 16, 4 * (1 - 0.04 / 16)}, 2));
    free_draws(&found);
    billiard_body_free(quadrant);
}

/* A checkpoint, other threads and other calls leave the bits as they are. */
static void test_jumps_can_be_saved(void **state)
{
    (void)state;
    enum { FEW = 100 };
    gaussian_pair law = {2, {0.9, -0.9}, {0.05, 0.1}, {1, 1}};
    billiard_body *square = new_cube(2);
    billiard_density density = {
        .size = sizeof density, .log_density = log_gaussian_pair, .data = &law};
    for (int domain = BILLIARD_INTERIOR; domain <= BILLIARD_BOUNDARY; domain++) {
        billiard_options options = {.size = sizeof options, .seed = 8, .density = &density};
        billiard_sampler *first, *second;
        billiard_settings settings;
        double points[2][2 * FEW];
        void *bytes;
        size_t size;
        assert_ok(billiard_sampler_new(&first, square, (billiard_domain)domain, &options, &error),
                  &error);
        assert_ok(billiard_sampler_draw(first, 7, points[0], &error), &error);
        assert_ok(billiard_sampler_save(first, &bytes, &size, &error), &error);
        options.threads = 2;
        assert_ok(billiard_sampler_load(&second, square, bytes, size, &options, &error), &error);
        assert_ok(billiard_sampler_draw(first, FEW, points[0], &error), &error);
        for (size_t r = 0; r < FEW; r++) {
            assert_ok(billiard_sampler_draw(second, 1, points[1] + 2 * r, &error), &error);
        }
        assert_memory_equal(points[0], points[1], sizeof points[0]);
        assert_ok(billiard_sampler_settings(second, &settings, &error), &error);
        assert_true(settings.walk == BILLIARD_MODE_JUMPS && (int)settings.domain == domain);
        free(bytes);
        billiard_sampler_free(first);
        billiard_sampler_free(second);
    }
    billiard_body_free(square);
}

static void test_a_callback_that_gives_nan(void **state)
{
    (void)state;
    billiard_sampler *sampler;
    billiard_body *square = new_cube(2);
    billiard_density density = {
        .size = sizeof density, .log_density = two_caps, .data = &(double){NAN}};
    billiard_options options = {.size = sizeof options, .seed = 9, .density = &density};
    assert_fails(billiard_sampler_new(&sampler, square, BILLIARD_INTERIOR, &options, &error),
                 BILLIARD_ERROR_CALLBACK, &error, "NaN");
    billiard_body_free(square);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_narrow_mode_beside_a_broad_one),
        cmocka_unit_test(test_the_same_on_the_boundary),
        cmocka_unit_test(test_a_spike_on_a_slab),
        cmocka_unit_test(test_a_light_spike),
        cmocka_unit_test(test_a_walk_that_cannot_cross_does_not_converge),
        cmocka_unit_test(test_a_lone_stuck_chain_does_not_converge),
        cmocka_unit_test(test_jumps_on_request),
        cmocka_unit_test(test_many_modes),
        cmocka_unit_test(test_poles_at_the_walls),
        cmocka_unit_test(test_islands_in_an_unbounded_body),
        cmocka_unit_test(test_jumps_can_be_saved),
        cmocka_unit_test(test_a_callback_that_gives_nan)};
    seeds = count > 1 ? strtoull(words[1], NULL, 10) : 1;
    if (count > 2) {
        cmocka_set_test_filter(words[2]);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
