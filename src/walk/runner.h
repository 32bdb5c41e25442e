/* Many chains, advanced batch by batch on threads. */
#ifndef BL_WALK_RUNNER_H
#define BL_WALK_RUNNER_H

#include "walk/options.h"
#include "walk/walk.h"

/* The top byte of a stream's step, which keeps the uses of one seed apart. */
typedef enum bl_purpose { BL_PILOTING, BL_BURNING_IN, BL_DRAWING, BL_MEASURING } bl_purpose;

static inline uint64_t bl_first_step(bl_purpose purpose) { return (uint64_t)purpose << 56; }

/* All that defines a Markov kernel. */
typedef struct bl_rounded_transition {
    const bl_walk_tables *tables;
    const bl_target *target;
    const bl_walk *walk;
    bl_tuning tuning;
} bl_rounded_transition;

/* Where some chains are. Normals and facets mean something only on the boundary. */
typedef struct bl_chains {
    size_t count, dimension;
    double *points, *normals;
    size_t *facets;
} bl_chains;

/* Chains at the origin; check `pool->failed`. */
bl_chains bl_chains_new(bl_pool *pool, size_t count, size_t dimension);
void bl_chains_copy(const bl_chains *from, size_t source, bl_chains *to, size_t target);

/* A batch that has just made a draw. */
typedef struct bl_finished_round {
    const bl_rounded_batch *batch;
    size_t first;         /* The index in the runner of the batch's first chain. */
    size_t round, rounds; /* Of this run. */
    size_t worker;
} bl_finished_round;

/* Runs on any thread, for one batch at a time. */
typedef billiard_status (*bl_watch_fn)(void *data, const bl_finished_round *finished,
                                       billiard_error *error);

typedef struct bl_runner {
    bl_rounded_transition transition; /* Its tuning may change between runs. */
    bl_chains *chains;
    uint64_t seed, step; /* `step` advances by `thin` a round. */
    size_t first_chain;
    bool weighing;
    size_t width, workers;
    bl_rounded_batch *batches; /* One for each worker. */
    bl_tally *tallies;         /* Of each chain, in the last run. */
    double round_work;         /* In the last run; 0 before the first. */
} bl_runner;

/* Takes the seed and the threads from `options`; check `pool->failed`. */
void bl_runner_init(bl_pool *pool, const bl_rounded_transition *transition, bl_chains *chains,
                    const billiard_options *options, bl_runner *runner);

/* Makes `rounds` draws of every chain. `watch` may be NULL. */
billiard_status bl_runner_run(bl_runner *runner, size_t rounds, bl_watch_fn watch, void *data,
                              billiard_error *error);

/* How many of the `wanted` rounds to run before reporting progress. */
size_t bl_runner_rounds_per_report(const bl_runner *runner, uint64_t wanted);

void bl_tally_add(bl_tally *sum, const bl_tally *part);

#endif
