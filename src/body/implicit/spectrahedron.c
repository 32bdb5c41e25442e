/* The constructors of spectrahedra. */
#include "body/construct.h"
#include "body/formulas.h"
#include "body/implicit/lmi.h"
#include "body/implicit/pencil.h"
#include "core/guard.h"
#include "core/hash.h"
#include <billiard/shapes.h>
#include <math.h>

#define SKEW 1e-10 /* The asymmetry that rounding can explain, for a matrix's length. */

static billiard_status symmetrise(const bl_pencil *pencil, billiard_error *error)
{
    size_t k = pencil->order;
    for (size_t j = 0; j < pencil->matrices.rows; j++) {
        double *f = bl_row(&pencil->matrices, j), length = bl_length(k * k, f);
        for (size_t i = 0; i < k; i++) {
            for (size_t c = 0; c < i; c++) {
                BL_REQUIRE(fabs(f[i * k + c] - f[c * k + i]) <= SKEW * length, error,
                           "F[%zu] is not symmetric in row %zu and column %zu", j, i + 1, c + 1);
                f[i * k + c] = f[c * k + i];
            }
        }
    }
    return BILLIARD_OK;
}

static billiard_status fill_spectrahedron(bl_pool *pool, size_t order, const double *matrices,
                                          billiard_body *body, billiard_error *error)
{
    size_t count = body->info.variables + 1, entries = order * order;
    bl_pencil pencil = {order, bl_matrix_from(pool, count, entries, matrices, entries)};
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    body->fingerprint = bl_hash_doubles(bl_hash_bytes(order, "lmi", 3), matrices, count * entries);
    bl_embedding embedding;
    bl_matrix normal_form;
    BL_TRY(symmetrise(&pencil, error));
    BL_TRY(bl_pencil_prepare(pool, &pencil, &embedding, &normal_form, &body->defect, error));
    if (body->defect.status == BILLIARD_ERROR_EMPTY) {
        return BILLIARD_OK;
    }
    /* Dikin's ellipsoid follows repeated and needless blocks, so the body is not called rounded. */
    double noise = bl_embedding_noise(&embedding, (double)order);
    const bl_shape *shape = bl_lmi_shape(&body->pool, order, &normal_form, noise);
    return shape ? bl_embed(&embedding, shape, body, error) : BL_NO_MEMORY(error);
}

billiard_status billiard_body_spectrahedron(billiard_body **body, size_t variables, size_t order,
                                            const double *matrices, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_TRY(bl_check_count("variables", variables, BILLIARD_MAX_DIMENSION, error));
    BL_TRY(bl_check_count("order", order, BILLIARD_MAX_DIMENSION, error));
    if (order * order > BILLIARD_MAX_ENTRIES / (variables + 1)) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "%zu matrices of order %zu are past the limit of %d entries", variables + 1,
                       order, BILLIARD_MAX_ENTRIES);
    }
    BL_TRY(bl_check_finite("matrices", matrices, (variables + 1) * order * order, error));
    billiard_body *made = bl_body_new(variables);
    bl_pool pool = {0};
    BL_GUARD_FLOATING_POINT;
    billiard_status status =
        made ? fill_spectrahedron(&pool, order, matrices, made, error) : BL_NO_MEMORY(error);
    bl_pool_free(&pool);
    return bl_body_finish(made, status, body, error);
}

static billiard_status fill_correlations(size_t order, billiard_body *body, billiard_error *error)
{
    size_t n = body->info.variables;
    /* The entries are uncorrelated, each with variance 1 / (order + 1). */
    bl_matrix axes = bl_matrix_scalar(&body->pool, n, 1 / sqrt((double)order + 1));
    double *origin = BL_NEW(&body->pool, double, n);
    double *least = BL_NEW(&body->pool, double, n), *most = BL_NEW(&body->pool, double, n);
    body->shape = bl_lmi_shape(&body->pool, order, NULL, 0);
    if (body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j < n; j++) {
        least[j] = -1;
        most[j] = 1;
    }
    body->least = least;
    body->most = most;
    body->rounded = body->has_volume = true;
    for (size_t i = 1; i < order; i++) {
        double j = (double)i;
        body->log_volume += j * (j * M_LN2 + 2 * bl_log_gamma((j + 1) / 2) - bl_log_gamma(j + 1));
    }
    body->info.facets = body->info.facet_numbers = 1;
    body->info.aspect_ratio = 1;
    body->fingerprint = bl_hash_bytes(order, "correlations", 12);
    const bl_shape *region = bl_pull_back(&body->pool, body->shape, origin, &axes, 0);
    return bl_set_region(body, origin, &axes, region, error);
}

billiard_status billiard_body_correlations(billiard_body **body, size_t order,
                                           billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_REQUIRE(order >= 2, error, "order is %zu, but a correlation needs 2 or more", order);
    if (order > BILLIARD_MAX_DIMENSION || order * (order - 1) / 2 > BILLIARD_MAX_DIMENSION) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "order %zu gives a dimension past the limit of %d", order,
                       BILLIARD_MAX_DIMENSION);
    }
    billiard_body *made = bl_body_new(order * (order - 1) / 2);
    return bl_body_finish(made, made ? fill_correlations(order, made, error) : BL_NO_MEMORY(error),
                          body, error);
}
