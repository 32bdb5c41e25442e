#include "body/combine/parts.h"
#include "core/hash.h"
#include "linalg/dense.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Room for two polytopes of the largest size, with both sides of every row and bound. */
#define MOST_FACET_NUMBERS (4 * ((size_t)BILLIARD_MAX_ROWS + BILLIARD_MAX_VARIABLES))

billiard_status bl_begin_combined(billiard_body *body, const char *kind, const billiard_body *first,
                                  const billiard_body *second, size_t extra, billiard_error *error)
{
    BL_TRY(bl_body_round(first, NULL, error));
    BL_TRY(second != NULL ? bl_body_round(second, NULL, error) : BILLIARD_OK);
    body->parts[0] = bl_body_retain(first);
    body->info.facet_numbers = first->info.facet_numbers + extra;
    if (second != NULL) {
        body->parts[1] = bl_body_retain(second);
        body->info.facet_numbers += second->info.facet_numbers;
    }
    if (body->info.facet_numbers > MOST_FACET_NUMBERS) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "the %s would have more than %zu facet numbers",
                       kind, MOST_FACET_NUMBERS);
    }
    return BILLIARD_OK;
}

void bl_sign_combined(billiard_body *body, const char *kind, const billiard_body *first,
                      const billiard_body *second)
{
    body->fingerprint = bl_hash_word(bl_hash_bytes(first->fingerprint, kind, strlen(kind)),
                                     second != NULL ? second->fingerprint : 0);
}

void bl_inherit_faces(billiard_body *body, size_t first_column, const bl_rows *equations)
{
    const billiard_body *second = body->parts[1];
    const bl_rows *sources[2] = {body->parts[0]->faces.rows,
                                 second != NULL ? second->faces.rows : equations};
    size_t count = 0;
    size_t entries = 0;
    for (size_t k = 0; k < 2; k++) {
        count += sources[k] != NULL ? sources[k]->count : 0;
        entries += sources[k] != NULL ? bl_rows_entries(sources[k]) : 0;
    }
    bl_rows rows = bl_rows_new(&body->pool, body->info.variables, count, entries);
    if (count == 0 || body->pool.failed) {
        return;
    }
    for (size_t k = 0; k < 2; k++) {
        if (sources[k] != NULL) {
            bl_rows_append(&rows, sources[k], k * first_column,
                           k * body->parts[0]->info.facet_numbers);
        }
    }
    bl_set_flat_faces(body, &rows);
}

billiard_status bl_check_entries(size_t rows, size_t columns, billiard_error *error)
{
    if (columns > 0 && rows > BILLIARD_MAX_ENTRIES / columns) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                       "the body needs a matrix of %zu by %zu, past the limit of %d entries", rows,
                       columns, BILLIARD_MAX_ENTRIES);
    }
    return BILLIARD_OK;
}

billiard_status bl_set_empty(billiard_body *body, const char *cause)
{
    bl_describe(&body->defect, BILLIARD_ERROR_EMPTY, "the body is empty: %s", cause);
    return BILLIARD_OK;
}

bool bl_is_named(const billiard_body *body, size_t variable)
{
    char plain[24];
    snprintf(plain, sizeof plain, "x%zu", variable + 1);
    return strcmp(body->variable_names[variable], plain) != 0;
}

billiard_status bl_complement(bl_pool *pool, const bl_matrix *basis, bl_matrix *rest,
                              billiard_error *error)
{
    size_t n = basis->columns;
    BL_TRY(bl_check_entries(n, n, error));
    bl_matrix whole = bl_matrix_zeros(pool, n, n);
    bl_matrix lower = bl_matrix_zeros(pool, n, n);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    /* Reflections give orthonormal rows for the rows of zeros too. */
    memcpy(whole.values, basis->values, basis->rows * basis->stride * sizeof(double));
    BL_TRY(bl_lq(n, n, whole.values, whole.stride, lower.values, lower.stride, error));
    bl_pool_release(pool, lower.values);
    *rest = whole;
    rest->rows = n - basis->rows;
    rest->values = bl_row(&whole, basis->rows);
    return BILLIARD_OK;
}

void bl_copy_sides(const bl_slabs *from, size_t i, size_t first_facet, bl_slabs *to, size_t j)
{
    to->lower[j] = from->lower[i];
    to->upper[j] = from->upper[i];
    to->lower_facet[j] = from->lower_facet[i] + (isinf(from->lower[i]) ? 0 : first_facet);
    to->upper_facet[j] = from->upper_facet[i] + first_facet;
}
