/* The stochastic billiard, or running shake-and-bake: each step is a ray from the cosine law. */
#include "walk/law.h"
#include "walk/rounded/boundary_step.h"

#include <math.h>

/* Slacks are computed afresh this often, before rounding errors add up. */
#define STEPS_PER_REFRESH 1024

static billiard_status travel(bl_rounded_batch *batch, const bl_active_chains *active,
                              const bl_tuning *tuning, billiard_error *error)
{
    bl_active_chains going = *active;
    for (size_t steps = 1; going.count > 0; steps++) {
        bl_active_launch(batch, &going);
        for (size_t i = 0; i < going.count;) {
            bl_chain_state *chain = going.chains[i];
            double time;
            BL_TRY(bl_chain_land(batch, chain, &time, error));
            chain->flight.clock_left -= chain->at.weight;
            chain->rejected =
                chain->rejected || (steps == tuning->limit && chain->flight.clock_left > 0);
            if (chain->flight.clock_left > 0 && !chain->rejected) {
                i++;
            } else {
                going.chains[i] = going.chains[--going.count];
            }
        }
        if (steps % STEPS_PER_REFRESH == 0) {
            bl_active_refresh(batch, &going);
        }
    }
    return BILLIARD_OK;
}

/* With nothing to filter, the steps of a draw share one run of the clock. */
static billiard_status advance(bl_rounded_batch *batch, const bl_tuning *tuning,
                               billiard_error *error)
{
    size_t together = bl_target_is_uniform(batch->target) ? tuning->thin : 1;
    bl_tuning joined = *tuning;
    joined.time *= (double)together;
    joined.limit += 100 * together;
    for (size_t done = 0; done < tuning->thin; done += together) {
        BL_TRY(bl_boundary_step(batch, &joined, 0, travel, error));
    }
    return BILLIARD_OK;
}

static billiard_status step(bl_rounded_batch *batch, const gsl_rng *rng, double *length,
                            billiard_error *error)
{
    bl_chain_state *chain = batch->chains;
    size_t dimension = batch->tables->dimension;
    double extra = bl_rng_gaussians(rng, dimension, chain->velocity);
    bl_lean(dimension, chain->at.normal, extra, chain->velocity);
    bl_active_aim(batch, &batch->all);
    BL_TRY(bl_chain_land(batch, chain, length, error));
    *length *= sqrt(bl_dot(dimension, chain->velocity, chain->velocity));
    return BILLIARD_OK;
}

const bl_walk bl_stochastic_billiard = {.number = BILLIARD_STOCHASTIC_BILLIARD,
                                        .name = "stochastic-billiard",
                                        .domain = BILLIARD_BOUNDARY,
                                        .advance = advance,
                                        .step = step};
