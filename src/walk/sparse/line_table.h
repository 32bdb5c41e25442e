/* The lines of a sparse sweep, ready for the kernels, and batches of chains that move along them. A
 * chain is at the origin plus its coordinates times the directions. Its columns are worked out from
 * those for every draw, so the errors in the equations never add up. */
#ifndef BL_WALK_SPARSE_LINE_TABLE_H
#define BL_WALK_SPARSE_LINE_TABLE_H

#include "kernel/kernels.h"
#include "walk/sparse/walls.h"

/* The most turns that one line has in a cycle. */
#define BL_MOST_VISITS 256

typedef struct bl_line_table {
    const bl_sparse_target *target;
    bl_sparse directions; /* A row for each line. */
    bl_sparse by_column;  /* Its transpose. */
    bl_sparse_wall *walls;
    size_t *visits; /* How many turns each line has in a cycle. */
    bl_sparse_lines lines;
    double cycle_cost; /* In the units of bl_line_cost(). */
} bl_line_table;

/* Keeps the pointer to the target, and the directions' arrays. The shifts of the lines, the visits
 * and the cycle are left to set. Check `pool->failed`. */
bl_line_table bl_line_table_new(bl_pool *pool, const bl_sparse_target *target,
                                const bl_sparse *directions);

/* Spreads each line's visits evenly over the cycle; check `pool->failed`. */
void bl_lay_out_cycle(bl_pool *pool, bl_line_table *table);

/* The cost of a step of a batch along a line, counted in non-zeros. */
double bl_line_cost(const bl_line_table *table, size_t k);

/* Arrays with BL_BATCH_WIDTH numbers for each line or column. Drawing inside leaves the last two
 * alone.
 */
typedef struct bl_line_batch {
    double *coordinates, *values;
    double *end_weights; /* Of the chords. */
    double *kept;        /* The coordinates before a move that may be refused; else scratch. */
} bl_line_batch;

/* Chains at the origin; check `pool->failed`. */
bl_line_batch bl_line_batch_new(bl_pool *pool, const bl_line_table *table);

/* Copies the coordinates of `count` chains from and to rows that are `stride` apart. */
void bl_line_batch_load(const bl_line_table *table, const bl_line_batch *batch, size_t count,
                        const double *rows, size_t stride);
void bl_line_batch_store(const bl_line_table *table, const bl_line_batch *batch, size_t count,
                         double *rows, size_t stride);

/* Works out the values from the coordinates. */
void bl_line_batch_refresh(const bl_line_table *table, const bl_line_batch *batch);

/* Takes steps from a turn of the cycle on, or with `backwards` the same steps in the other order.
 * The values must be fresh, and are left so. */
void bl_line_batch_sweep(const bl_line_table *table, const bl_line_batch *batch, bl_stream *stream,
                         uint64_t first_turn, size_t steps, bool backwards);

/* The user's points of `count` chains, from their values, within the bounds of the columns and
 * those of the variables. */
void bl_line_batch_points(const bl_line_table *table, const bl_line_batch *batch, size_t count,
                          const double *least, const double *most, double *points);

#endif
