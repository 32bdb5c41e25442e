/* Describing a body in three dimensions as planes and quadrics, for the kernels that trace rays. */
#ifndef BL_BODY_ANALYTIC_H
#define BL_BODY_ANALYTIC_H

#include "body/shape.h"
#include "kernel/ray_kernels.h"

/* How a shape of up to three coordinates u lies in a body: u = matrix (x - centre) + offset. */
struct bl_wall_map {
    double matrix[3][3], offset[3];
    size_t first_facet;
    bl_analytic *analytic; /* Takes the walls. */
};

/* The `list_walls` oracle of any shape: false if it has none, or the shape is too large. */
bool bl_list_walls(const bl_shape *shape, const bl_wall_map *map);

/* The map to weights (u - centre). `weights` has at most three rows, and `centre` may be NULL. */
bl_wall_map bl_wall_map_then(const bl_wall_map *map, const bl_matrix *weights,
                             const double *centre);

/* Adds a wall in the coordinates u. Only a capsule has a `half`. False if the kernels cannot take
 * it. */
bool bl_add_wall(const bl_wall_map *map, bl_wall_kind kind, double half, size_t facet);

/* The analytic form of a finished body, or NULL if it cannot be described so. Check `pool.failed`.
 */
const bl_analytic *bl_analytic_new(billiard_body *body);

#endif
