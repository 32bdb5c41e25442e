/* What the boundary walks share: the clock, the launch, and the moves that a density needs. */
#ifndef BL_WALK_ROUNDED_BOUNDARY_STEP_H
#define BL_WALK_ROUNDED_BOUNDARY_STEP_H

#include "walk/walk.h"

/* Moves the chains on the clock, each for its `flight.clock_left`, from a launch by the cosine
 * law. */
typedef billiard_status (*bl_travel_fn)(bl_rounded_batch *batch, const bl_active_chains *active,
                                        const bl_tuning *tuning, billiard_error *error);

/* One step that lasts the tuning's time on the clock, give or take the share `jitter` of it. A
 * collision lasts its weight, so the one in progress at a time chosen in advance is uniform on the
 * user's boundary, and the move is reversible. */
billiard_status bl_boundary_step(bl_rounded_batch *batch, const bl_tuning *tuning, double jitter,
                                 bl_travel_fn travel, billiard_error *error);

/* Gives each chain a direction from the cosine law, of random length, and aims it. */
void bl_active_launch(bl_rounded_batch *batch, const bl_active_chains *active);

/* Moves a chain to where the ray from the origin along its velocity, aimed, meets the boundary. */
billiard_status bl_chain_land_from_origin(const bl_rounded_batch *batch, bl_chain_state *chain,
                                          double *time, billiard_error *error);

#endif
