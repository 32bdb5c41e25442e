/* Every side is moved outwards by a small share of its row's size, and then by several times as
 * much. A side whose slack at the centre grows with that share has no room of its own, and becomes
 * an equation. The share is the least that gives a body, so that what is thin but resolved stays.
 */
#include "presolve/forgive.h"
#include "core/numbers.h"
#include "core/order.h"
#include "linalg/metric.h"
#include "presolve/attempt.h"
#include <string.h>

#define MOST_SHARE 1e-7 /* The feasibility tolerance of LP solvers. */
#define LEAST_SHARE 1e-11
#define NEXT_SHARE 100
#define WIDENING 16   /* The second share over the first. */
#define GROWTH 3      /* Of a slack under that widening, from which it has no room. */
#define ERRORS_MET 64 /* How many rows' rounding may add up in the miss of one. */

typedef struct forgiving {
    const bl_rows *rows;
    const bl_progress *progress;
    bl_rows moved; /* The same rows with other sides. */
    double *sizes, *tolerances;
    double *centres[2];
    bool *tight;
} forgiving;

/* A bound that should be 0 is often 1e-17, so a row is at least as large as it is at variables of
 * size 1; or at the size of the largest bound, if the whole body is smaller than that. */
static bool start(bl_pool *pool, const bl_rows *rows, forgiving *f)
{
    f->rows = rows;
    f->moved = *rows;
    f->moved.lower = BL_NEW(pool, double, rows->count);
    f->moved.upper = BL_NEW(pool, double, rows->count);
    f->sizes = BL_NEW(pool, double, rows->count);
    if (pool->failed) {
        return false;
    }
    double unit = 0;
    for (size_t side = 0; side < 2 * rows->count; side++) {
        double bound = fabs(*bl_side_bound(rows, side));
        double largest = bl_rows_largest(rows, side / 2);
        f->sizes[side / 2] = largest;
        unit = isfinite(bound) && largest > 0 ? bl_larger(unit, bound / largest) : unit;
    }
    for (size_t i = 0; i < rows->count; i++) {
        f->sizes[i] *= bl_smaller(unit, 1);
    }
    return true;
}

static double size_at(const forgiving *f, size_t side)
{
    return bl_larger(f->sizes[side / 2], fabs(*bl_side_bound(f->rows, side)));
}

/* An equation with 0 on its right, such as a balance, was not rounded, and so it stays. */
static void move_sides(const forgiving *f, double share)
{
    for (size_t side = 0; side < 2 * f->rows->count; side++) {
        double bound = *bl_side_bound(f->rows, side);
        bool stays = bound == 0 && bl_is_equation(f->rows, side / 2);
        *bl_side_bound(&f->moved, side) =
            bound + (stays ? 0 : bl_side_sign(side) * share * size_at(f, side));
    }
}

bl_rows bl_widest_rows(bl_pool *pool, const bl_rows *rows)
{
    forgiving f = {0};
    if (start(pool, rows, &f)) {
        move_sides(&f, MOST_SHARE);
    }
    return f.moved;
}

static double slack_at(const bl_rows *rows, size_t side, const double *x)
{
    return bl_side_sign(side) * (*bl_side_bound(rows, side) - bl_rows_dot(rows, side / 2, x, NULL));
}

static billiard_status widen(forgiving *f, double share, double *centre, billiard_error *error)
{
    const bl_rows *rows = f->rows;
    move_sides(f, share);
    bl_pool work = {0};
    bl_prepared wide;
    bl_premises premises = {.progress = f->progress};
    billiard_status status = bl_attempt(&work, &f->moved, &premises, &wide, error);
    if (status == BILLIARD_OK) {
        memcpy(centre, wide.origin, rows->variables * sizeof *centre);
    }
    bl_pool_free(&work);
    return status;
}

static bool gives_up(billiard_status status)
{
    return status != BILLIARD_ERROR_EMPTY && status != BILLIARD_ERROR_NUMERICAL;
}

static billiard_status find_tight(forgiving *f, double share, billiard_error *error)
{
    BL_TRY(widen(f, share, f->centres[0], error));
    BL_TRY(widen(f, WIDENING * share, f->centres[1], error));
    for (size_t side = 0; side < 2 * f->rows->count; side++) {
        f->tight[side] = bl_is_equation(f->rows, side / 2);
        if (isfinite(*bl_side_bound(f->rows, side))) {
            double move = share * size_at(f, side);
            double narrow = slack_at(f->rows, side, f->centres[0]) + move;
            double wide = slack_at(f->rows, side, f->centres[1]) + WIDENING * move;
            f->tight[side] |=
                wide > GROWTH * narrow && narrow < MOST_SHARE / share * ERRORS_MET * move;
        }
    }
    return BILLIARD_OK;
}

/* First the tight sides keep their own numbers, so that bounds are met exactly. Where those that
 * are solved magnify one another's errors, all are moved to pass through the centre instead. */
static billiard_status flatten(bl_pool *pool, forgiving *f, bl_prepared *prepared,
                               billiard_error *error)
{
    const bl_rows *rows = f->rows;
    for (size_t i = 0; i < rows->count; i++) {
        double terms = 0;
        bl_rows_dot(rows, i, f->centres[0], &terms);
        f->tolerances[i] = 2 * MOST_SHARE * bl_larger(f->sizes[i], terms);
    }
    bl_premises premises = {
        .tight = f->tight, .tolerances = f->tolerances, .progress = f->progress};
    billiard_status status = bl_attempt(pool, rows, &premises, prepared, error);
    if (gives_up(status)) {
        return status;
    }
    for (size_t side = 0; side < 2 * rows->count; side++) {
        *bl_side_bound(&f->moved, side) = f->tight[side]
                                              ? bl_rows_dot(rows, side / 2, f->centres[0], NULL)
                                              : *bl_side_bound(rows, side);
    }
    BL_TRY(bl_attempt(pool, &f->moved, &premises, prepared, error));
    prepared->reduced.rows = rows;
    return BILLIARD_OK;
}

/* Marks the tight sides that the centre misses by more than the rounding of their sums, or if there
 * are none, all that became equations. */
static void report(const forgiving *f, bl_prepared *prepared)
{
    const bl_rows *rows = f->rows;
    for (size_t side = 0; side < 2 * rows->count; side++) {
        size_t i = side / 2;
        double miss = prepared->tight[side] ? fabs(slack_at(rows, side, prepared->origin)) : 0;
        bool sum = rows->starts[i + 1] > rows->starts[i] + 1;
        if (miss > (sum ? 4 * BL_ROUNDING * bl_row_size(rows, i, prepared->origin, prepared->spread)
                        : 0)) {
            prepared->forgiven[side] = true;
            prepared->miss = bl_larger(prepared->miss, miss);
        }
    }
    for (size_t side = 0; side < 2 * rows->count && prepared->miss == 0; side++) {
        prepared->forgiven[side] = f->tight[side] && !bl_is_equation(rows, side / 2);
    }
}

static billiard_status forgive(bl_pool *pool, forgiving *f, bl_prepared *prepared,
                               billiard_error *error)
{
    billiard_status status = widen(f, MOST_SHARE, f->centres[0], error);
    if (status != BILLIARD_OK) {
        return status;
    }
    double share = LEAST_SHARE;
    do {
        status = find_tight(f, share, error);
        if (status == BILLIARD_OK) {
            status = flatten(pool, f, prepared, error);
        }
        share *= NEXT_SHARE;
    } while (!gives_up(status) && share < 2 * MOST_SHARE);
    BL_TRY(gives_up(status) ? status : bl_ill_conditioned(error, "find its dimension"));
    prepared->forgiven = BL_NEW(pool, bool, 2 * f->rows->count);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    report(f, prepared);
    return BILLIARD_OK;
}

billiard_status bl_forgive(bl_pool *pool, const bl_rows *rows, const bl_progress *progress,
                           bl_prepared *prepared, billiard_error *error)
{
    bl_pool work = {0};
    forgiving f = {.progress = progress};
    start(&work, rows, &f);
    f.tolerances = BL_NEW(&work, double, rows->count);
    f.centres[0] = BL_NEW(&work, double, rows->variables);
    f.centres[1] = BL_NEW(&work, double, rows->variables);
    f.tight = BL_NEW(&work, bool, 2 * rows->count);
    billiard_status status = work.failed ? BL_NO_MEMORY(error) : forgive(pool, &f, prepared, error);
    bl_pool_free(&work);
    return status;
}
