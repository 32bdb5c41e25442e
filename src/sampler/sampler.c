#include "sampler/sampler.h"

#include "core/guard.h"

/* The most numbers in all the chains' summaries: 8 GB. */
#define SUMMARY_LIMIT 1e9

void billiard_sampler_free(billiard_sampler *sampler)
{
    if (sampler != NULL) {
        billiard_plan_free((billiard_plan *)sampler->plan);
        bl_pool_free(&sampler->pool);
    }
}

billiard_status bl_sampler_new(billiard_sampler **sampler, const billiard_plan *plan,
                               const billiard_options *options, billiard_error *error)
{
    const billiard_body *body = plan->body;
    size_t length = billiard_summary_length(body->info.variables);
    if ((double)length * (double)options->chains > SUMMARY_LIMIT) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "%zu variables allow at most %.0f chains",
                       body->info.variables, SUMMARY_LIMIT / (double)length - 0.5);
    }
    bl_pool first = {0};
    billiard_sampler *made = BL_NEW(&first, billiard_sampler, 1);
    if (made == NULL) {
        return BL_NO_MEMORY(error);
    }
    *made = (billiard_sampler){.pool = first, .plan = bl_plan_retain(plan), .options = *options};
    bl_pool *pool = &made->pool;
    made->options.density = NULL;
    made->chains = bl_chains_new(pool, options->chains, plan->tuned.transition->state_size);
    made->summaries = BL_NEW(pool, double, options->chains *length);
    made->round_points = BL_NEW(pool, double, options->chains * body->info.variables);
    made->round_facets = BL_NEW(pool, size_t, options->chains);
    made->runner =
        bl_runner_new(pool, plan->tuned.transition, options->thin > 0 ? options->thin : plan->thin,
                      &made->chains, options);
    made->runner.first_chain = options->first_chain;
    made->scratches = BL_NEW(pool, void *, made->runner.workers);
    for (size_t i = 0; !pool->failed && i < made->runner.workers; i++) {
        made->scratches[i] = BL_NEW(pool, char, body->shape->scratch_bytes);
    }
    if (pool->failed) {
        billiard_sampler_free(made);
        return BL_NO_MEMORY(error);
    }
    *sampler = made;
    return BILLIARD_OK;
}

static billiard_status burn_in(billiard_sampler *sampler, billiard_error *error)
{
    const bl_tuned *tuned = &sampler->plan->tuned;
    bl_runner *runner = &sampler->runner;
    for (size_t c = 0; c < sampler->chains.count; c++) {
        bl_chains_copy(&tuned->starts, (runner->first_chain + c) % tuned->starts.count,
                       &sampler->chains, c);
    }
    size_t thin = runner->thin;
    size_t steps = bl_plan_burn_in(sampler->plan, thin);
    if (steps > 0) {
        runner->thin = steps < tuned->thin ? steps : tuned->thin;
        runner->step = bl_first_step(BL_BURNING_IN);
        BL_TRY(bl_runner_warm_up(runner, &sampler->options, steps / runner->thin, NULL, NULL, NULL,
                                 error));
        runner->round_work *= (double)thin / (double)runner->thin;
    }
    runner->thin = thin;
    runner->step = bl_first_step(BL_DRAWING);
    return BILLIARD_OK;
}

billiard_status billiard_sampler_from_plan(billiard_sampler **sampler, const billiard_plan *plan,
                                           const billiard_options *options, billiard_error *error)
{
    BL_GIVEN(sampler, error);
    *sampler = NULL;
    BL_GIVEN(plan, error);
    BL_GUARD_FLOATING_POINT;
    bl_options ours;
    BL_TRY(bl_read_options(options, &ours, error));
    BL_TRY(bl_plan_check_options(plan, &ours.options, error));
    BL_TRY(bl_sampler_new(sampler, plan, &ours.options, error));
    billiard_status status = burn_in(*sampler, error);
    if (status != BILLIARD_OK) {
        billiard_sampler_free(*sampler);
        *sampler = NULL;
    }
    return status;
}

billiard_status billiard_sampler_new(billiard_sampler **sampler, const billiard_body *body,
                                     billiard_domain domain, const billiard_options *options,
                                     billiard_error *error)
{
    BL_GIVEN(sampler, error);
    *sampler = NULL;
    bl_options ours;
    billiard_plan *plan;
    BL_TRY(bl_read_options(options, &ours, error));
    BL_TRY(billiard_plan_new(&plan, body, domain, &ours.options, error));
    billiard_status status = billiard_sampler_from_plan(sampler, plan, &ours.options, error);
    billiard_plan_free(plan);
    return status;
}

billiard_status billiard_sampler_settings(const billiard_sampler *sampler,
                                          billiard_settings *settings, billiard_error *error)
{
    BL_GIVEN(sampler, error);
    BL_GIVEN(settings, error);
    *settings = (billiard_settings){.seed = sampler->options.seed,
                                    .walk = sampler->runner.transition->walk->number,
                                    .method = sampler->runner.transition->walk->name,
                                    .domain = sampler->plan->domain,
                                    .first_chain = sampler->options.first_chain,
                                    .thin = sampler->runner.thin,
                                    .chains = sampler->chains.count,
                                    .draws = sampler->draws};
    return BILLIARD_OK;
}

const double *billiard_sampler_summaries(const billiard_sampler *sampler)
{
    return sampler != NULL ? sampler->summaries : NULL;
}
