/* The combinators on awkward parts. */
#include "body/basic/quadric.h"
#include "body/combine/composite.h"
#include "linalg/dense.h"
#include "makers.h"
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#define WIDEST 100

static billiard_error error;

/* Checks the status and dimension, and that the inner point is one; frees the body. */
static void expect(billiard_body *body, billiard_status status, size_t dimension)
{
    billiard_info info;
    billiard_workspace *workspace;
    bool inside;
    const double zero[WIDEST] = {0};
    assert_int_equal(billiard_body_info(body, &info, &error), status);
    assert_int_equal(info.dimension, dimension);
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    const double *x = status == BILLIARD_ERROR_EMPTY ? zero : info.interior_point;
    assert_ok(billiard_body_contains(body, x, &inside, workspace, &error), &error);
    assert_int_equal(inside, status != BILLIARD_ERROR_EMPTY);
    billiard_workspace_free(workspace);
    billiard_body_free(body);
}

static void expect_touch(billiard_body *first, billiard_body *second)
{
    billiard_body *body;
    assert_fails(billiard_body_intersection(&body, first, second, &error),
                 BILLIARD_ERROR_UNSUPPORTED, &error, "touches");
    assert_null(body);
    billiard_body_free(first);
    billiard_body_free(second);
}

/* The half-space in which the first variable is at least `side`. */
static billiard_body *beyond(size_t n, double side)
{
    double row[WIDEST] = {-1};
    return polytope(n, 1, row, VECTOR(-side));
}

/* Two ellipsoids of different shapes, tangent at a common point but for a gap. */
static billiard_body *near_miss(size_t n, double gap, gsl_rng *rng)
{
    static double axes[WIDEST * WIDEST];
    double normal[WIDEST], along[WIDEST], centre[WIDEST];
    billiard_body *parts[2];
    gsl_ran_dir_nd(rng, n, normal);
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < n * n; i++) {
            axes[i] = gsl_ran_ugaussian(rng) / (double)n + (i % (n + 1) == 0);
        }
        for (size_t i = 0; i < n; i++) {
            bl_scale(n, pow(30, gsl_rng_uniform(rng)), axes + i * n);
            along[i] = bl_dot(n, axes + i * n, normal);
            centre[i] = 0;
        }
        bl_normalise(n, along);
        for (size_t i = 0; i < n; i++) {
            bl_along(n, centre, (k == 0 ? 1 + gap : -1) * along[i], axes + i * n, centre);
        }
        parts[k] = ellipsoid(n, centre, axes);
    }
    return intersection(parts[0], parts[1]);
}

static void slight_overlaps_are_told_from_gaps(void **state)
{
    (void)state;
    gsl_rng *rng = seeded_rng(3);
    const size_t sizes[] = {1, 2, 3, 10, 40};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (int digits = 1; digits <= 7; digits += 2) {
            expect(near_miss(sizes[i], -pow(10, -digits), rng), BILLIARD_OK, sizes[i]);
            expect(near_miss(sizes[i], pow(10, -digits), rng), BILLIARD_ERROR_EMPTY, 0);
        }
    }
    gsl_rng_free(rng);
}

static void parts_may_differ_in_size(void **state)
{
    (void)state;
    expect(intersection(ball(3, NULL, 1), ball(3, VECTOR(0, 1, 0), 1e-7)), BILLIARD_OK, 3);
    expect(intersection(lp_ball(3, NULL, 1e6, 1), capsule(3, 1e-3, 1e9)), BILLIARD_OK, 3);
    expect(intersection(cube(3, 0, 1e14), ball(3, NULL, 1e-3)), BILLIARD_OK, 3);
    expect(intersection(cube(3, 1e-3, 1e14), ball(3, NULL, 1e-3)), BILLIARD_ERROR_EMPTY, 0);
    expect(intersection(ball(3, NULL, 1e15), simplex(3)), BILLIARD_OK, 3);
    expect(intersection(ball(WIDEST, NULL, 1e9), simplex(WIDEST)), BILLIARD_OK, WIDEST);
    expect(intersection(ball(WIDEST, NULL, 0.1001), cube(WIDEST, 0.01, 5)), BILLIARD_OK, WIDEST);
    expect(intersection(ball(WIDEST, NULL, 0.0999), cube(WIDEST, 0.01, 5)), BILLIARD_ERROR_EMPTY,
           0);
    expect(intersection(lp_ball(WIDEST, NULL, 1.001, 1), cube(WIDEST, 0.01, 5)), BILLIARD_OK,
           WIDEST);
    expect(intersection(lp_ball(WIDEST, NULL, 0.999, 1), cube(WIDEST, 0.01, 5)),
           BILLIARD_ERROR_EMPTY, 0);
    expect(intersection(ball(3, NULL, 1), box(3, VECTOR(0.9, -9, -9), VECTOR(0.9 + 1e-10, 9, 9))),
           BILLIARD_OK, 3);
}

static void curved_faces_may_not_merely_touch(void **state)
{
    (void)state;
    expect_touch(ball(3, NULL, 1), ball(3, VECTOR(0, 3, 4), 4));
    expect_touch(ball(3, NULL, 1), beyond(3, 1));
    expect_touch(beyond(4, 1), lp_ball(4, NULL, 1, 3));
    expect_touch(ball(2, NULL, 1), box(2, VECTOR(1, -1), VECTOR(1, 1)));
}

static void flat_faces_may_touch(void **state)
{
    (void)state;
    expect(intersection(intersection(ball(3, NULL, 1), beyond(3, 0.5)), cube(3, -0.5, 0.5)),
           BILLIARD_OK, 2);
    billiard_body *octant = intersection(ball(3, NULL, 1), cube(3, 0, INFINITY));
    billiard_body *face;
    assert_ok(billiard_body_slice(&face, octant, 1, VECTOR(1, 0, 0), VECTOR(0), &error), &error);
    expect(face, BILLIARD_OK, 2);
    expect(slice(octant, 1, VECTOR(1, 1, 0), VECTOR(0)), BILLIARD_OK, 1);
}

static void equations_may_repeat_or_conflict(void **state)
{
    (void)state;
    const double *e = VECTOR(1, 1, 0, -3e8, -3e8, 0, 0, 0, 0);
    expect(slice(ball(3, NULL, 1), 3, e, VECTOR(1, -3e8, 0)), BILLIARD_OK, 2);
    expect(slice(ball(3, NULL, 1), 3, e, VECTOR(1, -3.001e8, 0)), BILLIARD_ERROR_EMPTY, 0);
    expect(slice(ball(3, NULL, 1), 3, e, VECTOR(1, -3e8, 1)), BILLIARD_ERROR_EMPTY, 0);
    expect(slice(ball(3, NULL, 1), 1, e, VECTOR(1.5)), BILLIARD_ERROR_EMPTY, 0);
    expect(slice(lp_ball(3, NULL, 1, 1), 1, e, VECTOR(1.001)), BILLIARD_ERROR_EMPTY, 0);
    expect(slice(lp_ball(3, NULL, 1, 1), 1, e, VECTOR(0.999)), BILLIARD_OK, 2);
    expect(slice(slice(capsule(3, 1, 5), 1, e, VECTOR(3)), 1, e, VECTOR(3)), BILLIARD_OK, 2);
    expect(slice(ball(3, NULL, 1), 1, VECTOR(0, 0, 0), VECTOR(0)), BILLIARD_OK, 3);
    expect(intersection(slice(ball(3, NULL, 1), 1, e, VECTOR(0)),
                        slice(ball(3, NULL, 1), 1, e, VECTOR(0.01))),
           BILLIARD_ERROR_EMPTY, 0);
    expect(intersection(slice(ball(3, NULL, 1), 1, e, VECTOR(0)),
                        slice(cylinder(3, 1, 1), 1, VECTOR(0, 1, 1), VECTOR(0.5))),
           BILLIARD_OK, 1);
}

static billiard_body *point(void)
{
    return slice(ball(2, NULL, 1), 2, VECTOR(1, 1, 1, -1), VECTOR(0.5, 0.25));
}

static void points_are_bodies(void **state)
{
    (void)state;
    billiard_body *body = point();
    billiard_workspace *workspace;
    billiard_hit hit;
    double normal[2];
    const double *x = VECTOR(0.375, 0.125);
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    assert_fails(billiard_body_intersect(body, x, x, &hit, NULL, workspace, &error),
                 BILLIARD_ERROR_ARGUMENT, &error, "dimension 0");
    assert_fails(billiard_body_normal(body, x, 0, normal, workspace, &error),
                 BILLIARD_ERROR_UNSUPPORTED, &error, "point");
    billiard_workspace_free(workspace);
    expect(body, BILLIARD_OK, 0);
    expect(product(point(), ball(2, NULL, 1)), BILLIARD_OK, 2);
    expect(product(simplex(2), point()), BILLIARD_OK, 2);
    expect(product(point(), point()), BILLIARD_OK, 0);
    expect(affine(point(), 1, VECTOR(1, 1), NULL), BILLIARD_OK, 0);
    expect(affine(box(2, x, x), 3, VECTOR(1, 1, 0, 0, 2, 3), NULL), BILLIARD_OK, 0);
    expect(intersection(point(), ball(2, NULL, 0.5)), BILLIARD_OK, 0);
    expect(intersection(simplex(2), point()), BILLIARD_OK, 0);
    expect(intersection(ball(2, NULL, 0.25), point()), BILLIARD_ERROR_EMPTY, 0);
    expect(slice(point(), 1, VECTOR(1, 0), VECTOR(0.375)), BILLIARD_OK, 0);
    expect(slice(point(), 1, VECTOR(1, 0), VECTOR(0.5)), BILLIARD_ERROR_EMPTY, 0);
}

static billiard_body *nothing(void) { return intersection(ball(2, NULL, 1), beyond(2, 2)); }

static void emptiness_spreads(void **state)
{
    (void)state;
    billiard_body *body = nothing();
    billiard_hit hit;
    assert_fails(
        billiard_body_intersect(body, VECTOR(0, 0), VECTOR(1, 0), &hit, NULL, NULL, &error),
        BILLIARD_ERROR_EMPTY, &error, "empty");
    expect(body, BILLIARD_ERROR_EMPTY, 0);
    expect(product(simplex(2), nothing()), BILLIARD_ERROR_EMPTY, 0);
    expect(intersection(nothing(), simplex(2)), BILLIARD_ERROR_EMPTY, 0);
    expect(intersection(ball(2, NULL, 1), cube(2, 1, 0)), BILLIARD_ERROR_EMPTY, 0);
    expect(intersection(simplex(2), beyond(2, 2)), BILLIARD_ERROR_EMPTY, 0);
    expect(affine(nothing(), 1, VECTOR(1, 1), NULL), BILLIARD_ERROR_EMPTY, 0);
    expect(slice(nothing(), 1, VECTOR(1, 1), VECTOR(0)), BILLIARD_ERROR_EMPTY, 0);
}

/* A ball times a half-line, which is the last variable. */
static billiard_body *chimney(size_t n)
{
    return product(ball(n - 1, NULL, 1), cube(1, 0, INFINITY));
}

static void unbounded_parts_may_close_or_stay_open(void **state)
{
    (void)state;
    billiard_body *body = chimney(3);
    billiard_workspace *workspace;
    billiard_hit hit;
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    assert_ok(billiard_body_intersect(body, VECTOR(0, 1, 0), VECTOR(0, 0, 1), &hit, NULL, workspace,
                                      &error),
              &error);
    assert_true(isinf(hit.distance) && hit.facet == BILLIARD_NO_FACET);
    billiard_workspace_free(workspace);
    expect(body, BILLIARD_ERROR_UNBOUNDED, 3);
    for (size_t n = 2; n <= 12; n++) {
        const double *slant = VECTOR(1, -2, 3, -4, 5, -6, 7, -8, 9, -1, 2, 3);
        billiard_status closed = slant[n - 1] > 0 ? BILLIARD_OK : BILLIARD_ERROR_UNBOUNDED;
        expect(intersection(chimney(n), polytope(n, 1, slant, VECTOR(50))), closed, n);
        expect(intersection(chimney(n), beyond(n, 0.5)), BILLIARD_ERROR_UNBOUNDED, n);
        expect(slice(chimney(n), 1, slant, VECTOR(0.5)), BILLIARD_OK, n - 1);
    }
    expect(slice(chimney(3), 1, VECTOR(1, 2, 0), VECTOR(1)), BILLIARD_ERROR_UNBOUNDED, 2);
    expect(intersection(affine(chimney(2), 2, VECTOR(1, 2, 3, 4), NULL), beyond(2, 1)),
           BILLIARD_ERROR_UNBOUNDED, 2);
}

static void maps_may_not_flatten(void **state)
{
    (void)state;
    billiard_body *body;
    billiard_body *parts[] = {ball(2, NULL, 1), simplex(2)};
    for (size_t k = 0; k < 2; k++) {
        assert_fails(billiard_body_affine(&body, parts[k], 1, VECTOR(1, 1), NULL, &error),
                     BILLIARD_ERROR_UNSUPPORTED, &error, "flattens");
        assert_fails(billiard_body_affine(&body, parts[k], 2, VECTOR(1, 2, 2, 4), NULL, &error),
                     BILLIARD_ERROR_UNSUPPORTED, &error, "flattens");
        expect(affine(slice(parts[k], 1, VECTOR(1, -1), VECTOR(0)), 1, VECTOR(1, 1), NULL),
               BILLIARD_OK, 1);
    }
    expect(affine(ball(2, NULL, 1), 2, VECTOR(1e-20, 0, 0, 1e20), NULL), BILLIARD_OK, 2);
}

/* The frame of a lens is dense, so scaling the variables grades its columns. */
static void variables_may_have_unlike_units(void **state)
{
    (void)state;
    const double units[] = {1e-6, 1e6, 1};
    billiard_body *body = affine(
        intersection(ball(3, VECTOR(0.2, 0.4, 0.4), 1), ball(3, VECTOR(-0.2, -0.4, -0.4), 1)), 3,
        VECTOR(units[0], 0, 0, 0, units[1], 0, 0, 0, units[2]), NULL);
    billiard_workspace *workspace;
    gsl_rng *rng = seeded_rng(8);
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    for (int ray = 0; ray < 100; ray++) {
        double w[3];
        billiard_hit hit;
        gsl_ran_dir_nd(rng, 3, w);
        const double *v = VECTOR(w[0] * units[0], w[1] * units[1], w[2] * units[2]);
        assert_ok(billiard_body_intersect(body, VECTOR(0, 0, 0), v, &hit, NULL, workspace, &error),
                  &error);
        double along = fabs(bl_dot(3, w, VECTOR(0.2, 0.4, 0.4)));
        assert_close(hit.distance, sqrt(along * along + 0.64) - along, 1e-11);
    }
    gsl_rng_free(rng);
    billiard_workspace_free(workspace);
    billiard_body_free(body);
}

/* The ratio of the longest to the shortest principal deviation, by hit-and-run in the region. */
static double anisotropy(const billiard_body *body, double *typical)
{
    size_t d = body->info.dimension;
    const size_t steps = 20000;
    bl_pool pool = {0};
    const bl_shape *shape = bl_region_shape(&pool, &body->region);
    void *scratch = bl_pool_take(&pool, shape->scratch_bytes, 1);
    bl_matrix moments = bl_matrix_zeros(&pool, d, d);
    double y[WIDEST] = {0}, v[WIDEST];
    gsl_rng *rng = seeded_rng(4);
    for (size_t step = 0; step < steps; step++) {
        billiard_hit ends[2];
        gsl_ran_dir_nd(rng, d, v);
        for (size_t side = 0; side < 2; side++) {
            bl_scale(d, -1, v);
            assert_ok(shape->oracles->cast(shape, y, v, &ends[side], NULL, scratch, &error),
                      &error);
        }
        bl_along(d, y, gsl_ran_flat(rng, -ends[0].distance, ends[1].distance), v, y);
        for (size_t i = 0; i < d; i++) {
            bl_along(d, bl_row(&moments, i), y[i] / (double)steps, y, bl_row(&moments, i));
        }
    }
    assert_ok(bl_eigen(d, moments.values, moments.stride, v, false, &error), &error);
    gsl_rng_free(rng);
    bl_pool_free(&pool);
    *typical = sqrt(v[d / 2]);
    return sqrt(v[d - 1] / v[0]);
}

/* What claims to be rounded is, with unit spread: products rely on that. */
static void rounded_regions_are_round(void **state)
{
    (void)state;
    double axes[64];
    fill_needle(8, 1e6, axes);
    billiard_body *bodies[] = {
        intersection(ball(8, NULL, 1), beyond(8, 1 - 1e-7)),
        intersection(ball(8, NULL, 1), beyond(8, -0.9)),
        intersection(ball(8, NULL, 1e4), simplex(8)),
        intersection(ball(9, NULL, 3.001), cube(9, 1, INFINITY)),
        intersection(ellipsoid(8, NULL, axes), cube(8, -1e3, 1e3)),
        intersection(intersection(ball(8, NULL, 1), beyond(8, 0.9)), cube(8, 0, 1)),
        product(ball(8, NULL, 1e-3), simplex(3)),
        product(cube(3, 0, 1), lp_ball(6, NULL, 5, 1)),
        product(capsule(4, 1, 1e4), cylinder(5, 100, 1)),
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        double typical;
        assert_true(bodies[i]->rounded);
        assert_true(i >= 6 || bl_as_aligned_quadric(bodies[i]->region.curved) != NULL);
        assert_close(anisotropy(bodies[i], &typical), 1, 1.5);
        assert_close(log(typical), 0, log(2));
        billiard_body_free(bodies[i]);
    }
}

static void names_and_numbers_carry_over(void **state)
{
    (void)state;
    billiard_body *named;
    billiard_polytope rows = {.size = sizeof rows,
                              .variables = 1,
                              .lower = VECTOR(0),
                              .upper = VECTOR(1),
                              .variable_names = (const char *const[]){"height"}};
    assert_ok(billiard_body_constraints(&named, &rows, &error), &error);
    billiard_body *body =
        intersection(cube(3, -9, 9), product(product(ball(1, NULL, 1), named), ball(1, NULL, 1)));
    assert_string_equal(billiard_body_variable_name(body, 1), "height");
    assert_string_equal(billiard_body_variable_name(body, 2), "x3");
    assert_int_equal(body->info.facet_numbers, 10);
    billiard_body_free(body);
    body = intersection(product(simplex(2), simplex(1)),
                        affine(cube(3, 0, 2), 3, VECTOR(1, 1, 0, 0, 1, 0, 0, 0, 1), NULL));
    assert_non_null(body->polytope);
    billiard_body_free(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slight_overlaps_are_told_from_gaps),
        cmocka_unit_test(parts_may_differ_in_size),
        cmocka_unit_test(curved_faces_may_not_merely_touch),
        cmocka_unit_test(flat_faces_may_touch),
        cmocka_unit_test(equations_may_repeat_or_conflict),
        cmocka_unit_test(points_are_bodies),
        cmocka_unit_test(emptiness_spreads),
        cmocka_unit_test(unbounded_parts_may_close_or_stay_open),
        cmocka_unit_test(maps_may_not_flatten),
        cmocka_unit_test(variables_may_have_unlike_units),
        cmocka_unit_test(rounded_regions_are_round),
        cmocka_unit_test(names_and_numbers_carry_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
