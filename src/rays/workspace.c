#include "rays/workspace.h"
#include "kernel/magnitudes.h"
#include <billiard/rays.h>
#include <math.h>

/* How far the products of a rotation's rows may be from 0 and 1. It admits single precision. */
#define ROUGHLY_ORTHOGONAL 1e-5

billiard_status billiard_workspace_new(billiard_workspace **workspace, const billiard_body *body,
                                       billiard_error *error)
{
    BL_GIVEN(workspace, error);
    *workspace = NULL;
    BL_GIVEN(body, error);
    bl_pool pool = {0};
    billiard_workspace *made = BL_NEW(&pool, billiard_workspace, 1);
    void *scratch = bl_pool_take(&pool, body->shape != NULL ? body->shape->scratch_bytes : 0, 1);
    double *spare = BL_NEW(&pool, double, BL_SPARE_VECTORS * body->info.variables);
    if (pool.failed) {
        bl_pool_free(&pool);
        return BL_NO_MEMORY(error);
    }
    *made = (billiard_workspace){
        .pool = pool, .body = bl_body_retain(body), .scratch = scratch, .spare = spare};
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

static inline double dot(size_t n, const double *a, const double *b)
{
    double sum = 0;
    for (size_t j = 0; j < n; j++) {
        sum += a[j] * b[j];
    }
    return sum;
}

static billiard_status check_rotation(size_t n, const double *rotation, billiard_error *error)
{
    if (bl_any_reaches(n * n, rotation, 2)) {
        BL_TRY(bl_check_finite("rotation", rotation, n * n, error));
        return BL_FAIL(error, BILLIARD_ERROR_ARGUMENT,
                       "rotation is not a rotation: it has an entry of 2 or more in size");
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t k = 0; k <= i; k++) {
            double product = dot(n, rotation + i * n, rotation + k * n);
            BL_REQUIRE(fabs(product - (i == k)) <= ROUGHLY_ORTHOGONAL, error,
                       "rotation is not a rotation: the product of its rows %zu and %zu is %g, not "
                       "%d; billiard_body_affine() can stretch a body",
                       k, i, product, i == k);
        }
    }
    return BILLIARD_OK;
}

/* Makes the rows orthonormal to the last digit, so that the transpose is the inverse and a hit
 * that is mapped out and in again is still on the boundary. */
static void take_rotation(size_t n, const double *given, double *rotation)
{
    for (size_t i = 0; i < n; i++) {
        double *row = rotation + i * n;
        for (size_t j = 0; j < n; j++) {
            row[j] = given != NULL ? given[i * n + j] : i == j;
        }
        for (size_t k = 0; k <= i; k++) {
            double product = dot(n, row, rotation + k * n);
            double excess = k < i ? product : 1 - 1 / sqrt(product);
            for (size_t j = 0; j < n; j++) {
                row[j] -= excess * rotation[k * n + j];
            }
        }
    }
}

billiard_status billiard_workspace_place(billiard_workspace *workspace, const double *rotation,
                                         const double *translation, billiard_error *error)
{
    BL_GIVEN(workspace, error);
    size_t n = workspace->body->info.variables;
    if (rotation == NULL && translation == NULL) {
        workspace->placed = false;
        return BILLIARD_OK;
    }
    BL_TRY(bl_check_count("a placed body's count of variables", n, BILLIARD_MAX_DIMENSION, error));
    BL_TRY(rotation != NULL ? check_rotation(n, rotation, error) : BILLIARD_OK);
    if (translation != NULL && bl_any_reaches(n, translation, BL_ORDINARY_POINT)) {
        BL_TRY(bl_check_finite("translation", translation, n, error));
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "translation is past the limit of %g",
                       BL_ORDINARY_POINT);
    }
    if (workspace->motion.rotation == NULL) {
        workspace->motion.rotation = BL_NEW(&workspace->pool, double, (n + 1) * n);
        if (workspace->motion.rotation == NULL) {
            return BL_NO_MEMORY(error);
        }
        workspace->motion.translation = workspace->motion.rotation + n * n;
    }
    take_rotation(n, rotation, workspace->motion.rotation);
    for (size_t j = 0; j < n; j++) {
        workspace->motion.translation[j] = translation != NULL ? translation[j] : 0;
    }
    workspace->placed = true;
    return BILLIARD_OK;
}

void bl_to_body(const billiard_workspace *workspace, const double *in, bool is_point, double *out)
{
    size_t n = workspace->body->info.variables;
    for (size_t j = 0; j < n; j++) {
        double sum = 0;
        for (size_t i = 0; i < n; i++) {
            sum += workspace->motion.rotation[i * n + j] *
                   (in[i] - (is_point ? workspace->motion.translation[i] : 0));
        }
        out[j] = sum;
    }
}

void bl_to_world(const billiard_workspace *workspace, const double *in, bool is_point, double *out)
{
    size_t n = workspace->body->info.variables;
    for (size_t i = 0; i < n; i++) {
        out[i] = dot(n, workspace->motion.rotation + i * n, in) +
                 (is_point ? workspace->motion.translation[i] : 0);
    }
}
