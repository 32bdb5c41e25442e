#include "warmup/plan.h"

#include <fenv.h>
#include <math.h>

/* Chains start in equilibrium, at the pilots' places. These draws part those that share one. */
#define BURN_IN_DRAWS 6

/* The most work on that, in cycles a chain, beyond what the caller's own thinning implies. */
#define BURN_IN_WORK 1e8

billiard_plan *bl_plan_new(const billiard_body *body)
{
    bl_pool pool = {0};
    billiard_plan *plan = BL_NEW(&pool, billiard_plan, 1);
    if (plan != NULL) {
        plan->pool = pool;
        plan->body = bl_body_retain(body);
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
        bl_problem_free(plan->problem);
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
    if (walk->advance == NULL) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "%s runs only as a chain", walk->name);
    }
    if (walk->domain != domain) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "%s walks %s", walk->name,
                       walk->domain == BILLIARD_BOUNDARY ? "on the boundary, not inside"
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

/* A variable is scaled by its reach in the rounded body, not by its spread among the pilots, which
 * may never have seen it vary. */
static void set_standards(const bl_pilots *pilots, double *mean, billiard_plan *plan)
{
    const bl_frame *frame = &pilots->problem->rounded.frame;
    size_t dimension = frame->axes.rows;
    size_t draws = pilots->rounds * BL_PILOTS;
    for (size_t r = 0; r < draws; r++) {
        bl_along(dimension, mean, 1 / (double)draws, pilots->record + r * dimension, mean);
    }
    bl_frame_point(frame, mean, plan->centre);
    for (size_t j = 0; j < frame->axes.columns; j++) {
        plan->weight[j] = frame->axes.diagonal ? fabs(frame->axes.values[j]) : 0;
    }
    for (size_t i = 0; !frame->axes.diagonal && i < dimension; i++) {
        for (size_t j = 0; j < frame->axes.columns; j++) {
            plan->weight[j] = fmax(plan->weight[j], fabs(bl_row(&frame->axes, i)[j]));
        }
    }
    for (size_t j = 0; j < frame->axes.columns; j++) {
        plan->weight[j] = plan->weight[j] > 1e-300 ? 1 / plan->weight[j] : 0;
    }
}

static void set_thinning(const bl_rounded_tuned *tuned, size_t given, billiard_plan *plan)
{
    plan->tuned_thin = tuned->transition.tuning.thin;
    plan->transition.tuning.thin = given > 0 ? given : plan->tuned_thin;
    double affordable = BURN_IN_WORK / (tuned->work + 1) * (double)plan->tuned_thin;
    double steps = fmax(affordable, BURN_IN_DRAWS * (double)plan->transition.tuning.thin);
    plan->burn_in = (size_t)fmin(steps, BURN_IN_DRAWS * (double)plan->tuned_thin);
}

static billiard_status make(bl_pilots *pilots, billiard_domain domain, billiard_plan *plan,
                            billiard_error *error)
{
    bl_rounded_tuned tuned;
    BL_TRY(bl_warm_up(pilots, domain, &tuned, error));
    size_t variables = plan->body->info.variables;
    size_t dimension = plan->body->info.dimension;
    double *mean = BL_NEW(&pilots->pool, double, dimension);
    plan->starts = bl_chains_new(&plan->pool, BL_PILOTS, dimension);
    plan->centre = BL_NEW(&plan->pool, double, variables);
    plan->weight = BL_NEW(&plan->pool, double, variables);
    if (plan->pool.failed || mean == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t c = 0; c < BL_PILOTS; c++) {
        bl_chains_copy(&pilots->chains, c, &plan->starts, c);
    }
    set_standards(pilots, mean, plan);
    plan->transition = tuned.transition;
    plan->mixes = tuned.mixes;
    set_thinning(&tuned, pilots->options->thin, plan);
    plan->problem = pilots->problem;
    pilots->problem = NULL;
    return BILLIARD_OK;
}

static billiard_status pilot_and_make(billiard_plan **plan, const billiard_body *body,
                                      billiard_domain domain, const billiard_options *options,
                                      billiard_error *error)
{
    BL_TRY(check_request(body, domain, options, error));
    billiard_plan *made = bl_plan_new(body);
    if (made == NULL) {
        return BL_NO_MEMORY(error);
    }
    made->factors = bl_fingerprint_factors(options->density, body->info.variables);
    bl_pilots pilots;
    billiard_status status = bl_pilots_init(&pilots, body, options, error);
    if (status == BILLIARD_OK) {
        status = make(&pilots, domain, made, error);
    }
    bl_pilots_free(&pilots);
    if (status != BILLIARD_OK) {
        billiard_plan_free(made);
        return status;
    }
    *plan = made;
    return BILLIARD_OK;
}

billiard_status billiard_plan_new(billiard_plan **plan, const billiard_body *body,
                                  billiard_domain domain, const billiard_options *options,
                                  billiard_error *error)
{
    BL_GIVEN(plan, error);
    *plan = NULL;
    bl_options ours;
    BL_TRY(bl_read_options(options, &ours, error));
    fenv_t host;
    feholdexcept(&host);
    billiard_status status = pilot_and_make(plan, body, domain, &ours.options, error);
    fesetenv(&host);
    return status;
}
