/* Bringing the pilots down to a concentrated density on the boundary. */
#ifndef BL_WALK_TUNING_DESCENT_H
#define BL_WALK_TUNING_DESCENT_H

#include "walk/tuning/pilots.h"

/* Also shapes the local moves, whose axes are the matrix that the transition owns. */
billiard_status bl_tune_local_moves(bl_pilots *pilots, const bl_flight_scales *scales,
                                    bl_rounded_transition *transition, billiard_error *error);

#endif
