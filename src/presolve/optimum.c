/* The central path leads close to the optimal face. The sides that it closes in on are then solved
 * as equations, which puts the point on the face itself. */
#include "presolve/optimum.h"
#include "core/numbers.h"
#include "core/order.h"
#include "presolve/path.h"
#include <math.h>
#include <string.h>

#define LEVEL_SHARE 0.1 /* Of the mean product of slack and dual: the next level. */

/* Shares of the objective's size. */
#define FIRST_LANDING 1e-8 /* The gap at which the face is first tried. */
#define NEXT_LANDING 0.1
#define LAST_GAP 1e-15
#define GAP_GROWTH 10 /* The most by which moving to the face may raise the gap. */
#define BREAKDOWN 1e4 /* Times the gap of the level: the steps have run out of digits. */

/* What the objective's terms, at the point and over the body, add to its size. */
#define TERM_SHARE 1e-4
#define BODY_SHARE 1e-12

/* Of the size of a row's terms: what a point on the face, and one on the path, may miss it by. */
#define MISSED 1e-12
#define STRAYED 1e-9

typedef struct descent {
    const bl_prepared *prepared;
    const double *objective;
    const bl_progress *progress;
    bl_path path;
    double *x;
    bool *face;
    bool has_best;
    double *best; /* The point at the least gap. */
    double *landed, *scales, *columns;
    double *last_slack; /* By end, when the gap was several times as large. */
} descent;

/* Whether x meets the facets, and lies on the sides `on`, to a share of each row's terms. */
static bool is_feasible(const descent *d, const double *x, const bool *on, double share)
{
    const bl_rows *rows = d->prepared->reduced.rows;
    double noise = BL_ROUNDING * fabs(x[bl_largest_entry(rows->variables, x)]);
    for (size_t side = 0; side < 2 * rows->count; side++) {
        if (d->prepared->facets[side] || on[side]) {
            double size = 0;
            double value = bl_rows_dot(rows, side / 2, x, &size);
            double slack = bl_side_sign(side) * (*bl_side_bound(rows, side) - value);
            double tolerance = share * size + noise * bl_rows_largest(rows, side / 2) +
                               (d->prepared->tight[side] ? 2 * d->prepared->miss : 0);
            if (!(slack >= -tolerance && (!on[side] || slack <= tolerance))) {
                return false;
            }
        }
    }
    return true;
}

/* The duals bound by how much the objective at a feasible point is above its least. NULL stands for
 * the point of the path. */
static double gap_at(const bl_path *path, const double *point)
{
    const bl_standard_form *form = &path->projector->reduced->form;
    double gap = 0;
    for (size_t end = 0; end < 2 * form->a.columns; end++) {
        if (isfinite(path->slack[end])) {
            gap += path->dual[end] * (point != NULL
                                          ? fabs(*bl_column_bound(form, end) - point[end / 2])
                                          : path->slack[end]);
        }
    }
    return gap;
}

/* It succeeds if the point on the face is feasible and as good, and the objective is constant
 * there. */
static billiard_status try_landing(bl_pool *work, const descent *d, double gap, bool *landed,
                                   billiard_error *error)
{
    const bl_reduced *reduced = &d->prepared->reduced;
    size_t n = reduced->form.variables;
    memcpy(d->face, d->prepared->tight, 2 * reduced->rows->count * sizeof *d->face);
    for (size_t end = 0; end < 2 * reduced->form.a.columns; end++) {
        if (d->path.slack[end] < d->last_slack[end] / 2) {
            d->face[reduced->sides[end]] = true;
        }
    }
    for (size_t j = 0; j < n; j++) {
        d->scales[j] = fabs(d->x[j]);
        d->landed[j] = d->x[j];
    }
    bl_echelon echelon;
    bl_form form = bl_form_new(work, n);
    BL_TRY(bl_solve_tight(work, reduced->rows, d->face, NULL, d->scales, d->progress, &echelon,
                          error));
    bl_echelon_solve(&echelon, 1, d->landed);
    for (size_t j = 0; j < n; j++) {
        bl_form_set(&form, j, d->objective[j], fabs(d->objective[j]));
    }
    bl_echelon_reduce(&echelon, &form);
    bl_columns_at(reduced, d->landed, d->columns);
    double range = 0;
    for (size_t j = 0; j < n; j++) {
        range += fabs(form.value[j]) * d->prepared->spread[j];
    }
    *landed = range <= DBL_EPSILON * fabs(form.value[n]) &&
              is_feasible(d, d->landed, d->face, MISSED) &&
              gap_at(&d->path, d->columns) <= GAP_GROWTH * gap;
    return BILLIARD_OK;
}

/* Mostly its value, since the body may reach much farther; but the optimum may be 0. */
static double size_of_objective(const descent *d)
{
    const bl_prepared *p = d->prepared;
    size_t n = p->reduced.form.variables;
    double size = fabs(bl_dot(n, d->objective, d->x));
    for (size_t j = 0; j < n; j++) {
        size += fabs(d->objective[j]) *
                (TERM_SHARE * fabs(d->x[j]) + BODY_SHARE * (fabs(p->origin[j]) + p->spread[j]));
    }
    return size;
}

/* The first call only notes the slacks, against which the next tells which are falling. */
static billiard_status take_stock(descent *d, double gap, bool first, bool *landed,
                                  billiard_error *error)
{
    const bl_standard_form *form = &d->prepared->reduced.form;
    bl_pool work = {0};
    billiard_status status = first ? BILLIARD_OK : try_landing(&work, d, gap, landed, error);
    bl_pool_free(&work);
    if (*landed || (!first && is_feasible(d, d->x, d->prepared->tight, STRAYED))) {
        memcpy(d->best, *landed ? d->landed : d->x, form->variables * sizeof *d->x);
        d->has_best = true;
    }
    memcpy(d->last_slack, d->path.slack, 2 * form->a.columns * sizeof *d->last_slack);
    return status;
}

static billiard_status descend(descent *d, billiard_error *error)
{
    bl_path *path = &d->path;
    const bl_standard_form *form = &d->prepared->reduced.form;
    double next_check = FIRST_LANDING / NEXT_LANDING;
    bool first = true;
    billiard_status status = BILLIARD_OK;
    for (int step = 0; step < BL_MOST_PATH_STEPS && status == BILLIARD_OK; step++) {
        bl_path_advance(path);
        bl_standard_to_user(form, path->point, 1, d->x);
        double gap = gap_at(path, NULL);
        double share = gap / size_of_objective(d);
        bool landed = false;
        if (share < next_check) {
            BL_TRY(take_stock(d, gap, first, &landed, error));
            first = false;
            next_check = NEXT_LANDING * share;
        }
        if (landed || share < LAST_GAP || gap > BREAKDOWN * (double)path->ends * path->level) {
            break;
        }
        path->level = bl_smaller(path->level, LEVEL_SHARE * gap / (double)path->ends);
        status = bl_path_aim(path, error);
    }
    if (status != BILLIARD_OK && status != BILLIARD_ERROR_NUMERICAL) {
        return status;
    }
    memcpy(d->x, d->best, form->variables * sizeof *d->x);
    return d->has_best ? BILLIARD_OK : bl_ill_conditioned(error, "optimise over");
}

static billiard_status minimise(bl_pool *work, descent *d, billiard_error *error)
{
    const bl_reduced *reduced = &d->prepared->reduced;
    const bl_standard_form *form = &reduced->form;
    size_t n = form->variables;
    double *slope = BL_NEW(work, double, form->a.columns);
    d->face = d->face != NULL ? d->face : BL_NEW(work, bool, 2 * reduced->rows->count);
    d->best = BL_NEW(work, double, n);
    d->columns = BL_NEW(work, double, form->a.columns);
    d->landed = BL_NEW(work, double, n);
    d->scales = BL_NEW(work, double, n);
    d->last_slack = BL_NEW(work, double, 2 * form->a.columns);
    bl_projector *projector = BL_NEW(work, bl_projector, 1);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    memcpy(d->x, d->prepared->origin, n * sizeof *d->x);
    double level = 0;
    for (size_t j = 0; j < n; j++) {
        if (form->column[j] != BL_NO_COLUMN) {
            slope[form->column[j]] += form->factor[j] * d->objective[j];
            level = hypot(level, d->objective[j] * d->prepared->spread[j]);
        }
    }
    if (level == 0) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_projector_new(work, reduced, false, d->progress, projector, error));
    BL_TRY(bl_path_start(work, projector, slope, level, form->centre, &d->path, error));
    /* Only on the path are the duals feasible, so that the gap bounds the error. */
    for (int step = 0; !d->path.centred; step++) {
        BL_TRY(step < BL_MOST_PATH_STEPS ? BILLIARD_OK
                                         : bl_ill_conditioned(error, "optimise over"));
        bl_path_advance(&d->path);
        BL_TRY(bl_path_aim(&d->path, error));
    }
    d->path.dual_feasible = true;
    return descend(d, error);
}

billiard_status bl_minimise(const bl_prepared *prepared, const double *objective,
                            const bl_progress *progress, double *x, bool *face,
                            billiard_error *error)
{
    bl_pool work = {0};
    descent d = {.prepared = prepared, .objective = objective, .progress = progress};
    d.x = x;
    d.face = face;
    billiard_status status = minimise(&work, &d, error);
    bl_pool_free(&work);
    return status;
}
