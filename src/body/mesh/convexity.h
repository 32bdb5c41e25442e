/* Telling a dent in a mesh from the rounding of its vertices. */
#ifndef BL_BODY_MESH_CONVEXITY_H
#define BL_BODY_MESH_CONVEXITY_H

#include "body/mesh/mesh_tables.h"

/* Refuses a surface that lies more than `forgiven` below its convex hull, and names the deepest
 * triangle. Otherwise it sets `depth` to the share of the width by which the surface may fall short
 * of convex, and replaces the `planes` of slivers that rounding has tilted by those of the hull. */
billiard_status bl_check_convexity(const bl_surface *surface, double forgiven, bl_xyz *planes,
                                   double *depth, billiard_error *error);

#endif
