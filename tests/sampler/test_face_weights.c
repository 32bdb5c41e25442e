/* Built-in densities on a boundary give each face its weight, also where no path along the surface
 * joins the faces. `test_face_weights SEEDS` repeats every case with that many seeds. */
#include "sampler/known.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

enum { COUNT = 4000, MOST = 50, ZONES = 3 };

static billiard_error error;
static uint64_t seeds = 1;

/* A body that is round about the first axis, under a density that is too. */
typedef struct lathe {
    size_t n;
    double ends[2];
    double (*radius)(const struct lathe *self, double height);
    double mean, along, across, rate; /* A Gaussian's two deviations, and an exponential. */
    double borders[2];                /* The heights that part the three zones. */
} lathe;

static size_t zone_of(const lathe *shape, double height)
{
    return (size_t)(height > shape->borders[0]) + (size_t)(height > shape->borders[1]);
}

/* The outline, from the axis at one end to the axis at the other, as t goes from 0 to 3. */
static void trace(const lathe *shape, double t, double *height, double *radius)
{
    double turn = (1 - cos(M_PI * fmin(fmax(t - 1, 0), 1))) / 2;
    *height = shape->ends[0] + turn * (shape->ends[1] - shape->ends[0]);
    *radius = shape->radius(shape, *height) * fmin(fmin(t, 3 - t), 1);
}

static void weigh_zones(const lathe *shape, double weights[ZONES])
{
    enum { CELLS = 60000 };
    double logs[ZONES] = {-1e300, -1e300, -1e300};
    for (int i = 0; i < CELLS; i++) {
        double heights[3], radii[3];
        for (int k = 0; k < 3; k++) {
            trace(shape, 3 * (i + k / 2.0) / CELLS, &heights[k], &radii[k]);
        }
        double term = log(hypot(heights[2] - heights[0], radii[2] - radii[0])) +
                      ((double)shape->n - 2) * log(radii[1] + 1e-300) - shape->rate * heights[1] -
                      pow((heights[1] - shape->mean) / shape->along, 2) / 2 -
                      pow(radii[1] / shape->across, 2) / 2;
        double *sum = &logs[zone_of(shape, heights[1])];
        *sum = fmax(*sum, term) + log1p(exp(-fabs(*sum - term)));
    }
    for (size_t k = 0; k < ZONES; k++) {
        weights[k] = fmax(exp(logs[k] - fmax(fmax(logs[0], logs[1]), logs[2])), 1e-100);
    }
}

typedef size_t (*label_fn)(const void *data, const double *x, size_t facet);

/* With 32 chains and with one. It frees the body. */
static void check_labels(billiard_body *body, billiard_density density, label_fn label,
                         const void *data, const double *weights, size_t kinds)
{
    density.size = sizeof density;
    for (uint64_t run = 0; run < 2 * seeds; run++) {
        size_t chains = run % 2 == 0 ? CHAINS : 1;
        billiard_options options = {.seed = 100 + run, .chains = chains, .density = &density};
        draws found = draw_from(body, BILLIARD_BOUNDARY, options, COUNT);
        for (size_t r = 0; r < COUNT; r++) {
            found.facets[r] = label(data, found.points + r * found.n, found.facets[r]);
        }
        assert_passes(check_shares(found.facets, COUNT, chains, weights, kinds));
        assert_in_range(found.diagnostics.ess, COUNT / 8, COUNT);
        free_draws(&found);
    }
    billiard_body_free(body);
}

static size_t by_zone(const void *shape, const double *x, size_t facet)
{
    (void)facet;
    return zone_of(shape, x[0]);
}

static size_t by_facet(const void *data, const double *x, size_t facet)
{
    (void)data, (void)x;
    return facet;
}

static void check_lathe(billiard_body *body, lathe shape)
{
    double weights[ZONES], deviations[MOST];
    for (size_t j = 0; j < shape.n; j++) {
        deviations[j] = j == 0 ? shape.along : shape.across;
    }
    weigh_zones(&shape, weights);
    billiard_density density = {.mean = (double[MOST]){shape.mean},
                                .deviations = deviations,
                                .rate = (double[MOST]){shape.rate}};
    check_labels(body, density, by_zone, &shape, weights, ZONES);
}

static double of_cylinder(const lathe *shape, double height)
{
    (void)shape, (void)height;
    return 1;
}

static lathe cylinder(size_t n, double length, double mean, double along, double across)
{
    double half = length / 2;
    return (lathe){n,     {-half, half}, of_cylinder, mean,
                   along, across,        0,           {1e-9 - half, half - 1e-9}};
}

static billiard_body *new_cylinder(lathe shape)
{
    billiard_body *body;
    assert_ok(billiard_body_cylinder(&body, shape.n, 1, 2 * shape.ends[1], &error), &error);
    return body;
}

/* In the first the caps have all but 1e-15 of the mass, and in the second 80%. In the last the
 * wall's mode is a thin ring, off the middle. */
static void test_cylinders(void **state)
{
    (void)state;
    const lathe shapes[] = {cylinder(10, 1.95, 0, 0.02, 0.02), cylinder(20, 1.4, 0, 0.1, 0.1),
                            cylinder(3, 1.04, 0.5, 1e-3, 0.05)};
    for (size_t k = 0; k < COUNT_OF(shapes); k++) {
        check_lathe(new_cylinder(shapes[k]), shapes[k]);
    }
}

static double of_capsule(const lathe *shape, double height)
{
    return sqrt(fmax(0, 1 - pow(fmax(0, fabs(height) - shape->ends[1] + 1), 2)));
}

static void test_a_capsule(void **state)
{
    (void)state;
    billiard_body *body;
    assert_ok(billiard_body_capsule(&body, 6, 1, 2, &error), &error);
    check_lathe(body, (lathe){6, {-2, 2}, of_capsule, 0.001, 0.1055, 0.05, 0, {-1, 1}});
}

static double of_spheroid(const lathe *shape, double height)
{
    return sqrt(fmax(0, 1 - pow(height / shape->ends[1], 2)));
}

static void test_two_poles(void **state)
{
    (void)state;
    known spheroid = known_spheroid(8, 3);
    check_lathe(spheroid.body, (lathe){8, {-3, 3}, of_spheroid, 0, 0.1, 0.02, 0.2, {-1, 1}});
}

static double of_ball(const lathe *shape, double height)
{
    (void)shape;
    return sqrt(fmax(0, 1 - height * height));
}

/* The flat face has 1e-10 of the area, and about half of the mass. */
static void test_a_shallow_cut(void **state)
{
    (void)state;
    billiard_body *ball, *slab, *body;
    assert_ok(billiard_body_ball(&ball, 16, NULL, 1, &error), &error);
    assert_ok(billiard_body_polytope(&slab, 16, 1, (double[16]){1}, (double[]){0.982}, &error),
              &error);
    assert_ok(billiard_body_intersection(&body, ball, slab, &error), &error);
    check_lathe(body, (lathe){16, {-1, 0.982}, of_ball, 0, 0.02, 0.02, 0, {0, 0.982 - 1e-9}});
    billiard_body_free(ball);
    billiard_body_free(slab);
}

/* The unit ball, cut by one of radius 3 that reaches up to `ends[1]`. */
static double of_lens(const lathe *shape, double height)
{
    return fmin(of_ball(shape, height), sqrt(fmax(0, 9 - pow(height - shape->ends[1] + 3, 2))));
}

static void test_a_shallow_curved_cut(void **state)
{
    (void)state;
    billiard_body *ball, *large, *body;
    assert_ok(billiard_body_ball(&ball, 16, NULL, 1, &error), &error);
    assert_ok(billiard_body_ball(&large, 16, (double[16]){0.981 - 3}, 3, &error), &error);
    assert_ok(billiard_body_intersection(&body, ball, large, &error), &error);
    check_lathe(body, (lathe){16, {-1, 0.981}, of_lens, 0, 0.02, 0.02, 0, {0, 0.97}});
    billiard_body_free(ball);
    billiard_body_free(large);
}

static double of_frustum(const lathe *shape, double height)
{
    return 1 - 0.8 * (height - shape->ends[0]) / (shape->ends[1] - shape->ends[0]);
}

/* The narrow end has 1e-8 of the area of the wide one. */
static void test_a_frustum(void **state)
{
    (void)state;
    billiard_body *body;
    assert_ok(billiard_body_cone(&body, 12, 1, 0.2, 2, &error), &error);
    check_lathe(body,
                (lathe){12, {-1, 1}, of_frustum, 0.0005, 0.05, 0.01, 0, {1e-9 - 1, 1 - 1e-9}});
}

/* A mirror image, 7 times as large, whose axis is along none of the variables. */
static void test_an_image(void **state)
{
    (void)state;
    enum { N = 8 };
    lathe shape = cylinder(N, 1.85, 0, 0.05, 0.05);
    billiard_body *base = new_cylinder(shape), *body;
    double mirror[N][N], weights[ZONES];
    for (size_t i = 0; i < N * N; i++) {
        mirror[i / N][i % N] = 7 * ((i / N == i % N) - 2.0 / N);
    }
    assert_ok(billiard_body_affine(&body, base, N, *mirror, NULL, &error), &error);
    weigh_zones(&shape, weights);
    billiard_density density = {.deviations = (double[]){.35, .35, .35, .35, .35, .35, .35, .35}};
    check_labels(body, density, by_facet, NULL, (double[]){weights[1], weights[0], weights[2]}, 3);
    billiard_body_free(base);
}

/* The density at a point of an interval, over its integral there. */
static double height_over_mass(double x, double low, double high, double mean, double deviation)
{
    double near = fmin(fabs(low - mean), fabs(high - mean));
    double far = fmax(fabs(low - mean), fabs(high - mean));
    double mass = gsl_cdf_gaussian_Q(low < mean && mean < high ? -near : near, deviation) -
                  gsl_cdf_gaussian_Q(far, deviation);
    return gsl_ran_gaussian_pdf(x - mean, deviation) / mass;
}

/* A ball, whose mode is its whole sphere, times a square with a mode on each side. */
static void test_a_product(void **state)
{
    (void)state;
    billiard_body *ball, *square, *body;
    const double lower[] = {-0.95, -0.476}, upper[] = {0.952, 0.6},
                 deviations[] = {.05, .05, .05, .05, .05, .05, .025};
    assert_ok(billiard_body_ball(&ball, 5, NULL, 1, &error), &error);
    assert_ok(billiard_body_box(&square, 2, lower, upper, &error), &error);
    assert_ok(billiard_body_product(&body, ball, square, &error), &error);
    double weights[5] = {gsl_ran_chisq_pdf(400, 5) * 800};
    for (size_t side = 0; side < 4; side++) {
        size_t j = side / 2;
        weights[1 + side] =
            fmax(1e-200, height_over_mass(side % 2 == 0 ? lower[j] : upper[j], lower[j], upper[j],
                                          0, deviations[5 + j]));
    }
    check_labels(body, (billiard_density){.deviations = deviations}, by_facet, NULL, weights, 5);
    billiard_body_free(ball);
    billiard_body_free(square);
}

enum { SIDES = 6 };

static size_t by_side(const void *data, const double *x, size_t facet)
{
    (void)data, (void)facet;
    size_t best = 0;
    for (size_t j = 1; j < SIDES; j++) {
        best = fabs(x[j]) > fabs(x[best]) ? j : best;
    }
    return 2 * best + (x[best] > 0);
}

static void check_cube(billiard_body *cube, const double *mean, const double *deviations)
{
    double weights[2 * SIDES];
    for (size_t side = 0; side < 2 * SIDES; side++) {
        weights[side] = fmax(1e-200, height_over_mass(side % 2 == 0 ? -1 : 1, -1, 1, mean[side / 2],
                                                      deviations[side / 2]));
    }
    check_labels(cube, (billiard_density){.mean = mean, .deviations = deviations}, by_side, NULL,
                 weights, 2 * SIDES);
}

static void test_boxes(void **state)
{
    (void)state;
    const double means[][SIDES] = {
        {0, 0.5, -0.9, 0, 0, 0}, {4, -3, 1.2, 0, 0, 0.9}, {0.9999, 0, 0, 0, 0, 0}};
    const double deviations[][SIDES] = {{0.1, 0.05, 0.0098, 0.1, 0.001, 0.099},
                                        {0.2, 0.1, 0.02, 5, 0.01, 0.05},
                                        {1.6e-5, 0.22, 0.2, 1e-3, 0.01, 0.1}};
    for (size_t k = 0; k < COUNT_OF(means); k++) {
        billiard_body *cube;
        assert_ok(billiard_body_lp_ball(&cube, SIDES, NULL, 1, INFINITY, &error), &error);
        check_cube(cube, means[k], deviations[k]);
    }
}

static int in_cube(void *data, const double *x, bool *inside)
{
    *inside = fabs(x[by_side(data, x, 0) / 2]) <= 1;
    return 0;
}

/* A hull, and a test of membership that says nothing of the faces. */
static void test_cubes_in_disguise(void **state)
{
    (void)state;
    const double mean[SIDES] = {0.001, 0.5},
                 deviations[SIDES] = {0.05, 0.025, 0.02, 0.0499, 0.03, 0.01};
    double corners[1 << SIDES][SIDES];
    for (size_t i = 0; i < COUNT_OF(corners) * SIDES; i++) {
        corners[i / SIDES][i % SIDES] = (i / SIDES >> i % SIDES) % 2 == 0 ? -1 : 1;
    }
    billiard_body *cube;
    assert_ok(billiard_body_hull(&cube, SIDES, COUNT_OF(corners), *corners, &error), &error);
    check_cube(cube, mean, deviations);
    assert_ok(billiard_body_membership(&cube, SIDES, in_cube, NULL, (double[SIDES]){0}, 3, &error),
              &error);
    check_cube(cube, mean, deviations);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_cylinders),
                                       cmocka_unit_test(test_a_capsule),
                                       cmocka_unit_test(test_two_poles),
                                       cmocka_unit_test(test_a_shallow_cut),

                                       cmocka_unit_test(test_a_shallow_curved_cut),
                                       cmocka_unit_test(test_a_frustum),
                                       cmocka_unit_test(test_an_image),
                                       cmocka_unit_test(test_a_product),
                                       cmocka_unit_test(test_boxes),
                                       cmocka_unit_test(test_cubes_in_disguise)};
    seeds = count > 1 ? strtoull(words[1], NULL, 10) : 1;
    if (count > 2) {
        cmocka_set_test_filter(words[2]);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
