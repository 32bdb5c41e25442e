#include "body/callback/black_box.h"
#include <math.h>
#include <string.h>

/* Fitting axes for numerical normals takes as many normals as there are variables, many times. */
#define MOST_FITTED 200

/* A hit carries the rounding errors of the far end of its chord, and the body's length is unknown.
 * This covers one that is a million times its width. */
#define FORGIVEN 1e-8

double bl_black_box_size(const bl_black_box *self, const double *v)
{
    double size = 0;
    for (size_t i = 0; i < self->shape.size; i++) {
        size += fabs(v[i]) * self->weights[i];
    }
    return size;
}

double bl_black_box_noise(const bl_black_box *self, const double *x)
{
    /* The cap keeps the tolerance from drawing in points that are merely far away. */
    double noise = BL_NOISE * (1 + bl_black_box_size(self, x));
    return noise < 0.02 ? noise : 0.02;
}

billiard_status bl_black_box_holds_scaled(const bl_black_box *self, const double *x, double factor,
                                          bool *inside, void *scratch, billiard_error *error)
{
    size_t n = self->shape.size;
    double *trial = bl_black_box_room_in(self, scratch).trial;
    bl_along(n, x, -1, self->fit.centre, trial);
    bl_along(n, self->fit.centre, factor, trial, trial);
    return self->holds(self, trial, inside, error);
}

billiard_status bl_black_box_contains(const bl_shape *shape, const double *x, bool *inside,
                                      void *scratch, billiard_error *error)
{
    const bl_black_box *self = (const bl_black_box *)shape;
    double share = self->forgiven + 2 * bl_black_box_noise(self, x);
    return bl_black_box_holds_scaled(self, x, 1 - share, inside, scratch, error);
}

billiard_status bl_black_box_check_origin(const bl_black_box *self, const double *x, void *scratch,
                                          billiard_error *error)
{
    bool inside;
    double share = BL_PLAINLY + 4 * bl_black_box_noise(self, x);
    BL_TRY(bl_black_box_holds_scaled(self, x, 1 - share, &inside, scratch, error));
    if (!inside && self->walked) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                       "the callback contradicts convexity: a point on a chord is outside");
    }
    return inside ? BILLIARD_OK : BL_OUTSIDE(error);
}

/* Probing the body along the coordinates, to centre it and learn its scale. */
typedef struct prober {
    bl_black_box *self;
    double *direction, *point;
    void *scratch;
} prober;

/* The way from the centre to the boundary along coordinate i, forwards or backwards. */
static billiard_status reach(const prober *probe, size_t i, double sign, double *distance,
                             billiard_error *error)
{
    const bl_shape *shape = &probe->self->shape;
    const double *centre = probe->self->fit.centre;
    billiard_hit hit;
    probe->direction[i] = sign;
    BL_TRY(
        shape->oracles->cast(shape, centre, probe->direction, &hit, NULL, probe->scratch, error));
    bl_along(shape->size, centre, hit.distance, probe->direction, probe->point);
    probe->direction[i] = 0;
    *distance = hit.distance;
    if (hit.distance <= BL_NOISE * fabs(centre[i]) || hit.distance < BL_SMALLEST) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE,
                       "the inner point is on the boundary, not strictly inside");
    }
    return BILLIARD_OK;
}

/* Refuses a hit, just made by reach(), that membership does not bear out. */
static billiard_status confirm_hit(const prober *probe, size_t i, billiard_error *error)
{
    bool before;
    bool after;
    double share = 1e-3 + 4 * bl_black_box_noise(probe->self, probe->point);
    BL_TRY(bl_black_box_holds_scaled(probe->self, probe->point, 1 - share, &before, probe->scratch,
                                     error));
    BL_TRY(bl_black_box_holds_scaled(probe->self, probe->point, 1 + share, &after, probe->scratch,
                                     error));
    if (!before || after) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                       "the callback contradicts convexity or itself: along x%zu, a point just %s",
                       i + 1, after ? "past the boundary is inside" : "short of it is outside");
    }
    return BILLIARD_OK;
}

static billiard_status set_weights(const prober *probe, bool confirm, billiard_error *error)
{
    for (size_t i = 0; i < probe->self->shape.size; i++) {
        double way[2];
        for (size_t side = 0; side < 2; side++) {
            BL_TRY(reach(probe, i, side == 0 ? 1 : -1, &way[side], error));
            BL_TRY(confirm ? confirm_hit(probe, i, error) : BILLIARD_OK);
        }
        probe->self->weights[i] = 1 / fmin(way[0], way[1]);
    }
    return BILLIARD_OK;
}

static billiard_status fit_axes(bl_pool *pool, bl_black_box *self, bool dense,
                                billiard_error *error)
{
    size_t n = self->shape.size;
    bl_matrix *axes = &self->fit.axes;
    bl_matrix *duals = &self->fit.duals;
    *axes = dense ? bl_matrix_zeros(pool, n, n) : bl_matrix_scalar(pool, n, 1);
    *duals = bl_matrix_copy(pool, axes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < n; i++) {
        size_t place = dense ? i * axes->stride + i : i;
        axes->values[place] = 1 / self->weights[i];
        duals->values[place] = self->weights[i];
    }
    billiard_status status = bl_fit_axes(&self->fit, &self->shape, error);
    return status == BILLIARD_ERROR_UNBOUNDED ? BL_ENDLESS(error) : status;
}

static billiard_status probe_body(bl_pool *pool, const prober *probe, bool numerical,
                                  billiard_error *error)
{
    bl_black_box *self = probe->self;
    bool inside;
    BL_TRY(self->holds(self, self->fit.centre, &inside, error));
    if (!inside) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "the inner point is outside the body");
    }
    BL_TRY(set_weights(probe, false, error));
    BL_TRY(fit_axes(pool, self, false, error));
    if (numerical && self->shape.size <= MOST_FITTED) {
        BL_TRY(set_weights(probe, false, error));
        BL_TRY(fit_axes(pool, self, true, error));
    }
    BL_TRY(set_weights(probe, true, error));
    return bl_check_noise(bl_black_box_noise(self, self->fit.centre), error);
}

billiard_status bl_black_box_complete(billiard_body *body, const bl_black_box *kind, size_t bytes,
                                      bool numerical, billiard_error *error)
{
    bl_pool *pool = &body->pool;
    size_t n = kind->shape.size;
    prober probe = {bl_pool_copy(pool, kind, 1, bytes), BL_NEW(pool, double, n),
                    BL_NEW(pool, double, n), bl_pool_take(pool, kind->shape.scratch_bytes, 1)};
    double *weights = BL_NEW(pool, double, n);
    bl_matrix axes = bl_matrix_scalar(pool, n, 1);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_black_box *walked = probe.self;
    walked->weights = weights;
    walked->forgiven = FORGIVEN;
    walked->walked = true;
    BL_TRY(probe_body(pool, &probe, numerical, error));
    bl_black_box *asked = bl_pool_copy(pool, walked, 1, bytes);
    if (asked == NULL) {
        return BL_NO_MEMORY(error);
    }
    asked->walked = false;
    body->shape = &asked->shape;
    for (size_t i = 0; i < n; i++) {
        axes.values[i] = 1 / weights[i];
    }
    const double *centre = walked->fit.centre;
    return bl_set_region(body, centre, &axes, bl_pull_back(pool, &walked->shape, centre, &axes, 0),
                         error);
}
