/* Draws on some faces only, by each of the ways that a plan has for them. */
#include "sampler/known.h"

#include <math.h>
#include <stdlib.h>

#define COUNT 8000

static billiard_error error;

static draws draw_on(const billiard_body *body, const size_t *facets, size_t count,
                     billiard_options options)
{
    options.seed = 21;
    options.facets = facets;
    options.facet_count = count;
    return draw_from(body, BILLIARD_BOUNDARY, options, COUNT);
}

static billiard_status try_plan(const billiard_body *body, billiard_domain domain,
                                const size_t *facets, size_t count)
{
    billiard_plan *plan;
    billiard_options options = {
        .size = sizeof options, .seed = 1, .facets = facets, .facet_count = count};
    billiard_status status = billiard_plan_new(&plan, body, domain, &options, &error);
    billiard_plan_free(plan);
    return status;
}

/* The unit cube with the corner at the origin cut off by `sum x >= depth`, which is facet 0. */
static billiard_body *chipped_cube(size_t n, double depth)
{
    double zeros[MOST_VARIABLES] = {0}, ones[MOST_VARIABLES];
    for (size_t j = 0; j < n; j++) {
        ones[j] = 1;
    }
    billiard_polytope given = {.size = sizeof given,
                               .variables = n,
                               .rows = 1,
                               .values = ones,
                               .row_lower = &depth,
                               .lower = zeros,
                               .upper = ones};
    billiard_body *body;
    assert_ok(billiard_body_constraints(&body, &given, &error), &error);
    return body;
}

static void test_several_faces_get_their_shares(void **state)
{
    (void)state;
    const billiard_walk walks[] = {BILLIARD_DEFAULT_WALK, BILLIARD_SPECULAR_BILLIARD};
    const size_t chosen[] = {9, 0, 4, 0};
    known box = known_box(5, 4);
    double weights[10] = {0}, equal[10] = {0};
    for (size_t i = 0; i < COUNT_OF(chosen); i++) {
        weights[chosen[i]] = box.shares[chosen[i]];
        equal[chosen[i]] = 1;
    }
    for (size_t w = 0; w < COUNT_OF(walks); w++) {
        draws found =
            draw_on(box.body, chosen, COUNT_OF(chosen), (billiard_options){.walk = walks[w]});
        assert_passes(check_shares(found.facets, found.count, CHAINS, weights, 10));
        assert_caught(check_shares(found.facets, found.count, CHAINS, equal, 10));
        assert_int_equal(found.diagnostics.verdict, BILLIARD_MIXED);
        free_draws(&found);
    }
    billiard_body_free(box.body);
}

/* The chip holds about 1e-46 of the area. It is a simplex, whose variables have a beta law. */
static void test_one_face_may_be_tiny(void **state)
{
    (void)state;
    billiard_body *body = chipped_cube(20, 0.03);
    draws found = draw_on(body, (size_t[]){0}, 1, (billiard_options){0});
    for (size_t r = 0; r < found.count; r++) {
        assert_int_equal(found.facets[r], 0);
    }
    assert_passes(check_moment(&found, 7, 1, 0.03 / 20));
    assert_passes(check_moment(&found, 7, 2, 0.03 * 0.03 * 2 / (20 * 21)));
    assert_caught(check_moment(&found, 7, 1, 0.03 / 22));
    free_draws(&found);
    billiard_body_free(body);
}

static double exponential_mean(double rate, double width)
{
    return 1 / rate - width / expm1(rate * width);
}

/* With the density exp(-2 x1), the faces x1 = 0 and x1 = 1 of a cube weigh 1 and exp(-2). */
static void test_faces_take_a_density(void **state)
{
    (void)state;
    billiard_body *body = chipped_cube(4, -1);
    billiard_density density = {.size = sizeof density, .rate = (double[]){2, 3, 0, 0}};
    for (size_t count = 1; count <= 2; count++) {
        draws found =
            draw_on(body, (size_t[]){1, 2}, count, (billiard_options){.density = &density});
        double weights[] = {0, 1, count == 2 ? exp(-2) : 0};
        assert_passes(check_shares(found.facets, found.count, CHAINS, weights, 3));
        assert_passes(check_moment(&found, 1, 1, exponential_mean(3, 1)));
        assert_caught(check_moment(&found, 1, 1, 0.5));
        free_draws(&found);
    }
    billiard_body_free(body);
}

/* By Archimedes, the height is uniform on the curved face of a half ball. */
static void test_a_curved_face(void **state)
{
    (void)state;
    billiard_body *ball, *side, *half;
    assert_ok(billiard_body_ball(&ball, 3, NULL, 1, &error), &error);
    assert_ok(billiard_body_polytope(&side, 3, 1, (double[]){0, 0, -1}, (double[]){0}, &error),
              &error);
    assert_ok(billiard_body_intersection(&half, ball, side, &error), &error);
    draws found = draw_on(half, (size_t[]){0}, 1, (billiard_options){0});
    assert_passes(check_moment(&found, 2, 1, 0.5));
    assert_caught(check_moment(&found, 2, 1, 1.0 / 3));
    free_draws(&found);
    billiard_body_free(half);
    billiard_body_free(side);
    billiard_body_free(ball);
}

static void check_resumes(const billiard_body *body, const size_t *facets, size_t count)
{
    enum { N = 4, BEFORE = 45, AFTER = 100 };
    billiard_options options = {
        .size = sizeof options, .seed = 3, .facets = facets, .facet_count = count};
    billiard_sampler *samplers[2];
    double points[2][AFTER * N], normals[2][AFTER * N];
    size_t drawn[2][AFTER];
    void *saved;
    size_t size;
    assert_ok(billiard_sampler_new(&samplers[0], body, BILLIARD_BOUNDARY, &options, &error),
              &error);
    assert_ok(billiard_sampler_draw(samplers[0], BEFORE, points[0], &error), &error);
    assert_ok(billiard_sampler_save(samplers[0], &saved, &size, &error), &error);
    options = (billiard_options){.size = sizeof options, .facets = (size_t[]){5}, .facet_count = 1};
    assert_fails(billiard_sampler_load(&samplers[1], body, saved, size, &options, &error),
                 BILLIARD_ERROR_MISMATCH, &error, "other facets");
    options = (billiard_options){.size = sizeof options, .threads = 2};
    assert_ok(billiard_sampler_load(&samplers[1], body, saved, size, &options, &error), &error);
    for (size_t i = 0; i < 2; i++) {
        assert_ok(billiard_sampler_draw_facets(samplers[i], AFTER, points[i], drawn[i], normals[i],
                                               &error),
                  &error);
        billiard_sampler_free(samplers[i]);
    }
    assert_memory_equal(points[0], points[1], sizeof points[0]);
    assert_memory_equal(drawn[0], drawn[1], sizeof drawn[0]);
    for (size_t r = 0; r < AFTER; r++) {
        assert_true(drawn[1][r] == facets[0] || drawn[1][r] == facets[count - 1]);
        assert_close(points[1][r * N], drawn[1][r] == 1 ? 0 : 1, 0);
        assert_close(normals[1][r * N], drawn[1][r] == 1 ? 1 : -1, 1e-15);
    }
    free(saved);
}

static void test_checkpoints_keep_the_faces(void **state)
{
    (void)state;
    billiard_body *body = chipped_cube(4, 0.5);
    check_resumes(body, (size_t[]){2}, 1);
    check_resumes(body, (size_t[]){1, 2}, 2);
    billiard_body_free(body);
}

/* One face gets independent draws, and two get a filtered walk. */
static void test_a_chain_keeps_to_the_faces(void **state)
{
    (void)state;
    const size_t chosen[] = {0, 1};
    billiard_body *body = chipped_cube(4, 0.5);
    gsl_rng *rng = seeded_rng(4);
    for (size_t count = 1; count <= COUNT_OF(chosen); count++) {
        for (uint64_t seed = 1; seed <= 4; seed++) {
            billiard_plan *plan;
            billiard_chain *chain;
            billiard_options options = {
                .size = sizeof options, .seed = seed, .facets = chosen, .facet_count = count};
            assert_ok(billiard_plan_new(&plan, body, BILLIARD_BOUNDARY, &options, &error), &error);
            assert_ok(billiard_chain_from_plan(&chain, plan, NULL, &error), &error);
            assert_true(billiard_chain_facet(chain) < count);
            assert_ok(billiard_chain_step(chain, rng, &error), &error);
            assert_true(billiard_chain_facet(chain) < count);
            billiard_chain_free(chain);
            billiard_plan_free(plan);
        }
    }
    gsl_rng_free(rng);
    billiard_body_free(body);
}

static void test_impossible_faces_are_refused(void **state)
{
    (void)state;
    billiard_body *plain = chipped_cube(4, -1), *chipped = chipped_cube(4, 1e-3);
    assert_fails(try_plan(plain, BILLIARD_INTERIOR, (size_t[]){1}, 1), BILLIARD_ERROR_ARGUMENT,
                 &error, "boundary");
    assert_fails(try_plan(plain, BILLIARD_BOUNDARY, (size_t[]){99}, 1), BILLIARD_ERROR_ARGUMENT,
                 &error, "no facet 99");
    assert_fails(try_plan(plain, BILLIARD_BOUNDARY, NULL, 1), BILLIARD_ERROR_ARGUMENT, &error,
                 "facets is NULL");
    assert_fails(try_plan(plain, BILLIARD_BOUNDARY, (size_t[]){0}, 1), BILLIARD_ERROR_EMPTY, &error,
                 "no area");
    billiard_plan *plan;
    billiard_options options = {.size = sizeof options,
                                .seed = 1,
                                .walk = BILLIARD_SPECULAR_BILLIARD,
                                .facets = (size_t[]){0},
                                .facet_count = 1};
    assert_fails(billiard_plan_new(&plan, chipped, BILLIARD_BOUNDARY, &options, &error),
                 BILLIARD_ERROR_LIMIT, &error, "one at a time");
    billiard_body_free(plain);
    billiard_body_free(chipped);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_several_faces_get_their_shares),
        cmocka_unit_test(test_one_face_may_be_tiny),
        cmocka_unit_test(test_faces_take_a_density),
        cmocka_unit_test(test_a_curved_face),
        cmocka_unit_test(test_checkpoints_keep_the_faces),
        cmocka_unit_test(test_a_chain_keeps_to_the_faces),
        cmocka_unit_test(test_impossible_faces_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
