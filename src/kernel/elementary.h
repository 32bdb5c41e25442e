/* Polynomials, logarithms and exponentials of vectors, good to a few units in the last place. */
#ifndef BL_KERNEL_ELEMENTARY_H
#define BL_KERNEL_ELEMENTARY_H

#include "kernel/simd.h"
#include <math.h>

#define ONE_BITS 0x3ff0000000000000ULL

/* Even and odd terms apart, which halves the latency. `count` is even. */
INLINE vec polynomial(vec x, const double *terms, size_t count)
{
    vec square = x * x;
    vec even = splat(terms[count - 2]);
    vec odd = splat(terms[count - 1]);
    UNROLLED
    for (size_t i = count - 2; i > 0; i -= 2) {
        even = madd(even, square, splat(terms[i - 2]));
        odd = madd(odd, square, splat(terms[i - 1]));
    }
    return madd(odd, x, even);
}

/* -2 log u for a positive normal number, by log m = 2 atanh((m - 1) / (m + 1)) for a mantissa
 * within sqrt 2 of 1. */
INLINE vec minus_twice_log(vec u)
{
    static const double atanh_terms[] = {1,        1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,
                                         1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19};
    bits exponent = ((bits)u + (ONE_BITS - (bits)splat(M_SQRT1_2))) >> 52;
    vec mantissa = (vec)((bits)u - (exponent << 52) + ONE_BITS);
    vec power = (vec)(exponent | (bits)splat(0x1p52)) - (0x1p52 + 1023);
    vec s = (mantissa - 1) / (mantissa + 1);
    return madd(-4 * s, polynomial(s * s, atanh_terms, 10), power * (-2 * M_LN2));
}

/* exp(-x) for x >= 0, but never less than about 1e-300. */
INLINE vec decay(vec x)
{
    static const double terms[] = {1,
                                   1,
                                   1.0 / 2,
                                   1.0 / 6,
                                   1.0 / 24,
                                   1.0 / 120,
                                   1.0 / 720,
                                   1.0 / 5040,
                                   1.0 / 40320,
                                   1.0 / 362880,
                                   1.0 / 3628800,
                                   1.0 / 39916800,
                                   1.0 / 479001600,
                                   1.0 / 6227020800};
    x = least(x, splat(690));
    /* Adding 2^52 rounds to a whole number, and leaves that in the lowest bits. */
    vec shifted = madd(x, splat(M_LOG2E), splat(0x1p52));
    vec rest = madd(shifted - 0x1p52, splat(M_LN2), -x);
    return (vec)((bits)polynomial(rest, terms, 14) - ((bits)shifted << 52));
}

#endif
