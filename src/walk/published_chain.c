#include "walk/published_chain.h"

billiard_status bl_published_chain_new(billiard_chain **chain, size_t size, const bl_chain_ops *ops,
                                       const billiard_body *body, billiard_error *error)
{
    bl_pool pool = {0};
    billiard_chain *made = *chain = bl_pool_take(&pool, 1, size);
    if (made == NULL) {
        return BL_NO_MEMORY(error);
    }
    *made = (billiard_chain){
        .pool = pool, .ops = ops, .body = bl_body_retain(body), .facet = BILLIARD_NO_FACET};
    made->point = BL_NEW(&made->pool, double, body->info.variables);
    made->normal = BL_NEW(&made->pool, double, body->info.variables);
    made->scratch = BL_NEW(&made->pool, char, body->shape->scratch_bytes);
    return made->pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_check_inside(const billiard_body *body, const double *x, void *scratch,
                                const char *complaint, billiard_error *error)
{
    bool inside = false;
    BL_TRY(body->shape->oracles->contains(body->shape, x, &inside, scratch, error));
    return inside ? BILLIARD_OK : BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "%s", complaint);
}
