/* Kernels for vectors and dense matrices. */
#ifndef BL_KERNEL_DENSE_LOOPS_H
#define BL_KERNEL_DENSE_LOOPS_H

#include "kernel/kernels.h"
#include "kernel/simd.h"

/* A tile of the product fills the registers: 32 of them with AVX-512, otherwise 16. */
#define TILE_CHAINS (LANES == 8 ? 8 : 4)
#define TILE_VECTORS 3
#define LONE_VECTORS 8

static double dot(size_t n, const double *x, const double *y)
{
    vec sums[4] = {{0}};
    size_t i = 0;
    for (; i + 4 * LANES <= n; i += 4 * LANES) {
        UNROLLED
        for (size_t k = 0; k < 4; k++) {
            sums[k] = madd(load(x + i + k * LANES), load(y + i + k * LANES), sums[k]);
        }
    }
    for (; i + LANES <= n; i += LANES) {
        sums[0] = madd(load(x + i), load(y + i), sums[0]);
    }
    if (i < n) {
        sums[1] = madd(load_part(x + i, n - i), load_part(y + i, n - i), sums[1]);
    }
    return lane_sum((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

static void along(size_t n, const double *x, double t, const double *v, double *out)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        store(out + i, madd(splat(t), load(v + i), load(x + i)));
    }
    if (i < n) {
        store_part(out + i, n - i,
                   madd(splat(t), load_part(v + i, n - i), load_part(x + i, n - i)));
    }
}

static void scale(size_t n, double factor, double *x)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        store(x + i, load(x + i) * factor);
    }
    if (i < n) {
        store_part(x + i, n - i, load_part(x + i, n - i) * factor);
    }
}

static double largest(size_t n, const double *x)
{
    size_t whole = n / LANES * LANES;
    vec found = magnitude(load_part(x + whole, n - whole));
    for (size_t i = 0; i < whole; i += LANES) {
        found = most(found, magnitude(load(x + i)));
    }
    return lane_most(found);
}

static void multiply(size_t n, const double *x, const double *y, double *out)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        store(out + i, load(x + i) * load(y + i));
    }
    if (i < n) {
        store_part(out + i, n - i, load_part(x + i, n - i) * load_part(y + i, n - i));
    }
}

static void add_products(size_t n, const double *x, const double *y, double *sums)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        store(sums + i, madd(load(x + i), load(y + i), load(sums + i)));
    }
    if (i < n) {
        vec products = load_part(x + i, n - i) * load_part(y + i, n - i);
        store_part(sums + i, n - i, load_part(sums + i, n - i) + products);
    }
}

static void shift(size_t n, const double *origin, const double *low, const double *high, double *x)
{
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        vec sum = load(origin + i) + load(x + i);
        store(x + i, low == NULL ? sum : least(most(sum, load(low + i)), load(high + i)));
    }
    if (i < n) {
        vec sum = load_part(origin + i, n - i) + load_part(x + i, n - i);
        if (low != NULL) {
            sum = least(most(sum, load_part(low + i, n - i)), load_part(high + i, n - i));
        }
        store_part(x + i, n - i, sum);
    }
}

INLINE void project_rows(const bl_matrix *a, size_t first, size_t rows, const double *x,
                         double *out)
{
    vec sums[4] = {{0}};
    for (size_t i = 0; i < a->columns; i += LANES) {
        vec part = i + LANES <= a->columns ? load(x + i) : load_part(x + i, a->columns - i);
        UNROLLED
        for (size_t k = 0; k < rows; k++) {
            sums[k] = madd(load(bl_row(a, first + k) + i), part, sums[k]);
        }
    }
    UNROLLED
    for (size_t k = 0; k < rows; k++) {
        out[first + k] = lane_sum(sums[k]);
    }
}

static void project(const bl_matrix *a, const double *x, double *out)
{
    size_t row = 0;
    for (; row + 4 <= a->rows; row += 4) {
        project_rows(a, row, 4, x, out);
    }
    for (; row < a->rows; row++) {
        project_rows(a, row, 1, x, out);
    }
}

/* `vectors` vectors of columns, from `first` on, for `chains` chains. */
INLINE void combine_tile(const bl_matrix *a, size_t first, size_t vectors, size_t chains,
                         const double *const *x, double *const *out)
{
    vec sums[TILE_CHAINS * TILE_VECTORS];
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        UNROLLED
        for (size_t c = 0; c < chains; c++) {
            sums[c * vectors + k] = splat(0);
        }
    }
    const double *row = a->values + first;
    for (size_t j = 0; j < a->rows; j++, row += a->stride) {
        vec entries[LONE_VECTORS];
        UNROLLED
        for (size_t k = 0; k < vectors; k++) {
            entries[k] = load(row + k * LANES);
            /* The next tile's entries: no hardware prefetcher follows a long stride. */
            if (chains > 1 && k * LANES % BL_PAD == 0) {
                __builtin_prefetch(row + (vectors + k) * LANES, 0, 2);
            }
        }
        /* One chain's weight at a time, or 16 registers would not do. */
        UNROLLED
        for (size_t c = 0; c < chains; c++) {
            UNROLLED
            for (size_t k = 0; k < vectors; k++) {
                sums[c * vectors + k] = madd(splat(x[c][j]), entries[k], sums[c * vectors + k]);
            }
        }
    }
    size_t room = a->columns - first;
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        UNROLLED
        for (size_t c = 0; c < chains; c++) {
            if (k + 1 < vectors || (k + 1) * LANES <= room) {
                store(out[c] + first + k * LANES, sums[c * vectors + k]);
            } else {
                store_part(out[c] + first + k * LANES, room - k * LANES, sums[c * vectors + k]);
            }
        }
    }
}

INLINE void combine_chains(const bl_matrix *a, size_t widest, size_t chains, const double *const *x,
                           double *const *out)
{
    size_t vectors = (a->columns + LANES - 1) / LANES;
    size_t done = 0;
    for (; done + widest <= vectors; done += widest) {
        combine_tile(a, done * LANES, widest, chains, x, out);
    }
    /* One chain's sums wait on each other, so a narrow tile takes as long as a wide one. */
    if (chains == 1 && done + 7 == vectors) {
        combine_tile(a, done * LANES, 7, 1, x, out);
        return;
    }
    if (chains == 1 && done + 6 == vectors) {
        combine_tile(a, done * LANES, 6, 1, x, out);
        return;
    }
    if (chains == 1 && done + 5 == vectors) {
        combine_tile(a, done * LANES, 5, 1, x, out);
        return;
    }
    UNROLLED
    for (size_t width = 4; width > 0; width /= 2) {
        if (width < widest && done + width <= vectors) {
            combine_tile(a, done * LANES, width, chains, x, out);
            done += width;
        }
    }
}

static void combine(const bl_matrix *a, size_t count, const double *const *x, double *const *out)
{
    size_t done = 0;
    for (; done + TILE_CHAINS <= count; done += TILE_CHAINS) {
        combine_chains(a, TILE_VECTORS, TILE_CHAINS, x + done, out + done);
    }
    if (done + TILE_CHAINS / 2 <= count) {
        combine_chains(a, 4, TILE_CHAINS / 2, x + done, out + done);
        done += TILE_CHAINS / 2;
    }
    for (; done < count; done++) {
        combine_chains(a, LONE_VECTORS, 1, x + done, out + done);
    }
}

#endif
