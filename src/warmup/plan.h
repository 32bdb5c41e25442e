/* The plan holds all that warm-up decides. */
#ifndef BL_WARMUP_PLAN_H
#define BL_WARMUP_PLAN_H

#include "walk/walk.h"

struct billiard_plan {
    bl_pool pool;
    atomic_size_t references;
    const billiard_body *whole_body; /* The user's. */
    const billiard_body *body;       /* The part of it within `cut`, which is mostly all. */
    bl_rows cut;
    const bl_density *density; /* NULL if uniform. */
    billiard_domain domain;
    bool no_rounding;
    billiard_walk named_walk; /* What the user asked for, which is mostly the default. */

    /* The faces that it draws on, in rising order and by number; none stands for all. */
    size_t facet_count;
    size_t *facets;
    bool *chosen_facets;
    size_t only_facet; /* If `cut` is its equation, it is walked inside; else BILLIARD_NO_FACET. */

    bl_tuned tuned;
    const billiard_plan *original; /* Whose tuning it has taken over; NULL if it warmed up. */

    size_t thin;    /* The user's, or else the tuned one. */
    size_t burn_in; /* The steps that take a chain away from its start. */
};

/* A plan with one reference, the whole body, and nothing else; NULL if out of memory. */
billiard_plan *bl_plan_new(const billiard_body *body);

const billiard_plan *bl_plan_retain(const billiard_plan *plan);

/* A plan for another body or density. If the old walk can be carried over, it has no starts yet. */
billiard_status bl_plan_adapt(billiard_plan **plan, const billiard_plan *old,
                              const billiard_body *body, const billiard_options *options,
                              billiard_error *error);

/* What the plan asks of its walk. */
static inline bl_request bl_plan_request(const billiard_plan *plan, const billiard_options *options)
{
    bool is_face = plan->only_facet != BILLIARD_NO_FACET;
    return (bl_request){plan->body, is_face ? BILLIARD_INTERIOR : plan->domain, options,
                        plan->density, is_face ? NULL : plan->chosen_facets};
}

/* Whether its walk has to be filtered for the chosen faces. */
static inline bool bl_plan_is_filtered(const billiard_plan *plan)
{
    return bl_plan_request(plan, NULL).chosen_facets != NULL &&
           !plan->tuned.transition->walk->honours_facets;
}

/* Refuses options that ask for another target or walk than the plan has. */
billiard_status bl_plan_check_options(const billiard_plan *plan, const billiard_options *options,
                                      billiard_error *error);

/* The burn-in of chains that then take `thin` steps to a draw. */
size_t bl_plan_burn_in(const billiard_plan *plan, size_t thin);

#endif
