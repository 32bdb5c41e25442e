#include "warmup/plan.h"

#include "core/guard.h"
#include "density/proper.h"
#include "density/saved.h"
#include "density/support.h"
#include "walk/modes/modes.h"
#include "warmup/chosen_facets.h"
#include "warmup/nearness.h"
#include "warmup/warmup.h"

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
        plan->whole_body = bl_body_retain(body);
        plan->only_facet = BILLIARD_NO_FACET;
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
    while (plan != NULL && atomic_fetch_sub(&plan->references, 1) == 1) {
        billiard_plan *original = (billiard_plan *)plan->original;
        bl_transition_free(plan->tuned.transition);
        billiard_body_free((billiard_body *)plan->body);
        billiard_body_free((billiard_body *)plan->whole_body);
        bl_pool_free(&plan->pool);
        plan = original;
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

static billiard_status check_boundary(const billiard_body *body, const bl_density *density,
                                      billiard_error *error)
{
    BL_TRY(bl_body_check(body, error));
    if (body->info.dimension == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "a single point has no boundary");
    }
    for (size_t j = 0; density != NULL && density->powers != NULL && j < density->variables; j++) {
        if (density->powers[j] < 0 && body->least != NULL && body->least[j] == 0) {
            return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                           "the density is infinite on the boundary where %.60s is 0, as its "
                           "Dirichlet parameter is below 1",
                           body->variable_names[j]);
        }
    }
    return BILLIARD_OK;
}

/* Finds the part of the body that is to be walked. */
static billiard_status cut_body(billiard_plan *plan, const billiard_options *options,
                                billiard_error *error)
{
    const billiard_body *whole = plan->whole_body;
    bool on_boundary = plan->domain == BILLIARD_BOUNDARY;
    plan->cut = bl_support_rows(&plan->pool, whole, plan->density, on_boundary);
    if (whole->defect.status != BILLIARD_ERROR_EMPTY) {
        bl_cut_to_facet(plan, options);
    }
    if (plan->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    billiard_status status = bl_cut_support(whole, &plan->cut, &plan->body, error);
    if (plan->only_facet != BILLIARD_NO_FACET && (status == BILLIARD_OK || plan->body != NULL)) {
        BL_TRY(bl_check_facet_has_area(plan, error));
        on_boundary = false;
    }
    BL_TRY(status);
    BL_TRY(bl_check_proper(plan->body, plan->density, error));
    if (on_boundary && plan->body->defect.status == BILLIARD_ERROR_UNBOUNDED) {
        BL_TRY(bl_add_window(&plan->pool, plan->body, plan->density, &plan->cut, error));
        billiard_body_free((billiard_body *)plan->body);
        BL_TRY(bl_cut_support(whole, &plan->cut, &plan->body, error));
    }
    return on_boundary ? check_boundary(plan->body, plan->density, error) : BILLIARD_OK;
}

/* A density may leave out the callback, or all the built-in factors. */
static billiard_status check_density(const billiard_plan *plan, const billiard_density *given,
                                     billiard_error *error)
{
    bl_pool scratch = {0};
    const bl_density *asked;
    const bl_density *own = plan->density != NULL ? plan->density : &(bl_density){0};
    billiard_status status =
        bl_read_density(&scratch, given, plan->body->info.variables, &asked, error);
    if (status == BILLIARD_OK && asked != NULL) {
        bool same_callback = asked->callback.single == own->callback.single &&
                             asked->callback.batch == own->callback.batch &&
                             asked->callback.data == own->callback.data;
        if ((bl_density_has_callback(asked) && !same_callback) ||
            (asked->fingerprint != 0 && asked->fingerprint != own->fingerprint)) {
            status =
                BL_FAIL(error, BILLIARD_ERROR_MISMATCH, "the plan was made for another density");
        }
    }
    bl_pool_free(&scratch);
    return status;
}

billiard_status bl_plan_check_options(const billiard_plan *plan, const billiard_options *options,
                                      billiard_error *error)
{
    BL_TRY(check_density(plan, options->density, error));
    BL_TRY(bl_check_same_facets(plan, options, error));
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

/* Takes the density and the faces from the options, or else from an old plan if there is one. */
static billiard_status set_target(billiard_plan *plan, const billiard_plan *old,
                                  const billiard_options *options, billiard_error *error)
{
    size_t variables = plan->whole_body->info.variables;
    BL_TRY(old != NULL && options->density == NULL
               ? bl_copy_density(&plan->pool, old->density, &plan->density, error)
               : bl_read_density(&plan->pool, options->density, variables, &plan->density, error));
    BL_TRY(old != NULL && options->facet_count == 0
               ? bl_choose_facets(plan, old->facets, old->facet_count, error)
               : bl_choose_facets(plan, options->facets, options->facet_count, error));
    BL_TRY(cut_body(plan, options, error));
    /* The cut may have added faces, which the table of the chosen ones must cover. */
    return bl_choose_facets(plan, plan->facets, plan->facet_count, error);
}

/* Leaves the plan with no transition unless the old walk can be carried over. It cannot where the
 * change may have made new modes, which only a fresh search would find. */
static billiard_status try_adapting(billiard_plan *plan, const billiard_plan *old,
                                    const billiard_options *options, billiard_error *error)
{
    const bl_walk *walk = old->tuned.transition->walk;
    bl_request request = bl_plan_request(plan, options);
    bool suits = walk->adapt != NULL && bl_is_candidate(walk, &request) && old->tuned.mixes &&
                 request.chosen_facets == NULL && options->no_rounding == old->no_rounding &&
                 !bl_may_have_modes(plan->density, plan->domain);
    /* Small changes add up, so the target is compared with the one that the walk was tuned for. */
    const billiard_plan *original = old->original != NULL ? old->original : old;
    BL_TRY(suits ? bl_compare_targets(original, plan, options, &suits, error) : BILLIARD_OK);
    BL_TRY(suits ? walk->adapt(&old->tuned, &request, &plan->tuned, error) : BILLIARD_OK);
    plan->original = plan->tuned.transition != NULL ? bl_plan_retain(original) : NULL;
    plan->burn_in = old->burn_in;
    return BILLIARD_OK;
}

static billiard_status warm_up(billiard_plan *plan, const billiard_options *options,
                               billiard_error *error)
{
    const bl_tuned *tuned = &plan->tuned;
    bl_request request = bl_plan_request(plan, options);
    BL_TRY(bl_warm_up(&request, &plan->tuned, error));
    BL_TRY(bl_plan_is_filtered(plan) ? bl_tune_facet_filter(plan, options, error) : BILLIARD_OK);
    double draws = fmin(BURN_IN_WORK / (tuned->work + 1), BURN_IN_DRAWS);
    plan->burn_in = (size_t)(draws * (double)tuned->thin);
    return BILLIARD_OK;
}

static billiard_status fill(billiard_plan *plan, const billiard_plan *old,
                            const billiard_options *options, billiard_error *error)
{
    BL_TRY(check_walk(options->walk, plan->domain, error));
    BL_TRY(set_target(plan, old, options, error));
    BL_TRY(old != NULL ? try_adapting(plan, old, options, error) : BILLIARD_OK);
    BL_TRY(plan->tuned.transition == NULL ? warm_up(plan, options, error) : BILLIARD_OK);
    plan->no_rounding = options->no_rounding;
    plan->named_walk = options->walk;
    plan->thin = options->thin > 0 ? options->thin : plan->tuned.thin;
    return BILLIARD_OK;
}

static billiard_status make(billiard_plan **plan, const billiard_plan *old,
                            const billiard_body *body, billiard_domain domain,
                            const billiard_options *options, billiard_error *error)
{
    billiard_plan *made = bl_plan_new(body);
    if (made == NULL) {
        return BL_NO_MEMORY(error);
    }
    made->domain = domain;
    billiard_status status = fill(made, old, options, error);
    if (status != BILLIARD_OK) {
        billiard_plan_free(made);
        return status;
    }
    *plan = made;
    return BILLIARD_OK;
}

billiard_status bl_plan_adapt(billiard_plan **plan, const billiard_plan *old,
                              const billiard_body *body, const billiard_options *options,
                              billiard_error *error)
{
    return make(plan, old, body, old->domain, options, error);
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
    BL_GIVEN(body, error);
    BL_REQUIRE(domain == BILLIARD_INTERIOR || domain == BILLIARD_BOUNDARY, error,
               "there is no domain %d", (int)domain);
    return make(plan, NULL, body, domain, &ours.options, error);
}
