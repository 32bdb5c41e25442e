/* Both routines take BL_PAD rows at a time, so that most of their work is one matrix product. */
#include "density/triangular.h"

#include "core/numbers.h"
#include "kernel/kernels.h"

#include <string.h>

static billiard_status check_entries(const char *name, const double *a, size_t n,
                                     billiard_error *error)
{
    BL_TRY(bl_check_finite(name, a, n * n, error));
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < i; j++) {
            double scale = sqrt(fabs(a[i * n + i])) * sqrt(fabs(a[j * n + j]));
            BL_REQUIRE(fabs(a[i * n + j] - a[j * n + i]) <= BL_MOST_ASYMMETRY * scale, error,
                       "the %s is not symmetric in row %zu, column %zu", name, i + 1, j + 1);
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_check_symmetric(const char *name, const double *a, size_t n,
                                   billiard_error *error)
{
    BL_REQUIRE(a != NULL, error, "%s is NULL", name);
    /* One quick pass clears most matrices. An entry that is not finite fails it too. */
    bool clear = true;
    for (size_t i = 0; i < n; i++) {
        double room = BL_MOST_ASYMMETRY * BL_MOST_ASYMMETRY * a[i * n + i];
        for (size_t j = 0; j <= i; j++) {
            double gap = a[i * n + j] - a[j * n + i];
            clear &= gap * gap < room * a[j * n + j];
        }
    }
    return clear ? BILLIARD_OK : check_entries(name, a, n, error);
}

/* Some rows of a matrix, from a column that is a multiple of BL_PAD. */
static bl_matrix part_of(const bl_matrix *a, size_t first_row, size_t rows, size_t first_column)
{
    return (bl_matrix){.rows = rows,
                       .columns = a->stride - first_column,
                       .stride = a->stride,
                       .values = bl_row(a, first_row) + first_column};
}

static size_t rows_in_band(size_t n, size_t band) { return n - band < BL_PAD ? n - band : BL_PAD; }

/* Row k holds minus the sum over the rows above its band. False if its pivot is lost. */
static bool finish_row(const bl_kernels *kernels, const double *given, const bl_matrix *r,
                       size_t band, size_t k)
{
    size_t n = r->rows;
    double *row = bl_row(r, k);
    kernels->along(n - band, row + band, 1, given + band, row + band);
    for (size_t i = band; i < k; i++) {
        kernels->along(r->stride - band, row + band, -bl_row(r, i)[k], bl_row(r, i) + band,
                       row + band);
    }
    if (!(row[k] > BL_ROUNDING * given[k])) {
        return false;
    }
    kernels->scale(r->stride - band, 1 / sqrt(row[k]), row + band);
    memset(row, 0, k * sizeof *row);
    return true;
}

size_t bl_factor_upper(const double *a, size_t stride, const bl_matrix *r, double *work)
{
    const bl_kernels *kernels = bl_kernel_variant(0);
    for (size_t band = 0; band < r->rows; band += BL_PAD) {
        size_t count = rows_in_band(r->rows, band);
        for (size_t i = 0; i < band; i++) {
            for (size_t k = 0; k < count; k++) {
                work[k * band + i] = -bl_row(r, i)[band + k];
            }
        }
        bl_matrix above = part_of(r, 0, band, band);
        bl_combine_rows(&above, count, work, band, bl_row(r, band) + band, r->stride);
        for (size_t k = band; k < band + count; k++) {
            if (!finish_row(kernels, a + k * stride, r, band, k)) {
                return k;
            }
        }
    }
    return r->rows;
}

void bl_invert_upper(const bl_matrix *r, const bl_matrix *inverse)
{
    const bl_kernels *kernels = bl_kernel_variant(0);
    /* Wide enough for the product's tiles, and narrow enough to skip most of the zeros. */
    enum { PANEL = 3 * BL_PAD };
    for (size_t band = r->stride; band > 0;) {
        band -= BL_PAD;
        size_t count = rows_in_band(r->rows, band);
        size_t next = band + count;
        for (size_t k = band; k < next; k++) {
            memset(bl_row(inverse, k), 0, (band + BL_PAD) * sizeof(double));
        }
        for (size_t column = band + BL_PAD; column < r->stride; column += PANEL) {
            size_t end = column + PANEL < r->rows ? column + PANEL : r->rows;
            bl_matrix below = part_of(inverse, next, end - next, column);
            below.columns = bl_padded(end) - column;
            bl_combine_rows(&below, count, bl_row(r, band) + next, r->stride,
                            bl_row(inverse, band) + column, r->stride);
        }
        for (size_t k = next; k-- > band;) {
            double *row = bl_row(inverse, k) + band;
            row[k - band] = -1;
            for (size_t i = k + 1; i < next; i++) {
                kernels->along(r->stride - band, row, bl_row(r, k)[i], bl_row(inverse, i) + band,
                               row);
            }
            kernels->scale(r->stride - band, -1 / bl_row(r, k)[k], row);
        }
    }
}

bool bl_invert_factor(bl_pool *scratch, const double *a, size_t stride, const bl_matrix *inverse)
{
    size_t n = inverse->rows;
    bl_matrix factor = bl_matrix_zeros(scratch, n, n);
    double *work = BL_NEW(scratch, double, BL_PAD *n);
    bool definite = !scratch->failed && bl_factor_upper(a, stride, &factor, work) == n;
    if (definite) {
        bl_invert_upper(&factor, inverse);
    }
    /* A singular matrix need have no small pivot, but its inverse has a large diagonal. */
    for (size_t j = 0; definite && j < n; j++) {
        const double *row = bl_row(inverse, j);
        definite = bl_dot(n, row, row) * a[j * stride + j] * bl_unseen(n) < 1;
    }
    bl_pool_release(scratch, factor.values);
    return definite;
}
