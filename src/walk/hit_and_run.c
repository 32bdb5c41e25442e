/* Hit-and-run (Smith 1984): a point of the chord in a uniform direction. */
#include "walk/law.h"
#include "walk/rounded/chords.h"
#include "walk/walk.h"

#include <math.h>

/* Slacks are computed afresh this often, before rounding errors add up. */
#define STEPS_PER_REFRESH 1024

static billiard_status advance(bl_rounded_batch *batch, const bl_tuning *tuning,
                               billiard_error *error)
{
    bl_batch_next_step(batch);
    for (size_t done = 0; done < tuning->thin;) {
        bl_batch_keep(batch);
        bl_batch_find_gradients(batch);
        for (size_t k = 0; k < STEPS_PER_REFRESH && done < tuning->thin; k++, done++) {
            bl_batch_gaussians(batch, 0);
            bl_batch_uniforms(batch);
            bl_active_aim(batch, &batch->all);
            for (size_t i = 0; i < batch->all.count; i++) {
                double time;
                BL_TRY(bl_move_on_chord(batch, &batch->chains[i], BL_ALONG_VELOCITY,
                                        batch->uniform[i][0], &time, error));
            }
        }
        BL_TRY(bl_batch_settle(batch, true, error));
    }
    return BILLIARD_OK;
}

static billiard_status step(bl_rounded_batch *batch, const gsl_rng *rng, double *length,
                            billiard_error *error)
{
    bl_chain_state *chain = batch->chains;
    size_t dimension = batch->tables->dimension;
    bl_rng_gaussians(rng, dimension, chain->velocity);
    bl_active_aim(batch, &batch->all);
    BL_TRY(bl_move_on_chord(batch, chain, BL_ALONG_VELOCITY, bl_rng_uniform(rng), length, error));
    *length = fabs(*length) * sqrt(bl_dot(dimension, chain->velocity, chain->velocity));
    return BILLIARD_OK;
}

const bl_walk bl_hit_and_run = {.number = BILLIARD_HIT_AND_RUN,
                                .name = "hit-and-run",
                                .domain = BILLIARD_INTERIOR,
                                .advance = advance,
                                .step = step};
