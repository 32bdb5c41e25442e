/* Solids of two or three dimensions whose boundary is tiled by segments or by triangles. */
#ifndef BL_BODY_EXACT_TILED_SOLID_H
#define BL_BODY_EXACT_TILED_SOLID_H

#include "body/exact/solid.h"
#include "body/mesh/mesh_shape.h"

typedef struct bl_tile {
    bl_xyz corner;
    bl_xyz edges[2]; /* To the second corner, and from there to the third; 0 in a segment. */
    size_t facet;
} bl_tile;

typedef struct bl_tiling {
    size_t dimension, count;
    bl_xyz centre; /* Strictly inside. */
    bl_tile *tiles;
    bl_xyz *normals; /* Of each tile: inward, and of unit length. */
} bl_tiling;

/* Keeps the tiling's arrays. NULL if the pool fails. */
const bl_solid *bl_tiled_solid(bl_pool *pool, const bl_tiling *tiling);

/* The triangles of a mesh that can be hit; check `pool->failed`. */
bl_tiling bl_tile_mesh(bl_pool *pool, const bl_mesh_shape *mesh);

#endif
