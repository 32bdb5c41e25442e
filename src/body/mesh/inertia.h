/* Coordinates in which the solid within a closed surface is round. */
#ifndef BL_BODY_MESH_INERTIA_H
#define BL_BODY_MESH_INERTIA_H

#include "body/mesh/surface.h"

/* x = centre + axes y, and y = map (x - centre). Both matrices are lower triangular. */
typedef struct bl_inertia {
    bl_xyz centre;
    double axes[3][3], map[3][3];
} bl_inertia;

/* Finds the coordinates in which the solid has the centroid and the covariance of the unit ball,
 * starting from the box from `low` to `high`, and writes each vertex in them to `round`. */
billiard_status bl_find_inertia(const bl_surface *surface, bl_xyz low, bl_xyz high,
                                bl_inertia *inertia, bl_xyz *round, billiard_error *error);

#endif
