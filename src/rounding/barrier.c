#include "rounding/barrier.h"
#include "core/order.h"
#include "rounding/ends.h"
#include <math.h>
#include <string.h>

#define STEP_SHARE 0.9  /* Of the way to the first zero. */
#define LEVEL_SHARE 0.1 /* Of the mean product of slack and dual: the next level. */
#define NEAR_CENTRE 0.2 /* Bounds the Newton decrement and each product's error. */

void bl_barrier_gradient(const bl_barrier *barrier, const double *pull, double *gradient)
{
    const bl_metric *metric = &barrier->metric;
    size_t d = metric->axes.rows;
    bl_combine(&barrier->slabs->normals, pull, gradient);
    if (barrier->slope != NULL) {
        bl_along(d, gradient, 1, barrier->slope, gradient);
    }
    if (metric->hessian != NULL) {
        bl_project(metric->hessian, barrier->point, metric->work);
        bl_along(d, gradient, 1, metric->work, gradient);
    }
}

static billiard_status find_step(bl_barrier *b, billiard_error *error)
{
    double worst_product = 0;
    for (size_t i = 0; i < b->slabs->normals.rows; i++) {
        b->weights[i] = b->pull[i] = 0;
        for (size_t end = 2 * i; end < 2 * i + 2; end++) {
            if (isfinite(b->slack[end])) {
                b->weights[i] += b->dual[end] / b->slack[end];
                b->pull[i] += bl_side_sign(end) * b->level / b->slack[end];
                worst_product = bl_larger(worst_product, fabs(b->slack[end] * b->dual[end] - 1));
            }
        }
    }
    BL_TRY(bl_metric_fit(&b->metric, b->weights, error));
    bl_barrier_gradient(b, b->pull, b->step);
    double decrement = sqrt(bl_metric_solve(&b->metric, b->step));
    bl_scale(b->metric.axes.rows, -1, b->step);
    bl_project(&b->slabs->normals, b->step, b->rates);
    b->centred = b->level == 1 && decrement < NEAR_CENTRE && worst_product < NEAR_CENTRE;
    return BILLIARD_OK;
}

static billiard_status start_at_level(bl_barrier *b, double level, billiard_error *error)
{
    b->level = level;
    for (size_t end = 0; end < 2 * b->slabs->normals.rows; end++) {
        b->dual[end] = level / b->slack[end];
    }
    return find_step(b, error);
}

billiard_status bl_barrier_start(bl_pool *pool, const bl_slabs *slabs, const bl_matrix *hessian,
                                 const double *slope, const bl_progress *progress,
                                 bl_barrier *barrier, billiard_error *error)
{
    size_t m = slabs->normals.rows;
    size_t d = slabs->normals.columns;
    bl_barrier *b = barrier;
    *b = (bl_barrier){.slabs = slabs, .slope = slope};
    b->metric = bl_metric_new(pool, &slabs->normals, hessian, progress);
    b->point = BL_NEW(pool, double, d);
    b->step = BL_NEW(pool, double, d);
    b->slack = BL_NEW(pool, double, 2 * m);
    b->dual = BL_NEW(pool, double, 2 * m);
    b->weights = BL_NEW(pool, double, m);
    b->pull = BL_NEW(pool, double, m);
    b->rates = BL_NEW(pool, double, m);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t end = 0; end < 2 * m; end++) {
        b->slack[end] = bl_side_sign(end) * *bl_end_bound(slabs, end);
        if (!(b->slack[end] > 0)) {
            return bl_ill_conditioned(error, "find its centre");
        }
    }
    BL_TRY(start_at_level(b, 1, error));
    /* Against a steep target the logarithms start heavy, or the point would jam in a corner. */
    double fall = slope != NULL && m > 0 ? -bl_dot(d, slope, b->step) / (double)m : 0;
    return fall > 1 && bl_barrier_room(b) < 1 ? start_at_level(b, fall, error) : BILLIARD_OK;
}

double bl_barrier_room(const bl_barrier *barrier)
{
    double steepest = STEP_SHARE;
    for (size_t end = 0; end < 2 * barrier->slabs->normals.rows; end++) {
        steepest =
            bl_larger(steepest, bl_side_sign(end) * barrier->rates[end / 2] / barrier->slack[end]);
    }
    return STEP_SHARE / steepest;
}

void bl_barrier_move(const bl_barrier *barrier, double length)
{
    bl_along(barrier->metric.axes.rows, barrier->point, length, barrier->step, barrier->point);
    for (size_t end = 0; end < 2 * barrier->slabs->normals.rows; end++) {
        barrier->slack[end] -= length * bl_side_sign(end) * barrier->rates[end / 2];
    }
}

/* Relative to the dual, at an end that is present. */
static double dual_step(const bl_barrier *b, size_t end)
{
    return (b->level / b->dual[end] + bl_side_sign(end) * b->rates[end / 2]) / b->slack[end] - 1;
}

billiard_status bl_barrier_advance(bl_barrier *barrier, billiard_error *error)
{
    bl_barrier *b = barrier;
    size_t ends = 2 * b->slabs->normals.rows;
    double steepest = STEP_SHARE;
    for (size_t end = 0; end < ends; end++) {
        steepest = isfinite(b->slack[end]) ? bl_larger(steepest, -dual_step(b, end)) : steepest;
    }
    for (size_t end = 0; end < ends; end++) {
        b->dual[end] *= isfinite(b->slack[end]) ? 1 + STEP_SHARE / steepest * dual_step(b, end) : 0;
    }
    bl_barrier_move(b, bl_barrier_room(b));
    double products = 0;
    double count = 0;
    for (size_t end = 0; end < ends; end++) {
        if (isfinite(b->slack[end])) {
            products += b->slack[end] * b->dual[end];
            count++;
        }
    }
    b->level = bl_larger(1, bl_smaller(b->level, LEVEL_SHARE * products / bl_larger(count, 1)));
    return find_step(b, error);
}
