#include "walk/runner.h"

#include "core/threads.h"

#include <math.h>
#include <string.h>

/* Work, in cycles: what pays for starting a thread, and what a batch does between reports. */
#define THREAD_WORK 4e5
#define REPORT_WORK 4e7

/* Writing and summarising a draw; keeps the runs of the cheapest walks short too. */
#define LEAST_WORK 100

bl_chains bl_chains_new(bl_pool *pool, size_t count, size_t dimension)
{
    return (bl_chains){count, dimension, BL_NEW(pool, double, count *dimension),
                       BL_NEW(pool, double, count *dimension), BL_NEW(pool, size_t, count)};
}

void bl_chains_copy(const bl_chains *from, size_t source, bl_chains *to, size_t target)
{
    size_t dimension = from->dimension;
    size_t bytes = dimension * sizeof(double);
    memmove(to->points + target * dimension, from->points + source * dimension, bytes);
    memmove(to->normals + target * dimension, from->normals + source * dimension, bytes);
    to->facets[target] = from->facets[source];
}

void bl_tally_add(bl_tally *sum, const bl_tally *part)
{
    sum->work += part->work;
    sum->collisions += part->collisions;
    sum->clock += part->clock;
    sum->time += part->time;
    sum->moves += part->moves;
    sum->accepted += part->accepted;
    sum->local_moves += part->local_moves;
    sum->local_accepted += part->local_accepted;
}

static size_t count_batches(const bl_runner *runner)
{
    return (runner->chains->count + runner->width - 1) / runner->width;
}

void bl_runner_init(bl_pool *pool, const bl_rounded_transition *transition, bl_chains *chains,
                    const billiard_options *options, bl_runner *runner)
{
    bool in_lanes = bl_walks_in_lanes(transition->walk, transition->tables, transition->target);
    *runner = (bl_runner){.transition = *transition,
                          .chains = chains,
                          .seed = options->seed,
                          .width = in_lanes ? BL_BLOCK : BL_BLOCK / 2,
                          .tallies = BL_NEW(pool, bl_tally, chains->count)};
    size_t batches = count_batches(runner);
    runner->workers = options->threads < batches ? options->threads : batches;
    runner->batches = BL_NEW(pool, bl_rounded_batch, runner->workers);
    for (size_t i = 0; !pool->failed && i < runner->workers; i++) {
        bl_batch_init(pool, transition->tables, transition->target, runner->width,
                      &runner->batches[i]);
        runner->batches[i].on_boundary = transition->walk->domain == BILLIARD_BOUNDARY;
    }
}

typedef struct run_request {
    bl_runner *runner;
    size_t rounds;
    bl_watch_fn watch;
    void *data;
} run_request;

static billiard_status load_batch(const bl_runner *runner, size_t first, bl_rounded_batch *batch,
                                  billiard_error *error)
{
    const bl_chains *chains = runner->chains;
    size_t count = chains->count - first < runner->width ? chains->count - first : runner->width;
    size_t bytes = chains->dimension * sizeof(double);
    for (size_t i = 0; i < count; i++) {
        bl_position *at = &batch->chains[i].at;
        memcpy(at->point, chains->points + (first + i) * chains->dimension, bytes);
        memcpy(at->normal, chains->normals + (first + i) * chains->dimension, bytes);
        at->facet = chains->facets[first + i];
    }
    batch->weighing = runner->weighing;
    batch->stream =
        (bl_stream){.seed = runner->seed, .first_chain = (uint32_t)(runner->first_chain + first)};
    BL_TRY(bl_batch_start(batch, count, error));
    if (!runner->transition.walk->sweeps) {
        bl_active_refresh(batch, &batch->all);
    }
    return BILLIARD_OK;
}

static void store_batch(bl_runner *runner, size_t first, const bl_rounded_batch *batch)
{
    bl_chains *chains = runner->chains;
    size_t bytes = chains->dimension * sizeof(double);
    for (size_t i = 0; i < batch->all.count; i++) {
        const bl_position *at = &batch->chains[i].at;
        memcpy(chains->points + (first + i) * chains->dimension, at->point, bytes);
        if (batch->on_boundary) {
            memcpy(chains->normals + (first + i) * chains->dimension, at->normal, bytes);
            chains->facets[first + i] = at->facet;
        }
        runner->tallies[first + i] = batch->chains[i].tally;
    }
}

static billiard_status run_batch(void *data, size_t task, size_t worker, billiard_error *error)
{
    const run_request *run = data;
    bl_runner *runner = run->runner;
    const bl_rounded_transition *transition = &runner->transition;
    bl_rounded_batch *batch = &runner->batches[worker];
    bl_finished_round finished = {batch, task * runner->width, 0, run->rounds, worker};
    BL_TRY(load_batch(runner, finished.first, batch, error));
    for (; finished.round < run->rounds; finished.round++) {
        batch->stream.step = runner->step + finished.round * transition->tuning.thin;
        if (transition->tables->dimension > 0) {
            BL_TRY(transition->walk->advance(batch, &transition->tuning, error));
        }
        if (run->watch != NULL) {
            BL_TRY(run->watch(run->data, &finished, error));
        }
    }
    store_batch(runner, finished.first, batch);
    return BILLIARD_OK;
}

billiard_status bl_runner_run(bl_runner *runner, size_t rounds, bl_watch_fn watch, void *data,
                              billiard_error *error)
{
    run_request run = {runner, rounds, watch, data};
    bool worth_threads = (double)rounds * runner->round_work > THREAD_WORK ||
                         (runner->round_work == 0 && runner->chains->dimension > 100);
    BL_TRY(bl_run_tasks(worth_threads ? runner->workers : 1, count_batches(runner), run_batch, &run,
                        error));
    runner->step += rounds * runner->transition.tuning.thin;
    runner->round_work = 0;
    for (size_t c = 0; c < runner->chains->count; c++) {
        runner->round_work += LEAST_WORK + runner->tallies[c].work / (double)rounds;
    }
    return BILLIARD_OK;
}

/* Not by the threads: sums over runs steer tuning, and must round alike on any number of them. */
size_t bl_runner_rounds_per_report(const bl_runner *runner, uint64_t wanted)
{
    double batch_work = runner->round_work / (double)count_batches(runner);
    double most = batch_work > 0 ? REPORT_WORK / batch_work : 1;
    return (size_t)fmin(ceil(most), (double)wanted);
}
