#include "walk/facet_filter.h"

#include "core/hash.h"

#include <string.h>

/* Warm-up refuses faces that take more than a hundredth of this many tries on average. */
#define MOST_TRIES 1000000

bl_facet_filter bl_facet_filter_new(bl_pool *pool, const bl_transition *transition,
                                    const bl_request *request)
{
    size_t width = transition->width;
    return (bl_facet_filter){.transition = transition,
                             .request = request,
                             .points = BL_NEW(pool, double, width * request->body->info.variables),
                             .states = BL_NEW(pool, double, width * transition->state_size),
                             .arrived = BL_NEW(pool, double, width * transition->state_size)};
}

billiard_status bl_advance_to_chosen(bl_facet_filter *filter, void *batch, size_t count,
                                     bl_stream stream, size_t steps, billiard_error *error)
{
    const bl_walk *walk = filter->transition->walk;
    size_t size = filter->transition->state_size;
    bool has_arrived[BL_BATCH_WIDTH] = {0};
    bl_tally tallies[BL_BATCH_WIDTH];
    for (size_t tries = 0, waiting = count; waiting > 0; tries++) {
        if (tries == MOST_TRIES) {
            return BL_FAIL(error, BILLIARD_NOT_CONVERGED,
                           "the chains did not converge: one never came back to the chosen faces");
        }
        size_t facets[BL_BATCH_WIDTH];
        /* A draw has only `steps` of the stream's steps, so each try takes another key. */
        stream.seed = bl_hash_word(stream.seed, tries);
        BL_TRY(walk->advance(batch, stream, steps, error));
        BL_TRY(walk->batch->emit(batch, filter->points, facets, error));
        walk->batch->store(batch, filter->states, tallies);
        for (size_t i = 0; i < count; i++) {
            if (!has_arrived[i] && bl_is_chosen(filter->request, facets[i])) {
                memcpy(filter->arrived + i * size, filter->states + i * size,
                       size * sizeof(double));
                has_arrived[i] = true;
                waiting--;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        filter->work[i] += tallies[i].work;
    }
    return walk->batch->load(batch, filter->arrived, count, error);
}
