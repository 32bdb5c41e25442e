/* A convex mesh behind the table of oracles. */
#ifndef BL_BODY_MESH_MESH_SHAPE_H
#define BL_BODY_MESH_MESH_SHAPE_H

#include "body/mesh/mesh_tables.h"
#include "body/shape.h"

typedef struct bl_mesh_shape {
    bl_shape shape;
    bl_triangles tables;
    bl_surface surface; /* In the user's coordinates, and without its neighbours. */
    const struct bl_kernels *kernels;
    double least[3], most[3]; /* The sides of its box that hold a triangle; otherwise infinite. */
} bl_mesh_shape;

/* The mesh in the user's coordinates, within a body's optional bounds; NULL if the pool fails. */
const bl_shape *bl_mesh_shape_new(bl_pool *pool, const bl_triangles *tables,
                                  const bl_surface *surface, const double *least,
                                  const double *most);

/* The mesh in the coordinates of its tables, where walks run; likewise. */
const bl_shape *bl_round_mesh_new(bl_pool *pool, const bl_triangles *tables);

/* The shape as a mesh in the user's coordinates, or NULL if it is none. */
const bl_mesh_shape *bl_as_mesh(const bl_shape *shape);

#endif
