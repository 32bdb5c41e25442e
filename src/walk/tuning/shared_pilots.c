#include "walk/tuning/shared_pilots.h"

#include "walk/modes/modes.h"
#include "walk/specular.h"

#include <float.h>

#define SCATTERING_ROUNDS 3

/* An effective draw takes about this many values or gradients of a general factor, at the least. */
#define LEAST_CALLS 50

billiard_status bl_round_if_worthwhile(const bl_warmup *warmup, double rival, bool *worthwhile,
                                       billiard_error *error)
{
    const billiard_info *info = &warmup->request.body->info;
    *worthwhile =
        warmup->pilots != NULL || rival > bl_dense_product_work(info->dimension, info->variables);
    return *worthwhile ? bl_round_for(warmup->request.body, warmup->request.options, error)
                       : BILLIARD_OK;
}

double bl_least_flight(const billiard_body *body)
{
    return bl_least_flight_work(body->region.slabs.normals.rows, body->info.dimension);
}

typedef billiard_status (*disperse_fn)(bl_pilots *pilots, billiard_error *error);

static billiard_status share(bl_warmup *warmup, double rival, disperse_fn disperse,
                             bl_pilots **pilots, billiard_error *error)
{
    const billiard_body *body = warmup->request.body;
    bool worthwhile;
    *pilots = NULL;
    BL_TRY(bl_round_if_worthwhile(warmup, rival, &worthwhile, error));
    if (warmup->pilots == NULL && worthwhile &&
        rival > bl_least_flight(body) + bl_output_work(&body->frame)) {
        BL_TRY(bl_pilots_new(&warmup->pilots, warmup, error));
        BL_TRY(body->info.dimension > 0 ? disperse(warmup->pilots, error) : BILLIARD_OK);
    }
    *pilots = warmup->pilots;
    return BILLIARD_OK;
}

/* Pilots that the trials have drawn out of a mode go back to it, so that a walk that cannot cross
 * between the modes is found out. */
static billiard_status disperse_among_modes(bl_pilots *pilots, billiard_error *error)
{
    const bl_modes *modes;
    BL_TRY(bl_find_modes(pilots->warmup, &modes, error));
    BL_TRY(bl_round_to_factors(pilots, false, error));
    BL_TRY(bl_place_in_modes(modes, pilots, error));
    BL_TRY(bl_settle_pilots(pilots, &pilots->scales, error));
    return modes->are_several ? bl_place_in_modes(modes, pilots, error) : BILLIARD_OK;
}

static billiard_status disperse_inside(bl_pilots *pilots, billiard_error *error)
{
    if (bl_target_is_uniform(&pilots->problem->target)) {
        BL_TRY(bl_disperse_uniformly(pilots, &pilots->scales, error));
    } else if (bl_may_have_modes(pilots->warmup->request.density, BILLIARD_INTERIOR)) {
        BL_TRY(disperse_among_modes(pilots, error));
    } else {
        BL_TRY(bl_disperse_by_density(pilots, true, &pilots->scales, error));
    }
    return bl_drop_rounding(pilots, &pilots->scales, error);
}

/* In rounded coordinates powers cost as much as a callback, and so does rounding to them. A
 * negative one is also too steep to follow, so any walk that mixes is better. */
static double least_work_under_powers(const bl_density *density)
{
    if (density == NULL || density->powers == NULL || bl_density_has_callback(density)) {
        return 0;
    }
    return bl_density_is_log_concave(density) ? LEAST_CALLS * bl_callback_work(density->variables)
                                              : DBL_MAX;
}

billiard_status bl_pilots_inside(bl_warmup *warmup, double rival, bl_pilots **pilots,
                                 billiard_error *error)
{
    if (rival < least_work_under_powers(warmup->request.density)) {
        *pilots = NULL;
        return BILLIARD_OK;
    }
    return share(warmup, rival, disperse_inside, pilots, error);
}

static billiard_status scatter_on_boundary(bl_pilots *pilots, billiard_error *error)
{
    bl_rounded_transition flights =
        bl_guess_flights(pilots, &bl_specular_billiard, true, &pilots->scales);
    flights.tuning.limit *= pilots->dimension;
    return bl_pilots_try(pilots, &flights, 0, SCATTERING_ROUNDS, error);
}

/* The mean weight of a collision sets the clock, and only a boundary walk weighs curved faces. */
static billiard_status disperse_on_boundary(bl_pilots *pilots, billiard_error *error)
{
    bl_flight_scales *scales = &pilots->scales;
    BL_TRY(bl_disperse_uniformly(pilots, scales, error));
    BL_TRY(bl_pilots_land(pilots, error));
    const bl_walk_tables *tables = &pilots->problem->tables;
    if (tables->curved != NULL) {
        scales->mean_weight = tables->heaviest;
    }
    for (int pass = 0; pass < (tables->even_clock ? 1 : 2); pass++) {
        BL_TRY(scatter_on_boundary(pilots, error));
        if (!tables->even_clock && pilots->tally.collisions > 0) {
            scales->mean_weight = pilots->tally.clock / pilots->tally.collisions;
        }
    }
    return bl_drop_rounding(pilots, scales, error);
}

billiard_status bl_pilots_on_boundary(bl_warmup *warmup, double rival, bl_pilots **pilots,
                                      billiard_error *error)
{
    return share(warmup, rival, disperse_on_boundary, pilots, error);
}
