#include "walk/target.h"

#include <math.h>
#include <string.h>

double bl_target_gradient(const bl_target *target, size_t dimension, const double *y,
                          double *gradient)
{
    if (target->slope == NULL) {
        return 0;
    }
    if (target->hessian.values == NULL) {
        memcpy(gradient, target->slope, dimension * sizeof *gradient);
        return bl_dot(dimension, gradient, y);
    }
    bl_combine(&target->hessian, y, gradient);
    double energy = bl_dot(dimension, gradient, y) / 2 + bl_dot(dimension, target->slope, y);
    bl_along(dimension, gradient, 1, target->slope, gradient);
    return energy;
}

billiard_status bl_target_call(const bl_target *target, const double *y, double *x, double *energy,
                               billiard_error *error)
{
    double value = 0;
    if (target->log_density != NULL) {
        value = NAN;
        bl_user_points(target->body, target->frame, 1, y, 0, x, 0);
        int result = target->log_density(target->data, x, &value);
        if (result != 0) {
            return BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the log-density callback returned %d",
                           result);
        }
    }
    if (isnan(value) || value == INFINITY) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the log-density callback gave %s",
                       isnan(value) ? "NaN" : "infinity");
    }
    *energy = -value;
    return BILLIARD_OK;
}
