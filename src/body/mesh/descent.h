/* Single rays and points against the tables of kernel/triangles.h, in the mesh's own coordinates.
 */
#ifndef BL_BODY_MESH_DESCENT_H
#define BL_BODY_MESH_DESCENT_H

#include "body/space.h"
#include "kernel/triangles.h"
#include <stdbool.h>

static inline bl_xyz bl_triangle_form(const bl_triangles *mesh, size_t triangle, size_t row)
{
    return bl_xyz_load(mesh->items[triangle].rows[row].form);
}

/* Descents pass over the triangles that have no area, whose barycentric forms are zero. */
static inline bool bl_can_be_hit(const bl_triangles *mesh, size_t triangle)
{
    const double *form = mesh->items[triangle].rows[0].form;
    return form[0] != 0 || form[1] != 0 || form[2] != 0;
}

/* The direction of the middle of a cell of the table. */
bl_xyz bl_cell_direction(const bl_triangles *mesh, size_t cell);

/* The triangle that the ray from the origin through p meets, by a descent from `start`. */
size_t bl_locate_from(const bl_triangles *mesh, bl_xyz p, size_t start);

/* The factor by which the body must grow to reach p, and the triangle that then holds it. */
double bl_mesh_gauge(const bl_triangles *mesh, bl_xyz p, size_t *triangle);

/* The time at which y + t w leaves the mesh, and the triangle there; -1 if y is plainly outside.
 * Whatever the rounding errors or the dents, a y in the body gets a point of the surface. */
double bl_mesh_exit(const bl_triangles *mesh, bl_xyz y, bl_xyz w, size_t *triangle);

#endif
