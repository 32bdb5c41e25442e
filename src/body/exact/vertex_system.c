#include "body/exact/vertex_system.h"
#include "kernel/kernels.h"
#include "linalg/dense.h"
#include "linalg/sparse.h"
#include <math.h>

#define DEPENDENT 1e-11 /* The distance of a unit row from the span of the others. */

/* The facets' rows and then the independent equations, as they are put in order. */
typedef struct ordering {
    bl_pool work;
    bl_rows all;
    size_t facets;
    size_t *open;        /* By row: how many of its variables are not yet found. */
    size_t *ready;       /* Rows that have one: the facets' stack up from the start, */
    size_t waiting[2];   /* and the equations' from `facets` on. */
    bool *taken, *found; /* By row, and by variable. */
    size_t facets_left;  /* How many more the system takes. */
} ordering;

static bl_matrix dense_rows(bl_pool *pool, const bl_rows *rows)
{
    bl_matrix dense = bl_matrix_zeros(pool, rows->count, rows->variables);
    for (size_t i = 0; i < rows->count && !pool->failed; i++) {
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            bl_row(&dense, i)[rows->columns[k]] = rows->values[k];
        }
    }
    return dense;
}

/* Appends independent equations to the facets' rows, and finds their span and its measure. */
static billiard_status join_equations(bl_pool *pool, ordering *self, const bl_rows *equations,
                                      bl_vertex_system *system, billiard_error *error)
{
    system->across = dense_rows(pool, equations);
    size_t *order = BL_NEW(&self->work, size_t, equations->count);
    double *lengths = BL_NEW(&self->work, double, equations->count);
    if (pool->failed || self->work.failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < equations->count; i++) {
        lengths[i] = bl_normalise(equations->variables, bl_row(&system->across, i));
    }
    bl_matrix lower = system->across;
    if (equations->count > 0) {
        BL_TRY(bl_pivoted_lq(&self->work, &system->across, DEPENDENT, order, &lower, error));
    }
    for (size_t rank = 0; rank < system->across.rows; rank++) {
        size_t i = order[rank];
        system->log_volume += log(lengths[i] * bl_row(&lower, rank)[rank]);
        for (size_t k = equations->starts[i]; k < equations->starts[i + 1]; k++) {
            bl_rows_put(&self->all, equations->columns[k], equations->values[k]);
        }
        bl_rows_end(&self->all, equations->lower[i], equations->lower[i], 0, 0);
    }
    return BILLIARD_OK;
}

static void note_if_ready(ordering *self, size_t i)
{
    if (self->open[i] == 1) {
        bool equation = i >= self->facets;
        self->ready[(equation ? self->facets : 0) + self->waiting[equation]++] = i;
    }
}

/* Equations go first, since the system needs all of them but may leave out a facet. */
static size_t next_ready(ordering *self)
{
    while (self->waiting[1] > 0 || (self->waiting[0] > 0 && self->facets_left > 0)) {
        bool equation = self->waiting[1] > 0;
        size_t i = self->ready[(equation ? self->facets : 0) + --self->waiting[equation]];
        if (self->open[i] == 1) {
            return i;
        }
    }
    return SIZE_MAX;
}

static void take_row(ordering *self, size_t i, double scale, bl_vertex_system *system)
{
    const bl_rows *all = &self->all;
    size_t at = system->rows.count;
    for (size_t k = all->starts[i]; k < all->starts[i + 1]; k++) {
        bl_rows_put(&system->rows, all->columns[k],
                    self->found[all->columns[k]] ? scale * all->values[k] : 0);
    }
    bl_rows_end(&system->rows, all->lower[i], all->upper[i], 0, 0);
    system->sources[at] = i < self->facets ? i : SIZE_MAX;
    system->scales[at] = scale;
    system->log_volume += log(fabs(scale));
    self->taken[i] = true;
    self->facets_left -= i < self->facets;
}

static void take_triangular_rows(ordering *self, const bl_sparse *columns, bl_vertex_system *system)
{
    const bl_rows *all = &self->all;
    for (size_t i = all->count; i-- > 0;) {
        self->open[i] = all->starts[i + 1] - all->starts[i];
        note_if_ready(self, i);
    }
    for (size_t i; (i = next_ready(self)) != SIZE_MAX;) {
        size_t pivot = all->starts[i];
        while (self->found[all->columns[pivot]]) {
            pivot++;
        }
        size_t j = all->columns[pivot];
        take_row(self, i, 1 / all->values[pivot], system);
        size_t at = system->triangular++;
        system->unknowns[at] = j;
        system->plain += system->plain == at && system->sources[at] == at && j == at &&
                         bl_rows_entries(&system->rows) == 0;
        self->found[j] = true;
        for (size_t k = columns->starts[j]; k < columns->starts[j + 1]; k++) {
            self->open[columns->indices[k]]--;
            note_if_ready(self, columns->indices[k]);
        }
    }
}

/* Inverts the square `block`, whose columns may have very different units. */
static billiard_status invert_block(bl_pool *pool, ordering *self, bl_matrix *block,
                                    bl_vertex_system *system, billiard_error *error)
{
    size_t n = block->rows;
    bl_matrix columns = bl_matrix_transposed(&self->work, block);
    system->inverse = bl_matrix_zeros(pool, n, n);
    system->at_centre = BL_NEW(pool, double, n);
    bl_matrix lower = *block;
    if (pool->failed || self->work.failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t k = 0; k < n; k++) {
        bl_along(n, system->at_centre, system->centre[system->unknowns[system->triangular + k]],
                 bl_row(&columns, k), system->at_centre);
    }
    /* With block' = l q, the inverse of block' is q' l^-1. */
    BL_TRY(bl_lq(n, n, columns.values, columns.stride, lower.values, lower.stride, error));
    for (size_t i = 0; i < n; i++) {
        system->log_volume -= log(fabs(bl_row(&lower, i)[i]));
    }
    system->solved = isfinite(system->log_volume) && bl_invert_lower(n, lower.values, lower.stride);
    bl_gemm(BL_TRANSPOSED, BL_PLAIN, n, n, n, 1, columns.values, columns.stride, lower.values,
            lower.stride, 0, system->inverse.values, system->inverse.stride);
    return BILLIARD_OK;
}

static billiard_status take_other_rows(bl_pool *pool, ordering *self, const bl_sparse *columns,
                                       bl_vertex_system *system, billiard_error *error)
{
    const bl_rows *all = &self->all;
    size_t *places = BL_NEW(&self->work, size_t, all->variables);
    size_t size = 0;
    for (size_t j = 0; j < all->variables && places != NULL; j++) {
        if (!self->found[j] && columns->starts[j + 1] > columns->starts[j]) {
            system->unknowns[system->triangular + size] = j;
            places[j] = size++;
        }
    }
    size = size <= BILLIARD_MAX_DIMENSION ? size : 0;
    bl_matrix block = bl_matrix_zeros(&self->work, size, size);
    if (self->work.failed) {
        return BL_NO_MEMORY(error);
    }
    size_t filled = 0;
    for (size_t i = all->count; i-- > 0;) {
        if (self->taken[i]) {
            continue;
        }
        if (i < self->facets && (self->facets_left == 0 || self->open[i] == 0)) {
            system->left_out = i;
        } else if (filled++ < size) {
            size_t first = all->starts[i];
            double scale = 1 / bl_length(all->starts[i + 1] - first, all->values + first);
            for (size_t k = first; k < all->starts[i + 1]; k++) {
                if (!self->found[all->columns[k]]) {
                    bl_row(&block, filled - 1)[places[all->columns[k]]] = scale * all->values[k];
                }
            }
            take_row(self, i, scale, system);
        }
    }
    system->solved = filled == size && self->facets_left == 0;
    return system->solved && size > 0 ? invert_block(pool, self, &block, system, error)
                                      : BILLIARD_OK;
}

static billiard_status put_in_order(bl_pool *pool, ordering *self, const bl_facet_rows *given,
                                    bl_vertex_system *system, billiard_error *error)
{
    size_t n = given->facets.variables, count = given->facets.count + given->equations.count;
    size_t entries = bl_rows_entries(&given->facets) + bl_rows_entries(&given->equations);
    self->all = bl_rows_new(&self->work, n, count, entries);
    self->open = BL_NEW(&self->work, size_t, count);
    self->ready = BL_NEW(&self->work, size_t, count);
    self->taken = BL_NEW(&self->work, bool, count);
    self->found = BL_NEW(&self->work, bool, n);
    system->rows = bl_rows_new(pool, n, count, entries);
    system->sources = BL_NEW(pool, size_t, count);
    system->unknowns = BL_NEW(pool, size_t, n);
    system->scales = BL_NEW(pool, double, count);
    if (pool->failed || self->work.failed) {
        return BL_NO_MEMORY(error);
    }
    bl_rows_append(&self->all, &given->facets, 0, 0);
    BL_TRY(join_equations(pool, self, &given->equations, system, error));
    const bl_rows *all = &self->all;
    bl_sparse columns = bl_sparse_transposed(
        &self->work, &(bl_sparse){all->count, n, all->starts, all->columns, all->values});
    if (self->work.failed) {
        return BL_NO_MEMORY(error);
    }
    take_triangular_rows(self, &columns, system);
    return take_other_rows(pool, self, &columns, system, error);
}

static bool is_all_dense(const bl_vertex_system *system, size_t variables)
{
    bool dense = system->solved && system->triangular == 0 && system->rows.count == variables;
    for (size_t i = 0; dense && i < variables; i++) {
        dense =
            system->sources[i] == i && system->unknowns[i] == i && system->rows.starts[i + 1] == 0;
    }
    return dense;
}

billiard_status bl_vertex_system_new(bl_pool *pool, const bl_facet_rows *rows,
                                     const billiard_info *info, bl_vertex_system *system,
                                     billiard_error *error)
{
    *system = (bl_vertex_system){
        .left_out = SIZE_MAX, .centre = info->interior_point, .kernels = bl_kernel_variant(0)};
    if (rows->equations.count > BILLIARD_MAX_ENTRIES / 4 / rows->equations.variables) {
        return BILLIARD_OK;
    }
    ordering self = {.facets = rows->facets.count, .facets_left = info->dimension};
    billiard_status status = put_in_order(pool, &self, rows, system, error);
    bl_pool_free(&self.work);
    system->all_dense =
        status == BILLIARD_OK && !pool->failed && is_all_dense(system, info->variables);
    return status;
}

void bl_vertex_begin(const bl_vertex_system *system, const double *values, double *x, double *work)
{
    const bl_rows *rows = &system->rows;
    if (system->all_dense) {
        system->kernels->multiply(rows->count, system->scales, values, work);
        return;
    }
    size_t in_vectors = system->plain / BL_PAD * BL_PAD;
    if (in_vectors > 0) {
        system->kernels->multiply(in_vectors, system->scales, values, x);
    }
    for (size_t i = in_vectors; i < rows->count; i++) {
        size_t source = system->sources[i];
        double value = system->scales[i] * (source != SIZE_MAX ? values[source] : rows->lower[i]);
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            value -= rows->values[k] * x[rows->columns[k]];
        }
        *(i < system->triangular ? &x[system->unknowns[i]] : &work[i - system->triangular]) = value;
    }
}

void bl_vertex_finish(const bl_vertex_system *system, size_t count, double *x, size_t x_stride,
                      double *work, size_t work_stride)
{
    size_t size = system->inverse.rows;
    const size_t *unknowns = system->unknowns + system->triangular;
    if (size == 0) {
        return;
    }
    for (size_t c = 0; c < count; c++) {
        bl_along(size, work + c * work_stride, -1, system->at_centre, work + c * work_stride);
    }
    bl_combine_rows(&system->inverse, count, work, work_stride, work + size, work_stride);
    for (size_t c = 0; c < count; c++, x += x_stride, work += work_stride) {
        if (system->all_dense) {
            bl_along(size, system->centre, 1, work + size, x);
        }
        for (size_t k = 0; !system->all_dense && k < size; k++) {
            x[unknowns[k]] = system->centre[unknowns[k]] + work[size + k];
        }
    }
}

void bl_vertex_solve(const bl_vertex_system *system, const double *values, double *x, double *work)
{
    bl_vertex_begin(system, values, x, work);
    bl_vertex_finish(system, 1, x, 0, work, 0);
}

void bl_vertex_slopes(const bl_vertex_system *system, double *gradient, double *slopes,
                      double *work)
{
    const bl_rows *rows = &system->rows;
    size_t size = system->inverse.rows;
    for (size_t k = 0; k < size; k++) {
        work[size + k] = gradient[system->unknowns[system->triangular + k]];
    }
    if (size > 0) {
        bl_project(&system->inverse, work + size, work);
    }
    for (size_t i = rows->count; i-- > 0;) {
        double slope =
            i < system->triangular ? gradient[system->unknowns[i]] : work[i - system->triangular];
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            gradient[rows->columns[k]] -= slope * rows->values[k];
        }
        if (system->sources[i] != SIZE_MAX) {
            slopes[system->sources[i]] = slope * system->scales[i];
        }
    }
}
