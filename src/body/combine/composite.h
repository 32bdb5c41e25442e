/* Shapes made of shapes. Each has the origin strictly inside, and is NULL if the pool has failed.
 */
#ifndef BL_BODY_COMBINE_COMPOSITE_H
#define BL_BODY_COMBINE_COMPOSITE_H

#include "body/body.h"

/* The bytes of a shape's scratch, rounded up so that more can follow it; 0 for NULL. */
static inline size_t bl_aligned_scratch(const bl_shape *shape)
{
    return shape != NULL ? (shape->scratch_bytes + 63) / 64 * 64 : 0;
}

/* A shape in some consecutive coordinates of a larger space; NULL stands for no constraint. */
typedef struct bl_member {
    const bl_shape *shape;
    size_t first;
} bl_member;

/* The points of `size` coordinates in both members, or NULL if neither has a shape. The second's
 * facet numbers, and only its, are `split` or more. */
const bl_shape *bl_shape_pair(bl_pool *pool, size_t size, bl_member first, bl_member second,
                              size_t split);

/* The slabs, which it does not copy. */
const bl_shape *bl_slab_shape(bl_pool *pool, const bl_slabs *slabs);

/* The whole of a region. Its `normal` oracle takes only BILLIARD_NO_FACET. */
const bl_shape *bl_region_shape(bl_pool *pool, const bl_region *region);

/* Gives a body with a frame, a region and parts its oracles in the user's coordinates, and counts
 * its faces. */
billiard_status bl_set_region_oracles(billiard_body *body, billiard_error *error);

#endif
