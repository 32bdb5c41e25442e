#include "body/exact/alias.h"

static size_t next_cell(const bl_alias *table, size_t from, bool full)
{
    while (from < table->count && (table->cells[from].share >= 1) != full) {
        from++;
    }
    return from;
}

/* Tops up each cell that is short from one that is over, which may then be short in its turn. */
static void level_cells(const bl_alias *table)
{
    bl_alias_cell *cells = table->cells;
    size_t over = next_cell(table, 0, true);
    size_t reached = next_cell(table, 0, false);
    for (size_t short_of = reached; short_of < table->count && over < table->count;) {
        cells[short_of].items[1] = cells[over].items[0];
        cells[over].share -= 1 - cells[short_of].share;
        size_t giver = over;
        over = next_cell(table, over, true);
        if (giver != over && giver < reached) {
            short_of = giver;
        } else {
            short_of = reached = next_cell(table, reached + 1, false);
        }
    }
}

bl_alias bl_alias_new(bl_pool *pool, size_t count, const double *weights)
{
    bl_alias table = {0, BL_NEW(pool, bl_alias_cell, count + 1)};
    double sum = 0;
    for (uint32_t item = 0; item < count && !pool->failed; item++) {
        if (weights[item] > 0) {
            table.cells[table.count++] = (bl_alias_cell){weights[item], {item, item}};
            sum += weights[item];
        }
    }
    for (size_t k = 0; k < table.count; k++) {
        table.cells[k].share = table.cells[k].share / sum * (double)table.count;
    }
    level_cells(&table);
    if (table.count > 0) { /* For a host that rounds a product up to the count. */
        table.cells[table.count] = table.cells[table.count - 1];
    }
    return table;
}
