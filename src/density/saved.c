#include "density/saved.h"

#include "linalg/saved_matrix.h"

#include <math.h>

static void put_sparse(bl_writer *writer, const bl_sparse *a)
{
    bl_put_word(writer, a->rows);
    if (a->rows > 0) {
        bl_put_word(writer, bl_sparse_entries(a));
        for (size_t i = 0; i < a->rows; i++) {
            bl_put_word(writer, a->starts[i + 1]);
        }
        for (size_t k = 0; k < bl_sparse_entries(a); k++) {
            bl_put_word(writer, a->indices[k]);
        }
        bl_put_numbers(writer, a->values, bl_sparse_entries(a));
    }
}

/* The columns rise within each row. The result has no rows if the reader fails. */
static bl_sparse get_sparse(bl_reader *reader, bl_pool *pool, size_t columns)
{
    size_t rows = bl_get_count(reader, 0, SIZE_MAX);
    size_t entries = rows > 0 ? bl_get_count(reader, 0, SIZE_MAX) : 0;
    if (!bl_reader_has(reader, rows, 1) || !bl_reader_has(reader, entries, 2)) {
        return (bl_sparse){0};
    }
    bl_sparse a = bl_sparse_new(pool, rows, columns, entries);
    for (size_t i = 0; bl_reader_check_pool(reader, pool) && i < rows; i++) {
        a.starts[i + 1] = bl_get_count(reader, i + 1 < rows ? a.starts[i] : entries, entries);
    }
    for (size_t i = 0; reader->status == BILLIARD_OK && i < rows; i++) {
        for (size_t k = a.starts[i]; k < a.starts[i + 1]; k++) {
            a.indices[k] =
                bl_get_count(reader, k > a.starts[i] ? a.indices[k - 1] + 1 : 0, columns - 1);
        }
    }
    bl_get_numbers(reader, a.values, entries);
    return reader->status == BILLIARD_OK ? a : (bl_sparse){0};
}

void bl_put_rows(bl_writer *writer, const bl_rows *rows)
{
    put_sparse(writer, &(bl_sparse){rows->count, rows->variables, rows->starts, rows->columns,
                                    rows->values});
    bl_put_numbers(writer, rows->lower, rows->count);
    bl_put_numbers(writer, rows->upper, rows->count);
}

bl_rows bl_get_rows(bl_reader *reader, bl_pool *pool, size_t variables)
{
    bl_sparse a = get_sparse(reader, pool, variables);
    bl_rows rows = bl_rows_new(pool, variables, a.rows, a.rows > 0 ? bl_sparse_entries(&a) : 0);
    for (size_t i = 0; bl_reader_check_pool(reader, pool) && i < a.rows; i++) {
        for (size_t k = a.starts[i]; k < a.starts[i + 1]; k++) {
            bl_rows_put(&rows, a.indices[k], a.values[k]);
        }
        bl_rows_end(&rows, 0, 0, 0, 0);
    }
    bl_get_bounds(reader, rows.lower, rows.count, -INFINITY);
    bl_get_bounds(reader, rows.upper, rows.count, INFINITY);
    return rows;
}

static void put_optional(bl_writer *writer, const double *values, size_t count)
{
    bl_put_word(writer, values != NULL);
    bl_put_numbers(writer, values, values != NULL ? count : 0);
}

static double *get_optional(bl_reader *reader, bl_pool *pool, size_t count)
{
    return bl_get_flag(reader) ? bl_get_vector(reader, pool, count) : NULL;
}

void bl_put_density(bl_writer *writer, const bl_density *density)
{
    size_t n = density->variables;
    bl_put_word(writer, density->fingerprint);
    bl_put_word(writer, density->is_incomplete);
    if (density->is_incomplete) {
        return;
    }
    put_optional(writer, density->rate, n);
    bl_put_rows(writer, &density->measurements);
    bl_put_numbers(writer, density->mean, n);
    put_sparse(writer, &density->precision);
    put_optional(writer, density->deviations, n);
    if (density->deviations != NULL) {
        bl_put_matrix(writer, &density->whitening);
    }
    bl_put_rows(writer, &density->flat);
    put_optional(writer, density->powers, n);
}

void bl_get_density(bl_reader *reader, bl_pool *pool, bl_density *density)
{
    size_t n = density->variables;
    density->fingerprint = bl_get_word(reader);
    density->is_incomplete = bl_get_flag(reader);
    if (density->is_incomplete) {
        return;
    }
    density->rate = get_optional(reader, pool, n);
    density->measurements = bl_get_rows(reader, pool, n);
    density->mean = bl_get_vector(reader, pool, n);
    density->precision = get_sparse(reader, pool, n);
    bl_reader_require(reader, density->precision.rows == 0 || density->precision.rows == n);
    density->deviations = get_optional(reader, pool, n);
    if (density->deviations != NULL) {
        density->whitening = bl_get_matrix(reader, pool, n, n);
        bl_reader_require(reader, !density->whitening.diagonal);
    }
    density->flat = bl_get_rows(reader, pool, n);
    density->powers = get_optional(reader, pool, n);
    for (size_t j = 0; density->powers != NULL && j < n; j++) {
        bl_reader_require(reader, density->powers[j] > -1);
    }
}

billiard_status bl_copy_density(bl_pool *pool, const bl_density *density, const bl_density **copy,
                                billiard_error *error)
{
    *copy = NULL;
    if (density == NULL) {
        return BILLIARD_OK;
    }
    BL_REQUIRE(!density->is_incomplete, error,
               "data that release 1.0 saved does not hold its density: give that again");
    bl_writer size = {0};
    bl_put_density(&size, density);
    bl_writer writer = {.bytes = BL_NEW(pool, unsigned char, size.at)};
    bl_density *made = BL_NEW(pool, bl_density, 1);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_put_density(&writer, density);
    bl_reader reader = {.bytes = writer.bytes, .end = writer.at};
    *made = (bl_density){.variables = density->variables, .callback = density->callback};
    bl_get_density(&reader, pool, made);
    bl_pool_release(pool, writer.bytes);
    *copy = made;
    return bl_reader_status(&reader, error);
}
