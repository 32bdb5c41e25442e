/* The fixed set of pilot chains, whose trial runs round a body and tune a walk. */
#ifndef BL_WALK_TUNING_PILOTS_H
#define BL_WALK_TUNING_PILOTS_H

#include "walk/rounded/problem.h"
#include "walk/runner.h"

#define BL_PILOTS 16

typedef struct bl_pilots {
    bl_pool pool;
    const billiard_body *body;
    const billiard_body
        *prepared; /* Whose frame the rounded bodies come from: the body, or a part of it. */
    const billiard_options *options;
    bl_problem *problem;
    bl_target uniform;
    bl_chains chains;
    uint64_t step;

    /* Of the last trial. */
    size_t rounds;
    double *record;             /* Each round's points. */
    double energies[BL_PILOTS]; /* Each chain's mean. */
    bl_tally tally;
} bl_pilots;

/* Starts at the origin of the body's own rounded body. Call bl_pilots_free() also after a failure.
 */
billiard_status bl_pilots_init(bl_pilots *pilots, const billiard_body *body,
                               const billiard_options *options, billiard_error *error);
void bl_pilots_free(bl_pilots *pilots);

/* Starts again, at the origin of the rounded body of the body or of a part of it, which is
 * retained. */
billiard_status bl_pilots_restart(bl_pilots *pilots, const billiard_body *prepared,
                                  billiard_error *error);

/* Moves to the rounded body in z, where y = centre + z' axes. Chains stay where they are in the
 * body, or with `restart` go to the new origin. They must be inside, not on the boundary. */
billiard_status bl_pilots_refine(bl_pilots *pilots, const double *centre, const bl_matrix *axes,
                                 bool restart, billiard_error *error);

/* Moves to the rounded body with no rounding. */
billiard_status bl_pilots_unround(bl_pilots *pilots, billiard_error *error);

/* Moves each chain away from the origin, to the boundary. */
billiard_status bl_pilots_land(bl_pilots *pilots, billiard_error *error);

/* A walk on the present problem, with its density or without. Its tuning is left to set. */
bl_rounded_transition bl_pilots_transition(bl_pilots *pilots, const bl_walk *walk, bool uniform);

/* Runs `skipped` rounds, and then records `rounds` more. */
billiard_status bl_pilots_try(bl_pilots *pilots, const bl_rounded_transition *transition,
                              size_t skipped, size_t rounds, billiard_error *error);

/* The work of a draw in the last trial. */
static inline double bl_pilots_work(const bl_pilots *pilots)
{
    return pilots->tally.work / (double)(pilots->rounds * BL_PILOTS);
}

#endif
