/* The same bits however a run is split, honest convergence, cancelling and checkpoints. */
#include "sampler/known.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define N 5
#define COUNT 4000

static billiard_error error;
static double whole[COUNT][N];
static double parts[COUNT][N];

static void draw(billiard_sampler *sampler, size_t count, void *points)
{
    assert_ok(billiard_sampler_draw(sampler, count, points, &error), &error);
}

/* Calls of growing sizes, with a trip through a checkpoint after each. */
static void check_splitting(const billiard_body *body, billiard_domain domain,
                            billiard_options options)
{
    billiard_diagnostics found[2];
    billiard_sampler *sampler = new_sampler(body, domain, options);
    draw(sampler, COUNT, whole);
    assert_ok(billiard_sampler_diagnose(sampler, &found[0], NULL, NULL, &error), &error);
    billiard_sampler_free(sampler);
    options.threads = 3;
    options.size = sizeof options;
    sampler = new_sampler(body, domain, options);
    for (size_t done = 0, now = 0; done < COUNT; done += now) {
        void *buffer;
        size_t size;
        now = 3 * now + 1 < COUNT - done ? 3 * now + 1 : COUNT - done;
        draw(sampler, now, parts[done]);
        assert_ok(billiard_sampler_save(sampler, &buffer, &size, &error), &error);
        billiard_sampler_free(sampler);
        assert_ok(billiard_sampler_load(&sampler, body, buffer, size, &options, &error), &error);
        free(buffer);
    }
    assert_ok(billiard_sampler_diagnose(sampler, &found[1], NULL, NULL, &error), &error);
    assert_memory_equal(whole, parts, sizeof whole);
    assert_close(found[0].ess, found[1].ess, 0);
    billiard_sampler_free(sampler);
}

/* Chains 0 to 19 together, and in ranges of 4 from a saved plan. */
static void check_ranges(const billiard_body *body, billiard_domain domain,
                         billiard_options options)
{
    billiard_plan *plan;
    billiard_sampler *sampler;
    void *buffer;
    size_t size;
    options.size = sizeof options;
    options.chains = 20;
    assert_ok(billiard_plan_new(&plan, body, domain, &options, &error), &error);
    assert_ok(billiard_plan_save(plan, &buffer, &size, &error), &error);
    assert_ok(billiard_sampler_from_plan(&sampler, plan, &options, &error), &error);
    billiard_plan_free(plan);
    draw(sampler, 200, whole);
    billiard_sampler_free(sampler);
    assert_ok(billiard_plan_load(&plan, body, buffer, size, &options, &error), &error);
    for (options.chains = 4; options.first_chain < 20; options.first_chain += 4) {
        assert_ok(billiard_sampler_from_plan(&sampler, plan, &options, &error), &error);
        draw(sampler, 40, parts);
        for (size_t r = 0; r < 40; r++) {
            assert_memory_equal(parts[r], whole[r / 4 * 20 + options.first_chain + r % 4],
                                sizeof *parts);
        }
        billiard_sampler_free(sampler);
    }
    billiard_plan_free(plan);
    free(buffer);
}

static void test_same_bits(void **state)
{
    (void)state;
    known bodies[] = {known_simplex(N, 20), known_spheroid(N, 20)};
    billiard_density density = {.size = sizeof density, .deviations = (double[]){1, 1, 2, 2, 3}};
    for (size_t k = 0; k < 2 * COUNT_OF(bodies); k++) {
        for (int walk = BILLIARD_STOCHASTIC_BILLIARD; walk <= BILLIARD_BILLIARD_WALK; walk++) {
            billiard_domain domain =
                walk <= BILLIARD_SPECULAR_BILLIARD ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR;
            billiard_options options = {
                .seed = 31, .walk = (billiard_walk)walk, .density = k % 2 ? &density : NULL};
            check_splitting(bodies[k / 2].body, domain, options);
            check_ranges(bodies[k / 2].body, domain, options);
        }
        billiard_options exact = {.seed = 31, .walk = BILLIARD_INDEPENDENT_DRAWS};
        check_splitting(bodies[k / 2].body, (billiard_domain)(k % 2), exact);
        check_ranges(bodies[k / 2].body, (billiard_domain)(k % 2), exact);
    }
    billiard_body_free(bodies[0].body);
    billiard_body_free(bodies[1].body);
}

static void test_seeds(void **state)
{
    (void)state;
    known box = known_box(N, 3);
    billiard_settings settings[3];
    for (size_t k = 0; k < 3; k++) {
        billiard_options options = {.seed = k == 2 ? settings[0].seed : 0};
        billiard_sampler *sampler = new_sampler(box.body, BILLIARD_INTERIOR, options);
        draw(sampler, 1, whole[k]);
        assert_ok(billiard_sampler_settings(sampler, &settings[k], &error), &error);
        billiard_sampler_free(sampler);
    }
    assert_memory_not_equal(whole[0], whole[1], sizeof *whole);
    assert_memory_equal(whole[0], whole[2], sizeof *whole);
    billiard_body_free(box.body);
}

static void test_facets_and_normals(void **state)
{
    (void)state;
    known box = known_box(N, 1e4);
    size_t facets[COUNT];
    billiard_sampler *sampler =
        new_sampler(box.body, BILLIARD_BOUNDARY,
                    (billiard_options){.seed = 32, .walk = BILLIARD_SPECULAR_BILLIARD});
    assert_ok(billiard_sampler_draw_facets(sampler, COUNT - 1, (double *)whole, facets,
                                           (double *)parts, &error),
              &error);
    for (size_t r = 0; r < COUNT - 1; r++) {
        size_t axis = facets[r] / 2;
        assert_close(whole[r][axis] / pow(10, (double)axis), (double)(facets[r] % 2), 1e-12);
        for (size_t j = 0; j < N; j++) {
            assert_close(parts[r][j], j != axis ? 0 : facets[r] % 2 ? -1 : 1, 1e-15);
        }
        assert_true(r < CHAINS || whole[r][N - 1] != whole[r - CHAINS][N - 1]);
    }
    billiard_sampler_free(sampler);
    billiard_body_free(box.body);
}

static int count_draws(void *data, const billiard_draws *given)
{
    *(size_t *)data += given->count;
    return 0;
}

static void test_drawing_to_an_ess(void **state)
{
    (void)state;
    known simplex = known_simplex(N, 100);
    size_t count = 0;
    billiard_diagnostics found;
    billiard_run run = {.size = sizeof run, .ess = 5000, .sink = count_draws, .data = &count};
    billiard_sampler *sampler =
        new_sampler(simplex.body, BILLIARD_BOUNDARY,
                    (billiard_options){.seed = 33, .walk = BILLIARD_SPECULAR_BILLIARD});
    assert_ok(billiard_sampler_run(sampler, &run, &error), &error);
    assert_ok(billiard_sampler_diagnose(sampler, &found, NULL, NULL, &error), &error);
    assert_true(found.ess >= 5000 && found.ess < 7000 && found.draws == count);
    run.count = 100;
    run.ess = 50000;
    assert_fails(billiard_sampler_run(sampler, &run, &error), BILLIARD_NOT_CONVERGED, &error,
                 "50000");
    assert_int_equal(count, found.draws + 100);
    billiard_sampler_free(sampler);
    billiard_body_free(simplex.body);
}

static void test_the_papers_chain_on_a_needle(void **state)
{
    (void)state;
    billiard_body *needle;
    size_t count = 0;
    billiard_run run = {.size = sizeof run, .ess = 100, .sink = count_draws, .data = &count};
    billiard_options options = {
        .seed = 34, .walk = BILLIARD_STOCHASTIC_BILLIARD, .no_rounding = true};
    assert_ok(billiard_body_box(&needle, 3, (double[]){0, 0, 0}, (double[]){1, 1, 1e5}, &error),
              &error);
    billiard_sampler *sampler = new_sampler(needle, BILLIARD_BOUNDARY, options);
    for (size_t now = 1; now < COUNT; now *= 50) {
        assert_fails(billiard_sampler_draw(sampler, now, (double *)whole, &error),
                     BILLIARD_NOT_CONVERGED, &error, "converge");
    }
    assert_fails(billiard_sampler_run(sampler, &run, &error), BILLIARD_NOT_CONVERGED, &error,
                 "converge");
    billiard_sampler_free(sampler);
    billiard_body_free(needle);
}

/* At a rate of 1 in 1,000, more than 8 refusals in 1,000 runs has a chance of 1e-6. */
static void test_good_runs_are_not_refused(void **state)
{
    (void)state;
    known simplex = known_simplex(N, 1000);
    int refused = 0;
    for (size_t seed = 1; seed <= 1000; seed++) {
        billiard_walk walk =
            seed % 2 ? BILLIARD_SPECULAR_BILLIARD : BILLIARD_COORDINATE_HIT_AND_RUN;
        billiard_sampler *sampler = new_sampler(simplex.body, (billiard_domain)(seed % 2),
                                                (billiard_options){.seed = seed, .walk = walk});
        size_t count = (size_t)1 << seed % 11;
        refused += billiard_sampler_draw(sampler, count, (double *)whole, NULL) != BILLIARD_OK;
        billiard_sampler_free(sampler);
    }
    assert_in_range(refused, 0, 8);
    billiard_body_free(simplex.body);
}

static int cancel_after(void *data, billiard_stage stage, double fraction)
{
    int *calls = data;
    assert_true(fraction >= 0 && fraction <= 1);
    return calls[stage]-- == 0;
}

/* Sweeps in one fixed order would mix each weight well, but not the sum of half of them. */
static void test_sums_mix_as_well_as_variables(void **state)
{
    (void)state;
    enum { WEIGHTS = 100, DRAWS = 200 * CHAINS };
    static double sums[DRAWS];
    billiard_rank_statistics statistics;
    known simplex = known_simplex(WEIGHTS, 1);
    draws found =
        draw_from(simplex.body, BILLIARD_INTERIOR,
                  (billiard_options){.seed = 37, .walk = BILLIARD_COORDINATE_HIT_AND_RUN}, DRAWS);
    for (size_t k = 0; k < DRAWS * WEIGHTS; k++) {
        sums[k / WEIGHTS] += k % WEIGHTS < WEIGHTS / 2 ? found.points[k] : 0;
    }
    assert_passes(check_mean(sums, 1, DRAWS, CHAINS, 50.0 / 101));
    assert_ok(billiard_rank_diagnose(1, CHAINS, DRAWS, sums, &statistics, &error), &error);
    assert_true(statistics.ess_bulk > DRAWS / 5.0);
    free_draws(&found);
    billiard_body_free(simplex.body);
}

static void test_cancelling(void **state)
{
    (void)state;
    known box = known_box(N, 3);
    int calls[2] = {2, -1};
    billiard_settings settings;
    billiard_sampler *sampler;
    billiard_options options = {.size = sizeof options,
                                .seed = 35,
                                .walk = BILLIARD_COORDINATE_HIT_AND_RUN,
                                .progress = cancel_after,
                                .progress_data = calls};
    assert_fails(billiard_sampler_new(&sampler, box.body, BILLIARD_INTERIOR, &options, &error),
                 BILLIARD_CANCELLED, &error, "cancelled");
    sampler = new_sampler(box.body, BILLIARD_INTERIOR, options);
    draw(sampler, COUNT, whole);
    billiard_sampler_free(sampler);
    sampler = new_sampler(box.body, BILLIARD_INTERIOR, options);
    draw(sampler, 3, parts);
    calls[BILLIARD_DRAWING] = 1;
    assert_fails(billiard_sampler_draw(sampler, COUNT - 3, parts[3], &error), BILLIARD_CANCELLED,
                 &error, "");
    assert_ok(billiard_sampler_settings(sampler, &settings, &error), &error);
    draw(sampler, COUNT - settings.draws, parts[settings.draws]);
    assert_memory_equal(whole, parts, sizeof whole);
    billiard_sampler_free(sampler);
    billiard_body_free(box.body);
}

/* One round of these chains is many reports long. */
static void test_cancelling_within_a_round(void **state)
{
    (void)state;
    enum { FEW = 20, DRAWS = 2 * FEW };
    billiard_body *ball;
    billiard_plan *plan;
    billiard_sampler *sampler;
    billiard_options options = {.size = sizeof options,
                                .seed = 38,
                                .chains = FEW,
                                .walk = BILLIARD_HIT_AND_RUN,
                                .thin = 4000};
    assert_ok(billiard_body_lp_ball(&ball, N, NULL, 1, 3, &error), &error);
    assert_ok(billiard_plan_new(&plan, ball, BILLIARD_INTERIOR, &options, &error), &error);
    assert_ok(billiard_sampler_from_plan(&sampler, plan, &options, &error), &error);
    draw(sampler, DRAWS, whole);
    billiard_sampler_free(sampler);
    for (options.threads = 1; options.threads <= 2; options.threads++) {
        int calls[2] = {-1, 2};
        billiard_settings settings;
        options.progress = cancel_after;
        options.progress_data = calls;
        assert_ok(billiard_sampler_from_plan(&sampler, plan, &options, &error), &error);
        assert_fails(billiard_sampler_draw(sampler, DRAWS, parts[0], &error), BILLIARD_CANCELLED,
                     &error, "cancelled");
        assert_ok(billiard_sampler_settings(sampler, &settings, &error), &error);
        assert_int_equal(settings.draws, 0);
        draw(sampler, DRAWS, parts);
        assert_memory_equal(whole, parts, DRAWS * sizeof *whole);
        billiard_sampler_free(sampler);
    }
    billiard_plan_free(plan);
    billiard_body_free(ball);
}

/* A whole round of this many steps would take minutes. */
static void check_cancels(billiard_domain domain, billiard_walk walk,
                          const billiard_density *density)
{
    known simplex = known_simplex(N, 3);
    int calls[2] = {-1, 1};
    billiard_sampler *sampler = new_sampler(simplex.body, domain,
                                            (billiard_options){.seed = 39,
                                                               .walk = walk,
                                                               .thin = BILLIARD_MAX_THIN,
                                                               .density = density,
                                                               .progress = cancel_after,
                                                               .progress_data = calls});
    assert_fails(billiard_sampler_draw(sampler, 1, parts[0], &error), BILLIARD_CANCELLED, &error,
                 "cancelled");
    billiard_sampler_free(sampler);
    billiard_body_free(simplex.body);
}

static void test_cancelling_a_huge_thinning(void **state)
{
    (void)state;
    billiard_density density = {.size = sizeof density, .rate = (double[N]){1}};
    check_cancels(BILLIARD_INTERIOR, BILLIARD_HIT_AND_RUN, NULL);
    check_cancels(BILLIARD_INTERIOR, BILLIARD_COORDINATE_HIT_AND_RUN, NULL);
    check_cancels(BILLIARD_INTERIOR, BILLIARD_COORDINATE_HIT_AND_RUN, &density);
    check_cancels(BILLIARD_INTERIOR, BILLIARD_MODE_JUMPS, &density);
    check_cancels(BILLIARD_BOUNDARY, BILLIARD_STOCHASTIC_BILLIARD, NULL);
    check_cancels(BILLIARD_BOUNDARY, BILLIARD_STOCHASTIC_BILLIARD, &density);
}

static void test_bad_checkpoints_are_refused(void **state)
{
    (void)state;
    known boxes[] = {known_box(2, 3), known_box(2, 3.0000001)};
    billiard_sampler *loaded;
    billiard_plan *plan;
    billiard_sampler *sampler =
        new_sampler(boxes[0].body, BILLIARD_BOUNDARY,
                    (billiard_options){.chains = 1, .walk = BILLIARD_SPECULAR_BILLIARD});
    unsigned char *bytes;
    size_t size;
    assert_ok(billiard_sampler_save(sampler, (void **)&bytes, &size, &error), &error);
    for (size_t at = 0; at < size; at++) {
        assert_fails(billiard_sampler_load(&loaded, boxes[0].body, bytes, at, NULL, &error),
                     BILLIARD_ERROR_FORMAT, &error, "cut short");
        bytes[at] ^= 1U << at % 8;
        assert_fails(billiard_sampler_load(&loaded, boxes[0].body, bytes, size, NULL, &error),
                     BILLIARD_ERROR_FORMAT, &error, "");
        bytes[at] ^= 1U << at % 8;
    }
    assert_fails(billiard_sampler_load(&loaded, boxes[1].body, bytes, size, NULL, &error),
                 BILLIARD_ERROR_MISMATCH, &error, "another body");
    billiard_density density = {.size = sizeof density, .rate = (double[]){1, 2}};
    billiard_options tilted = {.size = sizeof tilted, .density = &density};
    assert_fails(billiard_sampler_load(&loaded, boxes[0].body, bytes, size, &tilted, &error),
                 BILLIARD_ERROR_MISMATCH, &error, "another density");
    assert_fails(billiard_plan_load(&plan, boxes[0].body, bytes, size, NULL, &error),
                 BILLIARD_ERROR_FORMAT, &error, "BILLPLAN");
    assert_fails(billiard_sampler_save_file(sampler, "no/such/folder", &error),
                 BILLIARD_ERROR_SYSTEM, &error, "no/such/folder");
    free(bytes);
    billiard_sampler_free(sampler);
    billiard_body_free(boxes[0].body);
    billiard_body_free(boxes[1].body);
}

static void test_continuing_from_another_process(void **state)
{
    (void)state;
    char path[] = "checkpoint-XXXXXX";
    close(mkstemp(path));
    pid_t child = fork();
    known simplex = known_simplex(N, 20);
    billiard_sampler *sampler =
        new_sampler(simplex.body, BILLIARD_BOUNDARY,
                    (billiard_options){.seed = 36, .walk = BILLIARD_SPECULAR_BILLIARD});
    draw(sampler, child == 0 ? 77 : 200, whole);
    if (child == 0) {
        _exit(billiard_sampler_save_file(sampler, path, NULL));
    }
    int result = -1;
    waitpid(child, &result, 0);
    assert_int_equal(result, 0);
    billiard_sampler_free(sampler);
    assert_ok(billiard_sampler_load_file(&sampler, simplex.body, path, NULL, &error), &error);
    draw(sampler, 123, parts);
    assert_memory_equal(whole[77], parts, 123 * sizeof *parts);
    unlink(path);
    billiard_sampler_free(sampler);
    billiard_body_free(simplex.body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_continuing_from_another_process),
                                       cmocka_unit_test(test_same_bits),
                                       cmocka_unit_test(test_seeds),
                                       cmocka_unit_test(test_facets_and_normals),
                                       cmocka_unit_test(test_drawing_to_an_ess),
                                       cmocka_unit_test(test_the_papers_chain_on_a_needle),
                                       cmocka_unit_test(test_good_runs_are_not_refused),
                                       cmocka_unit_test(test_sums_mix_as_well_as_variables),
                                       cmocka_unit_test(test_cancelling),
                                       cmocka_unit_test(test_cancelling_within_a_round),
                                       cmocka_unit_test(test_cancelling_a_huge_thinning),
                                       cmocka_unit_test(test_bad_checkpoints_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
