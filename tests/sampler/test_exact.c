/* Every walk against exact moments and facet shares, with and without rounding. */
#include "sampler/known.h"

#include "sampler/sampler.h"
#include "walk/rounded/rounded_walk.h"

#include <math.h>
#include <stdlib.h>

static const size_t dimensions[] = {1, 2, 3, 10, 100};

/* Neighbouring facets are pooled into four groups at most, so that each is visited often. */
static check_result check_facets(const known *exact, draws *found)
{
    size_t group = exact->facets <= 6 ? 1 : (exact->facets + 3) / 4;
    double weights[6] = {0};
    for (size_t i = 0; i < exact->facets; i++) {
        weights[i / group] += exact->shares[i];
    }
    for (size_t r = 0; r < found->count; r++) {
        found->facets[r] /= group;
    }
    return check_shares(found->facets, found->count, CHAINS, weights, 6);
}

/* In 100 dimensions a draw of the diffusing walks takes thousands of steps, so there are fewer. */
static void check_walk(const known *exact, billiard_walk walk, bool no_rounding)
{
    billiard_domain domain =
        bl_walk_numbered(walk)->on_boundary ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR;
    bool slow = walk == BILLIARD_STOCHASTIC_BILLIARD || walk == BILLIARD_HIT_AND_RUN;
    size_t count = exact->n <= 3    ? 60000
                   : exact->n <= 10 ? (slow ? 8000 : 30000)
                   : slow           ? 512
                                    : 3000;
    billiard_options options = {.seed = 11, .walk = walk, .no_rounding = no_rounding, .threads = 2};
    draws found = draw_from(exact->body, domain, options, count);
    for (size_t j = 0; j<exact->n; j += exact->n> 10 ? 33 : 1) {
        assert_passes(check_moment(&found, j, 1, exact->mean[domain][j]));
        assert_passes(check_moment(&found, j, 2, exact->square[domain][j]));
    }
    if (domain == BILLIARD_BOUNDARY && exact->facets > 1) {
        assert_passes(check_facets(exact, &found));
    }
    assert_in_range(found.diagnostics.ess, count / 4, count);
    free_draws(&found);
}

static void check_kind(known (*make)(size_t, double), size_t least)
{
    for (size_t k = 0; k < COUNT_OF(dimensions); k++) {
        size_t n = dimensions[k];
        for (int no_rounding = 0; n >= least && no_rounding < 2; no_rounding++) {
            known exact = make(n, no_rounding ? 2 : 30);
            for (int walk = BILLIARD_STOCHASTIC_BILLIARD; walk <= BILLIARD_BILLIARD_WALK; walk++) {
                check_walk(&exact, (billiard_walk)walk, no_rounding);
            }
            billiard_body_free(exact.body);
        }
    }
}

static void test_boxes(void **state)
{
    (void)state;
    check_kind(known_box, 1);
}

static void test_simplices(void **state)
{
    (void)state;
    check_kind(known_simplex, 1);
}

static void test_spheroids(void **state)
{
    (void)state;
    check_kind(known_spheroid, 2);
}

/* The same sampler with its clock stopped is uniform on the rounded boundary, not on the user's. */
static void test_a_sampler_without_the_clock_is_caught(void **state)
{
    (void)state;
    known exact = known_simplex(10, 1.2);
    billiard_error error;
    billiard_sampler *sampler;
    billiard_options options = {
        .size = sizeof options, .seed = 12, .walk = BILLIARD_SPECULAR_BILLIARD};
    draws found = draw_from(exact.body, BILLIARD_BOUNDARY, options, 30000);
    assert_passes(check_facets(&exact, &found));
    assert_ok(billiard_sampler_new(&sampler, exact.body, BILLIARD_BOUNDARY, &options, &error),
              &error);
    bl_walk_tables *tables =
        &((bl_rounded_transition *)sampler->plan->tuned.transition)->problem->tables;
    tables->even_clock = true;
    for (size_t i = 0; i < tables->walls.rows; i++) {
        tables->walls.weight[i] = tables->heaviest;
    }
    assert_ok(billiard_sampler_draw_facets(sampler, found.count, found.points, found.facets, NULL,
                                           &error),
              &error);
    assert_caught(check_facets(&exact, &found));
    billiard_sampler_free(sampler);
    free_draws(&found);
    billiard_body_free(exact.body);
}

/* Draws inside, a fiftieth too far from the origin. */
static void test_a_stretched_sampler_is_caught(void **state)
{
    (void)state;
    known exact = known_spheroid(3, 30);
    draws found = draw_from(exact.body, BILLIARD_INTERIOR, (billiard_options){.seed = 13}, 240000);
    bl_scale(found.count * found.n, 1.02, found.points);
    assert_caught(check_moment(&found, 0, 2, exact.square[BILLIARD_INTERIOR][0]));
    free_draws(&found);
    billiard_body_free(exact.body);
}

int main(int count, char **words)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_boxes),
                                       cmocka_unit_test(test_simplices),
                                       cmocka_unit_test(test_spheroids),
                                       cmocka_unit_test(test_a_sampler_without_the_clock_is_caught),
                                       cmocka_unit_test(test_a_stretched_sampler_is_caught)};
    if (count > 1) {
        cmocka_set_test_filter(words[1]);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
