/* Rays from outside. Any convex body gives its entry by casts from its centre: the line to the
 * ray's present point leaves through a tangent plane, which the ray must cross before it can enter.
 * That is Newton's method on the body's gauge, and ends exactly on a polytope. */
#include "body/tolerance.h"
#include "rays/trace.h"
#include <math.h>
#include <string.h>

/* A ray that only touches the body halves its distance with each step. */
#define MOST_STEPS 100

/* Shares of the way from the centre: on the boundary, and as near as the noisiest body allows. */
#define ARRIVED 1e-14
#define NEARLY 0.02

/* A ray that has not entered after so long never does. */
#define TOO_FAR 1e90

/* However coarse its coordinates, a point this share of the way to the centre is not on a face. */
#define PLAINLY_INSIDE 1e-2

static const billiard_hit miss = {.distance = INFINITY, .facet = BILLIARD_NO_FACET};

/* Moves `point` from the ray's origin to its entry. */
static billiard_status approach(const bl_tracer *tracer, double *point, const double *v,
                                bl_radial_hit *radial, billiard_hit *entry, billiard_error *error)
{
    size_t n = tracer->body->info.variables;
    double speed = bl_length(n, v);
    double time = 0;
    double before = INFINITY;
    *entry = miss;
    for (size_t step = 0; step < MOST_STEPS; step++) {
        BL_TRY(bl_cast_from_centre(tracer, point, radial, error));
        double excess = radial->distance - radial->reach;
        if (step == 0 && excess <= ARRIVED * radial->distance) {
            entry->distance = 0;
            return BILLIARD_OK;
        }
        if (isinf(excess)) {
            return BILLIARD_OK;
        }
        double share = fabs(excess) / radial->reach;
        if (share <= ARRIVED || (share >= before && share < NEARLY)) {
            bl_along(n, point, -excess, radial->direction, point);
            *entry = (billiard_hit){.distance = fmax(time, 0), .facet = radial->facet};
            return BILLIARD_OK;
        }
        double gap = -excess * bl_dot(n, radial->normal, radial->direction);
        double rate = bl_dot(n, radial->normal, v);
        if (rate <= 0 || gap > TOO_FAR * (rate / speed)) {
            return BILLIARD_OK;
        }
        time += gap / rate;
        bl_along(n, point, gap / rate, v, point);
        before = share;
    }
    return BILLIARD_OK;
}

static billiard_status find_entry(bl_tracer tracer, double *point, const double *v,
                                  billiard_hit *entry, double *normal, billiard_error *error)
{
    const bl_shape *shape = tracer.body->shape;
    if (shape->oracles->enter != NULL) {
        BL_TRY(shape->oracles->enter(shape, point, v, entry, normal, tracer.scratch, error));
        if (!isinf(entry->distance)) {
            bl_along(shape->size, point, entry->distance, v, point);
        }
        return BILLIARD_OK;
    }
    bl_radial_hit radial = {.normal = normal};
    BL_TRY(bl_take_vectors(&tracer, 1, &radial.direction, error));
    return approach(&tracer, point, v, &radial, entry, error);
}

static bool is_single(double value) { return fabs(value) < FLT_MAX && (float)value == value; }

/* Whether a ray from inside starts on the face that it leaves by, as it does after a bounce. */
static bool is_leaving(const bl_tracer *tracer, const double *x, const double *v,
                       const bl_ray_result *onward)
{
    const billiard_info *info = &tracer->body->info;
    if (isinf(onward->hit.distance)) {
        return false;
    }
    double gap = -onward->hit.distance * bl_dot(info->variables, onward->normal, v);
    double depth = gap;
    bool single = true;
    for (size_t j = 0; j < info->variables; j++) {
        depth += onward->normal[j] * (info->interior_point[j] - x[j]);
        single = single && is_single(x[j]);
    }
    return gap <= fmin(bl_single_precision(tracer, x, onward->normal),
                       (single || tracer->placed ? PLAINLY_INSIDE : BL_PLAINLY) * depth);
}

billiard_status bl_trace_entry(bl_tracer tracer, const double *x, const double *v,
                               bl_ray_result *result, billiard_error *error)
{
    const bl_shape *shape = tracer.body->shape;
    size_t n = shape->size;
    double *point;
    BL_TRY(bl_take_vectors(&tracer, 3, &point, error));
    double *normal = point + n;
    bl_ray_result onward = {.normal = point + 2 * n};
    billiard_hit entry = miss;
    result->hit = result->exit = miss;
    if (bl_move_to_hull(&tracer, x, point)) {
        BL_TRY(find_entry(tracer, point, v, &entry, normal, error));
    }
    if (isinf(entry.distance)) {
        return BILLIARD_OK;
    }
    if (entry.facet != BILLIARD_NO_FACET) {
        bl_finish_hit(&tracer, entry.facet, point);
    }
    BL_TRY(bl_trace_exit(tracer, point, v, &onward, error));
    onward.hit.distance += entry.distance;
    if (entry.facet == BILLIARD_NO_FACET && is_leaving(&tracer, x, v, &onward)) {
        return BILLIARD_OK;
    }
    result->hit = entry;
    result->exit = onward.hit;
    for (size_t j = 0; entry.facet != BILLIARD_NO_FACET && result->normal != NULL && j < n; j++) {
        result->normal[j] = 0 - normal[j];
    }
    if (result->point != NULL) {
        memcpy(result->point, point, n * sizeof *point);
    }
    return BILLIARD_OK;
}
