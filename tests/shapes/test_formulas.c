/* Exact measures against textbook values, and independent draws against the body's own oracles.
 *
 * Scaled about an inner point c until it reaches the boundary, a uniform point of the body has the
 * density height / (dimension volume) there, where the height is that of the tangent plane above c.
 * So the two kinds of draw, the volume and the area must all agree. Some 1,500 comparisons are
 * made, so a right library fails on one seed in 600. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for feenableexcept(). */
#include "exact_bodies.h"
#include "kernel/matrix.h"
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DRAWS 6000
#define N MOST_EXACT_VARIABLES

typedef struct trial {
    billiard_body *body;
    billiard_info info;
    billiard_workspace *workspace;
    double inner[DRAWS][N], outer[DRAWS][N], normals[DRAWS][N];
    size_t facets[DRAWS];
    double heights[DRAWS], gauges[DRAWS], values[DRAWS];
} trial;

static billiard_error error;

static double uniform_cdf(double x, const void *data) { return (void)data, x; }

/* Half of the draws come from the sampler, and half from a caller's generator. */
static void draw_points(const trial *self, billiard_domain domain, double points[DRAWS][N],
                        size_t *facets, double normals[DRAWS][N])
{
    billiard_options options = {.size = sizeof options, .seed = 5};
    billiard_sampler *sampler;
    billiard_settings settings;
    gsl_rng *rng = seeded_rng(5 + domain);
    assert_ok(billiard_sampler_new(&sampler, self->body, domain, &options, &error), &error);
    assert_ok(billiard_sampler_settings(sampler, &settings, &error), &error);
    assert_int_equal(settings.walk, BILLIARD_INDEPENDENT_DRAWS);
    for (size_t r = 0; r < DRAWS; r++) {
        assert_ok(r % 2 == 0 ? billiard_body_draw(self->body, domain, rng, points[r], &facets[r],
                                                  normals[r], &error)
                  : domain == BILLIARD_INTERIOR
                      ? billiard_sampler_draw(sampler, 1, points[r], &error)
                      : billiard_sampler_draw_facets(sampler, 1, points[r], &facets[r], normals[r],
                                                     &error),
                  &error);
    }
    billiard_sampler_free(sampler);
    gsl_rng_free(rng);
}

/* Replaces x by its offset from the centre, and returns where the ray through it leaves. */
static billiard_hit cast_through(trial *self, double *x)
{
    billiard_hit hit;
    bool inside;
    assert_ok(billiard_body_contains(self->body, x, &inside, self->workspace, &error), &error);
    assert_true(inside);
    bl_along(self->info.variables, x, -1, self->info.interior_point, x);
    assert_ok(billiard_body_intersect(self->body, self->info.interior_point, x, &hit, NULL,
                                      self->workspace, &error),
              &error);
    return hit;
}

static void place_draws(trial *self)
{
    size_t n = self->info.variables;
    for (size_t r = 0; r < DRAWS; r++) {
        double normal[N];
        assert_ok(billiard_body_normal(self->body, self->outer[r], self->facets[r], normal,
                                       self->workspace, &error),
                  &error);
        assert_close(bl_dot(n, normal, self->normals[r]), 1, 1e-9);
        billiard_hit hit = cast_through(self, self->outer[r]);
        assert_close(hit.distance, 1, 1e-8);
        assert_int_equal(hit.facet, self->facets[r]);
        self->heights[r] = -bl_dot(n, normal, self->outer[r]);
        double reach = cast_through(self, self->inner[r]).distance;
        bl_scale(n, reach, self->inner[r]);
        self->gauges[r] = pow(reach, -(double)self->info.dimension);
    }
}

/* Compares a coordinate or its square between the two kinds of draw. */
static check_result check_moment(trial *self, size_t j, int power, bool weighed)
{
    double mean = 0, height = 0;
    for (size_t r = 0; r < DRAWS; r++) {
        mean += pow(self->inner[r][j], power) / DRAWS;
        height += self->heights[r] / DRAWS;
    }
    for (size_t r = 0; r < DRAWS; r++) {
        double weight = weighed ? self->heights[r] / height : 1;
        self->values[r] = weight * (pow(self->outer[r][j], power) - mean) -
                          (pow(self->inner[r][j], power) - mean);
        self->values[r] += 1e-9 * (self->gauges[r] - 0.5); /* Lest it hold only rounding errors. */
    }
    return check_mean(self->values, 1, DRAWS, 1, 0);
}

static void check_measures(trial *self, const exact_body *kind)
{
    double volume, area, sum = 0;
    double *areas = calloc(self->info.facet_numbers, sizeof *areas);
    assert_non_null(areas);
    assert_ok(billiard_exact_measures(self->body, &volume, NULL, NULL, &error), &error);
    if (strcmp(kind->name, "oblique cone") == 0 || strcmp(kind->name, "image of a product") == 0) {
        assert_fails(billiard_exact_measures(self->body, NULL, &area, NULL, &error),
                     BILLIARD_ERROR_UNSUPPORTED, &error, "area");
        free(areas);
        return;
    }
    assert_ok(billiard_exact_measures(self->body, NULL, &area, areas, &error), &error);
    for (size_t facet = 0; facet < self->info.facet_numbers; facet++) {
        sum += areas[facet];
    }
    assert_close(sum / area, 1, 1e-12);
    assert_close(kind->volume > 0 ? volume / kind->volume : 1, 1, 1e-12);
    assert_close(kind->area > 0 ? area / kind->area : 1, 1, 1e-12);
    assert_passes(check_shares(self->facets, DRAWS, 1, areas, self->info.facet_numbers));
    double expected = (double)self->info.dimension * volume / area;
    for (size_t r = 0; r < DRAWS; r++) { /* A little noise, since the heights may all be equal. */
        self->values[r] = self->heights[r] / expected + 1e-3 * (self->gauges[r] - 0.5);
    }
    /* The height of a long body's ends is too rarely seen for a mean. */
    if (strcmp(kind->name, "long prism") != 0 && strcmp(kind->name, "chipped needle") != 0) {
        assert_passes(check_mean(self->values, 1, DRAWS, 1, 1));
    }
    billiard_measures measures;
    assert_ok(billiard_measure(self->body, 0.1, NULL, &measures, &error), &error);
    assert_close(measures.log_volume.value, log(volume), 1e-12);
    assert_close(measures.log_area.value, log(area), 1e-12);
    assert_close(measures.log_area.standard_error, 0, 0);
    free(areas);
}

static void draws_and_measures_agree(void **state)
{
    static trial self;
    const exact_body *kind = *state;
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    self.body = kind->make();
    draw_points(&self, BILLIARD_INTERIOR, self.inner, self.facets, self.normals);
    draw_points(&self, BILLIARD_BOUNDARY, self.outer, self.facets, self.normals);
    assert_ok(billiard_body_info(self.body, &self.info, &error), &error);
    assert_ok(billiard_workspace_new(&self.workspace, self.body, &error), &error);
    place_draws(&self);
    assert_passes(check_cdf(self.gauges, 1, DRAWS, uniform_cdf, NULL));
    check_measures(&self, kind);
    bool is_long =
        strcmp(kind->name, "long prism") == 0 || strcmp(kind->name, "chipped needle") == 0;
    for (size_t j = 0; j < self.info.variables && !is_long; j++) {
        assert_passes(check_moment(&self, j, 1, true));
        assert_passes(check_moment(&self, j, 2, true));
    }
    if (strcmp(kind->name, "pancake") == 0) { /* Draws that ignored the area element would fail. */
        assert_caught(check_moment(&self, 0, 2, false));
    }
    billiard_workspace_free(self.workspace);
    billiard_body_free(self.body);
}

int main(void) { return run_on_exact_bodies(draws_and_measures_agree); }
