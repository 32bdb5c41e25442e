/* Reading Fortran's arguments. */
#ifndef BL_LINALG_BLAS_ARGUMENTS_H
#define BL_LINALG_BLAS_ARGUMENTS_H

#include "linalg/blas/blas.h"

#include <stdbool.h>

/* Whether an option is this capital letter, in either case. */
static inline bool bl_is_letter(bl_letter option, char capital)
{
    return *option == capital || *option == capital - 'A' + 'a';
}

/* A count below zero means none. */
static inline size_t bl_count_of(bl_integer n) { return *n > 0 ? (size_t)*n : 0; }

/* x *= factor, for entries `step` apart. A factor of 0 clears them, whatever they held. */
void bl_rescale(size_t n, double factor, double *x, size_t step);

#endif
