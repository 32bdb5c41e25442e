/* A centre and axes that suit a shape, from its casts alone. */
#ifndef BL_BODY_AXIS_FIT_H
#define BL_BODY_AXIS_FIT_H

#include "body/shape.h"

typedef struct bl_axis_fit {
    double *centre;  /* Strictly inside. */
    bl_matrix axes;  /* Square; each row is about half a chord through the centre. */
    bl_matrix duals; /* Row i times axis j is 1 if i = j, and otherwise 0. */
} bl_axis_fit;

/* Improves a fit, in place and valid at every cast, until the centre about halves each chord.
 * Dense axes also turn until each is parallel to the boundary at the nearer end of the others,
 * which makes an ellipsoid a ball. Fails with BILLIARD_ERROR_UNBOUNDED, and no message, on an
 * endless chord. */
billiard_status bl_fit_axes(bl_axis_fit *fit, const bl_shape *shape, billiard_error *error);

#endif
