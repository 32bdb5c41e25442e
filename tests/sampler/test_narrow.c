/* Densities far narrower than their bodies: right, or else refused. */
#include "sampler/known.h"

#include <gsl/gsl_randist.h>
#include <math.h>

#define COUNT 16000
#define SIDES 20

static billiard_error error;

static billiard_body *new_box(size_t n, const double *lower, const double *upper)
{
    billiard_body *box;
    billiard_polytope bounds = {
        .size = sizeof bounds, .variables = n, .lower = lower, .upper = upper};
    assert_ok(billiard_body_constraints(&box, &bounds, &error), &error);
    return box;
}

static draws draw_by(const billiard_body *body, billiard_domain domain, billiard_density density,
                     uint64_t seed)
{
    density.size = sizeof density;
    return draw_from(body, domain, (billiard_options){.seed = seed, .density = &density}, COUNT);
}

/* The row x + y >= 1 is negligible beside the box. Past it, x + y has the density s e^-s, so the
 * mean of x is 5/4; z repeats x. */
static void test_a_corner_of_a_huge_body(void **state)
{
    (void)state;
    for (int power = 6; power <= 30; power += 6) {
        double side = pow(10, power);
        billiard_body *body;
        billiard_polytope corner = {.size = sizeof corner,
                                    .variables = 3,
                                    .rows = 2,
                                    .values = (double[]){1, 1, 0, 1, 0, -1},
                                    .row_lower = (double[]){1, 0},
                                    .row_upper = (double[]){INFINITY, 0},
                                    .lower = (double[]){0, 0, 0},
                                    .upper = (double[]){side / 2, side / 3, side / 2}};
        assert_ok(billiard_body_constraints(&body, &corner, &error), &error);
        draws found =
            draw_by(body, BILLIARD_INTERIOR, (billiard_density){.rate = (double[]){1, 1, 0}}, 71);
        assert_passes(check_moment(&found, 2, 1, 1.25));
        assert_caught(check_moment(&found, 2, 1, 1));
        free_draws(&found);
        billiard_body_free(body);
    }
}

static void test_an_orthant_at_any_scale(void **state)
{
    (void)state;
    billiard_body *orthant = new_box(2, (double[]){0, 0}, NULL);
    for (int power = -24; power <= 24; power += 12) {
        double unit = pow(10, power);
        draws found = draw_by(orthant, BILLIARD_INTERIOR,
                              (billiard_density){.deviations = (double[]){unit, 1}}, 72);
        assert_passes(check_moment(&found, 0, 1, unit * sqrt(2 / M_PI)));
        assert_passes(check_moment(&found, 1, 2, 1));
        free_draws(&found);
    }
    billiard_body_free(orthant);
}

/* Random rows, mostly unbounded, in units of 1e9 and about a point other than the origin. */
static void test_unbounded_bodies_keep_their_rows(void **state)
{
    (void)state;
    enum { N = 2, M = 5, FEW = 64 };
    const double unit = 1e9, centre[N] = {-3 * unit, 2 * unit};
    gsl_rng *rng = seeded_rng(73);
    for (int trial = 0; trial < 600; trial++) {
        double a[M][N], b[M], x[FEW][N];
        for (size_t i = 0; i < M; i++) {
            a[i][0] = gsl_ran_ugaussian(rng) / unit;
            a[i][1] = gsl_ran_ugaussian(rng) / unit;
            b[i] = a[i][0] * centre[0] + a[i][1] * centre[1] + gsl_rng_uniform_pos(rng);
        }
        billiard_body *body;
        billiard_sampler *sampler;
        billiard_density density = {
            .size = sizeof density, .mean = centre, .deviations = (double[]){unit, unit}};
        billiard_options options = {.size = sizeof options, .seed = 73, .density = &density};
        assert_ok(billiard_body_polytope(&body, N, M, *a, b, &error), &error);
        assert_ok(billiard_sampler_new(&sampler, body, BILLIARD_INTERIOR, &options, &error),
                  &error);
        assert_ok(billiard_sampler_draw(sampler, FEW, *x, &error), &error);
        for (size_t k = 0; k < FEW * M; k++) {
            assert_true(a[k % M][0] * x[k / M][0] + a[k % M][1] * x[k / M][1] <= b[k % M] + 1e-9);
        }
        billiard_sampler_free(sampler);
        billiard_body_free(body);
    }
    gsl_rng_free(rng);
}

/* With x in thousandths and y in hundreds, the centre of this quadrant is far from its corner. */
static void test_unbounded_bodies_keep_their_equations(void **state)
{
    (void)state;
    billiard_body *body;
    const double a[4][3] = {
        {-1030, 0, 0}, {0, -0.0281, 0}, {1000, 0.01, -1000}, {-1000, -0.01, 1000}};
    assert_ok(billiard_body_polytope(&body, 3, 4, *a, (double[]){-1.4, -2.11, 0, 0}, &error),
              &error);
    for (int off = 0; off < 2; off++) {
        bool inside;
        double x[3] = {0.002, 100, 0.003 * (1 + 1e-6 * off)};
        assert_ok(billiard_body_contains(body, x, &inside, NULL, &error), &error);
        assert_int_equal(inside, !off);
    }
    billiard_body_free(body);
}

static void check_faces(const billiard_body *box, billiard_density density, const double *shares,
                        size_t count)
{
    for (uint64_t seed = 74; seed < 77; seed++) {
        draws found = draw_by(box, BILLIARD_BOUNDARY, density, seed);
        assert_passes(check_shares(found.facets, COUNT, CHAINS, shares, count));
        assert_in_range(found.diagnostics.ess, COUNT / 4, 2 * COUNT);
        free_draws(&found);
    }
}

/* Every face is a mode. Three of them are 200 deviations away, and the rest further. */
static void test_a_gaussian_deep_inside_finds_its_faces(void **state)
{
    (void)state;
    double lower[SIDES], upper[SIDES], deviations[SIDES], shares[2 * SIDES] = {0};
    for (size_t j = 0; j < SIDES; j++) {
        deviations[j] = 1e-3 * (double)(j + 1);
        lower[j] = -deviations[j] * (j == 2 ? 200 : 210);
        upper[j] = deviations[j] * (j == 0 ? 200.005 : j == 5 ? 200 : 205);
    }
    shares[1] = exp((200 * 200 - 200.005 * 200.005) / 2) / deviations[0];
    shares[4] = 1 / deviations[2];
    shares[11] = 1 / deviations[5];
    billiard_body *box = new_box(SIDES, lower, upper);
    check_faces(box, (billiard_density){.deviations = deviations}, shares, 2 * SIDES);
    billiard_body_free(box);
}

/* Two rows share one side of a square, each owning half of it. */
static void test_nearly_coincident_faces_count_once(void **state)
{
    (void)state;
    billiard_body *square;
    assert_ok(billiard_body_polytope(&square, 2, 5, (double[]){1, 0, 1, 1e-9, -1, 0, 0, 1, 0, -1},
                                     (double[]){1, 1, 1, 1, 1}, &error),
              &error);
    draws found = draw_by(square, BILLIARD_BOUNDARY,
                          (billiard_density){.deviations = (double[]){1e-5, 1e-5}}, 79);
    assert_passes(check_moment(&found, 0, 1, 0));
    free_draws(&found);
    billiard_body_free(square);
}

/* Inside, the second would be a layer too thin to resolve. */
static void test_a_gaussian_on_or_beyond_a_face(void **state)
{
    (void)state;
    billiard_body *cube = new_box(3, (double[]){0, -1, -1}, (double[]){1, 1, 1});
    for (int beyond = 0; beyond < 2; beyond++) {
        billiard_density density = {.mean = (double[]){-beyond, 0, 0},
                                    .deviations = (double[]){1e-5, 1e-5, 1e-5}};
        draws found = draw_by(cube, BILLIARD_BOUNDARY, density, 80);
        assert_passes(check_moment(&found, 1, 2, 1e-10));
        free_draws(&found);
    }
    billiard_body_free(cube);
}

/* The two faces of the thin side share the mass, with no way between them along the surface. */
static void test_an_exponential_on_a_thin_box(void **state)
{
    (void)state;
    billiard_body *box = new_box(3, (double[]){0, 0, 0}, (double[]){0.003, 18, 767});
    check_faces(box, (billiard_density){.rate = (double[]){0, 60, 7}},
                (double[]){1 / 0.003, 1 / 0.003, 60, 0, 7, 0}, 6);
    billiard_body_free(box);
}

/* A lower and an upper face that are a million times nearer than their opposites. */
static void test_lower_and_upper_faces_are_alike(void **state)
{
    (void)state;
    billiard_body *box = new_box(3, (double[]){0, -1e6, 0}, (double[]){1e6, 0, 3e6});
    check_faces(box, (billiard_density){.rate = (double[]){1.3, -1, 0.7}},
                (double[]){1.3, 0, 0, 1, 0.7, 0}, 6);
    billiard_body_free(box);
}

static int off_centre(void *variables, const double *x, double *value)
{
    *value = 0;
    for (size_t j = 0; j < *(const size_t *)variables; j++) {
        *value -= pow((x[j] - 0.2 + 0.01 * (double)j) / 0.003, 2) / 2;
    }
    return 0;
}

/* Every face has a mode, and one of them has all the mass. */
static void test_a_callback_never_settles_for_a_poor_mode(void **state)
{
    (void)state;
    for (size_t n = 3; n <= 12; n += 9) {
        billiard_body *cube;
        assert_ok(billiard_body_lp_ball(&cube, n, NULL, 1, INFINITY, &error), &error);
        draws found = draw_by(cube, BILLIARD_BOUNDARY,
                              (billiard_density){.log_density = off_centre, .data = &n}, n);
        assert_passes(check_shares(found.facets, COUNT, CHAINS, (double[]){0, 1}, 2));
        free_draws(&found);
        billiard_body_free(cube);
    }
}

static void test_the_limit_on_a_sphere(void **state)
{
    (void)state;
    billiard_sampler *sampler;
    known sphere = known_spheroid(3, 1);
    billiard_density density = {.size = sizeof density,
                                .mean = (double[]){1, 0, 0},
                                .deviations = (double[]){1e-8, 1e-8, 1e-8}};
    draws found = draw_by(sphere.body, BILLIARD_BOUNDARY, density, 78);
    assert_passes(check_moment(&found, 1, 2, 1e-16));
    free_draws(&found);
    density.deviations = (double[]){1e-11, 1e-11, 1e-11};
    billiard_options options = {.size = sizeof options, .seed = 78, .density = &density};
    for (int domain = BILLIARD_INTERIOR; domain <= BILLIARD_BOUNDARY; domain++) {
        assert_fails(
            billiard_sampler_new(&sampler, sphere.body, (billiard_domain)domain, &options, &error),
            BILLIARD_ERROR_NUMERICAL, &error, "too narrow");
    }
    billiard_body_free(sphere.body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_corner_of_a_huge_body),
        cmocka_unit_test(test_an_orthant_at_any_scale),
        cmocka_unit_test(test_unbounded_bodies_keep_their_rows),
        cmocka_unit_test(test_unbounded_bodies_keep_their_equations),
        cmocka_unit_test(test_a_gaussian_deep_inside_finds_its_faces),
        cmocka_unit_test(test_nearly_coincident_faces_count_once),
        cmocka_unit_test(test_a_gaussian_on_or_beyond_a_face),
        cmocka_unit_test(test_an_exponential_on_a_thin_box),
        cmocka_unit_test(test_lower_and_upper_faces_are_alike),
        cmocka_unit_test(test_a_callback_never_settles_for_a_poor_mode),
        cmocka_unit_test(test_the_limit_on_a_sphere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
