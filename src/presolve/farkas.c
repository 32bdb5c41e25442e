/* The weights of the sums whose variables cancel form a cone, and each of its edges on which the
 * bounds add up to less than 0 is a conflict from which no side can be spared (Gleeson and Ryan).
 * A linear programme over an uneven section of the cone finds one. */
#include "presolve/farkas.h"
#include "core/numbers.h"
#include "core/order.h"
#include "presolve/attempt.h"
#include "presolve/optimum.h"

#define UNEVENNESS 0.25 /* Of the section, which breaks the ties between edges. */

typedef struct weighing {
    bool section;   /* Otherwise the bounds add up to -1, and an equation has one free weight. */
    size_t *owners; /* The row of each weight. */
    double *bounds;
} weighing;

/* The sides that are present, times their signs, each with one more entry that scales the sums. */
static bl_sparse outward_sides(bl_pool *pool, const bl_rows *rows, weighing *w)
{
    w->owners = BL_NEW(pool, size_t, 2 * rows->count);
    w->bounds = BL_NEW(pool, double, 2 * rows->count);
    bl_sparse sides = bl_sparse_new(pool, 2 * rows->count, rows->variables + 1,
                                    2 * (bl_rows_entries(rows) + rows->count));
    sides.rows = 0;
    for (size_t side = 0, next = 0; side < 2 * rows->count && !pool->failed; side++) {
        size_t i = side / 2;
        double bound = bl_side_sign(side) * *bl_side_bound(rows, side);
        if (isinf(bound) || (!w->section && side % 2 == 0 && bl_is_equation(rows, i))) {
            continue;
        }
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            sides.indices[next] = rows->columns[k];
            sides.values[next++] = bl_side_sign(side) * rows->values[k];
        }
        double size = bl_larger(bl_rows_largest(rows, i), DBL_EPSILON * fabs(bound));
        sides.indices[next] = rows->variables;
        sides.values[next++] = w->section ? size * (1 + UNEVENNESS * bl_test_entry(side)) : -bound;
        w->owners[sides.rows] = i;
        w->bounds[sides.rows++] = bound;
        sides.starts[sides.rows] = next;
    }
    return sides;
}

/* The equations of the weights, of which that of the scale is the last, and then weights >= 0. */
static bl_rows rows_of_weights(bl_pool *pool, const bl_rows *rows, weighing *w)
{
    bl_sparse sides = outward_sides(pool, rows, w);
    if (pool->failed) {
        return (bl_rows){0};
    }
    bl_sparse sums = bl_sparse_transposed(pool, &sides);
    bl_rows dual = bl_rows_new(pool, sides.rows, sums.rows + sides.rows,
                               bl_sparse_entries(&sides) + sides.rows);
    for (size_t j = 0; j < sums.rows && !pool->failed; j++) {
        for (size_t k = sums.starts[j]; k < sums.starts[j + 1]; k++) {
            bl_rows_put(&dual, sums.indices[k], sums.values[k]);
        }
        double level = j < rows->variables ? 0 : 1;
        bl_rows_end(&dual, level, level, j, j);
    }
    for (size_t s = 0; s < sides.rows && !pool->failed; s++) {
        bl_rows_put(&dual, s, 1);
        bl_rows_end(&dual, 0, INFINITY, dual.count, dual.count);
    }
    return dual;
}

static billiard_status blame(bl_pool *work, const bl_rows *rows, const bl_progress *progress,
                             bool *blamed, billiard_error *error)
{
    weighing w = {.section = true};
    bl_rows dual = rows_of_weights(work, rows, &w);
    double *weights = BL_NEW(work, double, dual.variables);
    bool *face = BL_NEW(work, bool, 2 * dual.count);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_prepared prepared;
    BL_TRY(bl_attempt(work, &dual, &(bl_premises){.progress = progress}, &prepared, error));
    BL_TRY(bl_minimise(&prepared, w.bounds, progress, weights, face, error));
    for (size_t s = 0; s < dual.variables; s++) {
        blamed[w.owners[s]] |= !face[2 * (rows->variables + 1 + s)];
    }
    return BILLIARD_OK;
}

billiard_status bl_blame_rows(const bl_rows *rows, const bl_progress *progress, bool *blamed,
                              billiard_error *error)
{
    bl_pool work = {0};
    billiard_error cause;
    billiard_status status = blame(&work, rows, progress, blamed, &cause);
    bl_pool_free(&work);
    return status == BILLIARD_ERROR_MEMORY || status == BILLIARD_CANCELLED
               ? BL_FAIL(error, status, "%s", cause.message)
               : BILLIARD_OK;
}

static billiard_status measure(bl_pool *work, const bl_rows *rows, const bl_progress *progress,
                               double *miss, billiard_error *error)
{
    bl_rows dual = rows_of_weights(work, rows, &(weighing){.section = false});
    bool *tight = BL_NEW(work, bool, 2 * dual.count);
    double *weights = BL_NEW(work, double, dual.variables);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j <= rows->variables; j++) {
        tight[2 * j] = true;
    }
    bl_echelon echelon;
    BL_TRY(bl_solve_tight(work, &dual, tight, NULL, NULL, progress, &echelon, error));
    if (echelon.rank == dual.variables) {
        bl_echelon_solve(&echelon, 1, weights);
        double largest = fabs(weights[bl_largest_entry(dual.variables, weights)]);
        bool all_used = true;
        for (size_t s = 0; s < dual.variables; s++) {
            all_used &= weights[s] != 0;
        }
        *miss = all_used && largest > 0 ? 1 / largest : 0;
    }
    return BILLIARD_OK;
}

billiard_status bl_measure_miss(const bl_rows *rows, const bl_progress *progress, double *miss,
                                billiard_error *error)
{
    bl_pool work = {0};
    billiard_status status = measure(&work, rows, progress, miss, error);
    bl_pool_free(&work);
    return status;
}
