/* The equations are solved, the inequalities are put in standard form, and a point is sought inside
 * them. Where there is none, some are proved to be equations, and the next round starts. */
#include "presolve/attempt.h"
#include "core/numbers.h"
#include "core/order.h"
#include "presolve/centre.h"
#include "presolve/interior.h"
#include "presolve/needless.h"
#include <string.h>

#define EQUATION_ERROR 1e-10 /* Of the size of its terms: the most that the centre may miss. */
#define RESOLVED (4 * BL_ROUNDING) /* Of that size: the least slack of a side at the centre. */

typedef struct attempt {
    const bl_rows *rows;
    const bl_premises *premises;
    bool prefer_dense;
    bool sparse_failed; /* And the dense way could be afforded. */
    bl_pool kept, work; /* Both are emptied for each round. */
    bool *tight, *trusted;
    double *scales, *guess;
    bool guessed;
    size_t least_rank;
    bl_prepared *prepared;
    bl_projector projector;
} attempt;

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

static billiard_status search(attempt *a, bl_finding *finding, billiard_error *error)
{
    bl_prepared *p = a->prepared;
    const bl_standard_form *form = &p->reduced.form;
    BL_TRY(bl_projector_new(&a->work, &p->reduced, a->prefer_dense, a->premises->progress,
                            &a->projector, error));
    a->sparse_failed |= !a->projector.dense && bl_dense_is_affordable(form);
    BL_TRY(bl_close_lines(&a->kept, &a->projector, a->tight, &p->ray, error));
    if (a->guessed) {
        bl_columns_at(&p->reduced, a->guess, form->centre);
    }
    BL_TRY(bl_find_interior(&a->projector, a->guessed, form->centre, a->tight, finding, error));
    /* Dense rounds are cheap, and a fresh start is the surer. */
    a->guessed = !a->projector.dense;
    bl_standard_to_user(form, form->centre, 1, a->guess);
    return BILLIARD_OK;
}

static billiard_status run_round(attempt *a, bl_finding *finding, billiard_error *error)
{
    const bl_rows *rows = a->rows;
    const bl_progress *progress = a->premises->progress;
    bl_pool_free(&a->kept);
    bl_pool_free(&a->work);
    *a->prepared = (bl_prepared){0};
    bl_member *members = BL_NEW(&a->work, bl_member, rows->count);
    bl_flat flat;
    BL_TRY(bl_progress_tick(progress, error));
    BL_TRY(bl_find_flat(&a->work, rows, a->tight, a->scales, progress, &flat, error));
    if (flat.echelon.rank < a->least_rank) {
        return bl_ill_conditioned(error, "find its dimension");
    }
    a->least_rank = flat.echelon.rank + 1;
    /* The pivots were taken at these sides, and grouping may mark their opposites too. */
    bool *solved = BL_COPY(&a->work, bool, a->tight, 2 * rows->count);
    if (a->work.failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_group_rows(rows, &flat, a->trusted, progress, a->tight, members, finding, error));
    if (*finding != BL_FOUND_NOTHING) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_progress_tick(progress, error));
    BL_TRY(bl_reduce(&a->kept, rows, &flat.echelon, solved, members, &a->prepared->reduced, error));
    bl_pool_release(&a->work, members);
    bl_pool_release(&a->work, flat.probes);
    return search(a, finding, error);
}

/* Solves the equations again now that the variables' sizes are known, each for a large one, so
 * that tiny variables are no longer differences of large ones. */
static billiard_status polish(attempt *a, billiard_error *error)
{
    bl_prepared *p = a->prepared;
    size_t n = a->rows->variables;
    size_t rank = p->reduced.echelon.rank;
    bl_probe *constants = BL_NEW(&a->work, bl_probe, n);
    if (constants == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j < n; j++) {
        a->scales[j] = fabs(p->origin[j]) + p->spread[j];
        constants[j].value[0] = p->spread[j] == 0 ? p->origin[j] : INFINITY;
        constants[j].noise[0] = fabs(p->origin[j]);
    }
    BL_TRY(bl_solve_tight(&a->kept, a->rows, a->tight, constants, a->scales, a->premises->progress,
                          &p->reduced.echelon, error));
    if (p->reduced.echelon.rank != rank) {
        return bl_ill_conditioned(error, "find its dimension");
    }
    /* The sparse way has refined its point already, and a long substitution could only spoil it. */
    if (a->projector.dense) {
        bl_echelon_solve(&p->reduced.echelon, 1, p->origin);
    }
    return BILLIARD_OK;
}

static billiard_status check_centre(const attempt *a, billiard_error *error)
{
    const bl_prepared *p = a->prepared;
    for (size_t side = 0; side < 2 * a->rows->count; side++) {
        if (!p->tight[side] && !p->facets[side]) {
            continue;
        }
        double value = bl_rows_dot(a->rows, side / 2, p->origin, NULL);
        double slack = bl_side_sign(side) * (*bl_side_bound(a->rows, side) - value);
        double size = bl_row_size(a->rows, side / 2, p->origin, p->spread);
        double tolerance = a->trusted != NULL ? a->premises->tolerances[side / 2] : 0;
        if (p->tight[side] && !(fabs(slack) <= EQUATION_ERROR * size + tolerance)) {
            return bl_ill_conditioned(error, "meet its equations");
        }
        if (p->facets[side] && !(slack > RESOLVED * size)) {
            return bl_ill_conditioned(error, "hold a point inside it");
        }
    }
    return BILLIARD_OK;
}

static billiard_status finish(attempt *a, billiard_error *error)
{
    bl_prepared *p = a->prepared;
    const bl_standard_form *form = &p->reduced.form;
    BL_TRY(bl_find_centre(&a->kept, &a->projector, a->tight, &p->ray, error));
    bl_open_lines(&p->reduced);
    p->tight = BL_COPY(&a->kept, bool, a->tight, 2 * a->rows->count);
    p->facets = BL_NEW(&a->kept, bool, 2 * a->rows->count);
    p->origin = BL_NEW(&a->kept, double, form->variables);
    p->spread = BL_NEW(&a->kept, double, form->variables);
    if (a->kept.failed) {
        return BL_NO_MEMORY(error);
    }
    bl_standard_to_user(form, form->centre, 1, p->origin);
    bl_standard_to_user(form, form->spread, 0, p->spread);
    for (size_t j = 0; j < form->variables; j++) {
        p->spread[j] = fabs(p->spread[j]);
    }
    for (size_t end = 0; end < 2 * form->a.columns; end++) {
        if (p->reduced.sides[end] != BL_NO_SIDE) {
            p->facets[p->reduced.sides[end]] = true;
        }
    }
    if (p->reduced.echelon.rank > 0) {
        BL_TRY(polish(a, error));
    } else {
        p->reduced.echelon.pivot_of =
            BL_COPY(&a->kept, size_t, p->reduced.echelon.pivot_of, form->variables);
    }
    BL_TRY(a->kept.failed ? BL_NO_MEMORY(error) : check_centre(a, error));
    return bl_drop_needless(&p->reduced, p->facets, error);
}

static billiard_status run(bl_pool *pool, attempt *a, billiard_error *error)
{
    const bl_rows *rows = a->rows;
    const bl_premises *premises = a->premises;
    a->tight = BL_COPY(pool, bool, premises->tight, 2 * rows->count);
    a->scales = BL_NEW(pool, double, rows->variables);
    a->guess = BL_NEW(pool, double, rows->variables);
    bl_keyed *widths = BL_NEW(pool, bl_keyed, rows->variables);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t side = 0; side < 2 * rows->count; side++) {
        a->tight[side] |= bl_is_equation(rows, side / 2);
    }
    a->trusted =
        premises->tolerances != NULL ? BL_COPY(pool, bool, a->tight, 2 * rows->count) : NULL;
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    guess_scales(rows, a->guess, a->scales, widths);
    a->guessed = premises->guess != NULL && !a->prefer_dense;
    if (a->guessed) {
        memcpy(a->guess, premises->guess, rows->variables * sizeof *a->guess);
    }
    bl_finding finding = BL_FOUND_TIGHT;
    while (finding == BL_FOUND_TIGHT) {
        BL_TRY(run_round(a, &finding, error));
    }
    if (finding == BL_FOUND_EMPTY) {
        return BL_FAIL(error, BILLIARD_ERROR_EMPTY, "the body is empty");
    }
    return premises->point_suffices ? BILLIARD_OK : finish(a, error);
}

billiard_status bl_attempt(bl_pool *pool, const bl_rows *rows, const bl_premises *premises,
                           bl_prepared *prepared, billiard_error *error)
{
    for (bool prefer_dense = false;; prefer_dense = true) {
        attempt a = {.rows = rows, .premises = premises, .prefer_dense = prefer_dense};
        a.prepared = prepared;
        bl_pool lasting = {0};
        billiard_status status = run(&lasting, &a, error);
        if (status == BILLIARD_OK && !premises->point_suffices) {
            bl_pool_absorb(pool, &a.kept);
        }
        bl_pool_free(&a.kept);
        bl_pool_free(&a.work);
        bl_pool_free(&lasting);
        bool doubted = a.sparse_failed || premises->guess != NULL;
        if (status != BILLIARD_ERROR_NUMERICAL || prefer_dense || !doubted) {
            return status;
        }
    }
}
