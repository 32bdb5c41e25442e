/* Cones and frustums about the first axis. */
#ifndef BL_BODY_BASIC_CONE_H
#define BL_BODY_BASIC_CONE_H

#include "body/shape.h"

/* The faces of cones, cylinders and capsules. */
enum { BL_WALL, BL_LOWER_CAP, BL_UPPER_CAP, BL_TUBE_FACES };

/* The outline of a solid of revolution: its radius goes linearly from one end to the other. */
typedef struct bl_profile {
    double ends[2], radii[2];
} bl_profile;

/* Turns a uniform number into a share of the way from the lower end to the upper one, with a
 * density in proportion to radius^(power - 1). */
double bl_profile_quantile(const bl_profile *profile, double power, double u);

/* Gives a body the flat faces |x[0]| <= half; check `body->pool.failed`. */
void bl_set_flat_caps(billiard_body *body, double half);

/* The profile of the shape, or NULL if it is no cone. */
const bl_profile *bl_as_cone(const bl_shape *shape);

#endif
