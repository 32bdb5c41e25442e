#include "sampler/starts.h"

#include "walk/published_chain.h"

#include <math.h>

billiard_status bl_check_start(const billiard_plan *plan, const double *start, size_t *facet,
                               double *work, void *scratch, billiard_error *error)
{
    const billiard_body *body = plan->whole_body;
    const double *inner = body->info.interior_point;
    size_t variables = body->info.variables;
    BL_TRY(bl_check_finite("start", start, variables, error));
    BL_TRY(bl_check_inside(body, start, scratch, "a start is outside the body", error));
    if (plan->domain == BILLIARD_INTERIOR) {
        return BILLIARD_OK;
    }
    /* The ray from an inner point through a start on the boundary leaves the body just there. */
    billiard_hit hit = {.distance = INFINITY};
    bl_along(variables, start, -1, inner, work);
    if (bl_length(variables, work) > 0) {
        BL_TRY(body->shape->oracles->cast(body->shape, inner, work, &hit, NULL, scratch, error));
    }
    if (!(fabs(hit.distance - 1) <= BL_START_TOLERANCE)) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "a start is not on the boundary");
    }
    *facet = hit.facet;
    return BILLIARD_OK;
}
