/* Each factorisation must rebuild its matrix, by plain loops. The larger sizes reach LAPACK's
 * blocked algorithms, and so every routine of the BLAS beneath them. */
#include "support/support.h"

#include "kernel/kernels.h"
#include "linalg/dense.h"

#include <math.h>

#define TOLERANCE 1e-11

static const size_t sizes[][2] = {{1, 1}, {2, 5}, {9, 9}, {26, 53}, {3, 1100}, {170, 201}};
static bl_pool pool;
static gsl_rng *rng;

static bl_matrix random_matrix(size_t rows, size_t columns)
{
    bl_matrix a = bl_matrix_zeros(&pool, rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        bl_row(&a, i / columns)[i % columns] = (gsl_rng_uniform(rng) - 0.5) / sqrt((double)columns);
    }
    return a;
}

static bl_view view(bl_matrix a) { return (bl_view){a.values, a.rows, a.columns, a.stride, 1}; }
static bl_view turned(bl_matrix a) { return bl_view_transposed(view(a)); }

static bl_matrix product(bl_view a, bl_view b)
{
    bl_matrix c = bl_matrix_zeros(&pool, a.rows, b.columns);
    for (size_t i = 0; i < a.rows; i++) {
        for (size_t k = 0; k < a.columns; k++) {
            for (size_t j = 0; j < b.columns; j++) {
                bl_row(&c, i)[j] += *bl_view_at(a, i, k) * *bl_view_at(b, k, j);
            }
        }
    }
    return c;
}

/* The padding must stay zero too. */
static void assert_same(bl_matrix a, bl_matrix b)
{
    assert_true(a.rows == b.rows && a.columns == b.columns);
    for (size_t i = 0; i < bl_stored(&a); i++) {
        if (!(fabs(a.values[i] - b.values[i]) <= TOLERANCE)) {
            assert_close(a.values[i], b.values[i], TOLERANCE);
        }
    }
}

static bl_matrix diagonal(size_t n, const double *values)
{
    bl_matrix a = bl_matrix_zeros(&pool, n, n);
    for (size_t i = 0; i < n; i++) {
        bl_row(&a, i)[i] = values != NULL ? values[i] : 1;
    }
    return a;
}

static void assert_orthonormal(bl_matrix q)
{
    assert_same(product(view(q), turned(q)), diagonal(q.rows, NULL));
}

static void every_kernel_multiplies_at_any_strides(void **state)
{
    (void)state;
    const size_t shapes[][3] = {{1, 1, 1}, {7, 3, 13}, {8, 0, 24}, {17, 130, 41}, {390, 5, 20}};
    for (size_t rank = 0; bl_kernel_variant(rank) != NULL; rank++) {
        for (size_t i = 0; i < 4 * COUNT_OF(shapes); i++) {
            size_t m = shapes[i / 4][0], k = shapes[i / 4][1], n = shapes[i / 4][2];
            bl_view a = i & 1 ? view(random_matrix(m, k)) : turned(random_matrix(k, m));
            bl_view b = i & 2 ? view(random_matrix(k, n)) : turned(random_matrix(n, k));
            bl_matrix c = product(a, b);
            bl_view result = view(c);
            bl_kernel_variant(rank)->add_matrix_product(&result, -1, &a, &b);
            assert_same(c, bl_matrix_zeros(&pool, m, n));
        }
    }
}

static void cholesky_factors_divide_and_invert(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t n = sizes[i][0], m = 2 * sizes[i][1];
        bl_matrix a = random_matrix(m, n), l = bl_matrix_zeros(&pool, n, n);
        bl_matrix square = product(turned(a), view(a));
        l.values[0] = NAN; /* What a result held before does not matter. */
        bl_crossprod(m, n, a.values, a.stride, l.values, l.stride);
        assert_same(l, square);
        assert_true(bl_cholesky(n, l.values, l.stride));
        assert_same(product(view(l), turned(l)), square);
        for (bl_transpose op = BL_PLAIN; op <= BL_TRANSPOSED; op++) {
            bl_matrix b = bl_matrix_copy(&pool, &a);
            bl_divide_lower(op, m, n, l.values, l.stride, b.values, b.stride);
            assert_same(product(view(b), op == BL_PLAIN ? view(l) : turned(l)), a);
        }
        bl_matrix inverse = bl_matrix_copy(&pool, &l);
        assert_true(bl_invert_lower(n, inverse.values, inverse.stride));
        assert_same(product(view(l), view(inverse)), diagonal(n, NULL));
        bl_row(&square, n - 1)[n - 1] = -1;
        assert_false(bl_cholesky(n, square.values, square.stride));
    }
}

static void lq_rebuilds_its_matrix(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t m = sizes[i][0], n = sizes[i][1];
        bl_matrix a = random_matrix(m, n), q = bl_matrix_copy(&pool, &a);
        bl_matrix l = bl_matrix_zeros(&pool, m, m);
        assert_int_equal(bl_lq(m, n, q.values, q.stride, l.values, l.stride, NULL), BILLIARD_OK);
        assert_orthonormal(q);
        assert_same(product(view(l), view(q)), a);
    }
}

static void pivoting_finds_the_rank(void **state)
{
    (void)state;
    const size_t shapes[][3] = {{3, 0, 2}, {4, 0, 0}, {5, 2, 2}, {6, 3, 40}, {200, 150, 170}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        size_t m = shapes[i][0], rank = shapes[i][1], n = shapes[i][2];
        bl_matrix a = product(view(random_matrix(m, rank)), view(random_matrix(rank, n)));
        bl_matrix q = bl_matrix_copy(&pool, &a), l;
        size_t *order = BL_NEW(&pool, size_t, m);
        assert_int_equal(bl_pivoted_lq(&pool, &q, 1e-12, order, &l, NULL), BILLIARD_OK);
        assert_int_equal(q.rows, rank);
        assert_orthonormal(q);
        bl_matrix permutation = bl_matrix_zeros(&pool, m, m);
        for (size_t k = 0; k < m; k++) {
            bl_row(&permutation, k)[order[k]] = 1;
            assert_true(k >= rank || bl_row(&l, k)[k] > 0);
        }
        assert_same(product(view(l), view(q)), product(view(permutation), view(a)));
    }
}

static void spectra_rebuild_their_matrices(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t m = sizes[i][0], n = sizes[i][1];
        bl_matrix a = random_matrix(m, n), square = product(view(a), turned(a));
        double *eigen = BL_NEW(&pool, double, 3 * m), *singular = eigen + m, *alone = singular + m;
        bl_matrix u = bl_matrix_copy(&pool, &square), v = bl_matrix_copy(&pool, &a);
        assert_int_equal(bl_eigen(m, u.values, u.stride, eigen, true, NULL), BILLIARD_OK);
        assert_orthonormal(u);
        assert_same(product(view(u), view(square)), product(view(diagonal(m, eigen)), view(u)));
        assert_int_equal(bl_svd(m, n, v.values, v.stride, singular, true, NULL), BILLIARD_OK);
        assert_orthonormal(v);
        bl_matrix images = product(view(v), turned(a));
        assert_int_equal(bl_svd(m, n, a.values, a.stride, alone, false, NULL), BILLIARD_OK);
        for (size_t k = 0; k < m; k++) {
            assert_close(bl_length(m, bl_row(&images, k)), singular[k], TOLERANCE);
            assert_close(singular[k] * singular[k], eigen[m - 1 - k], TOLERANCE);
            assert_close(alone[k], singular[k], TOLERANCE);
        }
    }
}

static int begin(void **state)
{
    (void)state;
    rng = seeded_rng(1);
    return 0;
}

static int end(void **state)
{
    (void)state;
    gsl_rng_free(rng);
    bl_pool_free(&pool);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_multiplies_at_any_strides),
        cmocka_unit_test(cholesky_factors_divide_and_invert),
        cmocka_unit_test(lq_rebuilds_its_matrix),
        cmocka_unit_test(pivoting_finds_the_rank),
        cmocka_unit_test(spectra_rebuild_their_matrices),
    };
    return cmocka_run_group_tests(tests, begin, end);
}
