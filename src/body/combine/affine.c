/* Affine images. The region stays as it is, and only the frame moves. */
#include "body/basic/ellipsoid.h"
#include "body/basic/quadric.h"
#include "body/combine/composite.h"
#include "body/combine/parts.h"
#include "body/combine/polytope_rows.h"
#include "core/guard.h"
#include "core/hash.h"
#include "linalg/dense.h"
#include <billiard/combine.h>
#include <math.h>

static bl_matrix read_matrix(bl_pool *pool, const double *values, size_t rows, size_t columns)
{
    bool diagonal = rows == columns;
    for (size_t k = 0; diagonal && k < rows * columns; k++) {
        diagonal = k % (columns + 1) == 0 || values[k] == 0;
    }
    if (!diagonal) {
        return bl_matrix_from(pool, rows, columns, values, columns);
    }
    bl_matrix matrix = bl_matrix_scalar(pool, rows, 1);
    for (size_t i = 0; !pool->failed && i < rows; i++) {
        matrix.values[i] = values[i * (columns + 1)];
    }
    return matrix;
}

/* The frame whose origin and axes are the images of these. */
static billiard_status map_frame(bl_pool *pool, const bl_affine_map *map, const double *origin,
                                 const bl_matrix *axes, bl_frame *frame, billiard_error *error)
{
    size_t n = map->matrix.rows;
    double *image = BL_NEW(pool, double, n);
    bl_matrix turned = bl_times_transposed(pool, axes, &map->matrix);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_project(&map->matrix, origin, image);
    if (map->offset != NULL) {
        bl_along(n, image, 1, map->offset, image);
    }
    BL_TRY(bl_frame_new(pool, image, &turned, frame, error));
    bl_pool_release(pool, turned.values);
    return BILLIARD_OK;
}

/* The least and the largest singular value of the map on the hull. If `level`, each new variable is
 * first scaled to a row of unit length, since its unit says nothing about rank. */
static billiard_status find_range(bl_pool *pool, const bl_affine_map *map, bool level,
                                  double range[2], billiard_error *error)
{
    size_t d = map->base->info.dimension;
    bl_matrix rows = bl_matrix_dense(pool, &map->matrix);
    for (size_t i = 0; level && !pool->failed && i < rows.rows; i++) {
        bl_normalise(rows.columns, bl_row(&rows, i));
    }
    bl_matrix within = bl_times_transposed(pool, &rows, &map->base->frame.basis);
    double *values = BL_NEW(pool, double, d);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_svd(within.rows, d, within.values, within.stride, values, false, error));
    range[0] = values[d - 1];
    range[1] = values[0];
    return BILLIARD_OK;
}

static billiard_status examine(bl_pool *pool, bl_affine_map *map, billiard_error *error)
{
    const billiard_body *base = map->base;
    size_t d = base->info.dimension;
    double level[2] = {d <= map->matrix.rows, 1};
    double plain[2] = {1, 1};
    if (d > 0 && d <= map->matrix.rows) {
        BL_TRY(find_range(pool, map, true, level, error));
        BL_TRY(find_range(pool, map, false, plain, error));
    }
    if (!(level[0] > 1e-13 * fmax(level[1], 1))) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "the map flattens the body, which has dimension %zu", d);
    }
    if (plain[0] < BL_SMALLEST || plain[1] > BL_LARGEST) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "the map must stretch lengths by %g to %g",
                       BL_SMALLEST, BL_LARGEST);
    }
    map->stretch = plain[0] > (1 - 1e-12) * plain[1] ? plain[1] : 0;
    /* The origin keeps a polytope's sides exact, but need not be in a flat hull. */
    map->anchor = d < base->info.variables ? base->frame.origin : BL_NEW(pool, double, d);
    return map_frame(pool, map, map->anchor, &base->frame.basis, &map->hull, error);
}

static void carry_measures(billiard_body *body, const bl_affine_map *map)
{
    const billiard_body *base = map->base;
    body->has_volume = base->has_volume;
    body->log_volume = base->log_volume + map->hull.log_volume;
    body->has_area = base->has_area && map->stretch > 0;
    if (body->has_area) {
        body->log_area = base->log_area + ((double)base->info.dimension - 1) * log(map->stretch);
    }
}

static billiard_status build(billiard_body *body, const void *data, billiard_error *error)
{
    const bl_affine_map *map = data;
    const billiard_body *base = map->base;
    BL_TRY(bl_begin_combined(body, "affine image", base, NULL, 0, error));
    if (bl_is_empty(base)) {
        return bl_set_empty(body, "it is the image of an empty body");
    }
    if (base->defect.status != BILLIARD_OK) {
        bl_describe(&body->defect, BILLIARD_ERROR_UNBOUNDED,
                    "the body is unbounded: it is the image of an unbounded body");
    }
    BL_TRY(map_frame(&body->pool, map, base->frame.origin, &base->frame.axes, &body->frame, error));
    BL_TRY(bl_map_faces(body, map, error));
    body->region = base->region;
    body->rounded = base->rounded;
    body->info.aspect_ratio = map->stretch > 0 ? base->info.aspect_ratio : 0;
    carry_measures(body, map);
    if (bl_is_unit_ball(body->region.curved) && body->region.slabs.normals.rows == 0) {
        BL_TRY(bl_measure_ellipsoid(body, error));
    }
    return bl_set_region_oracles(body, error);
}

static billiard_status make_image(billiard_body **body, bl_pool *pool, bl_affine_map *map,
                                  size_t variables, billiard_error *error)
{
    const billiard_body *base = map->base;
    BL_TRY(bl_body_round(base, NULL, error));
    if (!bl_is_empty(base)) {
        map->matrix = read_matrix(pool, map->values, variables, base->info.variables);
        BL_TRY(pool->failed ? BL_NO_MEMORY(error) : examine(pool, map, error));
    }
    if (bl_is_empty(base) || base->polytope == NULL) {
        return bl_construct(body, variables, build, map, error);
    }
    BL_TRY(bl_map_polytope(body, map, error));
    if ((*body)->defect.status != base->defect.status ||
        (*body)->info.dimension != base->info.dimension) {
        billiard_body_free(*body);
        *body = NULL;
        return bl_check_noise(1, error);
    }
    if (!(*body)->has_volume) {
        carry_measures(*body, map);
    }
    return BILLIARD_OK;
}

billiard_status billiard_body_affine(billiard_body **body, const billiard_body *base,
                                     size_t variables, const double *matrix, const double *offset,
                                     billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_GIVEN(base, error);
    BL_TRY(bl_check_count("variables", variables, BILLIARD_MAX_VARIABLES, error));
    BL_TRY(bl_check_entries(variables, base->info.variables, error));
    BL_TRY(bl_check_finite("matrix", matrix, variables * base->info.variables, error));
    BL_TRY(offset != NULL ? bl_check_finite("offset", offset, variables, error) : BILLIARD_OK);
    BL_GUARD_FLOATING_POINT;
    bl_pool pool = {0};
    bl_affine_map map = {.base = base, .values = matrix, .offset = offset};
    billiard_status status = make_image(body, &pool, &map, variables, error);
    if (status == BILLIARD_OK) {
        bl_record_image(*body, base, &map.matrix, offset);
    }
    bl_pool_free(&pool);
    if (*body != NULL && (*body)->pool.failed) {
        return bl_body_finish(*body, BL_NO_MEMORY(error), body, error);
    }
    if (*body != NULL) {
        bl_sign_combined(*body, "affine image", base, NULL);
        uint64_t hash =
            bl_hash_doubles((*body)->fingerprint, matrix, variables * base->info.variables);
        (*body)->fingerprint = bl_hash_doubles(hash, offset, offset != NULL ? variables : 0);
    }
    return status;
}
