/* Things that a body works out when they are first needed, and then keeps. Each starts with the
 * pool that owns it. Threads that need one at once each make it, and all use the first's. */
#ifndef BL_BODY_CACHE_H
#define BL_BODY_CACHE_H

#include "core/error.h"
#include "core/pool.h"
#include <stdatomic.h>

typedef _Atomic(bl_pool *) bl_cache_slot;

/* NULL if nothing is kept yet. */
static inline bl_pool *bl_cached(const bl_cache_slot *slot)
{
    return atomic_load_explicit((bl_cache_slot *)slot, memory_order_acquire);
}

/* Keeps what was `made`, unless making it failed or the slot is taken, in which case it is freed.
 * Returns what the slot holds. */
static inline bl_pool *bl_cache(const bl_cache_slot *slot, bl_pool *made, billiard_status status)
{
    bl_pool *empty = NULL;
    if (status != BILLIARD_OK ||
        !atomic_compare_exchange_strong((bl_cache_slot *)slot, &empty, made)) {
        bl_pool_free(made);
    }
    return bl_cached(slot);
}

static inline void bl_cache_free(bl_cache_slot *slot)
{
    if (bl_cached(slot) != NULL) {
        bl_pool_free(bl_cached(slot));
    }
}

#endif
