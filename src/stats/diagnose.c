/* The diagnosis of summaries: each variable and its centred square, then the verdict. */
#include "core/error.h"
#include "core/guard.h"
#include "core/pool.h"
#include "stats/batches.h"
#include "stats/layout.h"
#include "stats/summary.h"

#include <billiard/body.h>
#include <billiard/sampler.h>
#include <float.h>
#include <math.h>

enum {
    LEAST_LENGTH = 4,  /* Draws in a chain, for any figures. */
    LEAST_DRAWS = 256, /* Draws in all, for a verdict: with fewer, even stuck chains could pass. */
    FROZEN_LENGTH = 64 /* A chain that holds still for this many draws is stuck. */
};

/* For one look at all the statistics of a run that is only just good. */
static const double false_alarm = 1e-4;

typedef struct diagnosis {
    const double *summaries;
    size_t variables, stride;
    bl_batching batching;
    double rounding; /* The most relative error in a moment. */
    double *first,
        *second;     /* One variable's batch sums of z and z^2, as batches.h lays them out. */
    bool continuous; /* Some variable took more than two values. */
} diagnosis;

/* Fetches a variable's batch sums, and the means of its first four powers. */
static void gather(diagnosis *d, size_t variable, double raw[4])
{
    const bl_batching *b = &d->batching;
    size_t width = bl_summary_width(d->variables);
    double totals[4] = {0};
    for (size_t chain = 0; chain < b->chains; chain++) {
        const double *column = d->summaries + chain * d->stride + variable;
        double first = 0;
        double second = 0;
        for (size_t batch = 0; batch <= b->whole; batch++) {
            size_t from = bl_batch_at(d->variables, batch);
            size_t to = batch * b->chains + chain;
            first += d->first[to] = batch < BL_BATCHES ? column[from] : 0;
            second += d->second[to] = batch < BL_BATCHES ? column[from + width] : 0;
        }
        totals[0] += first;
        totals[1] += second;
        totals[2] += column[bl_cubes_at()];
        totals[3] += column[bl_cubes_at() + width];
    }
    for (size_t power = 0; power < 4; power++) {
        raw[power] = totals[power] / (b->length * (double)b->chains);
    }
}

/* Turns the sums of z and z^2 into those of z - mean and (z - mean)^2 - variance. */
static void centre(diagnosis *d, double mean, double variance)
{
    const bl_batching *b = &d->batching;
    for (size_t batch = 0; batch <= b->whole; batch++) {
        double draws = fmin(b->size, b->length - (double)batch * b->size);
        for (size_t at = batch * b->chains; at < (batch + 1) * b->chains; at++) {
            d->second[at] += draws * (mean * mean - variance) - 2 * mean * d->first[at];
            d->first[at] -= draws * mean;
        }
    }
}

static bl_mixing assess_variable(diagnosis *d, size_t variable)
{
    double raw[4];
    gather(d, variable, raw);
    double mean = raw[0];
    double variance = raw[1] - mean * mean;
    if (!(variance > d->rounding * raw[1])) {
        return (bl_mixing){.ess = d->batching.length * (double)d->batching.chains, .rhat = 1};
    }
    centre(d, mean, variance);
    bl_mixing plain = bl_assess_batches(&d->batching, d->first, variance);

    double third = raw[2] - mean * (3 * raw[1] - 2 * mean * mean);
    double fourth = raw[3] - mean * (4 * raw[2] - mean * (6 * raw[1] - 3 * mean * mean));
    double square_variance = fourth - variance * variance;
    /* With only two values the square is constant, or a line in the variable: nothing new. */
    if (!(square_variance - third * third / variance > 16 * d->rounding * raw[3])) {
        return plain;
    }
    d->continuous = true;
    bl_mixing square = bl_assess_batches(&d->batching, d->second, square_variance);
    return (bl_mixing){.ess = fmin(plain.ess, square.ess),
                       .rhat = fmax(plain.rhat, square.rhat),
                       .refused = plain.refused || square.refused};
}

/* Whether a chain has moved in the later half of its draws, or in the last FROZEN_LENGTH of them.
 */
static bool has_moved_lately(const diagnosis *d, const double *summary)
{
    const bl_batching *b = &d->batching;
    size_t from = (size_t)(fmin(b->length / 2, b->length - FROZEN_LENGTH) / b->size);
    double draws = b->length - (double)from * b->size;
    for (size_t j = 0; j < d->variables; j++) {
        double first = 0;
        double second = 0;
        for (size_t batch = from; batch < BL_BATCHES; batch++) {
            const double *sums = summary + bl_batch_at(d->variables, batch) + j;
            first += sums[0];
            second += sums[bl_summary_width(d->variables)];
        }
        if (second - first * first / draws > d->rounding * second) {
            return true;
        }
    }
    return false;
}

/* A stuck chain hardly shows in R-hat if it is one among many, and not at all if it is alone. A
 * good chain may hold still only on a single point or on the two ends of an interval. */
static bool any_chain_is_frozen(const diagnosis *d)
{
    for (size_t chain = 0; d->batching.length >= FROZEN_LENGTH && chain < d->batching.chains;
         chain++) {
        const double *summary = d->summaries + chain * d->stride;
        if ((d->continuous || summary[BL_MUST_MOVE_AT] != 0) && !has_moved_lately(d, summary)) {
            return true;
        }
    }
    return false;
}

static void judge(diagnosis *d, billiard_diagnostics *result, double *ess, double *rhat)
{
    bool long_enough = d->batching.length >= LEAST_LENGTH;
    bool refused = false;
    for (size_t j = 0; j < d->variables; j++) {
        bl_mixing mixing = long_enough ? assess_variable(d, j) : (bl_mixing){0};
        if (j == 0 || mixing.ess < result->ess) {
            result->ess = mixing.ess;
            result->worst_variable = j;
        }
        result->rhat = fmax(result->rhat, mixing.rhat);
        refused = refused || mixing.refused;
        if (ess != NULL) {
            ess[j] = mixing.ess;
        }
        if (rhat != NULL) {
            rhat[j] = mixing.rhat;
        }
    }
    if (long_enough && result->draws >= LEAST_DRAWS) {
        result->verdict = refused || any_chain_is_frozen(d) ? BILLIARD_NOT_MIXED : BILLIARD_MIXED;
    }
}

/* Finds the chains' common length. */
static billiard_status check_summaries(size_t variables, size_t chains, const double *summaries,
                                       uint64_t *length, billiard_error *error)
{
    BL_TRY(bl_check_count("variables", variables, BILLIARD_MAX_VARIABLES, error));
    BL_TRY(bl_check_count("chains", chains, BILLIARD_MAX_CHAINS, error));
    BL_TRY(bl_check_finite("summaries", summaries, 1, error));
    BL_REQUIRE(summaries[0] >= 0 && summaries[0] < 0x1p63 / (double)chains, error,
               "summary 1 is damaged: it counts %g draws", summaries[0]);
    *length = (uint64_t)summaries[0];
    size_t stride = billiard_summary_length(variables);
    for (size_t chain = 0; chain < chains; chain++) {
        BL_REQUIRE(bl_summary_is_valid(summaries + chain * stride, variables, *length), error,
                   "summary %zu is damaged, or its chain is not as long as the first", chain + 1);
    }
    return BILLIARD_OK;
}

billiard_status billiard_summaries_diagnose(size_t variables, size_t chains,
                                            const double *summaries,
                                            billiard_diagnostics *diagnostics, double *ess,
                                            double *rhat, billiard_error *error)
{
    BL_GIVEN(diagnostics, error);
    uint64_t length = 0;
    BL_TRY(check_summaries(variables, chains, summaries, &length, error));
    int shift = bl_batch_shift(length);
    size_t whole = (size_t)(length >> shift);
    bl_pool pool = {0};
    double *sums = BL_NEW(&pool, double, 2 * (whole + 1) * chains);
    if (sums == NULL) {
        return BL_NO_MEMORY(error);
    }
    BL_GUARD_FLOATING_POINT;
    diagnosis d = {
        .summaries = summaries,
        .variables = variables,
        .stride = billiard_summary_length(variables),
        .batching = {.chains = chains,
                     .whole = whole,
                     .size = ldexp(1, shift),
                     .length = (double)length,
                     .surprise = log(2 * (double)variables / false_alarm)},
        .rounding = (double)(length + chains + 64) * DBL_EPSILON,
        .first = sums,
        .second = sums + (whole + 1) * chains,
    };
    *diagnostics = (billiard_diagnostics){.draws = length * chains};
    judge(&d, diagnostics, ess, rhat);
    bl_pool_free(&pool);
    return BILLIARD_OK;
}
