/* The statistical checks pass right laws and catch wrong ones. */
#include "support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

enum { DRAWS = 100000 };
static double values[DRAWS];

/* Interleaved stationary chains with standard normal values. */
static void draw_chains(size_t chains, double correlation)
{
    gsl_rng *rng = seeded_rng(chains);
    for (size_t r = 0; r < DRAWS; r++) {
        double noise = gsl_ran_ugaussian(rng);
        values[r] = r < chains ? noise
                               : correlation * values[r - chains] +
                                     sqrt(1 - correlation * correlation) * noise;
    }
    gsl_rng_free(rng);
}

static void means_and_shares_allow_for_correlation(void **state)
{
    (void)state;
    static size_t labels[DRAWS];
    const size_t chains[] = {1, 5, 32, 1000};
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        draw_chains(chains[i], 0.9);
        assert_passes(check_mean(values, 1, DRAWS, chains[i], 0));
        assert_caught(check_mean(values, 1, DRAWS, chains[i], 0.2));
        for (size_t r = 0; r < DRAWS; r++) {
            labels[r] = values[r] > 0;
        }
        assert_passes(check_shares(labels, DRAWS, chains[i], (double[]){1, 1, 1e-7, 0}, 4));
        assert_caught(check_shares(labels, DRAWS, chains[i], (double[]){2, 3}, 2));
        assert_caught(check_shares(labels, DRAWS, chains[i], (double[]){1}, 1));
    }
}

/* Each of these samples would pass by the width of its own scatter. */
static void a_bad_sample_cannot_widen_its_tolerance(void **state)
{
    (void)state;
    static size_t labels[DRAWS];
    draw_chains(32, 1);
    assert_caught(check_mean(values, 1, DRAWS, 32, 0));
    for (size_t r = 0; r < DRAWS; r++) {
        labels[r] = r % 32 < 12;
    }
    assert_caught(check_shares(labels, DRAWS, 32, (double[]){1, 1}, 2));
    draw_chains(32, 0);
    values[7] = 1e6;
    assert_caught(check_mean(values, 1, DRAWS, 32, 0));
}

static double normal_cdf(double x, const void *deviation)
{
    return gsl_cdf_gaussian_P(x, *(const double *)deviation);
}

static void distributions_are_told_apart(void **state)
{
    (void)state;
    draw_chains(1, 0);
    assert_passes(check_cdf(values, 1, DRAWS, normal_cdf, &(double){1}));
    assert_caught(check_cdf(values, 1, DRAWS, normal_cdf, &(double){1.1}));
}

static void nan_passes_nothing(void **state)
{
    (void)state;
    draw_chains(1, 0);
    values[7] = NAN;
    assert_caught(check_mean(values, 1, DRAWS, 1, 0));
    assert_caught(check_estimate(NAN, 1, 0));
    assert_caught(check_close(1, NAN, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(means_and_shares_allow_for_correlation),
        cmocka_unit_test(a_bad_sample_cannot_widen_its_tolerance),
        cmocka_unit_test(distributions_are_told_apart),
        cmocka_unit_test(nan_passes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
