/* Meshes against their own triangles, with floating-point traps on. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for feenableexcept(). */
#include "body/body.h"
#include "body/mesh/mesh_shape.h"
#include "kernel/kernels.h"
#include "meshes.h"
#include "support.h"
#include <fenv.h>
#include <gsl/gsl_randist.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static billiard_error error;

/* How far x is from the triangle's plane, or beyond one of its edges. */
static double distance_from(const soup *mesh, size_t triangle, const double *x)
{
    double normal[3];
    area_normal(mesh, triangle, (const double[]){0, 0, 0}, normal);
    bl_normalise(3, normal);
    double worst = 0;
    for (size_t k = 0; k < 3; k++) {
        bl_xyz from = bl_xyz_load(mesh->corners[triangle][k]);
        bl_xyz edge = bl_xyz_minus(bl_xyz_load(mesh->corners[triangle][(k + 1) % 3]), from);
        bl_xyz third = bl_xyz_minus(bl_xyz_load(mesh->corners[triangle][(k + 2) % 3]), from);
        bl_xyz across = bl_xyz_cross(edge, bl_xyz_load(normal));
        bl_xyz offset = bl_xyz_minus(bl_xyz_load(x), from);
        double beyond = bl_xyz_dot(across, offset) / bl_xyz_length(across);
        worst = fmax(worst, bl_xyz_dot(across, third) > 0 ? -beyond : beyond);
        worst = fmax(worst, fabs(bl_xyz_dot(bl_xyz_load(normal), offset)));
    }
    return worst;
}

/* Cosine bounces, rays that graze, and rays aimed at a vertex or at the middle of an edge. */
static void choose_ray(const soup *mesh, gsl_rng *rng, size_t step, const double *x,
                       const double *normal, double *v)
{
    assert_ok(billiard_cosine_direction(rng, 3, normal, v, &error), &error);
    if (step % 8 == 3) {
        bl_along(3, v, pow(10, -18 * gsl_rng_uniform(rng)) - bl_dot(3, v, normal), normal, v);
    } else if (step % 8 > 5) {
        double(*corners)[3] = mesh->corners[gsl_rng_uniform_int(rng, mesh->count)];
        for (size_t j = 0; j < 3; j++) {
            v[j] = (corners[0][j] + corners[step % 2][j]) / 2 - x[j] + 1e-18;
        }
    }
}

/* Every kernel gives what single rays do, and leaves few ordinary rays undecided. */
static void check_packet(const billiard_body *body, bl_packet *packet)
{
    const bl_triangles *tables = &bl_as_mesh(body->shape)->tables;
    for (size_t rank = 0; bl_kernel_variant(rank) != NULL; rank++) {
        size_t undecided = 0;
        bl_kernel_variant(rank)->mesh_contains(tables, packet);
        for (size_t r = 0; r < packet->count; r++) {
            assert_true(packet->distance[r] == (r > 0) || packet->distance[r] == BL_UNDECIDED);
        }
        bl_kernel_variant(rank)->mesh_cast(tables, packet);
        assert_true(packet->distance[0] == BL_UNDECIDED);
        for (size_t r = 1; r < packet->count; r++) {
            double x[3], v[3], point[3], normal[3];
            billiard_hit hit;
            for (size_t j = 0; j < 3; j++) {
                x[j] = packet->x[j][r];
                v[j] = packet->v[j][r];
            }
            assert_ok(billiard_body_intersect(body, x, v, &hit, point, NULL, &error), &error);
            assert_ok(billiard_body_normal(body, point, hit.facet, normal, NULL, &error), &error);
            if (packet->distance[r] == BL_UNDECIDED) {
                undecided += r % 8 < 3 && hit.distance > 1e-9;
                continue;
            }
            for (size_t j = 0; j < 3 && r % 8 < 3; j++) {
                assert_int_equal(packet->facet[r], hit.facet);
                assert_close(packet->point[j][r], point[j], 1e-9);
                assert_close(packet->normal[j][r], normal[j], 0);
            }
        }
        assert_in_range(undecided, 0, packet->count / 16);
    }
}

/* A particle stays on the triangles whose numbers it is given. Frees the mesh. */
static void check_flight(soup mesh, double tolerance)
{
    static bl_packet packet = {.count = BL_PACKET};
    billiard_body *body;
    billiard_info info;
    assert_ok(soup_body(&body, &mesh, &error), &error);
    assert_ok(billiard_body_info(body, &info, &error), &error);
    assert_int_equal(info.facet_numbers, mesh.count);
    gsl_rng *rng = seeded_rng(3);
    double x[3], v[3], normal[3] = {1, 0, 0};
    memcpy(x, info.interior_point, sizeof x);
    for (size_t step = 0; step < 100 * BL_PACKET; step++) {
        billiard_hit hit;
        bool inside;
        choose_ray(&mesh, rng, step, x, normal, v);
        for (size_t j = 0; j < 3; j++) {
            double outward =
                step % BL_PACKET == 0 ? x[j] - info.interior_point[j] + (step == 0) * 9 : 0;
            packet.x[j][step % BL_PACKET] = x[j] + (step == 0 ? 1 : 0.01) * outward;
            packet.v[j][step % BL_PACKET] = v[j];
        }
        assert_ok(billiard_body_intersect(body, x, v, &hit, x, NULL, &error), &error);
        assert_ok(billiard_body_normal(body, x, hit.facet, normal, NULL, &error), &error);
        assert_ok(billiard_body_contains(body, x, &inside, NULL, &error), &error);
        assert_true(inside);
        assert_close(distance_from(&mesh, hit.facet, x), 0, tolerance);
        if ((step + 1) % (4 * BL_PACKET) == 0) {
            check_packet(body, &packet);
        }
    }
    gsl_rng_free(rng);
    billiard_body_free(body);
    free(mesh.corners);
}

static soup rounded(soup mesh, double shift, void (*round_off)(soup *))
{
    turn_soup(&mesh, shift);
    round_off(&mesh);
    return mesh;
}

static void exact_meshes_hold_particles(void **state)
{
    (void)state;
    check_flight(geodesic_sphere(1), 1e-11);
    check_flight(geodesic_sphere(12), 1e-11);
    check_flight(globe(20, 40), 1e-11);
    check_flight(tiled_cube(9), 1e-11);
    check_flight(fanned_prism(300), 1e-11);
}

static void rounded_meshes_hold_particles(void **state)
{
    (void)state;
    check_flight(rounded(globe(20, 40), 0, round_to_single), 1e-9);
    check_flight(rounded(tiled_cube(12), 50, round_to_single), 1e-9);
    check_flight(rounded(tiled_cube(12), 0, round_to_six_digits), 1e-9);
    check_flight(rounded(fanned_prism(500), 3, round_to_six_digits), 1e-4);
}

/* Splits the first triangle at the middle of an edge, and closes the crack by a triangle without
 * area, as programs that mend meshes do. */
static void triangles_without_area_keep_their_numbers(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++) {
        soup mesh = tiled_cube(3);
        size_t added = mesh.count;
        mesh.count += 2;
        mesh.corners = realloc(mesh.corners, mesh.count * sizeof *mesh.corners);
        assert_non_null(mesh.corners);
        memcpy(mesh.corners[added], mesh.corners[0], sizeof *mesh.corners);
        memcpy(mesh.corners[added + 1], mesh.corners[0], sizeof *mesh.corners);
        for (size_t j = 0; j < 3; j++) {
            double middle = (mesh.corners[0][0][j] + mesh.corners[0][1][j]) / 2;
            mesh.corners[0][0][j] = mesh.corners[added][1][j] = middle;
            mesh.corners[added + 1][2][j] = middle;
        }
        check_flight(round ? rounded(mesh, 0, round_to_single) : mesh, round ? 1e-6 : 1e-11);
    }
}

static void either_winding_is_taken(void **state)
{
    (void)state;
    for (size_t every = 1; every <= 3; every++) {
        soup mesh = geodesic_sphere(2);
        for (size_t t = 0; t < mesh.count; t += every) {
            bl_xyz first = bl_xyz_load(mesh.corners[t][0]);
            bl_xyz_store(mesh.corners[t][0], bl_xyz_load(mesh.corners[t][1]));
            bl_xyz_store(mesh.corners[t][1], first);
        }
        check_flight(mesh, 1e-11);
    }
}

/* Returns the triangle that the message names, from 0. */
static size_t refused(soup mesh, const char *words)
{
    billiard_body *body;
    assert_fails(soup_body(&body, &mesh, &error), BILLIARD_ERROR_ARGUMENT, &error, words);
    assert_null(body);
    const char *named = strstr(error.message, "triangle ");
    while (named != NULL && strtoul(named + 9, NULL, 10) == 0) {
        named = strstr(named + 1, "triangle ");
    }
    assert_non_null(named);
    return named != NULL ? strtoul(named + 9, NULL, 10) - 1 : SIZE_MAX;
}

/* The side x = -1 sags smoothly, by so little from one triangle to the next that it could be
 * rounding. */
static void a_dent_is_refused(void **state)
{
    (void)state;
    const double depths[] = {1.5, 0.1, 2e-4};
    for (size_t i = 0; i < COUNT_OF(depths); i++) {
        soup mesh = tiled_cube(20);
        for (size_t k = 0; k < 3 * mesh.count / 6; k++) {
            double *x = mesh.corners[k / 3][k % 3];
            x[0] += depths[i] * (1 - x[1] * x[1]) * (1 - x[2] * x[2]);
        }
        size_t named = refused(mesh, "dent");
        assert_in_range(named, 0, mesh.count / 6 - 1);
        free(mesh.corners);
    }
}

static void broken_surfaces_are_refused(void **state)
{
    (void)state;
    soup mesh = geodesic_sphere(3);
    size_t whole = mesh.count--;
    size_t named = refused(mesh, "hole");
    assert_close(fmin(distance_from(&mesh, named, mesh.corners[whole - 1][0]),
                      distance_from(&mesh, named, mesh.corners[whole - 1][1])),
                 0, 1e-12);
    mesh.corners = realloc(mesh.corners, 2 * whole * sizeof *mesh.corners);
    assert_non_null(mesh.corners);
    memcpy(mesh.corners + whole, mesh.corners, whole * sizeof *mesh.corners);
    mesh.count = whole + 1;
    assert_int_equal(refused(mesh, "already share"), whole);
    bl_scale(9 * whole, 0.5, (double *)(mesh.corners + whole));
    mesh.count = 2 * whole;
    assert_int_equal(refused(mesh, "several pieces"), whole);
    free(mesh.corners);
}

/* Every edge of a double pyramid on a pentagram bends outwards, yet it goes round twice. */
static void a_star_is_refused(void **state)
{
    (void)state;
    double corners[10][3][3] = {{{0}}};
    for (size_t t = 0; t < 10; t++) {
        for (size_t k = 0; k < 2; k++) {
            corners[t][k][0] = cos(0.8 * M_PI * (double)((t + k) % 5));
            corners[t][k][1] = sin(0.8 * M_PI * (double)((t + k) % 5));
        }
        corners[t][2][2] = t < 5 ? 1 : -1;
    }
    refused((soup){10, corners}, "not convex");
}

static void triangles_have_names(void **state)
{
    (void)state;
    billiard_body *body;
    char group[] = "inlet", name[32];
    const billiard_mesh mesh = {.size = sizeof mesh,
                                .vertex_count = 5,
                                .vertices =
                                    (const double[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 9, 9, 9},
                                .triangle_count = 4,
                                .triangles = (const size_t[]){0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3},
                                .names = (const char *const[]){group, group, NULL, "wall"}};
    assert_ok(billiard_body_mesh(&body, &mesh, &error), &error);
    group[0] = 0;
    const char *const expected[] = {"inlet", "inlet", "triangle 3", "wall"};
    for (size_t t = 0; t < 4; t++) {
        assert_ok(billiard_body_facet_name(body, t, name, sizeof name, &error), &error);
        assert_string_equal(name, expected[t]);
    }
    billiard_body_free(body);
}

int main(void)
{
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_meshes_hold_particles),
        cmocka_unit_test(rounded_meshes_hold_particles),
        cmocka_unit_test(triangles_without_area_keep_their_numbers),
        cmocka_unit_test(either_winding_is_taken),
        cmocka_unit_test(a_dent_is_refused),
        cmocka_unit_test(broken_surfaces_are_refused),
        cmocka_unit_test(a_star_is_refused),
        cmocka_unit_test(triangles_have_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
