/** @file
 * A truncated Gaussian for use inside your own Gibbs sampler.
 *
 * Between any two steps you may change the mean, the covariance or the bounds. Each step leaves the
 * law that is then set exactly invariant. Nothing is tuned, and no function but the constructor
 * allocates memory. An object belongs to one thread at a time. After a failed call it is as it was
 * before.
 */
#ifndef BILLIARD_GAUSSIAN_H
#define BILLIARD_GAUSSIAN_H

#include <billiard/polytope.h>
#include <gsl/gsl_rng.h>

BILLIARD_BEGIN

/** A Gaussian restricted to a polyhedron. */
typedef struct billiard_gaussian billiard_gaussian;

/**
 * Makes a standard Gaussian restricted to the given constraints, which may be unbounded. Free it
 * with billiard_gaussian_free(). The constraints are not analysed, so write an equation as a row or
 * a bound with equal sides, and not as two inequalities.
 */
BILLIARD_API billiard_status billiard_gaussian_new(billiard_gaussian **gaussian,
                                                   const billiard_polytope *constraints,
                                                   billiard_error *error);

/** Frees a Gaussian. */
BILLIARD_API void billiard_gaussian_free(billiard_gaussian *gaussian);

/** Sets the mean that the Gaussian has before it is restricted. */
BILLIARD_API billiard_status billiard_gaussian_set_mean(billiard_gaussian *gaussian,
                                                        const double *mean, billiard_error *error);

/** Sets the covariance, a dense matrix that must be symmetric and positive definite. */
BILLIARD_API billiard_status billiard_gaussian_set_covariance(billiard_gaussian *gaussian,
                                                              const double *covariance,
                                                              billiard_error *error);

/** Sets the covariance by its inverse, which must likewise be symmetric and positive definite. */
BILLIARD_API billiard_status billiard_gaussian_set_precision(billiard_gaussian *gaussian,
                                                             const double *precision,
                                                             billiard_error *error);

/**
 * Sets the bounds of the variables. They are read as those of billiard_polytope are, except that a
 * NULL array leaves those bounds as they were. Equal bounds fix a variable, and the others are then
 * drawn given its value. Fails with BILLIARD_ERROR_EMPTY if a lower bound is above its upper one.
 */
BILLIARD_API billiard_status billiard_gaussian_set_bounds(billiard_gaussian *gaussian,
                                                          const double *lower, const double *upper,
                                                          billiard_error *error);

/** Sets the sides of the rows, as billiard_gaussian_set_bounds() sets those of the variables. */
BILLIARD_API billiard_status billiard_gaussian_set_row_bounds(billiard_gaussian *gaussian,
                                                              const double *lower,
                                                              const double *upper,
                                                              billiard_error *error);

/**
 * Replaces `point` by the next state of a Markov chain that keeps the restricted Gaussian. The
 * point must satisfy the constraints, or the call fails with BILLIARD_ERROR_OUTSIDE. The object
 * holds no state of the chain, so one object can move any number of points in turn.
 */
BILLIARD_API billiard_status billiard_gaussian_step(billiard_gaussian *gaussian, const gsl_rng *rng,
                                                    double *point, billiard_error *error);

BILLIARD_END

#endif
