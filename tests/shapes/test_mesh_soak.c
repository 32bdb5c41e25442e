/* No particle is lost in a mesh, however long it bounces: test_mesh_soak [BOUNCES]. */
#include "meshes.h"
#include "support.h"
#include <math.h>
#include <stdlib.h>

#define PARTICLES 256
#define SINGLY 32 /* Of them bounce one at a time, on a generator, and the rest in batches. */

static double bounces = 6e5;
static billiard_error error;

/* Whether x is within the box around a triangle, to within the rounding of the vertices. */
static bool is_at(const soup *mesh, size_t triangle, const double *x, double tolerance)
{
    bool near = triangle < mesh->count;
    for (size_t j = 0; near && j < 3; j++) {
        double a = mesh->corners[triangle][0][j] - x[j], b = mesh->corners[triangle][1][j] - x[j];
        double c = mesh->corners[triangle][2][j] - x[j];
        near = (a < tolerance || b < tolerance || c < tolerance) &&
               (a > -tolerance || b > -tolerance || c > -tolerance);
    }
    return near;
}

/* A particle that leaked would fail or be off its triangle. One that stuck would shorten the mean
 * free path, which is four times the volume over the area. */
static void soak(soup mesh, double tolerance)
{
    static double x[PARTICLES][3], v[PARTICLES][3], distances[PARTICLES], paths[PARTICLES];
    static uint64_t particles[PARTICLES], counts[PARTICLES];
    static size_t facets[PARTICLES];
    billiard_body *body;
    gsl_rng *rng = seeded_rng(9);
    double volume, area, normal[3], rounds = ceil(bounces / 3 / PARTICLES);
    assert_ok(soup_body(&body, &mesh, &error), &error);
    assert_ok(billiard_exact_measures(body, &volume, &area, NULL, &error), &error);
    for (size_t p = 0; p < PARTICLES; p++) {
        assert_ok(billiard_body_draw(body, BILLIARD_BOUNDARY, rng, x[p], NULL, normal, &error),
                  &error);
        assert_ok(billiard_cosine_direction(rng, 3, normal, v[p], &error), &error);
        particles[p] = p;
        paths[p] = 0;
    }
    billiard_rays rays = {.size = sizeof rays,
                          .count = PARTICLES - SINGLY,
                          .x = x[0],
                          .v = v[0],
                          .particle = particles,
                          .bounces = counts};
    billiard_hits hits = {.size = sizeof hits, .distance = distances, .facet = facets};
    for (uint64_t round = 0; round < (uint64_t)rounds; round++) {
        assert_ok(billiard_rays_bounce(body, &rays, &hits, NULL, &error), &error);
        for (size_t p = 0; p < PARTICLES; p++) {
            billiard_hit hit = {.distance = distances[p], .facet = facets[p]};
            if (p >= rays.count &&
                billiard_body_bounce(body, rng, x[p], v[p], &hit, NULL, &error) != BILLIARD_OK) {
                fail_msg("%s", error.message);
            }
            if (!is_at(&mesh, hit.facet, x[p], tolerance)) {
                fail_msg("particle %zu is off triangle %zu", p, hit.facet);
            }
            paths[p] += hit.distance / rounds;
        }
    }
    assert_passes(check_mean(paths, 1, PARTICLES, 1, 4 * volume / area));
    print_message("%.4g bounces among %zu triangles, and no particle lost\n", rounds * PARTICLES,
                  mesh.count);
    gsl_rng_free(rng);
    billiard_body_free(body);
    free(mesh.corners);
}

static void no_particle_is_lost(void **state)
{
    (void)state;
    soup cube = tiled_cube(20), prism = fanned_prism(300);
    turn_soup(&cube, 10);
    round_to_single(&cube);
    turn_soup(&prism, 0);
    round_to_six_digits(&prism);
    soak(globe(50, 100), 1e-10);
    soak(cube, 1e-10);
    soak(prism, 1e-4);
}

int main(int count, char **words)
{
    bounces = count > 1 ? strtod(words[1], NULL) : bounces;
    if (!(bounces >= 1e5 && bounces <= 1e18)) {
        print_error("usage: test_mesh_soak [BOUNCES], with BOUNCES at least 1e5\n");
        return 2;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_particle_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
