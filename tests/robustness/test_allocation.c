/* Linked with --wrap, so that the library's own allocations can be counted and made to fail. */
#include "core/error.h"
#include "support.h"
#include "usage.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_long asked, live;
static long doomed = -1;

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void real_free(void *memory) __asm__("__real_free");
void *counting_malloc(size_t size) __asm__("__wrap_malloc");
void *counting_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void counting_free(void *memory) __asm__("__wrap_free");

static void *counted(void *memory)
{
    live += memory != NULL;
    return memory;
}

void *counting_malloc(size_t size) { return asked++ == doomed ? NULL : counted(real_malloc(size)); }

void *counting_calloc(size_t count, size_t size)
{
    return asked++ == doomed ? NULL : counted(real_calloc(count, size));
}

void counting_free(void *memory)
{
    live -= memory != NULL;
    real_free(memory);
}

typedef struct scene {
    const char *name;
    maker *make;
    const billiard_body *body;
    billiard_sampler *sampler;
    billiard_options options;
    billiard_domain domain;
    billiard_status (*use)(const billiard_body *, billiard_domain, const billiard_options *,
                           billiard_error *);
} scene;

typedef billiard_status action(const scene *on, billiard_error *error);

/* Repeats an action with its first allocation failing, then its second, until it needs no more. */
static void starve(action *act, const scene *on)
{
    for (long turn = 0;; turn++) {
        billiard_error error = {0};
        long before = live;
        asked = 0;
        doomed = turn;
        billiard_status status = act(on, &error);
        doomed = -1;
        bool struck = asked > turn;
        billiard_status expected = struck ? BILLIARD_ERROR_MEMORY : BILLIARD_OK;
        if (status != expected || live != before || (struck && error.status != status)) {
            fail_msg("%s, walk %d, allocation %ld: status %d (%s), %ld blocks leaked", on->name,
                     on->options.walk, turn, status, error.message, live - before);
        }
        if (!struck) {
            assert_true(turn > 0);
            return;
        }
    }
}

static billiard_status settle(billiard_status status, billiard_body *body)
{
    assert_true((status == BILLIARD_OK) == (body != NULL));
    billiard_body_free(body);
    return status;
}

static billiard_status construct(const scene *on, billiard_error *error)
{
    billiard_body *body;
    billiard_status status = on->make(&body, error);
    billiard_info info;
    if (status == BILLIARD_OK && billiard_body_info(body, &info, error) == BILLIARD_ERROR_MEMORY) {
        billiard_body_free(body);
        return BILLIARD_ERROR_MEMORY;
    }
    return settle(status, body);
}

static billiard_status make_empty(billiard_body **body, billiard_error *error)
{
    return billiard_body_polytope(body, 2, 4, (const double[]){-1, 0, 0, -1, 1, 1, 1, -1},
                                  (const double[]){0, 0, -1, 5}, error);
}

static billiard_status make_unbounded(billiard_body **body, billiard_error *error)
{
    return billiard_body_polytope(body, 2, 2, (const double[]){-1, 0, 1, -1},
                                  (const double[]){0, 1}, error);
}

static billiard_status make_forgiven(billiard_body **body, billiard_error *error)
{
    return billiard_body_box(body, 2, (const double[]){0, 1 + 1e-12}, (const double[]){1, 1},
                             error);
}

static billiard_status make_sparse(billiard_body **body, billiard_error *error)
{
    return billiard_body_birkhoff(body, 21, error);
}

static void constructors_survive(void **state)
{
    (void)state;
    for (const entry *e = catalogue; e->name != NULL; e++) {
        starve(construct, &(scene){.name = e->name, .make = e->make});
    }
    starve(construct, &(scene){.name = "forgiven", .make = make_forgiven});
    starve(construct, &(scene){.name = "sparse", .make = make_sparse});
    starve(construct, &(scene){.name = "empty", .make = make_empty});
    starve(construct, &(scene){.name = "unbounded", .make = make_unbounded});
}

static billiard_status read_file(const scene *on, billiard_error *error)
{
    billiard_body *body;
    billiard_status status = billiard_body_read(&body, on->name, error);
    return settle(status, body);
}

static void readers_survive(void **state)
{
    (void)state;
    const char *paths[] = {SAMPLES "/plant.lp",     SAMPLES "/plant.mps",
                           SAMPLES "/reactions.lp", SAMPLES "/plant-fixed.mps",
                           SAMPLES "/square.ext",   SAMPLES "/triangle.ine"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        starve(read_file, &(scene){.name = paths[i]});
    }
}

/* A body keeps its rounding once that has succeeded, which is no leak. */
static void round_ahead(const billiard_body *body)
{
    billiard_info info;
    assert_int_equal(billiard_body_info(body, &info, NULL), BILLIARD_OK);
}

static billiard_status start_walkers(const scene *on, billiard_error *error)
{
    tracer own;
    billiard_chain *chain = NULL;
    billiard_status status = start_tracer(&own, on->body, error);
    if (status == BILLIARD_OK) {
        status = billiard_chain_new(&chain, on->body, on->options.walk, own.point, error);
    }
    billiard_chain_free(chain);
    billiard_workspace_free(own.workspace);
    return status;
}

static void step_without_allocating(const billiard_body *body, billiard_walk walk, gsl_rng *rng)
{
    billiard_error error;
    billiard_chain *chain;
    tracer own;
    assert_ok(start_tracer(&own, body, &error), &error);
    assert_ok(billiard_chain_new(&chain, body, walk, NULL, &error), &error);
    asked = 0;
    for (int step = 0; step < 100; step++) {
        assert_ok(step_tracer(&own, rng, &error), &error);
        assert_ok(billiard_chain_step(chain, rng, &error), &error);
        assert_non_null(billiard_chain_point(chain));
        assert_true((billiard_chain_normal(chain) != NULL) ==
                    (domain_of(walk) == BILLIARD_BOUNDARY));
    }
    assert_int_equal(asked, 0);
    billiard_chain_free(chain);
    billiard_workspace_free(own.workspace);
}

static void chains_and_oracles_allocate_only_to_start(void **state)
{
    (void)state;
    gsl_rng *rng = seeded_rng(1);
    for (const entry *e = catalogue; e->name != NULL; e++) {
        billiard_error error;
        billiard_body *body;
        assert_ok(e->make(&body, &error), &error);
        round_ahead(body);
        for (size_t w = 0; w < COUNT_OF(chain_walks); w++) {
            starve(start_walkers,
                   &(scene){.name = e->name, .body = body, .options.walk = chain_walks[w]});
            step_without_allocating(body, chain_walks[w], rng);
        }
        billiard_body_free(body);
    }
    gsl_rng_free(rng);
}

static billiard_status use_body(const scene *on, billiard_error *error)
{
    return on->use(on->body, on->domain, &on->options, error);
}

/* A body keeps the tables that it works out on first use, so each turn has a new one. */
static billiard_status use_new_body(const scene *on, billiard_error *error)
{
    billiard_body *body;
    BL_TRY(on->make(&body, error));
    billiard_status status = on->use(body, on->domain, &on->options, error);
    billiard_body_free(body);
    return status;
}

static void starve_use(maker *make, scene on)
{
    on.options.size = sizeof on.options;
    on.options.seed = 1;
    on.make = make;
    starve(use_new_body, &on);
}

/* On a polytope, which takes the kernels, and on a curved body, which takes its oracles. */
static void starve_both_paths(scene on)
{
    maker *makers[] = {make_flat_polytope, make_ellipsoid};
    on.options.size = sizeof on.options;
    on.options.seed = 1;
    for (size_t i = 0; i < COUNT_OF(makers); i++) {
        billiard_error error;
        billiard_body *body;
        assert_ok(makers[i](&body, &error), &error);
        round_ahead(body);
        on.body = body;
        assert_ok(use_body(&on, &error), &error); /* The body keeps its formula too. */
        starve(use_body, &on);
        billiard_body_free(body);
    }
}

static gsl_rng *generator;

static billiard_status use_formula(const billiard_body *body, billiard_domain domain,
                                   const billiard_options *options, billiard_error *error)
{
    (void)options;
    double point[MOST_VARIABLES], volume;
    billiard_emitter *emitter;
    size_t facet;
    billiard_status status =
        billiard_body_draw(body, domain, generator, point, &facet, NULL, error);
    if (status == BILLIARD_ERROR_UNSUPPORTED) {
        return BILLIARD_OK;
    }
    BL_TRY(status);
    BL_TRY(billiard_emitter_new(&emitter, body, 1, &facet, error));
    billiard_emitter_free(emitter);
    return billiard_exact_measures(body, &volume, NULL, NULL, error);
}

static void formulas_survive(void **state)
{
    (void)state;
    generator = seeded_rng(1);
    for (const entry *e = catalogue; e->name != NULL; e++) {
        if (strstr("box simplex mesh hull prism product image", e->name) != NULL) {
            starve_use(e->make,
                       (scene){.name = e->name, .use = use_formula, .domain = BILLIARD_BOUNDARY});
        }
    }
    gsl_rng_free(generator);
}

static void samplers_survive(void **state)
{
    (void)state;
    for (size_t w = 0; w < COUNT_OF(sampler_walks); w++) {
        starve_both_paths((scene){.name = "uniform",
                                  .use = sample,
                                  .domain = domain_of(sampler_walks[w]),
                                  .options = {.walk = sampler_walks[w], .chains = 4}});
    }
}

static void threads_densities_and_checkpoints_survive(void **state)
{
    (void)state;
    starve_both_paths((scene){.name = "independent", .use = resume, .domain = BILLIARD_BOUNDARY});
    starve_both_paths((scene){.name = "threads",
                              .use = resume,
                              .options = {.threads = 3, .walk = BILLIARD_BILLIARD_WALK}});
    starve_both_paths((scene){.name = "Gaussian", .use = resume, .options.density = densities + 1});
    starve_both_paths((scene){.name = "callback on the boundary",
                              .use = resume,
                              .domain = BILLIARD_BOUNDARY,
                              .options.density = densities + 2});
}

/* Inside this takes a window, and on the boundary hops or the density's own rounding. */
static void narrow_densities_survive(void **state)
{
    (void)state;
    billiard_error error;
    billiard_body *body;
    const billiard_density narrow[] = {{.size = sizeof *narrow, .rate = (double[]){1e12, 1e12}},
                                       {.size = sizeof *narrow, .rate = (double[]){1e3, 1e3}},
                                       {.size = sizeof *narrow,
                                        .mean = (double[]){0.2, 0.3},
                                        .deviations = (double[]){0.01, 0.01}}};
    assert_ok(billiard_body_simplex(&body, 2, &error), &error);
    for (size_t k = 0; k < COUNT_OF(narrow); k++) {
        round_ahead(body);
        starve(use_body,
               &(scene){.name = "narrow",
                        .body = body,
                        .use = resume,
                        .domain = k == 0 ? BILLIARD_INTERIOR : BILLIARD_BOUNDARY,
                        .options = {
                            .size = sizeof(billiard_options), .seed = 1, .density = &narrow[k]}});
    }
    billiard_body_free(body);
}

static billiard_status plan_and_reload(const billiard_body *body, billiard_domain domain,
                                       const billiard_options *options, billiard_error *error)
{
    billiard_plan *plan;
    void *buffer;
    size_t size;
    BL_TRY(billiard_plan_new(&plan, body, domain, options, error));
    billiard_status status = billiard_plan_save(plan, &buffer, &size, error);
    billiard_plan_free(plan);
    BL_TRY(status);
    status = billiard_plan_load(&plan, body, buffer, size, options, error);
    billiard_plan_free(plan);
    free(buffer);
    return status;
}

static void sparse_walks_survive(void **state)
{
    (void)state;
    billiard_error error;
    billiard_body *body;
    assert_ok(billiard_body_birkhoff(&body, 5, &error), &error);
    round_ahead(body);
    const billiard_density tilted = {.size = sizeof tilted, .rate = (double[25]){100}};
    scene on = {.name = "sparse",
                .body = body,
                .use = plan_and_reload,
                .options = {.size = sizeof on.options, .seed = 1, .density = &tilted}};
    starve(use_body, &on);
    on.domain = BILLIARD_BOUNDARY;
    on.options.walk = BILLIARD_CHORD_ENDS;
    on.options.density = NULL;
    starve(use_body, &on);
    billiard_body_free(body);
}

static billiard_status integrate(const billiard_body *body, billiard_domain domain,
                                 const billiard_options *options, billiard_error *error)
{
    (void)domain;
    billiard_measures measures;
    return billiard_measure(body, 0.5, options, &measures, error);
}

static int log_hill(void *data, size_t count, const double *x, double *values, double *gradients)
{
    (void)data;
    for (size_t i = 0; i < count; i++) {
        values[i] = -x[2 * i] * x[2 * i] - x[2 * i + 1] * x[2 * i + 1];
    }
    for (size_t k = 0; gradients != NULL && k < 2 * count; k++) {
        gradients[k] = -2 * x[k];
    }
    return 0;
}

static billiard_status make_quadrant(billiard_body **body, billiard_error *error)
{
    return billiard_body_polytope(body, 2, 2, (const double[]){-1, 0, 0, -1}, (const double[2]){0},
                                  error);
}

static void each_form_of_density_survives(void **state)
{
    (void)state;
    const double ones[] = {1, 1, 1, 1};
    const struct {
        billiard_density density;
        scene on;
    } cases[] = {
        {{.precision = {.rows = 2, .values = (double[]){1, 2, 2, 5}}}, {.use = resume}},
        {{.covariance = ones}, {.make = make_unbounded, .use = resume}},
        {{.rate = ones, .dirichlet = (double[]){1, 2}}, {.use = resume}},
        {{.log_densities = log_hill, .has_gradients = true, .has_one_mode = true}, {.use = resume}},
        {{.covariance = (double[]){2, 1, 1, 2}}, {.use = integrate}}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        billiard_density density = cases[k].density;
        scene on = cases[k].on;
        density.size = sizeof density;
        on.name = "forms";
        on.options.density = &density;
        starve_use(on.make != NULL ? on.make : make_quadrant, on);
    }
}

static billiard_status step_gaussian(const scene *on, billiard_error *error)
{
    (void)on;
    const double matrix[] = {2, 1, 1, 2};
    double x[] = {1, 2};
    billiard_polytope rows = {.size = sizeof rows, .variables = 2, .rows = 2, .values = matrix};
    billiard_gaussian *gaussian;
    BL_TRY(billiard_gaussian_new(&gaussian, &rows, error));
    long before = asked;
    assert_ok(billiard_gaussian_set_precision(gaussian, matrix, error), error);
    assert_ok(billiard_gaussian_set_covariance(gaussian, matrix, error), error);
    assert_ok(billiard_gaussian_set_mean(gaussian, x, error), error);
    assert_ok(billiard_gaussian_set_bounds(gaussian, x, matrix + 2, error), error);
    assert_ok(billiard_gaussian_set_row_bounds(gaussian, x, NULL, error), error);
    assert_ok(billiard_gaussian_step(gaussian, generator, x, error), error);
    assert_int_equal(asked, before);
    billiard_gaussian_free(gaussian);
    return BILLIARD_OK;
}

static void a_gaussian_allocates_only_to_start(void **state)
{
    (void)state;
    generator = seeded_rng(1);
    starve(step_gaussian, &(scene){.name = "Gaussian step"});
    gsl_rng_free(generator);
}

static billiard_status through_file(const scene *on, billiard_error *error)
{
    billiard_sampler *loaded;
    BL_TRY(billiard_sampler_save_file(on->sampler, on->name, error));
    BL_TRY(billiard_sampler_load_file(&loaded, on->body, on->name, NULL, error));
    billiard_sampler_free(loaded);
    return BILLIARD_OK;
}

static void checkpoint_files_survive(void **state)
{
    (void)state;
    char path[] = "checkpoint-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    billiard_error error;
    billiard_body *body;
    billiard_sampler *sampler;
    billiard_options options = {.size = sizeof options, .seed = 1};
    assert_ok(make_flat_polytope(&body, &error), &error);
    assert_ok(billiard_sampler_new(&sampler, body, BILLIARD_BOUNDARY, &options, &error), &error);
    starve(through_file, &(scene){.name = path, .body = body, .sampler = sampler});
    billiard_sampler_free(sampler);
    billiard_body_free(body);
    assert_int_equal(remove(path), 0);
}

static void measures_survive(void **state)
{
    (void)state;
    starve_both_paths((scene){.name = "volume", .use = measure, .domain = BILLIARD_INTERIOR});
    starve_both_paths((scene){.name = "shares", .use = measure, .domain = BILLIARD_BOUNDARY});
    billiard_body *birkhoff; /* It has no formula, which it remembers, so its size is estimated. */
    assert_int_equal(billiard_body_birkhoff(&birkhoff, 3, NULL), BILLIARD_OK);
    scene on = {.name = "estimates",
                .body = birkhoff,
                .use = measure,
                .options = {.size = sizeof on.options, .seed = 1}};
    assert_int_equal(use_body(&on, NULL), BILLIARD_OK);
    starve(use_body, &on);
    billiard_body_free(birkhoff);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constructors_survive),
        cmocka_unit_test(readers_survive),
        cmocka_unit_test(chains_and_oracles_allocate_only_to_start),
        cmocka_unit_test(formulas_survive),
        cmocka_unit_test(samplers_survive),
        cmocka_unit_test(threads_densities_and_checkpoints_survive),
        cmocka_unit_test(narrow_densities_survive),
        cmocka_unit_test(sparse_walks_survive),
        cmocka_unit_test(each_form_of_density_survives),
        cmocka_unit_test(a_gaussian_allocates_only_to_start),
        cmocka_unit_test(checkpoint_files_survive),
        cmocka_unit_test(measures_survive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
