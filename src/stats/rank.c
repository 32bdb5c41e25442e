/* The rank-normalised statistics of an array, with one sort for each variable. */
#include "core/error.h"
#include "core/guard.h"
#include "stats/series.h"
#include "stats/sort.h"

#include <billiard/diagnostics.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

typedef struct ranking {
    size_t chains, length;
    size_t count;     /* Draws of whole rounds. */
    size_t kept;      /* Those in `halves`; an odd chain's middle draw has a later place. */
    bl_series halves; /* Each chain's two halves, as chains. */
    bl_entry *sorted, *folded;
    double *scores; /* The normal score of each untied rank. */
} ranking;

/* Ranks count from 0. */
static double normal_score(double rank, size_t count)
{
    return gsl_cdf_ugaussian_Pinv((rank + 0.625) / ((double)count + 0.25));
}

static void sort_variable(ranking *r, const double *draws, size_t stride)
{
    size_t half = r->halves.length;
    size_t second = r->length - half;
    for (size_t step = 0, row = 0; step < r->length; step++) {
        size_t place = step < half      ? 2 * step * r->chains
                       : step >= second ? (2 * (step - second) + 1) * r->chains
                                        : r->kept;
        for (size_t chain = 0; chain < r->chains; chain++, row++) {
            r->sorted[row] = (bl_entry){draws[row * stride], place + chain};
        }
    }
    bl_sort_entries(r->sorted, r->folded, r->count);
}

static double quantile(const ranking *r, double probability)
{
    double position = 1 + (double)(r->count - 1) * probability;
    double part = position - floor(position);
    const bl_entry *below = r->sorted + (size_t)position - 1;
    return below[0].value == below[1].value ? below[0].value
                                            : (1 - part) * below[0].value + part * below[1].value;
}

/* Leaves only the kept draws in `sorted`. */
static void drop_middles(ranking *r)
{
    for (size_t from = 0, to = 0; from < r->count; from++) {
        if (r->sorted[from].place < r->kept) {
            r->sorted[to++] = r->sorted[from];
        }
    }
}

/* Distances from the median are in order on each side of it, so a merge sorts them. */
static void fold(ranking *r, double median)
{
    size_t low = 0;
    size_t high = r->kept - 1;
    for (size_t to = r->kept; to-- > 0;) {
        bool lower = median - r->sorted[low].value > r->sorted[high].value - median;
        bl_entry entry = r->sorted[lower ? low : high];
        low += lower;
        high -= !lower;
        r->folded[to] = (bl_entry){fabs(entry.value - median), entry.place};
    }
}

/* Fills the halves with normal scores, ties sharing their mean rank, and returns R-hat. */
static double score_ranks(ranking *r, const bl_entry *entries)
{
    for (size_t first = 0; first < r->kept;) {
        size_t end = first + 1;
        while (end < r->kept && entries[end].value == entries[first].value) {
            end++;
        }
        double score = end == first + 1 ? r->scores[first]
                                        : normal_score((double)(first + end - 1) / 2, r->kept);
        for (; first < end; first++) {
            r->halves.values[entries[first].place] = score;
        }
    }
    return bl_series_centre(&r->halves);
}

static double indicator_ess(ranking *r, double bound)
{
    for (size_t i = 0; i < r->kept; i++) {
        r->halves.values[r->sorted[i].place] = r->sorted[i].value <= bound;
    }
    bl_series_centre(&r->halves);
    return bl_series_ess(&r->halves);
}

static double mean_ess(ranking *r)
{
    /* A power of two brings the values near 1 exactly, so that their squares are in range. */
    int exponent = 0;
    frexp(fmax(-r->sorted[0].value, r->sorted[r->kept - 1].value), &exponent);
    double scale = ldexp(1, exponent < -1000 ? 1000 : -exponent);
    for (size_t i = 0; i < r->kept; i++) {
        r->halves.values[r->sorted[i].place] = scale * r->sorted[i].value;
    }
    bl_series_centre(&r->halves);
    return bl_series_ess(&r->halves);
}

/* fmin() and fmax() pass over a statistic that is constant, and so NaN. */
static billiard_rank_statistics diagnose_sorted(ranking *r)
{
    double lower = quantile(r, 0.05);
    double median = quantile(r, 0.5);
    double upper = quantile(r, 0.95);
    drop_middles(r);
    billiard_rank_statistics result = {.rhat = score_ranks(r, r->sorted)};
    result.ess_bulk = bl_series_ess(&r->halves);
    fold(r, median);
    result.rhat = fmax(result.rhat, score_ranks(r, r->folded));
    result.ess_tail = fmin(indicator_ess(r, lower), indicator_ess(r, upper));
    result.ess_mean = mean_ess(r);
    return result;
}

static bool diagnose_all(size_t variables, size_t chains, size_t length, const double *draws,
                         billiard_rank_statistics *statistics)
{
    bl_pool pool = {0};
    ranking r = {.chains = chains, .length = length, .count = chains * length};
    r.kept = 2 * chains * (length / 2);
    r.halves = bl_series_new(&pool, 2 * chains, length / 2);
    r.sorted = BL_NEW(&pool, bl_entry, r.count);
    r.folded = BL_NEW(&pool, bl_entry, r.count);
    r.scores = BL_NEW(&pool, double, r.kept);
    bool allocated = !pool.failed;
    for (size_t rank = 0; allocated && rank < r.kept / 2; rank++) {
        r.scores[rank] = normal_score((double)rank, r.kept);
        r.scores[r.kept - 1 - rank] = -r.scores[rank];
    }
    for (size_t j = 0; allocated && j < variables; j++) {
        sort_variable(&r, draws + j, variables);
        statistics[j] = diagnose_sorted(&r);
    }
    bl_pool_free(&pool);
    return allocated;
}

billiard_status billiard_rank_diagnose(size_t variables, size_t chains, size_t count,
                                       const double *draws, billiard_rank_statistics *statistics,
                                       billiard_error *error)
{
    const size_t most = SIZE_MAX / sizeof *statistics;
    BL_GIVEN(statistics, error);
    BL_TRY(bl_check_count("variables", variables, most, error));
    BL_TRY(bl_check_count("chains", chains, most, error));
    BL_TRY(bl_check_count("count", count, most / variables, error));
    BL_TRY(bl_check_finite("draws", draws, count * variables, error));
    if (count / chains < 4) {
        for (size_t j = 0; j < variables; j++) {
            statistics[j] = (billiard_rank_statistics){
                .ess_bulk = NAN, .ess_tail = NAN, .rhat = NAN, .ess_mean = NAN};
        }
        return BILLIARD_OK;
    }
    BL_GUARD_FLOATING_POINT;
    bool allocated = diagnose_all(variables, chains, count / chains, draws, statistics);
    return allocated ? BILLIARD_OK : BL_NO_MEMORY(error);
}
