/* The specular billiard in the field of a density's built-in factors. Such flights cross a broad
 * target at once, where local moves would diffuse. */
#include "walk/billiard_walk.h"
#include "walk/coordinate.h"
#include "walk/modes/modes.h"
#include "walk/rounded/boundary_step.h"
#include "walk/specular.h"
#include "walk/tuning/density_fit.h"
#include "walk/tuning/shared_pilots.h"
#include "walk/tuning/spread.h"

#include <math.h>

/* The collisions of a flight inside, in the time that it takes to cross a standard deviation. With
 * fewer, the boundary is in the density's tails, where flights do not pass from face to face. */
#define LEAST_RATE 0.05
#define RATE_ROUNDS 32

/* The sweeps that bring uniform pilots to a density that is broad enough for their rounding. */
#define SETTLING_SWEEPS 16

/* Flights may cost this many times more in the density's own rounding, which is their last chance.
 */
#define LAST_PATIENCE 20

/* The search for the length of a leg takes short trials, until two in a row are accepted enough. */
#define MOST_TRIALS 20
#define TRIAL_ROUNDS 6
#define GOOD_TRIALS 2

/* A flight is rejected after this many times its expected legs, or after the least number if that
 * is more. */
#define LEG_MARGIN 8
#define LEAST_LEG_LIMIT 20

/* Where legs are far too long, speeds blow up, and a leg has more collisions than this. */
#define RUNAWAY_COLLISIONS 100

/* A wall that is this many deviations away may still hold a fair share of the area. */
#define NEAR_WALL 15

/* Beyond so many legs to a flight, and so many flights' work for an effective draw, jumps or local
 * moves are likely to do better. */
static double affordable_legs(size_t dimension) { return 20 + 6 * (double)dimension; }
static double affordable_flights(size_t dimension) { return 10 + (double)dimension / 4; }

/* Flights with less work than this for an effective draw leave too little for jumps to gain. */
static double cheap_work(size_t dimension) { return 5e4 + 100 * (double)(dimension * dimension); }

/* A pilot that lands this far above the least energy is out in the tails. */
static double stray_energy(size_t dimension) { return 10 + (double)dimension / 4; }

extern const bl_walk bl_field_flights;

/* Kicks come at even intervals, from a random phase. They keep phase space's volume, so the
 * collisions keep their measure, and the filter has only the error in the energy to mend. */
static billiard_status fly_in_field(bl_rounded_batch *batch, const bl_active_chains *active,
                                    const bl_tuning *tuning, billiard_error *error)
{
    bl_active_chains going = *active;
    bl_active_launch(batch, active);
    bl_batch_set_paces(batch);
    bl_batch_count_kinetic(batch, 1);
    for (size_t leg = 0; going.count > 0; leg++) {
        for (size_t i = 0; i < going.count; i++) {
            bl_chain_state *chain = going.chains[i];
            double share = leg == 0 ? batch->uniform[chain - batch->chains][1] : 1;
            chain->flight.left = share * tuning->leg * chain->pace;
        }
        BL_TRY(bl_active_fly(batch, &going, true, tuning->limit, error));
        for (size_t i = going.count; i-- > 0;) {
            bl_chain_state *chain = going.chains[i];
            bool has_landed = chain->flight.clock_left <= 0;
            chain->rejected = chain->rejected || (!has_landed && leg == tuning->kicks);
            if (has_landed || chain->rejected) {
                going.chains[i] = going.chains[--going.count];
            }
        }
        bl_active_kick(batch, &going, tuning->leg);
        bl_active_aim(batch, &going);
    }
    bl_batch_count_kinetic(batch, -1);
    return BILLIARD_OK;
}

static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    for (size_t done = 0; done < steps; done++) {
        bl_batch_next_step(batch);
        BL_TRY(bl_boundary_move(batch, batch->tuning, BL_SPECULAR_JITTER, fly_in_field, error));
    }
    return BILLIARD_OK;
}

static billiard_status build_tables(bl_transition *transition, billiard_error *error)
{
    if (((bl_rounded_transition *)transition)->target->slope == NULL) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the saved data is damaged: its walk is impossible");
    }
    return bl_build_gram(transition, error);
}

/* Fits the legs to the field, or leaves `leg` at 0 if that takes too many of them. */
static billiard_status tune_legs(bl_pilots *pilots, bl_flight_scales scales, double most_legs,
                                 bl_rounded_transition *transition, billiard_error *error)
{
    double leg = scales.width / 2;
    for (int tries = 0, passes = 0; tries < MOST_TRIALS; tries++) {
        *transition = bl_guess_flights(pilots, &bl_field_flights, false, &scales);
        double collisions = transition->tuning.time / scales.mean_weight;
        double legs = collisions / scales.rate / leg;
        if (!(legs < most_legs && collisions < RUNAWAY_COLLISIONS * most_legs)) {
            break;
        }
        transition->tuning.leg = leg;
        transition->tuning.kicks = (size_t)(LEAST_LEG_LIMIT + LEG_MARGIN * legs);
        if (passes == GOOD_TRIALS) {
            return BILLIARD_OK;
        }
        BL_TRY(bl_pilots_try(pilots, transition, 0, TRIAL_ROUNDS, error));
        const bl_tally *tally = &pilots->tally;
        double factor = bl_leg_shortening(pilots);
        passes = factor == 1 ? passes + 1 : 0;
        leg /= factor;
        scales.width = bl_pilots_width(pilots);
        scales.rate = fmax(1, tally->collisions) / tally->time;
        scales.mean_weight =
            tally->collisions > 0 ? tally->clock / tally->collisions : scales.mean_weight;
    }
    transition->tuning.leg = 0;
    return BILLIARD_OK;
}

static billiard_status try_field(bl_pilots *pilots, const bl_flight_scales *scales, double patience,
                                 bl_tuned *tuned, billiard_error *error)
{
    bl_rounded_transition guess;
    BL_TRY(
        tune_legs(pilots, *scales, patience * affordable_legs(pilots->dimension), &guess, error));
    if (guess.tuning.leg == 0) {
        return BILLIARD_OK;
    }
    bool lengthens = !bl_target_has_general(guess.target);
    BL_TRY(bl_tune(pilots, guess, bl_rules_for_long_steps(pilots->dimension, lengthens),
                   patience * affordable_flights(pilots->dimension) * bl_pilots_work(pilots), tuned,
                   error));
    if (!tuned->mixes) {
        bl_withdraw(tuned);
        return BILLIARD_OK;
    }
    tuned->decisive = tuned->work_per_ess < cheap_work(pilots->dimension);
    return bl_check_energies(pilots, error);
}

/* A rounded log-concave law falls at least exponentially, so far walls get no share of the area. */
static double heaviest_near_wall(const bl_walls *walls)
{
    double heaviest = 0;
    for (size_t i = 0; i < walls->normals.rows; i++) {
        heaviest = fmax(heaviest, walls->weight[i] * exp(fmin(0, NEAR_WALL - walls->upper[i])));
    }
    return heaviest;
}

/* Finds how often the flights of pilots in equilibrium inside meet the boundary. */
static billiard_status fly_inside(bl_pilots *pilots, bool *meets_often, billiard_error *error)
{
    bl_flight_scales *scales = &pilots->scales;
    bl_rounded_transition inside = bl_guess_flights(pilots, &bl_billiard_walk, false, scales);
    BL_TRY(bl_tune_acceptance(pilots, &inside, error));
    BL_TRY(bl_pilots_try(pilots, &inside, 0, RATE_ROUNDS, error));
    const bl_tally *tally = &pilots->tally;
    const bl_walk_tables *tables = &pilots->problem->tables;
    scales->rate = tally->collisions / tally->time;
    scales->mean_weight =
        tables->curved != NULL ? tables->heaviest : tally->clock / tally->collisions;
    scales->heaviest = tables->curved != NULL ? 0 : heaviest_near_wall(&tables->walls);
    *meets_often = scales->rate * scales->width > LEAST_RATE && tally->accepted > tally->moves / 2;
    return BILLIARD_OK;
}

/* The body's own rounding is the cheaper to fly in, where the density is broad enough for it. */
static billiard_status try_in_body_rounding(bl_pilots *own, bl_pilots *shared, bl_tuned *tuned,
                                            billiard_error *error)
{
    bool meets_often;
    BL_TRY(bl_disperse_uniformly(own, &own->scales, error));
    bl_rounded_transition sweeps = bl_pilots_transition(own, &bl_coordinate_hit_and_run, false);
    sweeps.thin = own->dimension;
    BL_TRY(bl_pilots_try(own, &sweeps, SETTLING_SWEEPS, TRIAL_ROUNDS, error));
    own->scales.width = bl_pilots_width(own);
    BL_TRY(fly_inside(own, &meets_often, error));
    return meets_often ? try_field(shared, &shared->scales, 1, tuned, error) : BILLIARD_OK;
}

/* Where the density's mass inside reaches the boundary, its own rounding makes it a broad target.
 */
static billiard_status try_in_own_rounding(bl_pilots *own, bl_tuned *tuned, billiard_error *error)
{
    bool meets_often;
    billiard_error cause;
    BL_TRY(bl_pilots_restart(own, own->body, error));
    billiard_status status = bl_disperse_by_density(own, false, &own->scales, &cause);
    if (status != BILLIARD_OK) {
        /* The layer inside can be too thin to resolve although the density along the boundary is
         * not. */
        return status == BILLIARD_ERROR_NUMERICAL ? BILLIARD_OK
                                                  : BL_FAIL(error, status, "%s", cause.message);
    }
    BL_TRY(fly_inside(own, &meets_often, error));
    if (!meets_often) {
        return BILLIARD_OK;
    }
    /* A step of no time gives the energies. */
    bl_rounded_transition rest = bl_pilots_transition(own, &bl_specular_billiard, false);
    BL_TRY(bl_pilots_land(own, error));
    BL_TRY(bl_pilots_try(own, &rest, 0, 1, error));
    bl_gather_strays(own, stray_energy(own->dimension));
    return try_field(own, &own->scales, LAST_PATIENCE, tuned, error);
}

/* Flights cannot be trusted to pass between modes in the tails, nor between those of a callback. */
static billiard_status try_in_one_mode(bl_pilots *pilots, bl_tuned *tuned, billiard_error *error)
{
    const bl_modes *modes;
    BL_TRY(bl_find_modes(pilots->warmup, &modes, error));
    if (modes->are_several) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_place_in_modes(modes, pilots, error));
    return try_field(pilots, &pilots->scales, 1, tuned, error);
}

static bool applies(const bl_request *request)
{
    return bl_density_has_quadratic(request->density) && request->body->info.dimension > 1;
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    bl_pilots *shared;
    BL_TRY(bl_pilots_on_boundary(warmup, rival, &shared, error));
    if (shared == NULL) {
        return BILLIARD_OK;
    }
    if (!bl_density_is_quadratic(warmup->request.density)) {
        return try_in_one_mode(shared, tuned, error);
    }
    bl_pilots *own;
    billiard_status status = bl_pilots_new(&own, warmup, error);
    status = status == BILLIARD_OK ? try_in_body_rounding(own, shared, tuned, error) : status;
    if (status == BILLIARD_OK && !tuned->mixes && !own->options->no_rounding) {
        status = try_in_own_rounding(own, tuned, error);
    }
    bl_pilots_free(own);
    BL_TRY(status);
    return tuned->mixes ? BILLIARD_OK : try_in_one_mode(shared, tuned, error);
}

const bl_walk bl_field_flights = {.name = "field-flights",
                                  .number = BILLIARD_SPECULAR_BILLIARD,
                                  .is_variant = true,
                                  .on_boundary = true,
                                  .applies = applies,
                                  .tune = tune,
                                  .build_tables = build_tables,
                                  .advance = advance,
                                  BL_ROUNDED_WALK};
