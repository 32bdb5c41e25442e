/* Chooses the lines of a sparse sweep, from the Gaussian model at the target's origin. */
#ifndef BL_WALK_SPARSE_CHOOSE_LINES_H
#define BL_WALK_SPARSE_CHOOSE_LINES_H

#include "kernel/kernels.h"
#include "walk/sparse/model.h"

typedef struct bl_line_choice {
    bool found;
    bl_sparse directions; /* Scaled so that a step along each is about 1. */
    double *spreads;      /* The standard deviation of each coordinate, in the model. */
} bl_line_choice;

/* No lines are found if the search takes more than `most_work` operations, or if rounding would
 * take them off the equations. */
billiard_status bl_choose_lines(bl_pool *pool, bl_sparse_model *model, double most_work,
                                bl_stream *stream, bl_line_choice *choice, billiard_error *error);

#endif
