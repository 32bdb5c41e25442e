#include "sampler/sampler.h"

#include "core/guard.h"
#include "sampler/starts.h"
#include "stats/summary.h"

/* The most numbers in all the chains' summaries: 8 GB. */
#define SUMMARY_LIMIT 1e9

/* The default number of chains is halved, down to the least, until their summaries fit in 2 GB. */
#define DEFAULT_SUMMARIES 2.5e8
#define LEAST_DEFAULT_CHAINS 4

static billiard_status check_chains(const billiard_body *body, size_t chains, billiard_error *error)
{
    double length = (double)billiard_summary_length(body->info.variables);
    if (length * (double)chains > SUMMARY_LIMIT) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "%zu variables allow at most %.0f chains",
                       body->info.variables, SUMMARY_LIMIT / length - 0.5);
    }
    return BILLIARD_OK;
}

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
    BL_TRY(check_chains(body, options->chains, error));
    bl_pool first = {0};
    billiard_sampler *made = BL_NEW(&first, billiard_sampler, 1);
    if (made == NULL) {
        return BL_NO_MEMORY(error);
    }
    *made = (billiard_sampler){.pool = first, .plan = bl_plan_retain(plan), .options = *options};
    bl_pool *pool = &made->pool;
    size_t scratch_bytes = body->shape->scratch_bytes + plan->whole_body->shape->scratch_bytes;
    made->options.density = NULL;
    made->options.facets = NULL;
    made->options.starts = NULL;
    made->request = bl_plan_request(plan, &made->options);
    made->chains = bl_chains_new(pool, options->chains, plan->tuned.transition->state_size);
    made->summaries = BL_NEW(pool, double, options->chains *length);
    made->round_points = BL_NEW(pool, double, options->chains * body->info.variables);
    made->round_facets = BL_NEW(pool, size_t, options->chains);
    made->runner =
        bl_runner_new(pool, plan->tuned.transition, options->thin > 0 ? options->thin : plan->thin,
                      &made->chains, options);
    made->runner.first_chain = options->first_chain;
    bl_runner_allow_undoing(pool, &made->runner);
    if (bl_plan_is_filtered(plan)) {
        bl_runner_add_filters(pool, &made->runner, &made->request);
    }
    made->scratches = BL_NEW(pool, void *, made->runner.workers);
    for (size_t i = 0; !pool->failed && i < made->runner.workers; i++) {
        made->scratches[i] = BL_NEW(pool, char, scratch_bytes);
    }
    if (pool->failed) {
        billiard_sampler_free(made);
        return BL_NO_MEMORY(error);
    }
    /* A point and the ends of an interval are the only places where a chain may rest. */
    bool must_move = body->info.dimension > (made->request.domain == BILLIARD_BOUNDARY ? 1 : 0);
    for (size_t c = 0; must_move && c < options->chains; c++) {
        bl_summary_expect_motion(made->summaries + c * length);
    }
    *sampler = made;
    return BILLIARD_OK;
}

void bl_sampler_take_plan_starts(billiard_sampler *sampler)
{
    const bl_chains *starts = &sampler->plan->tuned.starts;
    for (size_t c = 0; c < sampler->chains.count; c++) {
        bl_chains_copy(starts, (sampler->runner.first_chain + c) % starts->count, &sampler->chains,
                       c);
    }
}

billiard_status bl_sampler_place(billiard_sampler *sampler, const double *points,
                                 billiard_error *error)
{
    const bl_batch_ops *ops = sampler->runner.transition->walk->batch;
    for (size_t c = 0; c < sampler->chains.count; c++) {
        BL_TRY(ops->place(sampler->runner.batches[0],
                          points + c * sampler->plan->body->info.variables,
                          bl_state(&sampler->chains, c), error));
    }
    return BILLIARD_OK;
}

billiard_status bl_sampler_burn_in(billiard_sampler *sampler, billiard_error *error)
{
    bl_runner *runner = &sampler->runner;
    size_t thin = runner->thin;
    size_t tuned_thin = sampler->plan->tuned.thin;
    size_t steps = bl_plan_burn_in(sampler->plan, thin);
    if (steps > 0) {
        runner->thin = steps < tuned_thin ? steps : tuned_thin;
        BL_TRY(bl_runner_warm_up(runner, &sampler->options, steps / runner->thin, NULL, NULL, NULL,
                                 error));
        runner->round_work *= (double)thin / (double)runner->thin;
        runner->thin = thin;
    }
    return BILLIARD_OK;
}

static billiard_status start(billiard_sampler *sampler, const double *starts, billiard_error *error)
{
    size_t variables = sampler->plan->body->info.variables;
    for (size_t c = 0; starts != NULL && c < sampler->chains.count; c++) {
        size_t facet;
        BL_TRY(bl_check_start(sampler->plan, starts + c * variables, &facet, sampler->round_points,
                              sampler->scratches[0], error));
    }
    if (starts != NULL) {
        BL_TRY(bl_sampler_place(sampler, starts, error));
    } else {
        bl_sampler_take_plan_starts(sampler);
        sampler->runner.step = bl_first_step(BL_BURNING_IN);
        BL_TRY(bl_sampler_burn_in(sampler, error));
    }
    sampler->runner.step = bl_first_step(BL_DRAWING);
    return BILLIARD_OK;
}

static billiard_status read_options(const billiard_options *given, const billiard_body *body,
                                    bl_options *ours, billiard_error *error)
{
    size_t *chains = &ours->options.chains;
    double length = (double)billiard_summary_length(body->info.variables);
    BL_TRY(bl_read_options(given, ours, error));
    while (!ours->has_chains && *chains > LEAST_DEFAULT_CHAINS &&
           length * (double)*chains > DEFAULT_SUMMARIES) {
        *chains /= 2;
    }
    return check_chains(body, *chains, error);
}

static billiard_status follow(billiard_sampler **sampler, const billiard_plan *plan,
                              const billiard_options *options, billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    BL_TRY(bl_sampler_new(sampler, plan, options, error));
    billiard_status status = start(*sampler, options->starts, error);
    if (status != BILLIARD_OK) {
        billiard_sampler_free(*sampler);
        *sampler = NULL;
    }
    return status;
}

billiard_status billiard_sampler_from_plan(billiard_sampler **sampler, const billiard_plan *plan,
                                           const billiard_options *options, billiard_error *error)
{
    BL_GIVEN(sampler, error);
    *sampler = NULL;
    BL_GIVEN(plan, error);
    BL_GUARD_FLOATING_POINT;
    bl_options ours;
    BL_TRY(read_options(options, plan->body, &ours, error));
    BL_TRY(bl_plan_check_options(plan, &ours.options, error));
    return follow(sampler, plan, &ours.options, error);
}

billiard_status billiard_sampler_new(billiard_sampler **sampler, const billiard_body *body,
                                     billiard_domain domain, const billiard_options *options,
                                     billiard_error *error)
{
    BL_GIVEN(sampler, error);
    *sampler = NULL;
    BL_GIVEN(body, error);
    bl_options ours;
    billiard_plan *plan;
    BL_TRY(read_options(options, body, &ours, error));
    BL_TRY(billiard_plan_new(&plan, body, domain, &ours.options, error));
    billiard_status status = follow(sampler, plan, &ours.options, error);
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
