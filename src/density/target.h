/* A density in the coordinates of a frame, as its energy:
 * y' hessian y / 2 + slope . y + the general factors at x.
 * All zeros is the uniform density. */
#ifndef BL_DENSITY_TARGET_H
#define BL_DENSITY_TARGET_H

#include "body/body.h"
#include "core/archive.h"
#include "density/density.h"

typedef struct bl_target {
    bl_matrix hessian;         /* No values if there is no Gaussian factor. */
    double *slope;             /* NULL if there is no exponential factor either. */
    const bl_density *general; /* NULL unless it has powers or a callback. */
    const billiard_body *body; /* With the frame, maps a point for those. */
    const bl_frame *frame;
} bl_target;

/* The density in the frame's coordinates. It keeps all three pointers. */
billiard_status bl_target_new(bl_pool *pool, const billiard_body *body, const bl_frame *frame,
                              const bl_density *density, bl_target *target, billiard_error *error);

/* The same without the quadratic factors, which saved data holds and bl_get_factors() adds. */
bl_target bl_target_of_general(const billiard_body *body, const bl_frame *frame,
                               const bl_density *density);
void bl_put_factors(bl_writer *writer, const bl_target *target);
void bl_get_factors(bl_reader *reader, bl_pool *pool, bl_target *target);

static inline billiard_status bl_too_narrow(billiard_error *error)
{
    return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                   "the density is too narrow for double precision, beside the size of the body");
}

static inline bool bl_target_has_general(const bl_target *target)
{
    return target->general != NULL;
}

static inline bl_target bl_target_quadratic_part(const bl_target *target)
{
    bl_target part = *target;
    part.general = NULL;
    return part;
}

static inline bool bl_target_is_uniform(const bl_target *target)
{
    return target->slope == NULL && target->general == NULL;
}

/* Writes the gradient of the quadratic factors' energy, and returns that energy. */
double bl_target_gradient(const bl_target *target, size_t dimension, const double *y,
                          double *gradient);

/* Whether there are general factors, and they have gradients. */
static inline bool bl_target_has_gradients(const bl_target *target)
{
    return target->general != NULL &&
           (!bl_density_has_callback(target->general) || target->general->callback.has_gradients);
}

/* Whether some of its factors, and whether all of them, have a gradient that can steer a flight. */
static inline bool bl_target_has_field(const bl_target *target)
{
    return target->slope != NULL || bl_target_has_gradients(target);
}

static inline bool bl_target_is_smooth(const bl_target *target)
{
    return target->general == NULL || bl_target_has_gradients(target);
}

/* The general factors' energies, which may be INFINITY, at the rows of y. `facets` is NULL, or
 * has the face that each is on. `x` is room for the user's points. Unless `gradients` is NULL, it
 * gets those in the user's variables. */
billiard_status bl_target_call(const bl_target *target, const bl_matrix *y, const size_t *facets,
                               double *x, double *energies, double *gradients,
                               billiard_error *error);

#endif
