/* Cylinders and capsules about the first axis. */
#include "body/basic/cylinder.h"
#include "body/analytic.h"
#include "body/basic/sphere.h"
#include "body/construct.h"
#include "body/formulas.h"
#include <billiard/shapes.h>
#include <string.h>

typedef struct tube {
    bl_shape shape;
    double radius, half; /* `half` is half the wall's length. */
    double weight;       /* 1 / radius^2. */
    double noise;        /* The rounding errors of a point on a round cap, in radii. */
} tube;

static size_t cap_towards(double x) { return x < 0 ? BL_LOWER_CAP : BL_UPPER_CAP; }

/* The ray's squared distance from the axis, in radii. */
static inline bl_ray_square square_across(const tube *self, const double *x, const double *v)
{
    bl_ray_square ray = bl_square_ray(self->shape.size - 1, x + 1, v + 1);
    return (bl_ray_square){ray.xx * self->weight, ray.xv * self->weight, ray.vv * self->weight};
}

static double square_from_axis(const tube *self, const double *x)
{
    return bl_dot(self->shape.size - 1, x + 1, x + 1) * self->weight;
}

/* How far `height` is past the ends of the wall, with its sign. */
static double past_wall(const tube *self, double height)
{
    return fabs(height) > self->half ? height - copysign(self->half, height) : 0;
}

/* The time to reach the end of the wall that lies ahead; 0 if it has been passed. */
static double time_to_end(const tube *self, double height, double rate)
{
    double left = self->half - (rate < 0 ? -height : height);
    if (fabs(rate) < 1e-200) {
        return INFINITY;
    }
    return left > 0 ? left / fabs(rate) : 0;
}

static bool in_cylinder(const tube *self, double height, double across, double share)
{
    return bl_in_sphere(across, share) && fabs(height) <= self->half * (1 + share);
}

static billiard_status cylinder_contains(const bl_shape *shape, const double *x, bool *inside,
                                         void *scratch, billiard_error *error)
{
    (void)scratch, (void)error;
    const tube *self = (const tube *)shape;
    *inside = in_cylinder(self, x[0], square_from_axis(self, x), BL_FORGIVEN);
    return BILLIARD_OK;
}

/* Replaces a point of the face by the normal there. */
static void cylinder_turn(size_t n, size_t facet, double *point)
{
    if (facet == BL_WALL) {
        point[0] = 0;
        bl_turn_inward(n - 1, point + 1);
    } else {
        memset(point, 0, n * sizeof *point);
        point[0] = facet == BL_LOWER_CAP ? 1 : -1;
    }
}

static billiard_status cylinder_cast(const bl_shape *shape, const double *x, const double *v,
                                     billiard_hit *hit, double *normal, void *scratch,
                                     billiard_error *error)
{
    (void)scratch;
    const tube *self = (const tube *)shape;
    bl_ray_square ray = square_across(self, x, v);
    if (!in_cylinder(self, x[0], ray.xx, BL_PLAINLY)) {
        return BL_OUTSIDE(error);
    }
    double to_wall = bl_leave_sphere(ray);
    double to_cap = time_to_end(self, x[0], v[0]);
    hit->distance = to_wall <= to_cap ? to_wall : to_cap;
    hit->facet = to_wall <= to_cap ? BL_WALL : cap_towards(v[0]);
    if (normal != NULL && !isinf(hit->distance)) {
        bl_along(shape->size, x, hit->distance, v, normal);
        cylinder_turn(shape->size, hit->facet, normal);
    }
    return BILLIARD_OK;
}

static billiard_status cylinder_normal(const bl_shape *shape, const double *x, size_t *facet,
                                       double *normal, void *scratch, billiard_error *error)
{
    (void)scratch, (void)error;
    const tube *self = (const tube *)shape;
    if (*facet == BILLIARD_NO_FACET) {
        double to_wall = self->radius * (1 - sqrt(square_from_axis(self, x)));
        *facet = to_wall <= self->half - fabs(x[0]) ? BL_WALL : cap_towards(x[0]);
    }
    memmove(normal, x, shape->size * sizeof *x);
    cylinder_turn(shape->size, *facet, normal);
    return BILLIARD_OK;
}

static bool in_capsule(const tube *self, double height, double across, double share)
{
    double past = past_wall(self, height);
    return bl_in_sphere(across + past * past * self->weight, share);
}

static billiard_status capsule_contains(const bl_shape *shape, const double *x, bool *inside,
                                        void *scratch, billiard_error *error)
{
    (void)scratch, (void)error;
    const tube *self = (const tube *)shape;
    *inside = in_capsule(self, x[0], square_from_axis(self, x), BL_FORGIVEN + self->noise);
    return BILLIARD_OK;
}

static billiard_status capsule_normal(const bl_shape *shape, const double *x, size_t *facet,
                                      double *normal, void *scratch, billiard_error *error)
{
    (void)scratch, (void)error;
    double past = past_wall((const tube *)shape, x[0]);
    if (*facet == BILLIARD_NO_FACET) {
        *facet = past == 0 ? BL_WALL : cap_towards(past);
    }
    memmove(normal, x, shape->size * sizeof *x);
    normal[0] = past;
    bl_turn_inward(shape->size, normal);
    return BILLIARD_OK;
}

/* Where a ray leaves through the cap on the side of `end`. It first moves up to the cap, since from
 * the far end of a long capsule the quadratic would lose all its digits. */
static double leave_cap(const tube *self, bl_ray_square across, double height, double rate,
                        double end)
{
    double start = (rate < 0) == (end < 0) ? time_to_end(self, height, rate) : 0;
    start = isinf(start) ? 0 : start;
    double past = start > 0 ? 0 : height - end;
    double xv = across.xv + start * across.vv;
    bl_ray_square ray = {across.xx + start * (across.xv + xv) + past * past * self->weight,
                         xv + past * rate * self->weight, across.vv + rate * rate * self->weight};
    return start + bl_leave_sphere(ray);
}

static billiard_status capsule_cast(const bl_shape *shape, const double *x, const double *v,
                                    billiard_hit *hit, double *normal, void *scratch,
                                    billiard_error *error)
{
    const tube *self = (const tube *)shape;
    bl_ray_square ray = square_across(self, x, v);
    if (!in_capsule(self, x[0], ray.xx, BL_PLAINLY + 2 * self->noise)) {
        return BL_OUTSIDE(error);
    }
    hit->distance = bl_leave_sphere(ray);
    hit->facet = BL_WALL;
    double side = isinf(hit->distance) ? v[0] : past_wall(self, x[0] + hit->distance * v[0]);
    if (side != 0) {
        hit->distance = leave_cap(self, ray, x[0], v[0], copysign(self->half, side));
        hit->facet = cap_towards(side);
    }
    if (normal == NULL || isinf(hit->distance)) {
        return BILLIARD_OK;
    }
    bl_along(shape->size, x, hit->distance, v, normal);
    return capsule_normal(shape, normal, &hit->facet, normal, scratch, error);
}

static bool list_tube(const tube *self, bool round_caps, const bl_wall_map *map)
{
    size_t n = self->shape.size;
    double scales[BL_PAD] = {round_caps / self->radius, 1 / self->radius, 1 / self->radius};
    bl_wall_map in_radii = bl_wall_map_then(map, &(bl_matrix){n, n, BL_PAD, true, scales}, NULL);
    return bl_add_wall(&in_radii, round_caps ? BL_CAPSULE_WALL : BL_OVAL_WALL,
                       round_caps * self->half / self->radius, BL_WALL);
}

static bool cylinder_walls(const bl_shape *shape, const bl_wall_map *map)
{
    return list_tube((const tube *)shape, false, map);
}

static bool capsule_walls(const bl_shape *shape, const bl_wall_map *map)
{
    return list_tube((const tube *)shape, true, map);
}

static const bl_oracles cylinder = {.contains = cylinder_contains,
                                    .cast = cylinder_cast,
                                    .normal = cylinder_normal,
                                    .list_walls = cylinder_walls};
static const bl_oracles capsule = {.contains = capsule_contains,
                                   .cast = capsule_cast,
                                   .normal = capsule_normal,
                                   .list_walls = capsule_walls};

static const bl_shape *tube_new(bl_pool *pool, const bl_oracles *kind, size_t n, double radius,
                                double half)
{
    tube self = {.shape = {kind, n, 0, 120 + 1.5 * (double)n},
                 .radius = radius,
                 .half = half,
                 .weight = 1 / (radius * radius),
                 .noise = BL_NOISE * (1 + half / radius)};
    return (const bl_shape *)BL_COPY(pool, tube, &self, 1);
}

bool bl_as_tube(const bl_shape *shape, bl_profile *profile, bool *round_caps)
{
    *round_caps = shape->oracles == &capsule;
    if (!*round_caps && shape->oracles != &cylinder) {
        return false;
    }
    const tube *self = (const tube *)shape;
    *profile = (bl_profile){{-self->half, self->half}, {self->radius, self->radius}};
    return true;
}

typedef struct arguments {
    const bl_oracles *kind;
    double radius, length;
} arguments;

static void measure(billiard_body *body, const arguments *given)
{
    size_t n = body->info.variables;
    double log_radius = log(given->radius);
    double disc = bl_log_ball_volume(n - 1) + (double)(n - 1) * log_radius;
    double ball = bl_log_ball_volume(n) + (double)n * log_radius;
    double core = disc + log(given->length);
    double wall = core + log((double)(n - 1)) - log_radius;
    if (given->kind == &cylinder) {
        bl_set_measures(body, core, bl_log_sum(wall, M_LN2 + disc));
    } else {
        bl_set_measures(body, bl_log_sum(core, ball),
                        bl_log_sum(wall, ball + log((double)n) - log_radius));
    }
}

static billiard_status build(billiard_body *body, const void *data, billiard_error *error)
{
    const arguments *given = data;
    bl_pool *pool = &body->pool;
    size_t n = body->info.variables;
    bool flat_caps = given->kind == &cylinder;
    const char *name = flat_caps ? "cylinder" : "capsule";
    double *origin;
    BL_REQUIRE(n >= 2, error, "a %s needs two or more variables", name);
    BL_TRY(bl_begin_solid(body, name, BL_TUBE_FACES, error));
    BL_TRY(bl_take_point(body, "centre", NULL, &origin, error));
    BL_TRY(bl_take_length(body, "radius", given->radius, error));
    BL_TRY(bl_take_length(body, "length", given->length, error));
    double half = given->length / 2;
    BL_TRY(bl_check_noise(flat_caps ? 0 : BL_NOISE * half / given->radius, error));
    body->shape = tube_new(pool, given->kind, n, given->radius, half);
    if (flat_caps) {
        bl_set_flat_caps(body, half);
    }
    bl_matrix axes = bl_matrix_scalar(pool, n, given->radius);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    /* A segment of this half-length has the variance of a coordinate of the unit disc. */
    double even = sqrt(3 / (double)(n + 1));
    axes.values[0] = half / even + (flat_caps ? 0 : given->radius);
    body->info.aspect_ratio = fmax(axes.values[0] / given->radius, given->radius / axes.values[0]);
    body->rounded = true;
    measure(body, given);
    const bl_shape *round = flat_caps ? tube_new(pool, &cylinder, n, 1, even)
                                      : bl_pull_back(pool, body->shape, origin, &axes, 0);
    return bl_set_region(body, origin, &axes, round, error);
}

billiard_status billiard_body_cylinder(billiard_body **body, size_t variables, double radius,
                                       double length, billiard_error *error)
{
    return bl_construct(body, variables, build, &(arguments){&cylinder, radius, length}, error);
}

billiard_status billiard_body_capsule(billiard_body **body, size_t variables, double radius,
                                      double length, billiard_error *error)
{
    return bl_construct(body, variables, build, &(arguments){&capsule, radius, length}, error);
}
