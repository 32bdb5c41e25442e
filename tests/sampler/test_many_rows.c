/* Flights among many more rows than dimensions, which are screened in single precision. The body
 * has K variables that are each below K others, so its points are shuffles of sorted uniform
 * numbers. */
#include "sampler/known.h"
#include "walk/rounded/rounded_walk.h"
#include "warmup/plan.h"

#include <math.h>

enum { K = 18, N = 2 * K, PAIRS = K * K };

static billiard_error error;

static int set_up(void **state)
{
    static double a[PAIRS][N], zeros[PAIRS], ones[N];
    for (size_t i = 0; i < PAIRS; i++) {
        a[i][i / K] = 1;
        a[i][K + i % K] = -1;
        ones[i % N] = 1;
    }
    billiard_polytope order = {.size = sizeof order,
                               .variables = N,
                               .rows = PAIRS,
                               .values = a[0],
                               .row_upper = zeros,
                               .lower = zeros,
                               .upper = ones};
    return (int)billiard_body_constraints((billiard_body **)state, &order, &error);
}

static int tear_down(void **state)
{
    billiard_body_free(*state);
    return 0;
}

static draws draw_screened(const billiard_body *body, billiard_domain domain,
                           billiard_options options)
{
    billiard_plan *plan;
    options.size = sizeof options;
    options.seed = 31;
    assert_ok(billiard_plan_new(&plan, body, domain, &options, &error), &error);
    const bl_rounded_transition *flights = (const bl_rounded_transition *)plan->tuned.transition;
    assert_non_null(flights->problem->tables.walls.screen.gram);
    billiard_plan_free(plan);
    return draw_from(body, domain, options, 12000);
}

static void test_inside(void **state)
{
    draws found = draw_screened(*state, BILLIARD_INTERIOR,
                                (billiard_options){.walk = BILLIARD_BILLIARD_WALK});
    double square = (K + 1.0) * (K + 2) / 3 / ((N + 1) * (N + 2));
    assert_passes(check_moment(&found, 0, 1, (K + 1.0) / 2 / (N + 1)));
    assert_passes(check_moment(&found, 0, 2, square));
    assert_caught(check_moment(&found, 0, 2, 1.15 * square));
    free_draws(&found);
}

/* Each of the N + 1 gaps between the sorted numbers closes on an equal share of the sorted
 * simplex's boundary, times the root of 2 unless it is at an end. Only three are faces of the
 * shuffles. */
static void test_on_the_boundary(void **state)
{
    draws found = draw_screened(*state, BILLIARD_BOUNDARY,
                                (billiard_options){.walk = BILLIARD_SPECULAR_BILLIARD});
    for (size_t r = 0; r < found.count; r++) {
        found.facets[r] = found.facets[r] < PAIRS ? 2 : found.facets[r] % 2;
    }
    assert_passes(check_shares(found.facets, found.count, CHAINS, (double[]){1, 1, M_SQRT2}, 3));
    assert_caught(check_shares(found.facets, found.count, CHAINS, (double[]){1, 1, 1}, 3));
    free_draws(&found);
}

/* A flight in a field has several legs. Under exp(-rate sum x) the numbers are sorted draws from
 * one law, so the mean of all the variables is that law's. */
static void test_in_a_field(void **state)
{
    double rates[N];
    for (size_t j = 0; j < N; j++) {
        rates[j] = 3;
    }
    billiard_density density = {.size = sizeof density, .rate = rates};
    draws found =
        draw_screened(*state, BILLIARD_INTERIOR,
                      (billiard_options){.walk = BILLIARD_BILLIARD_WALK, .density = &density});
    for (size_t r = 0; r < found.count; r++) {
        found.points[r * N] = bl_dot(N, found.points + r * N, rates) / (3 * N);
    }
    double mean = 1.0 / 3 - 1 / expm1(3);
    assert_passes(check_moment(&found, 0, 1, mean));
    assert_caught(check_moment(&found, 0, 1, 1.03 * mean));
    free_draws(&found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_inside),
                                       cmocka_unit_test(test_on_the_boundary),
                                       cmocka_unit_test(test_in_a_field)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
