#include "body/callback/sublevel.h"
#include "body/formulas.h"
#include "core/hash.h"
#include <math.h>
#include <string.h>

#define MOST_STEPS 1000 /* Enough to cross the whole range of sizes and then bisect. */
#define STEEP 1e100     /* Past this a value or a gradient says nothing but on which side it is. */

/* The function, less the level, at one place on a ray. */
typedef struct sample {
    double t, excess;
    double slope;  /* Along the ray. */
    double radial; /* Along the way from the centre. */
    bool smooth;   /* The excess and the gradient are moderate, and the last two are set. */
} sample;

static billiard_status ask(const bl_sublevel *self, const double *x, double *excess,
                           double *gradient, billiard_error *error)
{
    double value = NAN;
    int code = self->function(self->data, x, &value, gradient);
    if (code != 0) {
        return BL_CALLBACK_FAILED(error, "function", code);
    }
    if (isnan(value) || value < -STEEP) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the function callback gave %s",
                       isnan(value) ? "NaN" : "a value below -1e100");
    }
    *excess = value > STEEP ? INFINITY : value - self->level;
    return BILLIARD_OK;
}

static billiard_status holds(const bl_black_box *black_box, const double *x, bool *inside,
                             billiard_error *error)
{
    double excess;
    BL_TRY(ask((const bl_sublevel *)black_box, x, &excess, NULL, error));
    *inside = excess <= 0;
    return BILLIARD_OK;
}

/* Samples the function at `room->point`, and leaves the gradient in `room->vector`. */
static billiard_status take_sample(const bl_sublevel *self, const bl_black_box_room *room,
                                   sample *here, billiard_error *error)
{
    size_t n = self->black_box.shape.size;
    BL_TRY(ask(self, room->point, &here->excess, room->vector, error));
    here->smooth = !isinf(here->excess);
    for (size_t i = 0; !self->ours && here->smooth && i < n; i++) {
        if (isnan(room->vector[i])) {
            return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                           "the function callback gave NaN in its gradient");
        }
        here->smooth = fabs(room->vector[i]) <= STEEP;
    }
    if (here->smooth) {
        bl_along(n, room->point, -1, self->black_box.fit.centre, room->trial);
        here->radial = bl_dot(n, room->vector, room->trial);
    }
    return BILLIARD_OK;
}

/* How far the sample `other` is above the tangent at `here`; never negative for a convex function.
 */
static double rise_to(const sample *here, const sample *other)
{
    return other->excess - here->excess - here->slope * (other->t - here->t);
}

static billiard_status check_convex(const bl_sublevel *self, const sample *here, const sample *last,
                                    double noise, billiard_error *error)
{
    double size = self->depth + fabs(here->excess) + fabs(last->excess) + fabs(here->radial) +
                  fabs(last->radial);
    double slack = (1e-3 + 4 * noise) * size + 1e-12 * fabs(self->level);
    if (rise_to(here, last) < -slack || rise_to(last, here) < -slack) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                       "the function callback contradicts convexity, or its gradient is wrong: a "
                       "value lies below a tangent");
    }
    return BILLIARD_OK;
}

/* The step to the last root of the parabola through both samples with the slope at `here`, or
 * INFINITY. It is exact for a quadratic, and for two samples on one linear piece. */
static double model_step(const sample *here, const sample *last)
{
    /* In units of the span between the samples and of the largest term, nothing overflows. */
    double span = fabs(last->t - here->t);
    double rise = last->smooth ? fmax(rise_to(here, last), 0) : 0;
    double size = rise + fabs(here->slope * span) + fabs(here->excess);
    if (size < DBL_MIN) {
        return INFINITY;
    }
    double a = rise / size;
    double b = here->slope * span / size / 2;
    double c = here->excess / size;
    double root = sqrt(fmax(b * b - a * c, 0));
    double above = b > 0 ? -c : root - b;
    double below = b > 0 ? root + b : a;
    return below > 1e-30 ? span * (above / below) : INFINITY;
}

/* The search for the last root along a ray. */
typedef struct search {
    double low, high;    /* Short of the exit, and past it or INFINITY. */
    double first;        /* The place to try first. */
    double step, before; /* The lengths of the last two steps. */
    sample here, last;
} search;

/* The model's root, unless that leaves the bracket or is slow to close it. */
static double next_place(search *state)
{
    double t = state->here.t;
    if (t == 0) {
        return state->first;
    }
    double next = state->here.smooth ? t + model_step(&state->here, &state->last) : INFINITY;
    bool slow = fabs(next - t) > state->before / 2;
    if (isinf(state->high)) {
        next = slow && next < 2 * t ? t + 2 * state->step : fmin(next, 16 * t);
    } else if (slow || next <= state->low || next >= state->high) {
        next = state->low > 0 ? (state->low + state->high) / 2 : state->high / 4;
    }
    state->before = state->step;
    state->step = fabs(next - t);
    return next;
}

static billiard_status visit(const bl_sublevel *self, const double *x, const double *v, double t,
                             search *state, const bl_black_box_room *room, billiard_error *error)
{
    size_t n = self->black_box.shape.size;
    state->last = state->here;
    state->here = (sample){.t = t};
    bl_along(n, x, t, v, room->point);
    BL_TRY(take_sample(self, room, &state->here, error));
    state->here.slope = state->here.smooth ? bl_dot(n, room->vector, v) : 0;
    if (t > 0) { /* Where the function still falls, the ray has yet to enter. */
        *(state->here.excess <= 0 || state->here.slope < 0 ? &state->low : &state->high) = t;
    }
    return BILLIARD_OK;
}

/* Finds the distance. If `on_level`, the gradient there is in the room. */
static billiard_status find_exit(const bl_sublevel *self, const double *x, const double *v,
                                 double *distance, bool *on_level, void *scratch,
                                 billiard_error *error)
{
    size_t n = self->black_box.shape.size;
    bl_black_box_room room = bl_black_box_room_in(&self->black_box, scratch);
    double noise = bl_black_box_noise(&self->black_box, x);
    double speed = bl_black_box_size(&self->black_box, v);
    double length = bl_length(n, v);
    search state = {.high = INFINITY, .step = INFINITY, .before = INFINITY};
    state.first = speed > 0 ? sqrt((double)n) / speed : 1 / length;
    const sample *here = &state.here;
    BL_TRY(visit(self, x, v, 0, &state, &room, error));
    BL_TRY(here->excess > 0 ? bl_black_box_check_origin(&self->black_box, x, scratch, error)
                            : BILLIARD_OK);
    for (int i = 0; i < MOST_STEPS && state.low * length < BL_LARGEST; i++) {
        double gap = here->t > 0 ? fabs(here->excess) : -here->excess;
        *on_level = here->smooth && here->slope > 0 && gap <= (1e-13 + noise) * here->radial;
        if (*on_level) {
            bool polish = fabs(here->excess) < 1e-3 * here->t * here->slope;
            *distance = here->t - (polish ? here->excess / here->slope : 0);
            return BILLIARD_OK;
        }
        double width = state.high - state.low;
        if (!isinf(width) && (width < 1e-14 * state.high || width * length < 1 / STEEP ||
                              (speed > 0 && width * speed < noise))) {
            *distance = state.low;
            return BILLIARD_OK;
        }
        BL_TRY(visit(self, x, v, next_place(&state), &state, &room, error));
        if (!self->ours && here->smooth && state.last.smooth) {
            BL_TRY(check_convex(self, here, &state.last, noise, error));
        }
    }
    return BL_ENDLESS(error);
}

static void normal_from_gradient(size_t n, const double *gradient, double *normal)
{
    memcpy(normal, gradient, n * sizeof *normal);
    bl_turn_inward(n, normal);
}

/* Where the function's domain ends below the level, its gradient is no normal. */
static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    const bl_sublevel *self = (const bl_sublevel *)shape;
    bl_black_box_room room = bl_black_box_room_in(&self->black_box, scratch);
    sample here = {0};
    *facet = 0;
    memmove(room.point, x, shape->size * sizeof *x);
    BL_TRY(take_sample(self, &room, &here, error));
    double share = BL_FORGIVEN + 4 * bl_black_box_noise(&self->black_box, x);
    if (self->ours || (here.smooth && here.radial > 0 &&
                       -here.excess <= share * here.radial + 1e-12 * fabs(self->level))) {
        normal_from_gradient(shape->size, room.vector, normal);
        return BILLIARD_OK;
    }
    return bl_numerical_normal(&self->black_box, room.point, normal, scratch, error);
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    const bl_sublevel *self = (const bl_sublevel *)shape;
    bl_black_box_room room = bl_black_box_room_in(&self->black_box, scratch);
    bool on_level = false;
    *hit = (billiard_hit){0};
    BL_TRY(find_exit(self, x, v, &hit->distance, &on_level, scratch, error));
    if (normal == NULL) {
        return BILLIARD_OK;
    }
    if (on_level) {
        normal_from_gradient(shape->size, room.vector, normal);
        return BILLIARD_OK;
    }
    bl_along(shape->size, x, hit->distance, v, room.point);
    return normal_at(shape, room.point, &hit->facet, normal, scratch, error);
}

static const bl_oracles oracles = {
    .contains = bl_black_box_contains, .cast = cast, .normal = normal_at};

void bl_sublevel_init(bl_sublevel *self, size_t n, double cycles)
{
    self->black_box.shape = bl_black_box_shape(&oracles, n, 7 * (150 + 2 * (double)n + cycles));
    self->black_box.holds = holds;
}

typedef struct arguments {
    bl_sublevel sublevel;
    const double *inner_point;
} arguments;

static billiard_status build(billiard_body *body, const void *data, billiard_error *error)
{
    const arguments *given = data;
    bl_sublevel self = given->sublevel;
    size_t n = body->info.variables;
    double **centre = &self.black_box.fit.centre;
    double excess;
    BL_REQUIRE(self.function != NULL, error, "function is NULL");
    BL_REQUIRE(fabs(self.level) <= BL_LARGEST, error, "level must be from %g to %g, not %g",
               -BL_LARGEST, BL_LARGEST, self.level);
    BL_TRY(bl_begin_solid(body, "sublevel", 1, error));
    BL_TRY(bl_take_point(body, "inner_point", given->inner_point, centre, error));
    BL_TRY(ask(&self, *centre, &excess, NULL, error));
    if (excess >= 0) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE,
                       "the function is not below the level at the inner point");
    }
    self.depth = -excess;
    body->fingerprint = bl_hash_doubles(body->fingerprint, &self.level, 1);
    bl_sublevel_init(&self, n, 10 * (double)n);
    return bl_black_box_complete(body, &self.black_box, sizeof self, true, error);
}

billiard_status billiard_body_sublevel(billiard_body **body, size_t variables,
                                       billiard_gradient_fn function, void *data, double level,
                                       const double *inner_point, billiard_error *error)
{
    arguments given = {{.function = function, .data = data, .level = level}, inner_point};
    return bl_construct(body, variables, build, &given, error);
}
