/* Chains that go on: from the user's starts, into a changed body, and on the caller's generator.
 * Also the options that meet a plan which was made before them. */
#include "sampler/known.h"

#include <math.h>
#include <stdlib.h>

enum { N = 6, COUNT = 16000 };

static billiard_error error;
static double points[COUNT * N];
static const draws drawn = {.count = COUNT, .n = N, .points = points};

static billiard_plan *plan_of(const billiard_body *body, billiard_domain domain,
                              billiard_options options)
{
    billiard_plan *plan;
    options.size = sizeof options;
    assert_ok(billiard_plan_new(&plan, body, domain, &options, &error), &error);
    return plan;
}

static billiard_status try_options(const billiard_plan *plan, billiard_options options)
{
    billiard_sampler *sampler;
    options.size = sizeof options;
    billiard_status status = billiard_sampler_from_plan(&sampler, plan, &options, &error);
    billiard_sampler_free(sampler);
    return status;
}

static int flat(void *data, const double *x, double *value)
{
    (void)data;
    (void)x;
    *value = 0;
    return 0;
}

static void test_options_that_differ_from_the_plan(void **state)
{
    (void)state;
    known box = known_box(N, 3);
    billiard_density own = {.size = sizeof own, .rate = (double[N]){1}};
    billiard_density other = {.size = sizeof own, .rate = (double[N]){2}};
    billiard_density callback = {.size = sizeof own, .log_density = flat};
    billiard_plan *plan = plan_of(
        box.body, BILLIARD_INTERIOR,
        (billiard_options){.seed = 1, .density = &own, .walk = BILLIARD_COORDINATE_HIT_AND_RUN});
    assert_ok(try_options(plan, (billiard_options){.density = &own}), &error);
    assert_fails(try_options(plan, (billiard_options){.density = &other}), BILLIARD_ERROR_MISMATCH,
                 &error, "another density");
    assert_fails(try_options(plan, (billiard_options){.density = &callback}),
                 BILLIARD_ERROR_MISMATCH, &error, "another density");
    assert_fails(try_options(plan, (billiard_options){.walk = BILLIARD_BILLIARD_WALK}),
                 BILLIARD_ERROR_MISMATCH, &error, "another walk");
    assert_fails(try_options(plan, (billiard_options){.no_rounding = true}),
                 BILLIARD_ERROR_MISMATCH, &error, "rounding");

    billiard_sampler *sampler, *loaded;
    billiard_settings settings;
    billiard_options options = {.size = sizeof options, .seed = 5, .thin = 77};
    void *saved;
    size_t size;
    assert_ok(billiard_sampler_from_plan(&sampler, plan, &options, &error), &error);
    assert_ok(billiard_sampler_save(sampler, &saved, &size, &error), &error);
    assert_ok(billiard_sampler_load(&loaded, box.body, saved, size, NULL, &error), &error);
    assert_ok(billiard_sampler_settings(loaded, &settings, &error), &error);
    assert_int_equal(settings.thin, 77);
    billiard_sampler_free(loaded);
    options.seed = 6;
    assert_fails(billiard_sampler_load(&loaded, box.body, saved, size, &options, &error),
                 BILLIARD_ERROR_MISMATCH, &error, "seed 5");
    free(saved);
    billiard_sampler_free(sampler);
    billiard_plan_free(plan);
    billiard_body_free(box.body);
}

static void check_starts(const known *body, billiard_domain domain, billiard_walk walk)
{
    double starts[CHAINS * N], again[CHAINS * N];
    billiard_options options = {.seed = 2, .walk = walk};
    billiard_sampler *first = new_sampler(body->body, domain, options);
    assert_ok(billiard_sampler_draw(first, 2 * CHAINS, points, &error), &error);
    assert_ok(billiard_sampler_points(first, starts, &error), &error);
    assert_memory_equal(starts, points + CHAINS * N, sizeof starts);
    options = (billiard_options){.seed = 3, .walk = walk, .starts = starts};
    billiard_sampler *second = new_sampler(body->body, domain, options);
    assert_ok(billiard_sampler_points(second, again, &error), &error);
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        assert_close(again[i], starts[i], 1e-9);
    }
    assert_ok(billiard_sampler_draw(second, COUNT, points, &error), &error);
    assert_passes(check_moment(&drawn, N - 1, 2, body->square[domain][N - 1]));
    billiard_sampler_free(first);
    billiard_sampler_free(second);
}

static void test_chains_begin_at_the_starts(void **state)
{
    (void)state;
    known simplex = known_simplex(N, 5), spheroid = known_spheroid(N, 5);
    check_starts(&simplex, BILLIARD_INTERIOR, BILLIARD_COORDINATE_HIT_AND_RUN);
    check_starts(&simplex, BILLIARD_BOUNDARY, BILLIARD_SPECULAR_BILLIARD);
    check_starts(&spheroid, BILLIARD_BOUNDARY, BILLIARD_SPECULAR_BILLIARD);
    billiard_plan *plan = plan_of(spheroid.body, BILLIARD_BOUNDARY, (billiard_options){.seed = 1});
    assert_fails(try_options(plan, (billiard_options){.chains = 1, .starts = (double[N]){9}}),
                 BILLIARD_ERROR_OUTSIDE, &error, "outside");
    assert_fails(try_options(plan, (billiard_options){.chains = 1, .starts = (double[N]){1}}),
                 BILLIARD_ERROR_OUTSIDE, &error, "not on the boundary");
    billiard_plan_free(plan);
    billiard_body_free(simplex.body);
    billiard_body_free(spheroid.body);
}

static int count_reports(void *count, billiard_stage stage, double fraction)
{
    (void)fraction;
    *(size_t *)count += stage == BILLIARD_WARMING_UP;
    return 0;
}

/* The first draws after the change must already follow the new law, so each sampler gives few. */
static void check_continues(known (*make)(size_t, double), billiard_domain domain,
                            billiard_walk walk)
{
    known bodies[] = {make(N, 4), make(N, 5)};
    size_t first_reports = 0, later_reports = 0;
    billiard_options options = {
        .seed = 4, .walk = walk, .progress = count_reports, .progress_data = &first_reports};
    billiard_sampler *sampler = new_sampler(bodies[0].body, domain, options);
    options = (billiard_options){
        .size = sizeof options, .progress = count_reports, .progress_data = &later_reports};
    size_t changes = 2 * COUNT / (4 * CHAINS);
    for (size_t change = 1; change < changes; change++) {
        billiard_sampler *next;
        assert_ok(
            billiard_sampler_continue(&next, sampler, bodies[change % 2].body, &options, &error),
            &error);
        billiard_sampler_free(sampler);
        sampler = next;
        if (change % 2 == 1) {
            double *rows = points + change / 2 * 4 * CHAINS * N;
            assert_ok(billiard_sampler_draw(sampler, 4 * CHAINS, rows, &error), &error);
        }
    }
    assert_true(later_reports / changes < first_reports / 2);
    size_t stretched = bodies[0].square[domain][0] > bodies[0].square[domain][N - 1] ? 0 : N - 1;
    assert_passes(check_moment(&drawn, stretched, 2, bodies[1].square[domain][stretched]));
    assert_caught(check_moment(&drawn, stretched, 2, bodies[0].square[domain][stretched]));
    billiard_sampler_free(sampler);
    billiard_body_free(bodies[0].body);
    billiard_body_free(bodies[1].body);
}

static void test_chains_go_on_in_a_changed_body(void **state)
{
    (void)state;
    check_continues(known_simplex, BILLIARD_INTERIOR, BILLIARD_COORDINATE_HIT_AND_RUN);
    check_continues(known_box, BILLIARD_BOUNDARY, BILLIARD_SPECULAR_BILLIARD);
    check_continues(known_spheroid, BILLIARD_INTERIOR, BILLIARD_BILLIARD_WALK);
}

static double exponential_mean(double rate) { return 1 / rate - 1 / expm1(rate); }

static billiard_sampler *go_on(billiard_sampler *sampler, const billiard_body *body,
                               const billiard_density *density)
{
    billiard_sampler *next;
    billiard_options options = {.size = sizeof options, .density = density};
    assert_ok(billiard_sampler_continue(&next, sampler, body, &options, &error), &error);
    billiard_sampler_free(sampler);
    assert_ok(billiard_sampler_draw(next, COUNT, points, &error), &error);
    return next;
}

/* The first side of these boxes is 1. */
static void test_the_density_stays_or_is_replaced(void **state)
{
    (void)state;
    known box = known_box(N, 2), longer = known_box(N, 2.2);
    billiard_density first = {.size = sizeof first, .rate = (double[N]){2}};
    billiard_density second = {.size = sizeof first, .rate = (double[N]){3}};
    billiard_sampler *sampler = new_sampler(
        box.body, BILLIARD_INTERIOR,
        (billiard_options){.seed = 6, .density = &first, .walk = BILLIARD_BILLIARD_WALK});
    sampler = go_on(sampler, longer.body, NULL);
    assert_passes(check_moment(&drawn, 0, 1, exponential_mean(2)));
    assert_passes(check_moment(&drawn, N - 1, 1, 1.1));
    sampler = go_on(sampler, longer.body, &second);
    assert_passes(check_moment(&drawn, 0, 1, exponential_mean(3)));
    assert_caught(check_moment(&drawn, 0, 1, exponential_mean(2)));
    sampler = go_on(sampler, longer.body, &(billiard_density){.size = sizeof first});
    assert_passes(check_moment(&drawn, 0, 1, 0.5));
    billiard_sampler_free(sampler);
    billiard_body_free(box.body);
    billiard_body_free(longer.body);
}

/* Only the first draws are taken, before a walk with the wrong tuning could have caught up. */
static void check_first_draws(const billiard_body *bodies[2], const billiard_density *densities[2],
                              billiard_walk walk, double square)
{
    enum { MANY = 1024 };
    billiard_sampler *next;
    billiard_sampler *sampler = new_sampler(
        bodies[0], BILLIARD_INTERIOR,
        (billiard_options){.seed = 9, .walk = walk, .chains = MANY, .density = densities[0]});
    billiard_options options = {.size = sizeof options, .density = densities[1]};
    assert_ok(billiard_sampler_continue(&next, sampler, bodies[1], &options, &error), &error);
    assert_ok(billiard_sampler_draw(next, MANY, points, &error), &error);
    draws first = {.count = MANY, .n = N, .points = points};
    assert_passes(check_moment(&first, N - 1, 2, square));
    assert_caught(check_moment(&first, N - 1, 2, 5 * square));
    billiard_sampler_free(sampler);
    billiard_sampler_free(next);
}

static void test_a_large_change_warms_up_afresh(void **state)
{
    (void)state;
    known box = known_box(N, 1), long_box = known_box(N, 1000);
    const billiard_density *uniform[] = {NULL, NULL};
    const billiard_body *same[] = {box.body, box.body};
    check_first_draws((const billiard_body *[]){box.body, long_box.body}, uniform,
                      BILLIARD_BILLIARD_WALK, 1e6 / 3);
    check_first_draws((const billiard_body *[]){long_box.body, box.body}, uniform,
                      BILLIARD_BILLIARD_WALK, 1.0 / 3);
    billiard_density wide = {.size = sizeof wide, .deviations = (double[N]){1, 1, 1, 1, 1, 0.1}};
    billiard_density thin = {.size = sizeof thin, .deviations = (double[N]){1, 1, 1, 1, 1, 1e-3}};
    check_first_draws(same, (const billiard_density *[]){&wide, &thin}, BILLIARD_BILLIARD_WALK,
                      1e-6);
    check_first_draws(same, (const billiard_density *[]){&thin, &wide}, BILLIARD_BILLIARD_WALK,
                      1e-2);
    billiard_density sharp = {.size = sizeof sharp, .dirichlet = (double[N]){1, 1, 1, 1, 1, 0.1}};
    check_first_draws(same, (const billiard_density *[]){&wide, &sharp},
                      BILLIARD_COORDINATE_HIT_AND_RUN, 0.1 / 2.1);
    billiard_body_free(box.body);
    billiard_body_free(long_box.body);
}

static void test_a_named_walk_goes_on(void **state)
{
    (void)state;
    known box = known_box(N, 2);
    billiard_sampler *samplers[2], *next;
    billiard_settings settings;
    void *saved;
    size_t size;
    billiard_plan *plan = plan_of(box.body, BILLIARD_INTERIOR,
                                  (billiard_options){.seed = 10, .walk = BILLIARD_HIT_AND_RUN});
    assert_ok(billiard_sampler_from_plan(&samplers[0], plan, NULL, &error), &error);
    assert_ok(billiard_sampler_save(samplers[0], &saved, &size, &error), &error);
    assert_ok(billiard_sampler_load(&samplers[1], box.body, saved, size, NULL, &error), &error);
    for (size_t i = 0; i < COUNT_OF(samplers); i++) {
        assert_ok(billiard_sampler_continue(&next, samplers[i], box.body, NULL, &error), &error);
        assert_ok(billiard_sampler_settings(next, &settings, &error), &error);
        assert_int_equal(settings.walk, BILLIARD_HIT_AND_RUN);
        billiard_sampler_free(samplers[i]);
        billiard_sampler_free(next);
    }
    free(saved);
    billiard_plan_free(plan);
    billiard_body_free(box.body);
}

/* A linear program's solution is such a start. By symmetry, each entry has the mean 1 / ORDER. */
static void test_chord_ends_leave_a_vertex(void **state)
{
    (void)state;
    enum { ORDER = 4, ENTRIES = ORDER * ORDER, SKIPPED = 20 * CHAINS, KEPT = 100 * CHAINS };
    double starts[CHAINS * ENTRIES];
    billiard_body *body;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        starts[i] = i % ENTRIES % (ORDER + 1) == 0;
    }
    assert_ok(billiard_body_birkhoff(&body, ORDER, &error), &error);
    billiard_sampler *sampler =
        new_sampler(body, BILLIARD_BOUNDARY,
                    (billiard_options){.seed = 11, .walk = BILLIARD_CHORD_ENDS, .starts = starts});
    assert_ok(billiard_sampler_draw(sampler, SKIPPED, points, &error), &error);
    assert_ok(billiard_sampler_draw(sampler, KEPT, points, &error), &error);
    draws kept = {.count = KEPT, .n = ENTRIES, .points = points};
    assert_passes(check_moment(&kept, 0, 1, 1.0 / ORDER));
    assert_caught(check_moment(&kept, 0, 1, 1.5 / ORDER));
    billiard_sampler_free(sampler);
    billiard_body_free(body);
}

static void check_follows(const known *body, billiard_domain domain, billiard_walk walk)
{
    billiard_plan *plan = plan_of(body->body, domain, (billiard_options){.seed = 7, .walk = walk});
    billiard_chain *chain;
    gsl_rng *rng = seeded_rng(8);
    assert_ok(billiard_chain_from_plan(&chain, plan, NULL, &error), &error);
    billiard_plan_free(plan);
    for (size_t r = 0; r < COUNT; r++) {
        assert_ok(billiard_chain_step(chain, rng, &error), &error);
        points[r] = pow(billiard_chain_point(chain)[N - 1], 2);
    }
    assert_passes(check_mean(points, 1, COUNT, 1, body->square[domain][N - 1]));
    assert_caught(check_mean(points, 1, COUNT, 1, 1.2 * body->square[domain][N - 1]));
    assert_true(billiard_chain_step_length(chain) > 0);
    assert_int_equal(billiard_chain_normal(chain) != NULL, domain == BILLIARD_BOUNDARY);
    size_t facet = billiard_chain_facet(chain);
    double last = billiard_chain_point(chain)[0];
    assert_ok(billiard_chain_reset(chain, billiard_chain_point(chain), &error), &error);
    assert_true(billiard_chain_facet(chain) == facet && billiard_chain_point(chain)[0] == last);
    assert_ok(billiard_chain_step(chain, rng, &error), &error);
    billiard_chain_free(chain);
    gsl_rng_free(rng);
}

static void test_a_chain_follows_a_plan(void **state)
{
    (void)state;
    known box = known_box(N, 1000);
    check_follows(&box, BILLIARD_INTERIOR, BILLIARD_DEFAULT_WALK);
    check_follows(&box, BILLIARD_INTERIOR, BILLIARD_COORDINATE_HIT_AND_RUN);
    check_follows(&box, BILLIARD_INTERIOR, BILLIARD_BILLIARD_WALK);
    check_follows(&box, BILLIARD_BOUNDARY, BILLIARD_SPECULAR_BILLIARD);
    billiard_body_free(box.body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_options_that_differ_from_the_plan),
        cmocka_unit_test(test_chains_begin_at_the_starts),
        cmocka_unit_test(test_chains_go_on_in_a_changed_body),
        cmocka_unit_test(test_the_density_stays_or_is_replaced),
        cmocka_unit_test(test_a_large_change_warms_up_afresh),
        cmocka_unit_test(test_a_named_walk_goes_on),
        cmocka_unit_test(test_chord_ends_leave_a_vertex),
        cmocka_unit_test(test_a_chain_follows_a_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
