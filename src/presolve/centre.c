#include "presolve/centre.h"
#include "core/order.h"
#include "presolve/interior.h"
#include "presolve/path.h"
#include <math.h>
#include <string.h>

#define RAY_PERIOD 4 /* Newton steps between searches for a ray. */
#define LEAVING 0.25 /* The relative growth of a slack that marks a side being left behind. */

typedef struct level_rows {
    const bl_rows *rows;
    const bool *sides;
} level_rows;

static void load_level(const void *source, size_t i, bl_form *form)
{
    const level_rows *level = source;
    if (level->sides[2 * i] || level->sides[2 * i + 1]) {
        bl_load_row(level->rows, i, 0, form);
    }
}

/* Ends that are absent, or that a path's step leaves behind; `path` may be NULL. */
static bool leaves(const bl_reduced *reduced, const bl_path *path, size_t end)
{
    return reduced->sides[end] == BL_NO_SIDE ||
           (path != NULL && bl_path_approach(path, end) < -LEAVING);
}

/* The echelon form of the directions that keep the tight sides, and the ends not left, level. */
static billiard_status level_directions(bl_pool *work, const bl_projector *projector,
                                        const bool *tight, const bl_path *path,
                                        bl_echelon *directions, billiard_error *error)
{
    const bl_reduced *reduced = projector->reduced;
    const bl_rows *rows = reduced->rows;
    bool *sides = BL_COPY(work, bool, tight, 2 * rows->count);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t end = 0; end < 2 * projector->columns; end++) {
        if (!leaves(reduced, path, end)) {
            sides[reduced->sides[end]] = true;
        }
    }
    level_rows level = {rows, sides};
    return bl_echelon_new(work,
                          &(bl_system){rows->variables, rows->count, load_level, &level, NULL},
                          projector->progress, directions, error);
}

static billiard_status close_lines(bl_pool *pool, bl_pool *work, const bl_projector *projector,
                                   const bool *tight, double **ray, billiard_error *error)
{
    const bl_reduced *reduced = projector->reduced;
    const bl_standard_form *form = &reduced->form;
    bl_echelon lines;
    BL_TRY(level_directions(work, projector, tight, NULL, &lines, error));
    double reach = bl_guess_reach(projector);
    for (size_t j = 0; j < form->variables; j++) {
        size_t c = form->column[j];
        if (lines.pivot_of[j] != BL_FREE || c == BL_NO_COLUMN) {
            continue;
        }
        for (size_t end = 2 * c; end < 2 * c + 2; end++) {
            reduced->noise[end] = fabs(projector->origin[c]) + reach;
            *bl_column_bound(form, end) = bl_side_sign(end) * reduced->noise[end];
        }
        if (*ray == NULL && (*ray = BL_NEW(pool, double, form->variables)) != NULL) {
            (*ray)[j] = 1;
            bl_echelon_solve(&lines, 0, *ray);
        }
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_close_lines(bl_pool *pool, bl_projector *projector, const bool *tight,
                               double **ray, billiard_error *error)
{
    bool plain = false;
    BL_TRY(bl_projector_rules_out_lines(projector, &plain, error));
    bl_pool work = {0};
    billiard_status status =
        plain ? BILLIARD_OK : close_lines(pool, &work, projector, tight, ray, error);
    bl_pool_free(&work);
    return status;
}

void bl_open_lines(const bl_reduced *reduced)
{
    for (size_t end = 0; end < 2 * reduced->form.a.columns; end++) {
        if (reduced->sides[end] == BL_NO_SIDE) {
            *bl_column_bound(&reduced->form, end) = bl_side_sign(end) * INFINITY;
        }
    }
}

/* Whether the step leaves some sides behind, and has settled on the rest. */
static bool runs_off(const bl_path *path)
{
    const bl_reduced *reduced = path->projector->reduced;
    bool any = false;
    for (size_t end = 0; end < 2 * path->projector->columns; end++) {
        if (isfinite(path->slack[end]) && bl_path_approach(path, end) > 2 * LEAVING) {
            return false;
        }
        any |=
            isfinite(path->slack[end]) && isinf(path->slack[end ^ 1]) && leaves(reduced, path, end);
    }
    return any;
}

static bool all_leave(const bl_path *path, const double *ray)
{
    const bl_reduced *reduced = path->projector->reduced;
    bool any = false;
    for (size_t end = 0; end < 2 * path->projector->columns; end++) {
        size_t side = reduced->sides[end];
        if (side != BL_NO_SIDE && leaves(reduced, path, end)) {
            double noise = 0;
            double rate = bl_side_sign(side) * bl_rows_dot(reduced->rows, side / 2, ray, &noise);
            if (!(rate <= 0 || (isfinite(path->slack[end ^ 1]) && rate <= BL_CANCELLED * noise))) {
                return false;
            }
            any |= isinf(path->slack[end ^ 1]) && rate < -BL_CANCELLED * noise;
        }
    }
    return any;
}

/* Where there is no centre the steps run off along a ray, but for the sides that it is parallel to.
 * Elimination makes them exactly parallel, or shows that they cannot be. */
static billiard_status seek_ray(bl_pool *pool, const bl_path *path, const bool *tight, double **ray,
                                billiard_error *error)
{
    const bl_standard_form *form = &path->projector->reduced->form;
    bl_pool work = {0};
    bl_echelon directions;
    double *candidate = BL_NEW(&work, double, form->variables);
    billiard_status status =
        level_directions(&work, path->projector, tight, path, &directions, error);
    if (status == BILLIARD_OK) {
        bl_standard_to_user(form, path->step, 0, candidate);
        bl_echelon_solve(&directions, 0, candidate);
        if (all_leave(path, candidate)) {
            *ray = BL_COPY(pool, double, candidate, form->variables);
            status = pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
        }
    }
    bl_pool_free(&work);
    return status;
}

billiard_status bl_find_centre(bl_pool *pool, bl_projector *projector, const bool *tight,
                               double **ray, billiard_error *error)
{
    const bl_standard_form *form = &projector->reduced->form;
    bl_path path;
    BL_TRY(bl_path_start(projector->pool, projector, NULL, 1, form->centre, &path, error));
    for (int step = 1; !path.centred && *ray == NULL; step++) {
        if (step == BL_MOST_PATH_STEPS) {
            return bl_ill_conditioned(error, "find its centre");
        }
        bl_path_advance(&path);
        BL_TRY(bl_path_aim(&path, error));
        if (step % RAY_PERIOD == 0 && runs_off(&path)) {
            BL_TRY(seek_ray(pool, &path, tight, ray, error));
        }
    }
    if (*ray != NULL) {
        BL_TRY(bl_path_start(projector->pool, projector, NULL, 1, form->centre, &path, error));
        return bl_projector_spread(projector, form->spread, error);
    }
    bl_path_advance(&path);
    memcpy(form->centre, path.point, form->a.columns * sizeof *form->centre);
    bl_projector_settle(projector, form->centre, form->spread);
    BL_TRY(bl_projector_spread(projector, form->spread, error));
    /* Each end shrinks the ellipsoid, however little it cuts off. */
    double crowding = (double)path.ends / (double)(bl_standard_dimension(form) + 1);
    bl_scale(form->a.columns, sqrt(crowding), form->spread);
    return BILLIARD_OK;
}
