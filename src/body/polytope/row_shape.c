#include "body/polytope/row_shape.h"
#include "core/numbers.h"
#include "core/order.h"
#include "linalg/dense.h"
#include <float.h>
#include <math.h>

/* What a row may be missed by: shares of the size of its terms, and of its slack at the centre,
 * which is how walks measure their own errors. */
#define FACET_ROUNDING (16 * BL_ROUNDING)
#define EQUATION_ROUNDING 1e-12
#define DRIFT 1e-11
#define FORGIVEN_MISSES 4 /* Times the worst miss, where the rows had to be forgiven. */

static bl_tolerant_rows select_rows(bl_pool *pool, const bl_rows *rows, const bool *sides)
{
    size_t count = 0;
    size_t entries = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (sides[2 * i] || sides[2 * i + 1]) {
            count++;
            entries += rows->starts[i + 1] - rows->starts[i];
        }
    }
    bl_tolerant_rows some = {bl_rows_new(pool, rows->variables, count, entries), NULL};
    some.allowance = BL_NEW(pool, double, count);
    for (size_t i = 0; i < rows->count && !pool->failed; i++) {
        const double *values = rows->values + rows->starts[i];
        size_t length = rows->starts[i + 1] - rows->starts[i];
        if (length > 0 && (sides[2 * i] || sides[2 * i + 1])) {
            int shift = -ilogb(values[bl_largest_entry(length, values)]);
            for (size_t k = 0; k < length; k++) {
                bl_rows_put(&some.rows, rows->columns[rows->starts[i] + k],
                            ldexp(values[k], shift));
            }
            bl_rows_end(&some.rows, sides[2 * i] ? ldexp(rows->lower[i], shift) : -INFINITY,
                        sides[2 * i + 1] ? ldexp(rows->upper[i], shift) : INFINITY,
                        rows->lower_facet[i], rows->upper_facet[i]);
        }
    }
    return some;
}

static void settle_equations(const bl_tolerant_rows *equations, const bl_prepared *prepared)
{
    const bl_rows *rows = &equations->rows;
    for (size_t i = 0; i < rows->count; i++) {
        rows->lower[i] = rows->upper[i] =
            isfinite(rows->lower[i]) ? rows->lower[i] : rows->upper[i];
        double spread = 0;
        bl_rows_dot(rows, i, prepared->spread, &spread);
        equations->allowance[i] =
            fabs(bl_rows_dot(rows, i, prepared->origin, NULL) - rows->lower[i]) +
            EQUATION_ROUNDING * bl_row_size(rows, i, prepared->origin, prepared->spread) +
            DRIFT * spread + FORGIVEN_MISSES * prepared->miss;
    }
}

static void settle_facets(const bl_row_shape *self, const bl_prepared *prepared)
{
    const bl_rows *rows = &self->facets.rows;
    for (size_t facet = 0; facet < self->facet_numbers; facet++) {
        self->sides[facet] = BL_NO_SIDE;
    }
    for (size_t i = 0; i < rows->count; i++) {
        double centre = bl_rows_dot(rows, i, prepared->origin, NULL);
        double slack = bl_smaller(rows->upper[i] - centre, centre - rows->lower[i]);
        /* The centre of an unbounded body can be anywhere. */
        self->facets.allowance[i] =
            self->unbounded
                ? 0
                : FACET_ROUNDING * bl_row_size(rows, i, prepared->origin, prepared->spread) +
                      DRIFT * slack;
        self->lengths[i] =
            bl_length(rows->starts[i + 1] - rows->starts[i], rows->values + rows->starts[i]);
        for (size_t side = 2 * i; side < 2 * i + 2; side++) {
            if (isfinite(*bl_side_bound(rows, side))) {
                self->sides[bl_side_facet(rows, side)] = side;
            }
        }
    }
}

static void project_rows(bl_pool *pool, bl_row_shape *self, const bl_matrix *basis)
{
    const bl_rows *rows = &self->facets.rows;
    bl_matrix within = bl_matrix_zeros(pool, rows->count, basis->rows);
    self->normals = bl_matrix_zeros(pool, rows->count, rows->variables);
    if (pool->failed) {
        return;
    }
    for (size_t k = 0; k < basis->rows; k++) {
        for (size_t i = 0; i < rows->count; i++) {
            bl_row(&within, i)[k] = bl_rows_dot(rows, i, bl_row(basis, k), NULL);
        }
    }
    bl_gemm(BL_PLAIN, BL_PLAIN, rows->count, rows->variables, basis->rows, 1, within.values,
            within.stride, basis->values, basis->stride, 0, self->normals.values,
            self->normals.stride);
    for (size_t i = 0; i < rows->count; i++) {
        self->lengths[i] = bl_normalise(rows->variables, bl_row(&self->normals, i));
    }
    bl_pool_release(pool, within.values);
}

static void select_facets(bl_pool *pool, const bl_rows *rows, const bl_prepared *prepared,
                          bl_row_shape *self)
{
    self->facets = select_rows(pool, rows, prepared->facets);
    self->equations = select_rows(pool, rows, prepared->tight);
    self->lengths = BL_NEW(pool, double, self->facets.rows.count);
    self->sides = BL_NEW(pool, size_t, self->facet_numbers);
}

const bl_shape *bl_row_shape_new(billiard_body *body, const bl_prepared *prepared)
{
    bl_pool *pool = &body->pool;
    size_t n = body->info.variables;
    bl_row_shape *self = BL_NEW(pool, bl_row_shape, 1);
    if (self == NULL) {
        return NULL;
    }
    self->shape = (bl_shape){.oracles = &bl_row_oracles, .size = n};
    self->empty = prepared->conflict != NULL;
    if (self->empty) {
        return &self->shape;
    }
    self->unbounded = prepared->ray != NULL;
    self->facet_numbers = body->polytope->facet_numbers;
    self->solved = prepared->reduced.echelon;
    self->body = body;
    select_facets(pool, &body->polytope->rows, prepared, self);
    if (pool->failed) {
        return NULL;
    }
    settle_equations(&self->equations, prepared);
    settle_facets(self, prepared);
    const bl_rows *rows = &self->facets.rows;
    double entries = (double)bl_rows_entries(rows);
    self->table = bl_row_table_new(pool, rows, self->facets.allowance,
                                   self->unbounded ? NULL : prepared->origin);
    const bl_matrix *basis = &body->directions.basis;
    if (BL_PAD * bl_rows_entries(&self->equations.rows) < basis->rows * basis->columns) {
        body->directions.equations = &self->equations.rows;
    }
    body->faces.distinct = &self->table.rows;
    if (body->directions.sparse != NULL) {
        self->shape.scratch_bytes = bl_directions_scratch(&body->directions);
    } else if (body->info.dimension < n) {
        project_rows(pool, self, &body->directions.basis);
    }
    self->shape.cost = 50 + 10 * (double)rows->count +
                       (self->table.columns.rows > 0 ? 0.5 : 2) * entries +
                       2 * (double)(n + bl_rows_entries(&self->equations.rows));
    return &self->shape;
}
