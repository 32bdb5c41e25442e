/* The rows of a polyhedron of full dimension, with opposite facets sharing one row. */
#ifndef BL_ROUNDING_SLABS_H
#define BL_ROUNDING_SLABS_H

#include "core/error.h"
#include "kernel/matrix.h"

/* lower[i] <= row i . y <= upper[i]. Each upper is finite; a lower may be -INFINITY. */
typedef struct bl_slabs {
    bl_matrix normals; /* Dense, with rows of unit length; `normals.rows` may be 0. */
    double *lower, *upper;
    size_t *lower_facet, *upper_facet; /* The user's numbers. */
} bl_slabs;

/* Zeroed slabs; check `pool->failed`. */
bl_slabs bl_slabs_new(bl_pool *pool, size_t count, size_t dimension);

/* The slabs in z, where y = centre + z' axes for square, non-singular axes; check `pool->failed`.
 */
bl_slabs bl_slabs_pulled_back(bl_pool *pool, const bl_slabs *slabs, const double *centre,
                              const bl_matrix *axes);

/* Whether the point is strictly inside. */
bool bl_slabs_surround(const bl_slabs *slabs, const double *point);

#endif
