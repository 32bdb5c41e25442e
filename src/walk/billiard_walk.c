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

static billiard_status fly_in_field(bl_rounded_batch *batch, const bl_tuning *tuning,
                                    billiard_error *error)
{
    double leg = tuning->time / (double)tuning->kicks;
    bl_batch_count_kinetic(batch, 1);
    for (size_t done = 0; done < tuning->kicks; done++) {
        bl_active_kick(batch, &batch->all, done == 0 ? leg / 2 : leg);
        BL_TRY(fly_leg(batch, tuning, leg, true, error));
    }
    bl_active_kick(batch, &batch->all, leg / 2);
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
        BL_TRY(batch->target->slope != NULL ? fly_in_field(batch, tuning, error)
                                            : fly_leg(batch, tuning, tuning->time, false, error));
        BL_TRY(bl_batch_settle(batch, false, error));
    }
    return BILLIARD_OK;
}

/* With no gradient to steer by, a flight is only a random-walk proposal. */
static bool applies(const bl_request *request)
{
    return bl_density_is_quadratic(request->density) ||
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
    bool lengthens = !bl_target_has_general(guess.target);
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
