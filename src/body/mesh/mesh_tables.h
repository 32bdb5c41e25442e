/* Making the tables of kernel/triangles.h from a closed surface that is about as round as the unit
 * ball and has the origin well inside. */
#ifndef BL_BODY_MESH_MESH_TABLES_H
#define BL_BODY_MESH_MESH_TABLES_H

#include "body/mesh/descent.h"
#include "body/mesh/surface.h"

/* A triangle's height over its longest edge; negative if it faces the origin. */
double bl_triangle_height(const bl_surface *surface, size_t triangle);

/* Each triangle's plane, as form . p = 1. It is zero for a triangle that faces the origin or is too
 * thin to have one. Check `pool->failed`. */
bl_xyz *bl_surface_planes(bl_pool *pool, const bl_surface *surface);

/* Fills all but the normals, the map and the tolerances. Triangles without a plane are never hit.
 */
billiard_status bl_make_tables(bl_pool *pool, const bl_surface *surface, const bl_xyz *planes,
                               bl_triangles *mesh, billiard_error *error);

#endif
