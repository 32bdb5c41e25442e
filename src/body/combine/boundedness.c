#include "body/combine/boundedness.h"
#include "body/combine/composite.h"
#include "body/combine/parts.h"
#include "body/combine/polytope_rows.h"
#include "core/hash.h"
#include <math.h>
#include <string.h>

/* An axis this long, where the parts are about 1 wide, has been ended by rounding errors. */
#define ENDLESS 1e10

#define RAYS_PER_AXIS 4

/* Along each axis both ways, and then in scattered directions. */
static void aim(size_t d, size_t ray, double *direction)
{
    for (size_t i = 0; i < d; i++) {
        direction[i] =
            ray >= 2 * d ? (double)(bl_hash_word(ray / 2, i) % 1024) - 511.5 : i == ray / 2;
    }
    bl_scale(d, ray % 2 == 0 ? 1 : -1, direction);
}

/* The region's slabs, and tangent planes of its curved part. */
static billiard_status enclose(bl_pool *pool, const bl_region *region, bl_slabs *outer,
                               billiard_error *error)
{
    size_t d = region->dimension;
    size_t count = region->slabs.normals.rows;
    const bl_shape *curved = region->curved;
    size_t rays = curved != NULL ? RAYS_PER_AXIS * d + 16 : 0;
    *outer = bl_slabs_new(pool, count + rays, d);
    double *origin = BL_NEW(pool, double, d);
    double *direction = BL_NEW(pool, double, d);
    void *scratch = bl_pool_take(pool, curved != NULL ? curved->scratch_bytes : 0, 1);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(bl_row(&outer->normals, i), bl_row(&region->slabs.normals, i), d * sizeof(double));
        bl_copy_sides(&region->slabs, i, 0, outer, i);
    }
    for (size_t ray = 0; ray < rays; ray++) {
        double *normal = bl_row(&outer->normals, count);
        billiard_hit hit;
        aim(d, ray, direction);
        BL_TRY(curved->oracles->cast(curved, origin, direction, &hit, normal, scratch, error));
        if (hit.distance < ENDLESS) {
            bl_scale(d, -1, normal);
            outer->lower[count] = -INFINITY;
            outer->upper[count++] = hit.distance * bl_dot(d, normal, direction);
        }
    }
    outer->normals.rows = count;
    return BILLIARD_OK;
}

/* BILLIARD_OK only if the region is shown to be bounded. */
static billiard_status show_bounded(bl_pool *pool, bl_axis_fit *fit, const bl_region *region,
                                    billiard_error *error)
{
    const bl_shape *whole = bl_region_shape(pool, region);
    BL_TRY(whole != NULL ? bl_fit_axes(fit, whole, error) : BL_NO_MEMORY(error));
    if (bl_length(fit->axes.rows * fit->axes.stride, fit->axes.values) > ENDLESS) {
        return BILLIARD_ERROR_UNBOUNDED;
    }
    bl_region round = bl_region_pulled_back(pool, region, fit->centre, &fit->axes);
    bl_slabs outer;
    billiard_body *polytope;
    BL_TRY(enclose(pool, &round, &outer, error));
    BL_TRY(bl_slab_polytope(&polytope, &outer, error));
    billiard_status status = bl_body_check(polytope, error);
    status = status == BILLIARD_OK ? bl_body_round(polytope, NULL, error) : status;
    bool endless = status == BILLIARD_OK && polytope->rounding.info.aspect_ratio >= 1e6;
    billiard_body_free(polytope);
    return endless ? BILLIARD_ERROR_UNBOUNDED : status;
}

billiard_status bl_fit_axes_if_bounded(bl_pool *pool, bl_axis_fit *fit, const bl_region *region,
                                       bool *unbounded, billiard_error *error)
{
    /* A fit that runs away can lose the body in its rounding errors, and fail in any way. */
    billiard_error cause = {0};
    billiard_status status = show_bounded(pool, fit, region, &cause);
    if (status == BILLIARD_ERROR_MEMORY || status == BILLIARD_ERROR_CALLBACK) {
        return BL_FAIL(error, status, "%s", cause.message);
    }
    *unbounded = status != BILLIARD_OK;
    return BILLIARD_OK;
}
