/* The plan: all that warm-up decides. */
#ifndef BL_WARMUP_PLAN_H
#define BL_WARMUP_PLAN_H

#include "walk/tuning/tune.h"

struct billiard_plan {
    bl_pool pool;
    atomic_size_t references;
    const billiard_body *body;
    uint64_t factors; /* The fingerprint of its density. */
    bl_problem *problem;
    bl_rounded_transition transition;
    size_t tuned_thin; /* What warm-up found, whatever the caller set. */
    size_t burn_in;    /* The steps that take a chain away from its start. */
    bool mixes;
    bl_chains starts;
    double *centre, *weight; /* Of each variable, for the streaming diagnostics. */
};

/* A plan with one reference and nothing else; NULL if out of memory. */
billiard_plan *bl_plan_new(const billiard_body *body);

const billiard_plan *bl_plan_retain(const billiard_plan *plan);

/* Chooses and tunes the walk, leaving the pilots in equilibrium on its problem. */
billiard_status bl_warm_up(bl_pilots *pilots, billiard_domain domain, bl_rounded_tuned *tuned,
                           billiard_error *error);

/* Its part for the boundary; `walk` may be NULL. */
billiard_status bl_warm_up_on_boundary(bl_pilots *pilots, const bl_walk *walk,
                                       bl_rounded_tuned *tuned, billiard_error *error);

#endif
