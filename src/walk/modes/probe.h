/* Moves of one chain that try a point outright. The chain stands at `kept`, and `at` is its trial.
 */
#ifndef BL_WALK_MODES_PROBE_H
#define BL_WALK_MODES_PROBE_H

#include "walk/options.h"
#include "walk/rounded/batch.h"

typedef struct bl_probe {
    bl_rounded_batch *batch;
    bl_chain_state *chain;

    /* Only in warm-up. */
    const billiard_options *options;
    double *reported; /* The chain's work at the last report of progress. */
    double *heights;  /* Of the chain over the origin, along the normal of each wall. */
} bl_probe;

static inline size_t bl_probe_dimension(bl_probe probe) { return probe.batch->tables->dimension; }

/* Positions at the origin; check `pool->failed`. */
bl_position *bl_positions_new(bl_pool *pool, size_t count, size_t dimension);

void bl_position_copy(size_t dimension, const bl_position *from, bl_position *to);

/* Sets the trial to `centre` plus the chain's velocity, and finds its energy. NULL is the origin.
 * On the boundary the trial is where that ray leaves the body, after `time` times the velocity. A
 * trial that is off the body is marked as rejected, and has an infinite energy. */
billiard_status bl_probe_try(bl_probe probe, const double *centre, double *time,
                             billiard_error *error);

/* bl_probe_try() from the origin, with the velocity's speeds already known. */
billiard_status bl_probe_try_aimed(bl_probe probe, double *time, billiard_error *error);

/* Reports progress, if enough work has been done since the last time. */
billiard_status bl_probe_report(bl_probe probe, billiard_error *error);

/* Moves the chain to its trial. */
static inline void bl_probe_accept(bl_probe probe)
{
    bl_position_copy(bl_probe_dimension(probe), &probe.chain->at, &probe.chain->kept);
}

static inline double bl_probe_uniform(bl_probe probe)
{
    return bl_chain_uniform(probe.batch, probe.chain);
}

/* Standard normal numbers from the chain's own stream. */
void bl_probe_gaussians(bl_probe probe, size_t count, double *values);

#endif
