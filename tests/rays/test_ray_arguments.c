/* Bad arguments, bad rays within a batch, and rays that never end. */
#include "body/makers.h"
#include <fenv.h>
#include <math.h>

static billiard_error error;
#define REFUSED(call, words) assert_fails(call, BILLIARD_ERROR_ARGUMENT, &error, words)

static void single_rays_are_checked(void **state)
{
    (void)state;
    billiard_body *body = cube(3, -1, 1);
    gsl_rng *rng = seeded_rng(1);
    double x[] = {0, 0, 0}, v[] = {1, 0, 0}, zero[3] = {0}, nan[] = {0, NAN, 0}, out[] = {2, 0, 0};
    billiard_hit hit;
    REFUSED(billiard_body_bounce(NULL, rng, x, v, &hit, NULL, &error), "body");
    REFUSED(billiard_body_bounce(body, NULL, x, v, &hit, NULL, &error), "rng");
    REFUSED(billiard_body_bounce(body, rng, NULL, v, &hit, NULL, &error), "x is NULL");
    REFUSED(billiard_body_bounce(body, rng, x, NULL, &hit, NULL, &error), "v is NULL");
    REFUSED(billiard_body_bounce(body, rng, x, v, NULL, NULL, &error), "hit");
    REFUSED(billiard_body_bounce(body, rng, v, v, &hit, NULL, &error), "different");
    REFUSED(billiard_body_bounce(body, rng, x, zero, &hit, NULL, &error), "zero");
    REFUSED(billiard_body_bounce(body, rng, nan, v, &hit, NULL, &error), "x[1]");
    assert_fails(billiard_body_bounce(body, rng, out, v, &hit, NULL, &error),
                 BILLIARD_ERROR_OUTSIDE, &error, "outside");
    assert_true(out[0] == 2 && v[0] == 1);
    REFUSED(billiard_body_enter(NULL, x, v, &hit, NULL, NULL, NULL, &error), "body");
    REFUSED(billiard_body_enter(body, x, v, NULL, NULL, NULL, NULL, &error), "entry");
    REFUSED(billiard_body_enter(body, x, nan, &hit, NULL, NULL, NULL, &error), "v[1]");
    assert_ok(billiard_body_enter(body, out, VECTOR(-1e-200, 0, 0), &hit, NULL, x, NULL, &error),
              &error);
    assert_close(hit.distance, 1e200, 1e186);
    assert_true(hit.facet == 1 && x[0] == 1);
    gsl_rng_free(rng);
    billiard_body_free(body);
}

static void placements_are_checked(void **state)
{
    (void)state;
    billiard_body *body = cube(2, -1, 1);
    billiard_workspace *workspace;
    bool inside;
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    assert_ok(
        billiard_workspace_place(workspace, VECTOR(0.6F, 0.8F, -0.8F, 0.6F), VECTOR(5, 0), &error),
        &error);
    REFUSED(billiard_workspace_place(NULL, NULL, NULL, &error), "workspace");
    REFUSED(billiard_workspace_place(workspace, VECTOR(1, 0, 0, 1.1), NULL, &error),
            "rows 1 and 1");
    REFUSED(billiard_workspace_place(workspace, VECTOR(1e300, 0, 0, 1), NULL, &error),
            "not a rotation");
    REFUSED(billiard_workspace_place(workspace, VECTOR(1, 0, NAN, 1), NULL, &error), "rotation[2]");
    REFUSED(billiard_workspace_place(workspace, NULL, VECTOR(0, INFINITY), &error),
            "translation[1]");
    assert_fails(billiard_workspace_place(workspace, NULL, VECTOR(0, 1e50), &error),
                 BILLIARD_ERROR_LIMIT, &error, "translation");
    assert_ok(billiard_body_contains(body, VECTOR(6.2, 0), &inside, workspace, &error), &error);
    assert_true(inside);
    assert_ok(billiard_workspace_place(workspace, NULL, NULL, &error), &error);
    assert_ok(billiard_body_contains(body, VECTOR(6.2, 0), &inside, workspace, &error), &error);
    assert_false(inside);
    billiard_workspace_free(workspace);
    billiard_body_free(body);
}

static void batches_are_checked(void **state)
{
    (void)state;
    billiard_body *body = cube(3, -1, 1);
    double x[3] = {0}, v[] = {1, 0, 0};
    bool inside;
    billiard_rays rays = {.size = sizeof rays, .count = 1};
    billiard_hits hits = {.size = sizeof hits};
    REFUSED(billiard_rays_contains(NULL, &rays, &inside, NULL, &error), "body");
    REFUSED(billiard_rays_contains(body, NULL, &inside, NULL, &error), "rays is NULL");
    REFUSED(billiard_rays_contains(body, &(billiard_rays){0}, &inside, NULL, &error), "rays.size");
    REFUSED(billiard_rays_contains(body, &rays, &inside, NULL, &error), "rays.x");
    rays.x = x;
    REFUSED(billiard_rays_contains(body, &rays, NULL, NULL, &error), "inside");
    REFUSED(billiard_rays_intersect(body, &rays, &hits, NULL, &error), "rays.v");
    rays.v = v;
    REFUSED(billiard_rays_intersect(body, &rays, NULL, NULL, &error), "hits");
    REFUSED(billiard_rays_enter(body, &rays, &(billiard_hits){0}, NULL, &error), "hits.size");
    REFUSED(billiard_rays_bounce(body, &rays, NULL, NULL, &error), "rays.particle");
    rays.particle = rays.bounces = &(uint64_t){0};
    REFUSED(billiard_rays_scatter(body, &rays, BILLIARD_COSINE, NULL, NULL, &error), "normals");
    REFUSED(billiard_rays_scatter(body, &rays, (billiard_law)4, v, NULL, &error), "law");
    REFUSED(billiard_rays_scatter(body, &rays, BILLIARD_COSINE, VECTOR(0, NAN, 0), NULL, &error),
            "ray 0: normal[1]");
    hits.point = x;
    REFUSED(billiard_rays_intersect(body, &rays, &hits, NULL, &error), "hits.point");
    hits = (billiard_hits){.size = sizeof hits, .exit_distance = x};
    REFUSED(billiard_rays_intersect(body, &rays, &hits, NULL, &error), "exit_distance");
    rays.stride = 3;
    REFUSED(billiard_rays_enter(body, &rays, &hits, NULL, &error), "bytes");
    rays = (billiard_rays){.size = sizeof rays};
    assert_ok(billiard_rays_bounce(body, &rays, NULL, NULL, &error), &error);
    billiard_body_free(body);
}

/* In the half-space x >= 0: a hit, a NaN, an origin outside, a ray that never ends, a short one. */
static void check_mixed_batch(size_t n)
{
    billiard_body *body = polytope(n, 1, VECTOR(-1, 0, 0), VECTOR(0));
    double x[15] = {0}, v[15] = {0}, distance[5];
    uint64_t particle[5] = {0, 1, 2, 3, 4}, bounces[5] = {0};
    billiard_status status[5];
    for (size_t i = 0; i < 5; i++) {
        x[i * n] = VECTOR(1, NAN, -1, 1, 1)[i];
        v[i * n] = VECTOR(-2, -1, -1, 1, -1e-100)[i];
    }
    billiard_rays rays = {.size = sizeof rays,
                          .count = 5,
                          .x = x,
                          .v = v,
                          .particle = particle,
                          .bounces = bounces,
                          .status = status};
    billiard_hits hits = {.size = sizeof hits, .distance = distance};
    feclearexcept(FE_ALL_EXCEPT);
    REFUSED(billiard_rays_bounce(body, &rays, &hits, NULL, &error),
            "2 of 5 rays failed, first ray 1: x[0]");
    assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
    const billiard_status expected[] = {BILLIARD_OK, BILLIARD_ERROR_ARGUMENT,
                                        BILLIARD_ERROR_OUTSIDE, BILLIARD_OK, BILLIARD_OK};
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(status[i], expected[i]);
        assert_int_equal(bounces[i], i % 4 == 0);
        assert_close(distance[i], VECTOR(0.5, INFINITY, INFINITY, INFINITY, 1e100)[i],
                     i == 4 ? 1e85 : 0);
    }
    assert_true(x[0] == 0 && v[0] > 0 && x[4 * n] == 0 && v[4 * n] > 0);
    assert_true(isnan(x[n]) && x[2 * n] == -1 && v[2 * n] == -1 && x[3 * n] == 1 && v[3 * n] == 1);
    billiard_body_free(body);
}

static void a_bad_ray_stops_no_other(void **state)
{
    (void)state;
    check_mixed_batch(2);
    check_mixed_batch(3);
}

static void an_empty_body_says_so(void **state)
{
    (void)state;
    billiard_body *body = polytope(3, 2, VECTOR(1, 0, 0, -1, 0, 0), VECTOR(-1, -1));
    double x[3] = {0}, v[] = {1, 0, 0};
    bool inside = true;
    billiard_rays rays = {.size = sizeof rays, .count = 1, .x = x, .v = v};
    assert_ok(billiard_rays_contains(body, &rays, &inside, NULL, &error), &error);
    assert_false(inside);
    assert_fails(billiard_rays_enter(body, &rays, &(billiard_hits){.size = sizeof(billiard_hits)},
                                     NULL, &error),
                 BILLIARD_ERROR_EMPTY, &error, "empty");
    billiard_body_free(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_rays_are_checked), cmocka_unit_test(placements_are_checked),
        cmocka_unit_test(batches_are_checked),     cmocka_unit_test(a_bad_ray_stops_no_other),
        cmocka_unit_test(an_empty_body_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
