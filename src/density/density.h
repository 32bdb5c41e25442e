/* A density in the user's variables: checked, copied, and split into factors behind one table. Its
 * energy is minus its logarithm. A NULL density is uniform. */
#ifndef BL_DENSITY_DENSITY_H
#define BL_DENSITY_DENSITY_H

#include "core/error.h"
#include "kernel/matrix.h"
#include "linalg/sparse.h"
#include "presolve/rows.h"
#include <billiard/density.h>

/* Slopes and curvatures below this keep every energy below BL_FAR. */
#define BL_STEEPEST 1e90

/* The caller's function, in either of its forms. */
typedef struct bl_callback {
    billiard_function_fn single;
    billiard_batch_fn batch;
    bool has_gradients, has_one_mode;
    void *data;
} bl_callback;

/* An absent factor has NULL for its array, or a matrix with no rows. */
typedef struct bl_density {
    size_t variables;
    uint64_t fingerprint; /* Of the built-in factors as they were given; 0 if there are none. */

    /* It comes from a plan of format 1, which kept the built-in factors only in the coordinates of
     * its walk. Nothing else here is then set, but for the callback. */
    bool is_incomplete;

    /* The quadratic factors, with their energies. */
    double *rate;         /* rate . x */
    bl_rows measurements; /* The sum of (row i . x - lower[i])^2 / 2. Deviations are such rows. */
    double *mean;         /* Of the next two; never NULL. */
    bl_sparse precision;  /* (x - mean)' precision (x - mean) / 2 */
    bl_matrix whitening;  /* From a covariance: |(x - mean)' whitening|^2 / 2 */
    double *deviations;   /* The roots of the diagonal of that covariance. */
    bl_rows flat;         /* Equations that a singular covariance imposes. */

    /* The general factors. */
    double *powers; /* Minus the sum of powers[j] log x[j]. Each is above -1. */
    bl_callback callback;
} bl_density;

/* Checks `given`, which has the size of today's struct or is NULL, and copies it into the pool.
 * Sets `density` to NULL if it is uniform. */
billiard_status bl_read_density(bl_pool *pool, const billiard_density *given, size_t variables,
                                const bl_density **density, billiard_error *error);

/* The callback of `given`, which may be NULL. */
bl_callback bl_callback_of(const billiard_density *given);

static inline bool bl_callback_is_given(const bl_callback *callback)
{
    return callback->single != NULL || callback->batch != NULL;
}

static inline bool bl_density_has_callback(const bl_density *density)
{
    return density != NULL && bl_callback_is_given(&density->callback);
}

/* Whether any factor is a Gaussian. */
static inline bool bl_density_curves(const bl_density *density)
{
    return density != NULL && (density->measurements.count > 0 || density->precision.rows > 0 ||
                               density->whitening.rows > 0);
}

/* Whether any factor is a Gaussian or an exponential. */
static inline bool bl_density_has_quadratic(const bl_density *density)
{
    return bl_density_curves(density) || (density != NULL && density->rate != NULL);
}

/* Whether every factor is a Gaussian or an exponential. */
static inline bool bl_density_is_quadratic(const bl_density *density)
{
    return density == NULL ||
           (density->powers == NULL && !bl_callback_is_given(&density->callback));
}

static inline bool bl_density_is_log_concave(const bl_density *density)
{
    bool is_concave = !bl_density_has_callback(density);
    for (size_t j = 0; density != NULL && density->powers != NULL && j < density->variables; j++) {
        is_concave = is_concave && density->powers[j] >= 0;
    }
    return is_concave;
}

/* Returns the energy of the quadratic factors at x, and writes its gradient. `work` holds 3 numbers
 * for each variable. */
double bl_density_quadratic(const bl_density *density, const double *x, double *gradient,
                            double *work);

/* The Hessian of the energy of the quadratic factors in y, where x = origin + y' axes. It is
 * diagonal where it can be. Check `pool->failed`. */
bl_matrix bl_density_hessian(bl_pool *pool, const bl_density *density, const bl_matrix *axes);

/* That Hessian in the user's variables, without the entries that are only rounding errors. Check
 * `pool->failed`. */
bl_sparse bl_density_sparse_hessian(bl_pool *pool, const bl_density *density);

#endif
