/* The sampler: chains that follow a plan, and the count of what they have handed out. */
#ifndef BL_SAMPLER_SAMPLER_H
#define BL_SAMPLER_SAMPLER_H

#include "walk/runner.h"
#include "warmup/plan.h"

struct billiard_sampler {
    bl_pool pool;
    const billiard_plan *plan;
    billiard_options options; /* Without the caller's arrays, which need not last. */
    bl_request request;
    bl_chains chains; /* At the last round's draws, some of which may still be waiting. */
    bl_runner runner;
    double *summaries;
    uint64_t rounds, draws;
    uint64_t judged; /* The rounds when the verdict was reached. */
    billiard_verdict verdict;
    billiard_error failure; /* A failure in mid-round leaves the chains out of step for good. */
    void **scratches;       /* Of the body's oracles, for each worker. */

    /* The last round's draws, when only some of them were asked for. */
    double *round_points;
    size_t *round_facets;
    bool round_is_written;
};

/* A sampler with its chains yet to be placed. `options` have been read. */
billiard_status bl_sampler_new(billiard_sampler **sampler, const billiard_plan *plan,
                               const billiard_options *options, billiard_error *error);

/* These place the chains: at the plan's starts, or at or near the user's points. */
void bl_sampler_take_plan_starts(billiard_sampler *sampler);
billiard_status bl_sampler_place(billiard_sampler *sampler, const double *points,
                                 billiard_error *error);

/* Takes the chains away from their starts. */
billiard_status bl_sampler_burn_in(billiard_sampler *sampler, billiard_error *error);

/* Makes `round_points` and `round_facets` say where the chains are. */
billiard_status bl_sampler_write_round(billiard_sampler *sampler, billiard_error *error);

/* Where draws go; all but `points` may be NULL. */
typedef struct bl_output {
    double *points;
    size_t *facets;
    double *normals;
} bl_output;

/* Hands out at least one and at most `wanted` draws, as many as take a moment, and counts them. */
billiard_status bl_sampler_produce(billiard_sampler *sampler, uint64_t wanted, bl_output output,
                                   size_t *made, billiard_error *error);

#endif
