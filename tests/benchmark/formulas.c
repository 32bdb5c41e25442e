/* Rows for meshes beside Embree, and for independent draws beside an alias table and GSL. */
#include "benchmark.h"
#include "embree.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define POINTS 4096 /* In each timed call. */

typedef struct job {
    const soup *mesh;
    billiard_body *body;
    billiard_domain domain;
    billiard_sampler *sampler;
    gsl_rng *rng;
    gsl_ran_discrete_t *table;
    embree *peer;
    embree_mode mode;
    bool bounce, by_sampler;
    double points[POINTS][3];
} job;

static void by_alias_table(void *state)
{
    job *self = state;
    for (size_t r = 0; r < POINTS; r++) {
        double(*corners)[3] = self->mesh->corners[gsl_ran_discrete(self->rng, self->table)];
        double a = gsl_rng_uniform(self->rng), b = gsl_rng_uniform(self->rng);
        double low = a < b ? a : b, high = a > b ? a : b;
        for (size_t j = 0; j < 3; j++) {
            self->points[r][j] =
                low * corners[0][j] + (high - low) * corners[1][j] + (1 - high) * corners[2][j];
        }
    }
}

/* Rejection from the cube is the quickest way into a ball of three dimensions. */
static void by_gsl(void *state)
{
    job *self = state;
    for (size_t r = 0; r < POINTS;) {
        double *x = self->points[r];
        if (self->domain == BILLIARD_BOUNDARY) {
            gsl_ran_dir_3d(self->rng, x, x + 1, x + 2);
        }
        for (size_t j = 0; self->domain == BILLIARD_INTERIOR && j < 3; j++) {
            x[j] = 2 * gsl_rng_uniform(self->rng) - 1;
        }
        r += self->domain == BILLIARD_BOUNDARY || x[0] * x[0] + x[1] * x[1] + x[2] * x[2] <= 1;
    }
}

static void by_sampler(void *state)
{
    job *self = state;
    must(billiard_sampler_draw(self->sampler, POINTS, self->points[0], &failure));
}

static void by_one_call(void *state)
{
    job *self = state;
    for (size_t r = 0; r < POINTS; r++) {
        must(billiard_body_draw(self->body, self->domain, self->rng, self->points[r], NULL, NULL,
                                &failure));
    }
}

static void time_points(job *self, const char *body, const char *peer, void (*by_peer)(void *state))
{
    const char *const methods[] = {peer, "sampler", "one-call"};
    void (*const calls[])(void *state) = {by_peer, by_sampler, by_one_call};
    billiard_options options = {.size = sizeof options, .seed = 1};
    must(billiard_sampler_new(&self->sampler, self->body, self->domain, &options, &failure));
    for (size_t k = 0; k < COUNT_OF(calls); k++) {
        if (start_row("point", body, methods[k])) {
            print_call(time_call(calls[k], self) / POINTS, "a point");
        }
    }
    billiard_sampler_free(self->sampler);
}

#ifdef HAVE_EMBREE
static void by_embree(void *state)
{
    job *self = state;
    embree_trace(self->peer, self->mode, self->bounce);
}

static void time_embree(job *self, const char *body)
{
    const char *const modes[] = {"single", "packet8", "packet16", "stream"};
    self->peer = NULL;
    for (size_t k = 0; k < 2 * EMBREE_MODES; k++) {
        char method[32];
        self->mode = (embree_mode)(k % EMBREE_MODES);
        self->bounce = k < EMBREE_MODES;
        (void)snprintf(method, sizeof method, "embree-%s-%s", modes[self->mode],
                       self->bounce ? "bounce" : "intersect");
        if (start_row("ray", body, method)) {
            self->peer = self->peer != NULL ? self->peer : embree_new(self->mesh, self->rng);
            print_call(time_call(by_embree, self) / EMBREE_RAYS, "a ray");
        }
    }
    if (self->peer != NULL) {
        embree_free(self->peer);
    }
}
#endif

static void time_mesh(job *self, const char *kind, soup mesh)
{
    char name[32];
    double *areas = new_doubles(mesh.count);
    (void)snprintf(name, sizeof name, "%s-%zu", kind, mesh.count);
    must(soup_body(&self->body, &mesh, &failure));
    must(billiard_exact_measures(self->body, NULL, NULL, areas, &failure));
    self->mesh = &mesh;
    self->domain = BILLIARD_BOUNDARY;
    self->table = gsl_ran_discrete_preproc(mesh.count, areas);
    time_points(self, name, "alias-table", by_alias_table);
#ifdef HAVE_EMBREE
    time_embree(self, name);
#endif
    time_shape(name, self->body, NULL);
    self->mesh = NULL;
    gsl_ran_discrete_free(self->table);
    free(areas);
    free(mesh.corners);
}

/* A dodecahedron that is a little different each time, as a moving cell of a grid is. */
static void new_body_and_draws(void *state)
{
    job *self = state;
    double a[12][3] = {{0}}, b[12];
    billiard_body *body;
    billiard_sampler *sampler;
    billiard_options options = {.size = sizeof options, .seed = 1};
    for (size_t i = 0; i < 12; i++) {
        a[i][i / 4] = i % 2 == 0 ? 1 : -1;
        a[i][(i / 4 + 1) % 3] = i % 4 < 2 ? 1.618 : -1.618;
        a[i][(i / 4 + 2) % 3] = 0.1;
        b[i] = 1 + 0.1 * gsl_rng_uniform(self->rng);
    }
    must(billiard_body_polytope(&body, 3, 12, a[0], b, &failure));
    if (self->by_sampler) {
        must(billiard_sampler_new(&sampler, body, self->domain, &options, &failure));
        must(billiard_sampler_draw(sampler, 10, self->points[0], &failure));
        billiard_sampler_free(sampler);
    }
    for (size_t r = 0; !self->by_sampler && r < 10; r++) {
        must(billiard_body_draw(body, self->domain, self->rng, self->points[r], NULL, NULL,
                                &failure));
    }
    billiard_body_free(body);
}

void run_formulas(void)
{
    static job self;
    const size_t frequencies[] = {1, 3, 10, 32};
    self.rng = gsl_rng_alloc(gsl_rng_mt19937);
    for (size_t k = 0; k < COUNT_OF(frequencies); k++) {
        time_mesh(&self, "mesh-sphere", geodesic_sphere(frequencies[k]));
    }
    time_mesh(&self, "mesh-cube", tiled_cube(13));
    time_mesh(&self, "mesh-prism", fanned_prism(128));
    must(billiard_body_ball(&self.body, 3, NULL, 1, &failure));
    for (self.domain = 0; self.domain < 2; self.domain++) {
        bool inside = self.domain == BILLIARD_INTERIOR;
        time_points(&self, inside ? "ball" : "sphere", "gsl", by_gsl);
        for (size_t k = 0; k < 2; k++) {
            self.by_sampler = k == 0;
            if (start_row("new-body", inside ? "inside" : "boundary",
                          k == 0 ? "sampler" : "one-call")) {
                print_call(time_call(new_body_and_draws, &self), "12 rows and 10 draws");
            }
        }
    }
    billiard_body_free(self.body);
    gsl_rng_free(self.rng);
}
