#include "body/frame.h"

#include "linalg/dense.h"

#include <math.h>

#define BAND 192 /* Rows of a product between reports. */
#define MOST_REFINEMENTS 6
#define REFINED 1e-12 /* The error in the map times the axes, at which it is left alone. */

static billiard_status refuse_singular(billiard_error *error)
{
    return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "the body is too flat for double precision");
}

static billiard_status derive_diagonal(bl_pool *pool, bl_frame *frame, billiard_error *error)
{
    size_t n = frame->axes.rows;
    frame->basis = bl_matrix_scalar(pool, n, 1);
    frame->inverse = bl_matrix_scalar(pool, n, 1);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < n; i++) {
        if (!isnormal(frame->axes.values[i])) {
            return refuse_singular(error);
        }
        frame->inverse.values[i] /= frame->axes.values[i];
        frame->log_volume += log(fabs(frame->axes.values[i]));
    }
    return BILLIARD_OK;
}

/* Reflections leave rounding errors where a fixed variable should have zeros. */
static void clear_fixed_variables(bl_frame *frame)
{
    for (size_t j = 0; j < frame->axes.columns; j++) {
        size_t i = 0;
        while (i < frame->axes.rows && bl_row(&frame->axes, i)[j] == 0) {
            i++;
        }
        for (size_t k = 0; i == frame->axes.rows && k < frame->axes.rows; k++) {
            bl_row(&frame->basis, k)[j] = 0;
        }
    }
}

/* The inverse, which is still upper triangular, times the basis. */
static billiard_status multiply_out(const bl_frame *frame, const bl_matrix *whole,
                                    const bl_progress *progress, billiard_error *error)
{
    size_t n = whole->rows;
    for (size_t first = 0; first < n; first += BAND) {
        BL_TRY(bl_progress_tick(progress, error));
        bl_gemm(BL_PLAIN, BL_PLAIN, n - first < BAND ? n - first : BAND, n, n - first, 1,
                bl_row(&frame->inverse, first) + first, frame->inverse.stride,
                bl_row(&frame->basis, first), frame->basis.stride, 0, bl_row(whole, first),
                whole->stride);
    }
    return BILLIARD_OK;
}

/* With axes = l basis, the inverse is l^-T. */
static billiard_status derive_dense(bl_pool *pool, const bl_progress *progress, bl_frame *frame,
                                    billiard_error *error)
{
    size_t dimension = frame->axes.rows;
    size_t variables = frame->axes.columns;
    bl_matrix lower = bl_matrix_zeros(pool, dimension, dimension);
    frame->basis = bl_matrix_copy(pool, &frame->axes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_lq_with_progress(dimension, variables, frame->basis.values, frame->basis.stride,
                               lower.values, lower.stride, progress, error));
    for (size_t i = 0; i < dimension; i++) {
        frame->log_volume += log(fabs(bl_row(&lower, i)[i]));
    }
    if (!isfinite(frame->log_volume) || !bl_invert_lower(dimension, lower.values, lower.stride)) {
        return refuse_singular(error);
    }
    clear_fixed_variables(frame);
    frame->inverse = bl_matrix_transposed(pool, &lower);
    bl_pool_release(pool, lower.values);
    if (dimension == variables && !pool->failed) {
        bl_matrix whole = bl_matrix_zeros(pool, dimension, dimension);
        BL_TRY(pool->failed ? BL_NO_MEMORY(error) : multiply_out(frame, &whole, progress, error));
        bl_pool_release(pool, frame->inverse.values);
        bl_pool_release(pool, frame->basis.values);
        frame->inverse = whole;
        frame->basis = bl_matrix_scalar(pool, dimension, 1);
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_frame_with_progress(bl_pool *pool, const double *origin, const bl_matrix *axes,
                                       const bl_progress *progress, bl_frame *frame,
                                       billiard_error *error)
{
    *frame = (bl_frame){.origin = BL_COPY(pool, double, origin, axes->columns),
                        .axes = bl_matrix_copy(pool, axes)};
    return axes->diagonal ? derive_diagonal(pool, frame, error)
                          : derive_dense(pool, progress, frame, error);
}

billiard_status bl_frame_new(bl_pool *pool, const double *origin, const bl_matrix *axes,
                             bl_frame *frame, billiard_error *error)
{
    return bl_frame_with_progress(pool, origin, axes, NULL, frame, error);
}

void bl_frame_point(const bl_frame *frame, const double *y, double *x)
{
    bl_combine(&frame->axes, y, x);
    bl_along(frame->axes.columns, frame->origin, 1, x, x);
}

void bl_frame_coordinates(const bl_frame *frame, const double *x, double *y, double *work)
{
    size_t variables = frame->axes.columns;
    bl_along(variables, x, -1, frame->origin, work);
    bl_project(&frame->basis, work, work + variables);
    bl_project(&frame->inverse, work + variables, y);
}

bl_matrix bl_frame_map(bl_pool *pool, const bl_frame *frame)
{
    bl_matrix map = bl_matrix_product(pool, &frame->inverse, &frame->basis);
    /* Newton's steps regain the digits that a factorisation loses to variables of unlike units. */
    double before = INFINITY;
    for (int step = 0; !map.diagonal && step < MOST_REFINEMENTS; step++) {
        bl_matrix residual = bl_times_transposed(pool, &map, &frame->axes);
        for (size_t i = 0; !pool->failed && i < map.rows; i++) {
            bl_row(&residual, i)[i] -= 1;
        }
        double size = pool->failed ? 0 : bl_length(map.rows * residual.stride, residual.values);
        if (size < REFINED || !(size < before / 2)) {
            bl_pool_release(pool, residual.values);
            break;
        }
        before = size;
        bl_matrix change = bl_matrix_product(pool, &residual, &map);
        if (!pool->failed) {
            bl_along(map.rows * map.stride, map.values, -1, change.values, map.values);
        }
        bl_pool_release(pool, change.values);
        bl_pool_release(pool, residual.values);
    }
    return map;
}

bl_matrix bl_times_transposed(bl_pool *pool, const bl_matrix *a, const bl_matrix *b)
{
    bl_matrix turned = bl_matrix_transposed(pool, b);
    bl_matrix product = bl_matrix_product(pool, a, &turned);
    bl_pool_release(pool, turned.values);
    return product;
}

bl_matrix bl_frame_axes_in(bl_pool *pool, const bl_frame *frame, const bl_frame *other)
{
    bl_matrix map = bl_frame_map(pool, other);
    return bl_times_transposed(pool, &frame->axes, &map);
}
