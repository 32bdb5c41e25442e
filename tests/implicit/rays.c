#include "rays.h"

#include "body/body.h"
#include <fenv.h>
#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

typedef struct tracer {
    const billiard_body *body;
    billiard_workspace *workspace;
    size_t n;
    double x[MOST_VARIABLES], v[MOST_VARIABLES], normal[MOST_VARIABLES];
} tracer;

/* Random in the body's frame, so that rays cross a badly scaled body in every way. */
static void draw_direction(tracer *t, const gsl_rng *rng)
{
    double y[MOST_VARIABLES];
    for (size_t i = 0; i < t->body->info.dimension; i++) {
        y[i] = gsl_ran_ugaussian(rng);
    }
    bl_combine(&t->body->frame.axes, y, t->v);
    if (bl_dot(t->n, t->v, t->normal) < 0) {
        bl_scale(t->n, -1, t->v);
    }
}

static bool contains(const tracer *t, const double *x)
{
    billiard_error error;
    bool inside = false;
    assert_ok(billiard_body_contains(t->body, x, &inside, t->workspace, &error), &error);
    return inside;
}

static void check_membership(const tracer *t)
{
    billiard_error error;
    billiard_hit hit;
    double beyond[MOST_VARIABLES];
    bl_along(t->n, t->x, -1, t->body->info.interior_point, beyond);
    bl_along(t->n, t->x, 1e-3, beyond, beyond);
    assert_false(contains(t, beyond));
    /* A ray may start as far outside as single precision could have put it. */
    bl_along(t->n, t->x, -1, t->body->info.interior_point, beyond);
    bl_along(t->n, t->x, 0.1 + 0.1 * bl_length(t->n, t->x) / bl_length(t->n, beyond), beyond,
             beyond);
    assert_fails(billiard_body_intersect(t->body, beyond, t->v, &hit, NULL, t->workspace, &error),
                 BILLIARD_ERROR_OUTSIDE, &error, "outside");
}

/* How far the body reaches past the hit, against the normal. */
static double overhang(const tracer *t, const cloud *body)
{
    double reach = body->is_hull ? -INFINITY : 0;
    for (size_t i = 0; i < body->count; i++) {
        double height = -bl_dot(t->n, t->normal, body->vectors + i * t->n);
        reach = body->is_hull ? fmax(reach, height) : reach + fabs(height);
    }
    return reach + bl_dot(t->n, t->normal, t->x);
}

static void check_hit(tracer *t, reference exact, const cloud *vectors)
{
    double gradient[MOST_VARIABLES];
    bool flat = t->body->info.dimension < t->n;
    assert_close(exact.level(exact.data, t->x, flat ? NULL : gradient), 1, exact.tolerance);
    assert_close(bl_length(t->n, t->normal), 1, 1e-12);
    assert_true(contains(t, t->x));
    if (vectors) {
        assert_close(overhang(t, vectors), 0, exact.tolerance);
    } else if (!flat) {
        bl_normalise(t->n, gradient);
        bl_along(t->n, gradient, 1, t->normal, gradient);
        assert_close(bl_length(t->n, gradient), 0, 1000 * exact.tolerance);
    }
}

void follow_rays_near(const billiard_body *body, reference near, const cloud *exact, size_t rays)
{
    billiard_error error;
    billiard_hit hit;
    tracer t = {.body = body, .n = body->info.variables};
    gsl_rng *rng = seeded_rng(1);
    assert_ok(billiard_workspace_new(&t.workspace, body, &error), &error);
    memcpy(t.x, body->info.interior_point, t.n * sizeof(double));
    feclearexcept(FE_ALL_EXCEPT);
    for (size_t ray = 0; ray < rays; ray++) {
        draw_direction(&t, rng);
        assert_ok(billiard_body_intersect(body, t.x, t.v, &hit, t.x, t.workspace, &error), &error);
        assert_true(hit.distance > 0);
        assert_ok(billiard_body_normal(body, t.x, hit.facet, t.normal, t.workspace, &error),
                  &error);
        check_hit(&t, near, exact);
        if (ray % 16 == 3) {
            check_membership(&t);
        } else if (ray % 16 == 7) {
            assert_ok(billiard_body_intersect(body, t.x, t.v, &hit, NULL, t.workspace, &error),
                      &error);
            assert_close(hit.distance, 0, 1e4 * near.tolerance);
        } else if (ray % 16 == 11) {
            bl_along(t.n, t.x, -hit.distance / 2, t.v, t.x);
            memset(t.normal, 0, sizeof t.normal);
        }
    }
    assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
    billiard_workspace_free(t.workspace);
    gsl_rng_free(rng);
}

void follow_rays(const billiard_body *body, reference exact, size_t rays)
{
    follow_rays_near(body, exact, NULL, rays);
}

double distance_along(const billiard_body *body, const double *x, const double *v)
{
    billiard_error error;
    billiard_hit hit;
    billiard_workspace *workspace;
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    assert_ok(billiard_body_intersect(body, x, v, &hit, NULL, workspace, &error), &error);
    billiard_workspace_free(workspace);
    return hit.distance;
}

double *gaussians(size_t count, unsigned long seed)
{
    gsl_rng *rng = seeded_rng(seed);
    double *values = test_calloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = gsl_ran_ugaussian(rng);
    }
    gsl_rng_free(rng);
    return values;
}
