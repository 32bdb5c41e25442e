/* A draw first chooses the value of each facet's row: evenly between its sides in a parallelotope,
 * and in a simplex at barycentric weights, which are exponential numbers over their sum. */
#include "body/exact/flat_solids.h"
#include "body/exact/vertex_system.h"
#include "body/formulas.h"
#include "kernel/kernels.h"
#include "presolve/sides.h"
#include <math.h>
#include <string.h>

/* With less of its square left in the affine hull, a row's length there loses too many digits to a
 * subtraction, and is found from its projection. */
#define MOSTLY_ACROSS 1e-3

typedef struct flat {
    bl_solid solid;
    const bl_kernels *kernels;
    bool is_simplex;
    size_t dimension;
    bl_rows rows;
    bl_vertex_system system;
    const double *fixed; /* A point with the values of the fixed variables, or NULL if none is. */

    /* By row: its value on one facet, how far that can change, and its length within the hull. */
    double *start, *span, *length;
} flat;

/* A simplex has a patch for each row, and a parallelotope one for each side. */
static size_t side_of(const flat *self, size_t patch)
{
    return self->is_simplex ? 2 * patch + (self->span[patch] < 0) : patch;
}

static bl_patch facet_patch(const bl_solid *solid, size_t patch)
{
    const flat *self = (const flat *)solid;
    size_t side = side_of(self, patch);
    double height = fabs(self->span[side / 2]) / self->length[side / 2];
    return (bl_patch){.facet = bl_side_facet(&self->rows, side),
                      .rate = (self->is_simplex ? (double)self->dimension : 1) / height};
}

static void project_row(const flat *self, size_t i, double factor, double *out)
{
    const bl_rows *rows = &self->rows;
    const bl_matrix *across = &self->system.across;
    memset(out, 0, rows->variables * sizeof *out);
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        out[rows->columns[k]] = factor * rows->values[k];
    }
    for (size_t q = 0; q < across->rows; q++) {
        double along = factor * bl_rows_dot(rows, i, bl_row(across, q), NULL);
        bl_along(rows->variables, out, -along, bl_row(across, q), out);
    }
}

static void facet_normal(const bl_solid *solid, size_t patch, double *normal)
{
    const flat *self = (const flat *)solid;
    size_t side = side_of(self, patch);
    project_row(self, side / 2, -bl_side_sign(side) / self->length[side / 2], normal);
}

static size_t draw_by_rows(const bl_solid *solid, size_t patch, const bl_ingredients *from,
                           double *point, double *normal)
{
    double *values = from->uniform;
    const flat *self = (const flat *)solid;
    size_t count = self->rows.count, side = patch == BL_INSIDE ? 0 : side_of(self, patch);
    double unit = 1;
    if (self->is_simplex) {
        if (patch != BL_INSIDE) {
            values[patch] = 1; /* Its exponential number is 0. */
        }
        unit = 1 / self->kernels->exponentials(count, values);
    }
    if (count >= BL_PAD) {
        self->kernels->multiply(count, self->span, values, values);
        self->kernels->along(count, self->start, unit, values, values);
    }
    for (size_t i = 0; count < BL_PAD && i < count; i++) {
        values[i] = self->start[i] + unit * (self->span[i] * values[i]);
    }
    if (patch != BL_INSIDE) {
        values[side / 2] = *bl_side_bound(&self->rows, side);
    }
    if (self->fixed != NULL) {
        memcpy(point, self->fixed, solid->variables * sizeof *point);
    }
    bl_vertex_begin(&self->system, values, point, from->work);
    if (normal != NULL) {
        facet_normal(solid, patch, normal);
    }
    return patch == BL_INSIDE ? BILLIARD_NO_FACET : bl_side_facet(&self->rows, side);
}

static void finish_draws(const bl_solid *solid, size_t count, double *points, double *work,
                         size_t work_stride)
{
    bl_vertex_finish(&((const flat *)solid)->system, count, points, solid->variables, work,
                     work_stride);
}

static void find_lengths(flat *self, double *work)
{
    const bl_rows *rows = &self->rows;
    for (size_t i = 0; i < rows->count; i++) {
        size_t first = rows->starts[i];
        double whole = bl_length(rows->starts[i + 1] - first, rows->values + first), left = 1;
        for (size_t q = 0; q < self->system.across.rows; q++) {
            left -= pow(bl_rows_dot(rows, i, bl_row(&self->system.across, q), NULL) / whole, 2);
        }
        if (left < MOSTLY_ACROSS) {
            project_row(self, i, 1, work);
        }
        self->length[i] =
            left < MOSTLY_ACROSS ? bl_length(rows->variables, work) : whole * sqrt(left);
    }
}

/* From the vertex opposite the row that was left out, each other row can change until that one
 * reaches its facet. `work` holds three numbers for each variable. */
static void find_simplex_spans(flat *self, double *work)
{
    const bl_rows *rows = &self->rows;
    size_t n = rows->variables, last = self->system.left_out;
    bl_vertex_solve(&self->system, self->start, work, work + n);
    double height = bl_rows_dot(rows, last, work, NULL) - self->start[last];
    memset(work, 0, n * sizeof *work);
    for (size_t k = rows->starts[last]; k < rows->starts[last + 1]; k++) {
        work[rows->columns[k]] = rows->values[k];
    }
    bl_vertex_slopes(&self->system, work, self->span, work + n);
    for (size_t i = 0; i < rows->count; i++) {
        self->span[i] = i == last ? height : -height / self->span[i];
    }
}

/* False if rounding has left a span or a length without meaning. */
static bool measure(flat *self, double *work)
{
    const bl_rows *rows = &self->rows;
    for (size_t i = 0; i < rows->count; i++) {
        self->start[i] = isfinite(rows->lower[i]) ? rows->lower[i] : rows->upper[i];
        self->span[i] = rows->upper[i] - rows->lower[i];
    }
    if (self->is_simplex) {
        find_simplex_spans(self, work);
        self->solid.log_volume -= bl_log_gamma((double)self->dimension + 1);
    }
    find_lengths(self, work);
    bool sound = true;
    for (size_t i = 0; i < rows->count; i++) {
        self->solid.log_volume += i == self->system.left_out ? 0 : log(fabs(self->span[i]));
        sound &= isnormal(self->span[i] / self->length[i]) &&
                 (self->span[i] > 0) == (isfinite(rows->lower[i]) != 0);
    }
    return sound && isfinite(self->solid.log_volume);
}

static billiard_status make_solid(bl_pool *pool, bl_pool *work, const billiard_body *body,
                                  const bl_facet_rows *given, const bl_solid **solid,
                                  billiard_error *error)
{
    size_t n = body->info.variables, d = body->info.dimension, count = given->facets.count;
    flat *self = BL_NEW(pool, flat, 1);
    double *room = BL_NEW(work, double, 3 * n);
    if (pool->failed || work->failed) {
        return BL_NO_MEMORY(error);
    }
    *self = (flat){.kernels = bl_kernel_variant(0),
                   .is_simplex = count > d,
                   .dimension = d,
                   .rows = bl_rows_new(pool, n, count, bl_rows_entries(&given->facets)),
                   .fixed = body->info.fixed.count > 0 ? body->info.interior_point : NULL,
                   .start = BL_NEW(pool, double, count),
                   .span = BL_NEW(pool, double, count),
                   .length = BL_NEW(pool, double, count)};
    BL_TRY(bl_vertex_system_new(pool, given, &body->info, &self->system, error));
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    if (!self->system.solved || self->system.rows.count + body->info.fixed.count != n) {
        return BILLIARD_OK;
    }
    bl_rows_append(&self->rows, &given->facets, 0, 0);
    size_t dense = self->system.inverse.rows;
    self->solid = (bl_solid){.variables = n,
                             .patches = self->is_simplex ? count : 2 * count,
                             .log_volume = self->system.log_volume,
                             .cost = 40 + 8 * (double)n + 0.2 * (double)(dense * dense) +
                                     2 * (double)bl_rows_entries(&self->system.rows),
                             .uniforms = {count, count},
                             .work = 2 * dense,
                             .patch = facet_patch,
                             .flat_normal = facet_normal,
                             .draw = draw_by_rows,
                             .finish = dense > 0 ? finish_draws : NULL};
    *solid = measure(self, room) ? &self->solid : NULL;
    return BILLIARD_OK;
}

static bool counts_fit(const bl_rows *facets, size_t dimension)
{
    size_t sides = 0;
    for (size_t side = 0; side < 2 * facets->count; side++) {
        sides += isfinite(*bl_side_bound(facets, side)) != 0;
    }
    return facets->count == dimension ? sides == 2 * dimension
                                      : facets->count == dimension + 1 && sides == dimension + 1;
}

billiard_status bl_recognise_polytope(bl_pool *pool, const billiard_body *body, bool use_region,
                                      const bl_solid **solid, billiard_error *error)
{
    *solid = NULL;
    bl_pool work = {0};
    bl_facet_rows rows = bl_facet_rows_of(&work, body, use_region);
    billiard_status status = work.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    if (status == BILLIARD_OK && counts_fit(&rows.facets, body->info.dimension)) {
        status = make_solid(pool, &work, body, &rows, solid, error);
    }
    bl_pool_free(&work);
    return status;
}
