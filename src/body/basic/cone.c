#include "body/basic/cone.h"
#include "body/analytic.h"
#include "body/basic/sphere.h"
#include "body/construct.h"
#include "body/formulas.h"
#include "core/hash.h"
#include <billiard/shapes.h>
#include <string.h>

#define TINY 1e-200    /* A rate below this would make a time overflow. */
#define NEAR_APEX 1e-4 /* As a share of the way there. */
#define QUANTILES 128  /* That stand in for the body when it is rounded. */

typedef struct cone {
    bl_shape shape;
    bl_profile profile;
    double slope;  /* Of the radius along the axis. */
    double unit;   /* One over the larger radius. */
    double cosine; /* Of the angle between the wall and the axis. */
} cone;

double bl_profile_quantile(const bl_profile *profile, double power, double u)
{
    bool widens = profile->radii[1] > profile->radii[0];
    double taper = fabs(profile->radii[1] - profile->radii[0]) / profile->radii[widens];
    if (taper > 0) {
        double span = taper < 1 ? expm1(power * log1p(-taper)) : -1;
        u = fmin(-expm1(log1p(u * span) / power) / taper, 1);
    }
    return widens ? 1 - u : u;
}

static double radius_at(const cone *self, double height)
{
    size_t narrow = self->slope < 0; /* Counted from there, the radius is exact at an apex. */
    double radius =
        self->profile.radii[narrow] + self->slope * (height - self->profile.ends[narrow]);
    return radius > 0 ? radius : 0;
}

static double from_axis(const cone *self, const double *x)
{
    return sqrt(bl_dot(self->shape.size - 1, x + 1, x + 1));
}

static bool in_cone(const cone *self, double height, double across, double share)
{
    const double *ends = self->profile.ends;
    double margin = share * (ends[1] - ends[0]) / 2;
    return height >= ends[0] - margin && height <= ends[1] + margin &&
           (across - radius_at(self, height)) * self->unit <= share;
}

static billiard_status contains(const bl_shape *shape, const double *x, bool *inside, void *scratch,
                                billiard_error *error)
{
    (void)scratch, (void)error;
    const cone *self = (const cone *)shape;
    *inside = in_cone(self, x[0], from_axis(self, x), BL_FORGIVEN);
    return BILLIARD_OK;
}

/* The time at which a t^2 + 2 b t + c, the squared distance from the axis less the squared radius,
 * turns positive. A ray that starts just outside and misses stops where it is nearest. */
static double leave_wall(const cone *self, double height, double rate, bl_ray_square ray)
{
    double radius = radius_at(self, height), growth = self->slope * rate;
    double a = ray.vv - growth * growth;
    double b = (ray.xv - radius * growth) * self->unit;
    double c = (ray.xx - radius * radius) * self->unit * self->unit;
    if (a <= TINY && (growth > 0 || b < 0)) {
        return INFINITY;
    }
    double discriminant = b * b - a * c;
    double root = discriminant > 0 ? sqrt(discriminant) : 0;
    if (b < 0) {
        return (root - b) / a / self->unit;
    }
    if (b + root <= TINY) {
        return a > TINY || growth < 0 ? 0 : INFINITY;
    }
    return c < 0 ? -c / (b + root) / self->unit : 0;
}

/* Near the apex the quadratic has a double root, which keeps only half its digits. So a ray that
 * ends there is followed again from much closer. */
static double time_to_wall(const cone *self, const double *x, const double *v, bl_ray_square ray)
{
    double time = leave_wall(self, x[0], v[0], ray);
    if (self->slope * v[0] >= 0 || isinf(time) ||
        radius_at(self, x[0] + time * v[0]) >= NEAR_APEX * radius_at(self, x[0])) {
        return time;
    }
    double start = (1 - NEAR_APEX) * time;
    ray.xx = ray.xv = 0;
    for (size_t j = 1; j < self->shape.size; j++) {
        double moved = x[j] + start * v[j];
        ray.xx += moved * moved;
        ray.xv += moved * v[j];
    }
    return start + leave_wall(self, x[0] + start * v[0], v[0], ray);
}

static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    (void)scratch, (void)error;
    const cone *self = (const cone *)shape;
    size_t n = shape->size;
    if (*facet == BILLIARD_NO_FACET) {
        double nearest = (radius_at(self, x[0]) - from_axis(self, x)) * self->cosine;
        *facet = BL_WALL;
        for (size_t end = 0; end < 2; end++) {
            double distance = (end == 0 ? 1 : -1) * (x[0] - self->profile.ends[end]);
            if (self->profile.radii[end] > 0 && distance < nearest) {
                nearest = distance;
                *facet = BL_LOWER_CAP + end;
            }
        }
    }
    if (*facet == BL_WALL) {
        memmove(normal + 1, x + 1, (n - 1) * sizeof *x);
        bl_turn_inward(n - 1, normal + 1);
        bl_scale(n - 1, self->cosine, normal + 1);
        normal[0] = self->slope * self->cosine;
    } else {
        memset(normal, 0, n * sizeof *normal);
        normal[0] = *facet == BL_LOWER_CAP ? 1 : -1;
    }
    return BILLIARD_OK;
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    const cone *self = (const cone *)shape;
    bl_ray_square ray = bl_square_ray(shape->size - 1, x + 1, v + 1);
    if (!in_cone(self, x[0], sqrt(ray.xx), BL_PLAINLY)) {
        return BL_OUTSIDE(error);
    }
    size_t end = v[0] > 0;
    double to_wall = time_to_wall(self, x, v, ray);
    double to_cap = fabs(v[0]) > TINY ? (self->profile.ends[end] - x[0]) / v[0] : INFINITY;
    hit->distance = to_wall <= to_cap ? to_wall : to_cap > 0 ? to_cap : 0;
    hit->facet = to_wall <= to_cap || self->profile.radii[end] == 0 ? BL_WALL : BL_LOWER_CAP + end;
    if (normal == NULL || isinf(hit->distance)) {
        return BILLIARD_OK;
    }
    bl_along(shape->size, x, hit->distance, v, normal);
    return normal_at(shape, normal, &hit->facet, normal, scratch, error);
}

static void snap(const bl_shape *shape, size_t facet, double *point, void *scratch)
{
    (void)scratch;
    const cone *self = (const cone *)shape;
    if (facet == BL_LOWER_CAP || facet == BL_UPPER_CAP) {
        point[0] = self->profile.ends[facet - BL_LOWER_CAP];
    }
    /* An error across the axis would grow on the way to the apex. */
    double radius = radius_at(self, point[0]), across = from_axis(self, point);
    if (facet != BILLIARD_NO_FACET && across > radius * (1 + BL_NOISE)) {
        bl_scale(shape->size - 1, radius / across, point + 1);
    }
}

static bool list_walls(const bl_shape *shape, const bl_wall_map *map)
{
    const cone *self = (const cone *)shape;
    double scales[BL_PAD] = {self->slope * self->unit, self->unit, self->unit};
    bl_matrix weights = {shape->size, shape->size, BL_PAD, true, scales};
    bl_wall_map in_radii = bl_wall_map_then(map, &weights, NULL);
    in_radii.offset[0] += radius_at(self, 0) * self->unit;
    return bl_add_wall(&in_radii, BL_CONE_WALL, 0, BL_WALL);
}

static const bl_oracles oracles = {.contains = contains,
                                   .cast = cast,
                                   .normal = normal_at,
                                   .snap = snap,
                                   .list_walls = list_walls};

const bl_profile *bl_as_cone(const bl_shape *shape)
{
    return shape != NULL && shape->oracles == &oracles ? &((const cone *)shape)->profile : NULL;
}

static const bl_shape *cone_new(bl_pool *pool, size_t n, bl_profile profile)
{
    double slope = (profile.radii[1] - profile.radii[0]) / (profile.ends[1] - profile.ends[0]);
    cone self = {.shape = {.oracles = &oracles, .size = n, .cost = 160 + 4 * (double)n},
                 .profile = profile,
                 .slope = slope,
                 .unit = 1 / fmax(profile.radii[0], profile.radii[1]),
                 .cosine = 1 / hypot(1, slope)};
    return (const bl_shape *)BL_COPY(pool, cone, &self, 1);
}

/* Gives the region the centroid of the unit ball, and about its variances. */
static billiard_status make_round(billiard_body *body, const bl_profile *profile, double *origin,
                                  billiard_error *error)
{
    size_t n = body->info.variables;
    double mean = 0, square = 0, radius = 0;
    for (int k = 0; k < QUANTILES; k++) {
        double share = bl_profile_quantile(profile, (double)n, (k + 0.5) / QUANTILES);
        mean += share / QUANTILES;
        square += share * share / QUANTILES;
        radius += ((1 - share) * profile->radii[0] + share * profile->radii[1]) / QUANTILES;
    }
    double length = profile->ends[1] - profile->ends[0];
    double stretch = sqrt((square - mean * mean) * (double)(n + 2));
    bl_matrix axes = bl_matrix_scalar(&body->pool, n, radius);
    if (body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    origin[0] = profile->ends[0] + mean * length;
    axes.values[0] = stretch * length;
    body->info.aspect_ratio = fmax(axes.values[0] / radius, radius / axes.values[0]);
    body->rounded = true;
    bl_profile round = {{-mean / stretch, (1 - mean) / stretch},
                        {profile->radii[0] / radius, profile->radii[1] / radius}};
    return bl_set_region(body, origin, &axes, cone_new(&body->pool, n, round), error);
}

void bl_set_flat_caps(billiard_body *body, double half)
{
    bl_rows caps = bl_rows_new(&body->pool, body->info.variables, 1, 1);
    if (!body->pool.failed) {
        bl_rows_put(&caps, 0, 1);
        bl_rows_end(&caps, -half, half, BL_LOWER_CAP, BL_UPPER_CAP);
        bl_set_flat_faces(body, &caps);
    }
}

typedef struct arguments {
    double radii[2], length;
} arguments;

static billiard_status build(billiard_body *body, const void *data, billiard_error *error)
{
    const arguments *given = data;
    const char *const names[2] = {"lower_radius", "upper_radius"};
    size_t n = body->info.variables;
    double *origin;
    BL_REQUIRE(n >= 2, error, "a cone needs two or more variables");
    BL_TRY(bl_begin_solid(body, "cone", BL_TUBE_FACES, error));
    BL_TRY(bl_take_point(body, "centre", NULL, &origin, error));
    BL_TRY(bl_take_length(body, "length", given->length, error));
    for (size_t end = 0; end < 2; end++) {
        if (given->radii[end] == 0 && given->radii[1 - end] != 0) {
            body->fingerprint = bl_hash_word(body->fingerprint, end);
            body->info.facets--;
        } else {
            BL_TRY(bl_take_length(body, names[end], given->radii[end], error));
        }
    }
    bl_profile profile = {{-given->length / 2, given->length / 2},
                          {given->radii[0], given->radii[1]}};
    body->shape = cone_new(&body->pool, n, profile);
    bl_set_flat_caps(body, given->length / 2);
    return make_round(body, &profile, origin, error);
}

billiard_status billiard_body_cone(billiard_body **body, size_t variables, double lower_radius,
                                   double upper_radius, double length, billiard_error *error)
{
    return bl_construct(body, variables, build, &(arguments){{lower_radius, upper_radius}, length},
                        error);
}
