/* Coordinate hit-and-run, which warm-up also uses to explore a density. */
#ifndef BL_WALK_COORDINATE_H
#define BL_WALK_COORDINATE_H

#include "walk/tuning/pilots.h"

extern const bl_walk bl_coordinate_hit_and_run;

/* Tunes it in the pilots' present coordinates, after `skipped` sweeps. */
billiard_status bl_tune_sweeps(bl_pilots *pilots, size_t skipped, double rival, bl_tuned *tuned,
                               billiard_error *error);

#endif
