/* Checking the size of a caller's numbers by their bit patterns, which order as the magnitudes do.
 * That raises no floating-point exception, even on a NaN. */
#ifndef BL_KERNEL_MAGNITUDES_H
#define BL_KERNEL_MAGNITUDES_H

#include "kernel/kernels.h"
#include "kernel/ray_kernels.h"
#include <string.h>

/* The bits without the sign. */
static inline uint64_t bl_magnitude_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits << 1;
}

static inline uint64_t bl_largest_bits_of_three(const double *x)
{
    uint64_t a = bl_magnitude_bits(x[0]);
    uint64_t b = bl_magnitude_bits(x[1]);
    uint64_t c = bl_magnitude_bits(x[2]);
    a = a > b ? a : b;
    return a > c ? a : c;
}

/* Whether any entry is NaN, or at least `limit` in size. */
static inline bool bl_any_reaches(size_t n, const double *x, double limit)
{
    return n == 3 ? bl_largest_bits_of_three(x) >= bl_magnitude_bits(limit)
                  : bl_kernel_variant(0)->rays->reaches(n, x, limit);
}

static inline bool bl_is_ordinary_direction(size_t n, const double *v)
{
    return !bl_any_reaches(n, v, BL_LONGEST_DIRECTION) &&
           ((n != 3 && bl_magnitude_bits(v[0]) >= bl_magnitude_bits(BL_SHORTEST_DIRECTION)) ||
            bl_any_reaches(n, v, BL_SHORTEST_DIRECTION));
}

#endif
