/* Intersections, and slices by equations. */
#include "body/combine/cut.h"
#include "body/combine/parts.h"
#include "body/combine/polytope_rows.h"
#include "core/hash.h"
#include <billiard/combine.h>
#include <math.h>

/* The names of the first part, unless only the second has any. */
static const char **shared_names(const billiard_body *first, const billiard_body *second)
{
    for (size_t j = 0; j < first->info.variables; j++) {
        if (bl_is_named(first, j)) {
            return first->variable_names;
        }
    }
    return second->variable_names;
}

static const double *tighter(billiard_body *body, const double *first, const double *second,
                             double (*choose)(double, double))
{
    if (first == NULL || second == NULL) {
        return first != NULL ? first : second;
    }
    double *bounds = BL_NEW(&body->pool, double, body->info.variables);
    for (size_t j = 0; bounds != NULL && j < body->info.variables; j++) {
        bounds[j] = choose(first[j], second[j]);
    }
    return bounds;
}

static billiard_status build_intersection(billiard_body *body, const void *data,
                                          billiard_error *error)
{
    const billiard_body *const *parts = data;
    BL_TRY(bl_begin_combined(body, "intersection", parts[0], parts[1], 0, error));
    body->variable_names = shared_names(parts[0], parts[1]);
    if (bl_is_empty(parts[0]) || bl_is_empty(parts[1])) {
        return bl_set_empty(body, "so is one of its parts");
    }
    body->least = tighter(body, parts[0]->least, parts[1]->least, fmax);
    body->most = tighter(body, parts[0]->most, parts[1]->most, fmin);
    bl_inherit_faces(body, 0, NULL);
    return bl_cut(body, NULL, NULL, error);
}

billiard_status billiard_body_intersection(billiard_body **body, const billiard_body *first,
                                           const billiard_body *second, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_GIVEN(first, error);
    BL_GIVEN(second, error);
    size_t n = first->info.variables;
    BL_REQUIRE(second->info.variables == n, error,
               "the first body has %zu variables, but the second has %zu", n,
               second->info.variables);
    const billiard_body *parts[2] = {first, second};
    BL_TRY(first->polytope != NULL && second->polytope != NULL
               ? bl_join_polytopes(body, first, second, 0, shared_names(first, second), error)
               : bl_construct(body, n, build_intersection, parts, error));
    bl_sign_combined(*body, "intersection", first, second);
    return BILLIARD_OK;
}

typedef struct slice {
    const billiard_body *base;
    size_t equations;
    const double *e, *f;
} slice;

/* An equation on one variable is a bound, which every point then meets exactly. */
static void inherit_with_equations(billiard_body *body, const slice *given)
{
    size_t n = body->info.variables;
    bl_pool work = {0};
    bl_rows rows = bl_rows_new(&work, n, given->equations, given->equations * n);
    body->pool.failed |= work.failed;
    for (size_t i = 0; !work.failed && i < given->equations; i++) {
        for (size_t j = 0; j < n; j++) {
            bl_rows_put(&rows, j, given->e[i * n + j]);
        }
        bl_rows_end(&rows, given->f[i], given->f[i], i, i);
    }
    bl_inherit_faces(body, 0, work.failed ? NULL : &rows);
    bl_pool_free(&work);
}

static billiard_status build_slice(billiard_body *body, const void *data, billiard_error *error)
{
    const slice *given = data;
    const billiard_body *base = given->base;
    size_t n = base->info.variables;
    BL_TRY(bl_begin_combined(body, "slice", base, NULL, given->equations, error));
    body->variable_names = base->variable_names;
    if (bl_is_empty(base)) {
        return bl_set_empty(body, "it is a slice of an empty body");
    }
    body->least = base->least;
    body->most = base->most;
    inherit_with_equations(body, given);
    bl_matrix e = bl_matrix_from(&body->pool, given->equations, n, given->e, n);
    BL_TRY(body->pool.failed ? BL_NO_MEMORY(error) : bl_cut(body, &e, given->f, error));
    bl_pool_release(&body->pool, e.values);
    return BILLIARD_OK;
}

billiard_status billiard_body_slice(billiard_body **body, const billiard_body *base,
                                    size_t equations, const double *e, const double *f,
                                    billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_GIVEN(base, error);
    size_t n = base->info.variables;
    BL_TRY(bl_check_count("equations", equations, BILLIARD_MAX_ROWS, error));
    BL_TRY(bl_check_entries(equations, n, error));
    BL_TRY(bl_check_finite("e", e, equations * n, error));
    BL_TRY(bl_check_finite("f", f, equations, error));
    BL_TRY(base->polytope != NULL
               ? bl_slice_polytope(body, base, equations, e, f, error)
               : bl_construct(body, n, build_slice, &(slice){base, equations, e, f}, error));
    bl_sign_combined(*body, "slice", base, NULL);
    uint64_t hash = bl_hash_doubles((*body)->fingerprint, e, equations * n);
    (*body)->fingerprint = bl_hash_doubles(hash, f, equations);
    return BILLIARD_OK;
}
