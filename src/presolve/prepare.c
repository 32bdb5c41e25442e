#include "presolve/prepare.h"
#include "linalg/metric.h"
#include "presolve/hull.h"
#include "presolve/round.h"
#include <math.h>

#define SPARSE_SHARE 0.25 /* Of non-zeros in the rows, up to which diagonal axes are preferred. */

/* Completes the origin and the axes from their free variables, and measures the spread. */
static void solve_frame(const bl_echelon *equations, const bl_prepared *p)
{
    size_t n = p->axes.columns;
    bl_echelon_solve(equations, 1, p->origin);
    for (size_t j = 0; j < n; j++) {
        p->spread[j] = 0;
    }
    for (size_t k = 0; k < p->axes.rows; k++) {
        double *axis = bl_row(&p->axes, k);
        bl_echelon_solve(equations, 0, axis);
        for (size_t j = 0; j < n; j++) {
            p->spread[j] += axis[j] * axis[j];
        }
    }
    for (size_t j = 0; j < n; j++) {
        p->spread[j] = sqrt(p->spread[j]);
    }
}

typedef struct final_equations {
    const bl_rows *rows;
    const bl_prepared *prepared;
} final_equations;

/* The tight rows, and then one equation for each fixed variable. */
static void load_final(const void *source, size_t i, bl_form *form)
{
    const final_equations *f = source;
    if (i < f->rows->count) {
        bl_load_tight_row(f->rows, f->prepared->tight, i, form);
    } else if (f->prepared->spread[i - f->rows->count] == 0) {
        size_t j = i - f->rows->count;
        bl_form_set(form, j, 1, 1);
        bl_form_set(form, form->variables, -f->prepared->origin[j], fabs(f->prepared->origin[j]));
    }
}

/* Back-substitution leaves rounding errors where elimination knows that all cancels. */
static void find_fixed(const bl_echelon *equations, bl_form *form, const bl_prepared *p)
{
    size_t n = form->variables;
    for (size_t k = 0; k < equations->rank; k++) {
        size_t j = equations->pivots[k].columns[0];
        bl_form_clear(form);
        bl_form_set(form, j, 1, 1);
        bl_echelon_reduce(equations, form);
        if (bl_form_largest(form) == 0) {
            p->spread[j] = 0;
            p->origin[j] = form->value[n] == 0 ? 0 : p->origin[j];
        }
    }
}

/* Solves the equations again now that the variables' sizes are known, each for a large one, so
 * that tiny variables are no longer differences of large ones. */
static billiard_status polish(bl_pool *kept, bl_pool *pool, const bl_rows *rows,
                              const bl_echelon *first, bl_prepared *p, billiard_error *error)
{
    size_t n = rows->variables;
    bl_form form = bl_form_new(pool, n);
    double *sizes = BL_NEW(pool, double, n);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    find_fixed(first, &form, p);
    for (size_t j = 0; j < n; j++) {
        sizes[j] = fabs(p->origin[j]) + p->spread[j];
    }
    final_equations source = {rows, p};
    p->equations =
        bl_echelon_new(kept, &(bl_system){n, rows->count + n, load_final, &source, sizes});
    if (kept->failed) {
        return BL_NO_MEMORY(error);
    }
    if (p->equations.rank != first->rank) {
        return bl_ill_conditioned(error, "find its dimension");
    }
    solve_frame(&p->equations, p);
    return BILLIARD_OK;
}

static billiard_status set_frame(bl_pool *pool, const bl_rows *rows, const bl_hull *hull,
                                 const bl_rounding *rounding, bl_prepared *p, billiard_error *error)
{
    size_t n = rows->variables;
    size_t d = rounding->axes.rows;
    bool sparse = (double)bl_rows_entries(rows) <= SPARSE_SHARE * (double)(rows->count * n);
    bool diagonal = d == n && sparse && bl_nearly_diagonal(pool, &rounding->axes);
    p->origin = BL_NEW(pool, double, n);
    p->spread = BL_NEW(pool, double, n);
    p->axes = diagonal ? bl_matrix_scalar(pool, n, 1) : bl_matrix_zeros(pool, d, n);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t k = 0; k < d; k++) {
        size_t j = hull->reduced.variables[k];
        p->origin[j] = rounding->centre[k];
        if (diagonal) {
            p->axes.values[j] = p->spread[j] = bl_length(d, bl_row(&rounding->axes, k));
        }
        for (size_t axis = k; axis < d && !diagonal; axis++) {
            bl_row(&p->axes, axis)[j] = bl_row(&rounding->axes, k)[axis];
        }
    }
    if (!diagonal) {
        solve_frame(&hull->equations, p);
    }
    return BILLIARD_OK;
}

static billiard_status round_and_place(bl_pool *kept, bl_pool *pool, const bl_rows *rows,
                                       bl_hull *hull, bl_prepared *p, billiard_error *error)
{
    bl_rounding rounding;
    BL_TRY(bl_round(pool, &hull->reduced, hull->point, &rounding, error));
    hull->point = rounding.centre;
    p->unbounded = rounding.unbounded;
    p->falls = rounding.falls;
    BL_TRY(set_frame(pool, rows, hull, &rounding, p, error));
    bl_pool_release(pool, rounding.axes.values);
    if (hull->equations.rank > 0) {
        BL_TRY(polish(kept, pool, rows, &hull->equations, p, error));
    }
    return bl_place_slabs(kept, rows, &hull->reduced.slabs, p, error);
}

/* Removes from the reduced slabs the ends that pruning dropped, and says if they were many. */
static bool shed(bl_reduced *reduced, const bl_slabs *pruned, bool *stays)
{
    size_t after = bl_mark_owners(pruned, stays);
    size_t before = 0;
    for (size_t end = 0; end < 2 * reduced->slabs.normals.rows; end++) {
        size_t side = *bl_end_owner(&reduced->slabs, end);
        before += side != BL_NO_SIDE;
        if (side == BL_NO_SIDE || !stays[side]) {
            bl_end_drop(&reduced->slabs, end);
        }
    }
    bl_slabs_tidy(&reduced->slabs, &reduced->noise);
    return before > 2 * after;
}

static billiard_status prepare_hull(bl_pool *kept, bl_pool *pool, const bl_rows *rows,
                                    bl_hull *hull, bl_prepared *p, billiard_error *error)
{
    bool *stays = BL_NEW(pool, bool, 2 * rows->count);
    p->tight = BL_COPY(pool, bool, hull->tight, 2 * rows->count);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(round_and_place(kept, pool, rows, hull, p, error));
    if (p->unbounded != SIZE_MAX || !shed(&hull->reduced, &p->slabs, stays)) {
        return BILLIARD_OK;
    }
    /* A crowd of redundant rows skews the rounding, so it is done again without them. */
    bl_pool_release(kept, p->slabs.normals.values);
    return round_and_place(kept, pool, rows, hull, p, error);
}

/* BILLIARD_ERROR_EMPTY comes without a message. */
static billiard_status attempt(bl_pool *kept, bl_pool *pool, const bl_rows *rows, double unit,
                               bl_prepared *p, billiard_error *error)
{
    bl_pool work = {0};
    bl_hull hull;
    billiard_status status = bl_find_hull(&work, rows, unit, &hull, error);
    if (status == BILLIARD_OK) {
        status =
            hull.empty ? BILLIARD_ERROR_EMPTY : prepare_hull(kept, pool, rows, &hull, p, error);
    }
    bl_pool_free(&work);
    return status;
}

/* A computed bound that should be 0 is often 1e-17, which by itself looks like any small bound. So
 * a failure is followed by an attempt that forgives such residues. Like the first, it succeeds only
 * if the body that it finds meets every equation relative to that body's own size. */
static billiard_status attempt_twice(bl_pool *kept, bl_pool *pool, const bl_rows *rows,
                                     bl_prepared *p, billiard_error *error)
{
    billiard_error cause;
    billiard_status status = attempt(kept, pool, rows, 0, p, &cause);
    if (status == BILLIARD_ERROR_EMPTY || status == BILLIARD_ERROR_NUMERICAL) {
        billiard_status second = attempt(kept, pool, rows, 1, p, NULL);
        if (second == BILLIARD_ERROR_MEMORY) {
            return BL_NO_MEMORY(error);
        }
        status = second == BILLIARD_OK ? second : status;
    }
    if (status == BILLIARD_OK || status == BILLIARD_ERROR_EMPTY) {
        return status;
    }
    return BL_FAIL(error, status, "%s", cause.message);
}

billiard_status bl_prepare(bl_pool *kept, bl_pool *pool, const bl_rows *rows, bl_prepared *prepared,
                           billiard_error *error)
{
    *prepared = (bl_prepared){.unbounded = SIZE_MAX};
    bool done = false;
    BL_TRY(bl_prepare_box(kept, pool, rows, prepared, &done, error));
    billiard_status status = done ? BILLIARD_OK : attempt_twice(kept, pool, rows, prepared, error);
    if (status != BILLIARD_ERROR_EMPTY) {
        return status;
    }
    *prepared = (bl_prepared){.conflict = BL_NEW(pool, bool, 2 * rows->count)};
    return pool->failed ? BL_NO_MEMORY(error) : bl_find_conflict(rows, prepared->conflict, error);
}
