/* Chains that begin at points of the user's. */
#ifndef BL_SAMPLER_STARTS_H
#define BL_SAMPLER_STARTS_H

#include "warmup/plan.h"

/* Fails with BILLIARD_ERROR_OUTSIDE unless the point is in the plan's domain. On the boundary it
 * sets `facet`. `work` holds a number for each variable, and `scratch` is for the whole body. */
billiard_status bl_check_start(const billiard_plan *plan, const double *start, size_t *facet,
                               double *work, void *scratch, billiard_error *error);

#endif
