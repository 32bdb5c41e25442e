#include "walk/walk.h"

#include <string.h>

void *bl_transition_new(const bl_walk *walk, size_t size)
{
    bl_pool pool = {0};
    bl_transition *transition = bl_pool_take(&pool, 1, size);
    if (transition != NULL) {
        *transition = (bl_transition){.pool = pool, .walk = walk};
    }
    return transition;
}

void bl_transition_free(bl_transition *transition)
{
    if (transition == NULL) {
        return;
    }
    if (transition->walk->batch->release != NULL) {
        transition->walk->batch->release(transition);
    }
    bl_pool_free(&transition->pool);
}

bl_chains bl_chains_new(bl_pool *pool, size_t count, size_t state_size)
{
    return (bl_chains){count, state_size, bl_pool_take(pool, count, state_size * sizeof(double))};
}

void bl_chains_copy(const bl_chains *from, size_t source, bl_chains *to, size_t target)
{
    memmove(bl_state(to, target), bl_state(from, source), from->state_size * sizeof(double));
}

void bl_tally_add(bl_tally *sum, const bl_tally *part)
{
    sum->work += part->work;
    sum->moves += part->moves;
    sum->accepted += part->accepted;
    sum->collisions += part->collisions;
    sum->clock += part->clock;
    sum->time += part->time;
}
