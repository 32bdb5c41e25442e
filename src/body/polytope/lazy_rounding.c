/* A polytope is rounded when something first needs its frame. One thread does the work and the
 * others wait, without a lock, so that each can still be cancelled. */
#include "body/polytope/findings.h"
#include "core/guard.h"
#include "linalg/stretch.h"
#include "rounding/polytope_frame.h"
#include <math.h>
#include <time.h>

/* The most work for which billiard_body_info() has a polytope rounded: a few tenths of a second. */
#define INFO_WORK 1e8

#define PAUSE_NANOSECONDS 1000000

enum { UNROUNDED, ROUNDING, ROUNDED };

static billiard_status keep_frame(billiard_body *body, const bl_polytope_frame *found, bool *facets,
                                  const bl_progress *progress, billiard_error *error)
{
    const bl_polytope *polytope = body->polytope;
    bl_pool *pool = &body->rounding.pool;
    billiard_info *info = &body->rounding.info;
    BL_TRY(
        bl_frame_with_progress(pool, found->origin, &found->axes, progress, &body->frame, error));
    body->region = (bl_region){.dimension = found->axes.rows, .slabs = found->slabs};
    body->rounded = polytope->prepared->ray == NULL;
    *info = body->info;
    bl_mark_owners(&found->slabs, facets);
    bl_list_redundant(pool, polytope, facets, info);
    for (size_t end = 0; end < 2 * found->slabs.normals.rows; end++) {
        size_t *owner = bl_end_owner(&found->slabs, end);
        *owner = *owner != BL_NO_SIDE ? bl_side_facet(&polytope->rows, *owner) : *owner;
    }
    if (polytope->prepared->forgiven == NULL) {
        info->interior_point = body->frame.origin;
    }
    if (body->rounded && body->region.dimension > 0) {
        info->aspect_ratio = fmax(bl_largest_stretch(pool, &body->frame.axes) *
                                      bl_largest_stretch(pool, &body->frame.inverse),
                                  1);
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static billiard_status round_now(billiard_body *body, const bl_progress *progress,
                                 billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    bl_pool work = {0};
    bl_polytope_frame found;
    bool *facets = BL_NEW(&work, bool, 2 * body->polytope->rows.count);
    billiard_status status = bl_round_polytope(&body->rounding.pool, &work,
                                               body->polytope->prepared, progress, &found, error);
    if (status == BILLIARD_OK) {
        status = keep_frame(body, &found, facets, progress, error);
    }
    bl_pool_free(&work);
    if (status != BILLIARD_OK) {
        bl_pool_free(&body->rounding.pool);
    }
    return status;
}

static bool is_lazy(const billiard_body *body)
{
    return body->polytope != NULL && body->defect.status != BILLIARD_ERROR_EMPTY;
}

billiard_status bl_body_round(const billiard_body *body, const bl_progress *progress,
                              billiard_error *error)
{
    billiard_body *shared = (billiard_body *)body;
    while (is_lazy(body) && atomic_load(&shared->rounding.state) != ROUNDED) {
        int expected = UNROUNDED;
        if (atomic_compare_exchange_strong(&shared->rounding.state, &expected, ROUNDING)) {
            billiard_status status = round_now(shared, progress, error);
            atomic_store(&shared->rounding.state, status == BILLIARD_OK ? ROUNDED : UNROUNDED);
            return status;
        }
        BL_TRY(bl_progress_tick(progress, error));
        (void)nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
    return BILLIARD_OK;
}

billiard_status billiard_body_info(const billiard_body *body, billiard_info *info,
                                   billiard_error *error)
{
    BL_GIVEN(body, error);
    BL_GIVEN(info, error);
    BL_GUARD_FLOATING_POINT;
    *info = body->info;
    if (is_lazy(body) && bl_rounding_work(body->polytope->prepared) <= INFO_WORK) {
        /* What preparation found holds all the same if rounding fails. */
        billiard_status status = bl_body_round(body, NULL, NULL);
        if (status == BILLIARD_ERROR_MEMORY) {
            return BL_NO_MEMORY(error);
        }
        *info = status == BILLIARD_OK ? body->rounding.info : body->info;
    }
    return bl_body_check(body, error);
}
