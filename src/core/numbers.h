/* Numerical conventions that the whole library shares. */
#ifndef BL_CORE_NUMBERS_H
#define BL_CORE_NUMBERS_H

#include <float.h>
#include <math.h>
#include <stddef.h>

/* The error that one operation may leave, as a share of the size of its terms. Tolerances for the
 * error of a computed value are multiples of this. */
#define BL_ROUNDING (4 * DBL_EPSILON)

/* Entry i of a fixed test vector, within [-1, 1]. The entries follow no pattern, so the vector is
 * neither parallel nor orthogonal to any that a real problem holds, and it takes no seed. */
static inline double bl_test_entry(size_t i) { return sin((double)i * (double)i + 1); }

#endif
