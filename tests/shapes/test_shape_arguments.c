/* Bad arguments to the constructors of cones and meshes, and to the calls of exact.h. */
#include "body/makers.h"
#include <math.h>

static billiard_error error;

#define REFUSED(call, words) assert_fails(call, BILLIARD_ERROR_ARGUMENT, &error, words)

static void cones_refuse_bad_sizes(void **state)
{
    (void)state;
    billiard_body *body;
    REFUSED(billiard_body_cone(NULL, 3, 1, 0, 1, &error), "body");
    REFUSED(billiard_body_cone(&body, 1, 1, 0, 1, &error), "two or more");
    REFUSED(billiard_body_cone(&body, 3, 0, 0, 1, &error), "lower_radius");
    REFUSED(billiard_body_cone(&body, 3, 1, -1, 1, &error), "upper_radius");
    REFUSED(billiard_body_cone(&body, 3, NAN, 0, 1, &error), "lower_radius");
    REFUSED(billiard_body_cone(&body, 3, 1, 0, INFINITY, &error), "length");
    assert_fails(billiard_body_cone(&body, 3, 1e60, 0, 1, &error), BILLIARD_ERROR_LIMIT, &error,
                 "lower_radius");
    assert_null(body);
}

static void meshes_refuse_bad_arrays(void **state)
{
    (void)state;
    billiard_body *body;
    double vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    size_t triangles[] = {0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 4};
    billiard_mesh mesh = {.size = sizeof mesh, .vertex_count = 4};
    REFUSED(billiard_body_mesh(NULL, &mesh, &error), "body");
    REFUSED(billiard_body_mesh(&body, NULL, &error), "mesh");
    REFUSED(billiard_body_mesh(&body, &(billiard_mesh){0}, &error), "size");
    REFUSED(billiard_body_mesh(&body, &mesh, &error), "triangle_count");
    mesh.triangle_count = BILLIARD_MAX_ROWS + 1;
    assert_fails(billiard_body_mesh(&body, &mesh, &error), BILLIARD_ERROR_LIMIT, &error,
                 "triangle_count");
    mesh.triangle_count = 4;
    REFUSED(billiard_body_mesh(&body, &mesh, &error), "vertices");
    mesh.vertices = vertices;
    REFUSED(billiard_body_mesh(&body, &mesh, &error), "three times");
    mesh.triangles = triangles;
    REFUSED(billiard_body_mesh(&body, &mesh, &error), "triangles[11] is 4");
    triangles[11] = 3;
    vertices[11] = NAN;
    REFUSED(billiard_body_mesh(&body, &mesh, &error), "vertices[11]");
    vertices[11] = 0;
    REFUSED(billiard_body_mesh(&body, &mesh, &error), "no volume");
    vertices[11] = 1e60;
    assert_fails(billiard_body_mesh(&body, &mesh, &error), BILLIARD_ERROR_LIMIT, &error,
                 "coordinates");
    mesh.vertices = VECTOR(1, 0, 0, 0, 1, 0, 0, 0, 1, 2, -1, 0);
    REFUSED(billiard_body_mesh(&body, &mesh, &error), "no volume");
    assert_null(body);
}

static void measures_say_what_is_missing(void **state)
{
    (void)state;
    double value, areas[2];
    billiard_body *bodies[] = {cube(2, 0, INFINITY), cube(2, 1, 1), lp_ball(3, NULL, 1, 3),
                               ball(1000, NULL, 1), lp_ball(2, NULL, 1, 1)};
    REFUSED(billiard_exact_measures(NULL, &value, NULL, NULL, &error), "body");
    assert_fails(billiard_exact_measures(bodies[0], &value, NULL, NULL, &error),
                 BILLIARD_ERROR_UNBOUNDED, &error, "");
    assert_fails(billiard_exact_measures(bodies[1], &value, NULL, NULL, &error),
                 BILLIARD_ERROR_UNSUPPORTED, &error, "single point");
    assert_ok(billiard_exact_measures(bodies[2], &value, NULL, NULL, &error), &error);
    assert_fails(billiard_exact_measures(bodies[2], NULL, NULL, areas, &error),
                 BILLIARD_ERROR_UNSUPPORTED, &error, "area by faces");
    assert_fails(billiard_exact_measures(bodies[3], &value, NULL, NULL, &error),
                 BILLIARD_ERROR_LIMIT, &error, "logarithm");
    assert_ok(billiard_exact_measures(bodies[4], NULL, NULL, areas, &error), &error);
    assert_close(areas[0], 4 * M_SQRT2, 1e-14);
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        billiard_body_free(bodies[i]);
    }
}

static void draws_refuse_bad_arguments(void **state)
{
    (void)state;
    double x[3];
    gsl_rng *rng = seeded_rng(1);
    billiard_sampler *sampler;
    billiard_options options = {.size = sizeof options, .walk = BILLIARD_INDEPENDENT_DRAWS};
    billiard_body *cone = frustum(3, 1, 0, 1), *rounded = lp_ball(3, NULL, 1, 3),
                  *point = cube(3, 1, 1);
    REFUSED(billiard_body_draw(NULL, BILLIARD_INTERIOR, rng, x, NULL, NULL, &error), "body");
    REFUSED(billiard_body_draw(cone, (billiard_domain)2, rng, x, NULL, NULL, &error), "domain");
    REFUSED(billiard_body_draw(cone, BILLIARD_INTERIOR, NULL, x, NULL, NULL, &error), "rng");
    REFUSED(billiard_body_draw(cone, BILLIARD_INTERIOR, rng, NULL, NULL, NULL, &error), "point");
    REFUSED(billiard_body_draw(cone, BILLIARD_BOUNDARY, rng, x, NULL, x, &error), "different");
    assert_fails(billiard_body_draw(rounded, BILLIARD_INTERIOR, rng, x, NULL, NULL, &error),
                 BILLIARD_ERROR_UNSUPPORTED, &error, "no formula");
    assert_fails(billiard_sampler_new(&sampler, rounded, BILLIARD_INTERIOR, &options, &error),
                 BILLIARD_ERROR_UNSUPPORTED, &error, "independent");
    assert_fails(billiard_body_draw(point, BILLIARD_BOUNDARY, rng, x, NULL, NULL, &error),
                 BILLIARD_ERROR_UNSUPPORTED, &error, "no boundary");
    assert_ok(billiard_body_draw(point, BILLIARD_INTERIOR, rng, x, NULL, NULL, &error), &error);
    assert_close(x[2], 1, 0);

    billiard_emitter *emitter;
    REFUSED(billiard_emitter_new(NULL, cone, 1, (size_t[]){0}, &error), "emitter");
    REFUSED(billiard_emitter_new(&emitter, NULL, 1, (size_t[]){0}, &error), "body");
    REFUSED(billiard_emitter_new(&emitter, cone, 0, (size_t[]){0}, &error), "count");
    REFUSED(billiard_emitter_new(&emitter, cone, 1, NULL, &error), "facets");
    REFUSED(billiard_emitter_new(&emitter, cone, 1, (size_t[]){3}, &error), "no facet 3");
    assert_fails(billiard_emitter_new(&emitter, cone, 1, (size_t[]){2}, &error),
                 BILLIARD_ERROR_EMPTY, &error, "area");
    assert_null(emitter);
    REFUSED(billiard_emitter_draw(NULL, rng, x, NULL, NULL, &error), "emitter");
    billiard_emitter_free(NULL);
    billiard_body_free(cone);
    billiard_body_free(rounded);
    billiard_body_free(point);
    gsl_rng_free(rng);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(cones_refuse_bad_sizes),
                                       cmocka_unit_test(meshes_refuse_bad_arrays),
                                       cmocka_unit_test(measures_say_what_is_missing),
                                       cmocka_unit_test(draws_refuse_bad_arguments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
