/* Rows on polytopes: every walk, model files, threads, densities and growing dimension. */
#include "benchmark.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct stepping {
    billiard_chain *chain;
    gsl_rng *rng;
} stepping;

static void step(void *state)
{
    stepping *s = state;
    must(billiard_chain_step(s->chain, s->rng, &failure));
}

static void time_chain(subject *s, billiard_walk walk)
{
    if (!start_row("chain", s->name, billiard_walk_name(walk))) {
        return;
    }
    stepping state = {0};
    if (!prepare(s) ||
        billiard_chain_new(&state.chain, s->body, walk, NULL, &failure) != BILLIARD_OK) {
        print_failure();
        return;
    }
    state.rng = gsl_rng_alloc(gsl_rng_mt19937);
    print_call(time_call(step, &state), "one step a call");
    gsl_rng_free(state.rng);
    billiard_chain_free(state.chain);
}

static void time_every_walk(subject *s)
{
    time_defaults("sampler", s);
    for (billiard_walk walk = BILLIARD_STOCHASTIC_BILLIARD; walk <= BILLIARD_BILLIARD_WALK;
         walk++) {
        bool boundary = walk == BILLIARD_STOCHASTIC_BILLIARD || walk == BILLIARD_SPECULAR_BILLIARD;
        time_sampler("sampler", s, billiard_walk_name(walk),
                     boundary ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR,
                     (billiard_options){.walk = walk});
        if (walk != BILLIARD_SPECULAR_BILLIARD && walk != BILLIARD_BILLIARD_WALK) {
            time_chain(s, walk);
        }
        if (s->rows != NULL && has_textbook(walk) &&
            start_row("textbook", s->name, billiard_walk_name(walk))) {
            polytope p = s->rows(s->size);
            print_walk(time_textbook(p, walk), 0, 0, "");
            free(p.a);
        }
    }
    billiard_body_free(s->body);
}

static const subject cube = {.name = "cube-100", .size = 100, .rows = rotated_cube};

void run_polytopes(void)
{
    subject subjects[] = {
        cube,
        {.name = "simplex-100", .size = 100, .rows = rotated_simplex},
        {.name = "birkhoff-10", .size = 10, .rows = birkhoff_block},
        {.name = "random-100", .size = 100, .rows = random_rows},
        {.name = "skewed-10", .size = 10, .rows = skewed_simplex},
    };
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        time_every_walk(&subjects[i]);
    }
}

static billiard_status read_file(billiard_body **body, const subject *s)
{
    return billiard_body_read(body, s->path, &failure);
}

void run_file(const char *path)
{
    const char *slash = strrchr(path, '/');
    char name[64];
    (void)snprintf(name, sizeof name, "%s", slash != NULL ? slash + 1 : path);
    name[strcspn(name, ".")] = '\0';
    time_every_walk(&(subject){.name = name, .path = path, .make = read_file});
}

void run_threads(void)
{
    subject s = {.name = "random-100", .size = 100, .rows = random_rows};
    time_sampler("threads", &s, "interior-1", BILLIARD_INTERIOR, (billiard_options){.threads = 1});
    time_sampler("threads", &s, "interior-2", BILLIARD_INTERIOR, (billiard_options){.threads = 2});
    time_sampler("threads", &s, "boundary-1", BILLIARD_BOUNDARY, (billiard_options){.threads = 1});
    time_sampler("threads", &s, "boundary-2", BILLIARD_BOUNDARY, (billiard_options){.threads = 2});
    billiard_body_free(s.body);
}

static int standard_normal(void *variables, const double *x, double *value)
{
    *value = 0;
    for (size_t j = 0; j < *(const size_t *)variables; j++) {
        *value -= x[j] * x[j] / 2;
    }
    return 0;
}

static void time_densities(subject s)
{
    double *ones = new_doubles(2 * s.size);
    double *small = ones + s.size;
    for (size_t j = 0; j < s.size; j++) {
        ones[j] = 1;
        small[j] = 1e-3;
    }
    const struct {
        const char *inside, *on_boundary;
        billiard_density density;
    } targets[] = {
        {"exponential", "exponential-boundary", {.rate = ones}},
        {"gaussian", "gaussian-boundary", {.deviations = ones}},
        {"narrow-gaussian", NULL, {.deviations = small}},
        {"callback", "callback-boundary", {.log_density = standard_normal, .data = &s.size}},
    };
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        billiard_density density = targets[i].density;
        density.size = sizeof density;
        billiard_options options = {.density = &density};
        time_sampler("density", &s, targets[i].inside, BILLIARD_INTERIOR, options);
        if (targets[i].on_boundary != NULL) {
            time_sampler("density", &s, targets[i].on_boundary, BILLIARD_BOUNDARY, options);
        }
    }
    free(ones);
    billiard_body_free(s.body);
}

void run_densities(void)
{
    time_densities((subject){.name = "cube-3", .size = 3, .rows = rotated_cube});
    time_densities(cube);
}

static void time_dimensions(const char *kind, polytope (*rows)(size_t), size_t most)
{
    const size_t dimensions[] = {2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000};
    for (size_t i = 0; i < COUNT_OF(dimensions) && dimensions[i] <= most; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%s/%zu", kind, dimensions[i]);
        subject s = {.name = name, .size = dimensions[i], .rows = rows};
        time_defaults("dimension", &s);
        billiard_body_free(s.body);
    }
}

void run_dimensions(void)
{
    time_dimensions("cube", rotated_cube, 2000);
    time_dimensions("random", random_rows, 500);
}
