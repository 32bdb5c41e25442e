/* Sweeps of a rounded polytope in rounded bodies where a step touches few rows. */
#ifndef BL_WARMUP_SWEEP_AXES_H
#define BL_WARMUP_SWEEP_AXES_H

#include "walk/tuning/tune.h"

/* A walk tuned by pilots of its own. */
typedef struct bl_candidate {
    bl_pilots pilots;
    bl_rounded_tuned tuned;
} bl_candidate;

/* Leaves in the zeroed `best` the fastest that mixes with less work than `rival` for an effective
 * draw, if any does. Call bl_pilots_free() on its pilot, also after a failure. */
billiard_status bl_try_sparse_sweeps(bl_pilots *pilots, double rival, bl_candidate *best,
                                     billiard_error *error);

#endif
