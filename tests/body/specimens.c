#include "specimens.h"
#include "makers.h"
#include <math.h>

#define CENTRE 1, -2, 0.5
#define THIRD (1.0 / 3)

/* Orthonormal rows times a, b and c. */
#define ROW_1(a) (a) * THIRD, 2 * (a)*THIRD, 2 * (a)*THIRD
#define ROW_2(b) 2 * (b)*THIRD, (b)*THIRD, -2 * (b)*THIRD
#define ROW_3(c) 2 * (c)*THIRD, -2 * (c)*THIRD, (c)*THIRD
#define TURNED(a, b, c)                                                                            \
    {                                                                                              \
        {ROW_1(a)}, {ROW_2(b)}, { ROW_3(c) }                                                       \
    }
#define SCALED(a, b, c)                                                                            \
    {                                                                                              \
        {a}, {0, b}, { 0, 0, c }                                                                   \
    }

/* The matrix whose columns are those rows; it takes u to x. */
#define TURN(a, b, c)                                                                              \
    VECTOR((a)*THIRD, 2 * (b)*THIRD, 2 * (c)*THIRD, 2 * (a)*THIRD, (b)*THIRD, -2 * (c)*THIRD,      \
           2 * (a)*THIRD, -2 * (b)*THIRD, (c)*THIRD)

static const placing plain = {3, 3, {0}, SCALED(1, 1, 1)};
static const placing plain_4 = {4, 4, {0}, {{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}};
static const placing line = {1, 1, {3}, {{2}}};
static const placing moved = {3, 3, {CENTRE}, SCALED(2, 2, 2)};
static const placing uneven = {3, 3, {CENTRE}, SCALED(1, 2, 3)};
static const placing turned = {3, 3, {CENTRE}, TURNED(1, 2, 3)};
static const placing needle = {3, 3, {CENTRE}, TURNED(1, 1e3, 1e6)};
static const placing long_way = {3, 3, {0}, SCALED(1e6, 1, 1)};
static const placing corner = {3, 3, {0.25, 0.25, 0.25}, SCALED(1, 1, 1)};
static const placing plane = {3, 2, {ROW_3(0.6)}, {{ROW_1(1)}, {ROW_2(1)}}};
static const placing sheet = {3, 2, {CENTRE}, {{ROW_1(1)}, {ROW_2(3)}}};

static const oval turned_oval = {3, MOST, turned.origin, (const double *)turned.axes};
static const oval needle_oval = {3, MOST, needle.origin, (const double *)needle.axes};

/* Raises `worst` to a face's excess. */
static double worse(double worst, double excess, size_t number, size_t *face)
{
    *face = excess > worst ? number : *face;
    return fmax(worst, excess);
}

static double length(double a, double b, double c) { return sqrt(a * a + b * b + c * c); }

/* Raises `worst` to the excess of |u[j]| <= half, with faces numbered as a box's from `first`. */
static double sides(double worst, size_t n, const double *u, double half, size_t first,
                    size_t *face)
{
    for (size_t j = 0; j < n; j++) {
        worst = worse(worst, fabs(u[j]) - half, first + 2 * j + (u[j] > 0), face);
    }
    return worst;
}

/* The excess of a body of one face, and the function that makes a body. */
#define SMOOTH(name, formula)                                                                      \
    static double name(const double *u, size_t *face) { return (void)face, (formula); }
#define MAKER(name, body)                                                                          \
    static billiard_body *name(void) { return body; }

SMOOTH(in_segment, fabs(u[0]) - 1)
SMOOTH(in_disc, length(u[0], u[1], 0) - 1)
SMOOTH(in_ball, length(u[0], u[1], u[2]) - 1)
SMOOTH(in_section, length(u[0], u[1], 0.6) - 1)
SMOOTH(in_l1, fabs(u[0]) + fabs(u[1]) + fabs(u[2]) - 1)
SMOOTH(in_l1_3, pow(fabs(u[0]), 1.3) + pow(fabs(u[1]), 1.3) + pow(fabs(u[2]), 1.3) - 1)
SMOOTH(in_l4, length(u[0] * u[0], u[1] * u[1], u[2] * u[2]) - 1)
SMOOTH(in_dome, fmax(length(u[0], u[1], u[2]) - 1, -0.5 - u[0]))
SMOOTH(in_cone, fmax(length(u[1], u[2], 0) - (1 - u[0]) / 2, -1 - u[0]))
SMOOTH(in_dodecahedron, /* The sum of the cube's four long diagonals, over 4. */
       fmax(fabs(u[0]) + fabs(u[1]), fmax(fabs(u[0]), fabs(u[1])) + fabs(u[2])) - 1)
SMOOTH(in_elliptope, /* Less the determinant, within the cube. */
       fmax(fabs(u[0]), fabs(u[1])) > 1
           ? 1
           : u[0] * u[0] + u[1] * u[1] + u[2] * u[2] - 2 * u[0] * u[1] * u[2] - 1)

static double in_cube(const double *u, size_t *face) { return sides(-9, 3, u, 1, 0, face); }
static double in_square(const double *u, size_t *face) { return sides(-9, 2, u, 1, 0, face); }

static double in_simplex(const double *u, size_t *face)
{
    double worst = -9;
    for (size_t j = 0; j < 3; j++) {
        worst = worse(worst, -0.25 - u[j], j, face);
    }
    return worse(worst, u[0] + u[1] + u[2] - 0.25, 3, face);
}

static double in_cylinder(const double *u, size_t *face)
{
    return sides(length(u[1], u[2], 0) - 0.5, 1, u, 1, 1, face);
}

static double in_capsule(const double *u, size_t *face)
{
    *face = fabs(u[0]) > 0.5 ? 1 + (u[0] > 0) : 0;
    return length(fmax(fabs(u[0]) - 0.5, 0), u[1], u[2]) - 0.5;
}

static double in_pointed_cone(const double *u, size_t *face)
{
    return worse(length(u[1], u[2], 0) - (1 - u[0]) / 2, -1 - u[0], 1, face);
}

static double in_frustum(const double *u, size_t *face)
{
    return sides(length(u[1], u[2], 0) - (3 + u[0]) / 4, 1, u, 1, 1, face);
}

/* Each side of the cube is two triangles, either side of a diagonal. */
static double in_meshed_cube(const double *u, size_t *face)
{
    double excess = sides(-9, 3, u, 1, 0, face);
    size_t axis = *face / 2;
    *face = 2 * *face + (u[(axis + 2) % 3] > u[(axis + 1) % 3]);
    return excess;
}

static double in_cut_mesh(const double *u, size_t *face)
{
    return worse(in_meshed_cube(u, face), length(u[0], u[1], u[2]) - 1.3, 12, face);
}

static double in_die(const double *u, size_t *face)
{
    return sides(length(u[0], u[1], u[2]) - 1, 3, u, 0.75, 1, face);
}

static double in_octant(const double *u, size_t *face)
{
    double worst = -9;
    for (size_t j = 0; j < 3; j++) {
        worst = worse(worst, -0.25 - u[j], 2 * j, face);
    }
    return worse(worst, length(u[0] + 0.25, u[1] + 0.25, u[2] + 0.25) - 1, 5, face);
}

static double in_lens(const double *u, size_t *face)
{
    return worse(length(u[0] - 0.5, u[1], u[2]) - 1, length(u[0] + 1.5, u[1], u[2]) - 2, 1, face);
}

static double in_steinmetz(const double *u, size_t *face)
{
    return worse(length(u[0], u[1], 0) - 1, length(u[1], u[2], 0) - 1, 1, face);
}

static double in_discs(const double *u, size_t *face)
{
    return worse(length(u[0], u[1], 0) - 1, length(u[2], u[3], 0) - 0.5, 1, face);
}

static double in_drum(const double *u, size_t *face)
{
    return worse(sides(-9, 2, u, 0.5, 0, face), length(u[2], u[3], 0) - 1, 4, face);
}

static double in_cut_die(const double *u, size_t *face)
{
    double x[3];
    place_point(&plane, u, x);
    return in_die(x, face);
}

static double in_cut_cube(const double *u, size_t *face)
{
    double x[3];
    place_point(&plane, u, x);
    return sides(-9, 3, x, 0.75, 0, face);
}

/* Steep, and infinite to one side of a plane that cuts its level set. */
static int dome_function(void *data, const double *x, double *value, double *gradient)
{
    (void)data;
    double square = x[0] * x[0] + x[1] * x[1] + x[2] * x[2];
    *value = x[0] < -0.5 || square > 600 ? INFINITY : exp(fmin(square, 600));
    for (size_t j = 0; gradient != NULL && !isinf(*value) && j < 3; j++) {
        gradient[j] = 2 * x[j] * *value;
    }
    return 0;
}

static int cone_contains(void *data, const double *x, bool *inside)
{
    *inside = in_cone(x, data) <= 0;
    return 0;
}

static billiard_body *dome(void)
{
    RETURN_BODY(billiard_body_sublevel, 3, dome_function, NULL, M_E, VECTOR(-0.4999, 0.8, 0));
}

static billiard_body *cone(void)
{
    RETURN_BODY(billiard_body_membership, 3, cone_contains, NULL, VECTOR(0.99, 0, 0), 3);
}

static billiard_body *hull(void)
{
    RETURN_BODY(billiard_body_hull, 3, 7,
                VECTOR(1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0.1, 0.2, 0.3));
}

static billiard_body *meshed_cube(const placing *place)
{
    double vertices[36][3];
    for (size_t k = 0; k < 36; k++) {
        size_t side = k / 6, upper = k / 3 % 2;
        double u[MOST] = {0};
        u[side / 2] = side % 2 == 0 ? -1 : 1;
        u[(side / 2 + 1 + upper) % 3] = k % 3 > 0 ? 1 : -1;
        u[(side / 2 + 2 - upper) % 3] = k % 3 > 1 ? 1 : -1;
        place_point(place, u, vertices[k]);
    }
    RETURN_BODY(billiard_body_mesh, &(billiard_mesh){.size = sizeof(billiard_mesh),
                                                     .vertex_count = 36,
                                                     .vertices = (const double *)vertices,
                                                     .triangle_count = 12});
}

static billiard_body *zonotope(void)
{
    const double q = 0.25;
    RETURN_BODY(billiard_body_zonotope, 3, 4, NULL, VECTOR(q, q, q, q, q, -q, q, -q, q, -q, q, q));
}

static billiard_body *spectrahedron(void)
{
    /* A cylinder: one block of order 2 is its disc, and the other its length. */
    double matrices[4][4][4] = {{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}},
                                {{0}, {0}, {0, 0, 1}, {0, 0, 0, -1}},
                                {{2}, {0, -2}},
                                {{0, 2}, {2}}};
    RETURN_BODY(billiard_body_spectrahedron, 3, 4, (const double *)matrices);
}

static billiard_body *correlations(void) { RETURN_BODY(billiard_body_correlations, 3); }

MAKER(segment, ball(1, VECTOR(3), 2))
MAKER(round_ball, ball(3, moved.origin, 2))
MAKER(aligned_ellipsoid, ellipsoid(3, uneven.origin, VECTOR(0, -2, 0, 1, 0, 0, 0, 0, 3)))
MAKER(turned_ellipsoid, ellipsoid(3, turned.origin, VECTOR(ROW_1(1), ROW_2(2), ROW_3(3))))
MAKER(needle_ellipsoid, ellipsoid(3, needle.origin, VECTOR(ROW_1(1), ROW_2(1e3), ROW_3(1e6))))
MAKER(l1, lp_ball(3, moved.origin, 2, 1))
MAKER(l1_3, lp_ball(3, moved.origin, 2, 1.3))
MAKER(l4, lp_ball(3, moved.origin, 2, 4))
MAKER(l_infinity, lp_ball(3, moved.origin, 2, INFINITY))
MAKER(short_cylinder, cylinder(3, 0.5, 2))
MAKER(long_cylinder, cylinder(3, 0.5, 2e6))
MAKER(short_capsule, capsule(3, 0.5, 1))
MAKER(pointed_cone, frustum(3, 1, 0, 2))
MAKER(long_frustum, frustum(3, 0.5, 1, 2e6))
MAKER(turned_frustum, affine(frustum(3, 0.5, 1, 2), 3, TURN(1, 2, 3), turned.origin))
MAKER(turned_mesh, meshed_cube(&turned))
MAKER(needle_mesh, meshed_cube(&needle))
MAKER(cut_mesh, intersection(meshed_cube(&plain), ball(3, NULL, 1.3)))
MAKER(uneven_box, box(3, VECTOR(0, -4, -2.5), VECTOR(2, 0, 3.5)))
MAKER(tetrahedron, simplex(3))
MAKER(callbacks, oval_by_callbacks(&turned_oval))
MAKER(needle_callbacks, oval_by_callbacks(&needle_oval))
MAKER(sublevel, oval_by_function(&turned_oval))
MAKER(needle_sublevel, oval_by_function(&needle_oval))
MAKER(needle_membership, oval_by_membership(&needle_oval, 1e6))
MAKER(die, intersection(ball(3, NULL, 1), cube(3, -0.75, 0.75)))
MAKER(octant, intersection(cube(3, 0, INFINITY), ball(3, NULL, 1)))
MAKER(lens, intersection(ball(3, VECTOR(0.5, 0, 0), 1), ball(3, VECTOR(-1.5, 0, 0), 2)))
MAKER(steinmetz, intersection(product(ball(2, NULL, 1), cube(1, -INFINITY, INFINITY)),
                              product(cube(1, -INFINITY, INFINITY), ball(2, NULL, 1))))
MAKER(two_boxes, intersection(box(3, VECTOR(-1, -1, -1), VECTOR(1, 1, 1)), cube(3, -2, 2)))
MAKER(discs, product(ball(2, NULL, 1), ball(2, NULL, 0.5)))
MAKER(drum, product(cube(2, -0.5, 0.5), ball(2, NULL, 1)))
MAKER(box_product, product(cube(1, -1, 1), cube(2, -1, 1)))
MAKER(turned_cylinder, affine(short_cylinder(), 3, TURN(1, 2, 3), turned.origin))
MAKER(needle_die, affine(die(), 3, TURN(1, 1e3, 1e6), needle.origin))
MAKER(turned_box, affine(cube(3, -1, 1), 3, TURN(1, 2, 3), turned.origin))
#define SHEET VECTOR(THIRD, 2, 2 * THIRD, 1, 2 * THIRD, -2)
MAKER(tilted_disc, affine(ball(2, NULL, 1), 3, SHEET, sheet.origin))
MAKER(tilted_square, affine(cube(2, -1, 1), 3, SHEET, sheet.origin))
#define SLICED(body) slice(body, 1, VECTOR(2, -2, 1), VECTOR(1.8))
MAKER(section, SLICED(ball(3, NULL, 1)))
MAKER(cut_cube, SLICED(cube(3, -0.75, 0.75)))
MAKER(cut_die, SLICED(die()))
MAKER(flat_meeting, intersection(section(), cut_cube()))
MAKER(tilted_in_ball, intersection(tilted_disc(), lp_ball(3, sheet.origin, 9, 3)))

const specimen specimens[] = {
    {"ball in one variable", segment, in_segment, &line, 1, NO_WORKSPACE | MEASURED},
    {"ball", round_ball, in_ball, &moved, 1, NO_WORKSPACE | MEASURED},
    {"aligned ellipsoid", aligned_ellipsoid, in_ball, &uneven, 1, NO_WORKSPACE | MEASURED},
    {"ellipsoid", turned_ellipsoid, in_ball, &turned, 1, NO_WORKSPACE | MEASURED},
    {"needle", needle_ellipsoid, in_ball, &needle, 1, NO_WORKSPACE | MEASURED | NEEDLE},
    {"l_1 ball", l1, in_l1, &moved, 1, MEASURED},
    {"l_1.3 ball", l1_3, in_l1_3, &moved, 1, VOLUME},
    {"l_4 ball", l4, in_l4, &moved, 1, VOLUME},
    {"l_infinity ball", l_infinity, in_cube, &moved, 1, NO_WORKSPACE},
    {"cylinder", short_cylinder, in_cylinder, &plain, 1, NO_WORKSPACE | MEASURED},
    {"long cylinder", long_cylinder, in_cylinder, &long_way, 1, NO_WORKSPACE | MEASURED | NEEDLE},
    {"capsule", short_capsule, in_capsule, &plain, 1, NO_WORKSPACE | MEASURED},
    {"cone", pointed_cone, in_pointed_cone, &plain, 1, NO_WORKSPACE},
    {"long frustum", long_frustum, in_frustum, &long_way, 1, NO_WORKSPACE | NEEDLE},
    {"image of a frustum", turned_frustum, in_frustum, &turned, 1, 0},
    {"mesh", turned_mesh, in_meshed_cube, &turned, 1, NO_WORKSPACE},
    {"needle as a mesh", needle_mesh, in_meshed_cube, &needle, 1, NO_WORKSPACE | NEEDLE},
    {"mesh and ball", cut_mesh, in_cut_mesh, &plain, 1, 0},
    {"box", uneven_box, in_cube, &uneven, 1, NO_WORKSPACE},
    {"simplex", tetrahedron, in_simplex, &corner, 0.75, NO_WORKSPACE},
    {"hull", hull, in_l1, &plain, 1, UNNUMBERED},
    {"zonotope", zonotope, in_dodecahedron, &plain, 1, UNNUMBERED},
    {"spectrahedron", spectrahedron, in_cylinder, &plain, 1, UNNUMBERED},
    {"correlation matrices", correlations, in_elliptope, &plain, 1, 0},
    {"callbacks", callbacks, in_ball, &turned, 1, 0},
    {"needle by callbacks", needle_callbacks, in_ball, &needle, 1, NEEDLE},
    {"sublevel set", sublevel, in_ball, &turned, 1, 0},
    {"needle as a sublevel set", needle_sublevel, in_ball, &needle, 1, NEEDLE},
    {"sublevel set where the domain ends", dome, in_dome, &plain, 1, NUMERICAL},
    {"cone by membership", cone, in_cone, &plain, 1, NUMERICAL},
    {"needle by membership", needle_membership, in_ball, &needle, 1, NUMERICAL | NEEDLE},
    {"ball and cube", die, in_die, &plain, 0.75, 0},
    {"orthant and ball", octant, in_octant, &corner, 0.75, 0},
    {"two balls", lens, in_lens, &plain, 1, 0},
    {"two endless cylinders", steinmetz, in_steinmetz, &plain, 1, 0},
    {"two boxes", two_boxes, in_cube, &plain, 1, NO_WORKSPACE},
    {"disc times disc", discs, in_discs, &plain_4, 1, MEASURED},
    {"square times disc", drum, in_drum, &plain_4, 1, 0},
    {"segment times square", box_product, in_cube, &plain, 1, NO_WORKSPACE},
    {"image of a cylinder", turned_cylinder, in_cylinder, &turned, 1, VOLUME},
    {"image of ball and cube", needle_die, in_die, &needle, 0.75, NEEDLE},
    {"image of a cube", turned_box, in_cube, &turned, 1, NO_WORKSPACE},
    {"disc in space", tilted_disc, in_disc, &sheet, 1, MEASURED},
    {"square in space", tilted_square, in_square, &sheet, 1, NO_WORKSPACE},
    {"slice of a ball", section, in_section, &plane, 0.8, MEASURED},
    {"slice of a cube", cut_cube, in_cut_cube, &plane, 1.2, NO_WORKSPACE},
    {"slice of ball and cube", cut_die, in_cut_die, &plane, 0.8, 0},
    {"two slices", flat_meeting, in_cut_die, &plane, 0.8, UNNUMBERED},
    {"flat disc in an l_3 ball", tilted_in_ball, in_disc, &sheet, 1, 0},
};
const size_t specimen_count = COUNT_OF(specimens);

int run_on_specimens(CMUnitTestFunction test)
{
    struct CMUnitTest tests[COUNT_OF(specimens)];
    for (size_t i = 0; i < specimen_count; i++) {
        tests[i] = (struct CMUnitTest){specimens[i].name, test, NULL, NULL, (void *)&specimens[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
