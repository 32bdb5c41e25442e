/* What every test program includes: CMocka, assertions that explain themselves, and statistics. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

/* CMocka needs these four before it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <billiard/status.h>
#include <gsl/gsl_rng.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The outcome of a comparison, with the figures behind it. */
typedef struct check_result {
    bool passed;
    char text[640];
} check_result;

/* Ends the running test. Unlike CMocka's own failures, it tells analysers that it does not return.
 */
_Noreturn void fail_at(const char *file, int line, const char *expression, const char *text);

static inline void require_outcome(check_result outcome, bool passed, const char *expression,
                                   const char *file, int line)
{
    if (outcome.passed != passed) {
        fail_at(file, line, expression, outcome.text);
    }
}

/* The check passes; or it fails, which shows that it has the power to catch a wrong sampler. */
#define assert_passes(outcome) require_outcome(outcome, true, #outcome, __FILE__, __LINE__)
#define assert_caught(outcome) require_outcome(outcome, false, "not " #outcome, __FILE__, __LINE__)

/* `error` points to the call's error object. A failure must fill it, and mention `words`. */
#define assert_ok(call, error)                                                                     \
    require_outcome(check_status(call, BILLIARD_OK, error, ""), true, #call, __FILE__, __LINE__)
#define assert_fails(call, status, error, words)                                                   \
    require_outcome(check_status(call, status, error, words), true, #call, __FILE__, __LINE__)

/* Within an absolute tolerance, or equal. NaN is close to nothing. */
#define assert_close(actual, exact, tolerance)                                                     \
    require_outcome(check_close(actual, exact, tolerance), true, #actual, __FILE__, __LINE__)

check_result check_status(billiard_status status, billiard_status expected,
                          const billiard_error *error, const char *words);
check_result check_close(double actual, double exact, double tolerance);

/* A Mersenne twister; free it with gsl_rng_free(). */
gsl_rng *seeded_rng(unsigned long seed);

/* The chance that one of the checks below fails although the law is right. */
#define FALSE_ALARM 1e-6

/* An estimate with a normal error whose standard error is known. */
check_result check_estimate(double estimate, double standard_error, double exact);

/* The mean of `count` values, `stride` doubles apart, of which value r is from chain r mod `chains`
 * (1 for a single chain or independent draws). Student's t on about 32 groups, which are whole
 * chains if there are that many; otherwise a group must far outlast the chain's memory. The
 * tolerance is at most what 40 draws for each effective draw would need. */
check_result check_mean(const double *values, size_t stride, size_t count, size_t chains,
                        double exact);

/* Each label's share against `weights`, which need not sum to 1. Grouped as in check_mean(). A
 * label of `kinds` or more, or of weight 0, fails. Correlated draws must visit each label often. */
check_result check_shares(const size_t *labels, size_t count, size_t chains, const double *weights,
                          size_t kinds);

/* Kolmogorov-Smirnov, for independent draws. */
check_result check_cdf(const double *values, size_t stride, size_t count,
                       double (*cdf)(double x, const void *data), const void *data);

#endif
