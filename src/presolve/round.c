#include "presolve/round.h"
#include "core/order.h"
#include "linalg/dense.h"
#include "linalg/stretch.h"
#include "rounding/moments.h"
#include <math.h>

#define RAY_PERIOD 4 /* Newton steps between searches for a ray. */
#define LEAVING 0.25 /* The relative growth of a slack that marks a side being left behind. */
#define DIAGONAL_ASPECT 2.0

static bool all_leave(const bl_reduced *reduced, const bool *level, const double *ray)
{
    size_t d = reduced->noise.columns;
    bool any = false;
    for (size_t i = 0; i < reduced->noise.rows; i++) {
        if (level[i]) {
            continue;
        }
        double noise = 0;
        for (size_t j = 0; j < d; j++) {
            noise += bl_row(&reduced->noise, i)[j] * fabs(ray[j]);
        }
        double rate = bl_dot(d, bl_row(&reduced->slabs.normals, i), ray);
        if (!(rate <= 0)) {
            return false;
        }
        any |= rate < -BL_CANCELLED * noise;
    }
    return any;
}

/* Where there is no centre the steps run off along a ray, but for the sides that it is parallel to.
 * Elimination makes them exactly parallel, or shows that they cannot be. */
static void seek_ray(bl_pool *pool, const bl_reduced *reduced, const bl_barrier *barrier,
                     bl_rounding *rounding)
{
    bl_pool work = {0};
    size_t d = reduced->noise.columns;
    bool *level = BL_NEW(&work, bool, reduced->noise.rows);
    double *ray = BL_COPY(&work, double, barrier->step, d);
    bool any = false;
    for (size_t i = 0; i < reduced->noise.rows && !work.failed; i++) {
        level[i] = isfinite(barrier->slack[2 * i]) ||
                   -barrier->rates[i] < LEAVING * barrier->slack[2 * i + 1];
        any |= !level[i];
    }
    bl_echelon directions = any ? bl_level_directions(&work, reduced, level) : (bl_echelon){0};
    if (any && !work.failed) {
        bl_echelon_solve(&directions, 0, ray);
        if (all_leave(reduced, level, ray)) {
            size_t j = bl_largest_entry(d, ray);
            rounding->unbounded = reduced->variables[j];
            rounding->falls = ray[j] < 0;
        }
    }
    pool->failed |= work.failed;
    bl_pool_free(&work);
}

/* With k sides, the ellipsoid at the exact centre holds the polytope when it is enlarged k times.
 */
static void disown_far_ends(const bl_slabs *slabs, bl_barrier *barrier)
{
    double sides = 0;
    for (size_t end = 0; end < 2 * slabs->normals.rows; end++) {
        sides += isfinite(barrier->slack[end]) != 0;
    }
    bl_metric_map(&barrier->metric);
    for (size_t end = 0; end < 2 * slabs->normals.rows; end++) {
        double spread = bl_length(slabs->normals.columns, bl_row(&barrier->metric.image, end / 2));
        if (barrier->slack[end] > 3 * sides * spread) {
            *bl_end_owner(slabs, end) = BL_NO_SIDE;
        }
    }
}

static billiard_status centre(bl_pool *work, const bl_reduced *reduced, bl_barrier *barrier,
                              bl_rounding *rounding, billiard_error *error)
{
    for (int step = 1; !barrier->centred && rounding->unbounded == SIZE_MAX; step++) {
        if (step == BL_MOST_CENTRINGS) {
            return bl_ill_conditioned(error, "find its centre");
        }
        BL_TRY(bl_barrier_advance(barrier, error));
        if (step % RAY_PERIOD == 0) {
            seek_ray(work, reduced, barrier, rounding);
        }
        if (work->failed) {
            return BL_NO_MEMORY(error);
        }
    }
    if (!barrier->centred) {
        return BILLIARD_OK;
    }
    disown_far_ends(&reduced->slabs, barrier);
    return bl_propagate(work, barrier, error);
}

billiard_status bl_round(bl_pool *pool, const bl_reduced *reduced, const double *point,
                         bl_rounding *rounding, billiard_error *error)
{
    *rounding = (bl_rounding){.unbounded = reduced->line};
    bl_pool work = {0};
    bl_barrier barrier;
    billiard_status status =
        bl_barrier_start(&work, &reduced->slabs, NULL, NULL, point, &barrier, error);
    if (status == BILLIARD_OK) {
        rounding->axes = bl_matrix_copy(pool, &barrier.metric.axes);
        status = centre(&work, reduced, &barrier, rounding, error);
    }
    if (status == BILLIARD_OK && barrier.centred) {
        bl_pool_release(pool, rounding->axes.values);
        rounding->axes = bl_matrix_copy(pool, &barrier.metric.axes);
        point = barrier.point;
    }
    rounding->centre = BL_COPY(pool, double, point, reduced->noise.columns);
    bl_pool_free(&work);
    return status == BILLIARD_OK && pool->failed ? BL_NO_MEMORY(error) : status;
}

bool bl_nearly_diagonal(bl_pool *pool, const bl_matrix *axes)
{
    bl_matrix lower = bl_matrix_transposed(pool, axes);
    for (size_t j = 0; j < axes->rows && !pool->failed; j++) {
        double spread = bl_length(axes->columns, bl_row(axes, j));
        for (size_t k = j; k < axes->columns; k++) {
            bl_row(&lower, k)[j] /= spread;
        }
    }
    double longest = pool->failed ? INFINITY : bl_largest_stretch(pool, &lower);
    bool nearly = longest <= DIAGONAL_ASPECT &&
                  bl_invert_lower(lower.rows, lower.values, lower.stride) &&
                  longest * bl_largest_stretch(pool, &lower) <= DIAGONAL_ASPECT;
    bl_pool_release(pool, lower.values);
    return nearly;
}
