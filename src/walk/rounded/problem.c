#include "walk/rounded/problem.h"

#include "core/hash.h"
#include "linalg/dense.h"

#include <math.h>

/* Keeps every energy below BL_FAR. */
#define STEEPEST 1e90

bl_problem *bl_problem_new(void)
{
    bl_pool pool = {0};
    bl_problem *problem = BL_NEW(&pool, bl_problem, 1);
    if (problem != NULL) {
        problem->pool = pool;
    }
    return problem;
}

void bl_problem_free(bl_problem *problem)
{
    if (problem != NULL) {
        bl_pool_free(&problem->pool);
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
                                    bl_problem *problem, billiard_error *error)
{
    const bl_frame *frame = &problem->rounded.frame;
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
    bl_project(&axes, offset, problem->target.slope);
    bl_matrix turned = bl_matrix_transposed(scratch, &axes);
    if (!scratch->failed) {
        problem->target.hessian = bl_matrix_product(&problem->pool, &axes, &turned);
    }
    return scratch->failed || problem->pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static billiard_status set_factors(bl_pool *scratch, const billiard_density *density,
                                   bl_problem *problem, billiard_error *error)
{
    size_t dimension = problem->rounded.region.dimension;
    double *slope = problem->target.slope = BL_NEW(&problem->pool, double, dimension);
    double *rate = BL_NEW(scratch, double, dimension);
    if (slope == NULL || rate == NULL) {
        return BL_NO_MEMORY(error);
    }
    if (bl_is_gaussian(density)) {
        BL_TRY(set_gaussian(scratch, density, problem, error));
    }
    if (density->rate != NULL) {
        bl_project(&problem->rounded.frame.axes, density->rate, rate);
        bl_along(dimension, slope, 1, rate, slope);
    }
    for (size_t j = 0; j < dimension; j++) {
        const bl_matrix *hessian = &problem->target.hessian;
        double curvature = hessian->values != NULL ? bl_matrix_at(hessian, j, j) : 0;
        if (!(fabs(slope[j]) < STEEPEST && curvature < STEEPEST)) {
            return bl_too_narrow(error);
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_problem_complete(bl_problem *problem, const billiard_body *body,
                                    const billiard_density *density, billiard_error *error)
{
    BL_TRY(bl_tables_new(&problem->pool, &problem->rounded, &problem->tables, error));
    problem->target.body = body;
    problem->target.frame = &problem->rounded.frame;
    if (density == NULL) {
        return BILLIARD_OK;
    }
    problem->target.log_density = density->log_density;
    problem->target.data = density->data;
    if (density->rate == NULL && !bl_is_gaussian(density)) {
        return BILLIARD_OK;
    }
    bl_pool scratch = {0};
    billiard_status status = set_factors(&scratch, density, problem, error);
    bl_pool_free(&scratch);
    return status;
}
