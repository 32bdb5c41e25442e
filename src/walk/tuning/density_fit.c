#include "walk/tuning/density_fit.h"

#include "linalg/stretch.h"
#include "rounding/moments.h"

#include <billiard/combine.h>
#include <billiard/polytope.h>
#include <math.h>

/* How many times narrower than its body a density may be. Preparation drops cuts of 1e-11. */
#define RESOLVED 1e8

/* A fit still works this many times past that. */
#define OVERREACH 100

/* The size of the energy's terms at which its rounding errors begin to show. */
#define MOST_ENERGY 1e12

#define MOST_ZOOMS 16
#define MOST_FAILURES 4

/* The density to the power `share` is near centre + z' axes, for standard z. */
typedef struct fitted {
    double share;
    double *centre;
    bl_matrix axes;
    double narrowness; /* The size of the coordinates over the least deviation. */
} fitted;

/* A power at which the density is surely broad enough to fit. */
static double safe_share(const bl_target *target, size_t dimension)
{
    double most = OVERREACH * RESOLVED;
    double steepness = bl_length(dimension, target->slope) / most;
    for (size_t j = 0; target->hessian.values != NULL && j < dimension; j++) {
        steepness = fmax(steepness, bl_matrix_at(&target->hessian, j, j) / most / most);
    }
    return 1 / fmax(1, steepness);
}

static billiard_status fit_share(bl_pool *pool, const bl_problem *problem,
                                 const bl_progress *progress, fitted *law, billiard_error *error)
{
    size_t dimension = problem->tables.dimension;
    bool curves = problem->target.hessian.values != NULL;
    bl_matrix hessian = curves ? bl_matrix_dense(pool, &problem->target.hessian) : (bl_matrix){0};
    double *slope = BL_COPY(pool, double, problem->target.slope, dimension);
    law->centre = BL_NEW(pool, double, dimension);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_scale(dimension, law->share, slope);
    if (curves) {
        bl_scale(dimension * hessian.stride, law->share, hessian.values);
    }
    BL_TRY(bl_fit_moments(pool, &problem->rounded.region.slabs, curves ? &hessian : NULL, slope,
                          progress, law->centre, &law->axes, error));
    bl_pool_release(pool, hessian.values);
    bl_frame map;
    BL_TRY(bl_frame_new(pool, law->centre, &law->axes, &map, error));
    law->narrowness =
        (1 + bl_length(dimension, law->centre)) * bl_largest_stretch(pool, &map.inverse);
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

/* Fits the whole density, or else a power of it that is just too narrow, or the last that fits. */
static billiard_status fit_most(bl_pool *pool, const bl_problem *problem,
                                const bl_progress *progress, fitted *law, billiard_error *error)
{
    law->share = safe_share(&problem->target, problem->tables.dimension);
    for (int failures = 0;;) {
        billiard_error cause;
        bl_pool_free(pool);
        billiard_status status = fit_share(pool, problem, progress, law, &cause);
        if (status == BILLIARD_ERROR_NUMERICAL && ++failures < MOST_FAILURES) {
            law->share /= OVERREACH;
        } else if (status != BILLIARD_OK) {
            return BL_FAIL(error, status, "%s", cause.message);
        } else if (failures > 0 || law->share == 1 || !(law->narrowness <= RESOLVED)) {
            return BILLIARD_OK;
        } else {
            law->share = fmin(1, law->share * OVERREACH * RESOLVED / law->narrowness);
        }
    }
}

/* The body within bounds beyond which a log-concave law has less than e^-100 of its mass. */
static billiard_status cut_window(bl_pool *pool, const bl_pilots *pilots, const fitted *law,
                                  billiard_body **window, billiard_error *error)
{
    const bl_frame *frame = &pilots->problem->rounded.frame;
    size_t n = frame->axes.columns;
    size_t dimension = frame->axes.rows;
    bl_matrix axes = bl_matrix_product(pool, &law->axes, &frame->axes);
    double *lower = BL_NEW(pool, double, n);
    double *upper = BL_NEW(pool, double, n);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_frame_point(frame, law->centre, lower);
    for (size_t j = 0; j < n; j++) {
        double deviation = 0;
        for (size_t i = 0; i < dimension; i++) {
            deviation = hypot(deviation, bl_matrix_at(&axes, i, j));
        }
        double reach = deviation > 0 ? (200 + 10 * (double)dimension) * deviation : INFINITY;
        upper[j] = lower[j] + reach;
        lower[j] -= reach;
    }
    billiard_body *box;
    billiard_polytope bounds = {
        .size = sizeof bounds, .variables = n, .lower = lower, .upper = upper};
    billiard_status status = billiard_body_constraints(&box, &bounds, NULL);
    if (status == BILLIARD_OK) {
        status = billiard_body_intersection(window, pilots->body, box, NULL);
    }
    billiard_body_free(box);
    if (status == BILLIARD_ERROR_MEMORY) {
        return BL_NO_MEMORY(error);
    }
    return status == BILLIARD_OK ? status : bl_too_narrow(error);
}

/* The window's own sides are never met, and have no number of the user's. */
static void disown_window(const bl_slabs *slabs, size_t facet_numbers)
{
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        slabs->lower_facet[i] =
            slabs->lower_facet[i] < facet_numbers ? slabs->lower_facet[i] : BILLIARD_NO_FACET;
        slabs->upper_facet[i] =
            slabs->upper_facet[i] < facet_numbers ? slabs->upper_facet[i] : BILLIARD_NO_FACET;
    }
}

static billiard_status zoom(bl_pool *pool, bl_pilots *pilots, const fitted *law,
                            billiard_error *error)
{
    billiard_body *window = NULL;
    const billiard_body *last = pilots->prepared;
    BL_TRY(cut_window(pool, pilots, law, &window, error));
    billiard_status status = window->defect.status == BILLIARD_OK
                                 ? bl_round_for(window, pilots->options, error)
                                 : bl_too_narrow(error);
    bool gains = status == BILLIARD_OK && window->info.dimension == last->info.dimension &&
                 (!last->rounded || window->frame.log_volume < last->frame.log_volume - 1);
    status = gains || status != BILLIARD_OK ? status : bl_too_narrow(error);
    if (gains) {
        disown_window(&window->region.slabs, pilots->body->info.facet_numbers);
        status = bl_pilots_restart(pilots, window, error);
    }
    billiard_body_free(window);
    return status;
}

static billiard_status fit_and_zoom(bl_pool *pool, bl_pilots *pilots, int zooms,
                                    billiard_error *error)
{
    const billiard_options *options = pilots->options;
    bl_progress progress = {options->progress, options->progress_data, BILLIARD_WARMING_UP};
    for (;; zooms--) {
        fitted law;
        BL_TRY(fit_most(pool, pilots->problem, &progress, &law, error));
        if (law.share == 1 && law.narrowness <= RESOLVED) {
            return bl_pilots_refine(pilots, law.centre, &law.axes, true, error);
        }
        BL_TRY(zooms > 0 ? zoom(pool, pilots, &law, error) : bl_too_narrow(error));
    }
}

billiard_status bl_fit_among_walls(bl_pilots *pilots, bool may_zoom, billiard_error *error)
{
    /* A callback could pull the mass out of a window. */
    may_zoom = may_zoom && pilots->body->polytope != NULL &&
               !bl_target_has_general(&pilots->problem->target);
    bl_pool scratch = {0};
    billiard_status status = fit_and_zoom(&scratch, pilots, may_zoom ? MOST_ZOOMS : 0, error);
    bl_pool_free(&scratch);
    return status;
}

/* The mode and axes of the Gaussian factor with no walls, after `extra` is added to its precision.
 */
static billiard_status fit_gaussian(bl_pool *pool, const bl_target *target, double extra,
                                    fitted *law, billiard_error *error)
{
    size_t dimension = target->hessian.rows;
    bl_matrix hessian = bl_matrix_copy(pool, &target->hessian);
    bl_slabs none = bl_slabs_new(pool, 0, dimension);
    law->centre = BL_NEW(pool, double, dimension);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j < dimension; j++) {
        hessian.values[hessian.diagonal ? j : j * hessian.stride + j] += extra;
    }
    if (!hessian.diagonal) {
        return bl_fit_moments(pool, &none, &hessian, target->slope, NULL, law->centre, &law->axes,
                              error);
    }
    law->axes = hessian;
    for (size_t j = 0; j < dimension; j++) {
        law->centre[j] = -target->slope[j] / hessian.values[j];
        law->axes.values[j] = 1 / sqrt(hessian.values[j]);
    }
    return BILLIARD_OK;
}

/* A Gaussian of the shape's width stands for it. The mode may be outside, so the origin stays. */
billiard_status bl_fit_in_shape(bl_pilots *pilots, double width, billiard_error *error)
{
    bl_pool scratch = {0};
    fitted law;
    billiard_status status =
        fit_gaussian(&scratch, &pilots->problem->target, 1 / (width * width), &law, error);
    if (status == BILLIARD_OK) {
        bl_scale(pilots->dimension, 0, law.centre);
        status = bl_pilots_refine(pilots, law.centre, &law.axes, false, error);
    }
    bl_pool_free(&scratch);
    return status == BILLIARD_OK ? bl_check_resolution(pilots, error) : status;
}

/* Whether a point is strictly inside: the ray from the origin goes on past it. */
static billiard_status surrounds(bl_pool *pool, const bl_region *region, const double *point,
                                 bool *inside, billiard_error *error)
{
    const bl_shape *curved = region->curved;
    *inside = bl_slabs_surround(&region->slabs, point);
    if (!*inside || curved == NULL || bl_dot(region->dimension, point, point) < 1 / BL_FAR) {
        return BILLIARD_OK;
    }
    billiard_hit hit;
    const double *origin = BL_NEW(pool, double, region->dimension);
    void *scratch = BL_NEW(pool, char, curved->scratch_bytes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(curved->oracles->cast(curved, origin, point, &hit, NULL, scratch, error));
    *inside = hit.distance > 1 + 1 / RESOLVED;
    return BILLIARD_OK;
}

/* A Gaussian that is too broad to be fitted is not whitened either. */
billiard_status bl_whiten(bl_pilots *pilots, bool *done, billiard_error *error)
{
    bl_pool scratch = {0};
    fitted law;
    *done = false;
    billiard_status status = fit_gaussian(&scratch, &pilots->problem->target, 0, &law, NULL);
    if (status == BILLIARD_OK) {
        status = surrounds(&scratch, &pilots->problem->rounded.region, law.centre, done, error);
    } else {
        status = status == BILLIARD_ERROR_MEMORY ? BL_NO_MEMORY(error) : BILLIARD_OK;
    }
    if (status == BILLIARD_OK && *done) {
        status = bl_pilots_refine(pilots, law.centre, &law.axes, true, error);
    }
    bl_pool_free(&scratch);
    return status;
}

billiard_status bl_check_resolution(const bl_pilots *pilots, billiard_error *error)
{
    bl_pool scratch = {0};
    bl_matrix axes =
        bl_frame_axes_in(&scratch, &pilots->prepared->frame, &pilots->problem->rounded.frame);
    double narrowness = scratch.failed ? 0 : bl_largest_stretch(&scratch, &axes);
    bool failed = scratch.failed;
    bl_pool_free(&scratch);
    if (failed) {
        return BL_NO_MEMORY(error);
    }
    return narrowness <= 10 * RESOLVED ? BILLIARD_OK : bl_too_narrow(error);
}

billiard_status bl_check_energies(bl_pilots *pilots, billiard_error *error)
{
    const bl_target *target = &pilots->problem->target;
    size_t dimension = pilots->dimension;
    double *gradient = BL_NEW(&pilots->pool, double, dimension);
    if (gradient == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t c = 0; target->slope != NULL && c < BL_PILOTS; c++) {
        const double *y = bl_state(&pilots->chains, c);
        bl_target_gradient(target, dimension, y, gradient);
        double slopes = bl_length(dimension, gradient) + bl_length(dimension, target->slope);
        if (slopes * bl_length(dimension, y) > MOST_ENERGY) {
            return bl_too_narrow(error);
        }
    }
    return BILLIARD_OK;
}
