#include "sampler/following_chain.h"

#include "core/guard.h"
#include "sampler/starts.h"
#include "walk/facet_filter.h"
#include "walk/law.h"
#include "walk/published_chain.h"

#include <string.h>

typedef struct following_chain {
    billiard_chain base;
    const billiard_plan *plan;
    bl_request request;
    bl_facet_filter filter; /* It has no transition unless the walk is filtered. */
    void *batch;
    bool is_loaded; /* Whether the batch holds the state, which a failure may have spoilt. */
    double *state, *next_state;
    double *next_point;
    uint64_t step;
} following_chain;

static billiard_status load(following_chain *self, const double *state, billiard_error *error)
{
    return self->plan->tuned.transition->walk->batch->load(self->batch, state, 1, error);
}

static billiard_status emit(following_chain *self, size_t *facet, billiard_error *error)
{
    const billiard_plan *plan = self->plan;
    *facet = BILLIARD_NO_FACET;
    BL_TRY(plan->tuned.transition->walk->batch->emit(self->batch, self->next_point, facet, error));
    *facet = plan->only_facet != BILLIARD_NO_FACET ? plan->only_facet : *facet;
    return BILLIARD_OK;
}

static billiard_status reset(billiard_chain *chain, const double *start, billiard_error *error)
{
    following_chain *self = (following_chain *)chain;
    const bl_tuned *tuned = &self->plan->tuned;
    const double *state = start != NULL ? self->next_state : bl_state(&tuned->starts, 0);
    size_t facet = BILLIARD_NO_FACET;
    BL_GUARD_FLOATING_POINT;
    self->is_loaded = false;
    if (start != NULL) {
        BL_TRY(bl_check_start(self->plan, start, &facet, self->next_point, chain->scratch, error));
        BL_TRY(tuned->transition->walk->batch->place(self->batch, start, self->next_state, error));
    } else {
        BL_TRY(load(self, state, error));
        BL_TRY(emit(self, &facet, error));
    }
    memcpy(self->state, state, tuned->transition->state_size * sizeof(double));
    memmove(chain->point, start != NULL ? start : self->next_point,
            chain->body->info.variables * sizeof(double));
    chain->facet = facet;
    chain->point_is_current = true;
    return BILLIARD_OK;
}

static billiard_status advance(following_chain *self, const gsl_rng *rng, billiard_error *error)
{
    const bl_transition *transition = self->plan->tuned.transition;
    size_t thin = self->plan->thin;
    bl_stream stream = {.seed = bl_rng_below(rng, UINT64_MAX), .step = self->step};
    self->step += thin;
    if (transition->is_single_point) {
        return BILLIARD_OK;
    }
    return self->filter.transition != NULL
               ? bl_advance_to_chosen(&self->filter, self->batch, 1, stream, thin, error)
               : transition->walk->advance(self->batch, stream, thin, error);
}

static billiard_status step(billiard_chain *chain, const gsl_rng *rng, billiard_error *error)
{
    following_chain *self = (following_chain *)chain;
    size_t variables = chain->body->info.variables;
    size_t facet;
    bl_tally tally;
    BL_GUARD_FLOATING_POINT;
    BL_TRY(self->is_loaded ? BILLIARD_OK : load(self, self->state, error));
    self->is_loaded = false;
    BL_TRY(advance(self, rng, error));
    BL_TRY(emit(self, &facet, error));
    self->is_loaded = true;
    self->plan->tuned.transition->walk->batch->store(self->batch, self->state, &tally);
    bl_along(variables, chain->point, -1, self->next_point, chain->point);
    chain->step_length = bl_length(variables, chain->point);
    memcpy(chain->point, self->next_point, variables * sizeof(double));
    chain->facet = facet;
    return BILLIARD_OK;
}

static billiard_status find_normal(billiard_chain *chain)
{
    const bl_shape *shape = chain->body->shape;
    size_t facet = chain->facet;
    return shape->oracles->normal(shape, chain->point, &facet, chain->normal, chain->scratch, NULL);
}

static void release(billiard_chain *chain)
{
    billiard_plan_free((billiard_plan *)((following_chain *)chain)->plan);
}

billiard_status bl_following_chain_new(billiard_chain **chain, const billiard_plan *plan,
                                       billiard_error *error)
{
    static const bl_chain_ops ops = {
        .reset = reset, .step = step, .find_normal = find_normal, .release = release};
    BL_TRY(bl_published_chain_new(chain, sizeof(following_chain), &ops, plan->whole_body, error));
    following_chain *self = (following_chain *)*chain;
    const bl_transition *transition = plan->tuned.transition;
    bl_pool *pool = &self->base.pool;
    self->plan = bl_plan_retain(plan);
    self->request = bl_plan_request(plan, NULL);
    self->base.on_boundary = plan->domain == BILLIARD_BOUNDARY;
    self->batch = transition->walk->batch->new_batch(pool, transition);
    self->state = BL_NEW(pool, double, transition->state_size);
    self->next_state = BL_NEW(pool, double, transition->state_size);
    self->next_point = BL_NEW(pool, double, plan->body->info.variables);
    if (bl_plan_is_filtered(plan)) {
        self->filter = bl_facet_filter_new(pool, transition, &self->request);
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}
