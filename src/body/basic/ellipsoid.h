/* Bodies whose region is the unit ball. */
#ifndef BL_BODY_BASIC_ELLIPSOID_H
#define BL_BODY_BASIC_ELLIPSOID_H

#include "body/body.h"

/* The logarithm of the mean of |u / semi| over the unit vectors u. */
double bl_log_mean_stretch(size_t n, const double *semi);

/* Sets the volume, area and aspect ratio of a body whose frame maps the unit ball onto it. */
billiard_status bl_measure_ellipsoid(billiard_body *body, billiard_error *error);

#endif
