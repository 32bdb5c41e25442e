#include "body/exact/sizes.h"
#include "body/exact/rates.h"
#include "core/guard.h"
#include <billiard/exact.h>
#include <math.h>
#include <string.h>

static void add_up(const billiard_body *body, const bl_formula *formula, const bl_rate *rates,
                   bl_sizes *sizes, double *shares)
{
    double total = 0;
    for (size_t k = 0; k < formula->patches; k++) {
        if (!rates[k].exact) {
            return;
        }
        total += rates[k].plain * rates[k].mean;
    }
    sizes->log_area = sizes->has_area ? sizes->log_area : formula->log_volume + log(total);
    sizes->has_area = sizes->has_shares = true;
    if (shares != NULL) {
        memset(shares, 0, body->info.facet_numbers * sizeof *shares);
        for (size_t k = 0; k < formula->patches; k++) {
            shares[rates[k].facet] += rates[k].plain * rates[k].mean / total;
        }
    }
}

billiard_status bl_exact_sizes(const billiard_body *body, bl_sizes *sizes, double *shares,
                               billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    bool one_face = body->info.facet_numbers == 1;
    *sizes =
        (bl_sizes){body->has_volume, body->has_area, one_face, body->log_volume, body->log_area};
    if (one_face && shares != NULL) {
        shares[0] = 1;
    }
    if (sizes->has_volume && sizes->has_area && (one_face || shares == NULL)) {
        return BILLIARD_OK;
    }
    const bl_formula *formula;
    BL_TRY(bl_formula_of(body, &formula, error));
    if (formula == NULL) {
        return BILLIARD_OK;
    }
    sizes->log_volume = sizes->has_volume ? sizes->log_volume : formula->log_volume;
    sizes->has_volume = true;
    bl_pool pool = {0};
    bl_rate *rates;
    billiard_status status = bl_find_rates(&pool, formula, true, &rates, error);
    if (status == BILLIARD_OK) {
        add_up(body, formula, rates, sizes, shares);
    }
    bl_pool_free(&pool);
    return status;
}

static billiard_status from_logarithm(const char *name, bool known, double logarithm, double *value,
                                      billiard_error *error)
{
    if (value == NULL) {
        return BILLIARD_OK;
    }
    if (!known) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "no formula gives this body's %s; billiard_measure() and "
                       "billiard_facet_shares() give estimates",
                       name);
    }
    *value = exp(logarithm);
    if (!isnormal(*value)) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "the %s is exp(%g), which a double cannot hold; billiard_measure() gives "
                       "its logarithm",
                       name, logarithm);
    }
    return BILLIARD_OK;
}

billiard_status billiard_exact_measures(const billiard_body *body, double *volume, double *area,
                                        double *facet_areas, billiard_error *error)
{
    BL_TRY(bl_body_check(body, error));
    if (body->info.dimension == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "the body is a single point, which has no volume or area");
    }
    BL_GUARD_FLOATING_POINT;
    bl_sizes sizes;
    double whole = 0;
    BL_TRY(bl_exact_sizes(body, &sizes, facet_areas, error));
    BL_TRY(from_logarithm("volume", sizes.has_volume, sizes.log_volume, volume, error));
    BL_TRY(from_logarithm("area", sizes.has_area, sizes.log_area, area, error));
    if (facet_areas != NULL) {
        BL_TRY(from_logarithm("area by faces", sizes.has_area && sizes.has_shares, sizes.log_area,
                              &whole, error));
        bl_scale(body->info.facet_numbers, whole, facet_areas);
    }
    return BILLIARD_OK;
}
