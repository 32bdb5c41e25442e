/* A deletion filter: ever smaller runs of constraints are left out while the rest stays empty. */
#include "presolve/conflict.h"
#include "presolve/attempt.h"
#include "presolve/farkas.h"
#include "presolve/forgive.h"
#include <math.h>

#define BUDGET 1e9        /* Roughly in multiplications. */
#define MOST_ROW_WORK 5e4 /* What a try takes for each row, when it is sparse. */
#define HINT_VARIABLES 50 /* From this many, a linear programme is cheaper than the tries. */

typedef struct filter {
    const bl_rows *rows;
    const bl_progress *progress;
    size_t *sides; /* Those still in the conflict, rising. */
    size_t count;
    double work;
} filter;

/* The sides but for those at places `from` to `to`, on the variables that they use. */
static bl_rows select_sides(bl_pool *pool, const filter *f, size_t from, size_t to)
{
    const bl_rows *rows = f->rows;
    size_t *places = BL_NEW(pool, size_t, rows->variables);
    size_t entries = 0;
    for (size_t k = 0; k < f->count && !pool->failed; k++) {
        size_t i = f->sides[k] / 2;
        for (size_t e = rows->starts[i]; e < rows->starts[i + 1] && (k < from || k >= to); e++) {
            places[rows->columns[e]] = 1;
            entries++;
        }
    }
    for (size_t j = 1; j < rows->variables && !pool->failed; j++) {
        places[j] += places[j - 1];
    }
    bl_rows some =
        bl_rows_new(pool, pool->failed ? 0 : places[rows->variables - 1], f->count, entries);
    for (size_t k = 0; k < f->count && !pool->failed; k++) {
        size_t side = f->sides[k];
        size_t i = side / 2;
        if (k < from || k >= to) {
            for (size_t e = rows->starts[i]; e < rows->starts[i + 1]; e++) {
                bl_rows_put(&some, places[rows->columns[e]] - 1, rows->values[e]);
            }
            bl_rows_end(&some,
                        side % 2 == 0 || bl_is_equation(rows, i) ? rows->lower[i] : -INFINITY,
                        side % 2 == 1 ? rows->upper[i] : INFINITY, side, side);
        }
    }
    return some;
}

/* A subset that cannot be judged does not count as empty. */
static billiard_status try_without(filter *f, size_t from, size_t to, bool *empty,
                                   billiard_error *error)
{
    bl_pool work = {0};
    bl_rows some = select_sides(&work, f, from, to);
    bl_premises premises = {.point_suffices = true, .progress = f->progress};
    bl_prepared unused;
    billiard_error cause;
    billiard_status status =
        work.failed ? BL_NO_MEMORY(&cause) : bl_attempt(&work, &some, &premises, &unused, &cause);
    *empty = status == BILLIARD_ERROR_EMPTY;
    double n = (double)some.variables;
    f->work += (double)some.count * fmin(n * n + 20 * n + 200, MOST_ROW_WORK);
    bl_pool_free(&work);
    return status == BILLIARD_ERROR_MEMORY || status == BILLIARD_CANCELLED
               ? BL_FAIL(error, status, "%s", cause.message)
               : BILLIARD_OK;
}

/* From the back, so that of two rows that would do the first stays. */
static billiard_status sift(filter *f, size_t run, billiard_error *error)
{
    for (size_t to = f->count; to > 0 && f->work < BUDGET;) {
        size_t from = to > run ? to - run : 0;
        bool empty = false;
        BL_TRY(try_without(f, from, to, &empty, error));
        if (empty) {
            for (size_t k = to; k < f->count; k++) {
                f->sides[k - (to - from)] = f->sides[k];
            }
            f->count -= to - from;
        }
        to = from;
    }
    return BILLIARD_OK;
}

/* Each try is dear for a large sparse system, but a linear programme points at few of its sides. */
static billiard_status take_hint(bl_pool *work, filter *f, billiard_error *error)
{
    bl_rows all = select_sides(work, f, 0, 0);
    bool *blamed = BL_NEW(work, bool, f->count);
    filter hint = {
        .rows = f->rows, .progress = f->progress, .sides = BL_NEW(work, size_t, f->count)};
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_blame_rows(&all, f->progress, blamed, error));
    for (size_t k = 0; k < f->count; k++) {
        if (blamed[k]) {
            hint.sides[hint.count++] = f->sides[k];
        }
    }
    bool empty = false;
    BL_TRY(try_without(&hint, 0, 0, &empty, error));
    if (empty) {
        *f = hint;
    }
    return BILLIARD_OK;
}

static void list_sides(filter *f)
{
    f->count = 0;
    for (size_t i = 0; i < f->rows->count; i++) {
        if (f->rows->lower[i] > f->rows->upper[i]) {
            f->sides[0] = 2 * i;
            f->sides[1] = 2 * i + 1;
            f->count = 2;
            return;
        }
        for (size_t side = 2 * i + bl_is_equation(f->rows, i); side < 2 * i + 2; side++) {
            if (isfinite(*bl_side_bound(f->rows, side))) {
                f->sides[f->count++] = side;
            }
        }
    }
}

static billiard_status measure(bl_pool *work, const bl_rows *rows, filter f, double *miss,
                               billiard_error *error)
{
    f.rows = rows;
    bl_rows some = select_sides(work, &f, 0, 0);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    return some.count <= some.variables + 1 ? bl_measure_miss(&some, f.progress, miss, error)
                                            : BILLIARD_OK;
}

/* Only a conflict from which no side can be spared can be measured. */
static billiard_status shrink(bl_pool *work, const bl_rows *rows, filter *f, double *miss,
                              billiard_error *error)
{
    list_sides(f);
    if (rows->variables > HINT_VARIABLES && f->count > 2) {
        BL_TRY(take_hint(work, f, error));
    }
    if (rows->variables > HINT_VARIABLES) {
        BL_TRY(measure(work, rows, *f, miss, error));
    }
    for (size_t run = f->count; run > 1 && *miss == 0;) {
        run = (run + 1) / 2;
        BL_TRY(sift(f, run, error));
    }
    return *miss == 0 ? measure(work, rows, *f, miss, error) : BILLIARD_OK;
}

billiard_status bl_find_conflict(const bl_rows *rows, bool unforgivable,
                                 const bl_progress *progress, bool *conflict, double *miss,
                                 billiard_error *error)
{
    bl_pool work = {0};
    /* Rounded numbers make many small conflicts beside the one that matters. */
    bl_rows sought = unforgivable ? bl_widest_rows(&work, rows) : *rows;
    filter f = {
        .rows = &sought, .progress = progress, .sides = BL_NEW(&work, size_t, 2 * rows->count)};
    billiard_status status =
        work.failed ? BL_NO_MEMORY(error) : shrink(&work, rows, &f, miss, error);
    for (size_t k = 0; k < f.count; k++) {
        conflict[f.sides[k] | bl_is_equation(rows, f.sides[k] / 2)] = true;
    }
    bl_pool_free(&work);
    return status;
}
