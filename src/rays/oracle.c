/* The public calls for one ray. Each first offers an ordinary ray to the kernels. */
#include "kernel/magnitudes.h"
#include "rays/query.h"
#include "walk/law.h"
#include <billiard/rays.h>

/* With more planes than this, one ray is faster with a row in each lane, which a polytope offers.
 */
#define FEW_PLANES 12

/* The analytic form, if the kernels for one ray apply and no argument so far is at fault. */
static inline const bl_analytic *
quick_analytic(const billiard_body *body, const billiard_workspace *workspace, const double *x)
{
    if (body == NULL || body->analytic == NULL || x == NULL) {
        return NULL;
    }
    bool suits = workspace != NULL ? workspace->body == body : body->shape->scratch_bytes == 0;
    return suits && (body->analytic->plane_count <= FEW_PLANES || body->polytope == NULL) &&
                   !bl_any_reaches(3, x, BL_ORDINARY_POINT)
               ? body->analytic
               : NULL;
}

static inline const bl_rigid_motion *motion_of(const billiard_workspace *workspace)
{
    return workspace != NULL && workspace->placed ? &workspace->motion : NULL;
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
    const bl_analytic *analytic = quick_analytic(body, workspace, x);
    if (analytic != NULL && v != NULL && hit != NULL && bl_is_ordinary_direction(3, v) &&
        analytic->kernels->leave(analytic,
                                 &(bl_one_ray){motion_of(workspace), x, v, hit, point, NULL})) {
        return BILLIARD_OK;
    }
    return intersect_any(body, x, v, hit, point, workspace, error);
}

billiard_status billiard_body_normal(const billiard_body *body, const double *x, size_t facet,
                                     double *normal, billiard_workspace *workspace,
                                     billiard_error *error)
{
    const bl_analytic *analytic = quick_analytic(body, workspace, x);
    if (analytic != NULL && normal != NULL && facet != BILLIARD_NO_FACET &&
        analytic->kernels->normal(analytic, motion_of(workspace), x, facet, normal)) {
        return BILLIARD_OK;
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

billiard_status billiard_body_bounce(const billiard_body *body, const gsl_rng *rng, double *x,
                                     double *v, billiard_hit *hit, billiard_workspace *workspace,
                                     billiard_error *error)
{
    const bl_analytic *analytic = quick_analytic(body, workspace, x);
    if (analytic != NULL && rng != NULL && v != NULL && v != x && hit != NULL &&
        bl_is_ordinary_direction(3, v)) {
        double first = bl_rng_uniform(rng);
        double second = bl_rng_uniform(rng);
        if (analytic->kernels->bounce(
                analytic, &(bl_one_ray){motion_of(workspace), x, v, hit, x, v}, first, second)) {
            return BILLIARD_OK;
        }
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
