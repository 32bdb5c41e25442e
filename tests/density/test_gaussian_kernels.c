/* The kernels and triangular factors for Gaussians, in every variant, against plain formulas. */
#include "density/orbits.h"
#include "density/triangular.h"
#include "support.h"

#include <gsl/gsl_sf_erf.h>
#include <math.h>

static double log_tail(double x)
{
    return isinf(x) ? -INFINITY : gsl_sf_log_erfc(x / M_SQRT2) - M_LN2;
}

static double log_mass(double a, double b)
{
    if (b - a < 1e-6) {
        return log((b - a) / sqrt(2 * M_PI)) - (a + b) * (a + b) / 8;
    }
    double near = a + b < 0 ? -b : a;
    double far = a + b < 0 ? -a : b;
    return log_tail(near) + log(-expm1(log_tail(far) - log_tail(near)));
}

static void check_interval(const bl_kernels *kernels, double lower, double upper)
{
    const double shares[BL_PAD] = {1e-6, 0.01, 0.2, 0.5, 0.51, 0.8, 0.99, 1 - 1e-6};
    double offsets[BL_PAD];
    double masses[BL_PAD] = {0};
    kernels->truncated_normals(BL_PAD, lower, upper, (double[BL_PAD]){0}, shares, offsets, masses);
    double exact = log_mass(lower, upper);
    for (size_t i = 0; i < BL_PAD; i++) {
        assert_close(masses[i], exact, 1e-10 * (1 + fabs(exact)));
        assert_true(offsets[i] >= lower && offsets[i] <= upper);
        assert_close(exp(log_mass(lower, offsets[i]) - exact), shares[i], 2e-6);
    }
}

static void truncated_normals_hold_in_every_tail(void **state)
{
    (void)state;
    const double lowers[] = {-200, -9, -2, -0.3, 0, 0.1, 1.5, 6, 40, 300};
    const double widths[] = {0x1p-23, 1e-3, 0.02, 1, 5, 500, INFINITY};
    for (size_t rank = 0; bl_kernel_variant(rank) != NULL; rank++) {
        for (size_t i = 0; i < COUNT_OF(lowers); i++) {
            for (size_t k = 0; k < COUNT_OF(widths); k++) {
                check_interval(bl_kernel_variant(rank), lowers[i], lowers[i] + widths[k]);
            }
        }
    }
}

enum { SIZE = 19 };

static bool inside_at(const bl_box *box, const double *x, const double *v, double time, size_t j)
{
    double at = box->mean[j] + (x[j] - box->mean[j]) * cos(time) + v[j] * sin(time);
    return at >= box->lower[j] && at <= box->upper[j];
}

static void check_orbit(const bl_kernels *kernels, bl_box *box, gsl_rng *rng, int sides)
{
    double x[2][3 * BL_PAD] = {{0}};
    double v[2][3 * BL_PAD] = {{0}};
    for (size_t j = 0; j < SIZE; j++) {
        box->lower[j] = sides != 0 && j % 3 != 0 ? -9 * gsl_rng_uniform(rng) : -INFINITY;
        box->upper[j] = sides != 1 && j % 4 != 0 ? 9 * gsl_rng_uniform(rng) : INFINITY;
        box->mean[j] = 4 * gsl_rng_uniform(rng) - 2;
        v[0][j] = v[1][j] = 2 * gsl_rng_uniform(rng) - 1;
    }
    bl_box_find_sides(box);
    double left = 1;
    size_t hit = kernels->orbit(box, x[1], v[1], &left);
    double time = M_PI_2 - 2 * atan(left);
    for (size_t j = 0; j < SIZE; j++) {
        assert_close(x[1][j], box->mean[j] * (1 - cos(time)) + v[0][j] * sin(time), 1e-12);
        assert_close(v[1][j], box->mean[j] * sin(time) + v[0][j] * cos(time), 1e-12);
        for (int k = 0; k < 20; k++) {
            assert_true(inside_at(box, x[0], v[0], time * k / 19.0001, j));
        }
    }
    assert_true(hit == SIZE_MAX ? left == 0 : !inside_at(box, x[0], v[0], time + 1e-9, hit));
}

static void orbits_stop_at_the_first_bound(void **state)
{
    (void)state;
    bl_pool pool = {0};
    bl_box box = bl_box_new(&pool, SIZE);
    gsl_rng *rng = seeded_rng(1);
    for (size_t rank = 0; bl_kernel_variant(rank) != NULL; rank++) {
        for (int trial = 0; trial < 300; trial++) {
            check_orbit(bl_kernel_variant(rank), &box, rng, trial % 3);
        }
    }
    gsl_rng_free(rng);
    bl_pool_free(&pool);
}

static void triangular_factors_multiply_back(void **state)
{
    (void)state;
    const size_t orders[] = {1, 7, 8, 9, 33, 70};
    for (size_t k = 0; k < COUNT_OF(orders); k++) {
        size_t n = orders[k];
        bl_pool pool = {0};
        double *a = BL_NEW(&pool, double, n *n);
        for (size_t i = 0; i < n * n; i++) {
            size_t row = i / n;
            a[i] = 1 / (double)(1 + row + i % n) + (row == i % n);
        }
        bl_matrix r = bl_matrix_zeros(&pool, n, n);
        bl_matrix inverse = bl_matrix_zeros(&pool, n, n);
        assert_int_equal(bl_factor_upper(a, n, &r, BL_NEW(&pool, double, BL_PAD *n)), n);
        bl_invert_upper(&r, &inverse);
        bl_matrix turned = bl_matrix_transposed(&pool, &r);
        bl_matrix square = bl_matrix_product(&pool, &turned, &r);
        bl_matrix identity = bl_matrix_product(&pool, &r, &inverse);
        for (size_t i = 0; i < n * n; i++) {
            assert_close(bl_matrix_at(&square, i / n, i % n), a[i], 1e-14);
            assert_close(bl_matrix_at(&identity, i / n, i % n), i / n == i % n, 1e-14);
        }
        bl_pool_free(&pool);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(truncated_normals_hold_in_every_tail),
        cmocka_unit_test(orbits_stop_at_the_first_bound),
        cmocka_unit_test(triangular_factors_multiply_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
