/* From the coordinates of a walk to the points that a user sees. */
#ifndef BL_BODY_USER_POINTS_H
#define BL_BODY_USER_POINTS_H

#include "body/body.h"

/* The user's points, `x_stride` apart, for `count` points of the frame, `y_stride` apart. */
void bl_user_points(const billiard_body *body, const bl_frame *frame, size_t count, const double *y,
                    size_t y_stride, double *x, size_t x_stride);

#endif
