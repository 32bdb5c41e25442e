/* Axes along the edges of a basis of facets. A step along one changes the slack of one facet of the
 * basis and leaves the rest alone, so with few rows beyond the basis it costs little. */
#ifndef BL_ROUNDING_EDGES_H
#define BL_ROUNDING_EDGES_H

#include "rounding/slabs.h"

/* For bounded, rounded slabs. Each row of `axes` is an edge, of about the body's width. */
billiard_status bl_find_edges(bl_pool *pool, const bl_slabs *slabs, bl_matrix *axes,
                              billiard_error *error);

#endif
