/* The stochastic billiard, on which other boundary walks build. */
#ifndef BL_WALK_STOCHASTIC_H
#define BL_WALK_STOCHASTIC_H

#include "walk/tuning/pilots.h"

extern const bl_walk bl_stochastic_billiard;

/* About `rays` rays of each chain, within a step that is open. */
billiard_status bl_stochastic_move(bl_rounded_batch *batch, size_t rays, billiard_error *error);

/* A first guess for a walk that makes such moves. */
bl_rounded_transition bl_guess_rays(bl_pilots *pilots, const bl_walk *walk);

#endif
