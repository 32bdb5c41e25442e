/* Volumes, areas, shares and means against exact values, and the honesty of their error bars. */
#include "sampler/known.h"

#include "measure/volume.h"

#include <math.h>

#define SEEDS 200

static billiard_error error;

/* The estimator itself, also where the body has a closed form. */
static billiard_measures estimate(const billiard_body *body, double wanted, uint64_t seed,
                                  size_t threads)
{
    billiard_measures found;
    billiard_options options = {.size = sizeof options, .seed = seed, .threads = threads};
    assert_ok(bl_estimate_measures(body, NULL, wanted, &options, &found, &error), &error);
    assert_true(found.log_volume.standard_error <= wanted &&
                found.log_area.standard_error <= wanted);
    return found;
}

static bool covers(billiard_estimate found, double exact)
{
    return fabs(found.value - exact) <= 1.96 * found.standard_error;
}

/* True 95% intervals fall outside 90% to 99% of 200 with a chance of 0.0016. */
static void check_coverage(known exact, double wanted)
{
    int volumes = 0;
    int areas = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        billiard_measures found = estimate(exact.body, wanted, seed, 1);
        volumes += covers(found.log_volume, exact.log_volume);
        areas += covers(found.log_area, exact.log_area);
    }
    print_message("covered: %d volumes and %d areas of %d\n", volumes, areas, SEEDS);
    assert_in_range(volumes, 180, 198);
    if (!isnan(exact.log_area)) {
        assert_in_range(areas, 180, 198);
    }
    billiard_body_free(exact.body);
}

static void test_error_bars(void **state)
{
    (void)state;
    check_coverage(known_box(10, 1), 0.05);
    check_coverage(known_simplex(10, 1), 0.05);
    check_coverage(known_simplex(10, 1000), 0.05);
    check_coverage(known_spheroid(10, 100), 0.05);
}

/* Beck and Pixton (2003) give 23590375 / 167382319104 for order 5 and 8.78e-46 for order 10. */
static void test_birkhoff(void **state)
{
    (void)state;
    known five = {.log_volume = log(23590375 / 167382319104.0), .log_area = NAN};
    assert_ok(billiard_body_birkhoff(&five.body, 5, &error), &error);
    check_coverage(five, 0.07);
    billiard_body *ten;
    assert_ok(billiard_body_birkhoff(&ten, 10, &error), &error);
    billiard_measures found = estimate(ten, 0.05, 61, 2);
    assert_passes(
        check_estimate(found.log_volume.value, found.log_volume.standard_error, log(8.78e-46)));
    billiard_body_free(ten);
}

static void test_precise_and_high_dimensional(void **state)
{
    (void)state;
    known bodies[] = {known_box(1, 5),        known_simplex(2, 50), known_spheroid(3, 30),
                      known_spheroid(100, 1), known_box(100, 10),   known_simplex(100, 10)};
    for (size_t k = 0; k < COUNT_OF(bodies); k++) {
        billiard_measures found = estimate(bodies[k].body, k < 3 ? 0.002 : 0.1, 62, 2);
        assert_passes(check_estimate(found.log_volume.value, found.log_volume.standard_error,
                                     bodies[k].log_volume));
        assert_passes(check_estimate(found.log_area.value, found.log_area.standard_error,
                                     bodies[k].log_area));
        assert_close(estimate(bodies[k].body, 0.3, 63, 1).log_area.value,
                     estimate(bodies[k].body, 0.3, 63, 3).log_area.value, 0);
        billiard_body_free(bodies[k].body);
    }
}

static int cancel(void *data, billiard_stage stage, double fraction)
{
    (void)data;
    return stage == BILLIARD_DRAWING && fraction > 0;
}

static void test_closed_forms_and_refusals(void **state)
{
    (void)state;
    known spheroid = known_spheroid(4, 9);
    billiard_body *birkhoff; /* It has no formula. */
    assert_ok(billiard_body_birkhoff(&birkhoff, 3, &error), &error);
    billiard_measures found;
    billiard_options options = {.size = sizeof options, .seed = 64};
    assert_ok(billiard_measure(spheroid.body, 0.01, &options, &found, &error), &error);
    assert_close(found.log_volume.value, spheroid.log_volume, 1e-12);
    assert_close(found.log_volume.standard_error, 0, 0);
    assert_passes(check_estimate(found.log_area.value, found.log_area.standard_error + 1e-9,
                                 spheroid.log_area));
    assert_fails(billiard_measure(birkhoff, 0, NULL, &found, &error), BILLIARD_ERROR_ARGUMENT,
                 &error, "above 0");
    assert_fails(billiard_measure(birkhoff, 1e-9, NULL, &found, &error), BILLIARD_ERROR_LIMIT,
                 &error, "days");
    options.progress = cancel;
    assert_fails(billiard_measure(birkhoff, 1e-4, &options, &found, &error), BILLIARD_CANCELLED,
                 &error, "");
    billiard_body_free(spheroid.body);
    billiard_body_free(birkhoff);
}

static int beyond(void *data, const double *x, double *value)
{
    *value = x[0] > *(const double *)data;
    return isnan(*(const double *)data);
}

static void test_shares_and_means(void **state)
{
    (void)state;
    known simplex = known_simplex(4, 30);
    known sphere = known_spheroid(3, 1);
    billiard_estimate shares[5 + 3 * 5];
    billiard_estimate mean;
    double height = 0.5;
    billiard_options options = {.size = sizeof options, .seed = 65, .threads = 2};
    assert_ok(billiard_facet_shares(simplex.body, 0.001, &options, shares, &error), &error);
    for (size_t i = 0; i < 5; i++) {
        assert_close(shares[i].value, simplex.shares[i], 1e-14);
        assert_close(shares[i].standard_error, 0, 0);
    }
    billiard_options walking = options;
    walking.walk = BILLIARD_SPECULAR_BILLIARD;
    assert_ok(billiard_facet_shares(simplex.body, 0.001, &walking, shares, &error), &error);
    for (size_t i = 0; i < 5; i++) {
        assert_true(shares[i].standard_error <= 0.001);
        assert_passes(check_estimate(shares[i].value, shares[i].standard_error, simplex.shares[i]));
    }
    for (int domain = BILLIARD_INTERIOR; domain <= BILLIARD_BOUNDARY; domain++) {
        assert_ok(billiard_mean(sphere.body, (billiard_domain)domain, beyond, &height, 0.001,
                                &options, &mean, &error),
                  &error);
        assert_passes(check_estimate(mean.value, mean.standard_error, domain ? 0.25 : 5.0 / 32));
    }
    assert_fails(
        billiard_mean(sphere.body, BILLIARD_INTERIOR, beyond, &height, 1e-12, NULL, &mean, &error),
        BILLIARD_ERROR_LIMIT, &error, "days");
    height = NAN;
    assert_fails(
        billiard_mean(sphere.body, BILLIARD_INTERIOR, beyond, &height, 0.1, NULL, &mean, &error),
        BILLIARD_ERROR_CALLBACK, &error, "returned 1");
    billiard_body_free(simplex.body);
    billiard_body_free(sphere.body);
}

static int scaled(void *unit, const double *x, double *value)
{
    *value = *(const double *)unit * x[0] * x[0];
    return 0;
}

static void test_means_at_the_extremes(void **state)
{
    (void)state;
    known sphere = known_spheroid(3, 1);
    billiard_estimate mean, again;
    billiard_options options = {.size = sizeof options, .seed = 66};
    for (int power = -200; power <= 200; power += 400) {
        double unit = pow(10, power);
        assert_ok(billiard_mean(sphere.body, BILLIARD_BOUNDARY, scaled, &unit, unit / 100, &options,
                                &mean, &error),
                  &error);
        assert_passes(check_estimate(mean.value / unit, mean.standard_error / unit, 1.0 / 3));
    }
    assert_ok(billiard_mean(sphere.body, BILLIARD_BOUNDARY, beyond, &(double){1 - 2e-9}, 0.01,
                            &options, &mean, &error),
              &error);
    assert_passes(check_estimate(mean.value, mean.standard_error, 1e-9));
    assert_ok(billiard_mean(sphere.body, BILLIARD_INTERIOR, scaled, &(double){1}, 0.01, NULL, &mean,
                            &error),
              &error);
    options.seed = mean.seed;
    assert_ok(billiard_mean(sphere.body, BILLIARD_INTERIOR, scaled, &(double){1}, 0.01, &options,
                            &again, &error),
              &error);
    assert_close(again.value, mean.value, 0);
    billiard_body_free(sphere.body);
}

static void test_stopping_leaves_no_bias(void **state)
{
    (void)state;
    known interval = known_box(1, 1);
    double values[3 * SEEDS];
    for (size_t seed = 0; seed < COUNT_OF(values); seed++) {
        values[seed] = estimate(interval.body, 0.05, seed + 1, 1).log_volume.value;
    }
    assert_passes(check_mean(values, 1, COUNT_OF(values), 1, interval.log_volume));
    assert_caught(check_mean(values, 1, COUNT_OF(values), 1, interval.log_volume + 0.01));
    billiard_body_free(interval.body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_error_bars),
                                       cmocka_unit_test(test_birkhoff),
                                       cmocka_unit_test(test_precise_and_high_dimensional),
                                       cmocka_unit_test(test_closed_forms_and_refusals),
                                       cmocka_unit_test(test_shares_and_means),
                                       cmocka_unit_test(test_means_at_the_extremes),
                                       cmocka_unit_test(test_stopping_leaves_no_bias)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
