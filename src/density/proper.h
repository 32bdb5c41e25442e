/* Densities on unbounded bodies. */
#ifndef BL_DENSITY_PROPER_H
#define BL_DENSITY_PROPER_H

#include "body/body.h"
#include "density/density.h"

/* Chains that get this far out in an unbounded body show that the density is improper. */
#define BL_RUNAWAY 1e30

/* Whether the quadratic factors alone are known to have a finite integral over the body. */
billiard_status bl_factors_are_proper(const billiard_body *body, const bl_density *density,
                                      bool *proper, billiard_error *error);

/* Refuses an empty body, and an unbounded one along which the density is known not to fall. */
billiard_status bl_check_proper(const billiard_body *body, const bl_density *density,
                                billiard_error *error);

/* Refuses the density, and names the largest entries of this direction. */
billiard_status bl_refuse_improper(const billiard_body *body, const double *direction,
                                   billiard_error *error);

/* Adds rows that bound an unbounded polyhedron, and that cut off a negligible share of its
 * boundary's mass. The density must be one proper Gaussian or exponential. */
billiard_status bl_add_window(bl_pool *pool, const billiard_body *body, const bl_density *density,
                              bl_rows *rows, billiard_error *error);

#endif
