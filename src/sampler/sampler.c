#include "sampler/sampler.h"

#include "stats/summary.h"

#include <string.h>

/* The most numbers in all the chains' summaries: 8 GB. */
#define SUMMARY_LIMIT 1e9

/* Draws are summarised in groups of this many rounds, while they are still in the cache. */
#define SUMMARY_ROUNDS 8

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
    made->chains = bl_chains_new(pool, options->chains, body->info.dimension);
    made->summaries = BL_NEW(pool, double, options->chains *length);
    made->round_points = BL_NEW(pool, double, options->chains * body->info.variables);
    bl_runner_init(pool, &plan->transition, &made->chains, options, &made->runner);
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
    const billiard_plan *plan = sampler->plan;
    bl_runner *runner = &sampler->runner;
    for (size_t c = 0; c < sampler->chains.count; c++) {
        bl_chains_copy(&plan->starts, (runner->first_chain + c) % plan->starts.count,
                       &sampler->chains, c);
    }
    size_t thin = plan->burn_in < plan->tuned_thin ? plan->burn_in : plan->tuned_thin;
    runner->transition.tuning.thin = thin;
    runner->step = bl_first_step(BL_BURNING_IN);
    for (size_t left = plan->burn_in / thin, now; left > 0; left -= now) {
        now = bl_runner_rounds_per_report(runner, left);
        BL_TRY(bl_report(&sampler->options, BILLIARD_WARMING_UP, 0, error));
        BL_TRY(bl_runner_run(runner, now, NULL, NULL, error));
    }
    runner->transition.tuning.thin = plan->transition.tuning.thin;
    runner->round_work *= (double)plan->transition.tuning.thin / (double)thin;
    return BILLIARD_OK;
}

billiard_status billiard_sampler_from_plan(billiard_sampler **sampler, const billiard_plan *plan,
                                           const billiard_options *options, billiard_error *error)
{
    BL_GIVEN(sampler, error);
    *sampler = NULL;
    BL_GIVEN(plan, error);
    bl_options ours;
    BL_TRY(bl_read_options(options, &ours, error));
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

/* The body's own oracle gives the normal, which keeps the user's exact zeros. */
static billiard_status write_face(const billiard_sampler *sampler, const bl_output *output,
                                  size_t draw, size_t facet, size_t worker, billiard_error *error)
{
    const bl_shape *shape = sampler->plan->body->shape;
    if (output->facets != NULL) {
        output->facets[draw] = facet;
    }
    if (output->normals == NULL) {
        return BILLIARD_OK;
    }
    memset(sampler->scratches[worker], 0, shape->scratch_bytes);
    return shape->oracles->normal(shape, output->points + draw * shape->size, &facet,
                                  output->normals + draw * shape->size, sampler->scratches[worker],
                                  error);
}

typedef struct writer {
    const billiard_sampler *sampler;
    bl_output output;
} writer;

static billiard_status write_round(void *data, const bl_finished_round *finished,
                                   billiard_error *error)
{
    const writer *self = data;
    const billiard_sampler *sampler = self->sampler;
    const billiard_plan *plan = sampler->plan;
    const bl_rounded_batch *batch = finished->batch;
    size_t variables = plan->body->info.variables;
    size_t first = finished->round * sampler->chains.count + finished->first;
    double *points = self->output.points + first * variables;
    bl_user_points(plan->body, &plan->problem->rounded.frame, batch->all.count,
                   batch->chains->at.point, batch->stride, points, variables);
    for (size_t i = 0; batch->on_boundary && i < batch->all.count; i++) {
        BL_TRY(write_face(sampler, &self->output, first + i, batch->chains[i].at.facet,
                          finished->worker, error));
    }
    size_t earlier = finished->round % SUMMARY_ROUNDS;
    if (earlier == SUMMARY_ROUNDS - 1 || finished->round == finished->rounds - 1) {
        size_t stride = sampler->chains.count * variables;
        size_t length = billiard_summary_length(variables);
        for (size_t i = 0; i < batch->all.count; i++) {
            bl_summary_add(sampler->summaries + (finished->first + i) * length, variables,
                           plan->centre, plan->weight, points + i * variables - earlier * stride,
                           stride, earlier + 1);
        }
    }
    return BILLIARD_OK;
}

static billiard_status run_rounds(billiard_sampler *sampler, size_t rounds, bl_output output,
                                  billiard_error *error)
{
    writer self = {sampler, output};
    sampler->runner.step =
        bl_first_step(BL_DRAWING) + sampler->rounds * sampler->runner.transition.tuning.thin;
    billiard_status status =
        bl_runner_run(&sampler->runner, rounds, write_round, &self, &sampler->failure);
    if (status != BILLIARD_OK) {
        return BL_FAIL(error, status, "%s", sampler->failure.message);
    }
    sampler->rounds += rounds;
    return BILLIARD_OK;
}

/* The draws of the last round that have not been handed out are where the chains stand. */
static billiard_status write_waiting(const billiard_sampler *sampler, size_t count,
                                     bl_output output, billiard_error *error)
{
    const billiard_plan *plan = sampler->plan;
    const bl_chains *chains = &sampler->chains;
    size_t first = (size_t)(sampler->draws % chains->count);
    bl_user_points(plan->body, &plan->problem->rounded.frame, count,
                   chains->points + first * chains->dimension, chains->dimension, output.points,
                   plan->body->info.variables);
    for (size_t i = 0; i < count; i++) {
        BL_TRY(write_face(sampler, &output, i, chains->facets[first + i], 0, error));
    }
    return BILLIARD_OK;
}

billiard_status bl_sampler_produce(billiard_sampler *sampler, uint64_t wanted, bl_output output,
                                   size_t *made, billiard_error *error)
{
    size_t chains = sampler->chains.count;
    if (sampler->failure.status != BILLIARD_OK) {
        return BL_FAIL(error, sampler->failure.status, "%s", sampler->failure.message);
    }
    if (sampler->draws == sampler->rounds * chains && wanted >= chains) {
        size_t rounds = bl_runner_rounds_per_report(&sampler->runner, wanted / chains);
        BL_TRY(run_rounds(sampler, rounds, output, error));
        *made = rounds * chains;
    } else {
        if (sampler->draws == sampler->rounds * chains) {
            BL_TRY(run_rounds(sampler, 1, (bl_output){.points = sampler->round_points}, error));
        }
        uint64_t waiting = sampler->rounds * chains - sampler->draws;
        *made = (size_t)(wanted < waiting ? wanted : waiting);
        BL_TRY(write_waiting(sampler, *made, output, error));
    }
    sampler->draws += *made;
    return BILLIARD_OK;
}

billiard_status billiard_sampler_settings(const billiard_sampler *sampler,
                                          billiard_settings *settings, billiard_error *error)
{
    BL_GIVEN(sampler, error);
    BL_GIVEN(settings, error);
    *settings = (billiard_settings){.seed = sampler->options.seed,
                                    .walk = sampler->plan->transition.walk->number,
                                    .domain = sampler->plan->transition.walk->domain,
                                    .first_chain = sampler->options.first_chain,
                                    .thin = sampler->plan->transition.tuning.thin,
                                    .chains = sampler->chains.count,
                                    .draws = sampler->draws};
    return BILLIARD_OK;
}

const double *billiard_sampler_summaries(const billiard_sampler *sampler)
{
    return sampler != NULL ? sampler->summaries : NULL;
}
