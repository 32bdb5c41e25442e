/* The saved section of a sparse walk. It holds its own map to the user's variables, so it does not
 * depend on how a later release prepares the body. */
#include "walk/sparse/sparse_transition.h"

#include <math.h>

static void write_matrix(bl_writer *writer, const bl_sparse *a)
{
    bl_put_indices(writer, a->starts, a->rows + 1);
    bl_put_indices(writer, a->indices, bl_sparse_entries(a));
    bl_put_numbers(writer, a->values, bl_sparse_entries(a));
}

static void write_target(bl_writer *writer, const bl_sparse_target *target)
{
    const bl_standard_form *form = &target->form;
    size_t columns = bl_target_columns(target);
    bl_put_word(writer, columns);
    bl_put_indices(writer, form->column, form->variables);
    bl_put_numbers(writer, form->offset, form->variables);
    bl_put_numbers(writer, form->factor, form->variables);
    bl_put_numbers(writer, form->lower, columns);
    bl_put_numbers(writer, form->upper, columns);
    bl_put_indices(writer, form->lower_facet, columns);
    bl_put_indices(writer, form->upper_facet, columns);
    bl_put_numbers(writer, form->centre, columns);
    bl_put_numbers(writer, target->gradient, columns);
    write_matrix(writer, &target->hessian);
    bl_put_word(writer, target->powers != NULL);
    if (target->powers != NULL) {
        bl_put_numbers(writer, target->powers, columns);
        bl_put_numbers(writer, target->poles, columns);
    }
}

void bl_sparse_save(const bl_transition *transition, bl_writer *writer)
{
    const bl_sparse_transition *self = (const bl_sparse_transition *)transition;
    const bl_line_table *table = &self->table;
    write_target(writer, &self->target);
    write_matrix(writer, &table->directions);
    for (size_t k = 0; k < table->lines.count; k++) {
        bl_put_word(writer, table->visits[k]);
        bl_put_number(writer, table->lines.lines[k].shift);
    }
    if (transition->walk->on_boundary) {
        bl_put_word(writer, self->ends.stretch);
        bl_put_numbers(writer, self->ends.weights, bl_target_columns(&self->target));
    }
}

static size_t *read_indices(bl_reader *reader, bl_pool *pool, size_t count, size_t limit)
{
    size_t *indices = bl_reader_has(reader, count, 1) ? BL_NEW(pool, size_t, count) : NULL;
    if (bl_reader_check_pool(reader, pool)) {
        bl_get_indices(reader, indices, count, limit);
    }
    return indices;
}

static double *read_bounds(bl_reader *reader, bl_pool *pool, size_t count, double infinity)
{
    double *bounds = bl_reader_has(reader, count, 1) ? BL_NEW(pool, double, count) : NULL;
    if (bl_reader_check_pool(reader, pool)) {
        bl_get_bounds(reader, bounds, count, infinity);
    }
    return bounds;
}

static bl_sparse read_matrix(bl_reader *reader, bl_pool *pool, size_t rows, size_t columns)
{
    bl_sparse a = {rows, columns, .starts = read_indices(reader, pool, rows + 1, SIZE_MAX)};
    for (size_t i = 0; a.starts != NULL && i < rows; i++) {
        bl_reader_require(reader, a.starts[0] == 0 && a.starts[i] <= a.starts[i + 1]);
    }
    size_t entries = a.starts != NULL && reader->status == BILLIARD_OK ? a.starts[rows] : 0;
    a.indices = read_indices(reader, pool, entries, columns);
    a.values = bl_get_vector(reader, pool, entries);
    for (size_t e = 0; a.indices != NULL && reader->status == BILLIARD_OK && e < entries; e++) {
        bl_reader_require(reader, a.indices[e] < columns && a.values[e] != 0);
    }
    return a;
}

static void read_target(bl_reader *reader, bl_pool *pool, size_t variables,
                        bl_sparse_target *target)
{
    bl_standard_form *form = &target->form;
    size_t columns = bl_get_count(reader, 1, UINT32_MAX);
    form->a.columns = columns;
    form->variables = variables;
    form->column = read_indices(reader, pool, variables, columns);
    form->offset = bl_get_vector(reader, pool, variables);
    form->factor = bl_get_vector(reader, pool, variables);
    form->lower = read_bounds(reader, pool, columns, -INFINITY);
    form->upper = read_bounds(reader, pool, columns, INFINITY);
    form->lower_facet = read_indices(reader, pool, columns, SIZE_MAX);
    form->upper_facet = read_indices(reader, pool, columns, SIZE_MAX);
    form->centre = bl_get_vector(reader, pool, columns);
    target->gradient = bl_get_vector(reader, pool, columns);
    target->hessian = read_matrix(reader, pool, columns, columns);
    if (bl_get_flag(reader)) {
        target->powers = bl_get_vector(reader, pool, columns);
        target->poles = bl_get_vector(reader, pool, columns);
    }
    for (size_t j = 0; reader->status == BILLIARD_OK && j < columns; j++) {
        bl_reader_require(reader,
                          form->lower[j] < form->centre[j] && form->centre[j] < form->upper[j]);
    }
}

static void read_lines(bl_reader *reader, bl_sparse_transition *self)
{
    bl_pool *pool = &self->base.pool;
    bl_line_table *table = &self->table;
    bl_sparse directions =
        read_matrix(reader, pool, self->body->info.dimension, bl_target_columns(&self->target));
    if (!bl_reader_require(reader, directions.rows > 0)) {
        return;
    }
    *table = bl_line_table_new(pool, &self->target, &directions);
    for (size_t k = 0; bl_reader_check_pool(reader, pool) && k < directions.rows; k++) {
        bl_sparse_line *line = &table->lines.lines[k];
        table->visits[k] = bl_get_count(reader, 1, BL_MOST_VISITS);
        line->shift = bl_get_number(reader);
        bl_reader_require(reader, line->shift > 0 && line->shift <= 1 &&
                                      line[1].first_crossing > line->first_crossing);
    }
    if (reader->status == BILLIARD_OK) {
        bl_lay_out_cycle(pool, table);
        bl_reader_check_pool(reader, pool);
    }
}

billiard_status bl_sparse_load(const bl_walk *walk, const bl_request *request, bl_reader *reader,
                               bl_transition **transition, billiard_error *error)
{
    bl_sparse_transition *self = bl_sparse_transition_new(walk, request->body);
    if (self == NULL) {
        return BL_NO_MEMORY(error);
    }
    *transition = &self->base;
    read_target(reader, &self->base.pool, request->body->info.variables, &self->target);
    read_lines(reader, self);
    if (walk->on_boundary) {
        self->ends.stretch = bl_get_count(reader, 1, BILLIARD_MAX_THIN);
        self->ends.weights =
            bl_get_vector(reader, &self->base.pool, bl_target_columns(&self->target));
    }
    return bl_reader_status(reader, error);
}
