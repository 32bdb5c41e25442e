/* The widest vector of single-precision numbers, beside that of simd.h. */
#ifndef BL_KERNEL_SINGLE_H
#define BL_KERNEL_SINGLE_H

#include "kernel/simd.h"

#define SINGLE_LANES (2 * LANES)

typedef float singles __attribute__((vector_size(8 * LANES), may_alias));
typedef float half_singles __attribute__((vector_size(4 * LANES), may_alias));
typedef int32_t single_bits __attribute__((vector_size(8 * LANES)));

INLINE singles single_splat(double value) { return (float)value - (singles){0}; }
INLINE singles single_magnitude(singles a) { return (singles)((single_bits)a & INT32_MAX); }

INLINE single_bits single_lane_numbers(void)
{
    single_bits numbers = {0};
    UNROLLED
    for (int i = 0; i < SINGLE_LANES; i++) {
        numbers[i] = i;
    }
    return numbers;
}

/* Takes `yes` in the lanes where a < b. */
INLINE singles single_if_less(singles a, singles b, singles yes, singles no)
{
#if LANES == 8
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), no, yes);
#else
    single_bits where = a < b;
    return (singles)((where & (single_bits)yes) | (~where & (single_bits)no));
#endif
}

#if defined(X86) && defined(__FMA__) && LANES > 2
INLINE singles single_madd(singles a, singles b, singles c) { return X86(fmadd_ps)(a, b, c); }
#else
INLINE singles single_madd(singles a, singles b, singles c) { return a * b + c; }
#endif

#ifdef X86
INLINE singles single_least(singles a, singles b) { return X86(min_ps)(a, b); }
INLINE singles single_most(singles a, singles b) { return X86(max_ps)(a, b); }
#else
INLINE singles single_least(singles a, singles b) { return single_if_less(a, b, a, b); }
INLINE singles single_most(singles a, singles b) { return single_if_less(b, a, a, b); }
#endif

/* Good to about 12 bits. */
#if LANES == 8
INLINE singles single_reciprocal(singles a) { return _mm512_rcp14_ps(a); }
#else
INLINE singles single_reciprocal(singles a) { return 1 / a; }
#endif

INLINE vec most_of_pairs(vec a, vec b) { return (vec)single_most((singles)a, (singles)b); }

INLINE float single_lane_most(singles a)
{
    vec pairs = (vec)a;
    singles folded = (singles)FOLD(pairs, most_of_pairs);
    return folded[0] > folded[1] ? folded[0] : folded[1];
}

#endif
