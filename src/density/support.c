#include "density/support.h"

#include <billiard/combine.h>
#include <billiard/polytope.h>
#include <math.h>

bl_rows bl_support_rows(bl_pool *pool, const billiard_body *body, const bl_density *density,
                        bool on_boundary)
{
    size_t n = body->info.variables;
    if (density == NULL || (density->flat.count == 0 && density->powers == NULL)) {
        return (bl_rows){.variables = n};
    }
    const bl_rows *flat = &density->flat;
    bl_rows rows = bl_rows_new(pool, n, flat->count + n, (flat->count + 1) * n);
    if (!pool->failed && flat->count > 0) {
        bl_rows_append(&rows, flat, 0, 0);
    }
    for (size_t j = 0; !pool->failed && !on_boundary && density->powers != NULL && j < n; j++) {
        if (density->powers[j] != 0 && !(body->least != NULL && body->least[j] >= 0)) {
            bl_rows_put(&rows, j, 1);
            bl_rows_end(&rows, 0, INFINITY, 0, 0);
        }
    }
    return rows;
}

billiard_status bl_cut_support(const billiard_body *body, const bl_rows *rows,
                               const billiard_body **support, billiard_error *error)
{
    if (rows->count == 0 || body->defect.status == BILLIARD_ERROR_EMPTY) {
        *support = bl_body_retain(body);
        return BILLIARD_OK;
    }
    billiard_polytope given = {.size = sizeof given,
                               .variables = body->info.variables,
                               .rows = rows->count,
                               .values = rows->values,
                               .starts = rows->starts,
                               .columns = rows->columns,
                               .row_lower = rows->lower,
                               .row_upper = rows->upper};
    billiard_body *cut;
    billiard_body *both;
    *support = NULL;
    BL_TRY(billiard_body_constraints(&cut, &given, error));
    billiard_status status = billiard_body_intersection(&both, body, cut, error);
    billiard_body_free(cut);
    *support = both;
    if (status == BILLIARD_OK && both->defect.status == BILLIARD_ERROR_EMPTY) {
        return BL_FAIL(error, BILLIARD_ERROR_EMPTY,
                       "the density is zero on all of the body, which misses the flat of its "
                       "singular covariance or the signs of its Dirichlet variables");
    }
    return status;
}
