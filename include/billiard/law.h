/** @file
 * Random directions about a normal, drawn from the caller's generator, and their densities. A
 * normal may have any non-zero length, and a direction has unit length.
 */
#ifndef BILLIARD_LAW_H
#define BILLIARD_LAW_H

#include <billiard/oracle.h>
#include <gsl/gsl_rng.h>

BILLIARD_BEGIN

/** A law of directions about a normal, with phi the angle between them. */
typedef enum billiard_law {
    BILLIARD_COSINE = 0,           /**< Density proportional to cos phi, on the normal's side. */
    BILLIARD_UNIFORM = 1,          /**< Uniform on the normal's side. */
    BILLIARD_COSINE_TWO_SIDED = 2, /**< Density proportional to |cos phi|. */
    BILLIARD_UNIFORM_TWO_SIDED = 3 /**< Uniform on the whole sphere. */
} billiard_law;

/** Draws `direction`, which must not overlap `normal`, from a law in `n` dimensions. */
BILLIARD_API billiard_status billiard_direction(const gsl_rng *rng, billiard_law law, size_t n,
                                                const double *normal, double *direction,
                                                billiard_error *error);

/** Does billiard_direction() with BILLIARD_COSINE. */
BILLIARD_API billiard_status billiard_cosine_direction(const gsl_rng *rng, size_t n,
                                                       const double *normal, double *direction,
                                                       billiard_error *error);

/**
 * Does billiard_direction() within the affine hull of `body`, about a normal from
 * billiard_body_normal(). Fails with BILLIARD_ERROR_UNSUPPORTED if the body is a point. Alone among
 * these calls it allocates, and only for a polytope with equations and hundreds of variables;
 * billiard_body_bounce() does not.
 */
BILLIARD_API billiard_status billiard_body_direction(const billiard_body *body, const gsl_rng *rng,
                                                     billiard_law law, const double *normal,
                                                     double *direction, billiard_error *error);

/**
 * Finds the logarithm of the cosine law's density at `direction`, per unit area of the unit sphere
 * in `n` dimensions. It is -INFINITY behind the normal.
 */
BILLIARD_API billiard_status billiard_cosine_log_density(size_t n, const double *normal,
                                                         const double *direction,
                                                         double *log_density,
                                                         billiard_error *error);

/**
 * Finds the logarithm of the density, per unit area, of one stochastic billiard step between two
 * distinct boundary points with their inward normals. It is -INFINITY if no step joins them.
 */
BILLIARD_API billiard_status billiard_step_log_density(const billiard_body *body,
                                                       const double *from,
                                                       const double *from_normal, const double *to,
                                                       const double *to_normal, double *log_density,
                                                       billiard_error *error);

BILLIARD_END

#endif
