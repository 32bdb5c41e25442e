#include "exact_bodies.h"
#include <math.h>
#include <stdlib.h>

#define ROOT_3 1.7320508075688772
#define ROOT_5 2.2360679774997897
#define BASE 3.141602510256809 /* The area of the regular polygon of 1,024 sides. */
#define ROOT_6 2.4494897427831781

billiard_body *meshed(soup mesh)
{
    billiard_body *body;
    billiard_error error;
    assert_ok(soup_body(&body, &mesh, &error), &error);
    free(mesh.corners);
    return body;
}

/* Rows of `terms` neighbouring variables with these `values` in turn, between bounds of 0 and 1. */
static billiard_body *banded(size_t n, size_t terms, const double values[2], double low,
                             double high)
{
    size_t rows = n + 1 - terms, entries = rows * terms;
    size_t *starts = calloc(rows + 1 + entries, sizeof *starts);
    double *numbers = calloc(entries + 2 * rows + 2 * n, sizeof *numbers);
    if (starts == NULL || numbers == NULL) {
        abort();
    }
    size_t *columns = starts + rows + 1;
    double *sides = numbers + entries, *bounds = sides + 2 * rows;
    for (size_t k = 0; k < entries; k++) {
        columns[k] = k / terms + k % terms;
        numbers[k] = values[k % 2];
        starts[k / terms + 1] = k + 1;
        sides[k / terms] = low;
        sides[rows + k / terms] = high;
        bounds[n + columns[k]] = 1;
    }
    billiard_polytope given = {.size = sizeof given,
                               .variables = n,
                               .rows = rows,
                               .values = numbers,
                               .starts = starts,
                               .columns = columns,
                               .row_lower = sides,
                               .row_upper = sides + rows,
                               .lower = bounds,
                               .upper = bounds + n};
    billiard_body *body;
    billiard_error error;
    assert_ok(billiard_body_constraints(&body, &given, &error), &error);
    free(starts);
    free(numbers);
    return body;
}

billiard_body *ordered_variables(size_t n) { return banded(n, 2, VECTOR(1, -1), -INFINITY, 0); }

billiard_body *probabilities(size_t n) { return banded(n, n, VECTOR(1, 1), 1, 1); }

/* A map with no pattern, which stretches each variable by `stretch` more than the last. */
static billiard_body *sheared(billiard_body *base, size_t n, double stretch)
{
    double matrix[MOST_EXACT_VARIABLES * MOST_EXACT_VARIABLES], offset[MOST_EXACT_VARIABLES];
    size_t m = billiard_body_variables(base);
    for (size_t k = 0; k < n * m; k++) {
        matrix[k] =
            (sin((double)(k * k + 1)) / 2 + (k / m == k % m)) * pow(stretch, (double)(k % m));
        offset[k / m] = (double)k;
    }
    return affine(base, n, matrix, offset);
}

static billiard_body *hull_of(soup mesh)
{
    billiard_body *body;
    billiard_error error;
    assert_ok(billiard_body_hull(&body, 3, 3 * mesh.count, (const double *)mesh.corners, &error),
              &error);
    free(mesh.corners);
    return body;
}

/* Its sides touch the unit circle. */
static billiard_body *polygon(size_t sides)
{
    double a[100][2], b[100];
    for (size_t i = 0; i < sides; i++) {
        a[i][0] = cos(2 * M_PI * (double)i / (double)sides);
        a[i][1] = sin(2 * M_PI * (double)i / (double)sides);
        b[i] = 1;
    }
    return polytope(2, sides, (const double *)a, b);
}

/* Its sides touch the unit cylinder at x[2] = 0 and lean inwards by `slope`, up to x[2] = 1. */
static billiard_body *many_sided(double slope)
{
    enum { SIDES = 1024 };
    static double a[SIDES + 2][3] = {[SIDES] = {0, 0, -1}, {0, 0, 1}},
                            b[SIDES + 2] = {[SIDES + 1] = 1};
    for (size_t i = 0; i < SIDES; i++) {
        a[i][0] = cos(2 * M_PI * (double)i / SIDES);
        a[i][1] = sin(2 * M_PI * (double)i / SIDES);
        a[i][2] = slope;
        b[i] = 1;
    }
    return polytope(3, SIDES + 2, (const double *)a, b);
}

/* The unit cube less a corner, with a repeated row, and rows that touch an edge and a vertex. */
static billiard_body *chipped_cube(void)
{
    return intersection(
        cube(3, 0, 1),
        polytope(3, 4, VECTOR(1, 1, 1, 3, 3, 3, -1, -1, 0, -1, -1, -1), VECTOR(2, 6, 0, 0)));
}

/* Rows of opposite sign, with one that is needless. */
static billiard_body *turned_cube(void)
{
    double a[9][4] = {{1, 1, 1, 1}, {1, 1, -1, -1}, {1, -1, 1, -1}, {1, -1, -1, 1}, {1, 2, 0, 0}};
    for (size_t k = 0; k < 16; k++) {
        a[5 + k / 4][k % 4] = -3 * a[k / 4][k % 4];
    }
    return polytope(4, 9, (const double *)a, VECTOR(1, 1, 1, 1, 9, 3, 3, 3, 3));
}

#define MAKER(name, body)                                                                          \
    static billiard_body *name(void) { return body; }

MAKER(segment, cube(1, 2, 5))
MAKER(flat_box, box(5, VECTOR(0, 1, 7, 0, -1), VECTOR(1, 3, 7, 3, 3)))
MAKER(corner, simplex(9))
MAKER(ordered, ordered_variables(6))
MAKER(shares, probabilities(6))
MAKER(oblique_simplex, sheared(simplex(7), 7, 2))
MAKER(flat_simplex, sheared(simplex(4), 7, 0.5))
MAKER(flat_parallelotope, sheared(cube(4, 0, 1), 6, 3))
MAKER(square_by_rows, polygon(4))
MAKER(hexagon, polygon(6))
MAKER(many_sides, polygon(100))
MAKER(hexagon_in_space, slice(cube(3, -1, 1), 1, VECTOR(1, 1, 1), VECTOR(0)))
MAKER(octahedron_in_4, slice(cube(4, -1, 1), 1, VECTOR(1, 1, 1, 1), VECTOR(0)))
MAKER(needle_chip, sheared(chipped_cube(), 3, 300))
MAKER(large_hull, hull_of(globe(9, 14)))
MAKER(prism, many_sided(0))
MAKER(pyramid, many_sided(1))
MAKER(long_prism, product(polygon(100), cube(1, 0, 1e4)))
MAKER(two_hexagons, product(polygon(6), polygon(6)))
MAKER(oblique_prism, sheared(product(simplex(3), polygon(5)), 6, 1.5))
MAKER(cube_mesh, meshed(tiled_cube(3)))
MAKER(oblique_mesh, sheared(meshed(geodesic_sphere(2)), 4, 3))
MAKER(sphere, ball(3, VECTOR(1, 2, 3), 2))
MAKER(wide_ball, ball(10, NULL, 1))
MAKER(pancake, ellipsoid(4, NULL, VECTOR(1e-3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 5)))
MAKER(oval_section, slice(sheared(ball(4, NULL, 9), 4, 2), 1, VECTOR(1, 1, 0, 0), VECTOR(10)))
MAKER(tube, cylinder(3, 2, 5))
MAKER(squashed_tube, sheared(cylinder(4, 1, 3), 4, 4))
MAKER(pill, capsule(3, 1, 2))
MAKER(oblique_pill, sheared(capsule(3, 1, 2), 5, 0.3))
MAKER(triangle, frustum(2, 0, 1, 2))
MAKER(pointed, frustum(3, 1, 0, 2))
MAKER(nozzle, frustum(3, 1, 2, 2))
MAKER(wide_cone, frustum(11, 3, 2.5, 1))
MAKER(longer_cone, affine(frustum(3, 2, 0, 1), 3, VECTOR(2, 0, 0, 0, 0, 0.5, 0, 0.5, 0), NULL))
MAKER(oblique_cone, sheared(frustum(3, 0, 1, 2), 3, 2))
MAKER(drum, product(cube(2, 0, 1), ball(2, NULL, 1)))
MAKER(with_a_point, product(cube(1, 4, 4), ball(2, NULL, 1)))
MAKER(medley, sheared(product(product(pancake(), hexagon_in_space()), pointed()), 11, 1.1))

static const exact_body bodies[] = {
    {"segment", segment, 3, 2},
    {"flat box", flat_box, 24, 100},
    {"simplex", corner, 1 / 362880.0, 12 / 40320.0},
    {"ordered variables", ordered, 1 / 720.0, (2 + 5 * M_SQRT2) / 120},
    {"probabilities", shares, ROOT_6 / 120, 6 * ROOT_5 / 24},
    {"oblique simplex", oblique_simplex, 0, 0},
    {"flat simplex", flat_simplex, 0, 0},
    {"flat parallelotope", flat_parallelotope, 0, 0},
    {"cube by rows", turned_cube, 1, 8},
    {"square by rows", square_by_rows, 4, 8},
    {"hexagon", hexagon, 2 * ROOT_3, 4 * ROOT_3},
    {"polygon of 100 sides", many_sides, 3.1426266043351152, 6.2852532086702304},
    {"hexagon in space", hexagon_in_space, 3 * ROOT_3, 6 * M_SQRT2},
    {"octahedron in four variables", octahedron_in_4, 32 / 3.0, 16 * ROOT_3},
    {"chipped cube", chipped_cube, 5 / 6.0, 4.5 + ROOT_3 / 2},
    {"chipped needle", needle_chip, 0, 0},
    {"hull", large_hull, 0, 0},
    {"prism", prism, BASE, 4 * BASE},
    {"pyramid", pyramid, BASE / 3, (1 + M_SQRT2) * BASE},
    {"long prism", long_prism, 3.1426266043351152e4, 6.2852532086702304 * 10001},
    {"two hexagons", two_hexagons, 12, 48},
    {"oblique prism", oblique_prism, 0, 0},
    {"mesh", cube_mesh, 8, 24},
    {"oblique mesh", oblique_mesh, 0, 0},
    {"ball", sphere, 32 * M_PI / 3, 16 * M_PI},
    {"wide ball", wide_ball, 2.5501640398773455, 25.501640398773455},
    {"pancake", pancake, 0, 0},
    {"slice of an ellipsoid", oval_section, 0, 0},
    {"cylinder", tube, 20 * M_PI, 28 * M_PI},
    {"oblique cylinder", squashed_tube, 0, 0},
    {"capsule", pill, 10 * M_PI / 3, 8 * M_PI},
    {"oblique capsule", oblique_pill, 0, 0},
    {"cone in the plane", triangle, 2, 2 + 2 * ROOT_5},
    {"cone", pointed, 2 * M_PI / 3, (1 + ROOT_5) * M_PI},
    {"frustum", nozzle, 14 * M_PI / 3, (5 + 3 * ROOT_5) * M_PI},
    {"wide frustum", wide_cone, 0, 0},
    {"stretched cone", longer_cone, 2 * M_PI / 3, (1 + ROOT_5) * M_PI},
    {"oblique cone", oblique_cone, 0, 0},
    {"square times disc", drum, M_PI, 6 * M_PI},
    {"point times disc", with_a_point, M_PI, 2 * M_PI},
    {"image of a product", medley, 0, 0},
};

int run_on_exact_bodies(CMUnitTestFunction test)
{
    struct CMUnitTest tests[COUNT_OF(bodies)];
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        tests[i] = (struct CMUnitTest){bodies[i].name, test, NULL, NULL, (void *)&bodies[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
