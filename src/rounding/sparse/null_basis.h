/* A sparse basis of the directions v with A v = 0, along which a chain can take long steps.
 *
 * Each column of A has a weight: about one over the distance that it can move before it meets a
 * bound, or 0 if it has none. The sum of weight |v| over the columns is a direction's rate, and
 * steps along it are about one over that. */
#ifndef BL_ROUNDING_SPARSE_NULL_BASIS_H
#define BL_ROUNDING_SPARSE_NULL_BASIS_H

#include "core/progress.h"
#include "kernel/matrix.h"
#include "linalg/sparse.h"
#include "rounding/sparse/vector.h"

/* The work of a step apart from its direction's non-zeros, counted in non-zeros. */
#define BL_STEP_OVERHEAD 12

typedef struct bl_null_basis {
    bl_pool pool;
    size_t count, columns;
    bl_sparse_vector *directions;
    size_t *own_column; /* Until the basis is reduced: where a direction is 1, and all others 0. */
} bl_null_basis;

/* Eliminates the rows of `a`. It gives up, and leaves `directions` NULL, if that takes more than
 * `most_work` operations. Free the basis's pool, also after a failure. */
billiard_status bl_find_null_basis(const bl_sparse *a, const double *weights, double most_work,
                                   const bl_progress *progress, bl_null_basis *basis,
                                   billiard_error *error);

/* Adds multiples of directions to others while that makes sweeps cheaper. `coordinates` has a row
 * for each direction and a column for each of some draws of the target, less its mean. */
billiard_status bl_reduce_basis(bl_null_basis *basis, const double *weights,
                                const bl_matrix *coordinates, const bl_progress *progress,
                                billiard_error *error);

#endif
