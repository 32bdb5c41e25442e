/* Triangular factors on the library's own kernels, for code that may not allocate or lock. */
#ifndef BL_DENSITY_TRIANGULAR_H
#define BL_DENSITY_TRIANGULAR_H

#include "core/error.h"
#include "core/numbers.h"
#include "kernel/matrix.h"

/* In a matrix scaled to a diagonal of ones: mirrored entries that differ by more than the first,
 * and an eigenvalue below minus the second, are the user's error and not rounding. */
#define BL_MOST_ASYMMETRY 1e-9
#define BL_INDEFINITE 1e-9

/* Refuses a dense matrix of order n that is not finite or not symmetric, by this name. */
billiard_status bl_check_symmetric(const char *name, const double *a, size_t n,
                                   billiard_error *error);

/* Writes the upper triangular r with r' r = a, for a symmetric a. Returns the order
 * of the largest leading block that is positive definite. `work` holds BL_PAD of its rows. */
size_t bl_factor_upper(const double *a, size_t stride, const bl_matrix *r, double *work);

/* Writes the inverse of the upper triangular r. */
void bl_invert_upper(const bl_matrix *r, const bl_matrix *inverse);

/* The share of a diagonal entry below which rounding hides a part of a matrix of order n. */
static inline double bl_unseen(size_t n) { return BL_ROUNDING * (double)n; }

/* Writes the inverse of that factor of a. False if a is singular to within rounding, or indefinite,
 * or if `scratch` fails. */
bool bl_invert_factor(bl_pool *scratch, const double *a, size_t stride, const bl_matrix *inverse);

#endif
