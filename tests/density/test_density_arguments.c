/* A bad density, and options that a measure cannot honour, get an error that names the cause. */
#include "core/archive.h"
#include "core/hash.h"
#include "support.h"

#include <billiard/billiard.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static billiard_error error;
static const double ones[] = {1, 1, 1};
static const double identity[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};

static int level(void *data, const double *x, double *value)
{
    (void)data, (void)x;
    *value = 0;
    return 0;
}

static int levels(void *data, size_t count, const double *x, double *values, double *gradients)
{
    (void)data, (void)count, (void)x, (void)values, (void)gradients;
    return 7;
}

static void refuse_in(billiard_domain domain, billiard_density density, billiard_status status,
                      const char *words)
{
    billiard_body *cube;
    billiard_plan *plan;
    billiard_measures measures;
    density.size = sizeof density;
    billiard_options options = {.size = sizeof options, .seed = 1, .density = &density};
    assert_ok(billiard_body_box(&cube, 3, (double[3]){0}, ones, &error), &error);
    assert_fails(billiard_plan_new(&plan, cube, domain, &options, &error), status, &error, words);
    if (domain == BILLIARD_INTERIOR) {
        assert_fails(billiard_measure(cube, 0.1, &options, &measures, &error), status, &error,
                     words);
    }
    billiard_body_free(cube);
}

#define refuse(words, ...)                                                                         \
    refuse_in(BILLIARD_INTERIOR, (billiard_density){__VA_ARGS__}, BILLIARD_ERROR_ARGUMENT, words)

static void matrices_are_checked(void **state)
{
    (void)state;
    refuse("precision.rows is 2", .precision = {.rows = 2, .values = identity});
    refuse("precision: values is NULL", .precision = {.rows = 3});
    refuse("precision: columns[0]", .precision = {3, ones, (size_t[]){0, 1, 1, 1}, (size_t[]){3}});
    refuse("both triangles",
           .precision = {.rows = 3, .values = (double[]){2, 1, 0, 0, 2, 0, 0, 0, 2}});
    refuse("diagonal in row 2",
           .precision = {.rows = 3, .values = (double[]){1, 0, 0, 0, -1, 0, 0, 0, 1}});
    refuse("first 3 rows",
           .precision = {.rows = 3, .values = (double[]){3, -2, -2, -2, 3, -2, -2, -2, 3}});
    refuse("no covariance", .precision = {.rows = 3, .values = identity}, .deviations = ones);
    refuse("eigenvalue -0.333", .covariance = (double[]){3, -2, -2, -2, 3, -2, -2, -2, 3});
    refuse("see row 1", .covariance = (double[]){0, 0.1, 0, 0.1, 1, 0, 0, 0, 1});
    refuse("or a precision", .mean = ones);
}

static void the_other_factors_are_checked(void **state)
{
    (void)state;
    refuse("measured.rows is 0", .measured_values = ones);
    refuse("measured_values is NULL", .measured = {.rows = 1, .values = ones});
    refuse("measured_deviations is NULL", .measured = {.rows = 1, .values = ones},
           .measured_values = ones);
    refuse("measurement 1 is not positive", .measured = {.rows = 1, .values = ones},
           .measured_values = ones, .measured_deviations = (double[]){0});
    refuse("deviations[1]", .deviations = (double[]){1, -INFINITY, 1});
    refuse("variable 3 is not positive", .dirichlet = (double[]){1, 1, 0});
    refuse("not both", .log_density = level, .log_densities = levels);
    refuse("has_gradients", .log_density = level, .has_gradients = true);
}

static void impossible_targets_are_refused(void **state)
{
    (void)state;
    refuse_in(BILLIARD_INTERIOR, (billiard_density){.log_densities = levels},
              BILLIARD_ERROR_CALLBACK, "returned 7");
    refuse_in(BILLIARD_INTERIOR,
              (billiard_density){.mean = (double[]){0, 0, 2},
                                 .covariance = (double[]){1, 0, 0, 0, 1, 0, 0, 0, 0}},
              BILLIARD_ERROR_EMPTY, "zero on all of the body");
    refuse_in(BILLIARD_INTERIOR, (billiard_density){.dirichlet = (double[]){1, 1, 0.001}},
              BILLIARD_ERROR_NUMERICAL, "the least is 0.02");
    refuse_in(BILLIARD_BOUNDARY, (billiard_density){.dirichlet = (double[]){1, 0.5, 1}},
              BILLIARD_ERROR_UNSUPPORTED, "where x2 is 0");
}

/* The options of a sampler may be shared with a measure, unless they ask for another quantity. */
static void measures_ignore_no_option(void **state)
{
    (void)state;
    billiard_options options = {
        .size = sizeof options, .seed = 1, .walk = BILLIARD_HIT_AND_RUN, .thin = 2, .chains = 4};
    billiard_body *body;
    billiard_measures first, second;
    billiard_estimate mean;
    assert_ok(billiard_body_birkhoff(&body, 3, &error), &error);
    assert_ok(billiard_measure(body, 0.1, &options, &first, &error), &error);
    assert_ok(billiard_mean(body, BILLIARD_INTERIOR, level, NULL, 0.1, &options, &mean, &error),
              &error);
    options.first_chain = 4;
    assert_ok(billiard_measure(body, 0.1, &options, &second, &error), &error);
    assert_true(second.log_volume.value != first.log_volume.value && second.log_volume.seed == 1);
    assert_passes(
        check_estimate(second.log_volume.value, second.log_volume.standard_error, log(9.0 / 8)));
    options.starts = ones;
    assert_fails(billiard_mean(body, BILLIARD_INTERIOR, level, NULL, 0.1, &options, &mean, &error),
                 BILLIARD_ERROR_ARGUMENT, &error, "starts");
    options = (billiard_options){.size = sizeof options, .facets = (size_t[]){0}, .facet_count = 1};
    assert_fails(billiard_measure(body, 0.1, &options, &first, &error), BILLIARD_ERROR_ARGUMENT,
                 &error, "facets");
    billiard_body_free(body);
}

/* Returns whether the checkpoint still loaded with one word changed and its checksum mended. */
static bool loads_damaged(const billiard_body *body, const void *saved, size_t size, size_t at,
                          uint64_t word)
{
    billiard_options options = {.size = sizeof options, .thin = 1};
    billiard_sampler *sampler;
    double points[2 * 3];
    bl_writer writer = {.bytes = memcpy(test_malloc(size), saved, size), .at = at};
    bl_put_word(&writer, word);
    writer.at = size - sizeof word;
    bl_put_word(&writer, bl_hash_bytes(0, writer.bytes, writer.at));
    billiard_status status =
        billiard_sampler_load(&sampler, body, writer.bytes, size, &options, &error);
    assert_true((status == BILLIARD_OK) == (sampler != NULL));
    if (sampler != NULL) {
        (void)billiard_sampler_draw(sampler, 2, points, &error);
    }
    billiard_sampler_free(sampler);
    test_free(writer.bytes);
    return status == BILLIARD_OK;
}

static void a_damaged_density_is_refused_or_harmless(void **state)
{
    (void)state;
    /* As numbers, the last two are -1 and 1e308. */
    const uint64_t words[] = {0, 2, 1000, 0xbff0000000000000, 0x7fe1ccf385ebc8a0};
    billiard_density densities[] = {
        {.precision = {.rows = 3, .values = (double[]){2, 1, 0, 1, 2, 0, 0, 0, 2}}, .rate = ones},
        {.covariance = (double[]){1, 1, 0, 1, 1, 0, 0, 0, 1}},
        {.dirichlet = (double[]){0.5, 1, 2}, .deviations = ones}};
    billiard_body *cube;
    assert_ok(billiard_body_box(&cube, 3, (double[3]){0}, ones, &error), &error);
    for (size_t k = 0; k < COUNT_OF(densities); k++) {
        billiard_walk walks[] = {BILLIARD_BOX_GIBBS, BILLIARD_HARMONIC_FLIGHTS, 0};
        densities[k].size = sizeof *densities;
        billiard_options options = {.size = sizeof options,
                                    .seed = 1,
                                    .chains = 1,
                                    .walk = walks[k],
                                    .density = &densities[k]};
        billiard_sampler *sampler;
        void *saved;
        size_t size;
        size_t loaded = 0;
        assert_ok(billiard_sampler_new(&sampler, cube, BILLIARD_INTERIOR, &options, &error),
                  &error);
        assert_ok(billiard_sampler_save(sampler, &saved, &size, &error), &error);
        size_t tries = (size / sizeof *words - billiard_summary_length(3)) * COUNT_OF(words);
        for (size_t i = 0; i < tries; i++) {
            loaded += loads_damaged(cube, saved, size, i / COUNT_OF(words) * sizeof *words,
                                    words[i % COUNT_OF(words)]);
        }
        assert_in_range(loaded, 1, tries - 1);
        billiard_sampler_free(sampler);
        free(saved);
    }
    billiard_body_free(cube);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices_are_checked),
        cmocka_unit_test(the_other_factors_are_checked),
        cmocka_unit_test(impossible_targets_are_refused),
        cmocka_unit_test(measures_ignore_no_option),
        cmocka_unit_test(a_damaged_density_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
