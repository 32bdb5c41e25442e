/* Warm-up on the boundary. A built-in density gets the first of these that mixes: hops, flights in
 * its field in the body's rounded body and then in its own, and local moves. */
#include "walk/tuning/density_fit.h"
#include "warmup/plan.h"

#include <math.h>

/* Hops that are accepted less often than this lose to flights. */
#define LEAST_ACCEPTANCE 0.02

/* Collisions in a unit of time. With fewer, the boundary is in the density's tails, where flights
 * do not pass from mode to mode. */
#define LEAST_RATE 0.01

/* Flights may cost this much more where only local moves are left to try. */
#define LAST_PATIENCE 20

/* The size of the energy's terms at which its rounding errors begin to show. */
#define MOST_ENERGY 1e12

/* The mean weight of a collision sets the clock, and only a boundary walk weighs curved faces. */
static billiard_status spread_over_boundary(bl_pilots *pilots, bl_flight_scales *scales,
                                            billiard_error *error)
{
    BL_TRY(bl_disperse_uniformly(pilots, scales, error));
    BL_TRY(bl_pilots_land(pilots, error));
    const bl_walk_tables *tables = &pilots->problem->tables;
    if (tables->curved != NULL) {
        scales->mean_weight = tables->heaviest;
    }
    for (int pass = 0; pass < (tables->even_clock ? 1 : 2); pass++) {
        BL_TRY(bl_scatter_on_boundary(pilots, scales, error));
        if (!tables->even_clock && pilots->tally.collisions > 0) {
            scales->mean_weight = pilots->tally.clock / pilots->tally.collisions;
        }
    }
    return bl_drop_rounding(pilots, scales, error);
}

/* The second whitening removes the errors of the first, which far walls would magnify. */
static billiard_status try_hops(bl_pilots *pilots, bl_rounded_tuned *tuned, billiard_error *error)
{
    bool white = true;
    for (int pass = 0; white && pass < 2; pass++) {
        BL_TRY(bl_whiten(pilots, &white, error));
    }
    if (!white) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_check_resolution(pilots, error));
    BL_TRY(bl_pilots_land(pilots, error));
    bl_rounded_transition hops = bl_pilots_transition(pilots, &bl_specular_billiard, false);
    hops.tuning.hops = true;
    BL_TRY(bl_pilots_try(pilots, &hops, 0, 32, error));
    double accepted = pilots->tally.accepted / pilots->tally.moves;
    if (accepted < LEAST_ACCEPTANCE) {
        return BILLIARD_OK;
    }
    hops.tuning.thin = (size_t)ceil(1.5 / accepted - 1);
    BL_TRY(bl_pilots_try(pilots, &hops, 32, 1, error));
    return bl_tune(pilots, &hops, INFINITY, tuned, error);
}

/* Flights in the field cross a broad target at once, where local moves would diffuse. */
static billiard_status try_field(bl_pilots *pilots, const bl_flight_scales *scales, double patience,
                                 bl_rounded_tuned *tuned, billiard_error *error)
{
    bl_rounded_transition guess;
    double size = (double)pilots->chains.dimension;
    BL_TRY(bl_tune_field(pilots, *scales, patience * (20 + 6 * size), &guess, error));
    if (guess.tuning.leg == 0) {
        return BILLIARD_OK;
    }
    return bl_tune(pilots, &guess, patience * (10 + size / 4) * bl_pilots_work(pilots), tuned,
                   error);
}

/* A rounded log-concave law falls at least exponentially, so far walls get no share of the area. */
static double heaviest_near_wall(const bl_walls *walls)
{
    double heaviest = 0;
    for (size_t i = 0; i < walls->normals.rows; i++) {
        heaviest = fmax(heaviest, walls->weight[i] * exp(fmin(0, 15 - walls->upper[i])));
    }
    return heaviest;
}

/* Where the density's mass inside reaches the boundary, its own rounded body makes it a broad
 * target. */
static billiard_status try_field_in_own_chart(bl_pilots *pilots, bl_rounded_tuned *tuned,
                                              billiard_error *error)
{
    bl_flight_scales scales;
    billiard_error cause;
    billiard_status status = bl_disperse_by_density(pilots, false, &scales, &cause);
    if (status != BILLIARD_OK) {
        /* The layer inside can be too thin to resolve although the density along the boundary is
         * not. */
        return status == BILLIARD_ERROR_NUMERICAL ? BILLIARD_OK
                                                  : BL_FAIL(error, status, "%s", cause.message);
    }
    bl_rounded_transition inside = bl_guess_transition(pilots, &bl_billiard_walk, false, &scales);
    BL_TRY(bl_tune_acceptance(pilots, &inside, error));
    BL_TRY(bl_pilots_try(pilots, &inside, 0, 32, error));
    const bl_tally *tally = &pilots->tally;
    scales.rate = tally->collisions / tally->time;
    if (!(scales.rate > LEAST_RATE)) {
        return BILLIARD_OK;
    }
    const bl_walk_tables *tables = &pilots->problem->tables;
    scales.mean_weight =
        tables->curved != NULL ? tables->heaviest : tally->clock / tally->collisions;
    scales.heaviest = tables->curved != NULL ? 0 : heaviest_near_wall(&tables->walls);
    /* A step of no time gives the energies, for some pilots land far out in the tails. */
    bl_rounded_transition rest = bl_pilots_transition(pilots, &bl_specular_billiard, false);
    BL_TRY(bl_pilots_land(pilots, error));
    BL_TRY(bl_pilots_try(pilots, &rest, 0, 1, error));
    BL_TRY(bl_gather_strays(pilots, 10 + (double)tables->dimension / 4, error));
    return try_field(pilots, &scales, LAST_PATIENCE, tuned, error);
}

static billiard_status tune_on_boundary(bl_pilots *pilots, const bl_walk *walk,
                                        bl_rounded_tuned *tuned, billiard_error *error)
{
    const bl_target *target = &pilots->problem->target;
    bool has_field = walk->flies && target->slope != NULL && pilots->chains.dimension > 1;
    /* A callback need not be defined inside, and may have modes of its own. */
    bool may_fit = has_field && target->log_density == NULL && !pilots->options->no_rounding;
    bl_flight_scales scales;
    tuned->mixes = false;
    if (may_fit && bl_can_hop(&pilots->problem->tables, target)) {
        BL_TRY(try_hops(pilots, tuned, error));
        if (tuned->mixes) {
            return BILLIARD_OK;
        }
        BL_TRY(bl_pilots_restart(pilots, pilots->body, error));
    }
    BL_TRY(spread_over_boundary(pilots, &scales, error));
    BL_TRY(has_field ? try_field(pilots, &scales, 1, tuned, error) : BILLIARD_OK);
    if (may_fit && !tuned->mixes) {
        BL_TRY(bl_pilots_restart(pilots, pilots->body, error));
        BL_TRY(try_field_in_own_chart(pilots, tuned, error));
        if (!tuned->mixes) {
            BL_TRY(bl_pilots_restart(pilots, pilots->body, error));
            BL_TRY(spread_over_boundary(pilots, &scales, error));
        }
    }
    if (tuned->mixes) {
        return BILLIARD_OK;
    }
    bl_rounded_transition guess = bl_guess_transition(pilots, walk, false, &scales);
    if (!bl_target_is_uniform(guess.target)) {
        guess.tuning.thin = 1;
        BL_TRY(bl_tune_local_moves(pilots, &scales, &guess, error));
    }
    return bl_tune(pilots, &guess, INFINITY, tuned, error);
}

/* The rounded body's origin is inside, so on the boundary the energy can be a difference of huge
 * terms. */
static billiard_status check_energies(bl_pilots *pilots, billiard_error *error)
{
    const bl_target *target = &pilots->problem->target;
    size_t dimension = pilots->chains.dimension;
    double *gradient = BL_NEW(&pilots->pool, double, dimension);
    if (gradient == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t c = 0; target->slope != NULL && c < BL_PILOTS; c++) {
        const double *y = pilots->chains.points + c * dimension;
        bl_target_gradient(target, dimension, y, gradient);
        double slopes = bl_length(dimension, gradient) + bl_length(dimension, target->slope);
        if (slopes * bl_length(dimension, y) > MOST_ENERGY) {
            return bl_too_narrow(error);
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_warm_up_on_boundary(bl_pilots *pilots, const bl_walk *walk,
                                       bl_rounded_tuned *tuned, billiard_error *error)
{
    BL_TRY(tune_on_boundary(pilots, walk != NULL ? walk : &bl_specular_billiard, tuned, error));
    return check_energies(pilots, error);
}
