/* The public calls for one ray. Each first offers an ordinary ray to the kernels. */
#include "kernel/magnitudes.h"
#include "rays/query.h"
#include "walk/law.h"
#include <billiard/rays.h>

/* With more planes than this, one ray is faster with a row in each lane, which a polytope offers.
 */
#define FEW_PLANES 12

/* Whether a body has full dimension, x is ordinary, and none of these arguments is at fault. */
static inline bool is_ordinary(const billiard_body *body, const billiard_workspace *workspace,
                               const double *x)
{
    return body != NULL && body->info.dimension == body->info.variables && x != NULL &&
           (workspace != NULL ? workspace->body == body : body->shape->scratch_bytes == 0) &&
           !bl_any_reaches(body->info.variables, x, BL_ORDINARY_POINT);
}

static inline bool is_ordinary_ray(const billiard_body *body, const billiard_workspace *workspace,
                                   const double *x, const double *v, const billiard_hit *hit)
{
    return is_ordinary(body, workspace, x) && v != NULL && hit != NULL &&
           bl_is_ordinary_direction(body->info.variables, v);
}

/* The analytic form, if it is the fastest way for one ray. */
static inline const bl_analytic *analytic_of(const billiard_body *body)
{
    const bl_analytic *analytic = body->analytic;
    return analytic != NULL && (analytic->plane_count <= FEW_PLANES || body->polytope == NULL)
               ? analytic
               : NULL;
}

static inline const bl_rigid_motion *motion_of(const billiard_workspace *workspace)
{
    return workspace != NULL && workspace->placed ? &workspace->motion : NULL;
}

static inline bool leave_shape(const bl_shape *shape, const bl_one_ray *ray, double *normal)
{
    return ray->motion == NULL && shape->oracles->leave != NULL &&
           shape->oracles->leave(shape, ray->x, ray->v, ray->hit, ray->point, normal);
}

billiard_status billiard_body_contains(const billiard_body *body, const double *x, bool *inside,
                                       billiard_workspace *workspace, billiard_error *error)
{
    bl_query query;
    BL_TRY(bl_query_start(&query, body, workspace, NULL, error));
    return bl_query_contains(query, x, inside, error);
}

__attribute__((noinline)) static billiard_status
intersect_any(const billiard_body *body, const double *x, const double *v, billiard_hit *hit,
              double *point, billiard_workspace *workspace, billiard_error *error)
{
    double local[BL_LOCAL_SPARE];
    bl_query query;
    bl_ray_result result = {.point = point};
    BL_TRY(bl_query_start(&query, body, workspace, local, error));
    BL_GIVEN(hit, error);
    BL_TRY(bl_query_ray(query, bl_trace_exit, x, v, &result, error));
    *hit = result.hit;
    return BILLIARD_OK;
}

billiard_status billiard_body_intersect(const billiard_body *body, const double *x, const double *v,
                                        billiard_hit *hit, double *point,
                                        billiard_workspace *workspace, billiard_error *error)
{
    if (is_ordinary_ray(body, workspace, x, v, hit)) {
        const bl_analytic *analytic = analytic_of(body);
        bl_one_ray ray = {motion_of(workspace), x, v, hit, point, NULL};
        if (analytic != NULL ? analytic->kernels->leave(analytic, &ray)
                             : leave_shape(body->shape, &ray, NULL)) {
            return BILLIARD_OK;
        }
    }
    return intersect_any(body, x, v, hit, point, workspace, error);
}

billiard_status billiard_body_normal(const billiard_body *body, const double *x, size_t facet,
                                     double *normal, billiard_workspace *workspace,
                                     billiard_error *error)
{
    if (is_ordinary(body, workspace, x) && normal != NULL && facet < body->info.facet_numbers) {
        const bl_analytic *analytic = analytic_of(body);
        const bl_rigid_motion *motion = motion_of(workspace);
        if (analytic != NULL && analytic->kernels->normal(analytic, motion, x, facet, normal)) {
            return BILLIARD_OK;
        }
        if (motion == NULL) {
            return body->shape->oracles->normal(body->shape, x, &facet, normal,
                                                workspace != NULL ? workspace->scratch : NULL,
                                                error);
        }
    }
    bl_query query;
    BL_TRY(bl_query_start(&query, body, workspace, NULL, error));
    return bl_query_normal(query, x, facet, normal, error);
}

__attribute__((noinline)) static billiard_status
bounce_any(const billiard_body *body, const gsl_rng *rng, double *x, double *v, billiard_hit *hit,
           billiard_workspace *workspace, billiard_error *error)
{
    double local[BL_LOCAL_SPARE];
    bl_query query;
    bl_ray_result result = {.point = x};
    BL_TRY(bl_query_start(&query, body, workspace, local, error));
    BL_GIVEN(rng, error);
    BL_GIVEN(hit, error);
    BL_REQUIRE(x != v || x == NULL, error, "x and v must be different arrays");
    BL_TRY(bl_take_vectors(&query.tracer, 1, &result.normal, error));
    BL_TRY(bl_query_ray(query, bl_trace_exit, x, v, &result, error));
    *hit = result.hit;
    return hit->facet != BILLIARD_NO_FACET
               ? bl_query_direction(query, rng, BILLIARD_COSINE, result.normal, v, error)
               : BILLIARD_OK;
}

static inline bool bounce_in_space(const billiard_body *body, const gsl_rng *rng,
                                   const bl_one_ray *ray)
{
    const bl_analytic *analytic = analytic_of(body);
    double normal[3];
    if (analytic == NULL && !leave_shape(body->shape, ray, normal)) {
        return false;
    }
    double first = bl_rng_uniform(rng);
    double second = bl_rng_uniform(rng);
    if (analytic != NULL) {
        return analytic->kernels->bounce(analytic, ray, first, second);
    }
    bl_kernel_variant(0)->rays->direction((bl_spatial_law){.cosine = true}, normal, 1, first,
                                          second, ray->onward);
    return true;
}

billiard_status billiard_body_bounce(const billiard_body *body, const gsl_rng *rng, double *x,
                                     double *v, billiard_hit *hit, billiard_workspace *workspace,
                                     billiard_error *error)
{
    if (is_ordinary_ray(body, workspace, x, v, hit) && body->info.variables == 3 && rng != NULL &&
        v != x &&
        bounce_in_space(body, rng, &(bl_one_ray){motion_of(workspace), x, v, hit, x, v})) {
        return BILLIARD_OK;
    }
    return bounce_any(body, rng, x, v, hit, workspace, error);
}

billiard_status billiard_body_enter(const billiard_body *body, const double *x, const double *v,
                                    billiard_hit *entry, billiard_hit *exit, double *point,
                                    billiard_workspace *workspace, billiard_error *error)
{
    double local[BL_LOCAL_SPARE];
    bl_query query;
    bl_ray_result result = {.point = point};
    BL_TRY(bl_query_start(&query, body, workspace, local, error));
    BL_GIVEN(entry, error);
    BL_TRY(bl_query_ray(query, bl_trace_entry, x, v, &result, error));
    *entry = result.hit;
    if (exit != NULL) {
        *exit = result.exit;
    }
    return BILLIARD_OK;
}
