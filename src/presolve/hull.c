#include "presolve/hull.h"
#include "core/order.h"
#include "linalg/metric.h"
#include "presolve/interior.h"
#include <math.h>

void bl_load_tight_row(const bl_rows *rows, const bool *tight, size_t i, bl_form *form)
{
    if (tight[2 * i] || tight[2 * i + 1]) {
        bl_load_row(rows, i, tight[2 * i] ? rows->lower[i] : rows->upper[i], form);
    }
}

typedef struct tight_rows {
    const bl_rows *rows;
    bool *tight;
    double *scales;
    double unit;
} tight_rows;

static void load_equation(const void *source, size_t i, bl_form *form)
{
    const tight_rows *t = source;
    bl_load_tight_row(t->rows, t->tight, i, form);
}

/* A variable with narrow bounds would drown as the difference of wide ones, so it should stay free.
 * Widths count only up to their median, for some may be loose. */
static void guess_scales(const bl_rows *rows, double *least, double *most, bl_keyed *widths)
{
    bl_rows_bounds(rows, least, most);
    size_t count = 0;
    for (size_t j = 0; j < rows->variables; j++) {
        most[j] = bl_larger(most[j] - least[j], 0);
        if (most[j] > 0) {
            widths[count++] = (bl_keyed){most[j], j};
        }
    }
    bl_sort_keyed(widths, count);
    double median = count > 0 && isfinite(widths[count / 2].key) ? widths[count / 2].key : 1;
    for (size_t j = 0; j < rows->variables; j++) {
        most[j] = bl_smaller(most[j] / median, 1);
    }
}

static billiard_status attempt(bl_pool *pool, const tight_rows *t, bl_hull *hull,
                               bl_finding *finding, billiard_error *error)
{
    const bl_rows *rows = t->rows;
    hull->equations = bl_echelon_new(
        pool, &(bl_system){rows->variables, rows->count, load_equation, t, t->scales});
    hull->point = BL_NEW(pool, double, rows->variables);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(
        bl_reduce(pool, rows, &hull->equations, t->unit, t->tight, &hull->reduced, finding, error));
    if (*finding != BL_FOUND_NOTHING) {
        return BILLIARD_OK;
    }
    return bl_find_interior(&hull->reduced, hull->point, t->tight, finding, error);
}

static billiard_status search(bl_pool *pool, const tight_rows *t, bl_hull *hull,
                              billiard_error *error)
{
    size_t equations = 0;
    for (size_t i = 0; i < t->rows->count; i++) {
        t->tight[2 * i] = t->tight[2 * i + 1] = bl_is_equation(t->rows, i);
        equations += t->tight[2 * i];
    }
    BL_TRY(bl_check_limits(t->rows, equations, error));
    bl_finding finding = BL_FOUND_TIGHT;
    for (size_t least_rank = 0; finding == BL_FOUND_TIGHT; least_rank = hull->equations.rank + 1) {
        bl_pool_free(pool);
        BL_TRY(attempt(pool, t, hull, &finding, error));
        if (hull->equations.rank < least_rank) {
            return bl_ill_conditioned(error, "find its dimension");
        }
    }
    hull->empty = finding == BL_FOUND_EMPTY;
    hull->tight = BL_COPY(pool, bool, t->tight, 2 * t->rows->count);
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_find_hull(bl_pool *pool, const bl_rows *rows, double unit, bl_hull *hull,
                             billiard_error *error)
{
    bl_pool work = {0};
    tight_rows t = {.rows = rows, .unit = unit};
    t.tight = BL_NEW(&work, bool, 2 * rows->count);
    t.scales = BL_NEW(&work, double, rows->variables);
    double *least = BL_NEW(&work, double, rows->variables);
    bl_keyed *widths = BL_NEW(&work, bl_keyed, rows->variables);
    billiard_status status = work.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    if (status == BILLIARD_OK) {
        guess_scales(rows, least, t.scales, widths);
        status = search(pool, &t, hull, error);
    }
    bl_pool_free(&work);
    return status;
}
