/* The public oracles: they check their arguments and hand them to the body's shape. */
#include "body/body.h"
#include <billiard/oracle.h>
#include <float.h>
#include <math.h>
#include <string.h>

/* Shapes square their arguments, so they see directions of a moderate length only, and no point so
 * far away that only a polytope can hold it. */
#define SHORTEST 1e-20
#define LONGEST 1e20
#define FARTHEST 1e100

/* The sine of the angle at which a direction is no longer taken to lie in the affine hull. */
#define HULL_ANGLE 1e-6

struct billiard_workspace {
    bl_pool pool;
    const billiard_body *body;
    void *scratch;
    double *direction;
};

billiard_status billiard_workspace_new(billiard_workspace **workspace, const billiard_body *body,
                                       billiard_error *error)
{
    BL_GIVEN(workspace, error);
    *workspace = NULL;
    BL_GIVEN(body, error);
    bl_pool pool = {0};
    billiard_workspace *made = BL_NEW(&pool, billiard_workspace, 1);
    void *scratch = bl_pool_take(&pool, body->shape != NULL ? body->shape->scratch_bytes : 0, 1);
    double *direction = BL_NEW(&pool, double, body->info.variables);
    if (pool.failed) {
        bl_pool_free(&pool);
        return BL_NO_MEMORY(error);
    }
    *made = (billiard_workspace){pool, bl_body_retain(body), scratch, direction};
    *workspace = made;
    return BILLIARD_OK;
}

void billiard_workspace_free(billiard_workspace *workspace)
{
    if (workspace != NULL) {
        billiard_body_free((billiard_body *)workspace->body);
        bl_pool_free(&workspace->pool);
    }
}

static bool is_empty(const billiard_body *body)
{
    return body->defect.status == BILLIARD_ERROR_EMPTY;
}

static void *scratch_of(billiard_workspace *workspace)
{
    return workspace != NULL ? workspace->scratch : NULL;
}

/* Whether any entry is NaN or at least `limit` in size. Bit patterns order as the magnitudes do and
 * raise nothing, and a carry into the sign bit compares them in a form that vectorises. */
static inline bool any_reaches(const double *x, size_t n, double limit)
{
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bound;
    uint64_t carries = 0;
    memcpy(&bound, &limit, sizeof bound);
    for (size_t i = 0; i < n; i++) {
        uint64_t bits;
        memcpy(&bits, &x[i], sizeof bits);
        carries |= (bits & ~sign) + (sign - bound);
    }
    return (carries & sign) != 0;
}

/* What every oracle checks. `far` says that x is outside on account of its size alone. */
static inline billiard_status check_query(const billiard_body *body, const double *x,
                                          const billiard_workspace *workspace, bool *far,
                                          billiard_error *error)
{
    BL_GIVEN(body, error);
    if (workspace != NULL) {
        BL_REQUIRE(workspace->body == body, error, "the workspace was made for another body");
    } else {
        BL_REQUIRE(is_empty(body) || body->shape->scratch_bytes == 0, error,
                   "this kind of body needs a workspace");
    }
    BL_GIVEN(x, error);
    *far = any_reaches(x, body->info.variables, FARTHEST);
    if (*far) {
        BL_TRY(bl_check_finite("x", x, body->info.variables, error));
        *far = body->polytope == NULL;
    }
    return BILLIARD_OK;
}

billiard_status billiard_body_contains(const billiard_body *body, const double *x, bool *inside,
                                       billiard_workspace *workspace, billiard_error *error)
{
    bool far;
    BL_TRY(check_query(body, x, workspace, &far, error));
    BL_GIVEN(inside, error);
    if (far || is_empty(body)) {
        *inside = false;
        return BILLIARD_OK;
    }
    return body->shape->oracles->contains(body->shape, x, inside, scratch_of(workspace), error);
}

static billiard_status check_within_hull(const billiard_body *body, const double *v,
                                         billiard_error *error)
{
    const bl_matrix *basis = &body->frame.basis;
    double within = 0;
    for (size_t i = 0; i < basis->rows; i++) {
        double along = bl_dot(basis->columns, bl_row(basis, i), v);
        within += along * along;
    }
    BL_REQUIRE(within >= (1 - HULL_ANGLE * HULL_ANGLE) * bl_dot(body->info.variables, v, v), error,
               "v leaves the body's affine hull, which has dimension %zu", body->info.dimension);
    return BILLIARD_OK;
}

static inline billiard_status follow(const billiard_body *body, const double *x, const double *v,
                                     billiard_hit *hit, double *point, void *scratch,
                                     billiard_error *error)
{
    const bl_shape *shape = body->shape;
    if (body->info.dimension < body->info.variables) {
        BL_TRY(check_within_hull(body, v, error));
    }
    *hit = (billiard_hit){0};
    BL_TRY(shape->oracles->cast(shape, x, v, hit, NULL, scratch, error));
    if (isinf(hit->distance)) {
        hit->facet = BILLIARD_NO_FACET;
    } else if (point != NULL) {
        bl_along(shape->size, x, hit->distance, v, point);
        if (shape->oracles->snap != NULL) {
            shape->oracles->snap(shape, hit->facet, point, scratch);
        }
        bl_leave_corner(body, hit->distance, v, point);
        bl_settle_point(body, hit->facet, point);
    }
    return BILLIARD_OK;
}

/* Scales v by a power of two, which is exact, and the distance back. */
__attribute__((cold, noinline)) static billiard_status
follow_extreme(const billiard_body *body, const double *x, const double *v, billiard_hit *hit,
               double *point, billiard_workspace *workspace, billiard_error *error)
{
    size_t n = body->info.variables;
    double local[BILLIARD_MAX_DIMENSION];
    double largest = 0;
    BL_TRY(bl_check_finite("v", v, n, error));
    for (size_t i = 0; i < n; i++) {
        largest = fmax(largest, fabs(v[i]));
    }
    BL_REQUIRE(largest > 0, error, "v is zero");
    BL_REQUIRE(workspace != NULL || n <= BILLIARD_MAX_DIMENSION, error,
               "with so many variables, a v as far from unit length as this needs a workspace");
    double *scaled = workspace != NULL ? workspace->direction : local;
    int exponent = ilogb(largest);
    for (size_t i = 0; i < n; i++) {
        scaled[i] = scalbn(v[i], -exponent);
    }
    BL_TRY(follow(body, x, scaled, hit, point, scratch_of(workspace), error));
    if (hit->distance > 0 && !isinf(hit->distance)) {
        if (ilogb(hit->distance) - exponent >= DBL_MAX_EXP) {
            return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                           "v is so short that the distance to the boundary overflows");
        }
        hit->distance = scalbn(hit->distance, -exponent);
    }
    return BILLIARD_OK;
}

/* Refuses the points at which nothing can be on or in the body. */
static inline billiard_status check_place(const billiard_body *body, bool far,
                                          billiard_error *error)
{
    if (is_empty(body)) {
        return bl_body_check(body, error);
    }
    return far ? BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "x is outside the body") : BILLIARD_OK;
}

billiard_status billiard_body_intersect(const billiard_body *body, const double *x, const double *v,
                                        billiard_hit *hit, double *point,
                                        billiard_workspace *workspace, billiard_error *error)
{
    bool far;
    BL_TRY(check_query(body, x, workspace, &far, error));
    BL_GIVEN(v, error);
    BL_GIVEN(hit, error);
    BL_TRY(check_place(body, far, error));
    size_t n = body->info.variables;
    if (any_reaches(v, n, LONGEST) || (fabs(v[0]) < SHORTEST && !any_reaches(v, n, SHORTEST))) {
        return follow_extreme(body, x, v, hit, point, workspace, error);
    }
    return follow(body, x, v, hit, point, scratch_of(workspace), error);
}

billiard_status billiard_body_normal(const billiard_body *body, const double *x, size_t facet,
                                     double *normal, billiard_workspace *workspace,
                                     billiard_error *error)
{
    bool far;
    BL_TRY(check_query(body, x, workspace, &far, error));
    BL_GIVEN(normal, error);
    BL_TRY(check_place(body, far, error));
    if (body->info.dimension == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "the body is a single point, which has no normal");
    }
    BL_REQUIRE(facet == BILLIARD_NO_FACET || facet < body->info.facet_numbers, error,
               "there is no facet %zu: the body's numbers are below %zu", facet,
               body->info.facet_numbers);
    return body->shape->oracles->normal(body->shape, x, &facet, normal, scratch_of(workspace),
                                        error);
}
