/* No point breaks a bound or a flat face, and a point on a bound equals it, by any route. */
#include "body/makers.h"
#include <math.h>
#include <string.h>

#define POINTS 600

/* A body of three variables in which `row` . x >= `side`. */
typedef struct example {
    const char *name;
    billiard_body *(*make)(void);
    double row[3], side;
} example;

#define MAKER(name, body)                                                                          \
    static billiard_body *name(void) { return body; }
#define IDENTITY VECTOR(1, 0, 0, 0, 1, 0, 0, 0, 1)

MAKER(plain_cube, cube(3, -1, 1))
MAKER(octant, intersection(cube(3, 0, INFINITY), ball(3, NULL, 1)))
MAKER(plain_tube, cylinder(3, 0.3, 1.4))
MAKER(moved_tube, affine(plain_tube(), 3, IDENTITY, VECTOR(0.7, 0.1, 0.2)))
MAKER(turned_tube,
      affine(plain_tube(), 3, VECTOR(0, 0.6, 0.8, 0, -0.8, 0.6, -3, 0, 0), VECTOR(0, 0, 3 * 0.7)))
MAKER(product_tube, product(ball(2, NULL, 1), cube(1, 0.1, 7)))
MAKER(scaled_cube, affine(plain_cube(), 3, VECTOR(0, 0.1, 0, 1, 0, 1, 1, 0, -1), VECTOR(0.1, 0, 0)))
MAKER(sliced_octant, slice(octant(), 1, VECTOR(1, 2, 3), VECTOR(1)))
MAKER(tied_cube, slice(cube(3, 0, 1), 1, VECTOR(3, -7, 0), VECTOR(0)))
MAKER(half_ball, intersection(ball(3, NULL, 1), polytope(3, 1, VECTOR(-3, -1, 7), VECTOR(0.3))))
MAKER(funnel, affine(frustum(3, 0.2, 1, 1.4), 3, IDENTITY, VECTOR(0.7, 0, 0)))
MAKER(tetrahedron, simplex(3))

static billiard_body *pyramid(void)
{
    RETURN_BODY(billiard_body_hull, 3, 5,
                VECTOR(0, 0, 0, 1.3, 0.1, 0, 0.9, 1.7, 0, -0.1, 1, 0, 0.3, 0.4, 0.7));
}

static billiard_body *wedge(void)
{
    const size_t triangles[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    billiard_mesh mesh = {.size = sizeof mesh,
                          .vertex_count = 4,
                          .vertices = VECTOR(0, 0, 0, 0.75, 0, 0, 0, 0.75, 0, 0, 0, 0.75),
                          .triangle_count = 4,
                          .triangles = triangles};
    RETURN_BODY(billiard_body_mesh, &mesh);
}

MAKER(moved_wedge, affine(intersection(wedge(), cube(3, -1, 0.5)), 3, IDENTITY, VECTOR(0, 0, 0.1)))

static const example examples[] = {
    {"cube", plain_cube, {1, 0, 0}, -1},
    {"octant", octant, {0, 1, 0}, 0},
    {"tube", plain_tube, {-1, 0, 0}, -0.7},
    {"moved tube", moved_tube, {1, 0, 0}, 0},
    {"turned tube", turned_tube, {0, 0, 1}, 0},
    {"disc times segment", product_tube, {0, 0, 1}, 0.1},
    {"image of a cube", scaled_cube, {1, 0, 0}, 0},
    {"slice of an octant", sliced_octant, {1, 0, 0}, 0},
    {"cube with tied variables", tied_cube, {0, 1, 0}, 0},
    {"hull", pyramid, {0, 0, 1}, 0},
    {"ball with an oblique face", half_ball, {3, 1, -7}, -0.3},
    {"cone", funnel, {1, 0, 0}, 0},
    {"mesh with a level floor", wedge, {0, 0, 1}, 0},
    {"image of a cut mesh", moved_wedge, {0, 0, 1}, 0.1},
    {"simplex", tetrahedron, {-1, -1, -1}, -1},
};

typedef struct tally {
    const example *of;
    size_t on_face, beyond, inexact;
} tally;

static double slack_of(const example *of, const double *x)
{
    return of->row[0] * x[0] + of->row[1] * x[1] + of->row[2] * x[2] - of->side;
}

static void count_point(tally *seen, const double *x)
{
    const double *row = seen->of->row;
    double slack = slack_of(seen->of, x);
    bool is_bound = (row[0] != 0) + (row[1] != 0) + (row[2] != 0) == 1;
    seen->beyond += slack < 0;
    seen->on_face += slack < 1e-9;
    seen->inexact += is_bound && slack > 0 && slack < 1e-9;
}

static void assert_clean(const tally *seen)
{
    assert_true(seen->on_face > 0);
    assert_int_equal(seen->beyond, 0);
    assert_int_equal(seen->inexact, 0);
}

static void ray_hits(void **state)
{
    tally seen = {.of = *state};
    billiard_body *body = seen.of->make();
    billiard_error error;
    billiard_info info;
    billiard_workspace *workspace;
    gsl_rng *rng = seeded_rng(1);
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    assert_ok(billiard_body_info(body, &info, &error), &error);
    double x[3], v[3], normal[9];
    memcpy(x, info.interior_point, sizeof x);
    assert_ok(billiard_body_basis(body, normal, &error), &error); /* Any row will do. */
    for (size_t i = 0; i < POINTS; i++) {
        billiard_hit hit;
        assert_ok(billiard_body_direction(body, rng, BILLIARD_COSINE, normal, v, &error), &error);
        assert_ok(billiard_body_intersect(body, x, v, &hit, x, workspace, &error), &error);
        assert_ok(billiard_body_normal(body, x, hit.facet, normal, workspace, &error), &error);
        count_point(&seen, x);
    }
    assert_clean(&seen);
    billiard_workspace_free(workspace);
    billiard_body_free(body);
    gsl_rng_free(rng);
}

static void batches_and_entries(void **state)
{
    static double x[POINTS][3], v[POINTS][3], normals[POINTS][3], points[POINTS][3];
    static uint64_t particles[POINTS], bounces[POINTS];
    tally seen[2] = {{.of = *state}, {.of = *state}};
    billiard_body *body = seen->of->make();
    billiard_error error;
    billiard_info info;
    billiard_workspace *workspace;
    double basis[9];
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    assert_ok(billiard_body_info(body, &info, &error), &error);
    assert_ok(billiard_body_basis(body, basis, &error), &error);
    for (size_t i = 0; i < POINTS; i++) {
        memcpy(x[i], info.interior_point, sizeof x[i]);
        memcpy(normals[i], basis, sizeof normals[i]);
        particles[i] = i;
    }
    billiard_rays rays = {.size = sizeof rays,
                          .count = POINTS,
                          .x = *x,
                          .v = *v,
                          .particle = particles,
                          .bounces = bounces};
    billiard_hits hits = {.size = sizeof hits, .point = *points};
    assert_ok(
        billiard_rays_scatter(body, &rays, BILLIARD_UNIFORM_TWO_SIDED, *normals, workspace, &error),
        &error);
    assert_ok(billiard_rays_bounce(body, &rays, NULL, workspace, &error), &error);
    for (size_t i = 0; i < POINTS; i++) {
        count_point(&seen[0], x[i]);
        for (size_t j = 0; j < 3; j++) {
            x[i][j] -= 3 * v[i][j];
        }
    }
    assert_ok(billiard_rays_enter(body, &rays, &hits, workspace, &error), &error);
    for (size_t i = 0; i < POINTS; i++) {
        count_point(&seen[1], points[i]);
    }
    assert_clean(&seen[0]);
    assert_clean(&seen[1]);
    billiard_workspace_free(workspace);
    billiard_body_free(body);
}

static void check_sampler(const example *of, const billiard_body *body, billiard_walk walk)
{
    static double points[POINTS][3];
    tally seen = {.of = of};
    billiard_error error;
    billiard_sampler *sampler;
    billiard_options options = {.size = sizeof options, .seed = 1, .threads = 1, .walk = walk};
    assert_ok(billiard_sampler_new(&sampler, body, BILLIARD_BOUNDARY, &options, &error), &error);
    assert_ok(billiard_sampler_draw(sampler, POINTS, *points, &error), &error);
    for (size_t i = 0; i < POINTS; i++) {
        count_point(&seen, points[i]);
    }
    assert_clean(&seen);
    billiard_sampler_free(sampler);
}

static void chains_and_samplers(void **state)
{
    tally seen = {.of = *state};
    billiard_body *body = seen.of->make();
    billiard_error error;
    billiard_chain *chain;
    gsl_rng *rng = seeded_rng(1);
    assert_ok(billiard_chain_new(&chain, body, BILLIARD_STOCHASTIC_BILLIARD, NULL, &error), &error);
    for (size_t i = 0; i < POINTS; i++) {
        assert_ok(billiard_chain_step(chain, rng, &error), &error);
        count_point(&seen, billiard_chain_point(chain));
    }
    assert_clean(&seen);
    check_sampler(seen.of, body, (billiard_walk)0);
    check_sampler(seen.of, body, BILLIARD_STOCHASTIC_BILLIARD);
    billiard_chain_free(chain);
    billiard_body_free(body);
    gsl_rng_free(rng);
}

static int root_of_slack(void *data, const double *x, double *value)
{
    tally *seen = data;
    count_point(seen, x);
    *value = sqrt(slack_of(seen->of, x));
    return 0;
}

static void callbacks(void **state)
{
    tally seen = {.of = *state};
    billiard_body *body = seen.of->make();
    billiard_error error;
    billiard_estimate mean;
    billiard_options options = {.size = sizeof options, .seed = 1, .threads = 1};
    assert_ok(
        billiard_mean(body, BILLIARD_BOUNDARY, root_of_slack, &seen, 0.05, &options, &mean, &error),
        &error);
    assert_clean(&seen);

    billiard_sampler *sampler;
    billiard_density density = {
        .size = sizeof density, .log_density = root_of_slack, .data = &seen};
    options.density = &density;
    assert_ok(billiard_sampler_new(&sampler, body, BILLIARD_BOUNDARY, &options, &error), &error);
    assert_int_equal(seen.beyond, 0);
    billiard_sampler_free(sampler);
    billiard_body_free(body);
}

static int run_on_examples(CMUnitTestFunction test)
{
    struct CMUnitTest tests[COUNT_OF(examples)];
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        tests[i] = (struct CMUnitTest){examples[i].name, test, NULL, NULL, (void *)&examples[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(void)
{
    return run_on_examples(ray_hits) + run_on_examples(batches_and_entries) +
           run_on_examples(chains_and_samplers) + run_on_examples(callbacks);
}
