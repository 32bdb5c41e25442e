/* A slice sampler's move along an edge, under powers of the variables and any other factors. It
 * measures the chord by the logarithm of the distance from its ends. In that measure the density is
 * bounded and has a known width, and a variable near 0 keeps all its digits. */
#ifndef BL_WALK_VARIABLES_POWER_MOVE_H
#define BL_WALK_VARIABLES_POWER_MOVE_H

#include "walk/variables/variable_batch.h"

typedef struct bl_power_walk {
    bl_variables_transition common;
    bl_sparse edges;
    bl_sparse speeds;    /* Of the inequalities along each edge. */
    bl_sparse hessian;   /* Of the quadratic factors, */
    double *gradient;    /* and their gradient at the body's inner point. */
    bl_density callback; /* With no other factor. */
    double least_parameter;
} bl_power_walk;

/* The move needs this much scratch for each variable. */
#define BL_POWER_SCRATCH 4

/* Takes `moves` moves with one chain of a batch, along random edges. */
billiard_status bl_power_moves(bl_variables_batch *batch, size_t chain, bl_stream stream,
                               size_t moves, billiard_error *error);

#endif
