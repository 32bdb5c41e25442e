#include "walk/modes/search_plan.h"

#include "walk/billiard_walk.h"
#include "walk/coordinate.h"
#include "walk/modes/face_modes.h"
#include "walk/tuning/density_fit.h"
#include "walk/tuning/tune.h"

#include <math.h>

/* Scouts in a wave. A mode whose basin is a hundredth of the body is missed once in 30,000 times.
 */
#define SCOUTS 1024

/* On the boundary there are this many times more. A mode there often sits at an edge or a corner,
 * whose basin is small. */
#define BOUNDARY_FACTOR 2

/* Beyond this dimension there are fewer in proportion, so that the search does not outgrow the rest
 * of warm-up. The fewest also serve a built-in density, whose modes are computed. */
#define ALL_SCOUTS_DIMENSION 32
#define FEWEST_SCOUTS 128

/* The sweeps that bring the pilots to the built-in factors of a density. */
#define SETTLING_SWEEPS 16

/* Records points from all over the body, in the user's coordinates. Inside, they follow any
 * built-in factors, without which the body may be unbounded. */
static billiard_status scatter(bl_pool *pool, bl_pilots *pilots, size_t count, bl_matrix *points,
                               billiard_error *error)
{
    if (pilots->warmup->request.domain == BILLIARD_INTERIOR &&
        (pilots->problem->target.slope != NULL || pilots->is_open)) {
        BL_TRY(bl_round_to_factors(pilots, false, error));
        bl_target factors = bl_scouting_target(pool, pilots);
        BL_TRY(pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
        bl_rounded_transition sweeps =
            bl_pilots_transition(pilots, &bl_coordinate_hit_and_run, false);
        sweeps.target = &factors;
        sweeps.thin = pilots->dimension;
        BL_TRY(bl_pilots_try(pilots, &sweeps, SETTLING_SWEEPS, count / BL_PILOTS, error));
    } else {
        BL_TRY(bl_disperse_uniformly(pilots, &pilots->scales, error));
        bl_rounded_transition flights =
            bl_guess_flights(pilots, &bl_billiard_walk, true, &pilots->scales);
        BL_TRY(bl_pilots_try(pilots, &flights, 0, count / BL_PILOTS, error));
    }
    *points = bl_matrix_zeros(pool, count, pilots->body->info.variables);
    for (size_t i = 0; !pool->failed && i < count; i++) {
        bl_frame_point(&pilots->problem->rounded.frame, pilots->record + i * pilots->dimension,
                       bl_row(points, i));
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

/* Moves to coordinates in which a built-in density is near the standard normal one, unless its
 * layer inside the body is too thin to resolve. */
static billiard_status standardise(bl_pilots *pilots, billiard_error *error)
{
    bool is_white = false;
    bl_flight_scales scales;
    billiard_error cause;
    if (pilots->problem->target.hessian.values != NULL) {
        BL_TRY(bl_whiten(pilots, &is_white, error));
    }
    if (is_white) {
        return bl_check_resolution(pilots, error);
    }
    BL_TRY(bl_pilots_restart(pilots, pilots->body, error));
    billiard_status status = bl_disperse_by_density(pilots, false, &scales, &cause);
    if (status == BILLIARD_ERROR_NUMERICAL) {
        return bl_pilots_restart(pilots, pilots->body, error);
    }
    return status == BILLIARD_OK ? status : BL_FAIL(error, status, "%s", cause.message);
}

billiard_status bl_plan_search(bl_pool *pool, bl_pilots *pilots, bl_search *search,
                               billiard_error *error)
{
    bool on_boundary = pilots->warmup->request.domain == BILLIARD_BOUNDARY;
    bool is_built_in = on_boundary && !bl_target_has_general(&pilots->problem->target);
    double most = is_built_in ? 0 : on_boundary ? BOUNDARY_FACTOR * SCOUTS : SCOUTS;
    double wave = most * fmin(1, ALL_SCOUTS_DIMENSION / (double)pilots->dimension);
    size_t count = BL_WAVES * BL_PILOTS * (size_t)(fmax(wave, FEWEST_SCOUTS) / BL_PILOTS);
    bl_matrix points;
    BL_TRY(scatter(pool, pilots, count, &points, error));
    BL_TRY(is_built_in ? standardise(pilots, error) : BILLIARD_OK);
    search->starts = bl_matrix_zeros(pool, count, pilots->dimension);
    double *work = BL_NEW(pool, double, 2 * points.columns);
    for (size_t i = 0; !pool->failed && i < count; i++) {
        bl_frame_coordinates(&pilots->problem->rounded.frame, bl_row(&points, i),
                             bl_row(&search->starts, i), work);
    }
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    return is_built_in
               ? bl_aim_at_faces(pool, pilots->problem, &search->starts, &search->aims, error)
               : BILLIARD_OK;
}
