/* The directions of a body's affine hull, as its oracles need them. They take no rounding. */
#ifndef BL_BODY_DIRECTIONS_H
#define BL_BODY_DIRECTIONS_H

#include "core/progress.h"
#include "kernel/matrix.h"

typedef struct bl_directions {
    bl_matrix basis; /* Orthonormal rows; the identity at full dimension. Not set if `sparse` is. */
    const struct bl_sparse_directions *sparse; /* Of a large flat polytope; otherwise NULL. */
    /* Optional: the equations, with largest entries near 1, if they are far smaller than the basis.
     */
    const struct bl_rows *equations;
} bl_directions;

struct bl_prepared;

/* Those of a polytope that is not empty. It keeps the pointer to `prepared`. */
billiard_status bl_directions_new(bl_pool *pool, const struct bl_prepared *prepared,
                                  const bl_progress *progress, bl_directions *directions,
                                  billiard_error *error);

/* Whether the sine of the angle between v and the hull is below `sine`. The sparse form asks that
 * of each equation alone. */
bool bl_directions_hold(const bl_directions *directions, const double *v, double sine);

/* These two are for the sparse form. The first gives the bytes of scratch that the second needs. */
size_t bl_directions_scratch(const bl_directions *directions);

/* Replaces v by its orthogonal projection. If `scratch` is NULL, it allocates its own. */
billiard_status bl_directions_project(const bl_directions *directions, double *v, void *scratch,
                                      billiard_error *error);

#endif
