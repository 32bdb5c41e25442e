#include "body/exact/formula.h"
#include "body/basic/cylinder.h"
#include "body/basic/quadric.h"
#include "body/combine/parts.h"
#include "body/exact/flat_solids.h"
#include "body/exact/polar.h"
#include "body/exact/round_solids.h"
#include "body/polytope/polytope.h"
#include "core/guard.h"
#include <string.h>

/* Up to this many rows times squared variables, a polytope is rounded to see which of its rows are
 * needless. Chains would need the rounding anyway. */
#define CHEAP_ROUNDING 4e6

static void set_solid(bl_formula *self, const bl_solid *solid)
{
    self->factors = BL_COPY(&self->pool, bl_factor, &(bl_factor){.solid = solid}, 1);
    if (solid != NULL) {
        self->count = 1;
        self->inputs = solid->variables;
        self->patches = solid->patches;
        self->log_volume = solid->log_volume;
    }
}

static void map_by_frame(bl_formula *self, const bl_frame *frame)
{
    self->origin = frame->origin;
    self->axes = frame->axes;
    self->covectors = bl_frame_map(&self->pool, frame);
    self->log_volume += frame->log_volume;
}

static void set_ellipsoid(bl_formula *self, const billiard_body *body)
{
    const bl_matrix *axes = &body->frame.axes;
    bool is_ball = axes->diagonal;
    for (size_t j = 0; is_ball && j < axes->rows; j++) {
        is_ball = fabs(axes->values[j]) == fabs(axes->values[0]);
    }
    const double *centre = is_ball ? body->frame.origin : BL_NEW(&self->pool, double, axes->rows);
    set_solid(self,
              bl_ball_solid(&self->pool, axes->rows, centre, is_ball ? fabs(axes->values[0]) : 1,
                            bl_as_aligned_quadric(body->region.curved)->facet));
    if (!is_ball) {
        map_by_frame(self, &body->frame);
    }
}

static billiard_status set_tiled_polytope(bl_formula *self, const billiard_body *body,
                                          billiard_error *error)
{
    bool is_flat = body->info.dimension < body->info.variables;
    BL_TRY(is_flat ? bl_body_round(body, NULL, error) : BILLIARD_OK);
    bl_polar polar = bl_polar_of(&self->pool, body);
    bl_tiling tiling;
    BL_TRY(self->pool.failed ? BL_NO_MEMORY(error)
                             : bl_tile_polytope(&self->pool, &polar, &tiling, error));
    bl_pool_release(&self->pool, polar.poles);
    set_solid(self, tiling.count > 0 ? bl_tiled_solid(&self->pool, &tiling) : NULL);
    if (is_flat) {
        map_by_frame(self, &body->frame);
    }
    return BILLIARD_OK;
}

/* Whether so few rows have several entries that the polytope may be a simplex or a parallelotope.
 */
static bool has_few_rows(const billiard_body *body)
{
    const bl_rows *rows = &body->polytope->rows;
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++) {
        count += rows->starts[i + 1] - rows->starts[i] > 1;
    }
    return count <= 2 * body->info.variables + 2;
}

static billiard_status recognise(bl_formula *self, const billiard_body *body, bool use_region,
                                 billiard_error *error)
{
    const bl_solid *solid;
    BL_TRY(use_region ? bl_body_round(body, NULL, error) : BILLIARD_OK);
    BL_TRY(bl_recognise_polytope(&self->pool, body, use_region, &solid, error));
    set_solid(self, solid);
    return BILLIARD_OK;
}

/* The matrices of two formulas side by side. One without a map has the identity. */
static bl_matrix join_blocks(bl_pool *pool, const bl_formula *const parts[2], bool covectors)
{
    const bl_matrix *blocks[2];
    size_t rows[3] = {0}, columns[3] = {0};
    bool diagonal = true;
    for (size_t k = 0; k < 2; k++) {
        const bl_matrix *own = covectors ? &parts[k]->covectors : &parts[k]->axes;
        blocks[k] = parts[k]->origin != NULL ? own : NULL;
        rows[k + 1] = rows[k] + parts[k]->inputs;
        columns[k + 1] = columns[k] + (blocks[k] != NULL ? own->columns : parts[k]->inputs);
        diagonal &= blocks[k] == NULL || own->diagonal;
    }
    bl_matrix joined =
        diagonal ? bl_matrix_scalar(pool, rows[2], 1) : bl_matrix_zeros(pool, rows[2], columns[2]);
    for (size_t i = 0; i < rows[2] && !pool->failed; i++) {
        size_t k = i >= rows[1], own = i - rows[k];
        double *row = diagonal ? joined.values + rows[k] : bl_row(&joined, i) + columns[k];
        if (blocks[k] == NULL || blocks[k]->diagonal) {
            row[own] = blocks[k] != NULL ? blocks[k]->values[own] : 1;
        } else {
            memcpy(row, bl_row(blocks[k], own), blocks[k]->columns * sizeof *row);
        }
    }
    return joined;
}

static void set_product(bl_formula *self, const billiard_body *body,
                        const bl_formula *const parts[2])
{
    bool mapped = parts[0]->origin != NULL || parts[1]->origin != NULL;
    bl_factor *factors = BL_NEW(&self->pool, bl_factor, parts[0]->count + parts[1]->count);
    double *origin = mapped ? BL_NEW(&self->pool, double, body->info.variables) : NULL;
    if (self->pool.failed ||
        (mapped && bl_check_entries(parts[0]->inputs + parts[1]->inputs, body->info.variables,
                                    NULL) != BILLIARD_OK)) {
        return;
    }
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < parts[k]->count; i++) {
            bl_factor own = parts[k]->factors[i];
            factors[self->count++] =
                (bl_factor){own.solid, own.first_input + self->inputs,
                            own.first_facet + k * body->parts[0]->info.facet_numbers,
                            own.first_patch + self->patches};
        }
        if (mapped && parts[k]->origin != NULL) {
            memcpy(origin + k * body->parts[0]->info.variables, parts[k]->origin,
                   body->parts[k]->info.variables * sizeof *origin);
        }
        self->inputs += parts[k]->inputs;
        self->patches += parts[k]->patches;
        self->log_volume += parts[k]->log_volume;
    }
    self->factors = factors;
    self->origin = origin;
    if (mapped) {
        self->axes = join_blocks(&self->pool, parts, false);
        self->covectors = join_blocks(&self->pool, parts, true);
    }
}

/* The matrix `before` times `after`, where a formula without a map has the identity before. */
static bl_matrix compose(bl_pool *pool, const bl_formula *base, const bl_matrix *before,
                         const bl_matrix *after)
{
    return base->origin != NULL ? bl_matrix_product(pool, before, after)
                                : bl_matrix_copy(pool, after);
}

static billiard_status set_image(bl_formula *self, bl_pool *work, const billiard_body *body,
                                 const bl_formula *base, billiard_error *error)
{
    const bl_recipe *recipe = &body->recipe;
    const billiard_body *from = body->parts[0];
    BL_TRY(bl_body_round(from, NULL, error));
    const bl_matrix *basis = &from->frame.basis;
    bl_matrix turned = bl_matrix_transposed(work, &recipe->matrix);
    bl_matrix within = bl_matrix_product(work, basis, &turned);
    bl_matrix lifting = bl_matrix_transposed(work, basis);
    double *origin = BL_NEW(&self->pool, double, body->info.variables);
    bl_frame hull;
    BL_TRY(work->failed || self->pool.failed ? BL_NO_MEMORY(error)
                                             : bl_frame_new(work, origin, &within, &hull, error));
    bl_matrix map = bl_frame_map(work, &hull);
    bl_matrix covectors = bl_matrix_product(work, &lifting, &map);
    if (work->failed) {
        return BL_NO_MEMORY(error);
    }
    if (base->origin != NULL) {
        bl_project(&recipe->matrix, base->origin, origin);
    }
    bl_along(body->info.variables, origin, 1, recipe->offset, origin);
    bl_pool pool = self->pool;
    *self = *base;
    self->pool = pool;
    self->origin = origin;
    self->axes = compose(&self->pool, base, &base->axes, &turned);
    self->covectors = compose(&self->pool, base, &base->covectors, &covectors);
    self->log_volume += hull.log_volume;
    return BILLIARD_OK;
}

static billiard_status follow_recipe(bl_formula *self, const billiard_body *body,
                                     billiard_error *error)
{
    const bl_formula *parts[2] = {NULL, NULL};
    BL_TRY(bl_formula_of(body->parts[0], &parts[0], error));
    if (parts[0] != NULL && body->parts[1] == NULL) {
        bl_pool work = {0};
        billiard_status status = set_image(self, &work, body, parts[0], error);
        bl_pool_free(&work);
        return status;
    }
    BL_TRY(parts[0] != NULL ? bl_formula_of(body->parts[1], &parts[1], error) : BILLIARD_OK);
    if (parts[1] != NULL) {
        set_product(self, body, parts);
    }
    return BILLIARD_OK;
}

static billiard_status set_polytope(bl_formula *self, const billiard_body *body,
                                    billiard_error *error)
{
    size_t d = body->info.dimension;
    double n = (double)body->info.variables, rows = (double)body->polytope->rows.count;
    BL_TRY(has_few_rows(body) || d < 2 ? recognise(self, body, false, error) : BILLIARD_OK);
    if (self->count == 0 && (d == 2 || d == 3)) {
        return set_tiled_polytope(self, body, error);
    }
    if (self->count == 0 && body->recipe.depth > 0) {
        BL_TRY(follow_recipe(self, body, error));
    }
    if (self->count == 0 && (d < 2 || rows * n * n <= CHEAP_ROUNDING)) {
        return recognise(self, body, true, error);
    }
    return BILLIARD_OK;
}

static billiard_status work_out(bl_formula *self, const billiard_body *body, billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    const bl_mesh_shape *mesh = bl_as_mesh(body->shape);
    const bl_profile *cone = bl_as_cone(body->shape);
    bl_profile tube;
    bool round_caps;
    if (body->polytope != NULL) {
        BL_TRY(set_polytope(self, body, error));
    } else if (bl_is_unit_ball(body->region.curved) && body->region.slabs.normals.rows == 0) {
        set_ellipsoid(self, body);
    } else if (mesh != NULL) {
        bl_tiling tiling = bl_tile_mesh(&self->pool, mesh);
        set_solid(self, bl_tiled_solid(&self->pool, &tiling));
    } else if (cone != NULL) {
        set_solid(self, bl_tube_solid(&self->pool, body->info.variables, cone, false));
    } else if (bl_as_tube(body->shape, &tube, &round_caps)) {
        set_solid(self, bl_tube_solid(&self->pool, body->info.variables, &tube, round_caps));
    } else if (body->recipe.depth > 0) {
        BL_TRY(follow_recipe(self, body, error));
    }
    return self->pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_formula_of(const billiard_body *body, const bl_formula **formula,
                              billiard_error *error)
{
    *formula = NULL;
    if (body->defect.status != BILLIARD_OK) {
        return BILLIARD_OK;
    }
    bl_pool *kept = bl_cached(&body->formula);
    if (kept == NULL) {
        bl_pool pool = {0};
        bl_formula *made = BL_NEW(&pool, bl_formula, 1);
        if (made == NULL) {
            return BL_NO_MEMORY(error);
        }
        made->pool = pool;
        billiard_status status = work_out(made, body, error);
        kept = bl_cache(&body->formula, &made->pool, status);
        BL_TRY(status);
    }
    const bl_formula *found = (const bl_formula *)kept;
    *formula = found->count > 0 ? found : NULL;
    return BILLIARD_OK;
}
