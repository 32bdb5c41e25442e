/* Rows for a simulation's inner loop: bounces beside hand-written ones, and a polytope's oracles
 * beside its chain. Every figure is for one ray. */
#include "benchmark.h"
#include "handwritten.h"

#include <stdlib.h>
#include <string.h>

#define BOUNCES 1024 /* In each timed call. */

typedef struct scene {
    billiard_body *body;
    billiard_workspace *workspace;
    billiard_chain *chain;
    handwritten_bounces *handwritten;
    gsl_rng *rng;
    size_t n;
    bool flat;
    double *x, *v, *normal;
    double distance[BOUNCES];
    size_t facet[BOUNCES];
    uint64_t particle[BOUNCES], bounces[BOUNCES];
    bool inside[BOUNCES];
    billiard_rays rays;
    billiard_hits hits;
} scene;

static void by_hand(void *state)
{
    scene *s = state;
    s->handwritten(s->rng, BOUNCES, s->x, s->v);
}

static void three_calls(void *state)
{
    scene *s = state;
    for (size_t i = 0; i < BOUNCES; i++) {
        billiard_hit hit;
        must(billiard_body_intersect(s->body, s->x, s->v, &hit, s->x, s->workspace, &failure));
        must(billiard_body_normal(s->body, s->x, hit.facet, s->normal, s->workspace, &failure));
        must(s->flat ? billiard_body_direction(s->body, s->rng, BILLIARD_COSINE, s->normal, s->v,
                                               &failure)
                     : billiard_cosine_direction(s->rng, s->n, s->normal, s->v, &failure));
    }
}

static void one_call(void *state)
{
    scene *s = state;
    for (size_t i = 0; i < BOUNCES; i++) {
        billiard_hit hit;
        must(billiard_body_bounce(s->body, s->rng, s->x, s->v, &hit, s->workspace, &failure));
    }
}

static void chain_steps(void *state)
{
    scene *s = state;
    for (size_t i = 0; i < BOUNCES; i++) {
        must(billiard_chain_step(s->chain, s->rng, &failure));
    }
}

static void batch_bounce(void *state)
{
    scene *s = state;
    must(billiard_rays_bounce(s->body, &s->rays, &s->hits, s->workspace, &failure));
}

static void batch_intersect(void *state)
{
    scene *s = state;
    must(billiard_rays_intersect(s->body, &s->rays, &s->hits, s->workspace, &failure));
}

static void batch_contains(void *state)
{
    scene *s = state;
    must(billiard_rays_contains(s->body, &s->rays, s->inside, s->workspace, &failure));
}

static void batch_enter(void *state)
{
    scene *s = state;
    must(billiard_rays_enter(s->body, &s->rays, &s->hits, s->workspace, &failure));
}

static void place(void *state)
{
    static const double rotation[] = {0.36, 0.48, -0.8, -0.8, 0.6, 0, 0.48, 0.64, 0.6};
    for (size_t i = 0; i < BOUNCES; i++) {
        must(billiard_workspace_place(((scene *)state)->workspace, rotation, rotation, &failure));
    }
}

/* The rays start at the centre, and a first bounce spreads them over the boundary. */
static scene *open_scene(billiard_body *body)
{
    size_t n = billiard_body_variables(body);
    scene *s = (scene *)new_doubles(sizeof *s / sizeof(double) + 1);
    s->body = body;
    s->rng = gsl_rng_alloc(gsl_rng_mt19937);
    s->n = n;
    s->x = new_doubles(BOUNCES * n);
    s->v = unit_vectors(BOUNCES, n);
    s->normal = new_doubles(n);
    s->flat = billiard_body_dimension(body) < n;
    billiard_info info;
    double *basis = new_doubles(n * n);
    must(billiard_body_info(body, &info, &failure));
    must(billiard_body_basis(body, basis, &failure));
    for (size_t i = 0; i < BOUNCES; i++) {
        s->particle[i] = i;
        memcpy(s->x + i * n, info.interior_point, n * sizeof *s->x);
        if (s->flat) {
            must(billiard_body_direction(body, s->rng, BILLIARD_UNIFORM, basis, s->v + i * n,
                                         &failure));
        }
    }
    free(basis);
    s->rays = (billiard_rays){.size = sizeof s->rays,
                              .count = BOUNCES,
                              .x = s->x,
                              .v = s->v,
                              .particle = s->particle,
                              .bounces = s->bounces};
    s->hits = (billiard_hits){.size = sizeof s->hits, .distance = s->distance, .facet = s->facet};
    must(billiard_workspace_new(&s->workspace, body, &failure));
    batch_bounce(s);
    return s;
}

static void close_scene(scene *s)
{
    billiard_chain_free(s->chain);
    billiard_workspace_free(s->workspace);
    billiard_body_free(s->body);
    gsl_rng_free(s->rng);
    free(s->x);
    free(s->v);
    free(s->normal);
    free(s);
}

static void time_row(scene *s, const char *body, const char *method, void (*call)(void *state))
{
    if (start_row("ray", body, method)) {
        print_call(time_call(call, s) / BOUNCES, "a ray");
    }
}

void time_shape(const char *name, billiard_body *body, handwritten_bounces *handwritten)
{
    scene *s = open_scene(body);
    s->handwritten = handwritten;
    if (handwritten != NULL) {
        time_row(s, name, "handwritten", by_hand);
    }
    time_row(s, name, "three-calls", three_calls);
    time_row(s, name, "one-call", one_call);
    time_row(s, name, "batch-bounce", batch_bounce);
    time_row(s, name, "batch-intersect", batch_intersect);
    for (size_t k = 0; k < 3 * BOUNCES; k++) {
        s->x[k] *= 1.5;
    }
    time_row(s, name, "batch-contains", batch_contains);
    time_row(s, name, "batch-enter", batch_enter);
    time_row(s, name, "place", place);
    must(billiard_workspace_place(s->workspace, NULL, (double[]){0.1, 0, 0}, &failure));
    memset(s->x, 0, 3 * BOUNCES * sizeof *s->x);
    time_row(s, name, "placed-one-call", one_call);
    time_row(s, name, "placed-batch-bounce", batch_bounce);
    close_scene(s);
}

static void time_oracles(const char *name, billiard_body *body)
{
    scene *s = open_scene(body);
    must(billiard_chain_new(&s->chain, body, BILLIARD_STOCHASTIC_BILLIARD, NULL, &failure));
    time_row(s, name, "chain-step", chain_steps);
    time_row(s, name, "three-calls", three_calls);
    close_scene(s);
}

static void time_polytope(const char *name, polytope p)
{
    billiard_body *body;
    must(billiard_body_polytope(&body, p.variables, p.rows, p.a, p.b, &failure));
    time_oracles(name, body);
    free(p.a);
}

void run_rays(void)
{
    billiard_body *body;
    must(billiard_body_box(&body, 3, (double[]){-1, -1, -1}, (double[]){1, 1, 1}, &failure));
    time_shape("box", body, bounce_in_box);
    must(billiard_body_ball(&body, 3, NULL, 1, &failure));
    time_shape("sphere", body, bounce_in_sphere);
    must(billiard_body_cylinder(&body, 3, 1, 4, &failure));
    time_shape("tube", body, bounce_in_tube);
    must(billiard_body_capsule(&body, 3, 1, 4, &failure));
    time_shape("capsule", body, NULL);
    must(billiard_body_cone(&body, 3, 1, 0.5, 4, &failure));
    time_shape("frustum", body, NULL);
    time_polytope("random-3", random_rows(3));
    time_polytope("random-10", random_rows(10));
    time_polytope("random-100", random_rows(100));
    time_polytope("cube-100", rotated_cube(100));
    time_polytope("simplex-100", rotated_simplex(100));
    time_polytope("birkhoff-10", birkhoff_block(10));
    must(billiard_body_birkhoff(&body, 10, &failure));
    time_oracles("flat-birkhoff-10", body);
}
