#include "rays/query.h"
#include "body/tolerance.h"
#include "kernel/magnitudes.h"
#include "walk/law.h"
#include <math.h>

/* Shapes square their arguments, so they see no point so far away that only a polytope can hold it.
 */
#define FARTHEST 1e100

/* The sine of the angle at which a direction is no longer taken to lie in the affine hull. */
#define HULL_ANGLE 1e-6

static bool is_empty(const billiard_body *body)
{
    return body->defect.status == BILLIARD_ERROR_EMPTY;
}

billiard_status bl_query_start(bl_query *query, const billiard_body *body,
                               billiard_workspace *workspace, double *local, billiard_error *error)
{
    BL_GIVEN(body, error);
    if (workspace == NULL) {
        BL_REQUIRE(is_empty(body) || body->shape->scratch_bytes == 0 || body->polytope != NULL,
                   error, "this kind of body needs a workspace");
        *query = (bl_query){{.body = body, .spare = local, .spare_length = BL_LOCAL_SPARE}, NULL};
        return BILLIARD_OK;
    }
    BL_REQUIRE(workspace->body == body, error, "the workspace was made for another body");
    *query = (bl_query){{.body = body,
                         .scratch = workspace->scratch,
                         .spare = workspace->spare,
                         .spare_length = BL_SPARE_VECTORS * body->info.variables},
                        workspace->placed ? workspace : NULL};
    return BILLIARD_OK;
}

/* Checks x and takes it to the body's coordinates. `far` says that it is outside on account of its
 * size alone. */
static inline billiard_status take_point(bl_query *query, const double **x, bool *far,
                                         billiard_error *error)
{
    const billiard_body *body = query->tracer.body;
    size_t n = body->info.variables;
    BL_REQUIRE(*x != NULL, error, "x is NULL");
    *far = bl_any_reaches(n, *x, FARTHEST);
    if (*far) {
        BL_TRY(bl_check_finite("x", *x, n, error));
        *far = body->polytope == NULL || query->placed != NULL;
    }
    if (query->placed != NULL && !*far) {
        double *own;
        BL_TRY(bl_take_vectors(&query->tracer, 1, &own, error));
        bl_to_body(query->placed, *x, true, own);
        for (size_t j = 0; j < n; j++) {
            query->tracer.blur += FLT_EPSILON * fabs((*x)[j]);
        }
        query->tracer.placed = true;
        *x = own;
    }
    return BILLIARD_OK;
}

billiard_status bl_query_contains(bl_query query, const double *x, bool *inside,
                                  billiard_error *error)
{
    const billiard_body *body = query.tracer.body;
    bool far;
    BL_TRY(take_point(&query, &x, &far, error));
    BL_GIVEN(inside, error);
    if (far || is_empty(body)) {
        *inside = false;
        return BILLIARD_OK;
    }
    return body->shape->oracles->contains(body->shape, x, inside, query.tracer.scratch, error);
}

/* Refuses the points at which nothing can be on or in the body. */
static billiard_status check_place(const billiard_body *body, bool far, billiard_error *error)
{
    if (is_empty(body)) {
        return bl_body_check(body, error);
    }
    return far ? BL_OUTSIDE(error) : BILLIARD_OK;
}

billiard_status bl_query_normal(bl_query query, const double *x, size_t facet, double *normal,
                                billiard_error *error)
{
    const billiard_body *body = query.tracer.body;
    bool far;
    BL_TRY(take_point(&query, &x, &far, error));
    BL_GIVEN(normal, error);
    BL_TRY(check_place(body, far, error));
    if (body->info.dimension == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "the body is a single point, which has no normal");
    }
    BL_REQUIRE(facet == BILLIARD_NO_FACET || facet < body->info.facet_numbers, error,
               "there is no facet %zu: the body's numbers are below %zu", facet,
               body->info.facet_numbers);
    double *own = query.placed != NULL ? query.tracer.spare : normal;
    BL_TRY(body->shape->oracles->normal(body->shape, x, &facet, own, query.tracer.scratch, error));
    if (query.placed != NULL) {
        bl_to_world(query.placed, own, false, normal);
    }
    return BILLIARD_OK;
}

static billiard_status check_within_hull(const billiard_body *body, const double *v,
                                         billiard_error *error)
{
    BL_REQUIRE(bl_directions_hold(&body->directions, v, HULL_ANGLE), error,
               "v leaves the body's affine hull, which has dimension %zu", body->info.dimension);
    return BILLIARD_OK;
}

/* For an x in the body's coordinates, and a v of ordinary length in the world's. */
static billiard_status follow(bl_query query, bl_trace_fn *trace, const double *x, const double *v,
                              bl_ray_result *result, billiard_error *error)
{
    const billiard_body *body = query.tracer.body;
    size_t n = body->info.variables;
    if (query.placed == NULL) {
        BL_TRY(body->info.dimension < n ? check_within_hull(body, v, error) : BILLIARD_OK);
        return trace(query.tracer, x, v, result, error);
    }
    double *room;
    BL_TRY(bl_take_vectors(&query.tracer, 3, &room, error));
    bl_ray_result own = {.point = result->point != NULL ? room + n : NULL,
                         .normal = result->normal != NULL ? room + 2 * n : NULL};
    bl_to_body(query.placed, v, false, room);
    BL_TRY(follow((bl_query){query.tracer, NULL}, trace, x, room, &own, error));
    result->hit = own.hit;
    result->exit = own.exit;
    if (own.point != NULL && !isinf(own.hit.distance)) {
        bl_to_world(query.placed, own.point, true, result->point);
    }
    if (own.normal != NULL && own.hit.facet != BILLIARD_NO_FACET) {
        bl_to_world(query.placed, own.normal, false, result->normal);
    }
    return BILLIARD_OK;
}

static billiard_status scale_back(billiard_hit *hit, int exponent, billiard_error *error)
{
    if (hit->distance > 0 && !isinf(hit->distance)) {
        if (ilogb(hit->distance) - exponent >= DBL_MAX_EXP) {
            return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                           "v is so short that the distance to the boundary overflows");
        }
        hit->distance = scalbn(hit->distance, -exponent);
    }
    return BILLIARD_OK;
}

/* Scales v by a power of two, which is exact, and the distances back. */
__attribute__((cold, noinline)) static billiard_status
follow_extreme(bl_query query, bl_trace_fn *trace, const double *x, const double *v,
               bl_ray_result *result, billiard_error *error)
{
    size_t n = query.tracer.body->info.variables;
    double local[BILLIARD_MAX_DIMENSION];
    double *scaled = local;
    BL_TRY(bl_check_finite("v", v, n, error));
    double largest = bl_kernel_variant(0)->largest(n, v);
    BL_REQUIRE(largest > 0, error, "v is zero");
    if (n > BILLIARD_MAX_DIMENSION) {
        BL_TRY(bl_take_vectors(&query.tracer, 1, &scaled, error));
    }
    int exponent = ilogb(largest);
    for (size_t i = 0; i < n; i++) {
        scaled[i] = scalbn(v[i], -exponent);
    }
    BL_TRY(follow(query, trace, x, scaled, result, error));
    BL_TRY(scale_back(&result->hit, exponent, error));
    return scale_back(&result->exit, exponent, error);
}

billiard_status bl_query_ray(bl_query query, bl_trace_fn *trace, const double *x, const double *v,
                             bl_ray_result *result, billiard_error *error)
{
    const billiard_body *body = query.tracer.body;
    bool far;
    BL_TRY(take_point(&query, &x, &far, error));
    BL_GIVEN(v, error);
    BL_TRY(check_place(body, far, error));
    return bl_is_ordinary_direction(body->info.variables, v)
               ? follow(query, trace, x, v, result, error)
               : follow_extreme(query, trace, x, v, result, error);
}

billiard_status bl_query_direction(bl_query query, const gsl_rng *rng, billiard_law law,
                                   const double *normal, double *v, billiard_error *error)
{
    const billiard_body *body = query.tracer.body;
    size_t n = body->info.variables;
    if (query.placed == NULL || body->info.dimension == n) {
        return bl_body_direction(body, rng, law, normal, v, query.tracer.scratch, error);
    }
    double *room;
    BL_TRY(bl_check_finite("normal", normal, n, error));
    BL_TRY(bl_take_vectors(&query.tracer, 2, &room, error));
    bl_to_body(query.placed, normal, false, room);
    BL_TRY(bl_body_direction(body, rng, law, room, room + n, query.tracer.scratch, error));
    bl_to_world(query.placed, room + n, false, v);
    return BILLIARD_OK;
}
