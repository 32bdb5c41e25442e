#include "warmup/nearness.h"

#include "linalg/dense.h"
#include "linalg/stretch.h"

#include <string.h>

/* A body may grow or shrink by this factor in any direction. A walk that diffuses then takes about
 * twice as long to cross it, which the burn-in allows for. */
#define MOST_STRETCH 1.5

/* The rest are in units in which the old target is about 1 wide: how far the body's centre may
 * move, and how much the slope and the curvature of the energy may change. */
#define MOST_SHIFT 1
#define MOST_SLOPE 1
#define MOST_CURVATURE 0.5

/* Nothing tells how a callback has changed, and other powers may need another walk. */
static bool can_compare(const bl_density *old, const bl_density *density)
{
    if (old == NULL || density == NULL) {
        return old == density;
    }
    if (old->is_incomplete || bl_density_has_callback(old) || bl_density_has_callback(density)) {
        return false;
    }
    return old->powers == NULL || density->powers == NULL
               ? old->powers == density->powers
               : memcmp(old->powers, density->powers, old->variables * sizeof(double)) == 0;
}

static double stretch_in(bl_pool *scratch, const bl_frame *frame, const bl_frame *other)
{
    bl_matrix axes = bl_frame_axes_in(scratch, frame, other);
    return scratch->failed ? 0 : bl_largest_stretch(scratch, &axes);
}

static bl_matrix curvature_in(bl_pool *scratch, const bl_density *density, const bl_matrix *axes)
{
    if (!bl_density_curves(density)) {
        return bl_matrix_zeros(scratch, axes->rows, axes->rows);
    }
    bl_matrix hessian = bl_density_hessian(scratch, density, axes);
    return scratch->failed ? hessian : bl_matrix_dense(scratch, &hessian);
}

/* Narrows the axes of the body's frame to the width that the density leaves them. The walls count
 * as a curvature of 1, unless the body is unbounded. False if no width is known. */
static bool narrow(bl_pool *scratch, const billiard_plan *old, bl_frame *frame)
{
    const bl_frame *own = &old->body->frame;
    size_t dimension = own->axes.rows;
    bl_matrix root = curvature_in(scratch, old->density, &own->axes);
    for (size_t i = 0; !scratch->failed && i < dimension; i++) {
        bl_row(&root, i)[i] += old->body->defect.status == BILLIARD_OK;
    }
    if (scratch->failed || !bl_cholesky(dimension, root.values, root.stride) ||
        !bl_invert_lower(dimension, root.values, root.stride)) {
        return false;
    }
    bl_matrix axes = bl_matrix_product(scratch, &root, &own->axes);
    return !scratch->failed &&
           bl_frame_new(scratch, own->origin, &axes, frame, NULL) == BILLIARD_OK;
}

static bool have_near_energies(bl_pool *scratch, const billiard_plan *old,
                               const bl_density *density, const bl_matrix *axes)
{
    size_t n = axes->columns;
    bl_matrix before = curvature_in(scratch, old->density, axes);
    bl_matrix change = curvature_in(scratch, density, axes);
    double *slopes = BL_NEW(scratch, double, 2 * n);
    double *work = BL_NEW(scratch, double, 3 * n);
    if (scratch->failed) {
        return false;
    }
    bl_along(bl_stored(&change), change.values, -1, before.values, change.values);
    bl_density_quadratic(old->density, old->tuned.centre, slopes, work);
    bl_density_quadratic(density, old->tuned.centre, slopes + n, work);
    bl_along(n, slopes + n, -1, slopes, slopes);
    bl_project(axes, slopes, work);
    return bl_length(axes->rows, work) <= MOST_SLOPE &&
           (bl_count_entries(&change) == 0 ||
            bl_largest_stretch(scratch, &change) <= MOST_CURVATURE);
}

static bool compare(bl_pool *scratch, const billiard_plan *old, const billiard_plan *plan)
{
    const billiard_body *before = old->body;
    const billiard_body *body = plan->body;
    size_t n = body->info.variables;
    /* A frame shows the size of a body only if it rounds it. */
    if (body != before && !(before->rounded && body->rounded &&
                            stretch_in(scratch, &body->frame, &before->frame) <= MOST_STRETCH &&
                            stretch_in(scratch, &before->frame, &body->frame) <= MOST_STRETCH)) {
        return false;
    }
    bl_frame frame = before->frame;
    double *shift = BL_NEW(scratch, double, 3 * n);
    if (scratch->failed || (old->density != NULL && !narrow(scratch, old, &frame))) {
        return false;
    }
    bl_frame_coordinates(&frame, body->frame.origin, shift, shift + n);
    return bl_length(body->info.dimension, shift) <= MOST_SHIFT &&
           (old->density == NULL || have_near_energies(scratch, old, plan->density, &frame.axes));
}

billiard_status bl_compare_targets(const billiard_plan *old, const billiard_plan *plan,
                                   const billiard_options *options, bool *are_near,
                                   billiard_error *error)
{
    size_t dimension = plan->body->info.dimension;
    *are_near = false;
    if (dimension == 0 || dimension != old->body->info.dimension ||
        !can_compare(old->density, plan->density)) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_round_for(old->body, options, error));
    BL_TRY(bl_round_for(plan->body, options, error));
    bl_pool scratch = {0};
    *are_near = compare(&scratch, old, plan);
    bool failed = scratch.failed;
    bl_pool_free(&scratch);
    return failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}
