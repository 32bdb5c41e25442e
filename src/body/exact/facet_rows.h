/* A polytope's rows, cut down to those that may be facets, in time linear in the non-zeros. */
#ifndef BL_BODY_EXACT_FACET_ROWS_H
#define BL_BODY_EXACT_FACET_ROWS_H

#include "body/polytope/row_shape.h"

/* Neither kind of row has an entry for a fixed variable. */
typedef struct bl_facet_rows {
    bl_rows facets;    /* No two are parallel, and each has a finite side. */
    bl_rows equations; /* They may depend on each other. */
} bl_facet_rows;

/* Drops the bounds that follow from one row and the other bounds. With `use_region`, it takes the
 * facets that the body's region lists instead. Check `pool->failed`. */
bl_facet_rows bl_facet_rows_of(bl_pool *pool, const billiard_body *body, bool use_region);

#endif
