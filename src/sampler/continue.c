/* Carrying a sampler's chains over into a changed body or density. */
#include "core/guard.h"
#include "sampler/sampler.h"

#include <string.h>

billiard_status billiard_sampler_points(billiard_sampler *sampler, double *points,
                                        billiard_error *error)
{
    BL_GIVEN(sampler, error);
    BL_GIVEN(points, error);
    BL_TRY(bl_sampler_write_round(sampler, error));
    memcpy(points, sampler->round_points,
           sampler->chains.count * sampler->plan->body->info.variables * sizeof(double));
    return BILLIARD_OK;
}

/* What the options leave out stays as it was. */
static billiard_status inherit(const billiard_sampler *old, bl_options *ours, billiard_error *error)
{
    billiard_options *options = &ours->options;
    if ((ours->has_chains && options->chains != old->chains.count) || options->starts != NULL ||
        (options->first_chain != 0 && options->first_chain != old->options.first_chain)) {
        return BL_FAIL(error, BILLIARD_ERROR_MISMATCH,
                       "the chains go on as they are, so the options cannot ask for others");
    }
    options->seed = ours->has_seed ? options->seed : old->options.seed;
    options->chains = old->chains.count;
    options->first_chain = old->options.first_chain;
    if (options->walk == BILLIARD_DEFAULT_WALK) {
        bool is_named_again = old->options.walk != BILLIARD_DEFAULT_WALK;
        options->walk = is_named_again ? old->options.walk : old->plan->named_walk;
    }
    options->no_rounding |= old->plan->no_rounding;
    if (options->thin == 0 && old->runner.thin != old->plan->tuned.thin) {
        options->thin = old->runner.thin;
    }
    return BILLIARD_OK;
}

/* An adapted plan has no starts of its own, and takes them from the chains for when it is saved. */
static billiard_status keep_starts(billiard_plan *plan, const bl_chains *chains,
                                   billiard_error *error)
{
    plan->tuned.starts = bl_chains_new(&plan->pool, 1, chains->state_size);
    if (plan->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    bl_chains_copy(chains, 0, &plan->tuned.starts, 0);
    return BILLIARD_OK;
}

static billiard_status carry_over(billiard_sampler **next, billiard_sampler *old,
                                  billiard_plan *plan, const billiard_options *options,
                                  billiard_error *error)
{
    bool is_adapted = plan->tuned.starts.count == 0;
    BL_TRY(bl_sampler_new(next, plan, options, error));
    if (is_adapted) {
        BL_TRY(bl_sampler_write_round(old, error));
        BL_TRY(bl_sampler_place(*next, old->round_points, error));
    } else {
        bl_sampler_take_plan_starts(*next);
    }
    /* The streams go on, so that the same seed does not repeat the old sampler's numbers. */
    (*next)->runner.step = old->runner.step;
    BL_TRY(bl_sampler_burn_in(*next, error));
    return is_adapted ? keep_starts(plan, &(*next)->chains, error) : BILLIARD_OK;
}

billiard_status billiard_sampler_continue(billiard_sampler **next, billiard_sampler *sampler,
                                          const billiard_body *body,
                                          const billiard_options *options, billiard_error *error)
{
    BL_GIVEN(next, error);
    *next = NULL;
    BL_GIVEN(sampler, error);
    BL_GIVEN(body, error);
    size_t variables = sampler->plan->body->info.variables;
    BL_REQUIRE(body->info.variables == variables, error,
               "the body has %zu variables, and the sampler has %zu", body->info.variables,
               variables);
    BL_GUARD_FLOATING_POINT;
    bl_options ours;
    billiard_plan *plan;
    BL_TRY(bl_read_options(options, &ours, error));
    BL_TRY(inherit(sampler, &ours, error));
    BL_TRY(bl_plan_adapt(&plan, sampler->plan, body, &ours.options, error));
    billiard_status status = carry_over(next, sampler, plan, &ours.options, error);
    billiard_plan_free(plan);
    if (status != BILLIARD_OK) {
        billiard_sampler_free(*next);
        *next = NULL;
    }
    return status;
}
