#include "kernel/matrix.h"

#include "kernel/kernels.h"

#include <math.h>
#include <string.h>

/* Below this length a plain loop is done before a kernel is chosen. */
#define SHORT 8

bl_matrix bl_matrix_zeros(bl_pool *pool, size_t rows, size_t columns)
{
    size_t stride = bl_padded(columns);
    return (bl_matrix){rows, columns, stride, false,
                       bl_pool_take(pool, rows, stride * sizeof(double))};
}

bl_matrix bl_matrix_scalar(bl_pool *pool, size_t n, double value)
{
    bl_matrix a = {n, n, bl_padded(n), true, BL_NEW(pool, double, bl_padded(n))};
    for (size_t i = 0; a.values != NULL && i < n; i++) {
        a.values[i] = value;
    }
    return a;
}

bl_matrix bl_matrix_from(bl_pool *pool, size_t rows, size_t columns, const double *values,
                         size_t stride)
{
    bl_matrix a = bl_matrix_zeros(pool, rows, columns);
    for (size_t i = 0; !pool->failed && columns > 0 && i < rows; i++) {
        memcpy(bl_row(&a, i), values + i * stride, columns * sizeof *values);
    }
    return a;
}

bl_matrix bl_matrix_copy(bl_pool *pool, const bl_matrix *a)
{
    bl_matrix copy = *a;
    copy.values = BL_COPY(pool, double, a->values, bl_stored(a));
    return copy;
}

bl_matrix bl_matrix_dense(bl_pool *pool, const bl_matrix *a)
{
    if (!a->diagonal) {
        return bl_matrix_copy(pool, a);
    }
    bl_matrix dense = bl_matrix_zeros(pool, a->rows, a->columns);
    for (size_t i = 0; !pool->failed && i < a->rows; i++) {
        bl_row(&dense, i)[i] = a->values[i];
    }
    return dense;
}

bl_matrix bl_matrix_transposed(bl_pool *pool, const bl_matrix *a)
{
    if (a->diagonal) {
        return bl_matrix_copy(pool, a);
    }
    bl_matrix turned = bl_matrix_zeros(pool, a->columns, a->rows);
    /* In bands of rows, so that each cache line is written whole. */
    for (size_t band = 0; !pool->failed && band < a->rows; band += BL_PAD) {
        for (size_t j = 0; j < a->columns; j++) {
            for (size_t i = band; i < band + BL_PAD && i < a->rows; i++) {
                bl_row(&turned, j)[i] = bl_row(a, i)[j];
            }
        }
    }
    return turned;
}

void bl_combine_rows(const bl_matrix *a, size_t count, const double *x, size_t x_stride,
                     double *out, size_t out_stride)
{
    const bl_kernels *kernels = bl_kernel_variant(0);
    for (size_t first = 0; first < count; first += BL_BATCH_WIDTH) {
        size_t now = count - first < BL_BATCH_WIDTH ? count - first : BL_BATCH_WIDTH;
        const double *sources[BL_BATCH_WIDTH];
        double *targets[BL_BATCH_WIDTH];
        for (size_t i = 0; i < now; i++) {
            sources[i] = x + (first + i) * x_stride;
            targets[i] = out + (first + i) * out_stride;
            if (a->diagonal) {
                kernels->multiply(a->rows, sources[i], a->values, targets[i]);
            }
        }
        if (!a->diagonal) {
            kernels->combine(a, now, sources, targets);
        }
    }
}

bl_matrix bl_matrix_product(bl_pool *pool, const bl_matrix *a, const bl_matrix *b)
{
    bl_matrix product =
        a->diagonal ? bl_matrix_copy(pool, b) : bl_matrix_zeros(pool, a->rows, b->columns);
    if (pool->failed) {
        return product;
    }
    if (!a->diagonal) {
        bl_combine_rows(b, a->rows, a->values, a->stride, product.values, product.stride);
    } else if (b->diagonal) {
        bl_combine(b, a->values, product.values);
    } else {
        for (size_t i = 0; i < a->rows; i++) {
            bl_scale(product.columns, a->values[i], bl_row(&product, i));
        }
    }
    return product;
}

double bl_matrix_at(const bl_matrix *a, size_t row, size_t column)
{
    if (a->diagonal) {
        return row == column ? a->values[row] : 0;
    }
    return bl_row(a, row)[column];
}

size_t bl_count_entries(const bl_matrix *a)
{
    size_t entries = 0;
    for (size_t i = 0; i < bl_stored(a); i++) {
        entries += a->values[i] != 0;
    }
    return entries;
}

void bl_combine(const bl_matrix *a, const double *x, double *out)
{
    if (a->diagonal) {
        bl_kernel_variant(0)->multiply(a->rows, x, a->values, out);
    } else {
        bl_kernel_variant(0)->combine(a, 1, &x, &out);
    }
}

void bl_combine_few(const bl_matrix *a, const double *x, double *out)
{
    enum { CHUNK = 256 };
    const bl_kernels *kernels = bl_kernel_variant(0);
    size_t rows[CHUNK] = {0};
    memset(out, 0, a->columns * sizeof *out);
    for (size_t first = 0; first < a->rows; first += CHUNK) {
        size_t count = 0;
        size_t last = first + CHUNK < a->rows ? first + CHUNK : a->rows;
        for (size_t i = first; i < last; i++) {
            rows[count] = i;
            count += fabs(x[i]) > 0;
        }
        for (size_t k = 0; k < count; k++) {
            kernels->along(a->columns, out, x[rows[k]], bl_row(a, rows[k]), out);
        }
    }
}

void bl_project(const bl_matrix *a, const double *x, double *out)
{
    if (a->diagonal) {
        bl_combine(a, x, out);
    } else {
        bl_kernel_variant(0)->project(a, x, out);
    }
}

double bl_dot(size_t n, const double *x, const double *y)
{
    if (n >= SHORT) {
        return bl_kernel_variant(0)->dot(n, x, y);
    }
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += x[i] * y[i];
    }
    return sum;
}

void bl_along(size_t n, const double *x, double t, const double *v, double *out)
{
    if (n >= SHORT) {
        bl_kernel_variant(0)->along(n, x, t, v, out);
        return;
    }
    for (size_t i = 0; i < n; i++) {
        out[i] = x[i] + t * v[i];
    }
}

void bl_scale(size_t n, double factor, double *x)
{
    if (n >= SHORT) {
        bl_kernel_variant(0)->scale(n, factor, x);
        return;
    }
    for (size_t i = 0; i < n; i++) {
        x[i] *= factor;
    }
}

double bl_length(size_t n, const double *x)
{
    double largest = bl_kernel_variant(0)->largest(n, x);
    if (largest == 0 || (largest > 1e-140 && largest < 1e140)) {
        return sqrt(bl_dot(n, x, x));
    }
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += (x[i] / largest) * (x[i] / largest);
    }
    return largest * sqrt(sum);
}

double bl_normalise(size_t n, double *x)
{
    double length = bl_length(n, x);
    if (length > 1e-300) {
        bl_scale(n, 1 / length, x);
    } else if (length > 0) {
        bl_scale(n, 1e150, x);
        bl_scale(n, 1 / bl_length(n, x), x);
    }
    return length;
}
