/* The pilots are a fixed set of chains whose short trial runs round a body and tune a walk. */
#ifndef BL_WALK_TUNING_PILOTS_H
#define BL_WALK_TUNING_PILOTS_H

#include "walk/rounded/rounded_walk.h"
#include "walk/runner.h"
#include "walk/tuning/autocorrelation.h"

/* What flights have shown of the rounded body. */
typedef struct bl_flight_scales {
    double width;       /* The standard deviation of a coordinate. */
    double rate;        /* Collisions in a unit of time. */
    double mean_weight; /* Of a collision, on the clock. */
    double heaviest;    /* Of the collisions that matter; 0 if all do. */
} bl_flight_scales;

typedef struct bl_pilots {
    bl_pool pool; /* Owns the struct too. */
    bl_warmup *warmup;
    const billiard_body *body;
    const billiard_options *options;
    size_t dimension;
    bool is_open; /* The body is unbounded, and no formula says where the density falls off. */
    const billiard_body *prepared; /* Whose frame rounding starts from: the body, or a part. */
    bl_problem *problem;
    bl_chains chains; /* Each state starts with the point. */
    bl_flight_scales scales;

    /* Of the last trial. */
    size_t rounds;
    double *record;             /* Each round's points. */
    double energies[BL_PILOTS]; /* Each chain's mean. */
    bl_tally tally;
} bl_pilots;

/* Pilots at the origin of the body's own rounding. Free them, also after a failure. */
billiard_status bl_pilots_new(bl_pilots **pilots, bl_warmup *warmup, billiard_error *error);
void bl_pilots_free(bl_pilots *pilots);

/* Starts again, at the origin of the rounding of the body or of a part of it, which is retained. */
billiard_status bl_pilots_restart(bl_pilots *pilots, const billiard_body *prepared,
                                  billiard_error *error);

/* Moves to coordinates z, where y = centre + z' axes. Chains stay where they are in the body, or
 * with `restart` go to the new origin. They must be inside, not on the boundary. */
billiard_status bl_pilots_refine(bl_pilots *pilots, const double *centre, const bl_matrix *axes,
                                 bool restart, billiard_error *error);

/* Restarts with these axes about the same origin. Along them many rows have exact zeros. */
billiard_status bl_pilots_turn(bl_pilots *pilots, const bl_matrix *axes, billiard_error *error);

/* Moves to the coordinates with no rounding. */
billiard_status bl_pilots_unround(bl_pilots *pilots, billiard_error *error);

/* Moves each chain away from the origin, to the boundary. */
billiard_status bl_pilots_land(bl_pilots *pilots, billiard_error *error);

/* A walk on the present problem, with its density or without. Its tuning is left to set. */
bl_rounded_transition bl_pilots_transition(bl_pilots *pilots, const bl_walk *walk, bool uniform);

/* Builds the transition's tables, runs `skipped` rounds, and then records `rounds` more. */
billiard_status bl_pilots_try(bl_pilots *pilots, bl_rounded_transition *transition, size_t skipped,
                              size_t rounds, billiard_error *error);

/* The work of a draw in the last trial. */
static inline double bl_pilots_work(const bl_pilots *pilots)
{
    return pilots->tally.work / (double)(pilots->rounds * BL_PILOTS);
}

/* How well the last trial mixed. */
static inline billiard_status bl_pilots_autocorrelation(const bl_pilots *pilots,
                                                        bl_autocorrelation *mixing,
                                                        billiard_error *error)
{
    return bl_find_autocorrelation(pilots->record, pilots->rounds,
                                   &pilots->problem->rounded.frame.axes, mixing, error);
}

#endif
