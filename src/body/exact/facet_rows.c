#include "body/exact/facet_rows.h"
#include "core/hash.h"
#include "core/numbers.h"
#include "presolve/sides.h"
#include "rounding/ends.h"
#include <stdlib.h>

/* The share of their size by which the entries of parallel rows may differ. */
#define ALIKE (16 * BL_ROUNDING)

static size_t length_of(const bl_rows *rows, size_t i)
{
    return rows->starts[i + 1] - rows->starts[i];
}

/* Moves the fixed variables to the sides, and leaves out the rows that have no others. */
static bl_rows without_fixed(bl_pool *pool, const billiard_body *body, const bl_rows *rows)
{
    bool *fixed = BL_NEW(pool, bool, rows->variables);
    bl_rows kept = bl_rows_new(pool, rows->variables, rows->count, bl_rows_entries(rows));
    for (size_t k = 0; k < body->info.fixed.count && !pool->failed; k++) {
        fixed[body->info.fixed.items[k]] = true;
    }
    for (size_t i = 0; i < rows->count && !pool->failed; i++) {
        double shift = 0;
        bool varies = false;
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            size_t j = rows->columns[k];
            shift += fixed[j] ? rows->values[k] * body->info.interior_point[j] : 0;
            varies |= !fixed[j];
            bl_rows_put(&kept, j, fixed[j] ? 0 : rows->values[k]);
        }
        if (varies) {
            bl_rows_end(&kept, rows->lower[i] - shift, rows->upper[i] - shift, rows->lower_facet[i],
                        rows->upper_facet[i]);
        }
    }
    return kept;
}

static void drop_side(const bl_rows *rows, size_t side)
{
    *bl_side_bound(rows, side) = bl_side_sign(side) * INFINITY;
}

/* Moves a side to a row that is `ratio` times its own, if it is the tighter there. */
static void move_side(const bl_rows *rows, size_t side, size_t row, double ratio)
{
    size_t to = 2 * row + (side % 2 == (ratio > 0));
    double bound = ratio * *bl_side_bound(rows, side), before = *bl_side_bound(rows, to);
    if (bl_side_sign(to) * bound < bl_side_sign(to) * before) {
        *bl_side_bound(rows, to) = bound;
        (to % 2 == 1 ? rows->upper_facet : rows->lower_facet)[row] = bl_side_facet(rows, side);
    }
    drop_side(rows, side);
}

/* The factor that turns row i into row `other`, or 0 if there is none. */
static double ratio_of(const bl_rows *rows, size_t i, size_t other)
{
    size_t from = rows->starts[i], to = rows->starts[other];
    double ratio = rows->values[to] / rows->values[from];
    bool alike = length_of(rows, i) == length_of(rows, other);
    for (; alike && from < rows->starts[i + 1]; from++, to++) {
        alike =
            rows->columns[from] == rows->columns[to] &&
            fabs(ratio * rows->values[from] - rows->values[to]) <= ALIKE * fabs(rows->values[to]);
    }
    return alike ? ratio : 0;
}

typedef struct keyed_row {
    double key;
    size_t row;
} keyed_row;

static int by_key(const void *first, const void *second)
{
    const keyed_row *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->row > b->row) - (a->row < b->row);
}

/* Sorting by the angle to a direction without pattern brings parallel rows together. */
static void merge_parallel_rows(bl_pool *pool, const bl_rows *rows)
{
    keyed_row *order = BL_NEW(pool, keyed_row, rows->count);
    if (pool->failed) {
        return;
    }
    for (size_t i = 0; i < rows->count; i++) {
        double along = 0, size = 0;
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            along += rows->values[k] * (double)(bl_hash_word(1, rows->columns[k]) >> 11);
            size += fabs(rows->values[k]);
        }
        order[i] = (keyed_row){fabs(along) / size, i};
    }
    qsort(order, rows->count, sizeof *order, by_key);
    for (size_t k = 1, leader = 0; k < rows->count; k++) {
        double ratio = ratio_of(rows, order[k].row, order[leader].row);
        for (size_t end = 0; ratio != 0 && end < 2; end++) {
            move_side(rows, 2 * order[k].row + end, order[leader].row, ratio);
        }
        leader = ratio != 0 ? leader : k;
    }
}

/* Each variable's bounds, lower and then upper, and the sides that set them. */
typedef struct bounds {
    double *values;
    size_t *sides;
    const bl_rows *rows;
} bounds;

static bounds bounds_of(bl_pool *pool, const bl_rows *rows)
{
    bounds box = {BL_NEW(pool, double, 2 * rows->variables),
                  BL_NEW(pool, size_t, 2 * rows->variables), rows};
    for (size_t end = 0; end < 2 * rows->variables && !pool->failed; end++) {
        box.values[end] = bl_side_sign(end) * INFINITY;
    }
    for (size_t side = 0; side < 2 * rows->count && !pool->failed; side++) {
        size_t k = rows->starts[side / 2];
        if (length_of(rows, side / 2) == 1 && isfinite(*bl_side_bound(rows, side))) {
            size_t end = 2 * rows->columns[k] + (side % 2 == (rows->values[k] > 0));
            box.values[end] = *bl_side_bound(rows, side) / rows->values[k];
            box.sides[end] = side;
        }
    }
    return box;
}

/* Drops the bounds that a side keeps each variable within, given the bounds of the others. */
static void drop_bounds_within(const bounds *box, const bl_rows *rows, size_t side)
{
    double sign = bl_side_sign(side), room = sign * *bl_side_bound(rows, side), size = fabs(room);
    size_t first = rows->starts[side / 2], last = rows->starts[side / 2 + 1], unbounded = 0;
    for (size_t k = first; k < last; k++) {
        double weight = sign * rows->values[k];
        double least = weight * box->values[2 * rows->columns[k] + (weight < 0)];
        unbounded += isinf(least) != 0;
        room -= isinf(least) ? 0 : least;
        size += isinf(least) ? 0 : fabs(least);
    }
    for (size_t k = first; k < last && isfinite(room); k++) {
        double weight = sign * rows->values[k];
        size_t end = 2 * rows->columns[k] + (weight > 0);
        double least = weight * box->values[end ^ 1], most = weight * box->values[end];
        if (isfinite(most) && unbounded == (isinf(least) != 0) &&
            room + (isinf(least) ? 0 : least) <= most + BL_ROUNDING * size) {
            drop_side(box->rows, box->sides[end]);
        }
    }
}

/* A facet follows from other sides only if they are all that same facet. So bounds cannot lean on
 * each other in a circle and be lost, unless equations tie two variables together. */
static void drop_implied_bounds(bl_pool *pool, const bl_facet_rows *split)
{
    bounds box = bounds_of(pool, &split->facets);
    for (size_t side = 0; side < 2 * split->facets.count && !pool->failed; side++) {
        if (length_of(&split->facets, side / 2) > 1) {
            drop_bounds_within(&box, &split->facets, side);
        }
    }
    if (!pool->failed && split->equations.count > 0 && length_of(&split->equations, 0) > 2) {
        bool alone = true;
        for (size_t i = 1; alone && i < split->equations.count; i++) {
            alone = ratio_of(&split->equations, i, 0) != 0;
        }
        for (size_t side = 0; alone && side < 2; side++) {
            drop_bounds_within(&box, &split->equations, side);
        }
    }
}

/* Keeps only the sides that own an end of a slab. */
static void keep_listed_sides(bl_pool *pool, const billiard_body *body, const bl_rows *rows)
{
    const bl_slabs *slabs = &body->region.slabs;
    size_t *sides = BL_NEW(pool, size_t, body->info.facet_numbers); /* Plus one, by facet. */
    bool *listed = BL_NEW(pool, bool, 2 * rows->count);
    for (size_t side = 0; side < 2 * rows->count && !pool->failed; side++) {
        if (isfinite(*bl_side_bound(rows, side))) {
            sides[bl_side_facet(rows, side)] = side + 1;
        }
    }
    for (size_t end = 0; end < 2 * slabs->normals.rows && !pool->failed; end++) {
        if (isfinite(*bl_end_bound(slabs, end)) && sides[*bl_end_owner(slabs, end)] > 0) {
            listed[sides[*bl_end_owner(slabs, end)] - 1] = true;
        }
    }
    for (size_t side = 0; side < 2 * rows->count && !pool->failed; side++) {
        if (!listed[side]) {
            drop_side(rows, side);
        }
    }
}

static bl_rows without_free_rows(bl_pool *pool, const bl_rows *rows)
{
    bl_rows kept = bl_rows_new(pool, rows->variables, rows->count, bl_rows_entries(rows));
    for (size_t i = 0; i < rows->count && !pool->failed; i++) {
        if (isfinite(rows->lower[i]) || isfinite(rows->upper[i])) {
            for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
                bl_rows_put(&kept, rows->columns[k], rows->values[k]);
            }
            bl_rows_end(&kept, rows->lower[i], rows->upper[i], rows->lower_facet[i],
                        rows->upper_facet[i]);
        }
    }
    return kept;
}

bl_facet_rows bl_facet_rows_of(bl_pool *pool, const billiard_body *body, bool use_region)
{
    const bl_row_shape *shape = (const bl_row_shape *)body->shape;
    bl_facet_rows split = {without_fixed(pool, body, &shape->facets.rows),
                           without_fixed(pool, body, &shape->equations.rows)};
    if (use_region && !pool->failed) {
        keep_listed_sides(pool, body, &split.facets);
    }
    merge_parallel_rows(pool, &split.facets);
    if (!use_region && !pool->failed) {
        drop_implied_bounds(pool, &split);
    }
    if (!pool->failed) {
        split.facets = without_free_rows(pool, &split.facets);
    }
    return split;
}
