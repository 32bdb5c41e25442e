#include "sampler/stage.h"

#include "core/hash.h"
#include "linalg/dense.h"

#include <math.h>

/* Keeps every energy below BL_FAR. */
#define STEEPEST 1e90

bl_stage *bl_stage_new(void)
{
    bl_pool pool = {0};
    bl_stage *stage = BL_NEW(&pool, bl_stage, 1);
    if (stage != NULL) {
        stage->pool = pool;
    }
    return stage;
}

void bl_stage_free(bl_stage *stage)
{
    if (stage != NULL) {
        bl_pool_free(&stage->pool);
    }
}

static billiard_status check_covariance(const double *covariance, size_t n, billiard_error *error)
{
    BL_TRY(bl_check_count("the covariance's size", n * n, BILLIARD_MAX_ENTRIES, error));
    BL_TRY(bl_check_finite("covariance", covariance, n * n, error));
    for (size_t i = 0; i < n; i++) {
        BL_REQUIRE(covariance[i * n + i] > 0, error,
                   "the covariance is not positive definite: see its diagonal in row %zu", i + 1);
        for (size_t j = 0; j < i; j++) {
            double scale = sqrt(covariance[i * n + i]) * sqrt(covariance[j * n + j]);
            BL_REQUIRE(fabs(covariance[i * n + j] - covariance[j * n + i]) <= 1e-9 * scale, error,
                       "the covariance is not symmetric in row %zu, column %zu", i + 1, j + 1);
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_check_density(const billiard_density *density, size_t variables,
                                 billiard_error *error)
{
    if (density == NULL) {
        return BILLIARD_OK;
    }
    BL_REQUIRE(density->covariance == NULL || density->deviations == NULL, error,
               "a Gaussian takes a covariance or deviations, not both");
    if (density->rate != NULL) {
        BL_TRY(bl_check_finite("rate", density->rate, variables, error));
    }
    if (density->mean != NULL) {
        BL_REQUIRE(bl_is_gaussian(density), error, "a Gaussian needs a covariance or deviations");
        BL_TRY(bl_check_finite("mean", density->mean, variables, error));
    }
    if (density->deviations != NULL) {
        BL_TRY(bl_check_finite("deviations", density->deviations, variables, error));
        for (size_t j = 0; j < variables; j++) {
            BL_REQUIRE(density->deviations[j] > 0, error,
                       "the standard deviation of variable %zu is not positive", j + 1);
        }
    }
    return density->covariance != NULL ? check_covariance(density->covariance, variables, error)
                                       : BILLIARD_OK;
}

uint64_t bl_fingerprint_factors(const billiard_density *density, size_t variables)
{
    uint64_t hash = 0;
    if (density != NULL) {
        const double *arrays[] = {density->rate, density->mean, density->deviations,
                                  density->covariance};
        for (size_t k = 0; k < 4; k++) {
            size_t count = k < 3 ? variables : variables * variables;
            hash =
                arrays[k] != NULL ? bl_hash_doubles(bl_hash_word(hash, k), arrays[k], count) : hash;
        }
    }
    return hash;
}

/* Expresses the frame's axes, and the way from the mean to its origin, in standard deviations. */
static billiard_status whiten(bl_pool *scratch, const billiard_density *density,
                              const bl_frame *frame, bl_matrix *axes, double *offset,
                              billiard_error *error)
{
    size_t n = frame->axes.columns;
    if (density->deviations != NULL) {
        bl_matrix inverse = bl_matrix_scalar(scratch, n, 1);
        for (size_t j = 0; !scratch->failed && j < n; j++) {
            inverse.values[j] /= density->deviations[j];
            offset[j] /= density->deviations[j];
        }
        *axes = bl_matrix_product(scratch, &frame->axes, &inverse);
        return scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    }
    double *factor = BL_COPY(scratch, double, density->covariance, n *n);
    *axes = bl_matrix_dense(scratch, &frame->axes);
    if (scratch->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_REQUIRE(bl_cholesky(n, factor, n), error, "the covariance is not positive definite");
    bl_divide_lower(BL_TRANSPOSED, axes->rows, n, factor, n, axes->values, axes->stride);
    bl_divide_lower(BL_TRANSPOSED, 1, n, factor, n, offset, n);
    return BILLIARD_OK;
}

static billiard_status set_gaussian(bl_pool *scratch, const billiard_density *density,
                                    bl_stage *stage, billiard_error *error)
{
    const bl_frame *frame = &stage->chart.frame;
    size_t n = frame->axes.columns;
    double *offset = BL_COPY(scratch, double, frame->origin, n);
    if (offset == NULL) {
        return BL_NO_MEMORY(error);
    }
    if (density->mean != NULL) {
        bl_along(n, offset, -1, density->mean, offset);
    }
    bl_matrix axes;
    BL_TRY(whiten(scratch, density, frame, &axes, offset, error));
    bl_project(&axes, offset, stage->target.slope);
    bl_matrix turned = bl_matrix_transposed(scratch, &axes);
    if (!scratch->failed) {
        stage->target.hessian = bl_matrix_product(&stage->pool, &axes, &turned);
    }
    return scratch->failed || stage->pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static billiard_status set_factors(bl_pool *scratch, const billiard_density *density,
                                   bl_stage *stage, billiard_error *error)
{
    size_t dimension = stage->chart.region.dimension;
    double *slope = stage->target.slope = BL_NEW(&stage->pool, double, dimension);
    double *rate = BL_NEW(scratch, double, dimension);
    if (slope == NULL || rate == NULL) {
        return BL_NO_MEMORY(error);
    }
    if (bl_is_gaussian(density)) {
        BL_TRY(set_gaussian(scratch, density, stage, error));
    }
    if (density->rate != NULL) {
        bl_project(&stage->chart.frame.axes, density->rate, rate);
        bl_along(dimension, slope, 1, rate, slope);
    }
    for (size_t j = 0; j < dimension; j++) {
        const bl_matrix *hessian = &stage->target.hessian;
        double curvature = hessian->values != NULL ? bl_matrix_at(hessian, j, j) : 0;
        if (!(fabs(slope[j]) < STEEPEST && curvature < STEEPEST)) {
            return bl_too_narrow(error);
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_stage_complete(bl_stage *stage, const billiard_body *body,
                                  const billiard_density *density, billiard_error *error)
{
    BL_TRY(bl_course_new(&stage->pool, &stage->chart, &stage->course, error));
    stage->target.body = body;
    stage->target.frame = &stage->chart.frame;
    if (density == NULL) {
        return BILLIARD_OK;
    }
    stage->target.log_density = density->log_density;
    stage->target.data = density->data;
    if (density->rate == NULL && !bl_is_gaussian(density)) {
        return BILLIARD_OK;
    }
    bl_pool scratch = {0};
    billiard_status status = set_factors(&scratch, density, stage, error);
    bl_pool_free(&scratch);
    return status;
}
