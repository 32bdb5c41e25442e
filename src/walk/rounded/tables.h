/* A rounded body laid out for walking, with the tables that the kernels need. Immutable once built.
 */
#ifndef BL_WALK_ROUNDED_TABLES_H
#define BL_WALK_ROUNDED_TABLES_H

#include "kernel/kernels.h"
#include "walk/costs.h"
#include "walk/rounded/rounded_body.h"

typedef struct bl_walk_tables {
    const bl_kernels *kernels;
    size_t dimension;
    bl_walls walls;
    size_t *upper_facet, *lower_facet; /* Of each row of the walls. */
    double nearest_wall;               /* Its distance from the origin. */
    bl_axes axes;                      /* NULL `starts` until bl_tables_add_axes(). */
    const bl_shape *curved;

    /* At a normal n, the user's area is the rounded body's times |n' clock|, up to the frame's
     * volume. */
    bl_matrix clock;
    bool even_clock; /* That weight is the same everywhere, */
    double heaviest; /* and never more than this. */
} bl_walk_tables;

billiard_status bl_tables_new(bl_pool *pool, const bl_rounded_body *rounded, bl_walk_tables *tables,
                              billiard_error *error);

/* Speeds up reflections, unless it would pass its memory budget. */
billiard_status bl_tables_add_gram(bl_pool *pool, bl_walk_tables *tables, billiard_error *error);

/* What that adds where the rows are many. Check `pool->failed`. */
void bl_tables_add_screen(bl_pool *pool, bl_walk_tables *tables);

/* Lets whole batches sweep the axes at once, if the body has only walls. */
billiard_status bl_tables_add_axes(bl_pool *pool, bl_walk_tables *tables, billiard_error *error);

/* The weight on the clock of a collision with this unit normal. `work` holds `dimension` numbers.
 */
double bl_tables_weight(const bl_walk_tables *tables, const double *normal, double *work);

#endif
