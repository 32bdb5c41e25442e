#include "walk/variables/trials.h"

#include "walk/costs.h"
#include "walk/runner.h"
#include "walk/tuning/thinning.h"

#include <math.h>
#include <string.h>

/* A trial skips these rounds, in which the pilots still show the last thinning. */
#define SKIPPED_ROUNDS 2

/* A trial records at most this many variables, spread evenly over all, so that its memory does not
 * grow with a sparse problem. With so many, a short trial is as sure as a long one of few. */
#define MOST_RECORDED 2048
#define RECORD_ROUNDS 65536

typedef struct pilots {
    bl_warmup *warmup;
    bl_tuned *tuned;
    size_t recorded;
    double *record;
    bl_matrix sums, squares; /* Of each pilot's distances from the centre. */
} pilots;

static size_t variables_of(const bl_tuned *tuned)
{
    return ((const bl_variables_transition *)tuned->transition)->body->info.variables;
}

billiard_status bl_start_pilots(const double *point, bl_tuned *tuned, billiard_error *error)
{
    bl_pool *pool = &tuned->transition->pool;
    size_t n = variables_of(tuned);
    tuned->starts = bl_chains_new(pool, BL_PILOTS, tuned->transition->state_size);
    tuned->centre = BL_NEW(pool, double, n);
    tuned->weight = BL_NEW(pool, double, n);
    for (size_t c = 0; !pool->failed && c < BL_PILOTS; c++) {
        memcpy(bl_state(&tuned->starts, c), point, n * sizeof *point);
        bl_complete_state((bl_variables_transition *)tuned->transition,
                          bl_state(&tuned->starts, c));
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static billiard_status run(bl_warmup *warmup, bl_tuned *tuned, size_t thin, size_t rounds,
                           bl_watch_fn watch, void *data, bl_tally *tally, billiard_error *error)
{
    const billiard_options *options = warmup->request.options;
    bl_pool scratch = {0};
    bl_runner runner = bl_runner_new(&scratch, tuned->transition, thin, &tuned->starts, options);
    runner.step = warmup->step;
    *tally = (bl_tally){0};
    billiard_status status =
        scratch.failed ? BL_NO_MEMORY(error)
                       : bl_runner_warm_up(&runner, options, rounds, watch, data, tally, error);
    warmup->step = runner.step;
    bl_pool_free(&scratch);
    return status;
}

billiard_status bl_move_pilots(bl_warmup *warmup, size_t rounds, bl_tuned *tuned, bl_tally *tally,
                               billiard_error *error)
{
    return run(warmup, tuned, tuned->thin, rounds, NULL, NULL, tally, error);
}

static billiard_status record(void *data, const bl_finished_round *finished, billiard_error *error)
{
    (void)error;
    const pilots *self = data;
    const bl_variables_batch *batch = finished->batch;
    size_t n = self->sums.columns;
    for (size_t i = 0; i < finished->count; i++) {
        size_t c = finished->first + i;
        double *offset = batch->work;
        bl_along(n, bl_row(&batch->states, i), -1, self->tuned->centre, offset);
        bl_along(n, bl_row(&self->sums, c), 1, offset, bl_row(&self->sums, c));
        bl_kernel_variant(0)->add_products(n, offset, offset, bl_row(&self->squares, c));
        double *row = self->record + (finished->round * BL_PILOTS + c) * self->recorded;
        for (size_t k = 0; k < self->recorded; k++) {
            row[k] = offset[self->recorded < n ? k * n / self->recorded : k];
        }
    }
    return BILLIARD_OK;
}

static void set_standards(const pilots *self, size_t rounds)
{
    double draws = (double)(rounds * BL_PILOTS);
    for (size_t j = 0; j < self->sums.columns; j++) {
        double mean = 0;
        double square = 0;
        for (size_t c = 0; c < BL_PILOTS; c++) {
            mean += bl_row(&self->sums, c)[j] / draws;
            square += bl_row(&self->squares, c)[j] / draws;
        }
        self->tuned->centre[j] += mean;
        self->tuned->weight[j] = square > 0 && isfinite(square) ? 1 / sqrt(square) : 0;
    }
}

static billiard_status run_trial_in(bl_pool *scratch, pilots *self, size_t thin, size_t rounds,
                                    bl_trial *trial, billiard_error *error)
{
    bl_tuned *tuned = self->tuned;
    size_t n = variables_of(tuned);
    bl_matrix identity = bl_matrix_scalar(scratch, self->recorded, 1);
    self->record = BL_NEW(scratch, double, rounds *BL_PILOTS * self->recorded);
    self->sums = bl_matrix_zeros(scratch, BL_PILOTS, n);
    self->squares = bl_matrix_zeros(scratch, BL_PILOTS, n);
    bl_tally tally;
    BL_TRY(scratch->failed
               ? BL_NO_MEMORY(error)
               : run(self->warmup, tuned, thin, SKIPPED_ROUNDS, NULL, NULL, &tally, error));
    memcpy(tuned->centre, tuned->starts.states, n * sizeof(double));
    BL_TRY(run(self->warmup, tuned, thin, rounds, record, self, &tally, error));
    set_standards(self, rounds);
    trial->work = tally.work / (double)(rounds * BL_PILOTS);
    return bl_find_autocorrelation(self->record, rounds, &identity, &trial->mixing, error);
}

static billiard_status run_trial(void *data, size_t thin, double work, bl_trial *trial,
                                 billiard_error *error)
{
    pilots *self = data;
    size_t rounds = bl_trial_rounds(self->recorded, work);
    size_t most = RECORD_ROUNDS / self->recorded;
    bl_pool scratch = {0};
    billiard_status status =
        run_trial_in(&scratch, self, thin, rounds < most ? rounds : most, trial, error);
    bl_pool_free(&scratch);
    return status;
}

billiard_status bl_thin_pilots(bl_warmup *warmup, double work, double most, double rival,
                               bl_tuned *tuned, billiard_error *error)
{
    size_t n = variables_of(tuned);
    pilots self = {warmup, tuned, .recorded = n < MOST_RECORDED ? n : MOST_RECORDED};
    bl_thinning_search search = {.run_trial = run_trial,
                                 .data = &self,
                                 .unit = tuned->thin,
                                 .most = most,
                                 .output_work = bl_delivery_work(n),
                                 .rival = rival};
    bl_trial first;
    BL_TRY(run_trial(&self, tuned->thin, work, &first, error));
    return bl_find_thinning(&search, first, tuned, error);
}
