/* The draws follow Richtmyer's sequence, the multiples of the square roots of the primes, which
 * fills the cube more evenly than random points do. Each replicate shifts it at random, so the
 * replicates are independent and unbiased, and their scatter gives the standard error. */
#include "measure/probability.h"

#include "core/threads.h"
#include "walk/options.h"
#include "walk/runner.h"

#include <math.h>
#include <string.h>

#define REPLICATES 32

/* Draws that are made together: whole tiles of the matrix product. */
#define BATCH 96

/* The weights are trusted once they count as this many equal ones. Where that takes more than
 * MOST_TRIAL_BATCHES in each replicate, chains are the better method. */
#define TRUSTED 500
#define MOST_TRIAL_BATCHES 64

/* Work in cycles: of a variable's quantile, and between reports of progress. */
#define QUANTILE_WORK 25
#define ROUND_WORK 1e8

/* The sums of the weights and of their squares, in units of exp(unit). */
typedef struct weights {
    double unit, sum, squares;
} weights;

typedef struct estimator {
    const bl_tilting *tilting;
    uint64_t *strides, *shifts; /* Of each variable, in units of 2^-64; shifts by replicate. */
    bl_matrix
        *draws; /* For each worker: a row for each variable, and then BL_BATCH_WIDTH of sums. */
    uint64_t done, now; /* Batches in each replicate. */
    weights totals[REPLICATES];
} estimator;

/* The sequence is folded at its middle, so that the integrand has no jump where it wraps round. */
static void fill_shares(uint64_t first, uint64_t stride, double *shares)
{
    for (size_t i = 0; i < BATCH; i++, first += stride) {
        uint64_t folded = first >> 63 ? ~first : first;
        shares[i] = (double)(int64_t)(folded >> 10 | 1) * 0x1p-53;
    }
}

/* `sums` holds row k over the variables before `band`. */
static void draw_row(const estimator *self, size_t replicate, uint64_t batch, const bl_matrix *x,
                     size_t band, size_t k, double *sums, double *log_weights)
{
    const bl_tilting *tilting = self->tilting;
    if (k >= tilting->variables) {
        for (size_t i = 0; i < BATCH; i++) {
            bool holds = sums[i] >= tilting->lower[k] && sums[i] <= tilting->upper[k];
            log_weights[i] = holds ? log_weights[i] : -INFINITY;
        }
        return;
    }
    double shares[BATCH];
    bl_matrix recent = {k - band, BATCH, BATCH, false, bl_row(x, band)};
    bl_combine(&recent, bl_row(&tilting->rows, k) + band, shares);
    bl_along(BATCH, sums, 1, shares, sums);
    fill_shares(self->shifts[replicate * tilting->variables + k] + batch * BATCH * self->strides[k],
                self->strides[k], shares);
    bl_kernel_variant(0)->truncated_normals(BATCH, tilting->lower[k], tilting->upper[k], sums,
                                            shares, bl_row(x, k), log_weights);
    bl_along(BATCH, log_weights, -tilting->tilt[k], bl_row(x, k), log_weights);
}

static void add_weights(const double *log_weights, weights *total)
{
    double unit = total->unit;
    for (size_t i = 0; i < BATCH; i++) {
        unit = log_weights[i] > unit ? log_weights[i] : unit;
    }
    double shrink = exp(total->unit - unit);
    *total = (weights){unit, total->sum * shrink, total->squares * shrink * shrink};
    for (size_t i = 0; i < BATCH; i++) {
        double weight = exp(log_weights[i] - unit);
        total->sum += weight;
        total->squares += weight * weight;
    }
}

static billiard_status run_replicate(void *data, size_t replicate, size_t worker,
                                     billiard_error *error)
{
    (void)error;
    estimator *self = data;
    const bl_matrix *rows = &self->tilting->rows;
    size_t n = self->tilting->variables;
    bl_matrix x = self->draws[worker];
    for (uint64_t batch = self->done; batch < self->done + self->now; batch++) {
        double log_weights[BATCH] = {0};
        for (size_t band = 0, count; band < rows->rows; band += count) {
            size_t end = band < n ? n : rows->rows;
            count = end - band < BL_BATCH_WIDTH ? end - band : BL_BATCH_WIDTH;
            x.rows = band < n ? band : n;
            bl_combine_rows(&x, count, bl_row(rows, band), rows->stride, bl_row(&x, n), BATCH);
            for (size_t k = 0; k < count; k++) {
                draw_row(self, replicate, batch, &x, band, band + k, bl_row(&x, n + k),
                         log_weights);
            }
        }
        add_weights(log_weights, &self->totals[replicate]);
    }
    return BILLIARD_OK;
}

static bool is_prime(uint64_t number)
{
    for (uint64_t divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            return false;
        }
    }
    return true;
}

static void prepare(bl_pool *pool, const billiard_options *options, estimator *self)
{
    size_t n = self->tilting->variables;
    size_t workers = options->threads < REPLICATES ? options->threads : REPLICATES;
    double *uniforms = BL_NEW(pool, double, REPLICATES *n);
    self->strides = BL_NEW(pool, uint64_t, n);
    self->shifts = BL_NEW(pool, uint64_t, REPLICATES * n);
    self->draws = BL_NEW(pool, bl_matrix, workers);
    for (size_t w = 0; !pool->failed && w < workers; w++) {
        self->draws[w] = bl_matrix_zeros(pool, n + BL_BATCH_WIDTH, BATCH);
    }
    if (pool->failed) {
        return;
    }
    bl_stream stream = {.seed = options->seed, .step = bl_first_step(BL_MEASURING)};
    bl_kernel_variant(0)->random(&stream, false, 1, REPLICATES * n, uniforms, 0);
    for (size_t k = 0; k < REPLICATES * n; k++) {
        self->shifts[k] = (uint64_t)(uniforms[k] * 0x1p64);
    }
    for (uint64_t k = 0, number = 2; k < n; number++) {
        if (is_prime(number)) {
            self->strides[k++] = (uint64_t)(fmod(sqrt((double)number), 1) * 0x1p64);
        }
    }
    for (size_t r = 0; r < REPLICATES; r++) {
        self->totals[r].unit = -BL_FAR;
    }
}

/* Returns as how many equal weights the draws count. */
static double summarise(const estimator *self, billiard_estimate *estimate)
{
    const bl_tilting *tilting = self->tilting;
    double unit = -BL_FAR;
    for (size_t r = 0; r < REPLICATES; r++) {
        unit = fmax(unit, self->totals[r].unit);
    }
    double sums[REPLICATES];
    double squares = 0;
    for (size_t r = 0; r < REPLICATES; r++) {
        double shrink = exp(self->totals[r].unit - unit);
        sums[r] = self->totals[r].sum * shrink;
        squares += self->totals[r].squares * shrink * shrink;
    }
    double mean;
    double variance = bl_variance_of_mean(sums, 1, REPLICATES, &mean);
    double draws = (double)self->done * BATCH;
    /* A row that no draw has broken may still cut off about one draw's share. */
    double unseen = tilting->rows.rows > tilting->variables ? 1 / (draws * REPLICATES) : 0;
    estimate->standard_error = hypot(sqrt(variance) / mean, unseen);
    estimate->value =
        unit + log(mean / draws) - bl_dot(tilting->variables, tilting->tilt, tilting->tilt) / 2;
    return pow(mean * REPLICATES, 2) / squares;
}

static billiard_status run(estimator *self, double standard_error, const billiard_options *options,
                           billiard_estimate *estimate, billiard_error *error)
{
    const bl_matrix *rows = &self->tilting->rows;
    double work = REPLICATES * BATCH * (double)rows->rows *
                  (QUANTILE_WORK + (double)self->tilting->variables / 20);
    for (double wanted = 1, needed = 0;;) {
        for (; (double)self->done < wanted; self->done += self->now) {
            BL_TRY(bl_report(options, BILLIARD_DRAWING,
                             needed > 0 ? (double)self->done / needed : 0, error));
            self->now = (uint64_t)fmin(wanted - (double)self->done, ceil(ROUND_WORK / work));
            BL_TRY(bl_run_tasks(options->threads, REPLICATES, run_replicate, self, error));
        }
        bool trusted = summarise(self, estimate) >= TRUSTED;
        if (trusted ? estimate->standard_error <= standard_error : wanted >= MOST_TRIAL_BATCHES) {
            estimate->value = trusted ? estimate->value : NAN;
            return BILLIARD_OK;
        }
        double excess = trusted ? estimate->standard_error / standard_error : BL_GROWTH;
        needed = wanted * excess * excess / BL_MARGIN;
        /* At first the error may fall as fast as the draws grow, so a request is not yet judged by
         * the usual rate. */
        BL_TRY(bl_check_work((wanted * work < ROUND_WORK ? wanted * excess : needed) * work,
                             standard_error, error));
        /* Each look at the error is a chance to stop on luck, so the draws grow by half at least.
         */
        wanted = ceil(wanted * fmin(fmax(pow(excess, 1.5), 1.5), BL_GROWTH));
    }
}

billiard_status bl_estimate_probability(const bl_tilting *tilting, double standard_error,
                                        const billiard_options *options,
                                        billiard_estimate *log_probability, billiard_error *error)
{
    bl_pool pool = {0};
    estimator self = {.tilting = tilting};
    prepare(&pool, options, &self);
    billiard_status status = pool.failed
                                 ? BL_NO_MEMORY(error)
                                 : run(&self, standard_error, options, log_probability, error);
    bl_pool_free(&pool);
    return status;
}
