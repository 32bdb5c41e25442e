/* The mean and covariance of a polyhedron, by expectation propagation: rounding without a walk. */
#ifndef BL_ROUNDING_MOMENTS_H
#define BL_ROUNDING_MOMENTS_H

#include "rounding/barrier.h"

/* Approximates the law on the slabs with density exp(-y' hessian y / 2 - slope . y) as
 * centre + z' axes for standard z. Either `hessian` or `slope` may be NULL, the origin is strictly
 * inside, and so is the centre. The target may be far narrower than the slabs or centred outside.
 */
billiard_status bl_fit_moments(bl_pool *pool, const bl_slabs *slabs, const bl_matrix *hessian,
                               const double *slope, const bl_progress *progress, double *centre,
                               bl_matrix *axes, billiard_error *error);

/* The same from a barrier that is centred: it moves the point to the mean and the metric's axes to
 * the spread. Scratch comes from `pool`. */
billiard_status bl_propagate(bl_pool *pool, bl_barrier *barrier, billiard_error *error);

#endif
