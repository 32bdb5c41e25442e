/* Running the chains into the user's arrays and the diagnostics. */
#include "core/guard.h"
#include "sampler/sampler.h"
#include "stats/summary.h"

#include <string.h>

/* Draws are summarised in groups of this many rounds, while they are still in the cache. */
#define SUMMARY_ROUNDS 8

/* Completes `count` boundary draws from number `first` on. The body's own oracle gives the normals,
 * which keeps the user's exact zeros. */
static billiard_status write_faces(const billiard_sampler *sampler, const bl_output *output,
                                   size_t first, size_t count, const size_t *facets, size_t worker,
                                   billiard_error *error)
{
    const billiard_plan *plan = sampler->plan;
    bool is_face = plan->only_facet != BILLIARD_NO_FACET;
    const bl_shape *shape = (is_face ? plan->whole_body : plan->body)->shape;
    for (size_t i = 0; output->facets != NULL && i < count; i++) {
        output->facets[first + i] = is_face ? plan->only_facet : facets[i];
    }
    for (size_t i = 0; output->normals != NULL && i < count; i++) {
        size_t facet = is_face ? plan->only_facet : facets[i];
        size_t at = (first + i) * shape->size;
        memset(sampler->scratches[worker], 0, shape->scratch_bytes);
        BL_TRY(shape->oracles->normal(shape, output->points + at, &facet, output->normals + at,
                                      sampler->scratches[worker], error));
    }
    return BILLIARD_OK;
}

/* `points` are the batch's draws of the last of `rounds` rounds. */
static void summarise(const billiard_sampler *sampler, const bl_finished_round *finished,
                      const double *points, size_t rounds)
{
    const bl_tuned *tuned = &sampler->plan->tuned;
    size_t variables = sampler->plan->body->info.variables;
    size_t stride = sampler->chains.count * variables;
    size_t length = billiard_summary_length(variables);
    for (size_t i = 0; i < finished->count; i++) {
        bl_summary_add(sampler->summaries + (finished->first + i) * length, variables,
                       tuned->centre, tuned->weight, points + i * variables - (rounds - 1) * stride,
                       stride, rounds);
    }
}

typedef struct destination {
    const billiard_sampler *sampler;
    bl_output output;
} destination;

static billiard_status write_round(void *data, const bl_finished_round *finished,
                                   billiard_error *error)
{
    const destination *self = data;
    const billiard_sampler *sampler = self->sampler;
    size_t first = finished->round * sampler->chains.count + finished->first;
    double *points = self->output.points + first * sampler->plan->body->info.variables;
    size_t facets[BL_BATCH_WIDTH];
    BL_TRY(sampler->runner.transition->walk->batch->emit(finished->batch, points, facets, error));
    if (sampler->plan->domain == BILLIARD_BOUNDARY) {
        BL_TRY(write_faces(sampler, &self->output, first, finished->count, facets, finished->worker,
                           error));
    }
    size_t unsummarised = finished->round % SUMMARY_ROUNDS + 1;
    if (unsummarised == SUMMARY_ROUNDS || finished->round == finished->rounds - 1) {
        summarise(sampler, finished, points, unsummarised);
    }
    return BILLIARD_OK;
}

static billiard_status run_rounds(billiard_sampler *sampler, size_t rounds, bl_output output,
                                  billiard_error *error)
{
    destination self = {sampler, output};
    billiard_error cause;
    billiard_status status = bl_runner_draw(&sampler->runner, rounds, write_round, &self, &cause);
    if (status != BILLIARD_OK) {
        if (status != BILLIARD_CANCELLED) {
            sampler->failure = cause;
        }
        return BL_FAIL(error, status, "%s", cause.message);
    }
    sampler->rounds += rounds;
    return BILLIARD_OK;
}

billiard_status bl_sampler_write_round(billiard_sampler *sampler, billiard_error *error)
{
    if (!sampler->round_is_written) {
        BL_GUARD_FLOATING_POINT;
        BL_TRY(bl_runner_emit(&sampler->runner, sampler->plan->body->info.variables,
                              sampler->round_points, sampler->round_facets, error));
        sampler->round_is_written = true;
    }
    return BILLIARD_OK;
}

/* Hands out draws of the last round, after running one if none is waiting. */
static billiard_status hand_out_part(billiard_sampler *sampler, uint64_t wanted, bl_output output,
                                     size_t *made, billiard_error *error)
{
    size_t chains = sampler->chains.count;
    size_t variables = sampler->plan->body->info.variables;
    size_t first = (size_t)(sampler->draws % chains);
    if (first == 0) {
        bl_output round = {.points = sampler->round_points, .facets = sampler->round_facets};
        BL_TRY(run_rounds(sampler, 1, round, error));
        sampler->round_is_written = true;
    }
    BL_TRY(bl_sampler_write_round(sampler, error));
    *made = wanted < chains - first ? (size_t)wanted : chains - first;
    memcpy(output.points, sampler->round_points + first * variables,
           *made * variables * sizeof(double));
    return write_faces(sampler, &output, 0, *made, sampler->round_facets + first, 0, error);
}

billiard_status bl_sampler_produce(billiard_sampler *sampler, uint64_t wanted, bl_output output,
                                   size_t *made, billiard_error *error)
{
    size_t chains = sampler->chains.count;
    if (sampler->failure.status != BILLIARD_OK) {
        return BL_FAIL(error, sampler->failure.status, "%s", sampler->failure.message);
    }
    if (sampler->draws % chains == 0 && wanted >= chains) {
        size_t rounds = bl_runner_rounds_per_report(&sampler->runner, wanted / chains);
        sampler->round_is_written = false;
        BL_TRY(run_rounds(sampler, rounds, output, error));
        *made = rounds * chains;
    } else {
        BL_TRY(hand_out_part(sampler, wanted, output, made, error));
    }
    sampler->draws += *made;
    return BILLIARD_OK;
}
