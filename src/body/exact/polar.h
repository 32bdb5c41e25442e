/* A polytope of two or three dimensions by its polar points: it is the set of y with p . y <= 1 for
 * each of them. */
#ifndef BL_BODY_EXACT_POLAR_H
#define BL_BODY_EXACT_POLAR_H

#include "body/exact/tiled_solid.h"

typedef struct bl_pole {
    bl_xyz point;
    bl_xyz normal; /* Of its face: inward, of any length, and in the coordinates of the tiles. */
    size_t facet;
} bl_pole;

typedef struct bl_polar {
    size_t dimension, count;
    bl_pole *poles; /* No two are equal, and they surround the origin about evenly. */
    bl_xyz centre;  /* y is at centre + axes y in the coordinates of the tiles. */
    double axes[3][3];
} bl_polar;

/* Takes the tiles' coordinates to be the user's at full dimension, and otherwise those of the
 * body's frame, which must be ready. Check `pool->failed`. */
bl_polar bl_polar_of(bl_pool *pool, const billiard_body *body);

/* Tiles the boundary, with arrays from `kept`. There are no tiles if the faces cannot be found. */
billiard_status bl_tile_polytope(bl_pool *kept, const bl_polar *polar, bl_tiling *tiling,
                                 billiard_error *error);

#endif
