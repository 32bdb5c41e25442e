#include "meshes.h"
#include "body/space.h"
#include <stdio.h>
#include <stdlib.h>

static soup room_for(size_t count)
{
    soup mesh = {0, calloc(count, sizeof *mesh.corners)};
    if (mesh.corners == NULL) {
        abort();
    }
    return mesh;
}

static void add_triangle(soup *mesh, bl_xyz a, bl_xyz b, bl_xyz c)
{
    bl_xyz_store(mesh->corners[mesh->count][0], a);
    bl_xyz_store(mesh->corners[mesh->count][1], b);
    bl_xyz_store(mesh->corners[mesh->count++][2], c);
}

/* The corners are in the order (0, 0), (0, 1), (1, 0), (1, 1). */
static void add_quad(soup *mesh, const bl_xyz corners[4])
{
    add_triangle(mesh, corners[0], corners[1], corners[3]);
    add_triangle(mesh, corners[0], corners[3], corners[2]);
}

static double share(size_t part, size_t whole) { return (double)part / (double)whole; }

soup globe(size_t bands, size_t meridians)
{
    soup mesh = room_for(2 * bands * meridians);
    for (size_t cell = 0; cell < bands * meridians; cell++) {
        bl_xyz corners[4];
        for (size_t k = 0; k < 4; k++) {
            double down = M_PI * share(cell / meridians + k / 2, bands);
            double round = 2 * M_PI * share(cell % meridians + k % 2, meridians);
            corners[k] = (bl_xyz){sin(down) * cos(round), sin(down) * sin(round), cos(down)};
        }
        add_quad(&mesh, corners);
    }
    return mesh;
}

static bl_xyz icosahedron_vertex(size_t k)
{
    double x[3] = {0};
    x[(k / 4 + 1) % 3] = k % 2 == 0 ? 1 : -1;
    x[(k / 4 + 2) % 3] = (k / 2 % 2 == 0 ? 1 : -1) * (1 + sqrt(5)) / 2;
    return bl_xyz_load(x);
}

static bl_xyz on_sphere(const bl_xyz face[3], size_t frequency, size_t i, size_t j)
{
    bl_xyz sum = bl_xyz_along(bl_xyz_times((double)i, face[0]), (double)j, face[1]);
    sum = bl_xyz_along(sum, (double)(frequency - i - j), face[2]);
    return bl_xyz_times(1 / bl_xyz_length(sum), sum);
}

soup geodesic_sphere(size_t frequency)
{
    soup mesh = room_for(20 * frequency * frequency);
    for (size_t k = 0; k < 12 * 12 * 12; k++) {
        size_t a = k / 144, b = k / 12 % 12, c = k % 12;
        bl_xyz face[3] = {icosahedron_vertex(a), icosahedron_vertex(b), icosahedron_vertex(c)};
        bool is_face = a < b && b < c && bl_xyz_dot(face[0], face[1]) > 0 &&
                       bl_xyz_dot(face[1], face[2]) > 0 && bl_xyz_dot(face[2], face[0]) > 0;
        for (size_t i = 0; is_face && i < frequency; i++) {
            for (size_t j = 0; i + j < frequency; j++) {
                bl_xyz next = on_sphere(face, frequency, i + 1, j);
                bl_xyz above = on_sphere(face, frequency, i, j + 1);
                add_triangle(&mesh, on_sphere(face, frequency, i, j), next, above);
                if (i + j + 1 < frequency) {
                    add_triangle(&mesh, next, on_sphere(face, frequency, i + 1, j + 1), above);
                }
            }
        }
    }
    return mesh;
}

soup tiled_cube(size_t cuts)
{
    soup mesh = room_for(12 * cuts * cuts);
    for (size_t cell = 0; cell < 6 * cuts * cuts; cell++) {
        size_t side = cell / (cuts * cuts);
        bl_xyz corners[4];
        for (size_t k = 0; k < 4; k++) {
            double x[3];
            x[side / 2] = side % 2 == 0 ? -1 : 1;
            x[(side / 2 + 1) % 3] = 2 * share(cell / cuts % cuts + k / 2, cuts) - 1;
            x[(side / 2 + 2) % 3] = 2 * share(cell % cuts + k % 2, cuts) - 1;
            corners[k] = bl_xyz_load(x);
        }
        add_quad(&mesh, corners);
    }
    return mesh;
}

static bl_xyz on_rim(size_t sides, size_t k, double height)
{
    double angle = 2 * M_PI * share(k % sides, sides);
    return (bl_xyz){height, cos(angle), sin(angle)};
}

soup fanned_prism(size_t sides)
{
    soup mesh = room_for(4 * sides);
    for (size_t k = 0; k < sides; k++) {
        add_quad(&mesh, (const bl_xyz[]){on_rim(sides, k, -1), on_rim(sides, k + 1, -1),
                                         on_rim(sides, k, 1), on_rim(sides, k + 1, 1)});
        for (int end = -1; end <= 1 && k > 0 && k + 1 < sides; end += 2) {
            add_triangle(&mesh, on_rim(sides, 0, end), on_rim(sides, k, end),
                         on_rim(sides, k + 1, end));
        }
    }
    return mesh;
}

void turn_soup(soup *mesh, double shift)
{
    const double turn[9] = {2, 3, 6, 3, -6, 2, 6, 2, -3};
    for (size_t k = 0; k < 3 * mesh->count; k++) {
        double *x = mesh->corners[k / 3][k % 3];
        bl_xyz_store(
            x, bl_xyz_along((bl_xyz){shift, 0, 0}, 1.0 / 7, bl_xyz_map(turn, bl_xyz_load(x))));
    }
}

void round_to_single(soup *mesh)
{
    for (size_t k = 0; k < 9 * mesh->count; k++) {
        double *x = &mesh->corners[k / 9][k / 3 % 3][k % 3];
        *x = (float)*x;
    }
}

void round_to_six_digits(soup *mesh)
{
    for (size_t k = 0; k < 9 * mesh->count; k++) {
        double *x = &mesh->corners[k / 9][k / 3 % 3][k % 3];
        char text[32];
        snprintf(text, sizeof text, "%g", *x);
        *x = strtod(text, NULL);
    }
}

billiard_status soup_body(billiard_body **body, const soup *mesh, billiard_error *error)
{
    billiard_mesh given = {.size = sizeof given,
                           .vertex_count = 3 * mesh->count,
                           .vertices = (const double *)mesh->corners,
                           .triangle_count = mesh->count};
    return billiard_body_mesh(body, &given, error);
}

void area_normal(const soup *mesh, size_t triangle, const double inner[3], double normal[3])
{
    bl_xyz first = bl_xyz_load(mesh->corners[triangle][0]);
    bl_xyz twice = bl_xyz_cross(bl_xyz_minus(bl_xyz_load(mesh->corners[triangle][1]), first),
                                bl_xyz_minus(bl_xyz_load(mesh->corners[triangle][2]), first));
    bool outward = bl_xyz_dot(twice, bl_xyz_minus(first, bl_xyz_load(inner))) > 0;
    bl_xyz_store(normal, bl_xyz_times(outward ? 0.5 : -0.5, twice));
}
