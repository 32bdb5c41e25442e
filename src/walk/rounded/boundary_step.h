/* What the boundary walks share: the clock and the launch. */
#ifndef BL_WALK_ROUNDED_BOUNDARY_STEP_H
#define BL_WALK_ROUNDED_BOUNDARY_STEP_H

#include "walk/rounded/batch.h"

/* Moves the chains on the clock, each for its `flight.clock_left`, from a launch by the cosine
 * law. */
typedef billiard_status (*bl_travel_fn)(bl_rounded_batch *batch, const bl_active_chains *active,
                                        const bl_tuning *tuning, billiard_error *error);

/* One move that lasts the tuning's time on the clock, give or take the share `jitter` of it. A
 * collision lasts its weight, so the one in progress at a time chosen in advance is uniform on the
 * user's boundary, and the move is reversible. */
billiard_status bl_boundary_move(bl_rounded_batch *batch, const bl_tuning *tuning, double jitter,
                                 bl_travel_fn travel, billiard_error *error);

/* Gives each chain a direction from the cosine law, of random length, and aims it. */
void bl_active_launch(bl_rounded_batch *batch, const bl_active_chains *active);

#endif
