/* A closed surface of triangles, and which of them meet. */
#ifndef BL_BODY_MESH_SURFACE_H
#define BL_BODY_MESH_SURFACE_H

#include "body/space.h"
#include "core/error.h"
#include "core/pool.h"

typedef struct bl_surface {
    size_t vertices, triangles;
    bl_xyz *points;       /* Of each vertex. */
    uint32_t *corners;    /* Three vertices for each triangle. */
    uint32_t *neighbours; /* For each corner, the triangle across the edge that faces it. */
} bl_surface;

/* A triangle with a repeated vertex keeps its number, but is no part of the surface. */
static inline bool bl_is_collapsed(const bl_surface *surface, size_t triangle)
{
    const uint32_t *c = surface->corners + 3 * triangle;
    return c[0] == c[1] || c[1] == c[2] || c[2] == c[0];
}

/* A corner of a triangle, counted round and round. */
static inline bl_xyz bl_corner(const bl_surface *surface, size_t triangle, size_t k)
{
    return surface->points[surface->corners[3 * triangle + k % 3]];
}

static inline bl_xyz bl_centroid(const bl_surface *surface, size_t triangle)
{
    bl_xyz sum = bl_xyz_along(bl_corner(surface, triangle, 0), 1, bl_corner(surface, triangle, 1));
    return bl_xyz_times(1.0 / 3, bl_xyz_along(sum, 1, bl_corner(surface, triangle, 2)));
}

/* The normal from which the corners run anticlockwise, with twice the area for its length. */
static inline bl_xyz bl_area_vector(const bl_surface *surface, size_t triangle)
{
    bl_xyz first = bl_corner(surface, triangle, 0);
    return bl_xyz_cross(bl_xyz_minus(bl_corner(surface, triangle, 1), first),
                        bl_xyz_minus(bl_corner(surface, triangle, 2), first));
}

/* Merges equal vertices, and those within `gap` of each other along a seam. Then finds the
 * neighbours and turns every triangle anticlockwise as seen from outside. Refuses triangles that
 * are not one closed surface, and names one of them. */
billiard_status bl_close_surface(bl_pool *pool, bl_surface *surface, double gap,
                                 billiard_error *error);

#endif
