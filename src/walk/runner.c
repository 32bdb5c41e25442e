#include "walk/runner.h"

#include "core/threads.h"

#include <math.h>
#include <string.h>

/* The work that pays for starting a thread, and that a batch does between reports of progress. */
#define THREAD_WORK 4e5
#define REPORT_WORK BL_PULSE_WORK

/* Every draw is counted as at least this much, so that the cheapest walks report often too. */
#define LEAST_DRAW_WORK 100

/* Before any work has been counted, states of more numbers than this are worth threads. */
#define LARGE_STATE 201

static size_t count_batches(const bl_runner *runner)
{
    return (runner->chains->count + runner->transition->width - 1) / runner->transition->width;
}

static size_t chains_from(const bl_runner *runner, size_t first)
{
    size_t left = runner->chains->count - first;
    return left < runner->transition->width ? left : runner->transition->width;
}

bl_runner bl_runner_new(bl_pool *pool, const bl_transition *transition, size_t thin,
                        bl_chains *chains, const billiard_options *options)
{
    bl_runner runner = {
        .transition = transition,
        .chains = chains,
        .thin = thin,
        .seed = options->seed,
        .progress = {options->progress, options->progress_data, BILLIARD_WARMING_UP},
        .tallies = BL_NEW(pool, bl_tally, chains->count)};
    size_t batches = count_batches(&runner);
    runner.workers = options->threads < batches ? options->threads : batches;
    runner.pulses = BL_NEW(pool, bl_pulse, runner.workers);
    runner.batches = BL_NEW(pool, void *, runner.workers);
    for (size_t i = 0; !pool->failed && i < runner.workers; i++) {
        runner.batches[i] = transition->walk->batch->new_batch(pool, transition);
    }
    return runner;
}

void bl_runner_add_filters(bl_pool *pool, bl_runner *runner, const bl_request *request)
{
    runner->filters = BL_NEW(pool, bl_facet_filter, runner->workers);
    for (size_t i = 0; !pool->failed && i < runner->workers; i++) {
        runner->filters[i] = bl_facet_filter_new(pool, runner->transition, request);
    }
}

void bl_runner_allow_undoing(bl_pool *pool, bl_runner *runner)
{
    if (runner->progress.report != NULL && runner->transition->walk->batch->set_pulse != NULL) {
        runner->earlier_states =
            BL_NEW(pool, double, runner->chains->count * runner->chains->state_size);
    }
}

billiard_status bl_runner_report(bl_runner *runner, billiard_stage stage, double fraction,
                                 billiard_error *error)
{
    runner->progress.stage = stage;
    runner->fraction = fmin(fraction, 1);
    billiard_options options = {.progress = runner->progress.report,
                                .progress_data = runner->progress.data};
    return bl_report(&options, stage, fraction, error);
}

/* Rounds `first_round` to `end_round` of a run of `rounds`. */
typedef struct job {
    bl_runner *runner;
    size_t first_round, end_round, rounds;
    bl_watch_fn watch;
    void *data;
    bool pulsed;     /* It reports, and can be cancelled, on the way. */
    bool only_watch; /* The chains have moved already. */
} job;

static billiard_status advance_batch(const job *self, size_t task, size_t worker,
                                     billiard_error *error)
{
    const bl_runner *runner = self->runner;
    const bl_walk *walk = runner->transition->walk;
    size_t first = task * runner->transition->width;
    bl_finished_round finished = {.batch = runner->batches[worker],
                                  .first = first,
                                  .count = chains_from(runner, first),
                                  .round = self->first_round,
                                  .rounds = self->rounds,
                                  .worker = worker};
    bl_stream stream = {.seed = runner->seed,
                        .step = runner->step,
                        .first_chain = (uint32_t)(runner->first_chain + first)};
    double *states = bl_state(runner->chains, first);
    bl_facet_filter *filter = runner->filters != NULL ? &runner->filters[worker] : NULL;
    BL_TRY(walk->batch->load(finished.batch, states, finished.count, error));
    if (self->only_watch) {
        return self->watch(self->data, &finished, error);
    }
    for (; finished.round < self->end_round; finished.round++, stream.step += runner->thin) {
        if (filter != NULL) {
            BL_TRY(bl_advance_to_chosen(filter, finished.batch, finished.count, stream,
                                        runner->thin, error));
        } else if (!runner->transition->is_single_point) {
            BL_TRY(walk->advance(finished.batch, stream, runner->thin, error));
        }
        if (self->watch != NULL) {
            BL_TRY(self->watch(self->data, &finished, error));
        }
    }
    walk->batch->store(finished.batch, states, runner->tallies + first);
    for (size_t i = 0; filter != NULL && i < finished.count; i++) {
        runner->tallies[first + i].work = filter->work[i];
        filter->work[i] = 0;
    }
    return BILLIARD_OK;
}

static billiard_status run_batch(void *data, size_t task, size_t worker, billiard_error *error)
{
    const job *self = data;
    const bl_runner *runner = self->runner;
    const bl_batch_ops *ops = runner->transition->walk->batch;
    bl_pulse *pulse = self->pulsed ? &runner->pulses[worker] : NULL;
    if (ops->set_pulse != NULL) {
        ops->set_pulse(runner->batches[worker], pulse);
    }
    billiard_status status = advance_batch(self, task, worker, error);
    if (ops->set_pulse != NULL) {
        ops->set_pulse(runner->batches[worker], NULL);
    }
    BL_TRY(status);
    /* With very many chains, even a round of short steps is long. */
    size_t first = task * runner->transition->width;
    return bl_pulse_beat(pulse, runner->tallies[first].work * (double)chains_from(runner, first),
                         error);
}

/* Starts each worker's pulse, and returns the caller's. */
static bl_pulse *start_pulses(bl_runner *runner, atomic_bool *cancelled)
{
    for (size_t i = 0; i < runner->workers; i++) {
        runner->pulses[i] = (bl_pulse){.progress = i == 0 ? &runner->progress : NULL,
                                       .fraction = runner->fraction,
                                       .cancelled = cancelled};
    }
    return runner->pulses;
}

static billiard_status run_job(job *self, billiard_error *error)
{
    bl_runner *runner = self->runner;
    size_t rounds = self->end_round - self->first_round;
    bool worth_threads = runner->round_work > 0 ? (double)rounds * runner->round_work > THREAD_WORK
                                                : runner->chains->state_size > LARGE_STATE;
    atomic_bool cancelled = false;
    self->pulsed = self->pulsed && runner->progress.report != NULL;
    BL_TRY(bl_run_pulsed_tasks(worth_threads ? runner->workers : 1, count_batches(runner),
                               run_batch, self,
                               self->pulsed ? start_pulses(runner, &cancelled) : NULL, error));
    runner->step += rounds * runner->thin;
    runner->round_work = 0;
    for (size_t c = 0; c < runner->chains->count; c++) {
        runner->round_work += LEAST_DRAW_WORK + runner->tallies[c].work / (double)rounds;
    }
    return BILLIARD_OK;
}

billiard_status bl_runner_run(bl_runner *runner, size_t rounds, bl_watch_fn watch, void *data,
                              billiard_error *error)
{
    return run_job(&(job){runner, 0, rounds, rounds, watch, data, .pulsed = true}, error);
}

/* A round that is long, or may be, is watched only once every chain is through it. */
billiard_status bl_runner_draw(bl_runner *runner, size_t rounds, bl_watch_fn watch, void *data,
                               billiard_error *error)
{
    job whole = {runner, 0, rounds, rounds, watch, data, .pulsed = false};
    bool is_short = runner->round_work > 0 && runner->round_work < REPORT_WORK;
    if (runner->earlier_states == NULL || rounds > 1 || is_short) {
        return run_job(&whole, error);
    }
    size_t bytes = runner->chains->count * runner->chains->state_size * sizeof(double);
    memcpy(runner->earlier_states, bl_state(runner->chains, 0), bytes);
    billiard_status status = bl_runner_run(runner, 1, NULL, NULL, error);
    if (status != BILLIARD_OK) {
        memcpy(bl_state(runner->chains, 0), runner->earlier_states, bytes);
        return status;
    }
    whole.only_watch = true;
    return bl_run_tasks(1, count_batches(runner), run_batch, &whole, error);
}

billiard_status bl_runner_warm_up(bl_runner *runner, const billiard_options *options, size_t rounds,
                                  bl_watch_fn watch, void *data, bl_tally *total,
                                  billiard_error *error)
{
    runner->progress =
        (bl_progress){options->progress, options->progress_data, BILLIARD_WARMING_UP};
    for (job part = {runner, 0, 0, rounds, watch, data, .pulsed = true}; part.end_round < rounds;) {
        part.first_round = part.end_round;
        part.end_round += bl_runner_rounds_per_report(runner, rounds - part.first_round);
        BL_TRY(bl_runner_report(runner, BILLIARD_WARMING_UP, 0, error));
        BL_TRY(run_job(&part, error));
        for (size_t c = 0; total != NULL && c < runner->chains->count; c++) {
            bl_tally_add(total, &runner->tallies[c]);
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_runner_emit(const bl_runner *runner, size_t variables, double *points,
                               size_t *facets, billiard_error *error)
{
    const bl_batch_ops *ops = runner->transition->walk->batch;
    for (size_t first = 0; first < runner->chains->count; first += runner->transition->width) {
        BL_TRY(ops->load(runner->batches[0], bl_state(runner->chains, first),
                         chains_from(runner, first), error));
        BL_TRY(ops->emit(runner->batches[0], points + first * variables, facets + first, error));
    }
    return BILLIARD_OK;
}

/* This must not depend on the threads: sums over runs steer tuning, and have to round alike. */
size_t bl_runner_rounds_per_report(const bl_runner *runner, uint64_t wanted)
{
    double batch_work = runner->round_work / (double)count_batches(runner);
    double most = batch_work > 0 ? REPORT_WORK / batch_work : 1;
    return (size_t)fmin(ceil(most), (double)wanted);
}
