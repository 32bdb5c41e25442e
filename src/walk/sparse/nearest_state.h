#ifndef BL_WALK_SPARSE_NEAREST_STATE_H
#define BL_WALK_SPARSE_NEAREST_STATE_H

#include "walk/sparse/line_table.h"

/* The coordinates of a point of the user's, by least squares, drawn towards the origin as far as it
 * takes to be inside. The batch serves as scratch. */
void bl_find_nearest_state(const bl_line_table *table, const bl_line_batch *batch,
                           const double *point, double *coordinates);

#endif
