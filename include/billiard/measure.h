/** @file
 * Volume, surface area, facet shares and means, each to a requested standard error.
 *
 * Measure is Euclidean within the affine hull. Each function fails as billiard_plan_new() does.
 * A standard error that is not positive gives
 * BILLIARD_ERROR_ARGUMENT, one that would take more than about a day BILLIARD_ERROR_LIMIT, and
 * chains that do not mix BILLIARD_NOT_CONVERGED.
 */
#ifndef BILLIARD_MEASURE_H
#define BILLIARD_MEASURE_H

#include <billiard/sampler.h>

BILLIARD_BEGIN

/** A value with its standard error, which is 0 for a closed form. */
typedef struct billiard_estimate {
    double value;          /**< The estimate. */
    double standard_error; /**< Its standard error. */
    uint64_t seed;         /**< The seed of the call, also a fresh one. */
    uint64_t reserved[1];  /**< Room to grow. */
} billiard_estimate;

/** A body's size, or the integral of a density over it. What was not computed has the value NAN. */
typedef struct billiard_measures {
    billiard_estimate log_volume; /**< Natural logarithm; 0 for a point. */
    billiard_estimate log_area;   /**< Natural logarithm; -INFINITY for a point. */
    /** Natural logarithm of the integral of the density's factors as they are written, with no
     * normalising constant. With no density it is the log volume. */
    billiard_estimate log_integral;
    /** Natural logarithm of the body's probability, if the factors multiply to a proper Gaussian
     * within its affine hull; otherwise NAN. */
    billiard_estimate log_probability;
} billiard_measures;

/**
 * Finds the log volume and log area, each to `standard_error` or better. If `options` has a
 * density, it finds the density's log integral and the body's log probability in their place. It
 * also takes the seed, threads and progress of `options`, and each `first_chain` gives an
 * independent estimate. It chooses its own walks and chains, and refuses `facets` and `starts`.
 */
BILLIARD_API billiard_status billiard_measure(const billiard_body *body, double standard_error,
                                              const billiard_options *options,
                                              billiard_measures *measures, billiard_error *error);

/** Finds each face's share of the area: `facet_numbers` entries (see billiard_info). Takes
 * `options` as billiard_mean() does. */
BILLIARD_API billiard_status billiard_facet_shares(const billiard_body *body, double standard_error,
                                                   const billiard_options *options,
                                                   billiard_estimate *shares,
                                                   billiard_error *error);

/**
 * Finds the mean of a finite function, called on the calling thread, over the boundary or the
 * interior. An indicator gives a subset's relative measure. Takes `options` as a sampler does, with
 * the density. The standard error comes from the scatter of the chains, so it runs 64 by default
 * and never fewer than 16. It refuses `starts`.
 */
BILLIARD_API billiard_status billiard_mean(const billiard_body *body, billiard_domain domain,
                                           billiard_function_fn function, void *data,
                                           double standard_error, const billiard_options *options,
                                           billiard_estimate *mean, billiard_error *error);

BILLIARD_END

#endif
