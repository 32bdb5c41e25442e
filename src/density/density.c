#include "core/guard.h"
#include "density/factor.h"

#include <math.h>
#include <string.h>

static billiard_status read_rate(bl_pool *pool, const billiard_density *given, bl_density *density,
                                 billiard_error *error)
{
    if (given->rate != NULL) {
        BL_TRY(bl_check_finite("rate", given->rate, density->variables, error));
        bl_fingerprint_field(density, BL_RATE_FIELD, given->rate, density->variables);
        density->rate = BL_COPY(pool, double, given->rate, density->variables);
    }
    return BILLIARD_OK;
}

static double rate_energy(const bl_density *density, const double *x, const double *offset,
                          double *gradient, double *work)
{
    (void)offset, (void)work;
    if (density->rate == NULL) {
        return 0;
    }
    bl_along(density->variables, gradient, 1, density->rate, gradient);
    return bl_dot(density->variables, density->rate, x);
}

static billiard_status read_mean(bl_pool *pool, const billiard_density *given, bl_density *density,
                                 billiard_error *error)
{
    size_t n = density->variables;
    int spreads =
        (given->covariance != NULL) + (given->deviations != NULL) + (given->precision.rows > 0);
    BL_REQUIRE(given->covariance == NULL || given->deviations == NULL, error,
               "a Gaussian takes a covariance or deviations, not both");
    BL_REQUIRE(spreads <= 1, error,
               "a Gaussian that is given by its precision takes no covariance or deviations");
    if (given->mean != NULL) {
        BL_REQUIRE(spreads > 0, error,
                   "a Gaussian needs a covariance or deviations or a precision");
        BL_TRY(bl_check_finite("mean", given->mean, n, error));
        bl_fingerprint_field(density, BL_MEAN_FIELD, given->mean, n);
    }
    density->mean =
        given->mean != NULL ? BL_COPY(pool, double, given->mean, n) : BL_NEW(pool, double, n);
    return BILLIARD_OK;
}

static billiard_status read_powers(bl_pool *pool, const billiard_density *given,
                                   bl_density *density, billiard_error *error)
{
    if (given->dirichlet == NULL) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_check_finite("dirichlet", given->dirichlet, density->variables, error));
    bl_fingerprint_field(density, BL_DIRICHLET_FIELD, given->dirichlet, density->variables);
    bool flat = true;
    for (size_t j = 0; j < density->variables; j++) {
        BL_REQUIRE(given->dirichlet[j] - 1 > -1, error,
                   "the Dirichlet parameter of variable %zu is not positive", j + 1);
        flat = flat && given->dirichlet[j] == 1;
    }
    density->powers = flat ? NULL : BL_NEW(pool, double, density->variables);
    for (size_t j = 0; density->powers != NULL && j < density->variables; j++) {
        density->powers[j] = given->dirichlet[j] - 1;
    }
    return BILLIARD_OK;
}

bl_callback bl_callback_of(const billiard_density *given)
{
    return given == NULL ? (bl_callback){0}
                         : (bl_callback){.single = given->log_density,
                                         .batch = given->log_densities,
                                         .has_gradients = given->has_gradients,
                                         .has_one_mode = given->has_one_mode,
                                         .data = given->data};
}

static billiard_status read_callback(bl_pool *pool, const billiard_density *given,
                                     bl_density *density, billiard_error *error)
{
    (void)pool;
    BL_REQUIRE(given->log_density == NULL || given->log_densities == NULL, error,
               "a density takes log_density or log_densities, not both");
    BL_REQUIRE(!given->has_gradients || given->log_densities != NULL, error,
               "has_gradients is set, but log_densities, which gives them, is NULL");
    density->callback = bl_callback_of(given);
    return BILLIARD_OK;
}

static const bl_factor *const factors[] = {
    &(const bl_factor){.read = read_rate, .energy = rate_energy},
    &(const bl_factor){.read = read_mean},
    &bl_covariance_factor,
    &bl_precision_factor,
    &bl_measurement_factor,
    &(const bl_factor){.read = read_powers},
    &(const bl_factor){.read = read_callback},
};
#define FACTORS (sizeof factors / sizeof(const bl_factor *))

billiard_status bl_read_density(bl_pool *pool, const billiard_density *given, size_t variables,
                                const bl_density **density, billiard_error *error)
{
    *density = NULL;
    if (given == NULL) {
        return BILLIARD_OK;
    }
    BL_GUARD_FLOATING_POINT;
    bl_density read = {.variables = variables};
    for (size_t k = 0; k < FACTORS; k++) {
        BL_TRY(factors[k]->read(pool, given, &read, error));
        BL_TRY(pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    }
    if (bl_density_has_quadratic(&read) || !bl_density_is_quadratic(&read)) {
        *density = BL_COPY(pool, bl_density, &read, 1);
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

double bl_density_quadratic(const bl_density *density, const double *x, double *gradient,
                            double *work)
{
    size_t n = density->variables;
    double energy = 0;
    memset(gradient, 0, n * sizeof *gradient);
    bl_along(n, x, -1, density->mean, work);
    for (size_t k = 0; k < FACTORS; k++) {
        if (factors[k]->energy != NULL) {
            energy += factors[k]->energy(density, x, work, gradient, work + n);
        }
    }
    return energy;
}

static void add_matrix(bl_pool *scratch, const bl_matrix *term, bl_matrix *sum)
{
    if (sum->values == NULL) {
        *sum = *term;
        return;
    }
    bl_matrix dense = bl_matrix_dense(scratch, term);
    *sum = bl_matrix_dense(scratch, sum);
    if (!scratch->failed) {
        bl_along(bl_stored(sum), sum->values, 1, dense.values, sum->values);
    }
}

bl_matrix bl_density_hessian(bl_pool *pool, const bl_density *density, const bl_matrix *axes)
{
    bl_pool scratch = {0};
    bl_matrix sum = {0};
    for (size_t k = 0; k < FACTORS && !scratch.failed; k++) {
        bl_matrix term = factors[k]->hessian != NULL ? factors[k]->hessian(&scratch, density, axes)
                                                     : (bl_matrix){0};
        if (term.values != NULL && !scratch.failed) {
            add_matrix(&scratch, &term, &sum);
        }
    }
    pool->failed |= scratch.failed;
    sum = sum.values != NULL && !pool->failed ? bl_matrix_copy(pool, &sum) : (bl_matrix){0};
    bl_pool_free(&scratch);
    return sum;
}

bl_sparse bl_density_sparse_hessian(bl_pool *pool, const bl_density *density)
{
    bl_sparse sum = {0};
    for (size_t k = 0; k < FACTORS && !pool->failed; k++) {
        if (factors[k]->add_sparse_hessian != NULL) {
            factors[k]->add_sparse_hessian(pool, density, &sum);
        }
    }
    return sum.rows > 0 ? sum : bl_sparse_new(pool, density->variables, density->variables, 0);
}
