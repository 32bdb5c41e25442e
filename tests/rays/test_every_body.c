/* Batches, rays from outside, single precision and placement, on one body of every kind. */
#include "body/body.h"
#include "body/reference.h"
#include <fenv.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#define RAYS 77 /* More than a packet, and no multiple of a vector's length. */

typedef struct bench {
    const specimen *kind;
    billiard_body *body;
    billiard_workspace *workspace;
    gsl_rng *rng;
    size_t n, d;
    double slack;                        /* The error to expect, as a share of the width. */
    double u[RAYS][MOST], w[RAYS][MOST]; /* The rays in the specimen's own coordinates. */
    double x[RAYS * MOST], v[RAYS * MOST];
    double distance[RAYS], exit[RAYS], point[RAYS * MOST], normal[RAYS * MOST];
    size_t facet[RAYS], exit_facet[RAYS];
    uint64_t particle[RAYS], bounces[RAYS];
    billiard_rays rays;
    billiard_hits hits;
    billiard_error error;
} bench;

#define OK(call) assert_ok(call, &self->error)

/* Rays from inside, or from up to `spread` times as far from the origin. */
static void draw_rays(bench *self, double spread)
{
    const placing *place = self->kind->place;
    memset(self->v, 0, sizeof self->v);
    for (size_t i = 0; i < RAYS; i++) {
        reference_point(self->kind, self->rng, self->u[i]);
        gsl_ran_dir_nd(self->rng, self->d, self->w[i]);
        bl_scale(self->d, spread, self->u[i]);
        double x[MOST];
        place_point(place, self->u[i], x);
        memcpy(self->x + i * self->n, x, self->n * sizeof *x);
        for (size_t k = 0; k < self->d; k++) {
            double *v = self->v + i * self->n;
            bl_along(self->n, v, self->w[i][k], place->axes[k], v);
        }
        self->particle[i] = 1000 + i;
    }
}

static bench *start(void **state)
{
    bench *self = test_calloc(1, sizeof *self);
    self->kind = *state;
    self->body = self->kind->make();
    self->rng = seeded_rng(1);
    self->n = self->kind->place->variables;
    self->d = self->kind->place->dimension;
    self->slack = self->kind->traits & NEEDLE ? 1e-6 : 1e-8;
    self->rays = (billiard_rays){.size = sizeof self->rays,
                                 .count = RAYS,
                                 .x = self->x,
                                 .v = self->v,
                                 .particle = self->particle,
                                 .bounces = self->bounces,
                                 .seed = 5};
    self->hits = (billiard_hits){.size = sizeof self->hits,
                                 .distance = self->distance,
                                 .facet = self->facet,
                                 .point = self->point,
                                 .normal = self->normal};
    OK(billiard_workspace_new(&self->workspace, self->body, &self->error));
    feclearexcept(FE_ALL_EXCEPT);
    return self;
}

static void finish(bench *self)
{
    assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
    billiard_workspace_free(self->workspace);
    billiard_body_free(self->body);
    gsl_rng_free(self->rng);
    test_free(self);
}

static bool contains(bench *self, const double *x)
{
    bool inside;
    OK(billiard_body_contains(self->body, x, &inside, self->workspace, &self->error));
    return inside;
}

/* The hit of ray i is at the distance `exact`, with a normal that is `sign` times the inward one.
 */
static void check_hit(bench *self, size_t i, double exact, double sign)
{
    double u[MOST], normal[MOST];
    size_t face;
    assert_close(self->distance[i], exact, self->slack);
    bl_along(self->d, self->u[i], exact, self->w[i], u);
    excess_at(self->kind, u, &face);
    assert_true(self->facet[i] == face || self->kind->traits & UNNUMBERED);
    reference_normal(self->kind, u, normal);
    assert_close(bl_dot(self->n, normal, self->normal + i * self->n), sign, 1e-6);
    assert_close(bl_length(self->n, self->normal + i * self->n), 1, 1e-12);
    assert_true(contains(self, self->point + i * self->n));
    unplace_point(self->kind->place, self->point + i * self->n, normal);
    for (size_t k = 0; k < self->d; k++) {
        assert_close(normal[k], u[k], self->slack);
    }
}

static void batches_hit_and_contain(void **state)
{
    bench *self = start(state);
    draw_rays(self, 1);
    OK(billiard_rays_intersect(self->body, &self->rays, &self->hits, self->workspace,
                               &self->error));
    for (size_t i = 0; i < RAYS; i++) {
        check_hit(self, i, reference_distance(self->kind, self->u[i], self->w[i]), 1);
    }
    bool inside[RAYS];
    draw_rays(self, 1.3);
    memcpy(self->x, self->point, 5 * self->n * sizeof(double));
    OK(billiard_rays_contains(self->body, &self->rays, inside, self->workspace, &self->error));
    for (size_t i = 0, face; i < RAYS; i++) {
        assert_int_equal(inside[i], i < 5 || excess_at(self->kind, self->u[i], &face) <= 0);
    }
    finish(self);
}

/* A time at which ray i is inside, by a search along it; negative if none was found. */
static double time_inside(const bench *self, size_t i)
{
    for (int step = 0; step < 800; step++) {
        double u[MOST];
        size_t face;
        bl_along(self->d, self->u[i], step / 100.0, self->w[i], u);
        if (excess_at(self->kind, u, &face) < 0) {
            return step / 100.0;
        }
    }
    return -1;
}

static void check_entry(bench *self, size_t i)
{
    double time = time_inside(self, i);
    double u[MOST], back[MOST];
    if (time < 0) {
        assert_true(isinf(self->distance[i]) || self->exit[i] < self->distance[i] + 0.011);
        return;
    }
    bl_along(self->d, self->u[i], time, self->w[i], u);
    bl_along(self->d, self->w[i], -2, self->w[i], back);
    assert_close(self->exit[i], time + reference_distance(self->kind, u, self->w[i]),
                 10 * self->slack);
    if (time == 0) {
        assert_true(self->distance[i] == 0 && self->facet[i] == BILLIARD_NO_FACET);
    } else {
        check_hit(self, i, time - reference_distance(self->kind, u, back), -1);
    }
}

static void rays_enter_from_outside(void **state)
{
    bench *self = start(state);
    draw_rays(self, 2);
    self->slack *= 10;
    self->hits.exit_distance = self->exit;
    self->hits.exit_facet = self->exit_facet;
    OK(billiard_rays_enter(self->body, &self->rays, &self->hits, self->workspace, &self->error));
    size_t entered = 0;
    for (size_t i = 0; i < RAYS; i++) {
        billiard_hit entry, exit;
        OK(billiard_body_enter(self->body, self->x + i * self->n, self->v + i * self->n, &entry,
                               &exit, NULL, self->workspace, &self->error));
        assert_close(entry.distance, self->distance[i], self->slack);
        assert_close(exit.distance, self->exit[i], self->slack);
        assert_true(entry.facet == self->facet[i] && exit.facet == self->exit_facet[i]);
        check_entry(self, i);
        entered += entry.facet != BILLIARD_NO_FACET;
    }
    assert_true(entered > 0);
    finish(self);
}

static void round_to_single(double *values, size_t count)
{
    for (size_t j = 0; j < count; j++) {
        values[j] = (float)values[j];
    }
}

/* A particle that an obstacle has reflected never hits it again. */
static void reflected_rays_miss(void **state)
{
    bench *self = start(state);
    draw_rays(self, 1);
    OK(billiard_rays_intersect(self->body, &self->rays, &self->hits, self->workspace,
                               &self->error));
    memcpy(self->x, self->point, sizeof self->x);
    bl_scale(RAYS * self->n, -1, self->normal);
    OK(billiard_rays_scatter(self->body, &self->rays, BILLIARD_COSINE, self->normal,
                             self->workspace, &self->error));
    /* Single precision can move a point of a needle across it. */
    for (int single = 0; single < (self->kind->traits & NEEDLE ? 1 : 2); single++) {
        OK(billiard_rays_enter(self->body, &self->rays, &self->hits, self->workspace,
                               &self->error));
        for (size_t i = 0; i < RAYS; i++) {
            assert_true(isinf(self->distance[i]) && self->facet[i] == BILLIARD_NO_FACET);
        }
        round_to_single(self->x, RAYS * self->n);
    }
    finish(self);
}

/* A turn in the plane of the first and the last variable, and a move of many widths. */
static void place_far_away(bench *self, double *rotation, double *translation)
{
    size_t n = self->n;
    for (size_t k = 0; k < n * n; k++) {
        rotation[k] = k % (n + 1) == 0;
        translation[k % n] = 300 - 170 * (double)(k % n);
    }
    rotation[n - 1] = -0.8;
    rotation[(n - 1) * n] = 0.8;
    rotation[0] = rotation[n * n - 1] = n > 1 ? 0.6 : -1;
    OK(billiard_workspace_place(self->workspace, rotation, translation, &self->error));
}

static void move(size_t n, const double *rotation, const double *translation, double *x)
{
    double moved[MOST];
    for (size_t i = 0; i < n; i++) {
        moved[i] = bl_dot(n, rotation + i * n, x) + (translation != NULL ? translation[i] : 0);
    }
    memcpy(x, moved, n * sizeof *x);
}

static void bounce_in_single_precision(bench *self)
{
    for (int step = 0; step < 4; step++) {
        round_to_single(self->x, RAYS * self->n);
        round_to_single(self->v, RAYS * self->n);
        OK(billiard_rays_bounce(self->body, &self->rays, NULL, self->workspace, &self->error));
    }
    for (int step = 0; step < 100; step++) {
        billiard_hit hit;
        round_to_single(self->x, self->n);
        OK(billiard_body_bounce(self->body, self->rng, self->x, self->v, &hit, self->workspace,
                                &self->error));
    }
}

static void placed_bodies_give_the_same_hits(void **state)
{
    bench *self = start(state);
    double rotation[MOST * MOST], translation[MOST] = {0}, distance[RAYS];
    double points[RAYS * MOST], normals[RAYS * MOST], normal[MOST];
    size_t n = self->n;
    draw_rays(self, 1);
    OK(billiard_rays_intersect(self->body, &self->rays, &self->hits, self->workspace,
                               &self->error));
    memcpy(distance, self->distance, sizeof distance);
    memcpy(points, self->point, sizeof points);
    memcpy(normals, self->normal, sizeof normals);
    place_far_away(self, rotation, translation);
    for (size_t i = 0; i < RAYS; i++) {
        move(n, rotation, translation, self->x + i * n);
        move(n, rotation, translation, points + i * n);
        move(n, rotation, NULL, self->v + i * n);
        move(n, rotation, NULL, normals + i * n);
    }
    OK(billiard_rays_intersect(self->body, &self->rays, &self->hits, self->workspace,
                               &self->error));
    for (size_t i = 0; i < RAYS; i++) {
        billiard_hit hit;
        double *x = self->x + i * n;
        assert_true(contains(self, x));
        OK(billiard_body_intersect(self->body, x, self->v + i * n, &hit, x, self->workspace,
                                   &self->error));
        OK(billiard_body_normal(self->body, x, hit.facet, normal, self->workspace, &self->error));
        assert_close(self->distance[i], distance[i], self->slack);
        assert_close(hit.distance, distance[i], self->slack);
        assert_close(bl_dot(n, normal, normals + i * n), 1, 1e-6);
        assert_close(bl_dot(n, self->normal + i * n, normals + i * n), 1, 1e-6);
        for (size_t j = 0; j < n; j++) {
            double tolerance = self->slack * bl_length(n, self->v + i * n);
            assert_close(x[j], points[i * n + j], tolerance);
            assert_close(self->point[i * n + j], points[i * n + j], tolerance);
        }
    }
    bounce_in_single_precision(self);
    finish(self);
}

static void single_precision_loses_no_particle(void **state)
{
    bench *self = start(state);
    draw_rays(self, 1);
    bounce_in_single_precision(self);
    for (size_t i = 0; i < RAYS; i++) {
        assert_int_equal(self->bounces[i], 4);
    }
    finish(self);
}

/* Rays between the points of a grid start on faces, run along them, and end in edges. */
static void draw_grid_rays(bench *self)
{
    const placing *place = self->kind->place;
    for (size_t i = 0; i < RAYS; i++) {
        double ends[2][MOST];
        for (size_t k = 0; k < 3; k++) {
            self->u[i][k] = 0.25 * ((double)gsl_rng_uniform_int(self->rng, 11) - 5);
            self->w[i][k] = (double)gsl_rng_uniform_int(self->rng, 5) - 2;
        }
        self->w[i][0] += bl_length(3, self->w[i]) == 0;
        place_point(place, self->u[i], self->x + 3 * i);
        place_point(place, self->w[i], ends[0]);
        bl_along(3, ends[0], -1, place->origin, self->v + 3 * i);
    }
}

/* Either route may call a ray that only touches the body a hit or a miss. */
static bool passes_through(const bench *self, size_t i, double from, double to)
{
    double u[MOST];
    size_t face;
    bl_along(3, self->u[i], isinf(from) ? 0 : (from + to) / 2, self->w[i], u);
    return !isinf(from) && excess_at(self->kind, u, &face) < -1e-6;
}

static void compare_routes(bench *self, bool entering)
{
    double distance[2][RAYS], exit[2][RAYS];
    billiard_status status[2][RAYS];
    const struct bl_analytic *analytic = self->body->analytic;
    for (size_t route = 0; route < 2; route++) {
        self->body->analytic = route == 0 ? NULL : analytic;
        self->rays.status = status[route];
        billiard_hits hits = {.size = sizeof hits,
                              .distance = distance[route],
                              .point = self->point,
                              .exit_distance = entering ? exit[route] : NULL};
        (entering ? billiard_rays_enter : billiard_rays_intersect)(self->body, &self->rays, &hits,
                                                                   self->workspace, NULL);
        for (size_t i = 0; i < RAYS; i++) {
            assert_true(isinf(distance[route][i]) || contains(self, self->point + 3 * i));
        }
    }
    for (size_t i = 0; i < RAYS; i++) {
        assert_int_equal(status[0][i], status[1][i]);
        assert_true(status[0][i] == BILLIARD_OK || !entering);
        bool counts = false;
        for (size_t route = 0; route < 2; route++) {
            counts |= entering ? passes_through(self, i, distance[route][i], exit[route][i])
                               : status[0][i] == BILLIARD_OK &&
                                     passes_through(self, i, 0, distance[route][i]);
        }
        if (counts) {
            assert_close(distance[0][i], distance[1][i], 10 * self->slack);
            assert_close(entering ? exit[0][i] : 0, entering ? exit[1][i] : 0, 10 * self->slack);
        }
    }
}

static void kernels_agree_with_oracles_on_awkward_rays(void **state)
{
    bench *self = start(state);
    for (int round = 0; self->body->analytic != NULL && round < 60; round++) {
        draw_grid_rays(self);
        compare_routes(self, false);
        compare_routes(self, true);
    }
    finish(self);
}

typedef struct particle {
    float mass;
    double x[MOST];
    uint64_t number;
    double v[MOST];
    uint64_t bounces;
} particle;

/* Packed and all at once, against structs in reverse order and in calls of every size. */
static void splitting_changes_no_bit(void **state)
{
    bench *self = start(state);
    particle all[RAYS] = {{0}};
    size_t bytes = self->n * sizeof(double);
    draw_rays(self, 1);
    for (size_t i = 0; i < RAYS; i++) {
        particle *own = &all[RAYS - 1 - i];
        memcpy(own->x, self->x + i * self->n, bytes);
        memcpy(own->v, self->v + i * self->n, bytes);
        own->number = self->particle[i];
    }
    for (int step = 0; step < 3; step++) {
        OK(billiard_rays_bounce(self->body, &self->rays, NULL, self->workspace, &self->error));
    }
    for (size_t first = 0, count = 1; first < RAYS; first += count, count += 3) {
        particle *some = all + first;
        billiard_rays rays = {.size = sizeof rays,
                              .count = first + count < RAYS ? count : RAYS - first,
                              .x = some->x,
                              .v = some->v,
                              .particle = &some->number,
                              .bounces = &some->bounces,
                              .stride = sizeof *some,
                              .seed = 5};
        for (int step = 0; step < 3; step++) {
            OK(billiard_rays_bounce(self->body, &rays, NULL, self->workspace, &self->error));
        }
    }
    for (size_t i = 0; i < RAYS; i++) {
        assert_memory_equal(all[RAYS - 1 - i].x, self->x + i * self->n, bytes);
        assert_memory_equal(all[RAYS - 1 - i].v, self->v + i * self->n, bytes);
    }
    finish(self);
}

int main(void)
{
    return run_on_specimens(batches_hit_and_contain) + run_on_specimens(rays_enter_from_outside) +
           run_on_specimens(reflected_rays_miss) +
           run_on_specimens(placed_bodies_give_the_same_hits) +
           run_on_specimens(single_precision_loses_no_particle) +
           run_on_specimens(kernels_agree_with_oracles_on_awkward_rays) +
           run_on_specimens(splitting_changes_no_bit);
}
