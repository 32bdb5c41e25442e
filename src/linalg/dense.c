/* Calls the Fortran symbols, which a host's own CBLAS cannot capture. Fortran sees each row-major
 * matrix as its transpose. */
#include "linalg/dense.h"

#include "core/pool.h"
#include "linalg/blas/blas.h"

#include <lapack.h>
#include <math.h>
#include <string.h>

#define INT(value) (&(const int){(int)(value)})
#define STRIDE(value) INT((value) > 0 ? (value) : 1)
#define REAL(value) (&(const double){value})

/* Workspace for each row or column, enough for LAPACK's blocked algorithms. */
#define BLOCK 64

#define BAND_WORK 1e9 /* Multiplications between reports. */

static bl_letter flag(bl_transpose op) { return op == BL_TRANSPOSED ? "T" : "N"; }

void bl_gemm(bl_transpose op_a, bl_transpose op_b, size_t rows, size_t columns, size_t inner,
             double alpha, const double *a, size_t a_stride, const double *b, size_t b_stride,
             double beta, double *c, size_t c_stride)
{
    if (rows > 0 && columns > 0) {
        dgemm_(flag(op_b), flag(op_a), INT(columns), INT(rows), INT(inner), &alpha, b,
               STRIDE(b_stride), a, STRIDE(a_stride), &beta, c, INT(c_stride), 1, 1);
    }
}

void bl_crossprod(size_t rows, size_t columns, const double *a, size_t a_stride, double *c,
                  size_t c_stride)
{
    dsyrk_("U", "N", INT(columns), INT(rows), REAL(1), a, STRIDE(a_stride), REAL(0), c,
           STRIDE(c_stride), 1, 1);
    for (size_t i = 0; i < columns; i++) {
        for (size_t j = 0; j < i; j++) {
            c[j * c_stride + i] = c[i * c_stride + j];
        }
    }
}

static void clear_above_diagonal(size_t n, double *a, size_t stride)
{
    for (size_t i = 0; i < n; i++) {
        memset(a + i * stride + i + 1, 0, (n - i - 1) * sizeof *a);
    }
}

bool bl_cholesky(size_t n, double *a, size_t stride)
{
    int info;
    LAPACK_dpotrf("U", INT(n), a, STRIDE(stride), &info);
    clear_above_diagonal(n, a, stride);
    /* Not every LAPACK reports a NaN. */
    for (size_t i = 0; i < n && info == 0; i++) {
        info = !(a[i * stride + i] > 0);
    }
    return info == 0;
}

void bl_divide_lower(bl_transpose op, size_t rows, size_t n, const double *l, size_t l_stride,
                     double *b, size_t b_stride)
{
    dtrsm_("L", "U", flag(op), "N", INT(n), INT(rows), REAL(1), l, STRIDE(l_stride), b,
           STRIDE(b_stride), 1, 1, 1, 1);
}

bool bl_invert_lower(size_t n, double *l, size_t stride)
{
    int info;
    LAPACK_dtrtri("U", "N", INT(n), l, STRIDE(stride), &info);
    return info == 0;
}

/* A matrix that is being factored in bands of rows, with a report after each. */
typedef struct banded {
    size_t rows, columns, stride, height;
    double *a, *reflectors, *work;
    size_t room;
} banded;

/* Applies the reflections of the band from row `first` to the rows below it, and returns its
 * height. */
static size_t reflect_rest(const banded *b, size_t first, const char *transpose)
{
    size_t height = b->rows - first < b->height ? b->rows - first : b->height;
    double *corner = b->a + first * b->stride + first;
    int info;
    if (first + height < b->rows) {
        LAPACK_dormqr("L", transpose, INT(b->columns - first), INT(b->rows - first - height),
                      INT(height), corner, STRIDE(b->stride), b->reflectors + first,
                      corner + height * b->stride, STRIDE(b->stride), b->work, INT(b->room), &info);
    }
    return height;
}

static billiard_status factor_bands(const banded *b, double *l, size_t l_stride,
                                    const bl_progress *progress, billiard_error *error)
{
    int info;
    size_t first = 0;
    while (first < b->rows) {
        BL_TRY(bl_progress_tick(progress, error));
        size_t height = b->rows - first < b->height ? b->rows - first : b->height;
        LAPACK_dgeqrf(INT(b->columns - first), INT(height), b->a + first * b->stride + first,
                      STRIDE(b->stride), b->reflectors + first, b->work, INT(b->room), &info);
        first += reflect_rest(b, first, "T");
    }
    for (size_t i = 0; i < b->rows; i++) {
        memcpy(l + i * l_stride, b->a + i * b->stride, (i + 1) * sizeof *l);
        memset(b->a + i * b->stride, 0, i * sizeof *l);
    }
    clear_above_diagonal(b->rows, l, l_stride);
    while (first > 0) {
        BL_TRY(bl_progress_tick(progress, error));
        first = (first - 1) / b->height * b->height;
        size_t height = reflect_rest(b, first, "N");
        LAPACK_dorgqr(INT(b->columns - first), INT(height), INT(height),
                      b->a + first * b->stride + first, STRIDE(b->stride), b->reflectors + first,
                      b->work, INT(b->room), &info);
    }
    return BILLIARD_OK;
}

billiard_status bl_lq_with_progress(size_t rows, size_t columns, double *a, size_t a_stride,
                                    double *l, size_t l_stride, const bl_progress *progress,
                                    billiard_error *error)
{
    bl_pool pool = {0};
    banded b = {.rows = rows, .columns = columns, .stride = a_stride};
    b.a = a;
    size_t affordable = (size_t)(BAND_WORK / ((double)rows * (double)columns + 1));
    b.height = affordable > BLOCK ? affordable : BLOCK;
    b.room = BLOCK * (rows + 1 + (b.height < rows ? BLOCK + 1 : 0));
    b.reflectors = BL_NEW(&pool, double, rows + b.room);
    if (b.reflectors == NULL) {
        return BL_NO_MEMORY(error);
    }
    b.work = b.reflectors + rows;
    billiard_status status = factor_bands(&b, l, l_stride, progress, error);
    bl_pool_free(&pool);
    return status;
}

billiard_status bl_lq(size_t rows, size_t columns, double *a, size_t a_stride, double *l,
                      size_t l_stride, billiard_error *error)
{
    return bl_lq_with_progress(rows, columns, a, a_stride, l, l_stride, NULL, error);
}

/* Copies l out of the reflections that LAPACK left in a, turns those into q, and makes the signs of
 * l's diagonal positive. */
static void unpack_lq(bl_matrix *a, size_t rank, const double *reflectors, double *work,
                      size_t room, bl_matrix *l)
{
    for (size_t i = 0; i < a->rows; i++) {
        memcpy(bl_row(l, i), bl_row(a, i), (i < rank ? i + 1 : rank) * sizeof(double));
    }
    int info;
    LAPACK_dorgqr(INT(a->columns), INT(rank), INT(rank), a->values, STRIDE(a->stride), reflectors,
                  work, INT(room), &info);
    for (size_t k = 0; k < rank; k++) {
        if (bl_row(l, k)[k] < 0) {
            bl_scale(a->columns, -1, bl_row(a, k));
            for (size_t i = k; i < a->rows; i++) {
                bl_row(l, i)[k] *= -1;
            }
        }
    }
}

billiard_status bl_pivoted_lq(bl_pool *pool, bl_matrix *a, double tolerance, size_t *order,
                              bl_matrix *l, billiard_error *error)
{
    size_t most = a->rows < a->columns ? a->rows : a->columns;
    size_t room = BLOCK * (a->rows + 1);
    double *reflectors = BL_NEW(pool, double, most + room);
    int *pivots = BL_NEW(pool, int, a->rows);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    int info;
    if (most > 0) {
        LAPACK_dgeqp3(INT(a->columns), INT(a->rows), a->values, STRIDE(a->stride), pivots,
                      reflectors, reflectors + most, INT(room), &info);
    }
    for (size_t i = 0; i < a->rows; i++) {
        order[i] = most > 0 ? (size_t)pivots[i] - 1 : i;
    }
    size_t rank = 0;
    while (rank < most && fabs(bl_row(a, rank)[rank]) > tolerance) {
        rank++;
    }
    if (l != NULL) {
        *l = bl_matrix_zeros(pool, a->rows, rank);
        if (pool->failed) {
            return BL_NO_MEMORY(error);
        }
        unpack_lq(a, rank, reflectors, reflectors + most, room, l);
    }
    a->rows = rank;
    bl_pool_release(pool, reflectors);
    bl_pool_release(pool, pivots);
    return BILLIARD_OK;
}

billiard_status bl_reduce_to_basis(size_t rows, size_t columns, double *a, size_t stride,
                                   billiard_error *error)
{
    bl_pool pool = {0};
    size_t room = BLOCK * (rows + 1);
    double *work = BL_NEW(&pool, double, room);
    int *pivots = BL_NEW(&pool, int, rows);
    if (pool.failed) {
        bl_pool_free(&pool);
        return BL_NO_MEMORY(error);
    }
    int info;
    LAPACK_dgetrf(INT(columns), INT(rows), a, STRIDE(stride), pivots, &info);
    dtrsm_("R", "L", "N", "U", INT(columns - rows), INT(rows), REAL(1), a, STRIDE(stride), a + rows,
           STRIDE(stride), 1, 1, 1, 1);
    /* The chosen columns stay in their new order. */
    for (size_t i = 0; i < rows; i++) {
        pivots[i] = (int)i + 1;
    }
    LAPACK_dgetri(INT(rows), a, STRIDE(stride), pivots, work, INT(room), &info);
    bl_pool_free(&pool);
    return info == 0 ? BILLIARD_OK
                     : BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "the rows have no basis");
}

static billiard_status conclude(bl_pool *pool, int info, billiard_error *error)
{
    bool failed = pool->failed;
    bl_pool_free(pool);
    if (failed) {
        return BL_NO_MEMORY(error);
    }
    if (info != 0) {
        return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "a matrix's spectrum could not be found");
    }
    return BILLIARD_OK;
}

billiard_status bl_eigen(size_t n, double *a, size_t stride, double *values, bool vectors,
                         billiard_error *error)
{
    bl_pool pool = {0};
    size_t room = BLOCK * (n + 1) + (vectors ? 2 * n * n : 0);
    size_t index_room = 5 * n + 3;
    double *work = BL_NEW(&pool, double, room);
    int *indices = BL_NEW(&pool, int, index_room);
    int info = 0;
    if (!pool.failed) {
        LAPACK_dsyevd(vectors ? "V" : "N", "U", INT(n), a, STRIDE(stride), values, work, INT(room),
                      indices, INT(index_room), &info);
    }
    return conclude(&pool, info, error);
}

billiard_status bl_svd(size_t rows, size_t columns, double *a, size_t stride, double *values,
                       bool vectors, billiard_error *error)
{
    bl_pool pool = {0};
    size_t square = vectors ? rows * rows : 0;
    size_t room = BLOCK * (rows + columns + 1) + 5 * square;
    double *work = BL_NEW(&pool, double, room);
    double *left_vectors = BL_NEW(&pool, double, square);
    int *indices = BL_NEW(&pool, int, 8 * rows);
    int info = 0;
    if (!pool.failed) {
        LAPACK_dgesdd(vectors ? "O" : "N", INT(columns), INT(rows), a, STRIDE(stride), values, NULL,
                      INT(1), left_vectors, STRIDE(rows), work, INT(room), indices, &info);
    }
    return conclude(&pool, info, error);
}
