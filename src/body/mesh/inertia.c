#include "body/mesh/inertia.h"
#include "linalg/dense.h"
#include <string.h>

#define BALL_VARIANCE 0.2 /* Of a coordinate in the unit ball. */

/* A covariance squares the aspect ratio, so one pass removes at most the root of the ridge. */
#define PASSES 3
#define RIDGE 1e-13

#define LEAST_VOLUME                                                                               \
    1e-14 /* Of the box around the mesh; below it there are only rounding errors. */

static void place_vertices(const bl_surface *surface, bl_inertia *inertia, bl_xyz *round)
{
    memcpy(inertia->map, inertia->axes, sizeof inertia->map);
    bl_invert_lower(3, inertia->map[0], 3);
    for (size_t v = 0; v < surface->vertices; v++) {
        round[v] = bl_xyz_map(inertia->map[0], bl_xyz_minus(surface->points[v], inertia->centre));
    }
}

/* Sums over the signed tetrahedra from the origin to each triangle, and returns the volume. */
static double find_moments(const bl_surface *surface, double mean[3], double second[3][3])
{
    double volume = 0;
    for (size_t t = 0; t < surface->triangles; t++) {
        double own = bl_xyz_dot(bl_corner(surface, t, 0), bl_area_vector(surface, t)) / 6;
        double terms[4][3]; /* The corners, and their sum. */
        for (size_t k = 0; k < 3; k++) {
            bl_xyz_store(terms[k], bl_corner(surface, t, k));
        }
        bl_xyz_store(terms[3], bl_xyz_times(3, bl_centroid(surface, t)));
        volume += own;
        for (size_t i = 0; i < 3; i++) {
            mean[i] += own / 4 * terms[3][i];
            for (size_t j = 0; j < 3; j++) {
                second[i][j] += own / 20 *
                                (terms[0][i] * terms[0][j] + terms[1][i] * terms[1][j] +
                                 terms[2][i] * terms[2][j] + terms[3][i] * terms[3][j]);
            }
        }
    }
    return volume;
}

static bool refine(const bl_surface *round, bl_inertia *inertia)
{
    double mean[3] = {0}, spread[3][3] = {{0}};
    double volume = find_moments(round, mean, spread);
    if (!(volume > LEAST_VOLUME)) {
        return false;
    }
    for (size_t i = 0; i < 3; i++) {
        for (size_t j = 0; j < 3; j++) {
            double covariance = (spread[i][j] - mean[i] * mean[j] / volume) / volume;
            spread[i][j] = covariance / BALL_VARIANCE + (i == j ? RIDGE : 0);
        }
    }
    bl_xyz shift = bl_xyz_map(inertia->axes[0], bl_xyz_load(mean));
    inertia->centre = bl_xyz_along(inertia->centre, 1 / volume, shift);
    if (!bl_cholesky(3, spread[0], 3)) {
        return true; /* A surface that passes through itself, which is refused as not convex. */
    }
    for (size_t i = 0; i < 3; i++) {
        bl_xyz row = {0};
        for (size_t k = 0; k <= i; k++) {
            row = bl_xyz_along(row, inertia->axes[i][k], bl_xyz_load(spread[k]));
        }
        bl_xyz_store(inertia->axes[i], row);
    }
    return true;
}

billiard_status bl_find_inertia(const bl_surface *surface, bl_xyz low, bl_xyz high,
                                bl_inertia *inertia, bl_xyz *round, billiard_error *error)
{
    bl_xyz half = bl_xyz_times(0.5, bl_xyz_minus(high, low));
    *inertia = (bl_inertia){.centre = bl_xyz_along(low, 1, half),
                            .axes = {{half.x}, {0, half.y}, {0, 0, half.z}}};
    bl_surface placed = *surface;
    placed.points = round;
    for (int pass = 0; pass < PASSES; pass++) {
        place_vertices(surface, inertia, round);
        BL_REQUIRE(refine(&placed, inertia), error, "the mesh encloses no volume");
    }
    place_vertices(surface, inertia, round);
    return BILLIARD_OK;
}
