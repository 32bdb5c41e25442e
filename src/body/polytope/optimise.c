/* The public linear programme. */
#include "body/polytope/polytope.h"
#include "core/guard.h"
#include "core/order.h"
#include "presolve/optimum.h"
#include <string.h>

static billiard_status optimise(bl_pool *work, const billiard_body *body, const double *objective,
                                bool maximise, double *value, double *x, billiard_error *error)
{
    size_t n = body->info.variables;
    double *slope = BL_COPY(work, double, objective, n);
    double *best = BL_NEW(work, double, n);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_normalise(n, slope);
    bl_scale(n, maximise ? -1 : 1, slope);
    BL_TRY(bl_minimise(body->polytope->prepared, slope, NULL, best, NULL, error));
    for (size_t j = 0; j < n; j++) {
        best[j] = bl_smaller(bl_larger(best[j], body->least[j]), body->most[j]);
    }
    *value = bl_dot(n, objective, best) + 0.0;
    if (x != NULL) {
        memcpy(x, best, n * sizeof *x);
    }
    return BILLIARD_OK;
}

billiard_status billiard_body_optimise(const billiard_body *body, const double *objective,
                                       bool maximise, double *value, double *x,
                                       billiard_error *error)
{
    BL_TRY(bl_body_check(body, error));
    BL_GIVEN(value, error);
    BL_TRY(bl_check_finite("objective", objective, body->info.variables, error));
    if (body->polytope == NULL) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "only a polytope that is given by rows can be optimised over");
    }
    BL_GUARD_FLOATING_POINT;
    bl_pool work = {0};
    billiard_status status = optimise(&work, body, objective, maximise, value, x, error);
    bl_pool_free(&work);
    return status;
}
