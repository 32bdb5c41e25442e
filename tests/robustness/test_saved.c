/* What released versions saved still loads, for every kind of body, and goes on by the same law.
 * `test_saved FOLDER` writes such files in the present format. */
#include "support.h"
#include "usage.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEED = 7, CHAINS = 2, SAVED_DRAWS = 601, COUNT = 4000, MOST_BYTES = 1 << 20 };

typedef struct saved_case {
    const char *name;
    maker *make;
    billiard_walk walk;
    const billiard_density *density;
} saved_case;

static billiard_error error;

static billiard_options options_of(const saved_case *which, uint64_t seed)
{
    return (billiard_options){.size = sizeof(billiard_options),
                              .seed = seed,
                              .chains = CHAINS,
                              .walk = which->walk,
                              .density = which->density};
}

static billiard_sampler *fresh_sampler(const saved_case *which, const billiard_body *body,
                                       uint64_t seed)
{
    billiard_sampler *sampler;
    billiard_options options = options_of(which, seed);
    assert_ok(billiard_sampler_new(&sampler, body, domain_of(which->walk), &options, &error),
              &error);
    return sampler;
}

/* The mean of the first variable. Its error allows for an ESS of a quarter of the draws. */
static billiard_estimate draw_mean(billiard_sampler *sampler, const billiard_body *body,
                                   size_t count)
{
    static double points[COUNT * MOST_VARIABLES];
    size_t n = billiard_body_variables(body);
    assert_ok(billiard_sampler_draw(sampler, count, points, &error), &error);
    return (billiard_estimate){.value = gsl_stats_mean(points, n, count),
                               .standard_error =
                                   gsl_stats_sd(points, n, count) / sqrt((double)count / 4)};
}

static FILE *open_plan(const char *checkpoint, const char *mode)
{
    char path[4200];
    (void)snprintf(path, sizeof path, "%s.plan", checkpoint);
    FILE *file = fopen(path, mode);
    assert_non_null(file);
    return file;
}

static void write_case(const saved_case *which, const billiard_body *body, const char *path)
{
    billiard_options options = options_of(which, SEED);
    billiard_plan *plan;
    billiard_sampler *sampler;
    void *bytes;
    size_t size;
    assert_ok(billiard_plan_new(&plan, body, domain_of(which->walk), &options, &error), &error);
    assert_ok(billiard_plan_save(plan, &bytes, &size, &error), &error);
    FILE *file = open_plan(path, "wb");
    assert_true(fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    free(bytes);
    assert_ok(billiard_sampler_from_plan(&sampler, plan, &options, &error), &error);
    draw_mean(sampler, body, SAVED_DRAWS);
    assert_ok(billiard_sampler_save_file(sampler, path, &error), &error);
    billiard_sampler_free(sampler);
    billiard_plan_free(plan);
}

static billiard_sampler *load_checkpoint(const saved_case *which, const billiard_body *body,
                                         const char *path)
{
    billiard_sampler *loaded;
    billiard_options options = options_of(which, 0);
    billiard_settings settings;
    billiard_diagnostics diagnostics;
    assert_ok(billiard_sampler_load_file(&loaded, body, path, &options, &error), &error);
    assert_ok(billiard_sampler_settings(loaded, &settings, &error), &error);
    assert_ok(billiard_sampler_diagnose(loaded, &diagnostics, NULL, NULL, &error), &error);
    assert_true(settings.seed == SEED && settings.chains == CHAINS && settings.walk == which->walk);
    assert_true(diagnostics.draws == SAVED_DRAWS && diagnostics.verdict == BILLIARD_MIXED);
    return loaded;
}

/* The plan also passes through the present format, as it does when a user saves it again. */
static billiard_sampler *follow_plan(const saved_case *which, const billiard_body *body,
                                     const char *path)
{
    static char bytes[MOST_BYTES];
    FILE *file = open_plan(path, "rb");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_true(feof(file) && fclose(file) == 0);
    billiard_options options = options_of(which, SEED + 2);
    billiard_plan *plan;
    billiard_sampler *sampler;
    void *again;
    assert_ok(billiard_plan_load(&plan, body, bytes, size, &options, &error), &error);
    assert_ok(billiard_plan_save(plan, &again, &size, &error), &error);
    billiard_plan_free(plan);
    assert_ok(billiard_plan_load(&plan, body, again, size, &options, &error), &error);
    assert_ok(billiard_sampler_from_plan(&sampler, plan, &options, &error), &error);
    billiard_plan_free(plan);
    free(again);
    return sampler;
}

static void check_case(const saved_case *which, const billiard_body *body, const char *path)
{
    billiard_sampler *fresh = fresh_sampler(which, body, SEED + 1);
    billiard_sampler *loaded[] = {load_checkpoint(which, body, path),
                                  follow_plan(which, body, path)};
    billiard_estimate new = draw_mean(fresh, body, COUNT);
    for (size_t i = 0; i < COUNT_OF(loaded); i++) {
        billiard_estimate old = draw_mean(loaded[i], body, COUNT);
        assert_passes(
            check_estimate(old.value, hypot(old.standard_error, new.standard_error), new.value));
        billiard_sampler_free(loaded[i]);
    }
    billiard_sampler_free(fresh);
}

typedef void action(const saved_case *which, const billiard_body *body, const char *path);

static void on_case(action *act, const char *folder, const saved_case *which)
{
    char path[4096];
    billiard_body *body;
    (void)snprintf(path, sizeof path, "%s/%s", folder, which->name);
    assert_ok(which->make(&body, &error), &error);
    act(which, body, path);
    billiard_body_free(body);
}

static void on_first_cases(action *act, const char *folder)
{
    const billiard_density inner = {.size = sizeof inner,
                                    .mean = (double[]){0, 0, 0},
                                    .deviations = (double[]){0.1, 0.1, 0.024}};
    const saved_case others[] = {
        {"exponential", make_ellipsoid, BILLIARD_SPECULAR_BILLIARD, &densities[0]},
        {"gaussian", make_flat_polytope, BILLIARD_BILLIARD_WALK, &densities[1]},
        {"log_density", make_flat_polytope, BILLIARD_STOCHASTIC_BILLIARD, &densities[2]},
        {"local_moves", make_box, BILLIARD_SPECULAR_BILLIARD, &densities[2]},
        {"hops", make_box, BILLIARD_SPECULAR_BILLIARD, &inner},
        {"sweeps", make_flat_polytope, BILLIARD_COORDINATE_HIT_AND_RUN, NULL},
        {"chords", make_ellipsoid, BILLIARD_HIT_AND_RUN, NULL}};
    for (const entry *kind = catalogue; kind->name != NULL; kind++) {
        /* Format 1 is older than cones and meshes. */
        bool is_newer = strcmp(kind->name, "cone") == 0 || strcmp(kind->name, "mesh") == 0;
        if (!is_newer) {
            on_case(act, folder,
                    &(saved_case){kind->name, kind->make, BILLIARD_SPECULAR_BILLIARD, NULL});
        }
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        on_case(act, folder, &others[i]);
    }
}

static billiard_status make_large_simplex(billiard_body **body, billiard_error *failure)
{
    return billiard_body_simplex(body, MOST_VARIABLES, failure);
}

static maker *maker_of(const char *name)
{
    const entry *kind = catalogue;
    while (strcmp(kind->name, name) != 0) {
        kind++;
    }
    return kind->make;
}

/* The bodies, walks and densities that came with format 2. */
static void on_second_cases(action *act, const char *folder)
{
    const billiard_density steep = {.size = sizeof steep, .rate = (double[MOST_VARIABLES]){20}};
    const billiard_density powers = {.size = sizeof powers, .dirichlet = (double[]){0.3, 2, 1}};
    const saved_case cases[] = {
        {"cone", maker_of("cone"), BILLIARD_SPECULAR_BILLIARD, NULL},
        {"mesh", maker_of("mesh"), BILLIARD_SPECULAR_BILLIARD, NULL},
        {"independent", make_box, BILLIARD_INDEPENDENT_DRAWS, NULL},
        {"sparse_sweeps", make_large_simplex, BILLIARD_COORDINATE_HIT_AND_RUN, &steep},
        {"chord_ends", make_large_simplex, BILLIARD_CHORD_ENDS, NULL},
        {"box_gibbs", make_box, BILLIARD_BOX_GIBBS, &densities[1]},
        {"harmonic_flights", make_flat_polytope, BILLIARD_HARMONIC_FLIGHTS, &densities[1]},
        {"power_slices", make_box, BILLIARD_COORDINATE_HIT_AND_RUN, &powers},
        {"mode_jumps", make_box, BILLIARD_MODE_JUMPS, &densities[2]}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        on_case(act, folder, &cases[i]);
    }
}

static void format_1_loads(void **state)
{
    (void)state;
    on_first_cases(check_case, SAVED "/1");
}

static void format_2_loads(void **state)
{
    (void)state;
    on_first_cases(check_case, SAVED "/2");
    on_second_cases(check_case, SAVED "/2");
}

int main(int count, char **words)
{
    if (count > 1) {
        on_first_cases(write_case, words[1]);
        on_second_cases(write_case, words[1]);
        return EXIT_SUCCESS;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(format_1_loads),
                                       cmocka_unit_test(format_2_loads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
