/* The second part of warm-up: the length of a walk's steps, and how many of them make a draw. */
#ifndef BL_WALK_TUNING_TUNE_H
#define BL_WALK_TUNING_TUNE_H

#include "walk/tuning/disperse.h"

typedef struct bl_rounded_tuned {
    bl_rounded_transition transition;
    bool mixes;  /* Otherwise no thinning within reason was enough. */
    double work; /* Of a draw. */
    double work_per_ess;
} bl_rounded_tuned;

/* The work of handing out and summarising a draw. */
double bl_output_work(const bl_pilots *pilots);

/* A walk's first guess, from the scales. */
bl_rounded_transition bl_guess_transition(bl_pilots *pilots, const bl_walk *walk, bool uniform,
                                          const bl_flight_scales *scales);

/* Tunes from a guess, with the pilots in equilibrium or near it. It gives up as soon as the walk
 * looks to need more work for an effective draw than `rival`. */
billiard_status bl_tune(bl_pilots *pilots, const bl_rounded_transition *guess, double rival,
                        bl_rounded_tuned *tuned, billiard_error *error);

/* By how much the last trial's rejections call for shorter legs; 1 if they do not. */
double bl_leg_shortening(const bl_pilots *pilots);

/* Adds legs to a flight in a density's field, or shortens it, until enough are accepted. */
billiard_status bl_tune_acceptance(bl_pilots *pilots, bl_rounded_transition *transition,
                                   billiard_error *error);

/* Fits a boundary flight to the built-in factors of a density, or leaves its `leg` at 0 if that
 * takes too many legs. */
billiard_status bl_tune_field(bl_pilots *pilots, bl_flight_scales scales, double most_legs,
                              bl_rounded_transition *transition, billiard_error *error);

/* Disperses the pilots uniformly over the boundary, on which they stand. */
billiard_status bl_scatter_on_boundary(bl_pilots *pilots, const bl_flight_scales *scales,
                                       billiard_error *error);

/* Brings the pilots to a density on the boundary and shapes the transition's local moves to it. */
billiard_status bl_tune_local_moves(bl_pilots *pilots, const bl_flight_scales *scales,
                                    bl_rounded_transition *transition, billiard_error *error);

#endif
