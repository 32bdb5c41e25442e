#include "linalg/metric.h"
#include "core/order.h"
#include "linalg/dense.h"
#include <math.h>
#include <string.h>

#define SPARSE_SHARE 0.08 /* Of non-zeros, below which skipping zeros beats the BLAS. */
#define SHIFT 1e-12       /* Keeps a Cholesky factorisation from breaking down. */
#define SOUND_PIVOT 1e-6  /* Of its diagonal entry. After a smaller pivot the fit is repeated. */
#define MOST_FITS 6

static bool is_sparse(const bl_matrix *rows)
{
    size_t entries = 0;
    for (size_t k = 0; k < rows->rows * rows->stride; k++) {
        entries += rows->values[k] != 0;
    }
    return (double)entries < SPARSE_SHARE * (double)(rows->rows * rows->columns);
}

bl_metric bl_metric_new(bl_pool *pool, const bl_matrix *rows, const bl_matrix *hessian)
{
    size_t n = rows->columns;
    bl_metric metric = {.rows = rows, .sparse = is_sparse(rows), .hessian = hessian};
    metric.axes = bl_matrix_zeros(pool, n, n);
    metric.image = bl_matrix_zeros(pool, rows->rows, n);
    metric.gram = bl_matrix_zeros(pool, n, n);
    metric.product = bl_matrix_zeros(pool, hessian != NULL ? n : 0, n);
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

void bl_metric_map(bl_metric *metric)
{
    size_t n = metric->axes.rows;
    if (!metric->sparse) {
        multiply(BL_PLAIN, metric->rows, &metric->axes, 0, &metric->image);
        return;
    }
    for (size_t i = 0; i < metric->rows->rows; i++) {
        const double *row = bl_row(metric->rows, i);
        double *out = bl_row(&metric->image, i);
        memset(out, 0, n * sizeof *out);
        for (size_t j = 0; j < n; j++) {
            if (row[j] != 0) {
                bl_along(n - j, out + j, row[j], bl_row(&metric->axes, j) + j, out + j);
            }
        }
    }
}

void bl_metric_weigh(bl_metric *metric, const double *weights)
{
    const bl_matrix *image = &metric->image;
    size_t used = 0;
    for (size_t i = 0; i < image->rows; i++) {
        if (weights[i] != 0) {
            memmove(bl_row(image, used), bl_row(image, i), image->columns * sizeof(double));
            bl_scale(image->columns, sqrt(weights[i]), bl_row(image, used++));
        }
    }
    bl_crossprod(used, image->columns, image->values, image->stride, metric->gram.values,
                 metric->gram.stride);
    if (metric->hessian != NULL) {
        multiply(BL_PLAIN, metric->hessian, &metric->axes, 0, &metric->product);
        multiply(BL_TRANSPOSED, &metric->axes, &metric->product, 1, &metric->gram);
    }
}

void bl_metric_rebase(bl_metric *metric, const bl_matrix *factor)
{
    size_t n = metric->axes.rows;
    bl_divide_lower(BL_TRANSPOSED, n, n, factor->values, factor->stride, metric->axes.values,
                    metric->axes.stride);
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

bool bl_metric_fit(bl_metric *metric, const double *weights)
{
    for (int fit = 0; fit < MOST_FITS; fit++) {
        bl_metric_map(metric);
        bl_metric_weigh(metric, weights);
        double least = factor(metric);
        if (least == 0) {
            return false;
        }
        bl_metric_rebase(metric, &metric->gram);
        if (least > SOUND_PIVOT) {
            return true;
        }
    }
    return false;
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
