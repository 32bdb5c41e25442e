/* Hit-and-run (Smith 1984): a point of the chord in a uniform direction. */
#include "walk/law.h"
#include "walk/rounded/chords.h"
#include "walk/rounded/single_chain.h"
#include "walk/tuning/shared_pilots.h"

#include <math.h>

extern const bl_walk bl_hit_and_run;

static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    bool general = bl_target_has_general(batch->target);
    bl_batch_next_step(batch);
    for (size_t done = 0; done < steps;) {
        bl_batch_keep(batch);
        bl_batch_find_gradients(batch);
        for (size_t k = 0; k < BL_STEPS_PER_REFRESH && done < steps; k++, done++) {
            bl_batch_gaussians(batch, 0);
            bl_batch_uniforms(batch);
            bl_active_aim(batch, &batch->all);
            BL_TRY(general ? bl_slice_chords(batch, BL_ALONG_VELOCITY, error) : BILLIARD_OK);
            for (size_t i = 0; !general && i < batch->all.count; i++) {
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

static billiard_status new_chain(billiard_chain **chain, const billiard_body *body,
                                 billiard_error *error)
{
    return bl_single_chain_new(chain, body, BILLIARD_INTERIOR, step, error);
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    bl_pilots *pilots;
    BL_TRY(bl_pilots_inside(warmup, rival, &pilots, error));
    if (pilots == NULL) {
        return BILLIARD_OK;
    }
    bl_rounded_transition guess = bl_pilots_transition(pilots, &bl_hit_and_run, false);
    guess.thin = pilots->dimension;
    return bl_tune(pilots, guess, bl_rules_for_short_steps(pilots->dimension, 1), rival, tuned,
                   error);
}

const bl_walk bl_hit_and_run = {.name = "hit-and-run",
                                .number = BILLIARD_HIT_AND_RUN,
                                .inside = true,
                                .only_on_request = true,
                                .tune = tune,
                                .adapt = bl_rounded_adapt,
                                .advance = advance,
                                .new_chain = new_chain,
                                BL_ROUNDED_WALK};
