/* Kernels for random numbers, with one chain in each lane. */
#ifndef BL_KERNEL_RANDOM_H
#define BL_KERNEL_RANDOM_H

#include "kernel/elementary.h"
#include "kernel/kernels.h"

/* The top 52 bits of two 32-bit words, as the midpoint of one of 2^52 cells of the unit interval.
 */
INLINE vec unit_interval(bits high, bits low)
{
    bits word = high << 32 | (low & UINT32_MAX);
    return (vec)(word >> 12 | ONE_BITS) - (1 - 0x1p-53);
}

/* Philox4x32-10 (Salmon et al. 2011). A word is the low half of a lane, whatever the high half. */
INLINE void philox_block(uint64_t key, bits c0, bits c1, bits c2, bits c3, vec *first, vec *second)
{
    bits k0 = (bits){0} + key;
    bits k1 = (bits){0} + (key >> 32);
    UNROLLED
    for (unsigned long long round = 0; round < 10; round++) {
        bits p0 = widening_product(c0, 0xd2511f53);
        bits p1 = widening_product(c2, 0xcd9e8d57);
        c0 = p1 >> 32 ^ c1 ^ (k0 + round * 0x9e3779b9);
        c2 = p0 >> 32 ^ c3 ^ (k1 + round * 0xbb67ae85);
        c1 = p1;
        c3 = p0;
    }
    *first = unit_interval(c0, c1);
    *second = unit_interval(c2, c3);
}

INLINE void philox(const bl_stream *stream, size_t chain, uint64_t position, vec *first,
                   vec *second)
{
    bits zero = {0};
    bits chains = (lane_numbers() + (stream->first_chain + chain)) | (position >> 32 << 24);
    philox_block(stream->seed, chains, zero + position, zero + stream->step,
                 zero + (stream->step >> 32), first, second);
}

/* Fills `pairs` pairs of vectors for the chains from `chain` on, from `position` of the stream. */
static void uniform_pairs(const bl_stream *shared, size_t chain, uint64_t position, size_t pairs,
                          vec *out)
{
    bl_stream stream = *shared;
    size_t i = 0;
    /* Two at a time, to hide the latency of the rounds. */
    for (; i + 2 <= pairs; i += 2) {
        philox(&stream, chain, position + i, &out[2 * i], &out[2 * i + 1]);
        philox(&stream, chain, position + i + 1, &out[2 * i + 2], &out[2 * i + 3]);
    }
    if (i < pairs) {
        philox(&stream, chain, position + i, &out[2 * i], &out[2 * i + 1]);
    }
}

INLINE vec radius(vec u) { return root(minus_twice_log(u)); }

/* The Box-Muller transform, at the angle 2 pi (u - 1/2): Taylor series at a quarter, doubled twice.
 */
INLINE void polar(vec length, vec u, vec *x, vec *y)
{
    static const double sine_terms[] = {1,
                                        -1.0 / 6,
                                        1.0 / 120,
                                        -1.0 / 5040,
                                        1.0 / 362880,
                                        -1.0 / 39916800,
                                        1.0 / 6227020800,
                                        -1.0 / 1307674368000};
    static const double cosine_terms[] = {
        1,           -1.0 / 2,       1.0 / 24,        -1.0 / 720,
        1.0 / 40320, -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200};
    vec angle = (u - 0.5) * M_PI_2;
    vec sine = angle * polynomial(angle * angle, sine_terms, 8);
    vec cosine = polynomial(angle * angle, cosine_terms, 8);
    UNROLLED
    for (int doubling = 0; doubling < 2; doubling++) {
        vec twice = sine + sine;
        vec doubled = twice * cosine;
        cosine = madd(-twice, sine, splat(1));
        sine = doubled;
    }
    *x = length * cosine;
    *y = length * sine;
}

#define BATCH_PAIRS 32

static void random_numbers(bl_stream *stream, bool normal, size_t chains, size_t count, double *out,
                           size_t stride)
{
    vec batch[2 * BATCH_PAIRS];
    for (size_t chain = 0; chain < chains; chain += LANES) {
        for (size_t done = 0; done < count; done += 2 * BATCH_PAIRS) {
            size_t now = count - done < 2 * BATCH_PAIRS ? count - done : 2 * BATCH_PAIRS;
            size_t pairs = (now + 1) / 2;
            uniform_pairs(stream, chain, stream->position + done / 2, pairs, batch);
            /* Short loops let the processor overlap more of their long chains of operations. */
            for (size_t i = 0; normal && i < pairs; i++) {
                batch[2 * i] = radius(batch[2 * i]);
            }
            for (size_t i = 0; normal && i < pairs; i++) {
                polar(batch[2 * i], batch[2 * i + 1], &batch[2 * i], &batch[2 * i + 1]);
            }
            for (size_t lane = 0; lane < LANES && chain + lane < chains; lane++) {
                double *to = out + (chain + lane) * stride + done;
                _Pragma("GCC unroll 4") for (size_t i = 0; i < now; i++) { to[i] = batch[i][lane]; }
            }
        }
    }
    stream->position += (count + 1) / 2;
}

static void gaussians(size_t pairs, double *values)
{
    vec x;
    vec y;
    double *angles = values + pairs;
    size_t i = 0;
    for (; i + LANES <= pairs; i += LANES) {
        polar(radius(load(values + i)), load(angles + i), &x, &y);
        store(values + i, x);
        store(angles + i, y);
    }
    if (i < pairs) {
        vec u = most(load_part(values + i, pairs - i), splat(0x1p-1000));
        polar(radius(u), load_part(angles + i, pairs - i), &x, &y);
        store_part(values + i, pairs - i, x);
        store_part(angles + i, pairs - i, y);
    }
}

#endif
