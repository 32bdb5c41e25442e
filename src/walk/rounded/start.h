/* Putting a chain at a point of the user's. */
#ifndef BL_WALK_ROUNDED_START_H
#define BL_WALK_ROUNDED_START_H

#include "walk/rounded/batch.h"

/* Leaves the batch with one chain, at `point` or else as near as the ray from the origin through it
 * allows. On the boundary, `miss` gets how far that is, as a share of the point's distance from the
 * origin. `work` holds two numbers for each variable. */
billiard_status bl_batch_start_at(bl_rounded_batch *batch, const double *point, double *work,
                                  double *miss, billiard_error *error);

#endif
