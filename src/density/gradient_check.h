/* A wrong gradient cannot make the draws wrong, but it makes them slow, so the user is told. */
#ifndef BL_DENSITY_GRADIENT_CHECK_H
#define BL_DENSITY_GRADIENT_CHECK_H

#include "density/target.h"

/* Compares the callback's gradient with differences of its values, at the first few of some points
 * of the frame that are `stride` apart. Fails with BILLIARD_ERROR_CALLBACK, and names a variable,
 * if they disagree at all of them. */
billiard_status bl_check_gradient(const bl_target *target, const double *points, size_t stride,
                                  billiard_error *error);

#endif
