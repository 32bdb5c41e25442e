/* The tables of the sweep kernel. */
#include "core/hash.h"
#include "walk/rounded/tables.h"

#include <math.h>
#include <string.h>

/* In one fixed order, steps that share a tight row only hand its slack on to the next axis, and
 * sums over many axes mix slowly. A few shuffled orders mix them as well as random ones. */
#define ORDERS 3

/* Dense axes all meet each other in any order, and those of a box never do. */
static size_t count_turns(const bl_matrix *normals)
{
    size_t entries = bl_count_entries(normals);
    bool shuffled = entries > normals->rows && 2 * entries <= normals->rows * normals->columns;
    return (shuffled ? ORDERS : 1) * normals->columns;
}

static void shuffle(size_t dimension, size_t turns, size_t *order)
{
    for (size_t turn = 0; turn < turns; turn++) {
        size_t axis = turn % dimension;
        size_t other = turn < dimension ? turn : turn - bl_hash_word(1, turn) % (axis + 1);
        order[turn] = order[other];
        order[other] = axis;
    }
}

/* The run that a row belongs to on an axis, or BL_RUNS for none. */
static size_t run_of(double coefficient, double previous, double width)
{
    if (fabs(coefficient) > 1 / BL_FAR) {
        return (width < BL_FAR ? 2U : 0U) + (coefficient < 0 ? 1U : 0U);
    }
    return previous != 0 ? BL_RUNS - 1 : BL_RUNS;
}

/* Counts each run's rows into `next`, or with `filling` writes them from those places on. */
static void sort_turn(bl_walk_tables *tables, size_t turn, bool filling, size_t next[BL_RUNS])
{
    const bl_walls *walls = &tables->walls;
    const double *column = bl_row(&walls->columns, tables->axes.order[turn]);
    const double *previous =
        bl_row(&walls->columns, tables->axes.order[(turn > 0 ? turn : tables->axes.turns) - 1]);
    for (size_t k = 0; k < walls->normals.rows; k++) {
        /* To and fro, so that a turn starts with the slacks that are still in the cache. */
        size_t i = turn % 2 == 0 ? k : walls->normals.rows - 1 - k;
        size_t run = run_of(column[i], previous[i], walls->width[i]);
        if (run == BL_RUNS) {
            continue;
        }
        size_t entry = next[run]++;
        if (filling) {
            double reciprocal = run < BL_RUNS - 1 ? 1 / column[i] : 0;
            tables->axes.row[entry] = (uint32_t)i;
            tables->axes.previous[entry] = previous[i];
            tables->axes.reciprocal[entry] = reciprocal;
            tables->axes.span[entry] = walls->width[i] * reciprocal;
        }
    }
}

billiard_status bl_tables_add_axes(bl_pool *pool, bl_walk_tables *tables, billiard_error *error)
{
    if (tables->axes.starts != NULL || tables->curved != NULL) {
        return BILLIARD_OK;
    }
    bl_axes *axes = &tables->axes;
    axes->turns = count_turns(&tables->walls.normals);
    axes->order = BL_NEW(pool, size_t, axes->turns);
    size_t runs = BL_RUNS * axes->turns;
    size_t *starts = BL_NEW(pool, size_t, runs + 1);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    shuffle(tables->dimension, axes->turns, axes->order);
    for (size_t turn = 0; turn < axes->turns; turn++) {
        sort_turn(tables, turn, false, starts + 1 + turn * BL_RUNS);
    }
    for (size_t run = 0; run < runs; run++) {
        starts[run + 1] += starts[run];
    }
    *axes = (bl_axes){.turns = axes->turns,
                      .order = axes->order,
                      .starts = starts,
                      .row = BL_NEW(pool, uint32_t, starts[runs]),
                      .previous = BL_NEW(pool, double, starts[runs]),
                      .reciprocal = BL_NEW(pool, double, starts[runs]),
                      .span = BL_NEW(pool, double, starts[runs])};
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t turn = 0; turn < axes->turns; turn++) {
        size_t next[BL_RUNS];
        memcpy(next, starts + turn * BL_RUNS, sizeof next);
        sort_turn(tables, turn, true, next);
    }
    return BILLIARD_OK;
}
