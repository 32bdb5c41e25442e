#include "body/construct.h"
#include "core/guard.h"
#include "core/hash.h"
#include <math.h>
#include <string.h>

billiard_status bl_construct(billiard_body **body, size_t variables, bl_builder *build,
                             const void *arguments, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_TRY(bl_check_count("variables", variables, BILLIARD_MAX_VARIABLES, error));
    BL_GUARD_FLOATING_POINT;
    billiard_body *made = bl_body_new(variables);
    billiard_status status = made != NULL ? build(made, arguments, error) : BL_NO_MEMORY(error);
    status = bl_body_finish(made, status, body, error);
    return status;
}

billiard_status bl_begin_solid(billiard_body *body, const char *kind, size_t faces,
                               billiard_error *error)
{
    BL_TRY(bl_check_count("variables", body->info.variables, BILLIARD_MAX_DIMENSION, error));
    body->info.facets = faces;
    body->info.facet_numbers = faces;
    body->fingerprint = bl_hash_bytes(body->info.variables, kind, strlen(kind));
    return BILLIARD_OK;
}

billiard_status bl_take_point(billiard_body *body, const char *name, const double *given,
                              double **point, billiard_error *error)
{
    size_t n = body->info.variables;
    if (given != NULL) {
        BL_TRY(bl_check_finite(name, given, n, error));
    }
    double *copy = BL_NEW(&body->pool, double, n);
    if (copy == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; given != NULL && i < n; i++) {
        if (fabs(given[i]) > BL_LARGEST) {
            return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "%s[%zu] is %g, past the limit of %g", name,
                           i, given[i], BL_LARGEST);
        }
        copy[i] = given[i];
    }
    body->fingerprint = bl_hash_doubles(body->fingerprint, copy, n);
    *point = copy;
    return BILLIARD_OK;
}

billiard_status bl_take_length(billiard_body *body, const char *name, double length,
                               billiard_error *error)
{
    BL_REQUIRE(isfinite(length) && length > 0, error, "%s must be positive and finite, not %g",
               name, length);
    if (length < BL_SMALLEST || length > BL_LARGEST) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "%s is %g, but must be from %g to %g", name,
                       length, BL_SMALLEST, BL_LARGEST);
    }
    body->fingerprint = bl_hash_doubles(body->fingerprint, &length, 1);
    return BILLIARD_OK;
}

billiard_status bl_check_noise(double noise, billiard_error *error)
{
    if (!(noise < 1e-2)) {
        return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                       "the body is too thin for the size of its coordinates: their rounding "
                       "errors reach a hundredth of its width");
    }
    return BILLIARD_OK;
}

billiard_status bl_set_region(billiard_body *body, const double *origin, const bl_matrix *axes,
                              const bl_shape *curved, billiard_error *error)
{
    if (body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    body->region = (bl_region){axes->rows, bl_slabs_new(&body->pool, 0, axes->rows), curved};
    return bl_frame_new(&body->pool, origin, axes, &body->frame, error);
}

void bl_set_measures(billiard_body *body, double log_volume, double log_area)
{
    body->has_volume = true;
    body->has_area = true;
    body->log_volume = log_volume;
    body->log_area = log_area;
}
