/* A density in the coordinates of a rounded body, as its energy:
 * y' hessian y / 2 + slope . y - log_density(x). All zeros is the uniform density. */
#ifndef BL_WALK_TARGET_H
#define BL_WALK_TARGET_H

#include "walk/rounded/rounded_body.h"
#include <billiard/sampler.h>

typedef struct bl_target {
    bl_matrix hessian; /* No values if there is no Gaussian factor. */
    double *slope;     /* NULL if there is no exponential factor either. */
    billiard_function_fn log_density;
    void *data;
    const billiard_body *body; /* With the frame, maps a point for the callback. */
    const bl_frame *frame;
} bl_target;

static inline bool bl_target_is_uniform(const bl_target *target)
{
    return target->slope == NULL && target->log_density == NULL;
}

/* Writes the gradient of the two built-in factors' energy, and returns that energy. */
double bl_target_gradient(const bl_target *target, size_t dimension, const double *y,
                          double *gradient);

/* The callback's energy, which may be INFINITY. `x` is room for the user's point. */
billiard_status bl_target_call(const bl_target *target, const double *y, double *x, double *energy,
                               billiard_error *error);

#endif
