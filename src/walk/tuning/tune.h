/* Tuning a walk in a rounded body by trials of the pilots. */
#ifndef BL_WALK_TUNING_TUNE_H
#define BL_WALK_TUNING_TUNE_H

#include "walk/tuning/disperse.h"

/* How a walk's steps may be tuned. */
typedef struct bl_tuning_rules {
    bool lengthens;       /* A step is a flight, and longer ones are worth trying. */
    size_t unit;          /* The thinning is a multiple of this. */
    double most_thinning; /* A walk that needs more steps to a draw does not mix. */
} bl_tuning_rules;

/* For steps that could each cross the body. */
static inline bl_tuning_rules bl_rules_for_long_steps(size_t dimension, bool lengthens)
{
    return (bl_tuning_rules){lengthens, 1, 300 + 30 * (double)dimension};
}

/* For steps that diffuse, which takes about the square of the dimension. */
static inline bl_tuning_rules bl_rules_for_short_steps(size_t dimension, size_t unit)
{
    return (bl_tuning_rules){false, unit, 20000 + 100 * (double)dimension * (double)dimension};
}

/* Tunes from a guess, with the pilots in equilibrium or near it, and fills `tuned` as a walk's
 * `tune` must. */
billiard_status bl_tune(bl_pilots *pilots, bl_rounded_transition guess, bl_tuning_rules rules,
                        double rival, bl_tuned *tuned, billiard_error *error);

/* Takes back a result, so that the walk withdraws. */
void bl_withdraw(bl_tuned *tuned);

/* The work of mapping a draw out of a frame, handing it out and summarising it. */
double bl_output_work(const bl_frame *frame);

/* A first guess at the flights of a walk, inside or on the boundary. */
bl_rounded_transition bl_guess_flights(bl_pilots *pilots, const bl_walk *walk, bool uniform,
                                       const bl_flight_scales *scales);

/* On the boundary, the fewest collisions with which even the shortest step outlasts the longest
 * collision, so that no draw repeats. */
double bl_least_collisions(const bl_pilots *pilots, const bl_flight_scales *scales);

/* By how much the last trial's rejections call for shorter legs; 1 if they do not. */
double bl_leg_shortening(const bl_pilots *pilots);

/* Adds legs to a flight in a density's field, or shortens it, until enough are accepted. */
billiard_status bl_tune_acceptance(bl_pilots *pilots, bl_rounded_transition *transition,
                                   billiard_error *error);

#endif
