#include "density/target.h"

#include "body/user_points.h"
#include "linalg/dense.h"
#include "linalg/saved_matrix.h"

#include <math.h>
#include <string.h>

/* Keeps every energy below BL_FAR. */
#define STEEPEST 1e90

/* Expresses the frame's axes, and the way from the mean to its origin, in standard deviations. */
static billiard_status whiten(bl_pool *scratch, const billiard_density *density,
                              const bl_frame *frame, bl_matrix *axes, double *offset,
                              billiard_error *error)
{
    size_t n = frame->axes.columns;
    if (density->deviations != NULL) {
        bl_matrix inverse = bl_matrix_scalar(scratch, n, 1);
        for (size_t j = 0; !scratch->failed && j < n; j++) {
            inverse.values[j] /= density->deviations[j];
            offset[j] /= density->deviations[j];
        }
        *axes = bl_matrix_product(scratch, &frame->axes, &inverse);
        return scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    }
    double *factor = BL_COPY(scratch, double, density->covariance, n *n);
    *axes = bl_matrix_dense(scratch, &frame->axes);
    if (scratch->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_REQUIRE(bl_cholesky(n, factor, n), error, "the covariance is not positive definite");
    bl_divide_lower(BL_TRANSPOSED, axes->rows, n, factor, n, axes->values, axes->stride);
    bl_divide_lower(BL_TRANSPOSED, 1, n, factor, n, offset, n);
    return BILLIARD_OK;
}

static billiard_status set_gaussian(bl_pool *scratch, const billiard_density *density,
                                    bl_pool *pool, bl_target *target, billiard_error *error)
{
    const bl_frame *frame = target->frame;
    size_t n = frame->axes.columns;
    double *offset = BL_COPY(scratch, double, frame->origin, n);
    if (offset == NULL) {
        return BL_NO_MEMORY(error);
    }
    if (density->mean != NULL) {
        bl_along(n, offset, -1, density->mean, offset);
    }
    bl_matrix axes;
    BL_TRY(whiten(scratch, density, frame, &axes, offset, error));
    bl_project(&axes, offset, target->slope);
    bl_matrix turned = bl_matrix_transposed(scratch, &axes);
    if (!scratch->failed) {
        target->hessian = bl_matrix_product(pool, &axes, &turned);
    }
    return scratch->failed || pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static billiard_status set_factors(bl_pool *scratch, const billiard_density *density, bl_pool *pool,
                                   bl_target *target, billiard_error *error)
{
    size_t dimension = target->frame->axes.rows;
    double *slope = target->slope = BL_NEW(pool, double, dimension);
    double *rate = BL_NEW(scratch, double, dimension);
    if (slope == NULL || rate == NULL) {
        return BL_NO_MEMORY(error);
    }
    if (bl_is_gaussian(density)) {
        BL_TRY(set_gaussian(scratch, density, pool, target, error));
    }
    if (density->rate != NULL) {
        bl_project(&target->frame->axes, density->rate, rate);
        bl_along(dimension, slope, 1, rate, slope);
    }
    for (size_t j = 0; j < dimension; j++) {
        const bl_matrix *hessian = &target->hessian;
        double curvature = hessian->values != NULL ? bl_matrix_at(hessian, j, j) : 0;
        if (!(fabs(slope[j]) < STEEPEST && curvature < STEEPEST)) {
            return bl_too_narrow(error);
        }
    }
    return BILLIARD_OK;
}

bl_target bl_target_of_callback(const billiard_body *body, const bl_frame *frame,
                                const billiard_density *density)
{
    return (bl_target){.body = body,
                       .frame = frame,
                       .log_density = density != NULL ? density->log_density : NULL,
                       .data = density != NULL ? density->data : NULL};
}

billiard_status bl_target_new(bl_pool *pool, const billiard_body *body, const bl_frame *frame,
                              const billiard_density *density, bl_target *target,
                              billiard_error *error)
{
    *target = bl_target_of_callback(body, frame, density);
    if (!bl_has_factors(density)) {
        return BILLIARD_OK;
    }
    bl_pool scratch = {0};
    billiard_status status = set_factors(&scratch, density, pool, target, error);
    bl_pool_free(&scratch);
    return status;
}

void bl_put_factors(bl_writer *writer, const bl_target *target)
{
    bl_put_word(writer, target->slope != NULL);
    if (target->slope != NULL) {
        bl_put_numbers(writer, target->slope, target->frame->axes.rows);
        bl_put_word(writer, target->hessian.values != NULL);
    }
    if (target->hessian.values != NULL) {
        bl_put_matrix(writer, &target->hessian);
    }
}

void bl_get_factors(bl_reader *reader, bl_pool *pool, bl_target *target)
{
    size_t dimension = target->body->info.dimension;
    if (bl_get_flag(reader)) {
        target->slope = bl_get_vector(reader, pool, dimension);
        if (bl_get_flag(reader)) {
            target->hessian = bl_get_matrix(reader, pool, dimension, dimension);
        }
    }
}

double bl_target_gradient(const bl_target *target, size_t dimension, const double *y,
                          double *gradient)
{
    if (target->slope == NULL) {
        return 0;
    }
    if (target->hessian.values == NULL) {
        memcpy(gradient, target->slope, dimension * sizeof *gradient);
        return bl_dot(dimension, gradient, y);
    }
    bl_combine(&target->hessian, y, gradient);
    double energy = bl_dot(dimension, gradient, y) / 2 + bl_dot(dimension, target->slope, y);
    bl_along(dimension, gradient, 1, target->slope, gradient);
    return energy;
}

billiard_status bl_target_call(const bl_target *target, const double *y, double *x, double *energy,
                               billiard_error *error)
{
    double value = 0;
    if (target->log_density != NULL) {
        value = NAN;
        bl_user_points(target->body, target->frame, 1, y, 0, x, 0);
        int result = target->log_density(target->data, x, &value);
        if (result != 0) {
            return BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the log-density callback returned %d",
                           result);
        }
    }
    if (isnan(value) || value == INFINITY) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the log-density callback gave %s",
                       isnan(value) ? "NaN" : "infinity");
    }
    *energy = -value;
    return BILLIARD_OK;
}
