#include "density/target.h"

#include "body/faces.h"
#include "body/user_points.h"
#include "density/general.h"
#include "linalg/saved_matrix.h"

#include <math.h>
#include <string.h>

/* A variable this near 0, beside its value at the origin, is on that face but for rounding. */
#define ON_FACE 1e-11

static billiard_status set_factors(bl_pool *scratch, const bl_density *density, bl_pool *pool,
                                   bl_target *target, billiard_error *error)
{
    const bl_frame *frame = target->frame;
    size_t dimension = frame->axes.rows;
    double *slope = target->slope = BL_NEW(pool, double, dimension);
    double *gradient = BL_NEW(scratch, double, 4 * density->variables);
    target->hessian = bl_density_hessian(pool, density, &frame->axes);
    if (pool->failed || scratch->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_density_quadratic(density, frame->origin, gradient, gradient + density->variables);
    bl_project(&frame->axes, gradient, slope);
    for (size_t j = 0; j < dimension; j++) {
        const bl_matrix *hessian = &target->hessian;
        double curvature = hessian->values != NULL ? bl_matrix_at(hessian, j, j) : 0;
        if (!(fabs(slope[j]) < BL_STEEPEST && curvature < BL_STEEPEST)) {
            return bl_too_narrow(error);
        }
    }
    return BILLIARD_OK;
}

bl_target bl_target_of_general(const billiard_body *body, const bl_frame *frame,
                               const bl_density *density)
{
    return (bl_target){
        .body = body, .frame = frame, .general = bl_density_is_quadratic(density) ? NULL : density};
}

billiard_status bl_target_new(bl_pool *pool, const billiard_body *body, const bl_frame *frame,
                              const bl_density *density, bl_target *target, billiard_error *error)
{
    *target = bl_target_of_general(body, frame, density);
    if (!bl_density_has_quadratic(density)) {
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

static bool vanishes(const bl_target *target, const double *x)
{
    const double *powers = target->general->powers;
    for (size_t j = 0; powers != NULL && j < target->general->variables; j++) {
        if (powers[j] > 0 && x[j] < ON_FACE * fabs(target->frame->origin[j])) {
            return true;
        }
    }
    return false;
}

billiard_status bl_target_call(const bl_target *target, const bl_matrix *y, const size_t *facets,
                               double *x, double *energies, double *gradients,
                               billiard_error *error)
{
    size_t n = target->general->variables;
    bl_user_points(target->body, target->frame, y->rows, y->values, y->stride, x, n);
    for (size_t i = 0; facets != NULL && i < y->rows; i++) {
        if (facets[i] != BILLIARD_NO_FACET) {
            bl_settle_point(target->body, facets[i], x + i * n);
        }
    }
    BL_TRY(bl_general_energies(target->general, y->rows, x, energies, gradients, error));
    for (size_t i = 0; i < y->rows; i++) {
        energies[i] = vanishes(target, x + i * n) ? INFINITY : energies[i];
    }
    return BILLIARD_OK;
}
