/* The public calls on one chain. */
#include "core/guard.h"
#include "sampler/following_chain.h"
#include "walk/published_chain.h"
#include "walk/walk.h"

billiard_status billiard_chain_reset(billiard_chain *chain, const double *start,
                                     billiard_error *error)
{
    BL_GIVEN(chain, error);
    if (start != NULL) {
        BL_TRY(bl_check_finite("start", start, chain->body->info.variables, error));
        BL_TRY(bl_check_inside(chain->body, start, chain->scratch, "the start is outside the body",
                               error));
    }
    BL_TRY(chain->ops->reset(chain, start, error));
    chain->step_length = 0;
    return BILLIARD_OK;
}

/* Places a chain that has just been made, or frees it after a failure. */
static billiard_status begin(billiard_chain **chain, billiard_status status, const double *start,
                             billiard_error *error)
{
    status = status == BILLIARD_OK ? billiard_chain_reset(*chain, start, error) : status;
    if (status != BILLIARD_OK) {
        billiard_chain_free(*chain);
        *chain = NULL;
    }
    return status;
}

billiard_status billiard_chain_new(billiard_chain **chain, const billiard_body *body,
                                   billiard_walk walk, const double *start, billiard_error *error)
{
    BL_GIVEN(chain, error);
    *chain = NULL;
    BL_TRY(bl_body_check(body, error));
    const bl_walk *found = bl_walk_numbered(walk);
    BL_REQUIRE(found != NULL, error, "a chain needs a named walk");
    if (found->new_chain == NULL) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "%s needs tuning: use a sampler",
                       found->name);
    }
    if (found->on_boundary && body->info.dimension == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "a single point has no boundary");
    }
    BL_GUARD_FLOATING_POINT;
    return begin(chain, found->new_chain(chain, body, error), start, error);
}

billiard_status billiard_chain_from_plan(billiard_chain **chain, const billiard_plan *plan,
                                         const double *start, billiard_error *error)
{
    BL_GIVEN(chain, error);
    *chain = NULL;
    BL_GIVEN(plan, error);
    return begin(chain, bl_following_chain_new(chain, plan, error), start, error);
}

void billiard_chain_free(billiard_chain *chain)
{
    if (chain == NULL) {
        return;
    }
    if (chain->ops->release != NULL) {
        chain->ops->release(chain);
    }
    billiard_body_free((billiard_body *)chain->body);
    bl_pool_free(&chain->pool);
}

billiard_status billiard_chain_step(billiard_chain *chain, const gsl_rng *rng,
                                    billiard_error *error)
{
    BL_GIVEN(chain, error);
    BL_GIVEN(rng, error);
    return chain->ops->step(chain, rng, error);
}

const double *billiard_chain_point(billiard_chain *chain)
{
    if (chain == NULL) {
        return NULL;
    }
    if (!chain->point_is_current) {
        chain->ops->find_point(chain);
        chain->point_is_current = true;
    }
    return chain->point;
}

const double *billiard_chain_normal(billiard_chain *chain)
{
    if (chain == NULL || !chain->on_boundary) {
        return NULL;
    }
    return chain->ops->find_normal(chain) == BILLIARD_OK ? chain->normal : NULL;
}

size_t billiard_chain_facet(const billiard_chain *chain)
{
    return chain != NULL && chain->on_boundary ? chain->facet : BILLIARD_NO_FACET;
}

double billiard_chain_step_length(const billiard_chain *chain)
{
    return chain != NULL ? chain->step_length : 0;
}
