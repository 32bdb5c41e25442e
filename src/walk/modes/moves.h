/* Moves that keep a mixture invariant, filtered so that they keep the target. They are exact for
 * any mixture, and fast for one that fits. */
#ifndef BL_WALK_MODES_MOVES_H
#define BL_WALK_MODES_MOVES_H

#include "walk/modes/mixture.h"

/* A chain, and the room that its moves need. */
typedef struct bl_mover {
    bl_probe probe;
    bl_standardised view;
    double *start, *fresh; /* Standard coordinates: of the chain, and of a fresh draw. */
    double *terms;         /* Each component's part of the density at a point. */

    /* Only while a mode is fitted: the moves keep out of what these known modes cover, and away
     * from where the logarithm of the target over the mixture is above the fence. */
    bl_mixture known;
    double fence;
} bl_mover;

/* Room for mixtures of up to `components`; check `pool->failed`. The probe is left to set. */
bl_mover bl_mover_new(bl_pool *pool, size_t dimension, size_t components);

/* The logarithm of the target's density over the mixture's. */
double bl_mixture_log_ratio(bl_mover *mover, const bl_mixture *mixture,
                            const bl_position *position);

/* The first component that, times its weight, is above the target at a position; their count if
 * there is none. */
size_t bl_covering_component(bl_mover *mover, const bl_mixture *envelope,
                             const bl_position *position);

/* Sets the trial to a draw from the mixture, and `log_ratio` to what a jump there is judged by. */
billiard_status bl_propose_jump(bl_mover *mover, const bl_mixture *mixture, double *log_ratio,
                                billiard_error *error);

/* Moves the chain within its mode by an elliptical slice, and then tries some jumps to independent
 * draws from the mixture, which it counts as moves in its tally. */
billiard_status bl_slice_and_jump(bl_mover *mover, const bl_mixture *mixture, size_t jumps,
                                  billiard_error *error);

#endif
