/* The oracles of polytopes. A number on the command line is the length of each soak in steps. */
#include "fixtures.h"
#include "kernel/matrix.h"
#include <fenv.h>
#include <gsl/gsl_randist.h>
#include <stdlib.h>
#include <string.h>

#define MOST_VARIABLES 16

static unsigned long long soak_steps = 100000;

static billiard_hit shoot(const billiard_body *body, const double *x, const double *v,
                          double *point)
{
    billiard_hit hit;
    billiard_error error;
    assert_ok(billiard_body_intersect(body, x, v, &hit, point, NULL, &error), &error);
    return hit;
}

static billiard_body *triangle(void)
{
    return TABLE_BODY(2, 1e-200, 0, AT_LEAST(0), 0, 1e200, AT_LEAST(0), 3, 4, AT_MOST(12));
}

static void hits_and_normals_are_exact(void **state)
{
    (void)state;
    billiard_body *body = triangle();
    billiard_error error;
    double point[2];
    double normal[2];
    billiard_hit hit = shoot(body, NUMBERS(1, 1), NUMBERS(0, 5), point);
    assert_true(hit.facet == 2 && hit.distance == 0.25);
    assert_close(point[0], 1, 1e-14);
    assert_close(point[1], 2.25, 1e-14);
    assert_ok(billiard_body_normal(body, point, BILLIARD_NO_FACET, normal, NULL, &error), &error);
    assert_close(normal[0], -0.6, 1e-15);
    assert_close(normal[1], -0.8, 1e-15);
    assert_close(shoot(body, point, NUMBERS(1, 1), NULL).distance, 0, 0);
    hit = shoot(body, point, NUMBERS(-0.3, -0.1), point);
    assert_true(hit.facet == 0 && point[0] == 0);
    assert_fails(
        billiard_body_intersect(body, NUMBERS(-1e-5, 1), NUMBERS(1, 0), &hit, NULL, NULL, &error),
        BILLIARD_ERROR_OUTSIDE, &error, "outside");
    billiard_body_free(body);
}

static void a_ray_slides_along_a_facet(void **state)
{
    (void)state;
    billiard_body *body = triangle();
    for (int k = 1; k < 100; k++) {
        double speed = 0.01 * k;
        billiard_hit hit = shoot(body, NUMBERS(2, 1.5), NUMBERS(4 * speed, -3 * speed), NULL);
        assert_int_equal(hit.facet, 1);
        assert_close(hit.distance, 0.5 / speed, 1e-12);
    }
    billiard_body_free(body);
}

static void normals_lie_in_the_affine_hull(void **state)
{
    (void)state;
    billiard_body *body = TABLE_BODY(3, 1, 0, 0, AT_LEAST(0), 0, 1, 0, AT_LEAST(0), 0, 0, 1,
                                     AT_LEAST(0), 1, 1, 1, EQUALS(1), 1, 0, 0, AT_MOST(2));
    billiard_error error;
    double normal[3];
    const double *x = NUMBERS(0, 0.5, 0.5);
    assert_ok(billiard_body_normal(body, x, 0, normal, NULL, &error), &error);
    assert_close(normal[0], 2 / sqrt(6), 1e-15);
    assert_close(normal[2], -1 / sqrt(6), 1e-15);
    assert_fails(billiard_body_normal(body, x, 4, normal, NULL, &error), BILLIARD_ERROR_ARGUMENT,
                 &error, "no facet");
    assert_false(is_inside(body, NUMBERS(0.2, 0.4, 0.4 + 1e-9)));
    billiard_body_free(body);
}

static void extreme_rays_raise_no_exception(void **state)
{
    (void)state;
    feclearexcept(FE_ALL_EXCEPT);
    billiard_body *body = TABLE_BODY(2, 1, 0, AT_LEAST(0), 1, 1, AT_LEAST(-1e20));
    double point[2];
    assert_int_equal(shoot(body, NUMBERS(1, 1), NUMBERS(1, 0), point).facet, BILLIARD_NO_FACET);
    assert_int_equal(shoot(body, NUMBERS(1, 1), NUMBERS(-1e-320, 1), point).facet,
                     BILLIARD_NO_FACET);
    assert_close(shoot(body, NUMBERS(1, 1), NUMBERS(-1e300, 0), point).distance, 1e-300, 1e-314);
    assert_int_equal(shoot(body, NUMBERS(1e40, 0), NUMBERS(-0.3, -0.7), point).facet, 1);
    assert_true(is_inside(body, point));
    assert_false(is_inside(body, NUMBERS(-1e308, -1e308)));
    billiard_body_free(body);
    assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
}

/* Mirrors v, and on every fourth step draws it afresh from the half-sphere within the hull. */
static void turn(const gsl_rng *rng, const billiard_info *info, const double *basis,
                 const double *normal, bool afresh, double *v)
{
    size_t n = info->variables;
    if (afresh) {
        memset(v, 0, n * sizeof *v);
        for (size_t k = 0; k < info->dimension; k++) {
            bl_along(n, v, gsl_ran_gaussian_ziggurat(rng, 1), basis + k * n, v);
        }
    }
    bl_along(n, v, -2 * fmin(bl_dot(n, v, normal), 0), normal, v);
}

/* A caller's own loop from a corner: each hit must be a valid origin, and it must keep moving. */
static void soak(billiard_body *body, const double *corner, double least_mean_step)
{
    gsl_rng *rng = seeded_rng(1);
    billiard_info info;
    billiard_error error;
    double basis[MOST_VARIABLES * MOST_VARIABLES];
    double x[MOST_VARIABLES];
    double v[MOST_VARIABLES];
    double normal[MOST_VARIABLES];
    assert_ok(billiard_body_info(body, &info, &error), &error);
    assert_ok(billiard_body_basis(body, basis, &error), &error);
    memcpy(x, corner, info.variables * sizeof *x);
    size_t facet = BILLIARD_NO_FACET;
    double travelled = 0;
    for (unsigned long long step = 0; step < soak_steps; step++) {
        billiard_hit hit;
        billiard_status status = billiard_body_normal(body, x, facet, normal, NULL, &error);
        turn(rng, &info, basis, normal, step % 4 == 0, v);
        if (status != BILLIARD_OK ||
            billiard_body_intersect(body, x, v, &hit, x, NULL, &error) != BILLIARD_OK) {
            fail_at(__FILE__, __LINE__, "a step", error.message);
        }
        facet = hit.facet;
        travelled += hit.distance;
        if (step % 20000 == 19999) {
            assert_true(travelled > 20000 * least_mean_step && is_inside(body, x));
            travelled = 0;
        }
    }
    gsl_rng_free(rng);
    billiard_body_free(body);
}

static void a_loop_neither_leaves_nor_sticks_in_plain_bodies(void **state)
{
    (void)state;
    const double zeros[MOST_VARIABLES] = {0};
    billiard_body *body;
    billiard_error error;
    assert_ok(billiard_body_box(&body, 10, zeros, NUMBERS(1, 1, 1, 1, 1, 1, 1, 1, 1, 1), &error),
              &error);
    soak(body, zeros, 0.05);
    assert_ok(billiard_body_simplex(&body, 10, &error), &error);
    soak(body, zeros, 0.005);
    soak(cross_polytope(5), NUMBERS(1, 0, 0, 0, 0), 0.05);
}

static void a_loop_keeps_to_equations_and_far_bodies(void **state)
{
    (void)state;
    billiard_body *body;
    billiard_error error;
    assert_ok(billiard_body_birkhoff(&body, 4, &error), &error);
    soak(body, NUMBERS(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1), 0.02);
    body = TABLE_BODY(3, 1, 0, 0, AT_LEAST(1e9), 0, 1, 0, AT_LEAST(1e9), 1, 1, 0, AT_MOST(2e9 + 1),
                      0.3, -0.7, 1, EQUALS(0));
    soak(body, NUMBERS(1e9, 1e9, 0.4e9), 0.05);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        soak_steps = strtoull(argv[1], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hits_and_normals_are_exact),
        cmocka_unit_test(a_ray_slides_along_a_facet),
        cmocka_unit_test(normals_lie_in_the_affine_hull),
        cmocka_unit_test(extreme_rays_raise_no_exception),
        cmocka_unit_test(a_loop_neither_leaves_nor_sticks_in_plain_bodies),
        cmocka_unit_test(a_loop_keeps_to_equations_and_far_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
