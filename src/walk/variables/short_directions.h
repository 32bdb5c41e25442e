/* Directions within a body's affine hull that each change as few variables as may be. */
#ifndef BL_WALK_VARIABLES_SHORT_DIRECTIONS_H
#define BL_WALK_VARIABLES_SHORT_DIRECTIONS_H

#include "core/progress.h"
#include "kernel/matrix.h"
#include "linalg/sparse.h"

/* The edges of many bases of the space that the orthonormal rows of `basis` span, the same in every
 * call. They span it too. */
billiard_status bl_assorted_edges(bl_pool *pool, const bl_matrix *basis,
                                  const bl_progress *progress, bl_sparse *edges,
                                  billiard_error *error);

#endif
