/* Draws on chosen faces from any boundary walk. A chain that is watched only while it is on those
 * faces is again a Markov chain, and its law is the target's restricted to them. */
#ifndef BL_WALK_FACET_FILTER_H
#define BL_WALK_FACET_FILTER_H

#include "walk/walk.h"

/* One thread's room. */
typedef struct bl_facet_filter {
    const bl_transition *transition;
    const bl_request *request;
    double *points, *states, *arrived;
    double
        work[BL_BATCH_WIDTH]; /* Of each chain, which its batch forgets when it is loaded again. */
} bl_facet_filter;

/* Keeps both pointers; check `pool->failed`. */
bl_facet_filter bl_facet_filter_new(bl_pool *pool, const bl_transition *transition,
                                    const bl_request *request);

/* Repeats the walk's `advance` until each of the batch's `count` chains has been on a chosen face,
 * and leaves each where that first happened. */
billiard_status bl_advance_to_chosen(bl_facet_filter *filter, void *batch, size_t count,
                                     bl_stream stream, size_t steps, billiard_error *error);

static inline bool bl_is_chosen(const bl_request *request, size_t facet)
{
    return request->chosen_facets == NULL ||
           (facet < request->body->info.facet_numbers && request->chosen_facets[facet]);
}

#endif
