#include "walk/tuning/disperse.h"

#include "density/gradient_check.h"
#include "density/proper.h"
#include "linalg/stretch.h"
#include "walk/billiard_walk.h"
#include "walk/coordinate.h"
#include "walk/tuning/density_fit.h"
#include "walk/tuning/spread.h"

#include <math.h>

/* Each round gains a factor of several in the aspect ratio, so this covers all of a double's. */
#define MOST_ROUNDS 40

/* While the density is not yet round, flights have at most this many legs, whose length is steered
 * towards an acceptance between these two. */
#define MOST_LEGS 24
#define LEAST_ACCEPTANCE 0.65
#define MOST_ACCEPTANCE 0.9

/* An open body's pilots have run away once they spread this much farther one way than another. */
#define MOST_ASPECT 1e11

/* Scouts in an open body start this many times as far out as the pilots have spread. */
#define SCOUTING_RANGE 10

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
    if (pilots->is_open) {
        return bl_settle_pilots(pilots, &pilots->scales, error);
    }
    if (curved && pilots->body->defect.status != BILLIARD_OK) {
        return bl_fit_in_shape(pilots, INFINITY, error);
    }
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

bl_target bl_scouting_target(bl_pool *pool, const bl_pilots *pilots)
{
    bl_target target = bl_target_quadratic_part(&pilots->problem->target);
    if (pilots->is_open) {
        target.hessian = bl_matrix_scalar(pool, pilots->dimension, pow(SCOUTING_RANGE, -2));
        target.slope = BL_NEW(pool, double, pilots->dimension);
    }
    return target;
}

/* Records a trial of Hamiltonian flights, which takes far fewer calls of a callback than sweeps do.
 */
static billiard_status fly_by_gradient(bl_pilots *pilots, size_t rounds, billiard_error *error)
{
    bl_rounded_transition transition = bl_pilots_transition(pilots, &bl_billiard_walk, false);
    double leg = 0.25;
    for (int tries = 0; tries < MOST_ROUNDS; tries++) {
        transition.tuning.kicks = (size_t)fmin(ceil(M_PI_2 / leg), MOST_LEGS);
        transition.tuning.time = leg * (double)transition.tuning.kicks;
        transition.tuning.limit = bl_collision_limit(usual_collisions(pilots));
        BL_TRY(bl_pilots_try(pilots, &transition, 0, 3, error));
        double accepted = pilots->tally.accepted / pilots->tally.moves;
        if (accepted >= LEAST_ACCEPTANCE && (accepted <= MOST_ACCEPTANCE || leg >= 0.25)) {
            break;
        }
        leg *= accepted > MOST_ACCEPTANCE ? 1.3 : accepted > 0 ? 0.6 : 0.2;
    }
    return bl_pilots_try(pilots, &transition, 8, rounds, error);
}

/* Under an improper density each round spreads the pilots farther, without end. */
static billiard_status check_not_running_away(const bl_pilots *pilots, billiard_error *error)
{
    const bl_frame *frame = &pilots->problem->rounded.frame;
    bl_pool scratch = {0};
    double *way = BL_NEW(&scratch, double, frame->axes.columns);
    double longest = bl_largest_stretch(&scratch, &frame->axes);
    double aspect = longest * bl_largest_stretch(&scratch, &frame->inverse);
    billiard_status status = scratch.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    if (status == BILLIARD_OK && !(longest < BL_RUNAWAY && aspect < MOST_ASPECT)) {
        bl_along(frame->axes.columns, frame->origin, -1, pilots->body->info.interior_point, way);
        status = bl_refuse_improper(pilots->body, way, error);
    }
    bl_pool_free(&scratch);
    return status;
}

billiard_status bl_settle_pilots(bl_pilots *pilots, bl_flight_scales *scales, billiard_error *error)
{
    const bl_target *target = &pilots->problem->target;
    bool done = pilots->problem->tables.curved == NULL && !bl_target_has_general(target);
    bool has_gradients = bl_target_has_gradients(target) && target->general->powers == NULL;
    size_t rounds = bl_spread_rounds(pilots->dimension);
    BL_TRY(sweep(pilots, done || has_gradients ? 4 : 8, 1, error));
    if (bl_target_has_gradients(target) && bl_density_has_callback(target->general)) {
        BL_TRY(bl_check_gradient(target, pilots->chains.states, pilots->chains.state_size, error));
    }
    /* A target with several modes never looks the same twice, so the rounds are few. */
    for (int round = 0; !done && round < MOST_ROUNDS / (pilots->is_open ? 1 : 2); round++) {
        BL_TRY(has_gradients ? fly_by_gradient(pilots, rounds, error)
                             : sweep(pilots, 8, rounds, error));
        BL_TRY(refine(pilots, true, &done, error));
        BL_TRY(pilots->is_open ? check_not_running_away(pilots, error) : BILLIARD_OK);
        BL_TRY(done ? bl_check_resolution(pilots, error) : BILLIARD_OK);
    }
    *scales = (bl_flight_scales){.width = 1, .rate = usual_collisions(pilots)};
    return done ? BILLIARD_OK : bl_check_resolution(pilots, error);
}

billiard_status bl_disperse_by_density(bl_pilots *pilots, bool may_zoom, bl_flight_scales *scales,
                                       billiard_error *error)
{
    BL_TRY(bl_round_to_factors(pilots, may_zoom, error));
    *scales = pilots->scales;
    return pilots->is_open ? BILLIARD_OK : bl_settle_pilots(pilots, scales, error);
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
