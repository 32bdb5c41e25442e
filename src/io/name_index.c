#include "io/name_index.h"

#include "core/hash.h"

/* The slot that holds a name, or the free one where it belongs. */
static size_t *slot_of(const bl_name_index *names, bl_span name)
{
    size_t mask = names->slot_count - 1;
    size_t at = (size_t)bl_hash_bytes(0, name.start, name.length) & mask;
    while (names->slots[at] != 0 && !bl_span_equal(names->list.items[names->slots[at] - 1], name)) {
        at = (at + 1) & mask;
    }
    return &names->slots[at];
}

size_t bl_find_name(const bl_name_index *names, bl_span name)
{
    size_t slot = names->slot_count > 0 ? *slot_of(names, name) : 0;
    return slot > 0 ? slot - 1 : BL_UNKNOWN_NAME;
}

bool bl_add_name(bl_pool *pool, bl_name_index *names, bl_span name)
{
    if (!BL_RESERVE(pool, names->list, 1)) {
        return false;
    }
    size_t unplaced = names->list.count;
    names->list.items[names->list.count++] = name;
    if (2 * names->list.count > names->slot_count) {
        bl_pool_release(pool, names->slots);
        names->slot_count = names->slot_count > 0 ? 2 * names->slot_count : 16;
        names->slots = BL_NEW(pool, size_t, names->slot_count);
        unplaced = 0;
    }
    if (names->slots == NULL) {
        return false;
    }
    for (size_t i = unplaced; i < names->list.count; i++) {
        *slot_of(names, names->list.items[i]) = i + 1;
    }
    return true;
}
