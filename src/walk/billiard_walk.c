/* The billiard walk: a flight with mirror reflections, from a Gaussian velocity, for a random time.
 * In a density's field it is leapfrog Hamiltonian dynamics, with a Metropolis filter. */
#include "walk/walk.h"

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

static billiard_status advance(bl_rounded_batch *batch, const bl_tuning *tuning,
                               billiard_error *error)
{
    for (size_t done = 0; done < tuning->thin; done++) {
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

const bl_walk bl_billiard_walk = {.number = BILLIARD_BILLIARD_WALK,
                                  .name = "billiard-walk",
                                  .domain = BILLIARD_INTERIOR,
                                  .flies = true,
                                  .advance = advance};
