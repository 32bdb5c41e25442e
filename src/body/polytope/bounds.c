/* Reading back the bounds that a polytope was given. */
#include "body/polytope/polytope.h"

#include "core/error.h"

#include <billiard/polytope.h>
#include <string.h>

billiard_status billiard_body_bounds(const billiard_body *body, double *lower, double *upper,
                                     billiard_error *error)
{
    BL_GIVEN(body, error);
    BL_GIVEN(lower, error);
    BL_GIVEN(upper, error);
    if (body->polytope == NULL || !body->polytope->standard) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "only a polytope that is given by rows has bounds of its own");
    }
    const bl_rows *rows = &body->polytope->rows;
    size_t first = rows->count - rows->variables;
    memcpy(lower, rows->lower + first, rows->variables * sizeof *lower);
    memcpy(upper, rows->upper + first, rows->variables * sizeof *upper);
    return BILLIARD_OK;
}
