/* Hulls and zonotopes whose facets are listed, and what their constructors refuse. */
#include "body/implicit/cloud.h"
#include "rays.h"
#include <math.h>

static billiard_body *listed(bool is_hull, size_t n, size_t count, const double *vectors,
                             size_t dimension, size_t facets)
{
    billiard_error error;
    billiard_body *body;
    assert_ok(is_hull ? billiard_body_hull(&body, n, count, vectors, &error)
                      : billiard_body_zonotope(&body, n, count, NULL, vectors, &error),
              &error);
    assert_non_null(body->polytope);
    assert_int_equal(body->info.dimension, dimension);
    if (facets != SIZE_MAX) {
        assert_int_equal(body->info.facets, facets);
    }
    return body;
}

static double listed_level(const void *data, const double *x, double *gradient)
{
    const billiard_body *body = data;
    billiard_error error;
    billiard_hit hit;
    double v[MOST_VARIABLES];
    bl_along(body->info.variables, x, -1, body->info.interior_point, v);
    assert_ok(billiard_body_intersect(body, body->info.interior_point, v, &hit, NULL, NULL, &error),
              &error);
    if (gradient) {
        assert_ok(billiard_body_normal(body, x, hit.facet, gradient, NULL, &error), &error);
        bl_scale(body->info.variables, -1, gradient);
    }
    return 1 / hit.distance;
}

static void check_against_pivots(bool is_hull, size_t n, size_t count, const double *vectors)
{
    billiard_error error;
    billiard_body *polytope = listed(is_hull, n, count, vectors, n, SIZE_MAX),
                  *body = bl_body_new(n);
    bl_cloud cloud;
    assert_ok(bl_cloud_new(&body->pool, is_hull, n, count, NULL, vectors, &cloud, &error), &error);
    const bl_shape *shape = bl_cloud_shape(&body->pool, &cloud, 0);
    assert_ok(bl_embed(&cloud.embedding, shape, body, &error), &error);
    assert_ok(bl_body_finish(body, BILLIARD_OK, &body, &error), &error);
    follow_rays(body, (reference){listed_level, polytope, 1e-10}, 2000);
    billiard_body_free(body);
    billiard_body_free(polytope);
}

static void pivots_find_the_listed_facets(void **state)
{
    (void)state;
    double *vectors = gaussians(1000, 1);
    for (int coarse = 0; coarse < 2; coarse++) {
        for (size_t n = 2; n <= 6; n++) {
            check_against_pivots(true, n, 30, vectors);
            check_against_pivots(true, n, n + 1, vectors + 1);
            check_against_pivots(false, n, 11, vectors);
            check_against_pivots(false, n, n, vectors + 1);
        }
        for (size_t i = 50; i < 1000; i++) {
            vectors[i] = round(vectors[i]);
        }
    }
    test_free(vectors);
}

static void coplanar_points_share_a_facet(void **state)
{
    (void)state;
    double grid[81][4];
    for (size_t i = 0; i < 81; i++) {
        for (size_t j = 0, rest = i; j < 4; j++, rest /= 3) {
            grid[i][j] = (0.1 * (double)(rest % 3) + 7) * pow(1e6, (double)j - 2);
        }
    }
    billiard_body *body = listed(true, 4, 81, grid[0], 4, 8);
    assert_close(distance_along(body, grid[40], (double[]){1e-12, 0, 0, 0}), 0.1, 1e-12);
    billiard_body_free(body);
}

static void parallel_generators_add_no_facet(void **state)
{
    (void)state;
    const double prism[][3] = {{1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 0}, {0, 0, 1}, {0, 0, -2}};
    billiard_body *body = listed(false, 3, 6, prism[0], 3, 8);
    assert_close(distance_along(body, prism[3], prism[4]), 3, 1e-12);
    assert_close(distance_along(body, prism[3], (double[]){1, -1, 0}), 1, 1e-12);
    billiard_body_free(body);
}

static void flat_bodies_keep_their_dimension(void **state)
{
    (void)state;
    const double points[][3] = {{1, 2, 3}, {1, 2, 3}, {3, 2, 4}, {-1, 2, 2}, {0.1, 0.2, 0.3}};
    billiard_body *body = listed(true, 3, 2, points[0], 0, 0);
    assert_memory_equal(body->info.interior_point, points[0], sizeof points[0]);
    billiard_body_free(body);
    body = listed(true, 3, 4, points[0], 1, 2);
    assert_close(distance_along(body, points[0], (double[]){-4, 0, -2}), 0.5, 1e-12);
    billiard_body_free(body);
    billiard_body_free(listed(true, 3, 5, points[0], 2, 3));
    billiard_body_free(listed(false, 3, 1, (double[3]){0}, 0, 0));
    body = listed(false, 3, 2, points[0], 1, 2);
    assert_close(distance_along(body, points[4], points[0]), 1.9, 1e-12);
    billiard_body_free(body);
}

static void a_simplex_is_listed_in_any_dimension(void **state)
{
    (void)state;
    double *points = gaussians(151 * 150, 2), edge[150];
    billiard_body *body = listed(true, 150, 151, points, 150, 151);
    bl_along(150, points, -1, body->info.interior_point, edge);
    assert_close(distance_along(body, body->info.interior_point, edge), 1, 1e-9);
    billiard_body_free(body);
    test_free(points);
}

static void a_zonotope_lies_about_its_centre(void **state)
{
    (void)state;
    billiard_error error;
    billiard_body *body;
    const double centre[] = {1e40, -5}, generators[] = {1e39, 0, 0, 2};
    assert_ok(billiard_body_zonotope(&body, 2, 2, centre, generators, &error), &error);
    assert_close(distance_along(body, centre, generators), 1, 1e-12);
    assert_close(distance_along(body, centre, generators + 2), 1, 1e-12);
    billiard_body_free(body);
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    billiard_error e;
    billiard_body *body;
    const double good[] = {0, 1}, bad[] = {0, NAN}, huge[] = {1e308, -1e308};
    assert_fails(billiard_body_hull(NULL, 1, 2, good, &e), BILLIARD_ERROR_ARGUMENT, &e, "body");
    assert_fails(billiard_body_hull(&body, 1, 2, NULL, &e), BILLIARD_ERROR_ARGUMENT, &e, "points");
    assert_fails(billiard_body_hull(&body, 1, 0, good, &e), BILLIARD_ERROR_ARGUMENT, &e, "points");
    assert_fails(billiard_body_hull(&body, 1, 2, bad, &e), BILLIARD_ERROR_ARGUMENT, &e, "points");
    assert_fails(billiard_body_hull(&body, 1, 2, huge, &e), BILLIARD_ERROR_NUMERICAL, &e, "x1");
    assert_fails(billiard_body_hull(&body, SIZE_MAX, 2, good, &e), BILLIARD_ERROR_LIMIT, &e,
                 "variables");
    assert_fails(billiard_body_hull(&body, 100000, 100000, good, &e), BILLIARD_ERROR_LIMIT, &e,
                 "entries");
    assert_fails(billiard_body_zonotope(&body, 2, 1, bad, good, &e), BILLIARD_ERROR_ARGUMENT, &e,
                 "centre");
    assert_null(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pivots_find_the_listed_facets),
        cmocka_unit_test(coplanar_points_share_a_facet),
        cmocka_unit_test(parallel_generators_add_no_facet),
        cmocka_unit_test(flat_bodies_keep_their_dimension),
        cmocka_unit_test(a_simplex_is_listed_in_any_dimension),
        cmocka_unit_test(a_zonotope_lies_about_its_centre),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
