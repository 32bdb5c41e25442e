/* Dense coordinates in which a prepared polyhedron is round, and its slabs in them. */
#ifndef BL_ROUNDING_POLYTOPE_FRAME_H
#define BL_ROUNDING_POLYTOPE_FRAME_H

#include "presolve/prepare.h"
#include "rounding/ends.h"

typedef struct bl_polytope_frame {
    double *origin;
    bl_matrix axes; /* x = origin + y' axes. */
    double *spread; /* The length of each column of the axes; 0 for a fixed variable. */
    bl_slabs slabs; /* In y, owned by sides. Those that were found to be needless are gone. */
} bl_polytope_frame;

/* Roughly the multiplications in one of the few dozen steps that rounding takes. */
double bl_rounding_work(const bl_prepared *prepared);

/* The slabs come from `kept`, and the rest from `pool`. An unbounded polyhedron has no centre: it
 * gets its inner point and the ellipsoid that its slacks there inscribe. Fails with
 * BILLIARD_ERROR_LIMIT if the matrices would be too large. */
billiard_status bl_round_polytope(bl_pool *kept, bl_pool *pool, const bl_prepared *prepared,
                                  const bl_progress *progress, bl_polytope_frame *frame,
                                  billiard_error *error);

/* Its last step. Writes the slabs from the user's rows and the frame, given which sides pair up,
 * checks that the frame meets the equations, and drops what is redundant. */
billiard_status bl_place_slabs(bl_pool *kept, const bl_prepared *prepared, const bl_slabs *pairs,
                               const bl_progress *progress, bl_polytope_frame *frame,
                               billiard_error *error);

#endif
