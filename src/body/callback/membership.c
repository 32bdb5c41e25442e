/* A body known only by membership. */
#include "body/basic/sphere.h"
#include "body/callback/black_box.h"
#include <billiard/shapes.h>
#include <math.h>

#define MOST_HALVINGS 400 /* Enough to come down from the largest size to the smallest. */

typedef struct membership {
    bl_black_box black_box;
    billiard_contains_fn contains;
    void *data;
    const double *inner_point;
    double outer_radius;
} membership;

static billiard_status holds(const bl_black_box *black_box, const double *x, bool *inside,
                             billiard_error *error)
{
    const membership *self = (const membership *)black_box;
    return bl_ask_contains(self->contains, self->data, x, inside, error);
}

static billiard_status holds_along(const membership *self, const double *x, double t,
                                   const double *v, double *point, bool *inside,
                                   billiard_error *error)
{
    bl_along(self->black_box.shape.size, x, t, v, point);
    return holds(&self->black_box, point, inside, error);
}

/* A distance at which the ray has left the outer ball, and so the body. */
static billiard_status find_beyond(const membership *self, const double *x, const double *v,
                                   const bl_black_box_room *room, double *beyond,
                                   billiard_error *error)
{
    size_t n = self->black_box.shape.size;
    double radius = 1.05 * self->outer_radius;
    double weight = 1 / (radius * radius);
    bl_along(n, x, -1, self->inner_point, room->vector);
    bl_ray_square ray = bl_square_ray(n, room->vector, v);
    *beyond = bl_leave_sphere((bl_ray_square){ray.xx * weight, ray.xv * weight, ray.vv * weight});
    bool inside = ray.xx * weight >= 1;
    if (!inside && !isinf(*beyond)) {
        BL_TRY(holds_along(self, x, *beyond, v, room->point, &inside, error));
    }
    if (inside) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                       "the callback accepts a point beyond the outer radius of %g: the body is "
                       "larger than that, or unbounded",
                       self->outer_radius);
    }
    return BILLIARD_OK;
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    const membership *self = (const membership *)shape;
    bl_black_box_room room = bl_black_box_room_in(&self->black_box, scratch);
    double low = 0;
    double high;
    BL_TRY(bl_black_box_check_origin(&self->black_box, x, scratch, error));
    BL_TRY(find_beyond(self, x, v, &room, &high, error));
    if (isinf(high)) {
        *hit = (billiard_hit){.distance = INFINITY, .facet = BILLIARD_NO_FACET};
        return BILLIARD_OK;
    }
    double noise = bl_black_box_noise(&self->black_box, x);
    double speed = bl_black_box_size(&self->black_box, v);
    bool inside;
    for (int i = 0; i < MOST_HALVINGS && high - low > 1e-13 * high; i++) {
        if (speed > 0 && (high - low) * speed < noise) {
            break;
        }
        double middle = (low + high) / 2;
        BL_TRY(holds_along(self, x, middle, v, room.point, &inside, error));
        *(inside ? &low : &high) = middle;
    }
    *hit = (billiard_hit){.distance = low};
    bl_along(shape->size, x, low, v, room.point);
    BL_TRY(bl_black_box_holds_scaled(&self->black_box, room.point, 0.5, &inside, scratch, error));
    if (!inside) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                       "the callback contradicts convexity: it refuses the midpoint of two points "
                       "that it accepts");
    }
    return normal != NULL
               ? bl_numerical_normal(&self->black_box, room.point, normal, scratch, error)
               : BILLIARD_OK;
}

static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    *facet = 0;
    return bl_numerical_normal((const bl_black_box *)shape, x, normal, scratch, error);
}

static const bl_oracles oracles = {
    .contains = bl_black_box_contains, .cast = cast, .normal = normal_at};

static billiard_status build(billiard_body *body, const void *data, billiard_error *error)
{
    membership self = *(const membership *)data;
    size_t n = body->info.variables;
    BL_REQUIRE(self.contains != NULL, error, "contains is NULL");
    BL_TRY(bl_begin_solid(body, "membership", 1, error));
    BL_TRY(bl_take_point(body, "inner_point", self.inner_point, &self.black_box.fit.centre, error));
    BL_TRY(bl_take_length(body, "outer_radius", self.outer_radius, error));
    self.inner_point = BL_COPY(&body->pool, double, self.black_box.fit.centre, n);
    double calls = 50 + 27 * (double)n;
    self.black_box.shape = bl_black_box_shape(&oracles, n, calls * (50 + 3 * (double)n));
    self.black_box.holds = holds;
    return bl_black_box_complete(body, &self.black_box, sizeof self, true, error);
}

billiard_status billiard_body_membership(billiard_body **body, size_t variables,
                                         billiard_contains_fn contains, void *data,
                                         const double *inner_point, double outer_radius,
                                         billiard_error *error)
{
    membership given = {.contains = contains,
                        .data = data,
                        .inner_point = inner_point,
                        .outer_radius = outer_radius};
    return bl_construct(body, variables, build, &given, error);
}
