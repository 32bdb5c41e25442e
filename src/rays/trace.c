#include "rays/trace.h"
#include "body/tolerance.h"
#include "core/order.h"
#include "kernel/magnitudes.h"
#include <float.h>
#include <math.h>
#include <string.h>

/* A point outside a corner is moved over one face after another, this many at the most. */
#define MOST_PROJECTIONS 16

/* In a sharp corner the way in is longer than the error that led out, by up to this factor. */
#define CORNER_AMPLIFICATION 1000

billiard_status bl_take_vectors(bl_tracer *tracer, size_t count, double **vectors,
                                billiard_error *error)
{
    size_t length = count * tracer->body->info.variables;
    BL_REQUIRE(length <= tracer->spare_length, error,
               "with so many variables, this ray needs a workspace");
    *vectors = tracer->spare;
    tracer->spare += length;
    tracer->spare_length -= length;
    return BILLIARD_OK;
}

/* The rounding of x itself, and of the sum of numbers of the body's size that gave it. The centre
 * of an unbounded body can be anywhere, and says nothing of that. */
static double coordinate_error(const billiard_body *body, const double *x, size_t j)
{
    double way = body->defect.status == BILLIARD_OK ? fabs(x[j] - body->info.interior_point[j]) : 0;
    return 2 * FLT_EPSILON * (fabs(x[j]) + way);
}

double bl_single_precision(const bl_tracer *tracer, const double *x, const double *normal)
{
    double sum = tracer->blur;
    for (size_t j = 0; j < tracer->body->info.variables; j++) {
        sum += fabs(normal[j]) * coordinate_error(tracer->body, x, j);
    }
    return sum;
}

static bool is_small_move(const bl_tracer *tracer, const double *x, const double *moved)
{
    double change = 0;
    double allowed = 0;
    for (size_t j = 0; j < tracer->body->info.variables; j++) {
        change = bl_larger(change, fabs(moved[j] - x[j]));
        allowed = bl_larger(allowed, coordinate_error(tracer->body, x, j) + tracer->blur);
    }
    return change <= CORNER_AMPLIFICATION * allowed;
}

/* Leaves the direction from the centre to x in `offset`. */
static bool is_near_hull(const bl_tracer *tracer, const double *x, double *offset)
{
    const billiard_body *body = tracer->body;
    size_t n = body->info.variables;
    for (size_t j = 0; j < n; j++) {
        offset[j] = coordinate_error(body, x, j);
    }
    double allowed = bl_length(n, offset) + tracer->blur;
    bl_along(n, x, -1, body->info.interior_point, offset);
    double way = bl_normalise(n, offset);
    return way <= allowed ||
           bl_directions_hold(&body->directions, offset, bl_larger(allowed / way, FLT_EPSILON));
}

bool bl_move_to_hull(bl_tracer *tracer, const double *x, double *moved)
{
    const bl_shape *shape = tracer->body->shape;
    bool flat = tracer->body->info.dimension < shape->size;
    if (flat && !is_near_hull(tracer, x, moved)) {
        return false;
    }
    memcpy(moved, x, shape->size * sizeof *x);
    if (flat && shape->oracles->snap != NULL) {
        shape->oracles->snap(shape, BILLIARD_NO_FACET, moved, tracer->scratch);
        for (size_t j = 0; j < shape->size; j++) {
            tracer->blur += fabs(moved[j] - x[j]);
        }
    }
    return true;
}

billiard_status bl_cast_from_centre(const bl_tracer *tracer, const double *x, bl_radial_hit *found,
                                    billiard_error *error)
{
    const bl_shape *shape = tracer->body->shape;
    const double *centre = tracer->body->info.interior_point;
    billiard_hit hit = {.distance = INFINITY, .facet = BILLIARD_NO_FACET};
    bl_along(shape->size, x, -1, centre, found->direction);
    found->distance = bl_normalise(shape->size, found->direction);
    if (found->distance > 0 && tracer->body->info.dimension > 0) {
        BL_TRY(shape->oracles->cast(shape, centre, found->direction, &hit, found->normal,
                                    tracer->scratch, error));
    }
    found->reach = hit.distance;
    found->facet = hit.facet;
    return BILLIARD_OK;
}

/* Moves `start`, a copy of x on the hull, into the body, unless x is further out than single
 * precision explains. It goes along normals, since towards the centre it would slide far in a thin
 * body. */
static billiard_status pull_inside(bl_tracer tracer, const double *x, double *start, bool *pulled,
                                   billiard_error *error)
{
    size_t n = tracer.body->info.variables;
    bl_radial_hit radial;
    BL_TRY(bl_take_vectors(&tracer, 2, &radial.direction, error));
    radial.normal = radial.direction + n;
    for (size_t moves = 0; moves <= MOST_PROJECTIONS; moves++) {
        BL_TRY(bl_cast_from_centre(&tracer, start, &radial, error));
        double excess = radial.distance - radial.reach;
        if (excess <= 0) {
            break;
        }
        double gap = -excess * bl_dot(n, radial.normal, radial.direction);
        if (gap > bl_single_precision(&tracer, x, radial.normal)) {
            return BILLIARD_OK;
        }
        if (moves < MOST_PROJECTIONS && excess > BL_FORGIVEN * radial.reach) {
            bl_along(n, start, gap, radial.normal, start);
        } else {
            bl_along(n, start, -excess, radial.direction, start);
            break;
        }
    }
    *pulled = is_small_move(&tracer, x, start);
    return BILLIARD_OK;
}

void bl_finish_hit(const bl_tracer *tracer, size_t facet, double *point)
{
    const bl_shape *shape = tracer->body->shape;
    if (shape->oracles->snap != NULL) {
        shape->oracles->snap(shape, facet, point, tracer->scratch);
    }
    bl_settle_point(tracer->body, facet, point);
}

static billiard_status cast_and_land(const bl_tracer *tracer, const double *x, const double *v,
                                     bl_ray_result *result, billiard_error *error)
{
    const bl_shape *shape = tracer->body->shape;
    billiard_hit *hit = &result->hit;
    BL_TRY(shape->oracles->cast(shape, x, v, hit, result->normal, tracer->scratch, error));
    if (isinf(hit->distance)) {
        hit->facet = BILLIARD_NO_FACET;
    } else if (result->point != NULL) {
        bl_along(shape->size, x, hit->distance, v, result->point);
        bl_leave_corner(tracer->body, hit->distance, v, result->point);
        bl_finish_hit(tracer, hit->facet, result->point);
    }
    return BILLIARD_OK;
}

/* `refusal` is the shape's own account of why x is outside. */
__attribute__((noinline)) static billiard_status
cast_from_just_outside(bl_tracer tracer, const double *x, const double *v, bl_ray_result *result,
                       const billiard_error *refusal, billiard_error *error)
{
    double *start;
    bool pulled = false;
    if (bl_take_vectors(&tracer, 1, &start, NULL) != BILLIARD_OK ||
        tracer.spare_length < 2 * tracer.body->info.variables) {
        return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE,
                       "%s; with so many variables, forgiving single precision needs a workspace",
                       refusal->message);
    }
    if (bl_move_to_hull(&tracer, x, start)) {
        BL_TRY(pull_inside(tracer, x, start, &pulled, error));
    }
    return pulled ? cast_and_land(&tracer, start, v, result, error)
                  : BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "%s", refusal->message);
}

billiard_status bl_trace_exit(bl_tracer tracer, const double *x, const double *v,
                              bl_ray_result *result, billiard_error *error)
{
    const bl_shape *shape = tracer.body->shape;
    result->hit = (billiard_hit){0};
    if (shape->oracles->leave != NULL && !bl_any_reaches(shape->size, x, BL_ORDINARY_POINT) &&
        shape->oracles->leave(shape, x, v, &result->hit, result->point, result->normal)) {
        return BILLIARD_OK;
    }
    billiard_error cause;
    billiard_status status = cast_and_land(&tracer, x, v, result, &cause);
    if (status == BILLIARD_ERROR_OUTSIDE) {
        return cast_from_just_outside(tracer, x, v, result, &cause, error);
    }
    return status == BILLIARD_OK ? status : BL_FAIL(error, status, "%s", cause.message);
}
