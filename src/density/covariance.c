/* A Gaussian given by its covariance. A singular one is a Gaussian within a flat. */
#include "core/numbers.h"
#include "density/factor.h"
#include "density/triangular.h"
#include "linalg/dense.h"

/* An entry of the inverse of the correlations that is smaller than this is taken for 0. Inversion
 * leaves errors near 1e-16 times the condition number, and no run could see so small a change. */
#define NEGLIGIBLE 1e-11

/* Adds the equation that the variables, in units of their deviations, do not vary along `vector`.
 */
static void add_equation(bl_density *density, const double *vector, const double *scales)
{
    size_t n = density->variables;
    double side = 0;
    for (size_t j = 0; j < n; j++) {
        double value = fabs(vector[j]) > bl_unseen(n) ? vector[j] * scales[j] : 0;
        bl_rows_put(&density->flat, j, value);
        side += value * density->mean[j];
    }
    bl_rows_end(&density->flat, side, side, density->flat.count, density->flat.count);
}

/* By the eigenvectors of the correlations, so that the variables' units do not matter. */
static billiard_status whiten_singular(bl_pool *pool, bl_pool *scratch, const double *covariance,
                                       bl_density *density, billiard_error *error)
{
    size_t n = density->variables;
    bl_matrix vectors = bl_matrix_zeros(scratch, n, n);
    double *values = BL_NEW(scratch, double, n);
    double *scales = BL_NEW(scratch, double, n);
    BL_TRY(scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    for (size_t i = 0; i < n; i++) {
        scales[i] = covariance[i * n + i] > 0 ? 1 / sqrt(covariance[i * n + i]) : 1;
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            double correlation = covariance[i * n + j] * scales[i] * scales[j];
            BL_REQUIRE(covariance[i * n + i] > 0 ? fabs(correlation) < 2 : correlation == 0, error,
                       "the covariance is not positive definite or semidefinite: see row %zu",
                       i + 1);
            bl_row(&vectors, i)[j] = correlation;
        }
    }
    BL_TRY(bl_eigen(n, vectors.values, vectors.stride, values, true, error));
    BL_REQUIRE(values[0] >= -BL_INDEFINITE * values[n - 1], error,
               "the covariance is not positive definite or semidefinite: its correlations have the "
               "eigenvalue %.3g",
               values[0]);
    double least = fmax(bl_unseen(n) * values[n - 1], -4 * values[0]);
    size_t nullity = 0;
    while (nullity < n && values[nullity] <= least) {
        nullity++;
    }
    density->flat = bl_rows_new(pool, n, nullity, nullity * n);
    for (size_t k = 0; !pool->failed && k < n; k++) {
        if (k < nullity) {
            add_equation(density, bl_row(&vectors, k), scales);
        }
        for (size_t j = 0; j < n; j++) {
            bl_row(&density->whitening, j)[k] =
                k < nullity ? 0 : bl_row(&vectors, k)[j] * scales[j] / sqrt(values[k]);
        }
    }
    return BILLIARD_OK;
}

static billiard_status read_covariance(bl_pool *pool, const billiard_density *given,
                                       bl_density *density, billiard_error *error)
{
    size_t n = density->variables;
    if (given->covariance == NULL) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_check_count("the covariance's size", n * n, BILLIARD_MAX_ENTRIES, error));
    BL_TRY(bl_check_symmetric("covariance", given->covariance, n, error));
    bl_fingerprint_field(density, BL_COVARIANCE_FIELD, given->covariance, n * n);
    density->whitening = bl_matrix_zeros(pool, n, n);
    density->deviations = BL_NEW(pool, double, n);
    BL_TRY(pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    for (size_t j = 0; j < n; j++) {
        density->deviations[j] = sqrt(fabs(given->covariance[j * n + j]));
    }
    bl_pool scratch = {0};
    billiard_status status =
        bl_invert_factor(&scratch, given->covariance, n, &density->whitening)
            ? BILLIARD_OK
            : whiten_singular(pool, &scratch, given->covariance, density, error);
    bl_pool_free(&scratch);
    return status;
}

static double energy(const bl_density *density, const double *x, const double *offset,
                     double *gradient, double *work)
{
    (void)x;
    size_t n = density->whitening.rows;
    if (n == 0) {
        return 0;
    }
    bl_combine(&density->whitening, offset, work);
    bl_project(&density->whitening, work, work + n);
    bl_along(n, gradient, 1, work + n, gradient);
    return bl_dot(n, work, work) / 2;
}

static bl_matrix hessian(bl_pool *pool, const bl_density *density, const bl_matrix *axes)
{
    if (density->whitening.rows == 0) {
        return (bl_matrix){0};
    }
    bl_matrix whitened = bl_matrix_product(pool, axes, &density->whitening);
    return bl_gram_of_rows(pool, &whitened);
}

static void add_sparse_hessian(bl_pool *pool, const bl_density *density, bl_sparse *sum)
{
    size_t n = density->whitening.rows;
    if (n == 0) {
        return;
    }
    bl_matrix inverse = bl_gram_of_rows(pool, &density->whitening);
    for (size_t i = 0; !pool->failed && i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            double *entry = bl_row(&inverse, i) + j;
            double scale = density->deviations[i] * density->deviations[j];
            *entry = fabs(*entry) * scale < NEGLIGIBLE ? 0 : *entry;
        }
    }
    *sum = bl_sparse_new(pool, n, n, pool->failed ? 0 : bl_count_entries(&inverse));
    for (size_t i = 0, k = 0; !pool->failed && i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            if (bl_row(&inverse, i)[j] != 0) {
                sum->indices[k] = j;
                sum->values[k++] = bl_row(&inverse, i)[j];
            }
        }
        sum->starts[i + 1] = k;
    }
    bl_pool_release(pool, inverse.values);
}

const bl_factor bl_covariance_factor = {read_covariance, energy, hessian, add_sparse_hessian};
