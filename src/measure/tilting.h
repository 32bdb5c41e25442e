/* The probability that a standard normal vector satisfies some rows, by separation of variables
 * (Genz 1992) with minimax tilting (Botev 2017). Each variable in turn is drawn from a shifted
 * normal law, cut to what one row allows given those before, and the draw is weighted. */
#ifndef BL_MEASURE_TILTING_H
#define BL_MEASURE_TILTING_H

#include "core/progress.h"
#include "kernel/matrix.h"

typedef struct bl_tilting {
    /* lower <= rows x <= upper. The first `variables` rows are a triangle with ones on its
     * diagonal, and x is the vector less its tilt. Later rows have no variable of their own, and a
     * draw that breaks one has the weight 0. Each lower side is finite. */
    size_t variables;
    bl_matrix rows;
    double *lower, *upper;
    double *tilt;
} bl_tilting;

/* For lower <= rows z <= upper, where each upper side is finite. It overwrites `rows`. */
billiard_status bl_tilt(bl_pool *pool, const bl_matrix *rows, const double *lower,
                        const double *upper, const bl_progress *progress, bl_tilting *tilting,
                        billiard_error *error);

#endif
