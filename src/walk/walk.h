/* The table of walks. Each is one file, written against a batch of chains. */
#ifndef BL_WALK_WALK_H
#define BL_WALK_WALK_H

#include "walk/rounded/batch.h"

typedef struct bl_tuning {
    size_t thin;  /* Steps between draws. */
    double time;  /* The mean length of a step, in time or on the clock. */
    size_t limit; /* The most collisions in a step. */
    size_t kicks; /* In a density's field, a flight's legs; on the boundary, the most of them, */
    double leg;   /* and the time of each, or 0 for a flight that ignores the field. */
    bool hops;    /* On the boundary: a step proposes an independent draw in place of a flight. */
    bl_matrix spread; /* With a density on the boundary: the axes of a local move. */
} bl_tuning;

typedef struct bl_walk {
    billiard_walk number;
    const char *name;
    billiard_domain domain;
    bool flies;  /* Its steps are flights of a length to be tuned, through the Gram matrix. */
    bool sweeps; /* Its steps go through the axes in turn, and need no slacks to start from. */

    /* Takes `thin` steps, each opened by at most one bl_batch_next_step(). Unless it sweeps, it
     * starts and ends with fresh slacks. NULL if the walk is not for the sampler. */
    billiard_status (*advance)(bl_rounded_batch *batch, const bl_tuning *tuning,
                               billiard_error *error);

    /* One step of the published chain for the first chain, and its length in the rounded body. NULL
     * if there is none on a rounded body. */
    billiard_status (*step)(bl_rounded_batch *batch, const gsl_rng *rng, double *length,
                            billiard_error *error);
} bl_walk;

extern const bl_walk bl_stochastic_billiard, bl_specular_billiard, bl_coordinate_hit_and_run,
    bl_hit_and_run, bl_billiard_walk;

/* NULL if there is no such walk. */
const bl_walk *bl_walk_numbered(billiard_walk number);

/* Whether a batch of this walk runs in the sweep kernel, which needs BL_BLOCK chains to be full. */
static inline bool bl_walks_in_lanes(const bl_walk *walk, const bl_walk_tables *tables,
                                     const bl_target *target)
{
    return walk->sweeps && tables->curved == NULL && bl_target_is_uniform(target);
}

/* Hops need walls alone and a Gaussian, which the rounded body must make standard normal. */
static inline bool bl_can_hop(const bl_walk_tables *tables, const bl_target *target)
{
    return tables->curved == NULL && tables->walls.rows > 0 && target->hessian.values != NULL;
}

/* Adds to the tables the tables that the walk uses. */
billiard_status bl_walk_equip(const bl_walk *walk, const bl_target *target, bl_pool *pool,
                              bl_walk_tables *tables, billiard_error *error);

#endif
