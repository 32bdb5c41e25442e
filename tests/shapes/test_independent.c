/* Independent draws on chosen faces and in many dimensions, against exact laws. */
#include "body/exact/alias.h"
#include "exact_bodies.h"
#include <math.h>
#include <stdlib.h>

#define DRAWS 20000

static billiard_error error;

static void alias_tables_keep_the_weights(void **state)
{
    (void)state;
    gsl_rng *rng = seeded_rng(1);
    for (size_t count = 1; count <= 60; count++) {
        bl_pool pool = {0};
        double weights[60], found[60] = {0}, sum = 0;
        for (size_t k = 0; k < count; k++) {
            weights[k] = k % 5 == 4 ? 0 : pow(gsl_rng_uniform_pos(rng), (double)(count % 7));
            sum += weights[k];
        }
        bl_alias table = bl_alias_new(&pool, count, weights);
        for (size_t k = 0; k < table.count; k++) {
            double share = fmin(table.cells[k].share, 1);
            found[table.cells[k].items[0]] += share / (double)table.count;
            found[table.cells[k].items[1]] += (1 - share) / (double)table.count;
        }
        for (size_t k = 0; k < count; k++) {
            assert_close(found[k], weights[k] / sum, 1e-14);
        }
        bl_pool_free(&pool);
    }
    gsl_rng_free(rng);
}

static void a_mesh_has_the_areas_of_its_triangles(void **state)
{
    (void)state;
    soup mesh = globe(6, 10);
    double areas[120], normal[3];
    billiard_body *body;
    assert_ok(soup_body(&body, &mesh, &error), &error);
    assert_ok(billiard_exact_measures(body, NULL, NULL, areas, &error), &error);
    for (size_t t = 0; t < mesh.count; t++) {
        area_normal(&mesh, t, VECTOR(0, 0, 0), normal);
        assert_close(areas[t], hypot(normal[0], hypot(normal[1], normal[2])), 1e-14);
    }
    billiard_body_free(body);
    free(mesh.corners);
}

/* The cap of a tube that a map has stretched unevenly, together with its oval wall. */
static void chosen_faces_get_their_shares(void **state)
{
    (void)state;
    static size_t facets[DRAWS];
    static double points[DRAWS][3];
    const size_t chosen[] = {2, 0, 2};
    const double perimeter = 9.688448220547675; /* Of the ellipse with semi-axes 1 and 2. */
    const double areas[] = {0.5 * perimeter, 0, 2 * M_PI}, unmapped[] = {2 * M_PI, 0, M_PI};
    double exact[3];
    billiard_body *body = affine(cylinder(3, 1, 1), 3, VECTOR(0.5, 0, 0, 0, 0, 2, 0, 1, 0), NULL);
    assert_ok(billiard_exact_measures(body, NULL, NULL, exact, &error), &error);
    assert_close(exact[0], areas[0], 1e-12);

    billiard_sampler *sampler;
    billiard_options options = {
        .size = sizeof options, .seed = 2, .facets = chosen, .facet_count = 3};
    assert_ok(billiard_sampler_new(&sampler, body, BILLIARD_BOUNDARY, &options, &error), &error);
    assert_ok(billiard_sampler_draw_facets(sampler, DRAWS, points[0], facets, NULL, &error),
              &error);
    assert_passes(check_shares(facets, DRAWS, 1, areas, 3));
    billiard_sampler_free(sampler);

    billiard_emitter *emitter;
    gsl_rng *rng = seeded_rng(2);
    assert_ok(billiard_emitter_new(&emitter, body, 3, chosen, &error), &error);
    billiard_body_free(body);
    for (size_t r = 0; r < DRAWS; r++) {
        assert_ok(billiard_emitter_draw(emitter, rng, points[r], &facets[r], NULL, &error), &error);
        assert_true(facets[r] == 0 || points[r][0] == 0.25);
    }
    assert_passes(check_shares(facets, DRAWS, 1, areas, 3));
    assert_caught(check_shares(facets, DRAWS, 1, unmapped, 3));
    billiard_emitter_free(emitter);
    gsl_rng_free(rng);
}

static double exponential_cdf(double x, const void *rate)
{
    return -expm1(-x * *(const double *)rate);
}

/* The weights of one draw from a large simplex, or the gaps between ordered variables, are as good
 * as independent exponential numbers. */
static void check_large(billiard_body *body, bool ordered, double log_volume)
{
    size_t n = billiard_body_variables(body);
    double *x = calloc(n, sizeof *x), rate = (double)n, wrong = 1.1 * rate;
    gsl_rng *rng = seeded_rng(3);
    billiard_measures measures;
    assert_non_null(x);
    for (billiard_domain domain = 0; domain < 2; domain++) {
        bool inside;
        assert_ok(billiard_body_draw(body, domain, rng, x, NULL, NULL, &error), &error);
        assert_ok(billiard_body_contains(body, x, &inside, NULL, &error), &error);
        assert_true(inside);
        for (size_t j = n - 1; ordered && j > 0; j--) {
            x[j] -= x[j - 1];
        }
        assert_passes(check_cdf(x, 1, n, exponential_cdf, &rate));
        assert_caught(check_cdf(x, 1, n, exponential_cdf, &wrong));
    }
    assert_ok(billiard_measure(body, 0.1, NULL, &measures, &error), &error);
    assert_close(measures.log_volume.value, log_volume, 1e-6);
    gsl_rng_free(rng);
    free(x);
    billiard_body_free(body);
}

static void large_sparse_simplices_are_recognised(void **state)
{
    (void)state;
    const double n = 30000;
    check_large(simplex((size_t)n), false, -lgamma(n + 1));
    check_large(ordered_variables((size_t)n), true, -lgamma(n + 1));
    check_large(probabilities((size_t)n), false, log(n) / 2 - lgamma(n));
}

/* Each has as many rows or bounds as a simplex or a box may, after one too many is dropped. */
static void near_misses_are_left_to_chains(void **state)
{
    (void)state;
    billiard_body *bodies[] = {
        intersection(simplex(5), cube(5, 0, 1 - 1e-9)),
        intersection(probabilities(6), cube(6, 0, 0.99)),
        intersection(cube(4, 0, 1), polytope(4, 1, VECTOR(1, 1, 1, 1), VECTOR(4 - 1e-6))),
        slice(cube(6, 0, 1), 1, VECTOR(1, 1, 1, 1, 1, 1), VECTOR(2))};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        double volume;
        assert_fails(billiard_exact_measures(bodies[i], &volume, NULL, NULL, &error),
                     BILLIARD_ERROR_UNSUPPORTED, &error, "no formula");
        billiard_body_free(bodies[i]);
    }
}

static double stuck_at_one(void *state) { return (void)state, 1 - 0x1p-40; }

static void a_stuck_generator_is_refused(void **state)
{
    (void)state;
    double x[2];
    const gsl_rng_type type = {.max = 0xffffffff, .get_double = stuck_at_one};
    billiard_body *oval = ellipsoid(2, NULL, VECTOR(100, 0, 0, 1));
    assert_fails(
        billiard_body_draw(oval, BILLIARD_BOUNDARY, &(gsl_rng){&type, NULL}, x, NULL, NULL, &error),
        BILLIARD_ERROR_ARGUMENT, &error, "random");
    billiard_body_free(oval);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alias_tables_keep_the_weights),
        cmocka_unit_test(a_mesh_has_the_areas_of_its_triangles),
        cmocka_unit_test(chosen_faces_get_their_shares),
        cmocka_unit_test(large_sparse_simplices_are_recognised),
        cmocka_unit_test(near_misses_are_left_to_chains),
        cmocka_unit_test(a_stuck_generator_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
