/* Rounding the unit ball cut by slabs, without a walk. */
#ifndef BL_BODY_COMBINE_CUT_BALL_H
#define BL_BODY_COMBINE_CUT_BALL_H

#include "body/combine/inner_point.h"

typedef struct bl_cut_ball {
    bl_overlap overlap;   /* BL_TOUCHING if the fit cannot tell. The rest is for BL_OVERLAPPING. */
    double *mean;         /* Strictly inside. */
    bl_matrix directions; /* The principal ones, as orthonormal rows, */
    double *deviations;   /* and the standard deviation along each. */
} bl_cut_ball;

/* Fits from a point that is strictly inside the slabs, but need not be in the ball. */
billiard_status bl_fit_cut_ball(bl_pool *pool, const bl_slabs *slabs, const double *anchor,
                                bl_cut_ball *cap, billiard_error *error);

#endif
