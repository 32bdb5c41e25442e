/* A point inside several convex sets that are known by their oracles. */
#ifndef BL_BODY_COMBINE_INNER_POINT_H
#define BL_BODY_COMBINE_INNER_POINT_H

#include "body/body.h"

/* The z with origin + z' axes in a shape that has 0 strictly inside. The shape may be NULL. */
typedef struct bl_view {
    const bl_shape *shape;
    double *origin;
    bl_matrix axes;
} bl_view;

typedef enum bl_overlap { BL_APART, BL_TOUCHING, BL_OVERLAPPING } bl_overlap;

/* Searches from the better of 0 and `point`, at a scale of about 1, and leaves there a point that
 * is strictly inside the slabs and both views, if there is one. */
billiard_status bl_find_inner(bl_pool *pool, const bl_slabs *slabs, const bl_view views[2],
                              double *point, bl_overlap *overlap, billiard_error *error);

/* The sides that pass through a point where the slabs only touch, moved to pass through 0 exactly;
 * check `pool->failed`. */
bl_slabs bl_cone_at(bl_pool *pool, const bl_slabs *slabs, const double *point);

#endif
