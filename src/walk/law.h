/* Draws from a caller's generator. Every loop is bounded, so none hangs on a generator that keeps
 * returning its extreme values. */
#ifndef BL_WALK_LAW_H
#define BL_WALK_LAW_H

#include "kernel/ray_kernels.h"
#include <billiard/law.h>
#include <math.h>

/* A generator with fewer values than this is called more than once for a uniform number. */
#define BL_FINE_GENERATOR (1UL << 29)

double bl_rng_refined_uniform(const gsl_rng *rng);

/* In the open unit interval. */
static inline double bl_rng_uniform(const gsl_rng *rng)
{
    if (rng->type->max < BL_FINE_GENERATOR) {
        return bl_rng_refined_uniform(rng);
    }
    double u = rng->type->get_double(rng->state);
    return u > 0 ? u : 0x1p-40;
}

/* Each integer below `count` is equally likely, however few values the generator has. */
uint64_t bl_rng_below(const gsl_rng *rng, uint64_t count);

bl_spatial_law bl_law_in_space(billiard_law law);

/* billiard_body_direction() with the scratch of the body's shape, so that it never allocates. */
billiard_status bl_body_direction(const billiard_body *body, const gsl_rng *rng, billiard_law law,
                                  const double *normal, double *direction, void *scratch,
                                  billiard_error *error);

/* Fills `out` with standard normal numbers, and returns one more. */
double bl_rng_gaussians(const gsl_rng *rng, size_t count, double *out);

/* The length of two standard normal numbers is Rayleigh, and a standard normal vector with that for
 * its component along a normal has a direction from the cosine law. */
static inline double bl_rayleigh(double component, double extra)
{
    return sqrt(component * component + extra * extra);
}

/* Turns a standard normal vector to the cosine law about a unit normal. */
static inline void bl_lean(size_t n, const double *normal, double extra, double *g)
{
    double component = bl_dot(n, g, normal);
    bl_along(n, g, bl_rayleigh(component, extra) - component, normal, g);
}

#endif
