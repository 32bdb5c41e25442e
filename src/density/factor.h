/* The table of factors. Each kind has a file, and density.c does everything by looping over them.
 */
#ifndef BL_DENSITY_FACTOR_H
#define BL_DENSITY_FACTOR_H

#include "density/density.h"

typedef struct bl_factor {
    /* Checks and copies the factor if it is given, and adds it to the fingerprint. */
    billiard_status (*read)(bl_pool *pool, const billiard_density *given, bl_density *density,
                            billiard_error *error);

    /* The rest are for quadratic factors, may be NULL, and do nothing if the factor is absent. */

    /* Returns the energy and adds its gradient, given x and x - mean. */
    double (*energy)(const bl_density *density, const double *x, const double *offset,
                     double *gradient, double *work);
    /* The Hessian in y, where x = origin + y' axes; no values if there is none. */
    bl_matrix (*hessian)(bl_pool *pool, const bl_density *density, const bl_matrix *axes);
    /* Adds the Hessian in x to `sum`. A covariance or a precision comes first, and sets it. */
    void (*add_sparse_hessian)(bl_pool *pool, const bl_density *density, bl_sparse *sum);
} bl_factor;

extern const bl_factor bl_covariance_factor, bl_precision_factor, bl_measurement_factor;

/* Adds an array to the fingerprint, unless it is NULL. Stored files depend on these numbers, and on
 * the first four being added in this order. */
typedef enum bl_density_field {
    BL_RATE_FIELD = 0,
    BL_MEAN_FIELD = 1,
    BL_DEVIATIONS_FIELD = 2,
    BL_COVARIANCE_FIELD = 3,
    BL_PRECISION_FIELD = 4,
    BL_MEASURED_FIELD = 5,
    BL_DIRICHLET_FIELD = 6
} bl_density_field;
void bl_fingerprint_field(bl_density *density, bl_density_field field, const double *values,
                          size_t count);

/* Checks and copies a matrix, and adds it to the fingerprint. */
billiard_status bl_read_matrix(bl_pool *pool, const char *name, bl_density_field field,
                               const billiard_matrix *given, bl_density *density, bl_sparse *matrix,
                               billiard_error *error);

/* a axes', as a dense matrix; check `pool->failed`. */
bl_matrix bl_sparse_on_axes(bl_pool *pool, const bl_sparse *a, const bl_matrix *axes);

/* a a'; check `pool->failed`. */
bl_matrix bl_gram_of_rows(bl_pool *pool, const bl_matrix *a);

/* a b + c, where c may have no rows; check `pool->failed`. */
bl_sparse bl_sparse_multiply_add(bl_pool *pool, const bl_sparse *a, const bl_sparse *b,
                                 const bl_sparse *c);

#endif
