/* Independent draws on the caller's generator. */
#include "body/exact/direct.h"
#include "walk/law.h"
#include <billiard/exact.h>

#define STACK_NUMBERS 1024

/* A sound generator fails this many times the expected attempts with the chance exp(-100). */
#define PATIENCE 100

struct billiard_emitter {
    bl_pool pool;
    bl_direct direct;
};

/* Leaves an emitter for the caller to free, also after a failure, unless it is NULL. */
static billiard_status make_emitter(billiard_emitter **emitter, const billiard_body *body,
                                    billiard_domain domain, const bool *chosen,
                                    billiard_error *error)
{
    *emitter = NULL;
    BL_TRY(bl_body_check(body, error));
    const bl_formula *formula;
    BL_TRY(bl_formula_of(body, &formula, error));
    if (domain == BILLIARD_BOUNDARY && body->info.dimension == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "a single point has no boundary");
    }
    if (formula == NULL) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "no formula gives independent draws from this body; a sampler can draw "
                       "from it");
    }
    bl_pool pool = {0};
    billiard_emitter *made = BL_NEW(&pool, billiard_emitter, 1);
    if (made == NULL) {
        return BL_NO_MEMORY(error);
    }
    made->pool = pool;
    *emitter = made;
    return bl_direct_new(&made->pool, body, formula, domain, chosen, &made->direct, error);
}

billiard_status billiard_emitter_new(billiard_emitter **emitter, const billiard_body *body,
                                     size_t count, const size_t *facets, billiard_error *error)
{
    BL_GIVEN(emitter, error);
    *emitter = NULL;
    BL_GIVEN(body, error);
    BL_GIVEN(facets, error);
    BL_REQUIRE(count > 0, error, "count is 0");
    for (size_t k = 0; k < count; k++) {
        BL_REQUIRE(facets[k] < body->info.facet_numbers, error,
                   "there is no facet %zu: the body's numbers are below %zu", facets[k],
                   body->info.facet_numbers);
    }
    bl_pool work = {0};
    bool *chosen = BL_NEW(&work, bool, body->info.facet_numbers);
    for (size_t k = 0; chosen != NULL && k < count; k++) {
        chosen[facets[k]] = true;
    }
    billiard_emitter *made = NULL;
    billiard_status status = chosen == NULL
                                 ? BL_NO_MEMORY(error)
                                 : make_emitter(&made, body, BILLIARD_BOUNDARY, chosen, error);
    bl_pool_free(&work);
    if (status == BILLIARD_OK) {
        bl_body_retain(body);
        *emitter = made;
    } else if (made != NULL) {
        bl_pool_free(&made->pool);
    }
    return status;
}

void billiard_emitter_free(billiard_emitter *emitter)
{
    if (emitter != NULL) {
        billiard_body_free((billiard_body *)emitter->direct.body);
        bl_pool_free(&emitter->pool);
    }
}

static billiard_status draw_in(const bl_direct *direct, const gsl_rng *rng, double *room,
                               bl_attempts *attempt, billiard_error *error)
{
    double *gaussian = room + direct->uniforms;
    attempt->uniform = room;
    attempt->gaussian = gaussian;
    attempt->work = gaussian + direct->gaussians;
    for (size_t tried = 0; (double)tried < PATIENCE * direct->attempts; tried++) {
        for (size_t k = 0; k < direct->uniforms; k++) {
            room[k] = bl_rng_uniform(rng);
        }
        if (direct->gaussians > 0) { /* The call makes one more than it is asked for. */
            gaussian[direct->gaussians - 1] =
                bl_rng_gaussians(rng, direct->gaussians - 1, gaussian);
        }
        if (bl_direct_attempt(direct, attempt, 1) == 0) {
            return BILLIARD_OK;
        }
    }
    return BL_FAIL(error, BILLIARD_ERROR_ARGUMENT, "rng does not give random numbers");
}

billiard_status billiard_emitter_draw(const billiard_emitter *emitter, const gsl_rng *rng,
                                      double *point, size_t *facet, double *normal,
                                      billiard_error *error)
{
    BL_GIVEN(emitter, error);
    BL_GIVEN(rng, error);
    BL_GIVEN(point, error);
    BL_REQUIRE(point != normal, error, "point and normal must be different arrays");
    const bl_direct *direct = &emitter->direct;
    bl_attempts attempt = {.points = point, .facets = facet, .normals = normal};
    size_t needed = direct->uniforms + direct->gaussians + direct->work;
    if (needed <= STACK_NUMBERS) {
        double room[STACK_NUMBERS];
        return draw_in(direct, rng, room, &attempt, error);
    }
    bl_pool pool = {0};
    double *room = BL_NEW(&pool, double, needed);
    billiard_status status =
        room != NULL ? draw_in(direct, rng, room, &attempt, error) : BL_NO_MEMORY(error);
    bl_pool_free(&pool);
    return status;
}

billiard_status billiard_body_draw(const billiard_body *body, billiard_domain domain,
                                   const gsl_rng *rng, double *point, size_t *facet, double *normal,
                                   billiard_error *error)
{
    BL_GIVEN(body, error);
    BL_REQUIRE(domain == BILLIARD_INTERIOR || domain == BILLIARD_BOUNDARY, error,
               "there is no domain %d", (int)domain);
    const bl_pool *kept = bl_cached(&body->emitters[domain]);
    if (kept == NULL) {
        billiard_emitter *made;
        billiard_status status = make_emitter(&made, body, domain, NULL, error);
        kept = made != NULL ? bl_cache(&body->emitters[domain], &made->pool, status) : NULL;
        BL_TRY(status);
    }
    return billiard_emitter_draw((const billiard_emitter *)kept, rng, point, facet, normal, error);
}
