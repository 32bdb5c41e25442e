/* Kernels for small symmetric matrices, stored in full. They work from the last row up, so that
 * what is left always starts at a whole vector. */
#ifndef BL_KERNEL_SYMMETRIC_H
#define BL_KERNEL_SYMMETRIC_H

#include "kernel/dense_loops.h"
#include <math.h>

/* Keeps the first `count` numbers of a row, times `factor`, clears the rest, and returns the sum of
 * their squares. */
INLINE double keep_head(double *row, size_t count, size_t length, double factor)
{
    static const double lane_values[BL_PAD] = {0, 1, 2, 3, 4, 5, 6, 7};
    vec squares = splat(0);
    for (size_t c = 0; c < length; c += LANES) {
        mask head = less(load(lane_values) + (double)c, splat((double)count));
        vec kept = choose(head, load(row + c), splat(0));
        store(row + c, kept * factor);
        squares = madd(kept, kept, squares);
    }
    return lane_sum(squares);
}

/* a -= u q' + q u', or only the first of these, in the leading block of this order. u is 0 from
 * `head` on. */
INLINE void subtract_outer(const bl_matrix *shared, size_t order, size_t head, const double *u,
                           const double *q, bool both)
{
    const bl_matrix a = *shared;
    for (size_t c = 0; c < order; c += LANES) {
        vec us = load(u + c);
        vec qs = load(q + c);
        for (size_t j = 0; j < (c < head ? order : head); j++) {
            vec rest = madd(splat(-u[j]), qs, load(bl_row(&a, j) + c));
            store(bl_row(&a, j) + c, both ? madd(splat(-q[j]), us, rest) : rest);
        }
    }
}

static bool factor(const bl_matrix *a, double shift, double *scales, double *work)
{
    for (size_t i = a->rows; i-- > 0;) {
        double *row = bl_row(a, i);
        double pivot = row[i] + shift;
        if (pivot <= shift / 2) {
            return false;
        }
        scales[i] = 1 / sqrt(pivot);
        for (size_t c = 0; c < i; c += LANES) {
            store(work + c, load(row + c));
        }
        keep_head(row, i, a->stride, 1 / pivot);
        subtract_outer(a, i, i, row, work, false);
    }
    return true;
}

static void reduce(const bl_matrix *factors, const double *scales, const bl_matrix *a, double *work)
{
    size_t order = a->rows;
    for (size_t i = order; i-- > 1;) {
        along(a->stride, bl_row(a, i), -bl_row(a, i)[i] / 2, bl_row(factors, i), work);
        subtract_outer(a, order, i, bl_row(factors, i), work, true);
    }
    for (size_t j = 0; j < order; j++) {
        for (size_t c = 0; c < order; c += LANES) {
            store(bl_row(a, j) + c, load(bl_row(a, j) + c) * load(scales + c) * scales[j]);
        }
    }
}

/* work = a u, in the leading block; two sums halve the wait. */
INLINE double multiply_block(const bl_matrix *a, size_t order, const double *u, double *work)
{
    vec form = splat(0);
    for (size_t c = 0; c < order; c += LANES) {
        vec sums[2] = {splat(0), splat(0)};
        for (size_t j = 0; j < order; j += 2) {
            sums[0] = madd(splat(u[j]), load(bl_row(a, j) + c), sums[0]);
            sums[1] = madd(splat(u[j + 1]), load(bl_row(a, j + 1) + c), sums[1]);
        }
        store(work + c, sums[0] + sums[1]);
        form = madd(sums[0] + sums[1], load(u + c), form);
    }
    return lane_sum(form);
}

static void tridiagonalise(const bl_matrix *a, double *diagonal, double *beside, double *work)
{
    for (size_t i = a->rows; i-- > 0;) {
        double *u = bl_row(a, i);
        diagonal[i] = u[i];
        beside[i] = i > 0 ? u[i - 1] : 0;
        double square = keep_head(u, i > 1 ? i : 0, a->stride, 1);
        if (square < 1e-200) {
            continue;
        }
        double last = beside[i];
        beside[i] = -copysign(sqrt(square), last);
        double weight = 1 / (square - last * beside[i]);
        u[i - 1] = last - beside[i];
        double form = multiply_block(a, i, u, work);
        for (size_t c = 0; c < i; c += LANES) {
            store(work + c, madd(splat(-form * weight / 2), load(u + c), load(work + c)) * weight);
        }
        subtract_outer(a, i, i, u, work, true);
        u[i] = weight;
    }
}

#endif
