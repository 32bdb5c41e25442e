/* The ladder of Gaussians exp(-precision |y|^2 / 2) on a rounded body, from the uniform law up to
 * one that lies inside often enough to be counted by independent draws. */
#ifndef BL_MEASURE_LADDER_H
#define BL_MEASURE_LADDER_H

#include "walk/tuning/disperse.h"

#define BL_RUNG_CHAINS 32

/* One chain's sums. With q = |y|^2 / 2 less the rung's typical value, `up` sums exp(-gap q / 2) for
 * the gap to the next precision and `down` sums exp(gap q / 2) for the gap to the one before. The
 * two sides of a gap meet half way, so neither weight has a heavy tail. */
typedef struct bl_rung_sums {
    double up, down, clock, time;
} bl_rung_sums;

typedef struct bl_rung {
    double precision, gap_up, gap_down, typical;
    bool counts; /* The last rung: `up` counts the independent draws that fall inside. */
    bl_target target;
    bl_rounded_transition transition;
    size_t dimension;
    bl_chains chains;
    uint64_t step;
    double rounds, round_work;
    bl_rung_sums sums[BL_RUNG_CHAINS];
    struct bl_rung *next;
} bl_rung;

/* Builds the rungs in the pilot's pool, with their chains in equilibrium; only the first, uniform
 * one unless `whole`. */
billiard_status bl_build_ladder(bl_pilots *pilots, bool whole, bl_rung **first,
                                billiard_error *error);

/* Adds rounds to a rung's sums. Progress goes from `fraction` up by `share` meanwhile. */
billiard_status bl_rung_run(bl_rung *rung, const billiard_options *options, uint64_t rounds,
                            double fraction, double share, billiard_error *error);

#endif
