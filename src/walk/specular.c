/* The specular billiard: a launch by the cosine law, then mirror reflections, which keep that law
 * and the uniform one invariant. The number of them is random, since a fixed one is periodic on a
 * ball. */
#include "walk/rounded/boundary_step.h"

#include <math.h>

/* Kicks come at even intervals, from a random phase. They keep phase space's volume, so the
 * collisions keep their measure, and the filter has only the error in the energy to mend. */
static billiard_status fly_in_field(bl_rounded_batch *batch, const bl_active_chains *active,
                                    const bl_tuning *tuning, billiard_error *error)
{
    bl_active_chains going = *active;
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

static billiard_status travel(bl_rounded_batch *batch, const bl_active_chains *active,
                              const bl_tuning *tuning, billiard_error *error)
{
    bl_active_launch(batch, active);
    if (tuning->leg > 0) {
        return fly_in_field(batch, active, tuning, error);
    }
    for (size_t i = 0; i < active->count; i++) {
        active->chains[i]->flight.left = INFINITY;
    }
    return bl_active_fly(batch, active, false, tuning->limit, error);
}

static billiard_status advance(bl_rounded_batch *batch, const bl_tuning *tuning,
                               billiard_error *error)
{
    for (size_t done = 0; done < tuning->thin; done++) {
        BL_TRY(bl_boundary_step(batch, tuning, 0.4, travel, error));
    }
    return BILLIARD_OK;
}

const bl_walk bl_specular_billiard = {.number = BILLIARD_SPECULAR_BILLIARD,
                                      .name = "specular-billiard",
                                      .domain = BILLIARD_BOUNDARY,
                                      .flies = true,
                                      .advance = advance};
