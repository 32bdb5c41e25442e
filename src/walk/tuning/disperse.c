#include "walk/tuning/disperse.h"

#include "walk/billiard_walk.h"
#include "walk/coordinate.h"
#include "walk/tuning/density_fit.h"
#include "walk/tuning/spread.h"

#include <math.h>

/* Each round gains a factor of several in the aspect ratio, so this covers all of a double's. */
#define MOST_ROUNDS 40

/* Chains that forget this fast, with flights of the usual cost, need no rounding. */
#define BRISK 3.5

/* Uniform flights with about `collisions` collisions each, at the scales's rate. */
static bl_rounded_transition flights(bl_pilots *pilots, const bl_flight_scales *scales,
                                     double collisions)
{
    bl_rounded_transition transition = bl_pilots_transition(pilots, &bl_billiard_walk, true);
    transition.tuning.time = collisions / scales->rate;
    transition.tuning.limit = bl_collision_limit(collisions);
    return transition;
}

static double usual_collisions(const bl_pilots *pilots) { return 3 + (double)pilots->dimension; }

/* Finds the rounded body's scale by trial, since a region may be of any size. */
static billiard_status find_rate(bl_pilots *pilots, bl_flight_scales *scales, billiard_error *error)
{
    double wanted = usual_collisions(pilots);
    scales->rate = scales->rate > 0 ? scales->rate : wanted;
    for (int tries = 0; tries < 200; tries++) {
        bl_rounded_transition transition = flights(pilots, scales, wanted);
        transition.tuning.limit = (size_t)(4 * wanted);
        BL_TRY(bl_pilots_try(pilots, &transition, 0, 1, error));
        double seen = pilots->tally.collisions / BL_PILOTS;
        scales->rate = seen > 0 ? pilots->tally.collisions / pilots->tally.time : scales->rate / 8;
        if (!isnormal(scales->rate)) {
            break;
        }
        if (seen > wanted / 1.5 && seen < 1.5 * wanted) {
            return BILLIARD_OK;
        }
    }
    return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                   "no flight gets anywhere: the body is flat, unbounded or not convex");
}

static billiard_status disperse(bl_pilots *pilots, size_t rounds, bl_flight_scales *scales,
                                billiard_error *error)
{
    BL_TRY(find_rate(pilots, scales, error));
    bl_rounded_transition transition = flights(pilots, scales, usual_collisions(pilots));
    BL_TRY(bl_pilots_try(pilots, &transition, 3, rounds, error));
    scales->width = bl_pilots_width(pilots);
    scales->rate = fmax(1, pilots->tally.collisions) / pilots->tally.time;
    scales->mean_weight = pilots->problem->tables.even_clock || pilots->tally.clock == 0
                              ? pilots->problem->tables.heaviest
                              : pilots->tally.clock / pilots->tally.collisions;
    return BILLIARD_OK;
}

/* Refines by the last trial, unless that shows it round already, and of unit size if `unit`. */
static billiard_status refine(bl_pilots *pilots, bool unit, bool *done, billiard_error *error)
{
    bl_pool scratch = {0};
    bl_spread spread;
    billiard_status status = bl_pilots_spread(&scratch, pilots, false, &spread, error);
    if (status == BILLIARD_OK) {
        *done = spread.is_round && (!unit || fabs(log(spread.size)) < 0.4);
        if (!*done) {
            status = bl_pilots_refine(pilots, spread.mean, &spread.axes, false, error);
        }
    }
    bl_pool_free(&scratch);
    return status;
}

billiard_status bl_disperse_uniformly(bl_pilots *pilots, bl_flight_scales *scales,
                                      billiard_error *error)
{
    *scales = (bl_flight_scales){0};
    if (pilots->body->rounded) {
        return disperse(pilots, 4, scales, error);
    }
    bl_autocorrelation mixing;
    BL_TRY(disperse(pilots, 32, scales, error));
    BL_TRY(bl_pilots_autocorrelation(pilots, &mixing, error));
    bool done = mixing.draws_per_ess < BRISK;
    for (int round = 0; !done && round < MOST_ROUNDS; round++) {
        BL_TRY(disperse(pilots, bl_spread_rounds(pilots->dimension), scales, error));
        BL_TRY(refine(pilots, false, &done, error));
    }
    return done ? BILLIARD_OK : disperse(pilots, 4, scales, error);
}

void bl_gather_strays(bl_pilots *pilots, double gap)
{
    size_t best = 0;
    for (size_t c = 1; c < BL_PILOTS; c++) {
        best = pilots->energies[c] < pilots->energies[best] ? c : best;
    }
    for (size_t c = 0; c < BL_PILOTS; c++) {
        if (pilots->energies[c] - pilots->energies[best] > gap) {
            bl_chains_copy(&pilots->chains, best, &pilots->chains, c);
        }
    }
}

/* Draws along chords need no scale, so they can find the target's. */
static billiard_status sweep(bl_pilots *pilots, size_t skipped, size_t rounds,
                             billiard_error *error)
{
    bl_rounded_transition transition =
        bl_pilots_transition(pilots, &bl_coordinate_hit_and_run, false);
    transition.thin = 2 * pilots->dimension;
    return bl_pilots_try(pilots, &transition, skipped, rounds, error);
}

billiard_status bl_round_to_factors(bl_pilots *pilots, bool may_zoom, billiard_error *error)
{
    const bl_target *target = &pilots->problem->target;
    bool curved = pilots->problem->tables.curved != NULL;
    if (curved || target->slope == NULL) {
        BL_TRY(bl_disperse_uniformly(pilots, &pilots->scales, error));
        target = &pilots->problem->target;
    }
    if (curved ? target->hessian.values == NULL : target->slope == NULL) {
        return BILLIARD_OK;
    }
    return curved ? bl_fit_in_shape(pilots, pilots->scales.width, error)
                  : bl_fit_among_walls(pilots, may_zoom, error);
}

billiard_status bl_settle_pilots(bl_pilots *pilots, bl_flight_scales *scales, billiard_error *error)
{
    bool done =
        pilots->problem->tables.curved == NULL && !bl_target_has_general(&pilots->problem->target);
    BL_TRY(sweep(pilots, done ? 4 : 8, 1, error));
    /* A target with several modes never looks the same twice, so the rounds are few. */
    for (int round = 0; !done && round < MOST_ROUNDS / 2; round++) {
        BL_TRY(sweep(pilots, 8, bl_spread_rounds(pilots->dimension), error));
        BL_TRY(refine(pilots, true, &done, error));
        BL_TRY(done ? bl_check_resolution(pilots, error) : BILLIARD_OK);
    }
    *scales = (bl_flight_scales){.width = 1, .rate = usual_collisions(pilots)};
    return done ? BILLIARD_OK : bl_check_resolution(pilots, error);
}

billiard_status bl_disperse_by_density(bl_pilots *pilots, bool may_zoom, bl_flight_scales *scales,
                                       billiard_error *error)
{
    BL_TRY(bl_round_to_factors(pilots, may_zoom, error));
    return bl_settle_pilots(pilots, scales, error);
}

billiard_status bl_drop_rounding(bl_pilots *pilots, bl_flight_scales *scales, billiard_error *error)
{
    if (!pilots->options->no_rounding) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_pilots_unround(pilots, error));
    /* Flights start as long as the body is thin, and tuning lengthens them. */
    const bl_walk_tables *tables = &pilots->problem->tables;
    size_t dimension = tables->dimension;
    double thinnest = INFINITY;
    for (size_t j = 0; j < dimension; j++) {
        double squares = 0;
        for (size_t c = 0; c < BL_PILOTS; c++) {
            squares += pow(bl_state(&pilots->chains, c)[j], 2) / BL_PILOTS;
        }
        thinnest = fmin(thinnest, sqrt(squares));
    }
    double collisions = scales->width * scales->rate;
    scales->width = fmin(thinnest, tables->walls.rows > 0 ? 4 * tables->nearest_wall : thinnest);
    scales->rate = collisions / scales->width;
    scales->mean_weight = tables->heaviest;
    return BILLIARD_OK;
}
