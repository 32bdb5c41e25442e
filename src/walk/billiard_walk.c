/* The billiard walk: a flight with mirror reflections, from a Gaussian velocity, for a random time.
 * In a density's field it is leapfrog Hamiltonian dynamics, with a Metropolis filter. */
#include "walk/billiard_walk.h"

#include "walk/tuning/shared_pilots.h"

#include <math.h>

static billiard_status fly_leg(bl_rounded_batch *batch, const bl_tuning *tuning, double time,
                               bool goes_on, billiard_error *error)
{
    bl_active_chains flying = {0};
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        if (!chain->rejected) {
            chain->flight.left = time * chain->pace;
            chain->flight.clock_left = INFINITY;
            flying.chains[flying.count++] = chain;
        }
    }
    bl_active_aim(batch, &flying);
    return bl_active_fly(batch, &flying, goes_on, tuning->limit, error);
}

/* A flight that has gathered this many times the usual kinetic energy has diverged. It is rejected
 * before it takes the callback to absurd places. The reverse flight would be too. */
#define DIVERGED 1e4

static billiard_status kick(bl_rounded_batch *batch, double time, billiard_error *error)
{
    size_t dimension = batch->tables->dimension;
    if (batch->target->slope != NULL) {
        bl_active_kick(batch, &batch->all, time);
    }
    if (!bl_target_has_gradients(batch->target)) {
        return BILLIARD_OK;
    }
    bl_active_chains flying = {0};
    double energies[BL_BATCH_WIDTH];
    for (size_t i = 0; i < batch->all.count; i++) {
        if (!batch->chains[i].rejected) {
            flying.chains[flying.count++] = &batch->chains[i];
        }
    }
    BL_TRY(bl_active_call(batch, &flying, NULL, true, energies, error));
    for (size_t i = 0; i < flying.count; i++) {
        bl_chain_state *chain = flying.chains[i];
        bl_along(dimension, chain->velocity, -time * chain->pace, chain->gradient, chain->velocity);
        double square = bl_dot(dimension, chain->velocity, chain->velocity);
        chain->rejected = !(square < DIVERGED * (double)dimension);
    }
    return BILLIARD_OK;
}

static billiard_status fly_in_field(bl_rounded_batch *batch, const bl_tuning *tuning,
                                    billiard_error *error)
{
    double leg = tuning->time / (double)tuning->kicks;
    bl_batch_count_kinetic(batch, 1);
    for (size_t done = 0; done < tuning->kicks; done++) {
        BL_TRY(kick(batch, done == 0 ? leg / 2 : leg, error));
        BL_TRY(fly_leg(batch, tuning, leg, true, error));
    }
    BL_TRY(kick(batch, leg / 2, error));
    bl_batch_count_kinetic(batch, -1);
    return BILLIARD_OK;
}

static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    const bl_tuning *tuning = batch->tuning;
    for (size_t done = 0; done < steps; done++) {
        bl_batch_next_step(batch);
        bl_batch_keep(batch);
        bl_batch_gaussians(batch, 0);
        bl_batch_set_paces(batch);
        BL_TRY(bl_target_has_field(batch->target)
                   ? fly_in_field(batch, tuning, error)
                   : fly_leg(batch, tuning, tuning->time, false, error));
        BL_TRY(bl_batch_settle(batch, false, error));
    }
    return BILLIARD_OK;
}

/* With no gradient to steer by, a flight is only a random-walk proposal. */
static bool applies(const bl_request *request)
{
    return !bl_density_has_callback(request->density) || request->density->callback.has_gradients ||
           request->options->walk == BILLIARD_BILLIARD_WALK;
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    bl_pilots *pilots;
    BL_TRY(bl_pilots_inside(warmup, rival, &pilots, error));
    if (pilots == NULL) {
        return BILLIARD_OK;
    }
    bl_rounded_transition guess =
        bl_guess_flights(pilots, &bl_billiard_walk, false, &pilots->scales);
    if (!bl_target_is_uniform(guess.target) && pilots->dimension > 0) {
        BL_TRY(bl_tune_acceptance(pilots, &guess, error));
    }
    bool lengthens = bl_target_is_smooth(guess.target);
    return bl_tune(pilots, guess, bl_rules_for_long_steps(pilots->dimension, lengthens), rival,
                   tuned, error);
}

const bl_walk bl_billiard_walk = {.name = "billiard-walk",
                                  .number = BILLIARD_BILLIARD_WALK,
                                  .inside = true,
                                  .applies = applies,
                                  .tune = tune,
                                  .adapt = bl_rounded_adapt,
                                  .build_tables = bl_build_gram,
                                  .advance = advance,
                                  BL_ROUNDED_WALK};
