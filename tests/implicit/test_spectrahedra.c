#include "body/body.h"
#include "linalg/dense.h"
#include "rays.h"
#include <math.h>
#include <string.h>

typedef struct pencil {
    size_t variables, order;
    double *matrices;
} pencil;

static pencil blank(size_t variables, size_t order)
{
    return (pencil){variables, order, test_calloc((variables + 1) * order * order, sizeof(double))};
}

static double *matrix(const pencil *p, size_t j) { return p->matrices + j * p->order * p->order; }

static void set(const pencil *p, size_t j, size_t row, size_t column, double value)
{
    matrix(p, j)[row * p->order + column] = matrix(p, j)[column * p->order + row] = value;
}

static billiard_body *build(const pencil *p)
{
    billiard_error error;
    billiard_body *body;
    assert_ok(billiard_body_spectrahedron(&body, p->variables, p->order, p->matrices, &error),
              &error);
    return body;
}

/* 1 less the least eigenvalue, by LAPACK. */
static double pencil_level(const void *data, const double *x, double *gradient)
{
    const pencil *p = data;
    size_t k = p->order;
    double *u = test_calloc(k * k, sizeof *u), values[MOST_VARIABLES];
    for (size_t j = 0; j <= p->variables; j++) {
        bl_along(k * k, u, j > 0 ? x[j - 1] : 1, matrix(p, j), u);
    }
    assert_int_equal(bl_eigen(k, u, k, values, true, NULL), BILLIARD_OK);
    for (size_t j = 0; gradient && j < p->variables; j++) {
        gradient[j] = 0;
        for (size_t i = 0; i < k; i++) {
            gradient[j] -= u[i] * bl_dot(k, matrix(p, j + 1) + i * k, u);
        }
    }
    test_free(u);
    return 1 - values[0];
}

/* Slopes of trace zero make it bounded; it lies about (shift, shift, ...). */
static pencil random_pencil(size_t variables, size_t order, double shift)
{
    pencil p = blank(variables, order);
    double *values = gaussians(variables * order * order, order), *next = values;
    for (size_t j = 1; j <= variables; j++) {
        double trace = 0;
        for (size_t i = 0; i < order; i++) {
            for (size_t c = 0; c < i; c++) {
                set(&p, j, i, c, *next++);
            }
            set(&p, j, i, i, i + 1 < order ? *next : -trace);
            trace += *next++;
            matrix(&p, 0)[i * order + i] += j == 1;
        }
        bl_along(order * order, matrix(&p, 0), -shift, matrix(&p, j), matrix(&p, 0));
    }
    test_free(values);
    return p;
}

static void check_pencil(pencil p, double tolerance, size_t rays)
{
    billiard_body *body = build(&p);
    assert_int_equal(body->defect.status, BILLIARD_OK);
    follow_rays(body, (reference){pencil_level, &p, tolerance}, rays);
    billiard_body_free(body);
    test_free(p.matrices);
}

static void hits_agree_with_lapack(void **state)
{
    (void)state;
    check_pencil(random_pencil(1, 2, 0), 1e-11, 100);
    check_pencil(random_pencil(2, 3, 3), 1e-11, 3000);
    check_pencil(random_pencil(30, 8, -1), 1e-11, 2000);
    check_pencil(random_pencil(50, 20, 0), 1e-11, 500);
    check_pencil(random_pencil(5, 70, 1), 1e-11, 100);
    check_pencil(random_pencil(6, 6, 1e6), 1e-7, 500);
}

/* [1 x'; x I] has the eigenvalue 1 many times over, and here each block comes twice. */
static void a_ball_in_two_equal_blocks(void **state)
{
    (void)state;
    pencil p = blank(15, 32);
    for (size_t i = 0; i < 32; i++) {
        set(&p, 0, i, i, 1);
        if (i % 16 > 0) {
            set(&p, i % 16, i, i / 16 * 16, 1);
        }
    }
    check_pencil(p, 1e-11, 500);
}

static void a_box_of_mixed_units_on_the_diagonal(void **state)
{
    (void)state;
    const double widths[] = {1e15, 1, 1e-15}, rows[] = {1e-20, 1, 1e20, 1e-8, 1, 1};
    pencil p = blank(3, 6);
    for (size_t j = 0; j < 3; j++) {
        set(&p, j + 1, 2 * j, 2 * j, rows[2 * j]);
        set(&p, j + 1, 2 * j + 1, 2 * j + 1, -rows[2 * j + 1]);
        set(&p, 0, 2 * j + 1, 2 * j + 1, rows[2 * j + 1] * widths[j]);
    }
    billiard_body *body = build(&p);
    const double corner[3] = {0};
    assert_int_equal(body->defect.status, BILLIARD_OK);
    assert_close(distance_along(body, corner, widths), 1, 1e-11);
    assert_close(distance_along(body, corner, (double[]){0, 2, 0}), 0.5, 1e-11);
    assert_close(distance_along(body, corner, (double[]){0, -1, 1e-15}), 0, 1e-11);
    billiard_body_free(body);
    test_free(p.matrices);
}

static void correlations_agree_with_their_pencil(void **state)
{
    (void)state;
    const size_t orders[] = {2, 3, 9, 17};
    for (size_t o = 0; o < COUNT_OF(orders); o++) {
        size_t k = orders[o];
        pencil p = blank(k * (k - 1) / 2, k);
        for (size_t i = 0, j = 1; i < k; i++) {
            set(&p, 0, i, i, 1);
            for (size_t c = i + 1; c < k; c++) {
                set(&p, j++, i, c, 1);
            }
        }
        billiard_error error;
        billiard_body *body;
        assert_ok(billiard_body_correlations(&body, k, &error), &error);
        follow_rays(body, (reference){pencil_level, &p, 1e-11}, 500);
        billiard_body_free(body);
        check_pencil(p, 1e-11, 100);
    }
}

static void the_elliptope_has_its_volume_and_edges(void **state)
{
    (void)state;
    billiard_error error;
    billiard_body *body;
    assert_ok(billiard_body_correlations(&body, 4, &error), &error);
    assert_close(body->log_volume, log(32 * M_PI * M_PI / 27), 1e-12);
    billiard_body_free(body);
    assert_ok(billiard_body_correlations(&body, 3, &error), &error);
    assert_close(body->log_volume, log(M_PI * M_PI / 2), 1e-12);
    const double vertex[] = {1, 1, 1};
    assert_close(distance_along(body, vertex, (double[]){-1, -1, -1}), 1.5, 1e-11);
    assert_close(distance_along(body, vertex, (double[]){0, -1, -1}), 2, 1e-11);
    assert_close(distance_along(body, vertex, (double[]){-1, 0, 0}), 0, 1e-6);
    billiard_body_free(body);
}

static void check_defect(size_t variables, const double *matrices, billiard_status defect,
                         const char *words)
{
    billiard_error error;
    billiard_body *body;
    billiard_info info;
    assert_ok(billiard_body_spectrahedron(&body, variables, 2, matrices, &error), &error);
    assert_fails(billiard_body_info(body, &info, &error), defect, &error, words);
    assert_true((info.interior_point == NULL) == (defect == BILLIARD_ERROR_EMPTY));
    billiard_body_free(body);
}

static void empty_and_unbounded_bodies_are_told_apart(void **state)
{
    (void)state;
    const double parabola[] = {1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, -1};
    const double unused[] = {1, 0, 0, 1, 0, 1, 1, 0, 0, 0, 0, 0};
    const double slanted[] = {1, 0, 0, -1, 9, 12, 12, 16};
    const double gap[] = {-1, 0, 0, 0.999999, 1, 0, 0, -1};
    const double negative[] = {-1, 0, 0, 0, 0, 0, 0, 1};
    check_defect(2, parabola, BILLIARD_ERROR_UNBOUNDED, "x2 can fall");
    check_defect(2, unused, BILLIARD_ERROR_UNBOUNDED, "x2");
    check_defect(1, slanted, BILLIARD_ERROR_UNBOUNDED, "x1 can grow");
    check_defect(1, gap, BILLIARD_ERROR_EMPTY, "empty");
    check_defect(1, negative, BILLIARD_ERROR_EMPTY, "empty");
    check_defect(1, (double[8]){-1}, BILLIARD_ERROR_EMPTY, "empty");
    pencil p = random_pencil(10, 8, 2);
    for (size_t i = 0; i < 8; i++) {
        matrix(&p, 0)[i * 9] -= 1.01;
    }
    billiard_body *body = build(&p);
    assert_int_equal(body->defect.status, BILLIARD_ERROR_EMPTY);
    billiard_body_free(body);
    test_free(p.matrices);
    assert_int_equal(billiard_body_spectrahedron(&body, 2, 2, parabola, NULL), BILLIARD_OK);
    assert_close(distance_along(body, (double[]){0, -4}, (double[]){1, 0}), 2, 1e-11);
    assert_close(distance_along(body, (double[]){0, -4}, (double[]){0, -1}), INFINITY, 0);
    billiard_body_free(body);
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    billiard_error e;
    billiard_body *body;
    const double point[] = {-1, 0, 0, 1, 1, 0, 0, -1},
                 singular[] = {9, 12, 12, 16, -9, -12, -12, -16};
    const double skew[] = {1, 0, 0, 1, 0, 1, 2, 0};
    assert_fails(billiard_body_spectrahedron(&body, 1, 2, point, &e), BILLIARD_ERROR_UNSUPPORTED,
                 &e, "never definite");
    assert_fails(billiard_body_spectrahedron(&body, 1, 2, singular, &e), BILLIARD_ERROR_UNSUPPORTED,
                 &e, "never definite");
    assert_fails(billiard_body_spectrahedron(&body, 1, 2, skew, &e), BILLIARD_ERROR_ARGUMENT, &e,
                 "F[1] is not symmetric");
    assert_fails(billiard_body_spectrahedron(&body, 1, 1, (double[]){1, INFINITY}, &e),
                 BILLIARD_ERROR_ARGUMENT, &e, "matrices");
    assert_fails(billiard_body_spectrahedron(&body, 1000, 1000, skew, &e), BILLIARD_ERROR_LIMIT, &e,
                 "entries");
    assert_fails(billiard_body_correlations(&body, 1, &e), BILLIARD_ERROR_ARGUMENT, &e, "order");
    assert_fails(billiard_body_correlations(&body, SIZE_MAX, &e), BILLIARD_ERROR_LIMIT, &e,
                 "order");
    assert_null(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hits_agree_with_lapack),
        cmocka_unit_test(a_ball_in_two_equal_blocks),
        cmocka_unit_test(a_box_of_mixed_units_on_the_diagonal),
        cmocka_unit_test(correlations_agree_with_their_pencil),
        cmocka_unit_test(the_elliptope_has_its_volume_and_edges),
        cmocka_unit_test(empty_and_unbounded_bodies_are_told_apart),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
