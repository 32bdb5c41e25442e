#include "walk/rounded/single_chain.h"

#include "body/user_points.h"
#include "walk/published_chain.h"
#include "walk/rounded/start.h"

#include <string.h>

typedef struct single_chain {
    billiard_chain base;
    bl_step_fn step;
    bl_rounded_body rounded;
    bl_walk_tables tables;
    bl_target uniform;
    bl_rounded_batch batch;
    double unit; /* The user's length of one unit of the batch's coordinates. */
    size_t steps_to_refresh;
    double *work;
} single_chain;

/* Returns the chain to where it was kept if the move is rejected or `status` is a failure. */
static billiard_status conclude_move(single_chain *self, billiard_status status)
{
    bl_chain_state *state = self->batch.chains;
    state->rejected = state->rejected || status != BILLIARD_OK;
    bl_batch_settle(&self->batch, true, NULL);
    self->base.facet = state->at.facet;
    /* A refresh costs about a step for each dimension, so this keeps it to a small share. */
    self->steps_to_refresh = BL_STEPS_PER_REFRESH + 16 * self->tables.dimension;
    return status;
}

static billiard_status reset(billiard_chain *chain, const double *start, billiard_error *error)
{
    single_chain *self = (single_chain *)chain;
    double miss = 0;
    bl_batch_keep(&self->batch);
    billiard_status status = bl_batch_start_at(
        &self->batch, start != NULL ? start : self->rounded.frame.origin, self->work, &miss, error);
    if (status == BILLIARD_OK && start != NULL && miss > BL_START_TOLERANCE) {
        status = BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "the start is not on the boundary");
    }
    BL_TRY(conclude_move(self, status));
    if (self->batch.chains->rejected) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "the start is outside the body");
    }
    chain->point_is_current = start != NULL;
    if (start != NULL) {
        memmove(chain->point, start, chain->body->info.variables * sizeof(double));
    }
    return BILLIARD_OK;
}

static billiard_status take_step(billiard_chain *chain, const gsl_rng *rng, billiard_error *error)
{
    single_chain *self = (single_chain *)chain;
    bl_rounded_batch *batch = &self->batch;
    if (self->tables.dimension == 0) {
        return BILLIARD_OK;
    }
    /* Only a curved shape can fail or reject a step, so walls alone need no position kept. */
    bool curved = self->tables.curved != NULL;
    if (curved) {
        bl_batch_keep(batch);
    }
    double length = 0;
    batch->chains->rejected = false;
    billiard_status status = self->step(batch, rng, &length, error);
    chain->point_is_current = false;
    if (status != BILLIARD_OK || batch->chains->rejected) {
        chain->step_length = 0;
        return curved ? conclude_move(self, status) : status;
    }
    chain->step_length = length * self->unit;
    chain->facet = batch->chains->at.facet;
    if (--self->steps_to_refresh == 0) {
        bl_batch_keep(batch);
        conclude_move(self, BILLIARD_OK);
    }
    return BILLIARD_OK;
}

static void find_point(billiard_chain *chain)
{
    const single_chain *self = (single_chain *)chain;
    bl_user_points(chain->body, &self->rounded.frame, 1, self->batch.chains->at.point, 0,
                   chain->point, 0);
    if (self->batch.on_boundary) {
        bl_settle_point(chain->body, self->batch.chains->at.facet, chain->point);
    }
}

static billiard_status find_normal(billiard_chain *chain)
{
    const single_chain *self = (single_chain *)chain;
    bl_combine(&self->rounded.frame.basis, self->batch.chains->at.normal, chain->normal);
    return BILLIARD_OK;
}

billiard_status bl_single_chain_new(billiard_chain **chain, const billiard_body *body,
                                    billiard_domain domain, bl_step_fn step, billiard_error *error)
{
    static const bl_chain_ops ops = {
        .reset = reset, .step = take_step, .find_point = find_point, .find_normal = find_normal};
    BL_TRY(bl_body_round(body, NULL, error));
    BL_TRY(bl_published_chain_new(chain, sizeof(single_chain), &ops, body, error));
    single_chain *self = (single_chain *)*chain;
    bl_pool *pool = &self->base.pool;
    bl_rounded_body own = bl_own_rounding(body);
    BL_TRY(bl_rounded_unrounded(pool, body, &own, &self->rounded, error));
    BL_TRY(bl_tables_new(pool, &self->rounded, &self->tables, error));
    self->uniform = bl_target_of_general(body, &self->rounded.frame, NULL);
    bl_batch_init(pool, &self->tables, &self->uniform, 1, &self->batch);
    self->work = BL_NEW(pool, double, 2 * body->info.variables);
    self->step = step;
    self->unit = body->info.dimension > 0 ? 1 / self->rounded.frame.inverse.values[0] : 1;
    self->batch.all.count = 1;
    self->batch.on_boundary = self->base.on_boundary = domain == BILLIARD_BOUNDARY;
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}
