#ifndef BL_WALK_SPARSE_SLOPES_H
#define BL_WALK_SPARSE_SLOPES_H

#include "core/progress.h"
#include "presolve/standard_form.h"

/* For each column that has a bound, the length of its gradient within the affine hull, in the
 * user's space. A facet's area is that length times the volume that it sweeps as its bound moves.
 */
billiard_status bl_find_slopes(const bl_standard_form *form, const bl_progress *progress,
                               double *slopes, billiard_error *error);

#endif
