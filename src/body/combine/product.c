/* Cartesian products. */
#include "body/combine/composite.h"
#include "body/combine/parts.h"
#include "body/combine/polytope_rows.h"
#include "body/formulas.h"
#include "core/hash.h"
#include <billiard/combine.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define NAME_BYTES 24
#define SPREAD_RAYS 16

/* Each variable keeps a name that the user gave it. NULL if the pool fails. */
static const char **join_names(bl_pool *pool, const billiard_body *const parts[2])
{
    size_t split = parts[0]->info.variables;
    size_t n = split + parts[1]->info.variables;
    const char **names = BL_NEW(pool, const char *, n);
    char *plain = bl_pool_take(pool, n, NAME_BYTES);
    for (size_t j = 0; !pool->failed && j < n; j++) {
        const billiard_body *part = parts[j >= split];
        size_t own = j >= split ? j - split : j;
        snprintf(plain + j * NAME_BYTES, NAME_BYTES, "x%zu", j + 1);
        names[j] = bl_is_named(part, own) ? part->variable_names[own] : plain + j * NAME_BYTES;
    }
    return pool->failed ? NULL : names;
}

static void carry_measures(billiard_body *body, const billiard_body *const parts[2])
{
    if (body->defect.status != BILLIARD_OK) {
        return;
    }
    double log_area = -INFINITY;
    body->has_volume = true;
    body->has_area = true;
    body->log_volume = 0;
    for (size_t k = 0; k < 2; k++) {
        if (parts[k]->info.dimension > 0) {
            double ratio = parts[k]->log_area - parts[k]->log_volume;
            body->has_volume &= parts[k]->has_volume;
            body->has_area &= parts[k]->has_volume && parts[k]->has_area;
            body->log_volume += parts[k]->log_volume;
            log_area = bl_log_sum(log_area, ratio);
        }
    }
    body->log_area = body->log_volume + log_area;
}

/* About the standard deviation of a coordinate of a part's region. With slabs, rounding made it 1;
 * a round shape's radius in most directions is sqrt(dimension + 2) times it. */
static billiard_status find_spread(bl_pool *pool, const bl_region *region, double *spread,
                                   billiard_error *error)
{
    const bl_shape *shape = region->curved;
    size_t d = region->dimension;
    *spread = 1;
    if (shape == NULL || region->slabs.normals.rows > 0) {
        return BILLIARD_OK;
    }
    double *origin = BL_NEW(pool, double, d);
    double *direction = BL_NEW(pool, double, d);
    void *scratch = bl_pool_take(pool, shape->scratch_bytes, 1);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    double sum = 0;
    for (size_t ray = 0; ray < SPREAD_RAYS; ray++) {
        billiard_hit hit;
        for (size_t i = 0; i < d; i++) {
            direction[i] = (double)(bl_hash_word(ray, i) % 1024) - 511.5;
        }
        bl_normalise(d, direction);
        BL_TRY(shape->oracles->cast(shape, origin, direction, &hit, NULL, scratch, error));
        sum += hit.distance;
    }
    *spread = isinf(sum) ? 1 : sum / SPREAD_RAYS / sqrt((double)d + 2);
    return BILLIARD_OK;
}

/* Where a part's block starts. */
typedef struct corner {
    size_t variable, axis, slab, facet;
} corner;

/* Writes a part's axes and slabs, stretched to unit spread, and returns its curved shape. */
static bl_member place_part(billiard_body *body, const billiard_body *part, corner at,
                            double spread, bl_matrix *axes)
{
    const bl_region *region = &part->region;
    bl_slabs *slabs = &body->region.slabs;
    size_t d = region->dimension;
    for (size_t i = 0; i < d; i++) {
        if (axes->diagonal) {
            axes->values[at.axis + i] = spread * part->frame.axes.values[i];
        }
        for (size_t j = 0; !axes->diagonal && j < part->info.variables; j++) {
            bl_row(axes, at.axis + i)[at.variable + j] =
                spread * bl_matrix_at(&part->frame.axes, i, j);
        }
    }
    for (size_t i = 0; i < region->slabs.normals.rows; i++) {
        memcpy(bl_row(&slabs->normals, at.slab + i) + at.axis, bl_row(&region->slabs.normals, i),
               d * sizeof(double));
        bl_copy_sides(&region->slabs, i, at.facet, slabs, at.slab + i);
    }
    if (region->curved == NULL) {
        return (bl_member){0};
    }
    bl_matrix stretch = bl_matrix_scalar(&body->pool, d, spread);
    double *origin = BL_NEW(&body->pool, double, d);
    return (bl_member){bl_pull_back(&body->pool, region->curved, origin, &stretch, at.facet),
                       at.axis};
}

/* The parts' bounds side by side; NULL if neither has any. */
static const double *join_bounds(billiard_body *body, const double *first, const double *second,
                                 double absent)
{
    size_t split = body->parts[0]->info.variables;
    double *bounds =
        first != NULL || second != NULL ? BL_NEW(&body->pool, double, body->info.variables) : NULL;
    for (size_t j = 0; bounds != NULL && j < body->info.variables; j++) {
        const double *own = j < split ? first : second;
        bounds[j] = own != NULL ? own[j < split ? j : j - split] : absent;
    }
    return bounds;
}

static billiard_status join_regions(billiard_body *body, billiard_error *error)
{
    bl_pool *pool = &body->pool;
    const billiard_body *first = body->parts[0];
    const billiard_body *second = body->parts[1];
    corner middle = {first->info.variables, first->info.dimension, first->region.slabs.normals.rows,
                     first->info.facet_numbers};
    size_t n = body->info.variables;
    size_t d = middle.axis + second->info.dimension;
    size_t count = middle.slab + second->region.slabs.normals.rows;
    bool diagonal = first->frame.axes.diagonal && second->frame.axes.diagonal;
    BL_TRY(bl_check_count("the dimension", d + (d == 0), BILLIARD_MAX_DIMENSION, error));
    BL_TRY(bl_check_entries(count > n ? count : n, d, error));
    double spreads[2];
    BL_TRY(find_spread(pool, &first->region, &spreads[0], error));
    BL_TRY(find_spread(pool, &second->region, &spreads[1], error));
    bl_matrix axes = diagonal ? bl_matrix_scalar(pool, n, 1) : bl_matrix_zeros(pool, d, n);
    double *origin = BL_NEW(pool, double, n);
    body->region = (bl_region){d, bl_slabs_new(pool, count, d), NULL};
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    memcpy(origin, first->frame.origin, middle.variable * sizeof *origin);
    memcpy(origin + middle.variable, second->frame.origin, (n - middle.variable) * sizeof *origin);
    bl_member left = place_part(body, first, (corner){0}, spreads[0], &axes);
    bl_member right = place_part(body, second, middle, spreads[1], &axes);
    body->region.curved = bl_shape_pair(pool, d, left, right, middle.facet);
    return pool->failed ? BL_NO_MEMORY(error)
                        : bl_frame_new(pool, origin, &axes, &body->frame, error);
}

static billiard_status build(billiard_body *body, const void *data, billiard_error *error)
{
    const billiard_body *const *parts = data;
    BL_TRY(bl_begin_combined(body, "product", parts[0], parts[1], 0, error));
    body->variable_names = join_names(&body->pool, parts);
    if (bl_is_empty(parts[0]) || bl_is_empty(parts[1])) {
        return bl_set_empty(body, "so is one of its factors");
    }
    if (parts[0]->defect.status != BILLIARD_OK || parts[1]->defect.status != BILLIARD_OK) {
        bl_describe(&body->defect, BILLIARD_ERROR_UNBOUNDED,
                    "the body is unbounded: so is one of its factors");
    }
    BL_TRY(join_regions(body, error));
    body->rounded = (parts[0]->rounded || parts[0]->info.dimension == 0) &&
                    (parts[1]->rounded || parts[1]->info.dimension == 0);
    body->least = join_bounds(body, parts[0]->least, parts[1]->least, -INFINITY);
    body->most = join_bounds(body, parts[0]->most, parts[1]->most, INFINITY);
    bl_inherit_faces(body, parts[0]->info.variables, NULL);
    carry_measures(body, parts);
    return bl_set_region_oracles(body, error);
}

static billiard_status multiply_polytopes(billiard_body **body, const billiard_body *const parts[2],
                                          billiard_error *error)
{
    bl_pool pool = {0};
    const char **names = join_names(&pool, parts);
    billiard_status status =
        names != NULL
            ? bl_join_polytopes(body, parts[0], parts[1], parts[0]->info.variables, names, error)
            : BL_NO_MEMORY(error);
    bl_pool_free(&pool);
    if (status == BILLIARD_OK && !(*body)->has_volume) {
        carry_measures(*body, parts);
    }
    return status;
}

billiard_status billiard_body_product(billiard_body **body, const billiard_body *first,
                                      const billiard_body *second, billiard_error *error)
{
    BL_GIVEN(body, error);
    *body = NULL;
    BL_GIVEN(first, error);
    BL_GIVEN(second, error);
    const billiard_body *parts[2] = {first, second};
    size_t variables = first->info.variables + second->info.variables;
    BL_TRY(first->polytope != NULL && second->polytope != NULL
               ? multiply_polytopes(body, parts, error)
               : bl_construct(body, variables, build, parts, error));
    bl_record_product(*body, first, second);
    bl_sign_combined(*body, "product", first, second);
    return BILLIARD_OK;
}
