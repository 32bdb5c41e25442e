/* The stochastic billiard, or running shake-and-bake: each step is a ray from the cosine law. */
#include "walk/stochastic.h"

#include "walk/law.h"
#include "walk/rounded/boundary_step.h"
#include "walk/rounded/single_chain.h"
#include "walk/tuning/shared_pilots.h"

#include <math.h>

/* A move may take this many times its expected rays before it is rejected. */
#define RAY_MARGIN 100

/* The first guess at the thinning is at most this many steps for each dimension. */
#define MOST_GUESSED 100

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
        if (steps % BL_STEPS_PER_REFRESH == 0) {
            bl_active_refresh(batch, &going);
            BL_TRY(bl_batch_beat(batch, error));
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_stochastic_move(bl_rounded_batch *batch, size_t rays, billiard_error *error)
{
    bl_tuning joined = *batch->tuning;
    joined.time *= (double)rays;
    joined.limit += RAY_MARGIN * rays;
    return bl_boundary_move(batch, &joined, 0, travel, error);
}

/* With no density to filter by, the steps of a draw share one run of the clock. */
static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    bl_batch_next_step(batch);
    return bl_stochastic_move(batch, steps, error);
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

static billiard_status new_chain(billiard_chain **chain, const billiard_body *body,
                                 billiard_error *error)
{
    return bl_single_chain_new(chain, body, BILLIARD_BOUNDARY, step, error);
}

bl_rounded_transition bl_guess_rays(bl_pilots *pilots, const bl_walk *walk)
{
    double dimension = (double)pilots->dimension;
    double collisions = fmax(dimension, bl_least_collisions(pilots, &pilots->scales));
    bl_rounded_transition guess = bl_pilots_transition(pilots, walk, false);
    guess.tuning.time = pilots->scales.mean_weight;
    guess.tuning.limit = bl_collision_limit(collisions);
    guess.thin = (size_t)fmin(ceil(collisions), MOST_GUESSED * dimension);
    return guess;
}

static bool applies(const bl_request *request) { return request->density == NULL; }

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    bl_pilots *pilots;
    BL_TRY(bl_pilots_on_boundary(warmup, rival, &pilots, error));
    if (pilots == NULL) {
        return BILLIARD_OK;
    }
    return bl_tune(pilots, bl_guess_rays(pilots, &bl_stochastic_billiard),
                   bl_rules_for_short_steps(pilots->dimension, 1), rival, tuned, error);
}

const bl_walk bl_stochastic_billiard = {.name = "stochastic-billiard",
                                        .number = BILLIARD_STOCHASTIC_BILLIARD,
                                        .on_boundary = true,
                                        .only_on_request = true,
                                        .applies = applies,
                                        .tune = tune,
                                        .adapt = bl_rounded_adapt,
                                        .advance = advance,
                                        .new_chain = new_chain,
                                        BL_ROUNDED_WALK};
