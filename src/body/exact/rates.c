#include "body/exact/rates.h"
#include "body/basic/ellipsoid.h"
#include "body/formulas.h"
#include "linalg/dense.h"
#include <math.h>
#include <string.h>

#define EVEN 1e-13 /* Stretches that differ by less than this share are equal. */

/* The singular values of `count` covectors from `first` on, in any order. */
static billiard_status find_stretches(const bl_matrix *covectors, size_t first, size_t count,
                                      double *values, billiard_error *error)
{
    if (covectors->diagonal) {
        for (size_t i = 0; i < count; i++) {
            values[i] = fabs(covectors->values[first + i]);
        }
        return BILLIARD_OK;
    }
    bl_pool pool = {0};
    bl_matrix rows = bl_matrix_from(&pool, count, covectors->columns, bl_row(covectors, first),
                                    covectors->stride);
    billiard_status status =
        pool.failed ? BL_NO_MEMORY(error)
                    : bl_svd(count, rows.columns, rows.values, rows.stride, values, false, error);
    bl_pool_free(&pool);
    return status;
}

/* Whether the map keeps the covector of the axis, `axial`, perpendicular to the radial ones. */
static bool keeps_axis(const bl_matrix *covectors, const double *axial, size_t first, size_t count,
                       double size)
{
    for (size_t i = 0; !covectors->diagonal && i < count; i++) {
        if (fabs(bl_dot(covectors->columns, axial, bl_row(covectors, first + i))) > EVEN * size) {
            return false;
        }
    }
    return true;
}

/* `work` holds a number for each input and one for each variable. */
static billiard_status stretch_curved(const bl_formula *formula, const bl_factor *factor,
                                      const bl_patch *patch, bool wanted, double *work,
                                      bl_rate *rate, billiard_error *error)
{
    const bl_matrix *covectors = &formula->covectors;
    size_t first = factor->first_input + patch->first_radial;
    size_t count = factor->solid->variables - patch->first_radial;
    double *values = work, *axial = work + formula->inputs;
    BL_TRY(find_stretches(covectors, first, count, values, error));
    double least = INFINITY, most = 0, typical = bl_length(count, values) / sqrt((double)count);
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
        values[i] = 1 / values[i];
    }
    memset(axial, 0, covectors->columns * sizeof *axial);
    bl_add_row(covectors, factor->first_input, patch->axial, axial);
    double along = bl_length(covectors->columns, axial);
    bool upright = keeps_axis(covectors, axial, first, count, along * most);
    rate->varies = !upright || least < (1 - EVEN) * most;
    rate->most = upright ? hypot(along, patch->radial * most) : along + patch->radial * most;
    rate->exact = !rate->varies || (wanted && patch->axial == 0);
    rate->mean = rate->varies && rate->exact ? exp(bl_log_mean_stretch(count, values))
                                             : hypot(along, patch->radial * typical);
    return BILLIARD_OK;
}

static double stretch_flat(const bl_formula *formula, const bl_factor *factor, size_t patch,
                           double *work)
{
    double *image = work + formula->inputs;
    factor->solid->flat_normal(factor->solid, patch, work);
    memset(image, 0, formula->covectors.columns * sizeof *image);
    for (size_t j = 0; j < factor->solid->variables; j++) {
        if (work[j] != 0) {
            bl_add_row(&formula->covectors, factor->first_input + j, work[j], image);
        }
    }
    return bl_length(formula->covectors.columns, image);
}

billiard_status bl_find_rates(bl_pool *pool, const bl_formula *formula, bool wanted,
                              bl_rate **rates, billiard_error *error)
{
    bool mapped = formula->origin != NULL;
    bl_rate *rate = *rates = BL_NEW(pool, bl_rate, formula->patches);
    double *work = mapped ? BL_NEW(pool, double, formula->inputs + formula->axes.columns) : NULL;
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (const bl_factor *factor = formula->factors; factor < formula->factors + formula->count;
         factor++) {
        for (size_t k = 0; k < factor->solid->patches; k++, rate++) {
            bl_patch patch = factor->solid->patch(factor->solid, k);
            *rate = (bl_rate){factor->first_facet + patch.facet, patch.rate, 1, 1, false, true};
            if (mapped && bl_is_curved(&patch)) {
                BL_TRY(stretch_curved(formula, factor, &patch, wanted, work, rate, error));
            } else if (mapped) {
                rate->most = rate->mean = stretch_flat(formula, factor, k, work);
            }
        }
    }
    return BILLIARD_OK;
}
