/* Every specimen's oracles against its independent description, with floating-point traps on. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for feenableexcept(). */
#include "body/body.h"
#include "body/combine/composite.h"
#include "reference.h"
#include <fenv.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#define RAYS 200

typedef struct bench {
    const specimen *kind;
    size_t n, d;
    double slack; /* In u, for the rounding errors of a needle's coordinates. */
    billiard_body *body;
    billiard_workspace *workspace;
    gsl_rng *rng;
    billiard_error error;
} bench;

/* A unit direction w in u, and the same in x. */
static void draw_direction(const bench *self, double *w, double *v)
{
    const placing *place = self->kind->place;
    memset(v, 0, MOST * sizeof *v);
    gsl_ran_dir_nd(self->rng, self->d, w);
    for (size_t i = 0; i < self->d; i++) {
        bl_along(self->n, v, w[i], place->axes[i], v);
    }
}

static bool contains(bench *self, const double *x)
{
    bool inside;
    assert_ok(billiard_body_contains(self->body, x, &inside, self->workspace, &self->error),
              &self->error);
    return inside;
}

static billiard_hit cast(bench *self, const double *x, const double *v, double *point)
{
    billiard_hit hit;
    assert_ok(billiard_body_intersect(self->body, x, v, &hit, point, self->workspace, &self->error),
              &self->error);
    return hit;
}

static void normal_at(bench *self, const double *x, size_t facet, double *normal)
{
    assert_ok(billiard_body_normal(self->body, x, facet, normal, self->workspace, &self->error),
              &self->error);
}

/* Normals are compared in u, where the body is round, so that a needle hides no error. */
static void compare_normals(const bench *self, const double *normal, const double *exact)
{
    double seen[2][MOST];
    for (size_t i = 0; i < self->d; i++) {
        seen[0][i] = bl_dot(self->n, self->kind->place->axes[i], normal);
        seen[1][i] = bl_dot(self->n, self->kind->place->axes[i], exact);
    }
    bl_normalise(self->d, seen[0]);
    bl_normalise(self->d, seen[1]);
    double tolerance = self->kind->traits & NUMERICAL ? 3 * sqrt(self->slack) : 1e-6;
    for (size_t i = 0; i < self->d; i++) {
        assert_close(seen[0][i], seen[1][i], tolerance);
    }
    assert_close(bl_length(self->n, normal), 1, 1e-12);
    assert_close(bl_dot(self->n, normal, exact), 1, 1e-6);
}

static void check_ray(bench *self)
{
    double u[MOST], w[MOST], x[MOST], v[MOST], point[MOST], normal[MOST], exact[MOST];
    size_t face;
    reference_point(self->kind, self->rng, u);
    place_point(self->kind->place, u, x);
    draw_direction(self, w, v);
    assert_true(contains(self, x));
    billiard_hit hit = cast(self, x, v, point);
    double distance = reference_distance(self->kind, u, w);
    assert_close(hit.distance, distance, 10 * self->slack);
    assert_true(contains(self, point));
    assert_close(cast(self, point, v, NULL).distance, 0, 10 * self->slack);
    bl_along(self->d, u, distance, w, u);
    excess_at(self->kind, u, &face);
    assert_true(hit.facet == face || self->kind->traits & UNNUMBERED);
    reference_normal(self->kind, u, exact);
    normal_at(self, point, hit.facet, normal);
    compare_normals(self, normal, exact);
    normal_at(self, point, BILLIARD_NO_FACET, normal);
    compare_normals(self, normal, exact);
    bl_scale(self->d, 1 + 1e4 * self->slack, u);
    place_point(self->kind->place, u, x);
    assert_false(contains(self, x));
}

static void check_lengths(bench *self)
{
    double w[MOST], v[MOST], scaled[MOST], point[MOST], other[MOST];
    const double *x = self->kind->place->origin;
    draw_direction(self, w, v);
    double distance = cast(self, x, v, point).distance;
    const double factors[] = {1e-300, 1e-150, 1e-19, 1e13, 1e150, 1e300};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        memcpy(scaled, v, sizeof v);
        bl_scale(self->n, factors[i], scaled);
        memcpy(other, x, sizeof other);
        assert_close(cast(self, other, scaled, other).distance * factors[i], distance, self->slack);
        bl_along(self->n, other, -1, point, other);
        assert_close(bl_length(self->n, other), 0, self->slack * bl_length(self->n, v));
    }
}

static void check_refusals(bench *self)
{
    double w[MOST], v[MOST], x[MOST];
    billiard_hit hit;
    billiard_error *error = &self->error;
    const double *origin = self->kind->place->origin;
    draw_direction(self, w, v);
    /* At the far end of a needle, single precision moves a point by a good share of its width. */
    double beyond = self->kind->traits & NEEDLE ? 10 : 1.001;
    const double ways[] = {beyond * cast(self, origin, v, NULL).distance, 1e3, 1e60, 1e200};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        bl_along(self->n, origin, ways[i], v, x);
        assert_false(contains(self, x));
        assert_fails(billiard_body_intersect(self->body, x, v, &hit, NULL, self->workspace, error),
                     BILLIARD_ERROR_OUTSIDE, error, "");
    }
    if (self->d < self->n) {
        const double across[] = {2, -2, 1};
        bl_along(self->n, origin, 1e-3, across, x);
        assert_false(contains(self, x));
        assert_fails(
            billiard_body_intersect(self->body, origin, across, &hit, NULL, self->workspace, error),
            BILLIARD_ERROR_ARGUMENT, error, "hull");
    }
}

/* Hits stay valid origins, also for rays that graze, point outwards or follow an axis. */
static void check_long_flight(bench *self)
{
    double w[MOST], v[MOST], x[MOST], u[MOST], normal[MOST];
    memcpy(x, self->kind->place->origin, sizeof x);
    for (int step = 0; step < 10 * RAYS; step++) {
        draw_direction(self, w, v);
        if (step % 3 == 1) {
            double lift = pow(10, -20 * gsl_rng_uniform(self->rng)) * bl_length(self->n, v);
            bl_along(self->n, v, (self->d > 1 ? -bl_dot(self->n, v, normal) : 0) + lift, normal, v);
        } else if (step % 7 == 0) {
            memcpy(v, self->kind->place->axes[(size_t)step % self->d], sizeof v);
        }
        billiard_hit hit = cast(self, x, v, x);
        normal_at(self, x, hit.facet, normal);
        unplace_point(self->kind->place, x, u);
        assert_true(contains(self, x));
        bl_scale(self->d, 1 + 100 * self->slack, u);
        assert_true(excess_at(self->kind, u, NULL) > 0);
    }
}

/* The region, in which walks run, is the same body. */
static void check_region(bench *self)
{
    const bl_frame *frame = &self->body->frame;
    bl_pool pool = {0};
    const bl_shape *region = bl_region_shape(&pool, &self->body->region);
    void *scratch = bl_pool_take(&pool, region->scratch_bytes, 1);
    for (int ray = 0; ray < RAYS; ray++) {
        double y[MOST] = {0}, w[MOST], v[MOST], x[MOST], normal[MOST], seen[MOST], inner[MOST];
        billiard_hit hit;
        gsl_ran_dir_nd(self->rng, self->d, w);
        assert_ok(region->oracles->cast(region, y, w, &hit, inner, scratch, &self->error),
                  &self->error);
        bl_combine(&frame->axes, w, v);
        billiard_hit public = cast(self, frame->origin, v, x);
        assert_close(hit.distance / public.distance, 1, 10 * self->slack);
        assert_int_equal(hit.facet, public.facet);
        normal_at(self, x, hit.facet, normal);
        bl_project(&frame->axes, normal, seen);
        bl_normalise(self->d, seen);
        assert_close(bl_dot(self->d, seen, inner), 1, 1e-6);
    }
    bl_pool_free(&pool);
}

static void check_closed_forms(const bench *self)
{
    const billiard_body *body = self->body;
    assert_true(body->has_volume || !(self->kind->traits & VOLUME));
    assert_true(body->has_area || !(self->kind->traits & AREA));
    for (billiard_domain domain = 0; domain < 2; domain++) {
        if (domain == BILLIARD_INTERIOR ? body->has_volume : body->has_area) {
            billiard_estimate size = find_reference(self->kind, domain, 10000).log_size;
            assert_passes(
                check_estimate(size.value, size.standard_error + 1e-7,
                               domain == BILLIARD_INTERIOR ? body->log_volume : body->log_area));
        }
    }
}

static void oracles_are_consistent(void **state)
{
    const specimen *kind = *state;
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    bench self = {.kind = kind,
                  .n = kind->place->variables,
                  .d = kind->place->dimension,
                  .slack = kind->traits & NEEDLE ? 1e-7 : 1e-10,
                  .body = kind->make(),
                  .rng = seeded_rng(2)};
    billiard_info info;
    assert_ok(billiard_body_info(self.body, &info, &self.error), &self.error);
    assert_int_equal(info.variables, self.n);
    assert_int_equal(info.dimension, self.d);
    if (!(kind->traits & NO_WORKSPACE)) {
        assert_ok(billiard_workspace_new(&self.workspace, self.body, &self.error), &self.error);
    }
    assert_true(contains(&self, info.interior_point));
    for (int ray = 0; ray < RAYS; ray++) {
        check_ray(&self);
    }
    check_lengths(&self);
    check_refusals(&self);
    check_long_flight(&self);
    check_region(&self);
    check_closed_forms(&self);
    billiard_body_free(self.body);
    billiard_workspace_free(self.workspace);
    gsl_rng_free(self.rng);
}

int main(void) { return run_on_specimens(oracles_are_consistent); }
