#include "support.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    GROUPS = 32,
    WILD_GROUPS = 2,        /* The widest groups, which have no say in the cap on a tolerance. */
    MOST_DRAWS_PER_ESS = 40 /* No tolerance is wider than draws this correlated would need. */
};

__attribute__((format(printf, 2, 3))) static check_result outcome(bool passed, const char *format,
                                                                  ...)
{
    check_result result = {.passed = passed};
    va_list arguments;
    va_start(arguments, format);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): a false report of clang-tidy 14.
    (void)vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

void fail_at(const char *file, int line, const char *expression, const char *text)
{
    print_error("%s: %s\n", expression, text);
    _fail(file, line);
    abort();
}

check_result check_status(billiard_status status, billiard_status expected,
                          const billiard_error *error, const char *words)
{
    bool described = status != BILLIARD_OK && error != NULL;
    bool named = !described || (error->status == status && strstr(error->message, words) != NULL);
    return outcome(status == expected && named, "status %d \"%s\", expected %d \"%s\"", status,
                   described ? error->message : "", expected, words);
}

check_result check_close(double actual, double exact, double tolerance)
{
    /* Volatile, or clang subtracts equal infinities ahead of the test, which raises a flag. */
    volatile double subtracted = actual == exact ? 0 : exact;
    return outcome(actual == exact || fabs(actual - subtracted) <= tolerance,
                   "%.17g, expected %.17g within %.3g", actual, exact, tolerance);
}

gsl_rng *seeded_rng(unsigned long seed)
{
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(rng, seed);
    return rng;
}

check_result check_estimate(double estimate, double standard_error, double exact)
{
    return check_close(estimate, exact, gsl_cdf_ugaussian_Qinv(FALSE_ALARM / 2) * standard_error);
}

/* Which of the nearly independent groups value r is in: a few chains are laid end to end and cut.
 */
static size_t group_of(size_t r, size_t count, size_t chains)
{
    if (chains >= GROUPS) {
        return r % chains % GROUPS;
    }
    size_t rounds = (count + chains - 1) / chains;
    return (r % chains * rounds + r / chains) * GROUPS / (chains * rounds);
}

/* Student's test that the deviations from an exact value, summed by group, have mean zero. The
 * variance of one value caps the tolerance, so that a bad sample cannot widen its own. */
static check_result check_deviations(const double *sums, size_t count, double exact,
                                     double variance, double level)
{
    double scale = GROUPS / (double)count;
    double standard_error = fmin(scale * gsl_stats_sd(sums, 1, GROUPS) / sqrt(GROUPS),
                                 sqrt(variance * MOST_DRAWS_PER_ESS / (double)count));
    double rounding = 1e-12 * fabs(exact);
    return check_close(exact + scale * gsl_stats_mean(sums, 1, GROUPS), exact,
                       gsl_cdf_tdist_Qinv(level / 2, GROUPS - 1) * standard_error + rounding);
}

/* The variance within the groups, to which neither stuck chains nor a few wild values add. */
static double typical_variance(const double *values, size_t stride, size_t count, size_t chains)
{
    double sizes[GROUPS] = {0};
    double means[GROUPS] = {0};
    double variances[GROUPS] = {0};
    for (size_t r = 0; r < count; r++) {
        size_t g = group_of(r, count, chains);
        double deviation = values[r * stride] - means[g];
        means[g] += deviation / ++sizes[g];
        variances[g] += (deviation * (values[r * stride] - means[g]) - variances[g]) / sizes[g];
    }
    gsl_sort(variances, 1, GROUPS);
    return gsl_stats_mean(variances, 1, GROUPS - WILD_GROUPS);
}

check_result check_mean(const double *values, size_t stride, size_t count, size_t chains,
                        double exact)
{
    assert_true(count >= 2 * GROUPS);
    double sums[GROUPS] = {0};
    for (size_t r = 0; r < count; r++) {
        sums[group_of(r, count, chains)] += values[r * stride] - exact;
    }
    return check_deviations(sums, count, exact, typical_variance(values, stride, count, chains),
                            FALSE_ALARM);
}

/* Chernoff's bound, which holds for rare labels too, where Student's test does not. */
static bool plausible_if_independent(double share, double exact, size_t count, double level)
{
    double divergence = (share > 0 ? share * log(share / exact) : 0) +
                        (share < 1 ? (1 - share) * log((1 - share) / (1 - exact)) : 0);
    return (double)count * divergence <= log(2 / level);
}

static check_result check_share(const size_t *hits, const size_t *sizes, size_t count, double exact,
                                double level)
{
    double sums[GROUPS];
    double total = 0;
    for (size_t g = 0; g < GROUPS; g++) {
        sums[g] = (double)hits[g] - exact * (double)sizes[g];
        total += (double)hits[g];
    }
    double share = total / (double)count;
    if (exact <= 0 || exact >= 1) {
        return check_close(share, exact, 0);
    }
    check_result result = check_deviations(sums, count, exact, exact * (1 - exact), level);
    result.passed = result.passed || plausible_if_independent(share, exact, count, level);
    return result;
}

check_result check_shares(const size_t *labels, size_t count, size_t chains, const double *weights,
                          size_t kinds)
{
    assert_true(count >= GROUPS);
    for (size_t r = 0; r < count; r++) {
        if (labels[r] >= kinds) {
            return outcome(false, "draw %zu has label %zu of %zu", r, labels[r], kinds);
        }
    }
    size_t *hits = test_calloc(kinds * GROUPS, sizeof *hits);
    size_t sizes[GROUPS] = {0};
    for (size_t r = 0; r < count; r++) {
        size_t group = group_of(r, count, chains);
        hits[labels[r] * GROUPS + group]++;
        sizes[group]++;
    }
    double total = 0;
    for (size_t k = 0; k < kinds; k++) {
        total += weights[k];
    }
    check_result result = outcome(true, "all %zu shares agree", kinds);
    for (size_t k = 0; k < kinds && result.passed; k++) {
        check_result one = check_share(hits + k * GROUPS, sizes, count, weights[k] / total,
                                       FALSE_ALARM / (double)kinds);
        if (!one.passed) {
            result = outcome(false, "label %zu has share %s", k, one.text);
        }
    }
    test_free(hits);
    return result;
}

check_result check_cdf(const double *values, size_t stride, size_t count,
                       double (*cdf)(double x, const void *data), const void *data)
{
    double *levels = test_malloc(count * sizeof *levels);
    for (size_t r = 0; r < count; r++) {
        levels[r] = cdf(values[r * stride], data);
        assert_false(isnan(levels[r]));
    }
    gsl_sort(levels, 1, count);
    double n = (double)count;
    double distance = 0;
    for (size_t r = 0; r < count; r++) {
        distance = fmax(distance, fmax(levels[r] - (double)r / n, (double)(r + 1) / n - levels[r]));
    }
    test_free(levels);
    /* The Dvoretzky-Kiefer-Wolfowitz bound holds for every count. */
    double bound = sqrt(log(2 / FALSE_ALARM) / (2 * n));
    return outcome(distance <= bound, "distance %.3g between the cdfs, bound %.3g", distance,
                   bound);
}
