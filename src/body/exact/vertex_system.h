/* The square system that gives a point from the values of as many facets' rows as the polytope has
 * dimensions. Rows with one new variable each are solved in turn, and the rest by a dense inverse.
 */
#ifndef BL_BODY_EXACT_VERTEX_SYSTEM_H
#define BL_BODY_EXACT_VERTEX_SYSTEM_H

#include "body/exact/facet_rows.h"

typedef struct bl_vertex_system {
    bool solved;       /* False if the rows are singular, or leave too large a dense part. */
    size_t left_out;   /* The facets' row that is not in the system, or SIZE_MAX. */
    double log_volume; /* Of the points at which the facets' rows fill a unit cube. */

    /* The rows in order, of which the first `triangular` find their `unknowns` in turn. Each keeps
     * only its entries for variables that were found before, and those are divided by its pivot. An
     * equation has its value in `lower`. */
    bl_rows rows;
    size_t triangular;
    size_t plain;   /* So many of the first are bounds, each with the number of its variable. */
    bool all_dense; /* The inverse alone takes the first values, in order, to all the variables. */
    const struct bl_kernels *kernels;
    size_t *sources; /* The facets' row that each came from, or SIZE_MAX for an equation. */
    size_t *unknowns;
    double *scales;    /* One over each pivot. */
    bl_matrix inverse; /* Row k is what the rest of the unknowns gain from the k-th other row. */
    /* The rest are found as offsets from a point inside, so that a far body keeps its digits. */
    const double *centre;
    double *at_centre; /* What they add to each of the other rows there. */

    bl_matrix across; /* Orthonormal rows that span the equations. */
} bl_vertex_system;

/* The facets' rows number the body's dimension, or one more. The arrays come from `pool`. */
billiard_status bl_vertex_system_new(bl_pool *pool, const bl_facet_rows *rows,
                                     const billiard_info *info, bl_vertex_system *system,
                                     billiard_error *error);

/* Writes the variables that are not fixed, given the `values` of the facets' rows. `work` holds two
 * numbers for each row of the inverse. */
void bl_vertex_solve(const bl_vertex_system *system, const double *values, double *x, double *work);

/* Its two halves. The first writes the triangular part of x and leaves the rest in `work`. The
 * second multiplies by the inverse, which is several times faster for `count` points at once. */
void bl_vertex_begin(const bl_vertex_system *system, const double *values, double *x, double *work);
void bl_vertex_finish(const bl_vertex_system *system, size_t count, double *x, size_t x_stride,
                      double *work, size_t work_stride);

/* Finds how a linear function changes with the value of each of the facets' rows. It overwrites the
 * function's `gradient`. `work` is as above. */
void bl_vertex_slopes(const bl_vertex_system *system, double *gradient, double *slopes,
                      double *work);

#endif
