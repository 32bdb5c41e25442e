#include "walk/sparse/walls.h"

#include "core/numbers.h"
#include "core/order.h"
#include "rounding/sparse/vector.h"

/* Columns are compared in full if their keys differ by less than this, which is far more than the
 * rounding of a key and far less than the gaps between the keys of a million columns. */
#define SAME_KEY 1e-9

/* Bounds of a wall whose distances differ by less than this share are one facet. */
#define SAME_BOUND 1e-9

bool bl_sparse_wall_exists(const bl_sparse_wall *wall)
{
    return isfinite(wall->lower.offset) || isfinite(wall->upper.offset);
}

size_t bl_wall_side_facet(const bl_sparse_target *target, const bl_wall_side *side)
{
    return (side->is_upper ? target->form.upper_facet : target->form.lower_facet)[side->column];
}

/* A number within [0, 1] that is the same for all multiples of a row. */
static double key_of(const bl_sparse *by_column, size_t j, const double *probe)
{
    double size = 0;
    for (size_t e = by_column->starts[j]; e < by_column->starts[j + 1]; e++) {
        size += fabs(by_column->values[e]);
    }
    return fabs(bl_sparse_dot(by_column, j, probe)) / size;
}

/* The first column's rates over the second's, or 0 if they are not in proportion. */
static double proportion(const bl_sparse *by_column, size_t first, size_t second)
{
    size_t p = by_column->starts[first];
    size_t q = by_column->starts[second];
    size_t count = by_column->starts[first + 1] - p;
    if (by_column->starts[second + 1] - q != count) {
        return 0;
    }
    double ratio = by_column->values[p] / by_column->values[q];
    for (size_t i = 0; i < count; i++) {
        double value = by_column->values[p + i];
        if (by_column->indices[p + i] != by_column->indices[q + i] ||
            fabs(value - ratio * by_column->values[q + i]) > BL_CANCELLED_SHARE * fabs(value)) {
            return 0;
        }
    }
    return ratio;
}

static void tighten(const bl_sparse_target *target, bl_wall_side *side, bl_wall_side other)
{
    if (isinf(other.offset)) {
        return;
    }
    double gap = fabs(side->offset) - fabs(other.offset);
    bool replaces = fabs(gap) > SAME_BOUND * fabs(other.offset)
                        ? gap > 0
                        : bl_wall_side_facet(target, &other) < bl_wall_side_facet(target, side);
    double nearer = gap > 0 ? other.offset : side->offset;
    *side = replaces ? other : *side;
    side->offset = nearer;
}

static void merge(const bl_sparse_target *target, bl_sparse_wall *wall, double ratio,
                  bl_sparse_wall *other)
{
    other->lower.offset *= ratio;
    other->upper.offset *= ratio;
    tighten(target, &wall->lower, ratio > 0 ? other->lower : other->upper);
    tighten(target, &wall->upper, ratio > 0 ? other->upper : other->lower);
    other->lower.offset = -INFINITY;
    other->upper.offset = INFINITY;
}

/* Only a few neighbours in the order of the keys are compared, so that the time stays linear. */
#define MOST_COMPARED 16

static void merge_all(const bl_sparse_target *target, const bl_sparse *by_column, bl_keyed *order,
                      size_t count, bl_sparse_wall *walls)
{
    size_t held = 0;
    for (size_t i = 0; i < count; i++) {
        double ratio = 0;
        for (size_t h = held; ratio == 0 && h > 0 && held - h < MOST_COMPARED &&
                              order[i].key - order[h - 1].key < SAME_KEY;
             h--) {
            ratio = proportion(by_column, order[h - 1].index, order[i].index);
            if (ratio != 0) {
                merge(target, &walls[order[h - 1].index], ratio, &walls[order[i].index]);
            }
        }
        if (ratio == 0) {
            order[held++] = order[i];
        }
    }
}

bl_sparse_wall *bl_find_sparse_walls(bl_pool *pool, const bl_sparse_target *target,
                                     const bl_sparse *by_column)
{
    bl_sparse_wall *walls = BL_NEW(pool, bl_sparse_wall, by_column->rows);
    bl_keyed *order = BL_NEW(pool, bl_keyed, by_column->rows);
    double *probe = BL_NEW(pool, double, by_column->columns);
    if (pool->failed) {
        return NULL;
    }
    for (size_t k = 0; k < by_column->columns; k++) {
        probe[k] = bl_test_entry(k);
    }
    size_t count = 0;
    for (size_t j = 0; j < by_column->rows; j++) {
        bool moves = by_column->starts[j + 1] > by_column->starts[j];
        walls[j].lower =
            (bl_wall_side){moves ? target->form.lower[j] - target->form.centre[j] : -INFINITY, j,
                           .is_upper = false};
        walls[j].upper = (bl_wall_side){
            moves ? target->form.upper[j] - target->form.centre[j] : INFINITY, j, .is_upper = true};
        if (bl_sparse_wall_exists(&walls[j])) {
            order[count++] = (bl_keyed){key_of(by_column, j, probe), j};
        }
    }
    bl_sort_keyed(order, count);
    merge_all(target, by_column, order, count, walls);
    bl_pool_release(pool, order);
    bl_pool_release(pool, probe);
    return walls;
}
