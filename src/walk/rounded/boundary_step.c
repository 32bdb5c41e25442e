#include "walk/rounded/boundary_step.h"

#include "walk/law.h"

void bl_active_launch(bl_rounded_batch *batch, const bl_active_chains *active)
{
    size_t dimension = batch->tables->dimension;
    bl_batch_gaussians(batch, 1);
    for (size_t i = 0; i < active->count; i++) {
        bl_chain_state *chain = active->chains[i];
        bl_lean(dimension, chain->at.normal, chain->velocity[dimension], chain->velocity);
    }
    bl_active_aim(batch, active);
}

/* In one dimension every billiard alternates between the two ends, so a coin decides. */
static billiard_status toss(bl_rounded_batch *batch, billiard_error *error)
{
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        double time;
        chain->velocity[0] = batch->uniform[i][0] < 0.5 ? -1 : 1;
        bl_active_aim(batch, &(bl_active_chains){1, {chain}});
        BL_TRY(bl_chain_land_from_origin(batch, chain, &time, error));
    }
    return bl_batch_settle(batch, false, error);
}

billiard_status bl_boundary_move(bl_rounded_batch *batch, const bl_tuning *tuning, double jitter,
                                 bl_travel_fn travel, billiard_error *error)
{
    bl_batch_keep(batch);
    bl_batch_uniforms(batch);
    if (batch->tables->dimension == 1) {
        return toss(batch, error);
    }
    bl_active_chains leaving = {0};
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        const double *uniform = batch->uniform[i];
        chain->flight.clock_left =
            tuning->time * (1 + jitter * (2 * uniform[0] - 1)) - uniform[1] * chain->at.weight;
        if (chain->flight.clock_left > 0) {
            leaving.chains[leaving.count++] = chain;
        }
    }
    BL_TRY(travel(batch, &leaving, tuning, error));
    return bl_batch_settle(batch, false, error);
}
