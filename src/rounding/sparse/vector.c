#include "rounding/sparse/vector.h"

#include <math.h>
#include <string.h>

#define LEAST_ROOM 4
#define SLOTS_PER_TERM 2

static uint32_t *slots_of(const bl_sparse_vector *vector)
{
    return (uint32_t *)(vector->terms + vector->room);
}

/* The slot that holds one more than the index's place, or else the empty one that should. */
static uint32_t *find_slot(const bl_sparse_vector *vector, size_t index)
{
    uint32_t *slots = slots_of(vector);
    size_t mask = SLOTS_PER_TERM * (size_t)vector->room - 1;
    size_t slot = (size_t)(index * 0x9e3779b97f4a7c15ULL >> 32) & mask;
    while (slots[slot] != 0 && vector->terms[slots[slot] - 1].index != index) {
        slot = (slot + 1) & mask;
    }
    return &slots[slot];
}

double bl_vector_at(const bl_sparse_vector *vector, size_t index)
{
    uint32_t place = vector->room > 0 ? *find_slot(vector, index) : 0;
    return place > 0 ? vector->terms[place - 1].value : 0;
}

/* Fills a vector whose slots are empty. The terms may be its own. */
static void refill(bl_sparse_vector *vector, const bl_term *terms, size_t count)
{
    vector->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (terms[i].value != 0) {
            uint32_t *slot = find_slot(vector, terms[i].index);
            vector->terms[vector->count++] = terms[i];
            *slot = vector->count;
        }
    }
}

void bl_vector_tidy(bl_sparse_vector *vector)
{
    if (vector->nonzeros < vector->count) {
        memset(slots_of(vector), 0, SLOTS_PER_TERM * sizeof(uint32_t) * vector->room);
        refill(vector, vector->terms, vector->count);
    }
}

static bool make_room(bl_pool *pool, bl_sparse_vector *vector)
{
    if (4 * (size_t)vector->nonzeros < 3 * (size_t)vector->room) {
        bl_vector_tidy(vector);
        return true;
    }
    bl_sparse_vector larger = {.room = vector->room > 0 ? 2 * vector->room : LEAST_ROOM,
                               .nonzeros = vector->nonzeros};
    larger.terms =
        bl_pool_take(pool, larger.room, sizeof(bl_term) + SLOTS_PER_TERM * sizeof(uint32_t));
    if (larger.terms == NULL) {
        return false;
    }
    refill(&larger, vector->terms, vector->count);
    bl_pool_release(pool, vector->terms);
    *vector = larger;
    return true;
}

double bl_vector_add(bl_pool *pool, bl_sparse_vector *vector, size_t index, double amount)
{
    if (vector->count == vector->room && !make_room(pool, vector)) {
        return 0;
    }
    uint32_t *slot = find_slot(vector, index);
    if (*slot == 0) {
        vector->terms[vector->count++] = (bl_term){index, 0};
        *slot = vector->count;
    }
    double *value = &vector->terms[*slot - 1].value;
    double sum = *value + amount;
    vector->nonzeros -= *value != 0;
    *value = fabs(sum) > BL_CANCELLED_SHARE * fabs(amount) ? sum : 0;
    vector->nonzeros += *value != 0;
    return *value;
}

void bl_vector_free(bl_pool *pool, bl_sparse_vector *vector)
{
    bl_pool_release(pool, vector->terms);
    *vector = (bl_sparse_vector){0};
}
