#include "linalg/metric.h"
#include "core/order.h"
#include "linalg/dense.h"
#include <math.h>
#include <string.h>

#define SPARSE_SHARE 0.08 /* Of non-zeros, below which skipping zeros beats the BLAS. */
#define SHIFT 1e-12       /* Keeps a Cholesky factorisation from breaking down. */
#define SOUND_PIVOT 1e-6  /* Of its diagonal entry. After a smaller pivot the fit is repeated. */
#define MOST_FITS 6
#define TICK_WORK 2000000000 /* Multiplications between reports. */

/* Large products are taken in bands of this many rows of n columns, with a report after each. */
static size_t band_rows(size_t n) { return TICK_WORK / (n * n + 1) + 1; }

static bl_matrix band(const bl_matrix *a, size_t first)
{
    bl_matrix some = *a;
    some.values = bl_row(a, first);
    some.rows = a->rows - first < band_rows(a->columns) ? a->rows - first : band_rows(a->columns);
    return some;
}

static bool is_sparse(const bl_matrix *rows)
{
    size_t entries = 0;
    for (size_t k = 0; k < rows->rows * rows->stride; k++) {
        entries += rows->values[k] != 0;
    }
    return (double)entries < SPARSE_SHARE * (double)(rows->rows * rows->columns);
}

bl_metric bl_metric_new(bl_pool *pool, const bl_matrix *rows, const bl_matrix *hessian,
                        const bl_progress *progress)
{
    size_t n = rows->columns;
    bl_metric metric = {.rows = rows, .sparse = is_sparse(rows), .hessian = hessian};
    metric.progress = progress;
    metric.axes = bl_matrix_zeros(pool, n, n);
    metric.image = bl_matrix_zeros(pool, rows->rows, n);
    metric.gram = bl_matrix_zeros(pool, n, n);
    metric.product = bl_matrix_zeros(pool, hessian != NULL || rows->rows > band_rows(n) ? n : 0, n);
    metric.work = BL_NEW(pool, double, n);
    for (size_t j = 0; j < n && !pool->failed; j++) {
        bl_row(&metric.axes, j)[j] = 1;
    }
    return metric;
}

static void multiply(bl_transpose op, const bl_matrix *a, const bl_matrix *b, double kept,
                     const bl_matrix *out)
{
    bl_gemm(op, BL_PLAIN, out->rows, out->columns, b->rows, 1, a->values, a->stride, b->values,
            b->stride, kept, out->values, out->stride);
}

static void multiply_sparse(const bl_matrix *rows, const bl_matrix *axes, const bl_matrix *image)
{
    size_t n = axes->rows;
    for (size_t i = 0; i < rows->rows; i++) {
        const double *row = bl_row(rows, i);
        double *out = bl_row(image, i);
        memset(out, 0, n * sizeof *out);
        for (size_t j = 0; j < n; j++) {
            if (row[j] != 0) {
                bl_along(n - j, out + j, row[j], bl_row(axes, j) + j, out + j);
            }
        }
    }
}

billiard_status bl_metric_map(bl_metric *metric, billiard_error *error)
{
    for (size_t first = 0; first < metric->rows->rows; first += band_rows(metric->axes.rows)) {
        bl_matrix rows = band(metric->rows, first);
        bl_matrix image = band(&metric->image, first);
        if (metric->sparse) {
            multiply_sparse(&rows, &metric->axes, &image);
        } else {
            multiply(BL_PLAIN, &rows, &metric->axes, 0, &image);
        }
        BL_TRY(bl_progress_tick(metric->progress, error));
    }
    return BILLIARD_OK;
}

billiard_status bl_metric_weigh(bl_metric *metric, const double *weights, billiard_error *error)
{
    bl_matrix used = metric->image;
    size_t n = used.columns;
    used.rows = 0;
    for (size_t i = 0; i < metric->image.rows; i++) {
        if (weights[i] != 0) {
            memmove(bl_row(&used, used.rows), bl_row(&used, i), n * sizeof(double));
            bl_scale(n, sqrt(weights[i]), bl_row(&used, used.rows++));
        }
    }
    for (size_t first = 0; first == 0 || first < used.rows; first += band_rows(n)) {
        bl_matrix some = band(&used, first);
        const bl_matrix *sum = first == 0 ? &metric->gram : &metric->product;
        bl_crossprod(some.rows, n, some.values, some.stride, sum->values, sum->stride);
        if (first > 0) {
            bl_along(bl_stored(sum), metric->gram.values, 1, sum->values, metric->gram.values);
        }
        BL_TRY(bl_progress_tick(metric->progress, error));
    }
    if (metric->hessian != NULL) {
        multiply(BL_PLAIN, metric->hessian, &metric->axes, 0, &metric->product);
        multiply(BL_TRANSPOSED, &metric->axes, &metric->product, 1, &metric->gram);
    }
    return BILLIARD_OK;
}

billiard_status bl_metric_rebase(bl_metric *metric, const bl_matrix *factor, billiard_error *error)
{
    size_t n = metric->axes.rows;
    for (size_t first = 0; first < n; first += band_rows(n)) {
        BL_TRY(bl_progress_tick(metric->progress, error));
        bl_matrix some = band(&metric->axes, first);
        /* The axes are upper triangular, and stay so. */
        bl_divide_lower(BL_TRANSPOSED, some.rows, n - first, bl_row(factor, first) + first,
                        factor->stride, some.values + first, some.stride);
    }
    return BILLIARD_OK;
}

/* Factors the sum, and returns its least pivot relative to the diagonal, or 0. */
static double factor(const bl_metric *metric)
{
    const bl_matrix *gram = &metric->gram;
    for (size_t j = 0; j < gram->rows; j++) {
        metric->work[j] = bl_row(gram, j)[j] *= 1 + SHIFT;
        if (!isnormal(metric->work[j])) {
            return 0;
        }
    }
    if (!bl_cholesky(gram->rows, gram->values, gram->stride)) {
        return 0;
    }
    double least = 1;
    for (size_t j = 0; j < gram->rows; j++) {
        double pivot = bl_row(gram, j)[j];
        least = bl_smaller(least, pivot * pivot / metric->work[j]);
    }
    return least;
}

billiard_status bl_metric_fit(bl_metric *metric, const double *weights, billiard_error *error)
{
    for (int fit = 0; fit < MOST_FITS; fit++) {
        BL_TRY(bl_metric_map(metric, error));
        BL_TRY(bl_metric_weigh(metric, weights, error));
        double least = factor(metric);
        if (least == 0) {
            break;
        }
        BL_TRY(bl_metric_rebase(metric, &metric->gram, error));
        if (least > SOUND_PIVOT) {
            return BILLIARD_OK;
        }
    }
    return bl_ill_conditioned(error, "find its centre");
}

double bl_metric_solve(const bl_metric *metric, double *vector)
{
    bl_combine(&metric->axes, vector, metric->work);
    bl_project(&metric->axes, metric->work, vector);
    return bl_dot(metric->axes.rows, metric->work, metric->work);
}

billiard_status bl_ill_conditioned(billiard_error *error, const char *task)
{
    return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                   "the polytope is too thin or too badly conditioned to %s in double precision",
                   task);
}
