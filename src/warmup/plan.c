#include "warmup/plan.h"

#include "core/guard.h"
#include "density/description.h"
#include "warmup/warmup.h"

#include <math.h>

/* Chains start in equilibrium, at the pilots' places. These draws part those that share one. */
#define BURN_IN_DRAWS 6

/* The most work on that, in cycles a chain, beyond what the caller's own thinning implies. */
#define BURN_IN_WORK 1e8

billiard_plan *bl_plan_new(const billiard_body *body, const billiard_density *density)
{
    bl_pool pool = {0};
    billiard_plan *plan = BL_NEW(&pool, billiard_plan, 1);
    if (plan != NULL) {
        plan->pool = pool;
        plan->body = bl_body_retain(body);
        plan->log_density = density != NULL ? density->log_density : NULL;
        plan->data = density != NULL ? density->data : NULL;
        atomic_init(&plan->references, 1);
    }
    return plan;
}

const billiard_plan *bl_plan_retain(const billiard_plan *plan)
{
    atomic_fetch_add(&((billiard_plan *)plan)->references, 1);
    return plan;
}

void billiard_plan_free(billiard_plan *plan)
{
    if (plan != NULL && atomic_fetch_sub(&plan->references, 1) == 1) {
        bl_transition_free(plan->tuned.transition);
        billiard_body_free((billiard_body *)plan->body);
        bl_pool_free(&plan->pool);
    }
}

static billiard_status check_walk(billiard_walk number, billiard_domain domain,
                                  billiard_error *error)
{
    if (number == BILLIARD_DEFAULT_WALK) {
        return BILLIARD_OK;
    }
    const bl_walk *walk = bl_walk_numbered(number);
    BL_REQUIRE(walk != NULL, error, "there is no walk %d", (int)number);
    if (walk->tune == NULL) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "%s runs only as a chain", walk->name);
    }
    if (!bl_walk_serves(walk, domain)) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "%s walks %s", walk->name,
                       walk->on_boundary ? "on the boundary, not inside"
                                         : "inside, not on the boundary");
    }
    return BILLIARD_OK;
}

static billiard_status check_request(const billiard_body *body, billiard_domain domain,
                                     const billiard_options *options, billiard_error *error)
{
    BL_GIVEN(body, error);
    BL_REQUIRE(domain == BILLIARD_INTERIOR || domain == BILLIARD_BOUNDARY, error,
               "there is no domain %d", (int)domain);
    BL_TRY(check_walk(options->walk, domain, error));
    BL_TRY(bl_check_density(options->density, body->info.variables, error));
    bool tamed = body->defect.status == BILLIARD_ERROR_UNBOUNDED && body->polytope != NULL &&
                 domain == BILLIARD_INTERIOR && bl_is_gaussian(options->density);
    BL_TRY(tamed ? BILLIARD_OK : bl_body_check(body, error));
    if (domain == BILLIARD_BOUNDARY && body->info.dimension == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "a single point has no boundary");
    }
    return BILLIARD_OK;
}

billiard_status bl_plan_check_options(const billiard_plan *plan, const billiard_options *options,
                                      billiard_error *error)
{
    const billiard_density *density = options->density;
    size_t variables = plan->body->info.variables;
    BL_TRY(bl_check_density(density, variables, error));
    uint64_t factors = bl_fingerprint_factors(density, variables);
    bool other_callback = bl_has_callback(density) && (density->log_density != plan->log_density ||
                                                       density->data != plan->data);
    if (other_callback || (factors != 0 && factors != plan->factors)) {
        return BL_FAIL(error, BILLIARD_ERROR_MISMATCH, "the plan was made for another density");
    }
    billiard_walk walk = plan->tuned.transition->walk->number;
    if (options->walk != BILLIARD_DEFAULT_WALK && options->walk != walk) {
        return BL_FAIL(error, BILLIARD_ERROR_MISMATCH, "the plan was made for another walk: %s",
                       billiard_walk_name(walk));
    }
    if (options->no_rounding && !plan->no_rounding) {
        return BL_FAIL(error, BILLIARD_ERROR_MISMATCH, "the plan was made with rounding");
    }
    return BILLIARD_OK;
}

size_t bl_plan_burn_in(const billiard_plan *plan, size_t thin)
{
    size_t implied = BURN_IN_DRAWS * (thin < plan->tuned.thin ? thin : plan->tuned.thin);
    return plan->tuned.independent ? 0 : implied > plan->burn_in ? implied : plan->burn_in;
}

static billiard_status warm_up(billiard_plan *plan, const bl_request *request,
                               billiard_error *error)
{
    const billiard_options *options = request->options;
    const bl_tuned *tuned = &plan->tuned;
    BL_TRY(bl_warm_up(request, &plan->tuned, error));
    plan->domain = request->domain;
    plan->no_rounding = options->no_rounding;
    plan->factors = bl_fingerprint_factors(options->density, plan->body->info.variables);
    plan->thin = options->thin > 0 ? options->thin : tuned->thin;
    double draws = fmin(BURN_IN_WORK / (tuned->work + 1), BURN_IN_DRAWS);
    plan->burn_in = (size_t)(draws * (double)tuned->thin);
    return BILLIARD_OK;
}

billiard_status billiard_plan_new(billiard_plan **plan, const billiard_body *body,
                                  billiard_domain domain, const billiard_options *options,
                                  billiard_error *error)
{
    BL_GIVEN(plan, error);
    *plan = NULL;
    BL_GUARD_FLOATING_POINT;
    bl_options ours;
    BL_TRY(bl_read_options(options, &ours, error));
    BL_TRY(check_request(body, domain, &ours.options, error));
    billiard_plan *made = bl_plan_new(body, ours.options.density);
    if (made == NULL) {
        return BL_NO_MEMORY(error);
    }
    billiard_status status = warm_up(made, &(bl_request){body, domain, &ours.options}, error);
    if (status != BILLIARD_OK) {
        billiard_plan_free(made);
        return status;
    }
    *plan = made;
    return BILLIARD_OK;
}
