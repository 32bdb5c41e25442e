/* The bounds that lines run into. Columns that move in proportion make one wall, which is held by
 * the first of them. */
#ifndef BL_WALK_SPARSE_WALLS_H
#define BL_WALK_SPARSE_WALLS_H

#include "walk/sparse/sparse_target.h"

typedef struct bl_wall_side {
    double offset; /* From the origin, in the column that holds the wall; infinite if absent. */
    size_t column; /* Whose bound this is, */
    bool is_upper; /* and which. */
} bl_wall_side;

typedef struct bl_sparse_wall {
    bl_wall_side lower, upper;
} bl_sparse_wall;

/* A wall for each column, with no sides where it has no bounds or another column holds them.
 * `by_column` has a row for each column, with its rate along each line in rising order. Check
 * `pool->failed`. */
bl_sparse_wall *bl_find_sparse_walls(bl_pool *pool, const bl_sparse_target *target,
                                     const bl_sparse *by_column);

bool bl_sparse_wall_exists(const bl_sparse_wall *wall);

/* The user's number of a side that is present. */
size_t bl_wall_side_facet(const bl_sparse_target *target, const bl_wall_side *side);

#endif
