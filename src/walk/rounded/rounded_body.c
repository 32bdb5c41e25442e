#include "walk/rounded/rounded_body.h"

#include <math.h>
#include <string.h>

static bool same_frame(const bl_frame *a, const bl_frame *b)
{
    size_t entries = bl_stored(&a->axes);
    return a->axes.diagonal == b->axes.diagonal &&
           memcmp(a->axes.values, b->axes.values, entries * sizeof(double)) == 0 &&
           memcmp(a->origin, b->origin, a->axes.columns * sizeof(double)) == 0;
}

/* From the two frames alone, so that a saved plan fits however the body was rounded this time. */
billiard_status bl_rounded_link(bl_pool *pool, const billiard_body *body, bl_rounded_body *rounded,
                                billiard_error *error)
{
    if (body->polytope != NULL) {
        rounded->region.curved = NULL;
        return BILLIARD_OK;
    }
    BL_TRY(bl_body_round(body, NULL, error));
    rounded->region.curved = body->region.curved;
    if (body->region.curved == NULL || same_frame(&rounded->frame, &body->frame)) {
        return BILLIARD_OK;
    }
    bl_pool scratch = {0};
    double *centre = BL_NEW(&scratch, double, 3 * body->info.variables);
    bl_matrix axes = bl_frame_axes_in(&scratch, &rounded->frame, &body->frame);
    bool failed = scratch.failed;
    if (!failed) {
        bl_frame_coordinates(&body->frame, rounded->frame.origin, centre,
                             centre + body->info.variables);
        rounded->region.curved = bl_pull_back(pool, body->region.curved, centre, &axes, 0);
    }
    bl_pool_free(&scratch);
    return failed || pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

void bl_restore_zeros(const bl_slabs *rounded, const bl_matrix *axes, bl_slabs *plain)
{
    for (size_t k = 0; !axes->diagonal && k < axes->rows; k++) {
        double noise = 1e-12 * bl_length(axes->columns, bl_row(axes, k));
        for (size_t i = 0; i < plain->normals.rows; i++) {
            double *entry = bl_row(&plain->normals, i) + k;
            if (fabs(*entry) * rounded->upper[i] < noise * plain->upper[i]) {
                *entry = 0;
            }
        }
    }
}

billiard_status bl_rounded_refined(bl_pool *pool, const billiard_body *body,
                                   const bl_rounded_body *from, const double *centre,
                                   const bl_matrix *axes, bl_rounded_body *rounded,
                                   billiard_error *error)
{
    double *origin = BL_NEW(pool, double, body->info.variables);
    bl_matrix composed = bl_matrix_product(pool, axes, &from->frame.axes);
    rounded->region.dimension = from->region.dimension;
    rounded->region.slabs = bl_slabs_pulled_back(pool, &from->region.slabs, centre, axes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_frame_point(&from->frame, centre, origin);
    BL_TRY(bl_frame_new(pool, origin, &composed, &rounded->frame, error));
    bl_pool_release(pool, composed.values);
    return bl_rounded_link(pool, body, rounded, error);
}

billiard_status bl_rounded_unrounded(bl_pool *pool, const billiard_body *body,
                                     const bl_rounded_body *from, bl_rounded_body *rounded,
                                     billiard_error *error)
{
    size_t dimension = from->region.dimension;
    double unit = dimension > 0 ? exp(from->frame.log_volume / (double)dimension) : 1;
    bl_matrix stretch = bl_matrix_scalar(pool, dimension, unit);
    bl_matrix inverse = bl_matrix_product(pool, &stretch, &from->frame.inverse);
    bl_matrix axes = bl_matrix_transposed(pool, &inverse);
    double *zero = BL_NEW(pool, double, dimension);
    rounded->frame =
        (bl_frame){.origin = BL_COPY(pool, double, from->frame.origin, body->info.variables),
                   .axes = bl_matrix_product(pool, &stretch, &from->frame.basis),
                   .basis = bl_matrix_copy(pool, &from->frame.basis),
                   .inverse = bl_matrix_scalar(pool, dimension, 1 / unit),
                   .log_volume = from->frame.log_volume};
    rounded->region.dimension = dimension;
    rounded->region.slabs = bl_slabs_pulled_back(pool, &from->region.slabs, zero, &axes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_restore_zeros(&from->region.slabs, &axes, &rounded->region.slabs);
    bl_pool_release(pool, inverse.values);
    bl_pool_release(pool, axes.values);
    return bl_rounded_link(pool, body, rounded, error);
}
