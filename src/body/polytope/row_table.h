/* A polytope's facets laid out for the kernels, which settle ordinary queries in one pass. */
#ifndef BL_BODY_POLYTOPE_ROW_TABLE_H
#define BL_BODY_POLYTOPE_ROW_TABLE_H

#include "kernel/ray_kernels.h"
#include "presolve/rows.h"
#include <billiard/oracle.h>

typedef struct bl_row_table {
    const bl_ray_kernels *kernels;
    bl_rows rows;      /* Opposite facets share a row. */
    bl_matrix columns; /* Their transpose, or none if they are sparse. */
    bl_row_limits limits;
} bl_row_table;

/* From rows whose largest entry is near 1. Each may be missed by its `allowance` anywhere in the
 * body. `centre` is well inside, or NULL if the body is unbounded. Check `pool->failed`. */
bl_row_table bl_row_table_new(bl_pool *pool, const bl_rows *rows, const double *allowance,
                              const double *centre);

/* For an ordinary x: false if it is so near the boundary that the table cannot tell. */
bool bl_row_table_contains(const bl_row_table *table, const double *x, bool *inside);

/* For an ordinary ray: false unless it starts inside and hits one facet, clear of the others.
 * `largest` is the size of v's largest entry. */
bool bl_row_table_cast(const bl_row_table *table, const double *x, const double *v, double largest,
                       billiard_hit *hit);

#endif
