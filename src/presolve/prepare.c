#include "presolve/prepare.h"
#include "presolve/attempt.h"
#include "presolve/conflict.h"
#include "presolve/forgive.h"
#include <math.h>
#include <string.h>

/* The proofs of the base still hold if none of its tight sides has moved. */
static const bool *inherit_tight(bl_pool *work, const bl_rows *rows, const bl_prepared *base)
{
    const bl_rows *old = base->reduced.rows;
    size_t first_bound = 2 * (old->count - old->variables);
    size_t added = 2 * (rows->count - old->count);
    bool *tight = BL_NEW(work, bool, 2 * rows->count);
    for (size_t side = 0; side < 2 * old->count && tight != NULL; side++) {
        size_t now = side < first_bound ? side : side + added;
        if (base->tight[side] && *bl_side_bound(rows, now) != *bl_side_bound(old, side)) {
            return NULL;
        }
        tight[now] = base->tight[side];
    }
    return tight;
}

static billiard_status attempt_from(bl_pool *pool, const bl_rows *rows, const bl_prepared *base,
                                    const bl_progress *progress, bl_prepared *prepared,
                                    billiard_error *error)
{
    bl_pool work = {0};
    bl_premises premises = {.progress = progress};
    if (base != NULL && base->conflict == NULL && base->forgiven == NULL && base->ray == NULL) {
        premises.tight = inherit_tight(&work, rows, base);
        premises.guess = base->origin;
    }
    billiard_status status =
        work.failed ? BL_NO_MEMORY(error) : bl_attempt(pool, rows, &premises, prepared, error);
    bl_pool_free(&work);
    return status;
}

static bool is_verdict(billiard_status status)
{
    return status == BILLIARD_ERROR_EMPTY || status == BILLIARD_ERROR_NUMERICAL;
}

billiard_status bl_prepare(bl_pool *pool, const bl_rows *rows, const bl_prepared *base,
                           const bl_progress *progress, bl_prepared *prepared,
                           billiard_error *error)
{
    billiard_error cause;
    billiard_status status = attempt_from(pool, rows, base, progress, prepared, &cause);
    bool unforgivable = false;
    if (is_verdict(status)) {
        billiard_error second_cause;
        billiard_status second = bl_forgive(pool, rows, progress, prepared, &second_cause);
        unforgivable = second == BILLIARD_ERROR_EMPTY;
        if (second != BILLIARD_ERROR_NUMERICAL) {
            status = second;
            cause = second != BILLIARD_OK ? second_cause : cause;
        }
    }
    if (status != BILLIARD_ERROR_EMPTY) {
        return status == BILLIARD_OK ? status : BL_FAIL(error, status, "%s", cause.message);
    }
    *prepared = (bl_prepared){.conflict = BL_NEW(pool, bool, 2 * rows->count)};
    return pool->failed ? BL_NO_MEMORY(error)
                        : bl_find_conflict(rows, unforgivable, progress, prepared->conflict,
                                           &prepared->miss, error);
}

billiard_status bl_find_recession(const bl_rows *rows, const bl_rows *conditions, double *ray,
                                  bool *found, billiard_error *error)
{
    bl_pool work = {0};
    bl_rows cone = bl_rows_new(&work, rows->variables, rows->count + conditions->count,
                               bl_rows_entries(rows) + bl_rows_entries(conditions));
    billiard_status status = work.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    bl_prepared prepared = {0};
    if (status == BILLIARD_OK) {
        bl_rows_append(&cone, rows, 0, 0);
        bl_rows_append(&cone, conditions, 0, 0);
        for (size_t side = 0; side < 2 * cone.count; side++) {
            double *bound = bl_side_bound(&cone, side);
            *bound = isfinite(*bound) ? 0 : *bound;
        }
        status = bl_attempt(&work, &cone, &(bl_premises){0}, &prepared, error);
    }
    *found = status == BILLIARD_OK && prepared.ray != NULL;
    if (*found) {
        memcpy(ray, prepared.ray, rows->variables * sizeof *ray);
    }
    bl_pool_free(&work);
    return status;
}
