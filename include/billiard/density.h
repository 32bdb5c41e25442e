/** @file
 * Densities to draw from and to integrate.
 *
 * A density is the product of the factors that you give, in your own variables. It need not be
 * normalised. It is taken by volume inside a body and by area on its boundary.
 */
#ifndef BILLIARD_DENSITY_H
#define BILLIARD_DENSITY_H

#include <billiard/status.h>

BILLIARD_BEGIN

/** Sets `value` to a function at `x` and returns 0, or returns anything else to fail. */
typedef int (*billiard_function_fn)(void *data, const double *x, double *value);

/**
 * Sets `values` to the logarithm of a density at each of `count` points, which are the rows of `x`.
 * Unless `gradients` is NULL, it also sets its rows to the gradients of that logarithm, wherever
 * the density is not zero. Returns 0, or anything else to fail.
 */
typedef int (*billiard_batch_fn)(void *data, size_t count, const double *x, double *values,
                                 double *gradients);

/** A matrix with a column for each variable, stored as the rows of a billiard_polytope are. */
typedef struct billiard_matrix {
    size_t rows;           /**< The number of rows; 0 if the matrix is not given. */
    const double *values;  /**< All the entries, or the non-zeros, row by row. */
    const size_t *starts;  /**< If sparse: `rows + 1` offsets into `values`. */
    const size_t *columns; /**< If sparse: each value's column; repeats add up. */
} billiard_matrix;

/** The factors of a density. Those that are left zero are absent. */
typedef struct billiard_density {
    size_t size;        /**< `sizeof(billiard_density)`. */
    const double *rate; /**< The factor `exp(-rate . x)`. */

    /** A Gaussian's mean, by default the origin. Its spread is given by one of `covariance`,
     * `deviations` and `precision`. */
    const double *mean;
    /** The covariance matrix. If it is singular, the draws lie in the flat that it spans. */
    const double *covariance;
    /** The standard deviation of each variable. INFINITY leaves a variable out. */
    const double *deviations;

    /** The logarithm of any factor, or -INFINITY where it is zero. Several threads may call it at
     * once. */
    billiard_function_fn log_density;
    void *data; /**< Passed to the callback. It must outlast the plan and its samplers. */

    /** The inverse of the covariance, with both triangles. It may be singular. */
    billiard_matrix precision;

    /** Each row is a combination of variables that was measured with an independent normal error.
     */
    billiard_matrix measured;
    const double *measured_values;     /**< What each measurement gave. */
    const double *measured_deviations; /**< The standard deviation of each; may be INFINITY. */

    /** Positive parameters `a` of the factor `x[0]^(a[0] - 1) x[1]^(a[1] - 1) ...`. It is zero
     * where a variable whose parameter is not 1 is negative. */
    const double *dirichlet;

    /** In place of `log_density`: a callback that takes many points at once. */
    billiard_batch_fn log_densities;
    /** Whether `log_densities` can give gradients, which makes sampling far faster. */
    bool has_gradients;
    /** A promise that the density has no separate modes, as a log-concave one has none. Warm-up
     * then does not search for them inside the body, which saves most of its calls. */
    bool has_one_mode;
} billiard_density;

BILLIARD_END

#endif
