/* A density in the coordinates of a frame, as its energy:
 * y' hessian y / 2 + slope . y - log_density(x). All zeros is the uniform density. */
#ifndef BL_DENSITY_TARGET_H
#define BL_DENSITY_TARGET_H

#include "body/body.h"
#include "core/archive.h"
#include "density/description.h"

typedef struct bl_target {
    bl_matrix hessian; /* No values if there is no Gaussian factor. */
    double *slope;     /* NULL if there is no exponential factor either. */
    billiard_function_fn log_density;
    void *data;
    const billiard_body *body; /* With the frame, maps a point for the callback. */
    const bl_frame *frame;
} bl_target;

/* The density in the frame's coordinates. It keeps both pointers. */
billiard_status bl_target_new(bl_pool *pool, const billiard_body *body, const bl_frame *frame,
                              const billiard_density *density, bl_target *target,
                              billiard_error *error);

/* The same without the built-in factors, which saved data holds and bl_get_factors() adds. */
bl_target bl_target_of_callback(const billiard_body *body, const bl_frame *frame,
                                const billiard_density *density);
void bl_put_factors(bl_writer *writer, const bl_target *target);
void bl_get_factors(bl_reader *reader, bl_pool *pool, bl_target *target);

static inline billiard_status bl_too_narrow(billiard_error *error)
{
    return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                   "the density is too narrow for double precision, beside the size of the body");
}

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
