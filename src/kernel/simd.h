/* The widest vector of the instruction set being compiled for. Only this file names one. */
#ifndef BL_KERNEL_SIMD_H
#define BL_KERNEL_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))
/* For loops whose counts are known after inlining. Asked in any other way, clang unrolls before
 * that.
 */
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

#if defined(__AVX512F__)
#define LANES 8
#define X86(name) _mm512_##name
#elif defined(__AVX2__)
#define LANES 4
#define X86(name) _mm256_##name
#elif defined(__SSE2__)
#define LANES 2
#define X86(name) _mm_##name
#else
#define LANES 2
#endif

#ifdef X86
#include <immintrin.h>
#endif

typedef double vec __attribute__((vector_size(8 * LANES)));
typedef unsigned long long bits __attribute__((vector_size(8 * LANES)));
typedef long long signed_bits __attribute__((vector_size(8 * LANES)));
typedef vec loose_vec __attribute__((aligned(8)));

INLINE vec load(const double *from) { return *(const loose_vec *)from; }
INLINE void store(double *to, vec value) { *(loose_vec *)to = value; }
INLINE vec splat(double value) { return value - (vec){0}; }
INLINE vec magnitude(vec a) { return (vec)((bits)a & (~0ULL >> 1)); }

INLINE bits lane_numbers(void)
{
    bits numbers = {0};
    UNROLLED
    for (unsigned i = 0; i < LANES; i++) {
        numbers[i] = i;
    }
    return numbers;
}

/* `mask` is the result of a comparison; `choose` takes `yes` where it holds. The `_part` functions
 * touch only the first `count` < LANES numbers, and load zeros beyond. */
#if LANES == 8
typedef __mmask8 mask;
INLINE mask less(vec a, vec b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
INLINE vec choose(mask where, vec yes, vec no) { return _mm512_mask_blend_pd(where, no, yes); }
INLINE mask first_lanes(size_t count) { return (mask)((1U << count) - 1); }
INLINE vec load_part(const double *from, size_t count)
{
    return _mm512_maskz_loadu_pd(first_lanes(count), from);
}
INLINE void store_part(double *to, size_t count, vec value)
{
    _mm512_mask_storeu_pd(to, first_lanes(count), value);
}
#else
typedef bits mask;
INLINE mask less(vec a, vec b) { return (mask)(a < b); }
#if LANES == 4
INLINE vec choose(mask where, vec yes, vec no) { return _mm256_blendv_pd(no, yes, (vec)where); }
INLINE __m256i first_lanes(size_t count)
{
    return (__m256i)((signed_bits)lane_numbers() < (long long)count);
}
INLINE vec load_part(const double *from, size_t count)
{
    return _mm256_maskload_pd(from, first_lanes(count));
}
INLINE void store_part(double *to, size_t count, vec value)
{
    _mm256_maskstore_pd(to, first_lanes(count), value);
}
#else
INLINE vec choose(mask where, vec yes, vec no)
{
    return (vec)((where & (bits)yes) | (~where & (bits)no));
}
INLINE vec load_part(const double *from, size_t count) { return (vec){count > 0 ? *from : 0, 0}; }
INLINE void store_part(double *to, size_t count, vec value)
{
    if (count > 0) {
        *to = value[0];
    }
}
#endif
#endif

/* One bit for each lane where the mask holds. */
INLINE unsigned mask_bits(mask where)
{
#if LANES == 8
    return where;
#elif defined(X86)
    return (unsigned)X86(movemask_pd)((vec)where);
#else
    return (unsigned)((where[0] & 1) | (where[1] & 2));
#endif
}

INLINE bits load_words(const uint64_t *from)
{
    bits words;
    __builtin_memcpy(&words, from, sizeof words);
    return words;
}

INLINE void store_words(uint64_t *to, bits words) { __builtin_memcpy(to, &words, sizeof words); }

/* a b + c, fused where the processor can. */
#if defined(X86) && defined(__FMA__) && LANES > 2
INLINE vec madd(vec a, vec b, vec c) { return X86(fmadd_pd)(a, b, c); }
#elif defined(__aarch64__)
#include <arm_neon.h>
INLINE vec madd(vec a, vec b, vec c) { return vfmaq_f64(c, a, b); }
#else
INLINE vec madd(vec a, vec b, vec c) { return a * b + c; }
#endif

/* `widening_product` multiplies the low 32 bits of each lane. */
#ifdef X86
INLINE vec least(vec a, vec b) { return X86(min_pd)(a, b); }
INLINE vec most(vec a, vec b) { return X86(max_pd)(a, b); }
INLINE vec root(vec a) { return X86(sqrt_pd)(a); }
INLINE bits widening_product(bits a, uint32_t b)
{
    return (bits)X86(mul_epu32)((signed_bits)a, (signed_bits){0} + b);
}
#else
INLINE vec least(vec a, vec b) { return choose(less(a, b), a, b); }
INLINE vec most(vec a, vec b) { return choose(less(b, a), a, b); }
INLINE vec root(vec a) { return (vec){__builtin_sqrt(a[0]), __builtin_sqrt(a[1])}; }
INLINE bits widening_product(bits a, uint32_t b) { return (a & UINT32_MAX) * b; }
#endif

/* Folds the lanes of `a` with `operation`, leaving the result in each. */
#if LANES == 8
#define FOLD(a, operation)                                                                         \
    ((a) = operation(a, __builtin_shufflevector(a, a, 4, 5, 6, 7, 0, 1, 2, 3)),                    \
     (a) = operation(a, __builtin_shufflevector(a, a, 2, 3, 0, 1, 6, 7, 4, 5)),                    \
     operation(a, __builtin_shufflevector(a, a, 1, 0, 3, 2, 5, 4, 7, 6)))
#elif LANES == 4
#define FOLD(a, operation)                                                                         \
    ((a) = operation(a, __builtin_shufflevector(a, a, 2, 3, 0, 1)),                                \
     operation(a, __builtin_shufflevector(a, a, 1, 0, 3, 2)))
#else
#define FOLD(a, operation) operation(a, ((vec){(a)[1], (a)[0]}))
#endif

INLINE vec plus(vec a, vec b) { return a + b; }
INLINE double lane_sum(vec a) { return FOLD(a, plus)[0]; }
INLINE double lane_most(vec a) { return FOLD(a, most)[0]; }

#endif
