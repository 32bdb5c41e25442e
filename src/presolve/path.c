#include "presolve/path.h"
#include "core/order.h"
#include <math.h>

#define STEP_SHARE 0.9  /* Of the way to the first zero. */
#define NEAR_CENTRE 0.2 /* Bounds the Newton decrement and each product's error. */

billiard_status bl_path_aim(bl_path *path, billiard_error *error)
{
    size_t columns = path->projector->columns;
    double worst_product = 0;
    for (size_t c = 0; c < columns; c++) {
        path->weights[c] = 0;
        path->pull[c] = path->slope != NULL && !path->dual_feasible ? -path->slope[c] : 0;
        for (size_t end = 2 * c; end < 2 * c + 2; end++) {
            if (isfinite(path->slack[end])) {
                path->weights[c] += path->dual[end] / path->slack[end];
                double dual = path->dual_feasible ? path->dual[end] : 0;
                path->pull[c] += bl_side_sign(end) * (dual - path->level / path->slack[end]);
                worst_product = bl_larger(
                    worst_product, fabs(path->slack[end] * path->dual[end] / path->level - 1));
            }
        }
    }
    BL_TRY(bl_projector_fit(path->projector, path->weights, error));
    bl_projector_step(path->projector, path->pull, path->point, path->step);
    double decrement = 0;
    for (size_t c = 0; c < columns; c++) {
        decrement += path->weights[c] * path->step[c] * path->step[c];
    }
    path->centred = sqrt(decrement / path->level) < NEAR_CENTRE && worst_product < NEAR_CENTRE;
    return isfinite(decrement) ? BILLIARD_OK : bl_ill_conditioned(error, "find its centre");
}

billiard_status bl_path_start(bl_pool *pool, bl_projector *projector, const double *slope,
                              double level, const double *point, bl_path *path,
                              billiard_error *error)
{
    size_t columns = projector->columns;
    *path = (bl_path){.projector = projector, .slope = slope, .level = level};
    path->point = BL_COPY(pool, double, point, columns);
    path->step = BL_NEW(pool, double, columns);
    path->slack = BL_NEW(pool, double, 2 * columns);
    path->dual = BL_NEW(pool, double, 2 * columns);
    path->weights = BL_NEW(pool, double, columns);
    path->pull = BL_NEW(pool, double, columns);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t end = 0; end < 2 * columns; end++) {
        double bound = *bl_column_bound(&projector->reduced->form, end);
        path->slack[end] = bl_side_sign(end) * (bound - point[end / 2]);
        path->dual[end] = level / path->slack[end];
        path->ends += isfinite(bound) != 0;
        if (!(path->slack[end] > 0)) {
            return bl_ill_conditioned(error, "find its centre");
        }
    }
    return bl_path_aim(path, error);
}

/* Relative to the dual, at an end that is present. */
static double dual_step(const bl_path *path, size_t end)
{
    return path->level / (path->dual[end] * path->slack[end]) + bl_path_approach(path, end) - 1;
}

void bl_path_advance(bl_path *path)
{
    size_t columns = path->projector->columns;
    double dual_fall = STEP_SHARE;
    double slack_fall = STEP_SHARE;
    for (size_t end = 0; end < 2 * columns; end++) {
        if (isfinite(path->slack[end])) {
            dual_fall = bl_larger(dual_fall, -dual_step(path, end));
            slack_fall = bl_larger(slack_fall, bl_path_approach(path, end));
        }
    }
    double share = STEP_SHARE / slack_fall;
    for (size_t end = 0; end < 2 * columns; end++) {
        if (isfinite(path->slack[end])) {
            path->dual[end] *= 1 + STEP_SHARE / dual_fall * dual_step(path, end);
            path->slack[end] -= share * bl_side_sign(end) * path->step[end / 2];
        }
    }
    bl_along(columns, path->point, share, path->step, path->point);
    /* A column that has come from afar to a bound of 0 has more digits in its slack. */
    for (size_t end = 0; end < 2 * columns && !path->projector->dense; end++) {
        if (*bl_column_bound(&path->projector->reduced->form, end) == 0 &&
            path->slack[end] < path->slack[end ^ 1]) {
            path->point[end / 2] = -bl_side_sign(end) * path->slack[end];
        }
    }
}
