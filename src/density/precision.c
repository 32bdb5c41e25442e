/* A Gaussian given by its precision matrix, which is kept sparse. */
#include "density/factor.h"
#include "density/triangular.h"

#include <math.h>

static double entry_of(const bl_sparse *sorted, size_t row, size_t column)
{
    size_t low = sorted->starts[row];
    size_t high = sorted->starts[row + 1];
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (sorted->indices[middle] == column) {
            return sorted->values[middle];
        }
        *(sorted->indices[middle] < column ? &low : &high) =
            middle + (sorted->indices[middle] < column);
    }
    return 0;
}

static billiard_status check_entries(const bl_sparse *a, double *roots, billiard_error *error)
{
    for (size_t i = 0; i < a->rows; i++) {
        double diagonal = entry_of(a, i, i);
        BL_REQUIRE(diagonal > 0 || a->starts[i] == a->starts[i + 1], error,
                   "the precision is not positive semidefinite: see its diagonal in row %zu",
                   i + 1);
        roots[i] = sqrt(diagonal);
    }
    for (size_t i = 0; i < a->rows; i++) {
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            size_t j = a->indices[k];
            BL_REQUIRE(
                fabs(a->values[k] - entry_of(a, j, i)) <= BL_MOST_ASYMMETRY * roots[i] * roots[j],
                error, "the precision is not symmetric in row %zu, column %zu: give both triangles",
                i + 1, j + 1);
        }
    }
    return BILLIARD_OK;
}

static bool diagonal_dominates(const bl_sparse *a, const double *roots)
{
    bool dominates = true;
    for (size_t i = 0; i < a->rows; i++) {
        double sum = 0;
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            sum += fabs(a->values[k]);
        }
        dominates = dominates && sum <= (2 + BL_INDEFINITE) * roots[i] * roots[i];
    }
    return dominates;
}

/* Tries Cholesky's method on the matrix scaled to a diagonal of just over 1. Row i of the factor is
 * stored from the row's first non-zero, and ends at `ends[i]`, so a band stays a band. */
static billiard_status check_factor(bl_pool *scratch, const bl_sparse *a, const double *roots,
                                    billiard_error *error)
{
    size_t *firsts = BL_NEW(scratch, size_t, a->rows);
    size_t *ends = BL_NEW(scratch, size_t, a->rows);
    size_t entries = 0;
    for (size_t i = 0; !scratch->failed && i < a->rows; i++) {
        firsts[i] = roots[i] > 0 ? a->indices[a->starts[i]] : i;
        entries += i - firsts[i] + 1;
        ends[i] = entries - 1;
    }
    BL_TRY(scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    BL_TRY(bl_check_count("the band of a precision whose diagonal does not dominate", entries,
                          BILLIARD_MAX_ENTRIES, error));
    double *factor = BL_NEW(scratch, double, entries);
    BL_TRY(scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    for (size_t i = 0; i < a->rows; i++) {
        double *row = factor + (ends[i] - i);
        for (size_t k = a->starts[i]; k < a->starts[i + 1] && a->indices[k] < i; k++) {
            row[a->indices[k]] = a->values[k] / roots[i] / roots[a->indices[k]];
        }
        for (size_t j = firsts[i]; j < i; j++) {
            const double *above = factor + (ends[j] - j);
            size_t first = firsts[i] > firsts[j] ? firsts[i] : firsts[j];
            row[j] = (row[j] - bl_dot(j - first, row + first, above + first)) / above[j];
        }
        row[i] = sqrt(1 + BL_INDEFINITE - bl_dot(i - firsts[i], row + firsts[i], row + firsts[i]));
        BL_REQUIRE(row[i] > 0, error,
                   "the precision is not positive semidefinite in its first %zu rows", i + 1);
    }
    return BILLIARD_OK;
}

static billiard_status check_precision(bl_pool *scratch, const bl_sparse *a, billiard_error *error)
{
    double *roots = BL_NEW(scratch, double, a->rows);
    BL_TRY(roots == NULL ? BL_NO_MEMORY(error) : check_entries(a, roots, error));
    return diagonal_dominates(a, roots) ? BILLIARD_OK : check_factor(scratch, a, roots, error);
}

static billiard_status read_precision(bl_pool *pool, const billiard_density *given,
                                      bl_density *density, billiard_error *error)
{
    size_t n = density->variables;
    if (given->precision.rows == 0 && given->precision.values == NULL) {
        return BILLIARD_OK;
    }
    BL_REQUIRE(given->precision.rows == n, error,
               "precision.rows is %zu, but there are %zu variables", given->precision.rows, n);
    BL_TRY(bl_read_matrix(pool, "precision", BL_PRECISION_FIELD, &given->precision, density,
                          &density->precision, error));
    bl_pool scratch = {0};
    billiard_status status = check_precision(&scratch, &density->precision, error);
    bl_pool_free(&scratch);
    return status;
}

static double energy(const bl_density *density, const double *x, const double *offset,
                     double *gradient, double *work)
{
    (void)x, (void)work;
    double sum = 0;
    for (size_t i = 0; i < density->precision.rows; i++) {
        double slope = bl_sparse_dot(&density->precision, i, offset);
        gradient[i] += slope;
        sum += slope * offset[i] / 2;
    }
    return sum;
}

static bl_matrix hessian(bl_pool *pool, const bl_density *density, const bl_matrix *axes)
{
    if (density->precision.rows == 0) {
        return (bl_matrix){0};
    }
    bl_matrix half = bl_sparse_on_axes(pool, &density->precision, axes);
    return pool->failed ? half : bl_matrix_product(pool, axes, &half);
}

static void add_sparse_hessian(bl_pool *pool, const bl_density *density, bl_sparse *sum)
{
    (void)pool;
    *sum = density->precision.rows > 0 ? density->precision : *sum;
}

const bl_factor bl_precision_factor = {read_precision, energy, hessian, add_sparse_hessian};
