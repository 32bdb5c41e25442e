/* Regions that were cut from unbounded bodies, and may have no end. */
#ifndef BL_BODY_COMBINE_BOUNDEDNESS_H
#define BL_BODY_COMBINE_BOUNDEDNESS_H

#include "body/axis_fit.h"
#include "body/body.h"

/* Improves the fit and tells whether the region is unbounded, in which case the fit is of no
 * use. The region counts as bounded only if a polytope around it is. */
billiard_status bl_fit_axes_if_bounded(bl_pool *pool, bl_axis_fit *fit, const bl_region *region,
                                       bool *unbounded, billiard_error *error);

#endif
