/* Bounces against exact laws, and the kernels of each instruction set against each other. */
#include "body/body.h"
#include "body/makers.h"
#include "kernel/kernels.h"
#include "kernel/ray_kernels.h"
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#define RAYS 20000
#define WIDEST 6

static double x[RAYS * WIDEST], v[RAYS * WIDEST], normals[RAYS * WIDEST], lengths[RAYS];
static size_t facets[RAYS];
static uint64_t particles[RAYS], bounces[RAYS];
static billiard_error error;

static billiard_rays rays_from_origin(size_t n)
{
    memset(x, 0, sizeof x);
    for (size_t i = 0; i < RAYS; i++) {
        particles[i] = (uint64_t)i << (i % 2 * 32); /* Both halves of the number count. */
        bounces[i] = 0;
        for (size_t j = 0; j < n; j++) {
            v[i * n + j] = normals[i * n + j] = 1 + (double)j;
        }
    }
    return (billiard_rays){.size = sizeof(billiard_rays),
                           .count = RAYS,
                           .x = x,
                           .v = v,
                           .particle = particles,
                           .bounces = bounces,
                           .seed = 1};
}

/* In the long run each face is hit in proportion to its area, and by Cauchy's formula the mean
 * chord is `cauchy` times the volume over the area. The uniform law gives another mean. */
static void check_equilibrium(billiard_body *body, const double *areas, size_t faces,
                              double cauchy_volume)
{
    size_t n = billiard_body_variables(body);
    double chord = 0;
    for (size_t k = 0; k < faces; k++) {
        chord += areas[k] / cauchy_volume;
    }
    billiard_workspace *workspace;
    billiard_rays rays = rays_from_origin(n);
    billiard_hits hits = {
        .size = sizeof hits, .distance = lengths, .facet = facets, .normal = normals};
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    rays.count = n == 3 ? RAYS : RAYS / 2;
    for (int step = 0; step < 25; step++) {
        assert_ok(billiard_rays_bounce(body, &rays, &hits, workspace, &error), &error);
    }
    assert_passes(check_shares(facets, rays.count, 1, areas, faces));
    assert_passes(check_mean(lengths, 1, rays.count, 1, 1 / chord));
    assert_ok(billiard_rays_scatter(body, &rays, BILLIARD_UNIFORM, normals, workspace, &error),
              &error);
    assert_ok(billiard_rays_bounce(body, &rays, &hits, workspace, &error), &error);
    assert_caught(check_mean(lengths, 1, rays.count, 1, 1 / chord));

    gsl_rng *rng = seeded_rng(1);
    for (size_t i = 0; i < RAYS; i++) {
        billiard_hit hit;
        assert_ok(billiard_body_bounce(body, rng, x, v, &hit, workspace, &error), &error);
        facets[i] = hit.facet;
        lengths[i] = hit.distance;
    }
    assert_passes(check_shares(facets, RAYS, 1, areas, faces));
    assert_passes(check_mean(lengths, 1, RAYS, 1, 1 / chord));
    gsl_rng_free(rng);
    billiard_workspace_free(workspace);
    billiard_body_free(body);
}

static void bounces_reach_equilibrium(void **state)
{
    (void)state;
    check_equilibrium(box(3, VECTOR(0, 0, 0), VECTOR(1, 2, 3)), VECTOR(6, 6, 3, 3, 2, 2), 6, 4 * 6);
    check_equilibrium(ball(3, NULL, 3), VECTOR(36), 1, 4 * 36);
    check_equilibrium(cylinder(3, 1, 3), VECTOR(6, 1, 1), 3, 4 * 3);
    check_equilibrium(capsule(3, 1, 3), VECTOR(6, 2, 2), 3, 4 * (3 + 4.0 / 3));
    check_equilibrium(simplex(3), VECTOR(1, 1, 1, sqrt(3)), 4, 4.0 / 3);
    check_equilibrium(intersection(ball(3, NULL, 1), polytope(3, 1, VECTOR(1, 2, 2), VECTOR(0))),
                      VECTOR(2, 1), 2, 4 * 2.0 / 3);
    check_equilibrium(box(2, VECTOR(0, 0), VECTOR(1, 2)), VECTOR(2, 2, 1, 1), 4, M_PI * 2);
    check_equilibrium(cube(4, -1, 1), VECTOR(8, 8, 8, 8, 8, 8, 8, 8), 8, 1.5 * M_PI * 16);
}

static double identity(double value, const void *data) { return (void)data, value; }

/* From one face of a cube, the view factor of the opposite one is 0.199824895698387. */
static void a_cube_has_its_view_factors(void **state)
{
    (void)state;
    const double opposite = 0.199824895698387;
    const double side = (1 - opposite) / 4;
    billiard_body *body = cube(3, 0, 1);
    billiard_rays rays = rays_from_origin(3);
    billiard_hits hits = {.size = sizeof hits, .facet = facets};
    gsl_rng *rng = seeded_rng(1);
    for (size_t i = 0; i < RAYS; i++) {
        x[3 * i + 1] = gsl_rng_uniform(rng);
        x[3 * i + 2] = gsl_rng_uniform(rng);
        normals[3 * i + 1] = normals[3 * i + 2] = 0;
    }
    assert_ok(billiard_rays_scatter(body, &rays, BILLIARD_COSINE, normals, NULL, &error), &error);
    assert_ok(billiard_rays_intersect(body, &rays, &hits, NULL, &error), &error);
    assert_passes(check_shares(facets, RAYS, 1, VECTOR(0, opposite, side, side, side, side), 6));
    assert_ok(billiard_rays_scatter(body, &rays, BILLIARD_UNIFORM, normals, NULL, &error), &error);
    assert_ok(billiard_rays_intersect(body, &rays, &hits, NULL, &error), &error);
    assert_caught(check_shares(facets, RAYS, 1, VECTOR(0, opposite, side, side, side, side), 6));
    gsl_rng_free(rng);
    billiard_body_free(body);
}

static void each_law_has_its_cosines(void **state)
{
    (void)state;
    billiard_body *body = cube(3, 0, 1);
    for (int law = BILLIARD_COSINE; law <= BILLIARD_UNIFORM_TWO_SIDED; law++) {
        billiard_rays rays = rays_from_origin(3);
        assert_ok(billiard_rays_scatter(body, &rays, (billiard_law)law, normals, NULL, &error),
                  &error);
        for (size_t i = 0; i < RAYS; i++) {
            double cosine = bl_dot(3, v + 3 * i, normals) / sqrt(14);
            double uniform = law == BILLIARD_COSINE || law == BILLIARD_COSINE_TWO_SIDED
                                 ? cosine * fabs(cosine)
                                 : cosine;
            lengths[i] = law >= BILLIARD_COSINE_TWO_SIDED ? (1 + uniform) / 2 : uniform;
            assert_close(bl_length(3, v + 3 * i), 1, 1e-14);
        }
        assert_passes(check_cdf(lengths, 1, RAYS, identity, NULL));
    }
    billiard_body_free(body);
}

/* From a point at the height h above a sphere's centre, it fills (r / h)^2 of the view. */
static void an_obstacle_has_its_view_factor(void **state)
{
    (void)state;
    billiard_body *body = ball(3, NULL, 1);
    billiard_workspace *workspace;
    billiard_rays rays = rays_from_origin(3);
    billiard_hits hits = {.size = sizeof hits, .facet = facets};
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    assert_ok(billiard_workspace_place(workspace, NULL, VECTOR(1, 2, 3), &error), &error);
    assert_ok(billiard_rays_scatter(body, &rays, BILLIARD_COSINE, normals, workspace, &error),
              &error);
    assert_ok(billiard_rays_enter(body, &rays, &hits, workspace, &error), &error);
    for (size_t i = 0; i < RAYS; i++) {
        facets[i] = facets[i] == BILLIARD_NO_FACET;
    }
    assert_passes(check_shares(facets, RAYS, 1, VECTOR(1, 13), 2));
    billiard_workspace_free(workspace);
    billiard_body_free(body);
}

/* Thousands of variables: the rows stay sparse, and nothing is rounded. */
static void a_huge_polytope_is_not_rounded(void **state)
{
    (void)state;
    const size_t order = 60, n = order * order;
    billiard_body *body;
    billiard_workspace *workspace;
    gsl_rng *rng = seeded_rng(1);
    assert_ok(billiard_body_birkhoff(&body, order, &error), &error);
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    for (size_t j = 0; j < n; j++) {
        x[j] = 1 / (double)order;
        v[j] = (j == 0) + (j == order + 1) - (j == 1) - (j == order);
    }
    for (int step = 0; step < 30; step++) {
        billiard_hit hit;
        double sum = 0;
        size_t zeros = 0;
        for (size_t j = 0; step % 2 == 1 && j < n; j++) {
            x[j] = (float)x[j];
        }
        assert_ok(billiard_body_bounce(body, rng, x, v, &hit, workspace, &error), &error);
        for (size_t j = 0; j < n; j++) {
            assert_true(x[j] >= 0);
            zeros += x[j] == 0;
            sum += j % order == 7 ? x[j] : 0;
        }
        assert_close(sum, 1, 1e-13);
        assert_true(zeros > 0 || hit.distance < 1e-12);
    }
    assert_null(body->frame.origin);
    billiard_workspace_free(workspace);
    billiard_body_free(body);
    gsl_rng_free(rng);
}

static void run_variant(const bl_ray_kernels *kernels, const bl_analytic *analytic, int task,
                        bl_packet *packet)
{
    memset(packet, 0, sizeof *packet);
    packet->count = BL_PACKET;
    kernels->gather((const char *)x, 3 * sizeof *x, BL_PACKET - 3, packet->x);
    kernels->gather((const char *)v, 3 * sizeof *v, BL_PACKET - 3, packet->v);
    assert_int_equal(kernels->screen(packet), 1 << 9);
    (task == 0   ? kernels->leave_packet
     : task == 1 ? kernels->enter_packet
                 : kernels->contains_packet)(analytic, packet);
    kernels->scatter((bl_spatial_law){.cosine = true}, 1, particles, bounces, packet);
    kernels->spread(packet->v, UINT64_MAX - 4, (char *)normals, 3 * sizeof *normals);
    for (size_t k = 0; k < 3 * BL_PACKET; k++) {
        assert_true(k / 3 == 2 || normals[k] == packet->v[k % 3][k / 3]);
    }
}

static void instruction_sets_agree(void **state)
{
    (void)state;
    static bl_packet packets[2];
    billiard_body *body = intersection(capsule(3, 1, 1), cube(3, -0.9, 1.3));
    gsl_rng *rng = seeded_rng(1);
    rays_from_origin(3);
    for (size_t k = 0; k < 3 * BL_PACKET; k++) {
        x[k] = gsl_ran_flat(rng, -1.2, 1.2);
        v[k] = k == 3 * 9 ? NAN : gsl_ran_ugaussian(rng);
    }
    for (size_t rank = 0; bl_kernel_variant(rank) != NULL; rank++) {
        for (int task = 0; task < 3; task++) {
            size_t decided = 0;
            run_variant(bl_kernel_variant(0)->rays, body->analytic, task, &packets[0]);
            run_variant(bl_kernel_variant(rank)->rays, body->analytic, task, &packets[1]);
            for (size_t i = 0; i < BL_PACKET; i++) {
                double distance = packets[0].distance[i];
                assert_close(packets[1].distance[i], distance, 1e-12);
                for (size_t j = 0; distance > 0 && !isinf(distance) && j < 3; j++) {
                    assert_close(packets[1].v[j][i], packets[0].v[j][i], 1e-12);
                }
                decided += distance >= 0;
            }
            assert_true(decided > BL_PACKET / 4);
        }
    }
    gsl_rng_free(rng);
    billiard_body_free(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounces_reach_equilibrium),
        cmocka_unit_test(a_cube_has_its_view_factors),
        cmocka_unit_test(each_law_has_its_cosines),
        cmocka_unit_test(an_obstacle_has_its_view_factor),
        cmocka_unit_test(a_huge_polytope_is_not_rounded),
        cmocka_unit_test(instruction_sets_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
