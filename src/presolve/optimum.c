/* The central path leads close to the optimal face. The sides that it closes in on are then solved
 * as equations, which puts the point on the face itself. */
#include "presolve/optimum.h"
#include "core/order.h"
#include "presolve/path.h"
#include <math.h>
#include <string.h>

#define LEVEL_SHARE 0.1 /* Of the mean product of slack and dual: the next level. */

/* Shares of the size of the objective's terms. */
#define FIRST_LANDING 1e-8 /* The gap at which the face is first tried. */
#define NEXT_LANDING 0.1
#define LAST_GAP 1e-15

#define MISSED 1e-12 /* Of the size of a row's terms: more than this is not rounding. */

typedef struct descent {
    const bl_prepared *prepared;
    const double *objective;
    const bl_progress *progress;
    bl_path path;
    double *x;
    bool *face;
    double *landed, *scales;
    double *last_slack; /* By end, when the gap was several times as large. */
} descent;

static bool is_feasible(const descent *d, const double *x)
{
    const bl_prepared *p = d->prepared;
    const bl_rows *rows = p->reduced.rows;
    for (size_t side = 0; side < 2 * rows->count; side++) {
        if (p->facets[side] || (d->face[side] && !p->tight[side])) {
            double size = 0;
            double value = bl_rows_dot(rows, side / 2, x, &size);
            double slack = bl_side_sign(side) * (*bl_side_bound(rows, side) - value);
            double tolerance = MISSED * (size + bl_row_size(rows, side / 2, p->origin, p->spread));
            if (!(slack >= -tolerance && (!d->face[side] || slack <= tolerance))) {
                return false;
            }
        }
    }
    return true;
}

/* It succeeds if the point on the face is feasible and the objective is constant there. */
static billiard_status try_landing(bl_pool *work, const descent *d, bool *landed,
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
    *landed = bl_form_largest(&form) == 0 && is_feasible(d, d->landed);
    return BILLIARD_OK;
}

static double size_of_objective(const descent *d)
{
    double size = 0;
    for (size_t j = 0; j < d->prepared->reduced.form.variables; j++) {
        size += fabs(d->objective[j]) * (fabs(d->prepared->origin[j]) + d->prepared->spread[j]);
    }
    return size;
}

static double gap_of(const bl_path *path)
{
    double gap = 0;
    for (size_t end = 0; end < 2 * path->projector->columns; end++) {
        gap += isfinite(path->slack[end]) ? path->slack[end] * path->dual[end] : 0;
    }
    return gap;
}

static billiard_status descend(descent *d, billiard_error *error)
{
    bl_path *path = &d->path;
    const bl_standard_form *form = &d->prepared->reduced.form;
    double size = size_of_objective(d);
    double next_landing = FIRST_LANDING / NEXT_LANDING;
    billiard_status status = BILLIARD_OK;
    for (int step = 0; step < BL_MOST_PATH_STEPS && status == BILLIARD_OK; step++) {
        bl_path_advance(path);
        double gap = gap_of(path);
        if (gap < next_landing * size) {
            bl_standard_to_user(form, path->point, 1, d->x);
            bl_pool work = {0};
            bool landed = false;
            status = next_landing <= FIRST_LANDING ? try_landing(&work, d, &landed, error) : status;
            bl_pool_free(&work);
            BL_TRY(status);
            if (landed) {
                memcpy(d->x, d->landed, form->variables * sizeof *d->x);
                return BILLIARD_OK;
            }
            memcpy(d->last_slack, path->slack, 2 * form->a.columns * sizeof *d->last_slack);
            next_landing = NEXT_LANDING * gap / size;
        }
        if (gap < LAST_GAP * size) {
            break;
        }
        path->level = bl_smaller(path->level, LEVEL_SHARE * gap / (double)path->ends);
        status = bl_path_aim(path, error);
    }
    if (status != BILLIARD_OK && status != BILLIARD_ERROR_NUMERICAL) {
        return status;
    }
    return next_landing < NEXT_LANDING * FIRST_LANDING ? BILLIARD_OK
                                                       : bl_ill_conditioned(error, "optimise over");
}

static billiard_status minimise(bl_pool *work, descent *d, billiard_error *error)
{
    const bl_reduced *reduced = &d->prepared->reduced;
    const bl_standard_form *form = &reduced->form;
    size_t n = form->variables;
    double *slope = BL_NEW(work, double, form->a.columns);
    d->face = d->face != NULL ? d->face : BL_NEW(work, bool, 2 * reduced->rows->count);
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
