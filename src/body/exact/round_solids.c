#include "body/exact/round_solids.h"
#include "body/formulas.h"
#include <math.h>
#include <string.h>

/* A point of the sphere in two more dimensions, less those two coordinates, is uniform in the ball.
 */
#define SPARE_GAUSSIANS 2

/* The factor that puts the first n of some standard normal numbers on the unit sphere, or with
 * `spare` more of them into the unit ball. */
static inline double to_unit(size_t n, size_t spare, const double *gaussian)
{
    double square = 1e-300;
    if (n >= BL_PAD) {
        return 1 / sqrt(square + bl_dot(n + spare, gaussian, gaussian));
    }
    for (size_t j = 0; j < n + spare; j++) {
        square += gaussian[j] * gaussian[j];
    }
    return 1 / sqrt(square);
}

static inline void write_scaled(size_t n, double factor, const double *from, double *to)
{
    for (size_t j = 0; to != NULL && j < n; j++) {
        to[j] = factor * from[j];
    }
}

typedef struct ball {
    bl_solid solid;
    const double *centre;
    double radius;
    size_t facet;
} ball;

static bl_patch sphere_patch(const bl_solid *solid, size_t patch)
{
    (void)patch;
    const ball *self = (const ball *)solid;
    return (bl_patch){
        .facet = self->facet, .rate = (double)solid->variables / self->radius, .radial = 1};
}

static size_t draw_in_ball(const bl_solid *solid, size_t patch, const bl_ingredients *from,
                           double *point, double *normal)
{
    const double *gaussian = from->gaussian;
    const ball *self = (const ball *)solid;
    size_t n = solid->variables;
    double factor = to_unit(n, patch == BL_INSIDE ? SPARE_GAUSSIANS : 0, gaussian);
    double reach = factor * self->radius;
    if (n >= BL_PAD) {
        bl_along(n, self->centre, reach, gaussian, point);
    }
    for (size_t j = 0; n < BL_PAD && j < n; j++) {
        point[j] = self->centre[j] + reach * gaussian[j];
    }
    write_scaled(n, -factor, gaussian, normal);
    return self->facet;
}

const bl_solid *bl_ball_solid(bl_pool *pool, size_t n, const double *centre, double radius,
                              size_t facet)
{
    bl_solid solid = {
        .variables = n,
        .patches = 1,
        .log_volume = bl_log_ball_volume(n) + (double)n * log(radius),
        .cost = 25 + (double)n,
        .gaussians = {[BILLIARD_BOUNDARY] = n, [BILLIARD_INTERIOR] = n + SPARE_GAUSSIANS},
        .patch = sphere_patch,
        .draw = draw_in_ball};
    return (const bl_solid *)BL_COPY(pool, ball, (&(ball){solid, centre, radius, facet}), 1);
}

typedef struct tube {
    bl_solid solid;
    bl_profile profile;
    bool round_caps;
    double share_in_caps; /* Of the volume. */
    bl_patch patches[BL_TUBE_FACES];
} tube;

static bl_patch tube_patch(const bl_solid *solid, size_t patch)
{
    return ((const tube *)solid)->patches[patch];
}

static void cap_normal(const bl_solid *solid, size_t patch, double *normal)
{
    memset(normal, 0, solid->variables * sizeof *normal);
    normal[0] = patch == BL_LOWER_CAP ? 1 : -1;
}

/* The two round caps of a capsule make one ball. */
static void draw_in_round_cap(const tube *self, size_t patch, const double *gaussian, double *point,
                              double *normal)
{
    size_t n = self->solid.variables;
    double factor = to_unit(n, patch == BL_INSIDE ? SPARE_GAUSSIANS : 0, gaussian);
    bool upper = patch == BL_INSIDE ? gaussian[0] > 0 : patch == BL_UPPER_CAP;
    factor = upper == (gaussian[0] > 0) ? factor : -factor;
    write_scaled(n, factor * self->profile.radii[0], gaussian, point);
    write_scaled(n, -factor, gaussian, normal);
    point[0] += self->profile.ends[upper];
}

static size_t draw_in_tube(const bl_solid *solid, size_t patch, const bl_ingredients *from,
                           double *point, double *normal)
{
    const double *uniform = from->uniform, *gaussian = from->gaussian;
    const tube *self = (const tube *)solid;
    const bl_profile *profile = &self->profile;
    size_t across = solid->variables - 1;
    bool on_cap = patch == BL_LOWER_CAP || patch == BL_UPPER_CAP;
    if (self->round_caps && (patch == BL_INSIDE ? uniform[1] < self->share_in_caps : on_cap)) {
        draw_in_round_cap(self, patch, gaussian, point, normal);
        return patch;
    }
    double share =
        on_cap ? patch == BL_UPPER_CAP
               : bl_profile_quantile(profile, (double)(across + (patch != BL_WALL)), uniform[0]);
    double factor = to_unit(across, patch == BL_WALL ? 0 : SPARE_GAUSSIANS, gaussian);
    double radius = profile->radii[0] + share * (profile->radii[1] - profile->radii[0]);
    point[0] = profile->ends[0] + share * (profile->ends[1] - profile->ends[0]);
    write_scaled(across, factor * radius, gaussian, point + 1);
    if (normal != NULL && on_cap) {
        cap_normal(solid, patch, normal);
    } else if (normal != NULL) {
        normal[0] = self->patches[BL_WALL].axial;
        write_scaled(across, -factor * self->patches[BL_WALL].radial, gaussian, normal + 1);
    }
    return patch;
}

/* The mean along the axis of (radius / widest)^(power - 1). */
static double mean_power(double taper, double power)
{
    return taper > 0 ? -expm1(power * log1p(-taper)) / (power * taper) : 1;
}

/* Measures are first found in units of the widest cross-section. */
static void measure_tube(tube *self)
{
    const bl_profile *profile = &self->profile;
    size_t n = self->solid.variables;
    double across = (double)(n - 1), length = profile->ends[1] - profile->ends[0];
    double widest = fmax(profile->radii[0], profile->radii[1]);
    double rise = profile->radii[1] - profile->radii[0], slant = hypot(length, rise);
    double taper = fabs(rise) / widest;
    double caps =
        self->round_caps ? widest * exp(bl_log_ball_volume(n) - bl_log_ball_volume(n - 1)) : 0;
    double volume = length * mean_power(taper, across + 1) + caps;
    self->solid.log_volume = bl_log_ball_volume(n - 1) + across * log(widest) + log(volume);
    self->share_in_caps = caps / volume;
    self->patches[BL_WALL] =
        (bl_patch){.facet = BL_WALL,
                   .rate = across / widest * slant * mean_power(taper, across) / volume,
                   .axial = rise / slant,
                   .radial = length / slant,
                   .first_radial = 1};
    for (size_t end = 0; end < 2; end++) {
        double area = self->round_caps ? (double)n / widest * caps / 2
                                       : pow(profile->radii[end] / widest, across);
        self->patches[BL_LOWER_CAP + end] = (bl_patch){
            .facet = BL_LOWER_CAP + end, .rate = area / volume, .radial = self->round_caps};
    }
}

const bl_solid *bl_tube_solid(bl_pool *pool, size_t n, const bl_profile *profile, bool round_caps)
{
    size_t gaussians = n - 1 + SPARE_GAUSSIANS;
    tube self = {
        .solid =
            {.variables = n,
             .patches = BL_TUBE_FACES,
             .cost = 80 + (double)n,
             .uniforms = {[BILLIARD_BOUNDARY] = 1, [BILLIARD_INTERIOR] = 1U + round_caps},
             .gaussians =
                 {[BILLIARD_BOUNDARY] = gaussians, [BILLIARD_INTERIOR] = gaussians + round_caps},
             .patch = tube_patch,
             .flat_normal = cap_normal,
             .draw = draw_in_tube},
        .profile = *profile,
        .round_caps = round_caps};
    measure_tube(&self);
    return (const bl_solid *)BL_COPY(pool, tube, &self, 1);
}
