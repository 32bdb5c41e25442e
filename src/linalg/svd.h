/* Principal axes. Like all that calls LAPACK, for preparation only. */
#ifndef BL_LINALG_SVD_H
#define BL_LINALG_SVD_H

#include "core/error.h"

/* Replaces the rows of the square a by its right singular vectors, and gives the falling values. */
billiard_status bl_principal_axes(size_t n, double *a, size_t stride, double *values,
                                  billiard_error *error);

#endif
