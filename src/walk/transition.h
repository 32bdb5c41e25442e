/* A transition is a walk that has been tuned to one target: a Markov kernel, ready to run. This is
 * all that the sampler knows of it. */
#ifndef BL_WALK_TRANSITION_H
#define BL_WALK_TRANSITION_H

#include "core/error.h"
#include "core/pulse.h"
#include "kernel/kernels.h"
#include <billiard/sampler.h>

typedef struct bl_walk bl_walk;
typedef struct bl_transition bl_transition;

/* Each walk embeds this first in a struct of its own. It is immutable once a plan holds it. */
struct bl_transition {
    bl_pool pool; /* Owns the struct and what it points to. */
    const bl_walk *walk;
    size_t state_size;    /* How many numbers say where one chain is. Only the walk reads them. */
    size_t width;         /* How many chains step together in a batch, at most BL_BATCH_WIDTH. */
    bool is_single_point; /* The body is one point, so no step is ever taken. */
};

/* Zeroed memory of `size` bytes that starts with a transition; NULL if out of memory. */
void *bl_transition_new(const bl_walk *walk, size_t size);
void bl_transition_free(bl_transition *transition);

/* The states of some chains, one row each. */
typedef struct bl_chains {
    size_t count, state_size;
    double *states;
} bl_chains;

/* Zeroed states; check `pool->failed`. */
bl_chains bl_chains_new(bl_pool *pool, size_t count, size_t state_size);
void bl_chains_copy(const bl_chains *from, size_t source, bl_chains *to, size_t target);

static inline double *bl_state(const bl_chains *chains, size_t chain)
{
    return chains->states + chain * chains->state_size;
}

/* What a chain has done since its batch was loaded. Every walk counts its work, in the units of
 * costs.h. The rest serves the tuning of the walks that count it. */
typedef struct bl_tally {
    double work;
    double moves, accepted;
    double collisions, clock, time;
} bl_tally;

void bl_tally_add(bl_tally *sum, const bl_tally *part);

/* How a family of walks holds its chains. A batch is one thread's room for `width` of them. A chain
 * must get the same bits whichever others share its batch, and whether or not it is stored and
 * loaded again between two draws. Only `new_batch` may allocate. */
typedef struct bl_batch_ops {
    /* Check `pool->failed`. The transition outlives the batch. */
    void *(*new_batch)(bl_pool *pool, const bl_transition *transition);

    /* Takes up `count` chains from consecutive states. */
    billiard_status (*load)(void *batch, const double *states, size_t count, billiard_error *error);

    /* Writes back the state and the tally of each. */
    void (*store)(const void *batch, double *states, bl_tally *tallies);

    /* Writes the chains' points in the user's variables, one row each, and on the boundary their
     * facet numbers. */
    billiard_status (*emit)(void *batch, double *points, size_t *facets, billiard_error *error);

    /* Finds the state at any finite point of the user's or, if no chain can be there, at a point
     * near it. The batch serves only as scratch. */
    billiard_status (*place)(void *batch, const double *point, double *state,
                             billiard_error *error);

    /* Optional, for a walk whose single steps can be long: sets the pulse that it beats, or NULL.
     * A batch whose step was cancelled must be as good as new once it is loaded. */
    void (*set_pulse)(void *batch, bl_pulse *pulse);

    /* Optional: whether a finite state from saved data is safe to load. */
    bool (*accepts)(const bl_transition *transition, const double *state);

    /* Optional: gives up what a transition holds besides its pool. */
    void (*release)(bl_transition *transition);
} bl_batch_ops;

#endif
