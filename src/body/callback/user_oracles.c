/* A body given by the user's three oracles. */
#include "body/callback/black_box.h"
#include "core/hash.h"
#include <math.h>
#include <string.h>

typedef struct by_callbacks {
    bl_black_box black_box;
    billiard_callbacks user;
} by_callbacks;

static billiard_status holds(const bl_black_box *black_box, const double *x, bool *inside,
                             billiard_error *error)
{
    const billiard_callbacks *user = &((const by_callbacks *)black_box)->user;
    return bl_ask_contains(user->contains, user->data, x, inside, error);
}

/* The normal at x, which is not `room->vector`. */
static billiard_status ask_normal(const by_callbacks *self, const double *x, size_t facet,
                                  double *normal, const bl_black_box_room *room,
                                  billiard_error *error)
{
    size_t n = self->black_box.shape.size;
    bl_along(n, self->black_box.fit.centre, -1, x, room->vector);
    memset(normal, 0, n * sizeof *normal);
    int code = self->user.normal(self->user.data, x, facet, normal);
    if (code != 0) {
        return BL_CALLBACK_FAILED(error, "normal", code);
    }
    if (bl_check_finite("normal", normal, n, NULL) != BILLIARD_OK || bl_normalise(n, normal) == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                       "the normal callback gave a normal that is zero, infinite or NaN");
    }
    if (bl_dot(n, normal, room->vector) < 0) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                       "the normal callback contradicts convexity, or its normal points outwards: "
                       "an inner point is behind it");
    }
    return BILLIARD_OK;
}

/* A negative distance is a rounding error, and so 0, only from the boundary. */
static billiard_status check_backwards(const by_callbacks *self, const double *x, double distance,
                                       void *scratch, billiard_error *error)
{
    bool inside;
    double share = BL_PLAINLY + 4 * bl_black_box_noise(&self->black_box, x);
    BL_TRY(bl_black_box_holds_scaled(&self->black_box, x, 1 + share, &inside, scratch, error));
    if (inside) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                       "the intersect callback gave the negative distance %g from an inner point",
                       distance);
    }
    return BILLIARD_OK;
}

static billiard_status ask_hit(const by_callbacks *self, const double *x, const double *unit,
                               billiard_hit *hit, void *scratch, billiard_error *error)
{
    *hit = (billiard_hit){.distance = NAN};
    int code = self->user.intersect(self->user.data, x, unit, &hit->distance, &hit->facet);
    if (code != 0) {
        return BL_CALLBACK_FAILED(error, "intersect", code);
    }
    if (isnan(hit->distance)) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the intersect callback gave NaN");
    }
    if (hit->distance > BL_LARGEST) {
        return BL_ENDLESS(error);
    }
    if (hit->facet >= self->user.facets) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                       "the intersect callback gave facet %zu, but the numbers are below %zu",
                       hit->facet, self->user.facets);
    }
    if (hit->distance < 0) {
        BL_TRY(check_backwards(self, x, hit->distance, scratch, error));
        hit->distance = 0;
    }
    return BILLIARD_OK;
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    const by_callbacks *self = (const by_callbacks *)shape;
    bl_black_box_room room = bl_black_box_room_in(&self->black_box, scratch);
    BL_TRY(bl_black_box_check_origin(&self->black_box, x, scratch, error));
    memcpy(room.vector, v, shape->size * sizeof *v);
    double length = bl_normalise(shape->size, room.vector);
    BL_TRY(ask_hit(self, x, room.vector, hit, scratch, error));
    if (normal != NULL) {
        bl_along(shape->size, x, hit->distance, room.vector, room.point);
        BL_TRY(ask_normal(self, room.point, hit->facet, normal, &room, error));
    }
    hit->distance /= length;
    return BILLIARD_OK;
}

/* The nearest face is the one that a ray from the centre through x meets. */
static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    const by_callbacks *self = (const by_callbacks *)shape;
    bl_black_box_room room = bl_black_box_room_in(&self->black_box, scratch);
    if (*facet == BILLIARD_NO_FACET) {
        const double *centre = self->black_box.fit.centre;
        billiard_hit hit = {0};
        bl_along(shape->size, x, -1, centre, room.vector);
        if (self->user.facets > 1 && bl_normalise(shape->size, room.vector) > 0) {
            BL_TRY(ask_hit(self, centre, room.vector, &hit, scratch, error));
        }
        *facet = hit.facet;
    }
    memcpy(room.point, x, shape->size * sizeof *x);
    return ask_normal(self, room.point, *facet, normal, &room, error);
}

static const bl_oracles oracles = {
    .contains = bl_black_box_contains, .cast = cast, .normal = normal_at};

static billiard_status build(billiard_body *body, const void *data, billiard_error *error)
{
    by_callbacks self = {.user = *(const billiard_callbacks *)data};
    size_t n = body->info.variables;
    BL_REQUIRE(self.user.contains != NULL && self.user.intersect != NULL &&
                   self.user.normal != NULL,
               error, "one of the callbacks contains, intersect and normal is NULL");
    self.user.facets += self.user.facets == 0;
    BL_TRY(bl_check_count("facets", self.user.facets, BILLIARD_MAX_ROWS, error));
    BL_TRY(bl_begin_solid(body, "callbacks", self.user.facets, error));
    BL_TRY(bl_take_point(body, "inner_point", self.user.inner_point, &self.black_box.fit.centre,
                         error));
    body->fingerprint = bl_hash_word(body->fingerprint, self.user.facets);
    self.black_box.shape = bl_black_box_shape(&oracles, n, 400 + 20 * (double)n);
    self.black_box.holds = holds;
    return bl_black_box_complete(body, &self.black_box, sizeof self, false, error);
}

billiard_status billiard_body_callbacks(billiard_body **body, const billiard_callbacks *callbacks,
                                        billiard_error *error)
{
    billiard_callbacks user;
    BL_GIVEN(body, error);
    *body = NULL;
    BL_GIVEN(callbacks, error);
    BL_TRY(bl_read_sized("callbacks", callbacks, &user, sizeof user, error));
    return bl_construct(body, user.variables, build, &user, error);
}
