/* Non-uniform targets against exact values. */
#include "sampler/known.h"

#include "sampler/sampler.h"

#include <gsl/gsl_sf_bessel.h>
#include <math.h>

#define COUNT 20000
#define N 3

/* Of exp(-(x - centre)^2 / (2 deviation^2) - rate x) on an interval, all relative to its maximum.
 */
typedef struct marginal {
    double mass, mean, square;
    double ends[2]; /* The density at each end. */
} marginal;

static marginal integrate(double length, double centre, double deviation, double rate)
{
    const int cells = 400000;
    double peak = fmin(fmax(centre - rate * deviation * deviation, 0), length);
    double least = pow((peak - centre) / deviation, 2) / 2 + rate * peak;
    marginal sums = {0};
    for (int i = -2; i < cells; i++) {
        double x = i < 0 ? (i + 2) * length : (i + 0.5) * length / cells;
        double density = exp(least - pow((x - centre) / deviation, 2) / 2 - rate * x);
        if (i < 0) {
            sums.ends[i + 2] = density;
        } else {
            sums.mass += density * length / cells;
            sums.mean += x * density * length / cells;
            sums.square += x * x * density * length / cells;
        }
    }
    sums.mean /= sums.mass;
    sums.square /= sums.mass;
    return sums;
}

typedef struct product {
    double centre[N], deviation[N], rate[N];
} product;

static int log_product(void *data, const double *x, double *value)
{
    const product *law = data;
    *value = 0;
    for (size_t j = 0; j < N; j++) {
        *value -= pow((x[j] - law->centre[j]) / law->deviation[j], 2) / 2 + law->rate[j] * x[j];
    }
    return 0;
}

/* On a box with sides 1, 4 and 16. A deviation of 1e9 stands for no Gaussian factor. */
static void check_box(product law, billiard_domain domain, billiard_walk walk, bool by_callback)
{
    known box = known_box(N, 16);
    billiard_density density = {.size = sizeof density, .rate = law.rate};
    if (by_callback) {
        density =
            (billiard_density){.size = sizeof density, .log_density = log_product, .data = &law};
    } else if (law.deviation[0] < 1e9) {
        density.mean = law.centre;
        density.deviations = law.deviation;
    }
    draws found = draw_from(
        box.body, domain, (billiard_options){.seed = 21, .walk = walk, .density = &density}, COUNT);
    marginal parts[N];
    double total = 0;
    for (size_t j = 0; j < N; j++) {
        parts[j] = integrate(pow(4, (double)j), law.centre[j], law.deviation[j], law.rate[j]);
        total += (parts[j].ends[0] + parts[j].ends[1]) / parts[j].mass;
    }
    for (size_t j = 0; j < N; j++) {
        double length = pow(4, (double)j);
        double low = domain == BILLIARD_BOUNDARY ? parts[j].ends[0] / parts[j].mass / total : 0;
        double high = domain == BILLIARD_BOUNDARY ? parts[j].ends[1] / parts[j].mass / total : 0;
        if (low < 1 - 1e-9 && high < 1 - 1e-9) {
            double free = 1 - low - high;
            assert_passes(check_moment(&found, j, 1, free * parts[j].mean + high * length));
            assert_passes(
                check_moment(&found, j, 2, free * parts[j].square + high * length * length));
        }
    }
    assert_in_range(found.diagnostics.ess, COUNT / 4, 2 * COUNT);
    free_draws(&found);
    billiard_body_free(box.body);
}

static const product broad = {{0.3, 3, 5}, {0.5, 2, 4}, {0}};
static const product falling = {{0}, {1e9, 1e9, 1e9}, {3, -1, 0.5}};
static const product narrow = {{0.5, 1, 9}, {1e-3, 4e-3, 1e-3}, {0}};
static const product outside = {{-4, 9, 8}, {0.1, 0.2, 1}, {0}};
static const product steep = {{0}, {1e9, 1e9, 1e9}, {300, -50, 40}};
static const product near_a_face = {{0.1, 2, 9}, {0.02, 0.01, 0.05}, {0}};

static void test_inside_a_box(void **state)
{
    (void)state;
    const product laws[] = {broad, falling, narrow, outside, steep};
    for (size_t k = 0; k < COUNT_OF(laws); k++) {
        for (int walk = BILLIARD_COORDINATE_HIT_AND_RUN; walk <= BILLIARD_BILLIARD_WALK; walk++) {
            check_box(laws[k], BILLIARD_INTERIOR, (billiard_walk)walk, false);
        }
        check_box(laws[k], BILLIARD_INTERIOR, BILLIARD_DEFAULT_WALK, true);
    }
    check_box(broad, BILLIARD_INTERIOR, BILLIARD_BILLIARD_WALK, true);
    check_box(broad, BILLIARD_INTERIOR, BILLIARD_HIT_AND_RUN, true);
}

static void test_on_a_box(void **state)
{
    (void)state;
    const product laws[] = {broad, falling, outside, steep, near_a_face};
    for (size_t k = 0; k < COUNT_OF(laws); k++) {
        check_box(laws[k], BILLIARD_BOUNDARY, BILLIARD_DEFAULT_WALK, k % 2);
        check_box(laws[k], BILLIARD_BOUNDARY, BILLIARD_STOCHASTIC_BILLIARD, false);
    }
}

/* On the sphere in three dimensions, the mean is coth k - 1 / k and the mean square 1 - 2 mean / k.
 */
static void test_von_mises_fisher(void **state)
{
    (void)state;
    known sphere = known_spheroid(3, 1);
    for (int power = 0; power <= 3; power++) {
        double k = pow(10, power);
        billiard_density density = {.size = sizeof density, .rate = (double[]){0, -k, 0}};
        draws found = draw_from(sphere.body, BILLIARD_BOUNDARY,
                                (billiard_options){.seed = 22, .density = &density}, COUNT);
        double mean = 1 / tanh(k) - 1 / k;
        assert_passes(check_moment(&found, 1, 1, mean));
        assert_passes(check_moment(&found, 0, 2, mean / k));
        assert_caught(check_moment(&found, 1, 1, 1 / tanh(1.25 * k) - 1 / (1.25 * k)));
        assert_in_range(found.diagnostics.ess, COUNT / 4, 2 * COUNT);
        free_draws(&found);
    }
    billiard_body_free(sphere.body);
}

static bool flies_in_the_field(const billiard_body *body, billiard_options options)
{
    billiard_error error;
    billiard_plan *plan;
    options.size = sizeof options;
    assert_ok(billiard_plan_new(&plan, body, BILLIARD_BOUNDARY, &options, &error), &error);
    bool flies = plan->tuned.transition->walk == bl_walk_named("field-flights");
    billiard_plan_free(plan);
    return flies;
}

/* In n dimensions the mean is a ratio of Bessel functions, of orders n / 2 and one less. */
static void test_von_mises_fisher_in_many_dimensions(void **state)
{
    (void)state;
    known sphere = known_spheroid(40, 1);
    for (int power = 0; power < 3; power++) {
        double k = 2 * pow(10, power);
        billiard_density density = {.size = sizeof density, .rate = (double[40]){0, -k}};
        billiard_options options = {.seed = 27, .density = &density, .threads = 2};
        draws found = draw_from(sphere.body, BILLIARD_BOUNDARY, options, COUNT / 4);
        double mean = gsl_sf_bessel_In_scaled(20, k) / gsl_sf_bessel_In_scaled(19, k);
        assert_passes(check_moment(&found, 1, 1, mean));
        assert_passes(check_moment(&found, 0, 2, mean / k));
        assert_true(k > 20 || flies_in_the_field(sphere.body, options));
        free_draws(&found);
    }
    billiard_body_free(sphere.body);
}

/* The faces at 0 and at the length of each axis share the area as the marginal's ends do. */
static void test_on_a_box_of_many_dimensions(void **state)
{
    (void)state;
    enum { SIDES = 20 };
    known box = known_box(SIDES, 8);
    double means[SIDES], deviations[SIDES], rates[SIDES], shares[2 * SIDES];
    for (size_t j = 0; j < SIDES; j++) {
        double length = pow(8, (double)j / (SIDES - 1));
        means[j] = 0.3 * length;
        deviations[j] = 0.7 * length;
        rates[j] = ((double)(j % 3) - 1) / length;
        marginal part = integrate(length, means[j], deviations[j], rates[j]);
        shares[2 * j] = part.ends[0] / part.mass;
        shares[2 * j + 1] = part.ends[1] / part.mass;
    }
    billiard_density density = {
        .size = sizeof density, .rate = rates, .mean = means, .deviations = deviations};
    billiard_options options = {.seed = 28, .density = &density};
    draws found = draw_from(box.body, BILLIARD_BOUNDARY, options, 2 * COUNT);
    assert_true(flies_in_the_field(box.body, options));
    assert_passes(check_shares(found.facets, found.count, CHAINS, shares, 2 * SIDES));
    assert_caught(check_shares(found.facets, found.count, CHAINS, box.shares, 2 * SIDES));
    free_draws(&found);
    billiard_body_free(box.body);
}

/* With correlation r, the positive quadrant holds 1/4 + asin(r) / 2 pi and has the first moment
 * (1 + r) / sqrt(8 pi). */
static void test_correlated_normal_on_an_orthant(void **state)
{
    (void)state;
    billiard_error error;
    billiard_body *orthant;
    billiard_sampler *sampler;
    assert_ok(
        billiard_body_polytope(&orthant, 2, 2, (double[]){-1, 0, 0, -1}, (double[]){0, 0}, &error),
        &error);
    for (int k = -1; k <= 1; k++) {
        double r = 0.99 * k;
        billiard_density density = {.size = sizeof density, .covariance = (double[]){1, r, r, 1}};
        draws found = draw_from(orthant, BILLIARD_INTERIOR,
                                (billiard_options){.seed = 23, .density = &density}, COUNT);
        assert_passes(
            check_moment(&found, 0, 1, (1 + r) / sqrt(8 * M_PI) / (0.25 + asin(r) / (2 * M_PI))));
        free_draws(&found);
    }
    assert_fails(billiard_sampler_new(&sampler, orthant, BILLIARD_INTERIOR, NULL, &error),
                 BILLIARD_ERROR_UNBOUNDED, &error, "unbounded");
    billiard_body_free(orthant);
}

/* A Gaussian far inside a curved, flat body is the Gaussian conditioned on the plane. */
static void test_narrow_normal_in_a_sliced_ball(void **state)
{
    (void)state;
    billiard_error error;
    billiard_body *ball;
    billiard_body *disc;
    assert_ok(billiard_body_ball(&ball, 4, NULL, 1, &error), &error);
    assert_ok(billiard_body_slice(&disc, ball, 1, (double[]){1, 1, 0, 0}, (double[]){0.2}, &error),
              &error);
    billiard_density density = {.size = sizeof density,
                                .mean = (double[]){0.3, 0.1, -0.5, 0},
                                .deviations = (double[]){1e-3, 1e-3, 1e-3, 1e-2}};
    draws found = draw_from(disc, BILLIARD_INTERIOR,
                            (billiard_options){.seed = 24, .density = &density}, COUNT);
    assert_passes(check_moment(&found, 0, 1, 0.2));
    assert_passes(check_moment(&found, 1, 2, 0.5e-6));
    assert_passes(check_moment(&found, 3, 2, 1e-4));
    assert_in_range(found.diagnostics.ess, COUNT / 4, 2 * COUNT);
    free_draws(&found);
    billiard_body_free(ball);
    billiard_body_free(disc);
}

static int in_a_corner(void *data, const double *x, double *value)
{
    *value = x[0] + x[1] < *(const double *)data ? 0 : -INFINITY;
    return 0;
}

static void test_a_density_that_is_mostly_zero(void **state)
{
    (void)state;
    known square = known_box(2, 1);
    double reach = 0.3;
    billiard_error error;
    billiard_sampler *sampler;
    billiard_density density = {.size = sizeof density, .log_density = in_a_corner, .data = &reach};
    billiard_options options = {.size = sizeof options, .seed = 26, .density = &density};
    for (int domain = BILLIARD_INTERIOR; domain <= BILLIARD_BOUNDARY; domain++) {
        draws found = draw_from(square.body, (billiard_domain)domain, options, COUNT);
        assert_passes(check_moment(&found, 0, 1, reach / (3 + domain)));
        free_draws(&found);
    }
    reach = -1;
    assert_fails(billiard_sampler_new(&sampler, square.body, BILLIARD_INTERIOR, &options, &error),
                 BILLIARD_ERROR_CALLBACK, &error, "zero");
    density = (billiard_density){.size = sizeof density, .covariance = (double[]){1, 2, 2, 1}};
    assert_fails(billiard_sampler_new(&sampler, square.body, BILLIARD_INTERIOR, &options, &error),
                 BILLIARD_ERROR_ARGUMENT, &error, "positive definite");
    billiard_body_free(square.body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_inside_a_box),
                                       cmocka_unit_test(test_on_a_box),
                                       cmocka_unit_test(test_von_mises_fisher),
                                       cmocka_unit_test(test_von_mises_fisher_in_many_dimensions),
                                       cmocka_unit_test(test_on_a_box_of_many_dimensions),
                                       cmocka_unit_test(test_correlated_normal_on_an_orthant),
                                       cmocka_unit_test(test_narrow_normal_in_a_sliced_ball),

                                       cmocka_unit_test(test_a_density_that_is_mostly_zero)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
