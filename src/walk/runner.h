/* Runs many chains of any transition, batch by batch, on threads. */
#ifndef BL_WALK_RUNNER_H
#define BL_WALK_RUNNER_H

#include "walk/facet_filter.h"

/* The top byte of a stream's step, which keeps the uses of one seed apart. */
typedef enum bl_purpose {
    BL_PILOTING = 0,
    BL_BURNING_IN = 1,
    BL_DRAWING = 2,
    BL_MEASURING = 3,
    BL_FINDING_FACETS = 4
} bl_purpose;

static inline uint64_t bl_first_step(bl_purpose purpose) { return (uint64_t)purpose << 56; }

/* A batch whose chains have just made a draw each. */
typedef struct bl_finished_round {
    void *batch;
    size_t first, count;  /* Which of the runner's chains are in it. */
    size_t round, rounds; /* Of this run. */
    size_t worker;
} bl_finished_round;

/* Runs on any thread, for one batch at a time. */
typedef billiard_status (*bl_watch_fn)(void *data, const bl_finished_round *finished,
                                       billiard_error *error);

typedef struct bl_runner {
    const bl_transition *transition;
    bl_chains *chains;
    size_t thin;         /* The steps in a round. It may change between runs. */
    uint64_t seed, step; /* `step` advances by `thin` in each round. */
    size_t first_chain;
    size_t workers;
    void **batches;           /* One for each worker. */
    bl_facet_filter *filters; /* Likewise, or NULL unless only some faces count. */
    bl_tally *tallies;        /* Of each chain, in the last run. */
    double round_work;        /* In the last run; 0 before the first. */
    bl_progress progress;     /* Long rounds repeat the last report: this stage, and `fraction`. */
    double fraction;
    bl_pulse *pulses; /* One for each worker. */
    double
        *earlier_states; /* What a cancelled draw goes back to; NULL if it cannot be cancelled. */
} bl_runner;

/* Keeps both pointers, and takes the seed, threads and progress from `options`. Check
 * `pool->failed`. */
bl_runner bl_runner_new(bl_pool *pool, const bl_transition *transition, size_t thin,
                        bl_chains *chains, const billiard_options *options);

/* From now on, each round ends on the chosen faces. It keeps the pointer; check `pool->failed`. */
void bl_runner_add_filters(bl_pool *pool, bl_runner *runner, const bl_request *request);

/* Lets bl_runner_draw() be cancelled within a long round. Check `pool->failed`. */
void bl_runner_allow_undoing(bl_pool *pool, bl_runner *runner);

/* Reports progress, and keeps the report for the runs that follow. */
billiard_status bl_runner_report(bl_runner *runner, billiard_stage stage, double fraction,
                                 billiard_error *error);

/* Like bl_runner_run(), but if it is cancelled, nothing has changed and `watch` has seen nothing.
 */
billiard_status bl_runner_draw(bl_runner *runner, size_t rounds, bl_watch_fn watch, void *data,
                               billiard_error *error);

/* Makes `rounds` draws of every chain. `watch` may be NULL. A run that fails or is cancelled leaves
 * the chains at different steps. */
billiard_status bl_runner_run(bl_runner *runner, size_t rounds, bl_watch_fn watch, void *data,
                              billiard_error *error);

/* The same for warm-up, in as many runs as it takes to report progress often. `watch` sees the
 * rounds numbered throughout, and `total`, unless it is NULL, gains the tallies. */
billiard_status bl_runner_warm_up(bl_runner *runner, const billiard_options *options, size_t rounds,
                                  bl_watch_fn watch, void *data, bl_tally *total,
                                  billiard_error *error);

/* Writes the point of every chain, and on the boundary its facet, without moving it. */
billiard_status bl_runner_emit(const bl_runner *runner, size_t variables, double *points,
                               size_t *facets, billiard_error *error);

/* How many of the `wanted` rounds to run before reporting progress. */
size_t bl_runner_rounds_per_report(const bl_runner *runner, uint64_t wanted);

#endif
