/* Independent normal errors on linear combinations, of which a Gaussian's deviations are a case. */
#include "density/factor.h"

#include <math.h>
#include <string.h>

/* By the bits, since even a comparison traps on a signalling NaN. */
static bool is_infinity(const double *value)
{
    return memcmp((const char *)value, (const char *)&(double){INFINITY}, sizeof *value) == 0;
}

static billiard_status check_deviations(const char *name, const char *kind, const double *values,
                                        size_t count, billiard_error *error)
{
    BL_REQUIRE(values != NULL, error, "%s is NULL", name);
    for (size_t i = 0; i < count; i++) {
        bool finite = bl_check_finite(name, values + i, 1, NULL) == BILLIARD_OK;
        BL_REQUIRE(finite || is_infinity(values + i), error,
                   "%s[%zu] is not a finite number or INFINITY", name, i);
        BL_REQUIRE(values[i] > 0, error, "the standard deviation of %s %zu is not positive", kind,
                   i + 1);
    }
    return BILLIARD_OK;
}

static void add_measurement(bl_rows *rows, size_t count, const size_t *columns,
                            const double *values, double measured, double deviation)
{
    if (deviation < INFINITY) {
        for (size_t k = 0; k < count; k++) {
            bl_rows_put(rows, columns[k], values[k] / deviation);
        }
        bl_rows_end(rows, measured / deviation, measured / deviation, 0, 0);
    }
}

static billiard_status read_measurements(bl_pool *pool, const billiard_density *given,
                                         bl_density *density, billiard_error *error)
{
    size_t n = given->deviations != NULL ? density->variables : 0;
    size_t m = given->measured.rows;
    bl_sparse measured = {.starts = &(size_t){0}};
    if (n > 0) {
        BL_TRY(check_deviations("deviations", "variable", given->deviations, n, error));
        bl_fingerprint_field(density, BL_DEVIATIONS_FIELD, given->deviations, n);
    }
    BL_REQUIRE(m > 0 || (given->measured.values == NULL && given->measured_values == NULL), error,
               "measurements are given, but measured.rows is 0");
    if (m > 0) {
        BL_TRY(bl_read_matrix(pool, "measured", BL_MEASURED_FIELD, &given->measured, density,
                              &measured, error));
        BL_TRY(bl_check_finite("measured_values", given->measured_values, m, error));
        BL_TRY(check_deviations("measured_deviations", "measurement", given->measured_deviations, m,
                                error));
        bl_fingerprint_field(density, BL_MEASURED_FIELD, given->measured_values, m);
        bl_fingerprint_field(density, BL_MEASURED_FIELD, given->measured_deviations, m);
    }
    bl_rows *rows = &density->measurements;
    *rows = bl_rows_new(pool, density->variables, n + m, n + bl_sparse_entries(&measured));
    for (size_t j = 0; !pool->failed && j < n; j++) {
        add_measurement(rows, 1, &j, &(double){1}, density->mean[j], given->deviations[j]);
    }
    for (size_t i = 0; !pool->failed && i < m; i++) {
        size_t first = measured.starts[i];
        add_measurement(rows, measured.starts[i + 1] - first, measured.indices + first,
                        measured.values + first, given->measured_values[i],
                        given->measured_deviations[i]);
    }
    return BILLIARD_OK;
}

static bl_sparse matrix_of(const bl_density *density)
{
    const bl_rows *rows = &density->measurements;
    return (bl_sparse){rows->count, density->variables, rows->starts, rows->columns, rows->values};
}

static double energy(const bl_density *density, const double *x, const double *offset,
                     double *gradient, double *work)
{
    (void)offset, (void)work;
    bl_sparse rows = matrix_of(density);
    double sum = 0;
    for (size_t i = 0; i < rows.rows; i++) {
        double miss = bl_sparse_dot(&rows, i, x) - density->measurements.lower[i];
        bl_sparse_add(&rows, i, miss, gradient);
        sum += miss * miss / 2;
    }
    return sum;
}

static bl_matrix hessian(bl_pool *pool, const bl_density *density, const bl_matrix *axes)
{
    bl_sparse rows = matrix_of(density);
    if (rows.rows == 0) {
        return (bl_matrix){0};
    }
    bool diagonal = axes->diagonal;
    for (size_t i = 0; i < rows.rows; i++) {
        diagonal = diagonal && rows.starts[i + 1] - rows.starts[i] <= 1;
    }
    if (!diagonal) {
        bl_matrix product = bl_sparse_on_axes(pool, &rows, axes);
        bl_matrix turned = bl_matrix_transposed(pool, &product);
        return bl_matrix_product(pool, &turned, &product);
    }
    bl_matrix sum = bl_matrix_scalar(pool, axes->rows, 0);
    for (size_t k = 0; !pool->failed && k < bl_sparse_entries(&rows); k++) {
        double scaled = rows.values[k] * axes->values[rows.indices[k]];
        sum.values[rows.indices[k]] += scaled * scaled;
    }
    return sum;
}

static void add_sparse_hessian(bl_pool *pool, const bl_density *density, bl_sparse *sum)
{
    bl_sparse rows = matrix_of(density);
    if (rows.rows > 0) {
        bl_sparse columns = bl_sparse_transposed(pool, &rows);
        *sum = bl_sparse_multiply_add(pool, &columns, &rows, sum);
    }
}

const bl_factor bl_measurement_factor = {read_measurements, energy, hessian, add_sparse_hessian};
