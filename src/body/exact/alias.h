/* Walker's alias method: a choice among weighted items in constant time. */
#ifndef BL_BODY_EXACT_ALIAS_H
#define BL_BODY_EXACT_ALIAS_H

#include "core/pool.h"
#include <stdint.h>

/* One number picks the cell and another the item, since a generator may have only 24 bits. */
#define BL_ALIAS_UNIFORMS 2

typedef struct bl_alias_cell {
    double share; /* Of the cell that belongs to its first item. */
    uint32_t items[2];
} bl_alias_cell;

typedef struct bl_alias {
    size_t count; /* Of the items with a positive weight; 0 if the pool has failed. */
    bl_alias_cell *cells;
} bl_alias;

bl_alias bl_alias_new(bl_pool *pool, size_t count, const double *weights);

/* The numbers are uniform, from 0 to below 1. */
static inline size_t bl_alias_pick(const bl_alias *table, const double *uniform)
{
    const bl_alias_cell *cell = &table->cells[(int)(uniform[0] * (int)table->count)];
    return cell->items[uniform[1] >= cell->share];
}

#endif
