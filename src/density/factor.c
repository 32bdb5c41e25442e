/* What the kinds of factor share. */
#include "density/factor.h"

#include "body/polytope/polytope.h"
#include "core/hash.h"

void bl_fingerprint_field(bl_density *density, bl_density_field field, const double *values,
                          size_t count)
{
    density->fingerprint =
        bl_hash_doubles(bl_hash_word(density->fingerprint, (uint64_t)field), values, count);
}

billiard_status bl_read_matrix(bl_pool *pool, const char *name, bl_density_field field,
                               const billiard_matrix *given, bl_density *density, bl_sparse *matrix,
                               billiard_error *error)
{
    billiard_polytope as_rows = {.variables = density->variables,
                                 .rows = given->rows,
                                 .values = given->values,
                                 .starts = given->starts,
                                 .columns = given->columns};
    bl_rows rows;
    billiard_error cause;
    billiard_status status = bl_read_rows(pool, &as_rows, &rows, &cause);
    if (status != BILLIARD_OK) {
        return BL_FAIL(error, status, "%s: %s", name, cause.message);
    }
    *matrix = (bl_sparse){given->rows, density->variables, rows.starts, rows.columns, rows.values};
    for (size_t i = 0; i < matrix->rows; i++) {
        size_t first = rows.starts[i];
        bl_fingerprint_field(density, field, rows.values + first, rows.starts[i + 1] - first);
        for (size_t k = first; k < rows.starts[i + 1]; k++) {
            density->fingerprint = bl_hash_word(density->fingerprint, rows.columns[k]);
        }
    }
    return BILLIARD_OK;
}

bl_matrix bl_sparse_on_axes(bl_pool *pool, const bl_sparse *a, const bl_matrix *axes)
{
    bl_matrix product = bl_matrix_zeros(pool, a->rows, axes->rows);
    bl_matrix turned = bl_matrix_transposed(pool, axes);
    for (size_t i = 0; !pool->failed && i < a->rows; i++) {
        double *row = bl_row(&product, i);
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            size_t j = a->indices[k];
            if (axes->diagonal) {
                row[j] = a->values[k] * axes->values[j];
            } else {
                bl_along(axes->rows, row, a->values[k], bl_row(&turned, j), row);
            }
        }
    }
    bl_pool_release(pool, turned.values);
    return product;
}

bl_matrix bl_gram_of_rows(bl_pool *pool, const bl_matrix *a)
{
    bl_matrix turned = bl_matrix_transposed(pool, a);
    bl_matrix gram = bl_matrix_product(pool, a, &turned);
    bl_pool_release(pool, turned.values);
    return gram;
}

/* The row of a sparse sum that is being gathered. `places` says where each column last went. */
typedef struct gathering {
    bl_sparse *sum; /* Its entries are only counted while it has no values. */
    size_t *places; /* Counted from 1. */
    size_t first, end;
} gathering;

static void gather(gathering *row, const bl_sparse *from, size_t i, double multiple)
{
    for (size_t k = from->starts[i]; k < from->starts[i + 1]; k++) {
        size_t *place = &row->places[from->indices[k]];
        *place = *place > row->first ? *place : ++row->end;
        if (row->sum->values != NULL) {
            row->sum->indices[*place - 1] = from->indices[k];
            row->sum->values[*place - 1] += multiple * from->values[k];
        }
    }
}

/* Returns the number of entries, or stops once that is past the limit. */
static size_t multiply_add(bl_pool *pool, const bl_sparse *a, const bl_sparse *b,
                           const bl_sparse *c, bl_sparse *sum)
{
    gathering row = {.sum = sum, .places = BL_NEW(pool, size_t, b->columns)};
    for (size_t i = 0; !pool->failed && i < a->rows && row.end <= BILLIARD_MAX_ENTRIES; i++) {
        row.first = row.end;
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            gather(&row, b, a->indices[k], a->values[k]);
        }
        if (c->rows > 0) {
            gather(&row, c, i, 1);
        }
        if (sum->values != NULL) {
            sum->starts[i + 1] = row.end;
        }
    }
    bl_pool_release(pool, row.places);
    return row.end;
}

bl_sparse bl_sparse_multiply_add(bl_pool *pool, const bl_sparse *a, const bl_sparse *b,
                                 const bl_sparse *c)
{
    bl_sparse sum = {0};
    size_t entries = multiply_add(pool, a, b, c, &sum);
    pool->failed |= entries > BILLIARD_MAX_ENTRIES;
    sum = bl_sparse_new(pool, a->rows, b->columns, pool->failed ? 0 : entries);
    multiply_add(pool, a, b, c, &sum);
    return sum;
}
