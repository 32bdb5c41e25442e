/* Each row is divided by its distance from the centre, and the tableau says how fast each row
 * outside the basis changes along each edge. Steps are long where those rates are small, so rows
 * are exchanged for as long as that lowers their sum of squares. */
#include "rounding/edges.h"
#include "core/order.h"
#include "linalg/dense.h"
#include <math.h>

#define BUDGET 4e9 /* In multiplications. */
#define LEAST_PIVOT 0.1
#define LEAST_GAIN 0.05

typedef struct basis {
    bl_matrix axes, rates; /* A row for each edge. */
    bl_matrix gram, cubed; /* rates' rates, and rates times that. */
} basis;

/* The exchange that gains most; false if none is worth making. */
static bool choose(const basis *b, size_t *edge, size_t *row)
{
    const bl_matrix *t = &b->rates;
    bl_crossprod(t->rows, t->columns, t->values, t->stride, b->gram.values, b->gram.stride);
    bl_gemm(BL_PLAIN, BL_PLAIN, t->rows, t->columns, t->columns, 1, t->values, t->stride,
            b->gram.values, b->gram.stride, 0, b->cubed.values, b->cubed.stride);
    double best = LEAST_GAIN;
    for (size_t k = 0; k < t->rows; k++) {
        double along = 1 + bl_dot(t->columns, bl_row(t, k), bl_row(t, k));
        for (size_t i = 0; i < t->columns; i++) {
            double pivot = bl_row(t, k)[i];
            if (fabs(pivot) > LEAST_PIVOT) {
                double across = 1 + bl_row(&b->gram, i)[i];
                double gain = 2 + (2 * bl_row(&b->cubed, k)[i] - along * across / pivot) / pivot;
                if (gain > best) {
                    best = gain;
                    *edge = k;
                    *row = i;
                }
            }
        }
    }
    return best > LEAST_GAIN;
}

static void exchange(const basis *b, size_t edge, size_t row)
{
    double *rates = bl_row(&b->rates, edge), *axis = bl_row(&b->axes, edge);
    double factor = 1 / rates[row];
    rates[row] = 1;
    bl_scale(b->rates.columns, factor, rates);
    bl_scale(b->axes.columns, factor, axis);
    for (size_t k = 0; k < b->axes.rows; k++) {
        if (k != edge) {
            double *other = bl_row(&b->rates, k), rate = other[row];
            other[row] = 0;
            bl_along(b->rates.columns, other, -rate, rates, other);
            bl_along(b->axes.columns, bl_row(&b->axes, k), -rate, axis, bl_row(&b->axes, k));
        }
    }
}

static billiard_status find(bl_pool *pool, bl_pool *work, const bl_slabs *slabs, bl_matrix *axes,
                            billiard_error *error)
{
    size_t m = slabs->normals.rows, d = slabs->normals.columns;
    bl_matrix columns = bl_matrix_transposed(work, &slabs->normals);
    for (size_t k = 0; !work->failed && k < d; k++) {
        for (size_t i = 0; i < m; i++) {
            bl_row(&columns, k)[i] /= bl_smaller(slabs->upper[i], -slabs->lower[i]);
        }
    }
    BL_TRY(work->failed ? BL_NO_MEMORY(error)
                        : bl_reduce_to_basis(d, m, columns.values, columns.stride, error));
    basis b = {bl_matrix_from(pool, d, d, columns.values, columns.stride),
               bl_matrix_from(work, d, m - d, columns.values + d, columns.stride),
               bl_matrix_zeros(work, m - d, m - d), bl_matrix_zeros(work, d, m - d)};
    if (pool->failed || work->failed) {
        return BL_NO_MEMORY(error);
    }
    size_t edge = 0, row = 0;
    size_t exchanges = m > d ? (size_t)(BUDGET / (double)(d * (2 * (m - d) * (m - d) + d))) : 0;
    for (; exchanges > 0 && choose(&b, &edge, &row); exchanges--) {
        exchange(&b, edge, row);
    }
    *axes = b.axes;
    return BILLIARD_OK;
}

billiard_status bl_find_edges(bl_pool *pool, const bl_slabs *slabs, bl_matrix *axes,
                              billiard_error *error)
{
    bl_pool work = {0};
    billiard_status status = find(pool, &work, slabs, axes, error);
    bl_pool_free(&work);
    return status;
}
