/* The vector loops of the dual simplex method. */
#ifndef BL_KERNEL_PIVOTING_H
#define BL_KERNEL_PIVOTING_H

#include "kernel/kernels.h"
#include "kernel/single.h"

#define PANEL_VECTORS (BL_PANEL / (2 * LANES))

static void combine_panels(const bl_panels *a, const double *x, double *out)
{
    const singles *entries = (const singles *)(const void *)a->values;
    for (size_t first = 0; first < a->columns; first += BL_PANEL) {
        singles sums[PANEL_VECTORS] = {0};
        for (size_t j = 0; j < a->rows; j++, entries += PANEL_VECTORS) {
            singles weight = single_splat(x[j]);
            UNROLLED
            for (size_t k = 0; k < PANEL_VECTORS; k++) {
                sums[k] = single_madd(entries[k], weight, sums[k]);
            }
        }
        UNROLLED
        for (size_t k = 0; k < PANEL_VECTORS; k++) {
            singles sum = sums[k];
            for (size_t half = 0, at = first + 2 * k * LANES; half < 2 && at < a->columns;
                 half++, at += LANES) {
                store(out + at, __builtin_convertvector(((half_singles *)&sum)[half], vec));
            }
        }
    }
}

INLINE void update_and_square_tile(const bl_matrix *a, size_t first, size_t vectors,
                                   const double *x, const double *y, double *squares)
{
    vec factors[8];
    vec sums[8];
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        factors[k] = -load(y + first + k * LANES);
        sums[k] = splat(0);
    }
    double *row = a->values + first;
    for (size_t i = 0, rows = a->rows, stride = a->stride; i < rows; i++, row += stride) {
        vec weight = splat(x[i]);
        UNROLLED
        for (size_t k = 0; k < vectors; k++) {
            vec entry = madd(weight, factors[k], load(row + k * LANES));
            store(row + k * LANES, entry);
            sums[k] = madd(entry, entry, sums[k]);
        }
    }
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        store(squares + first + k * LANES, sums[k]);
    }
}

static void update_and_square(const bl_matrix *a, const double *x, const double *y, double *squares)
{
    size_t first = 0;
    UNROLLED
    for (size_t vectors = 4; vectors > 0; vectors /= 2) {
        for (; first + vectors * LANES <= a->stride; first += vectors * LANES) {
            update_and_square_tile(a, first, vectors, x, y, squares);
        }
    }
}

static void dot_pair(size_t n, const double *x, const double *y, const double *z, double out[2])
{
    vec first = splat(0);
    vec second = splat(0);
    for (size_t i = 0; i < n; i += LANES) {
        first = madd(load(x + i), load(y + i), first);
        second = madd(load(x + i), load(z + i), second);
    }
    out[0] = lane_sum(first);
    out[1] = lane_sum(second);
}

static size_t furthest_outside(size_t count, const double *x, const double *lower,
                               const double *upper, const double *squares, double tolerance)
{
    vec furthest = splat(tolerance * tolerance);
    vec index = splat((double)count);
    vec indices = __builtin_convertvector((signed_bits)lane_numbers(), vec);
    for (size_t i = 0; i < count; i += LANES, indices += LANES) {
        vec over = load(x + i) - least(most(load(x + i), load(lower + i)), load(upper + i));
        vec square = over * over / most(load(squares + i), splat(1e-100));
        index = choose(less(furthest, square), indices, index);
        furthest = most(furthest, square);
    }
    mask behind = less(furthest, splat(lane_most(furthest)));
    return (size_t)-lane_most(-choose(behind, splat((double)count), index));
}

static size_t list_below(size_t count, const double *side, const double *x, double t,
                         const double *v, double margin, size_t *found)
{
    size_t listed = 0;
    for (size_t first = 0; first < count; first += 64) {
        uint64_t lanes = 0;
        for (size_t i = first; i < first + 64 && i < count; i += LANES) {
            vec sign = load(side + i);
            vec value = sign * madd(splat(t), load(v + i), load(x + i));
            lanes |= (uint64_t)mask_bits(less(value, margin * magnitude(sign))) << (i - first);
        }
        for (; lanes != 0; lanes &= lanes - 1) {
            found[listed++] = first + (size_t)__builtin_ctzll(lanes);
        }
    }
    return listed;
}

#endif
