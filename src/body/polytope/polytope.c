#include "body/polytope/polytope.h"
#include "body/polytope/findings.h"
#include "body/polytope/messages.h"
#include "body/polytope/row_shape.h"
#include "core/guard.h"
#include "core/hash.h"
#include "core/order.h"
#include <math.h>
#include <string.h>

static const char **copy_names(bl_pool *pool, const char *const *names, size_t count)
{
    if (names == NULL) {
        return NULL;
    }
    size_t bytes = 0;
    for (size_t k = 0; k < count; k++) {
        bytes += names[k] != NULL ? strlen(names[k]) + 1 : 0;
    }
    const char **copies = BL_NEW(pool, const char *, count);
    char *text = BL_NEW(pool, char, bytes);
    for (size_t k = 0; k < count && !pool->failed; k++) {
        if (names[k] != NULL) {
            copies[k] = text;
            text = stpcpy(text, names[k]) + 1;
        }
    }
    return copies;
}

static uint64_t fingerprint(const bl_rows *rows)
{
    uint64_t hash = bl_hash_word(rows->variables, rows->count);
    hash = bl_hash_doubles(hash, rows->values, bl_rows_entries(rows));
    hash = bl_hash_doubles(hash, rows->lower, rows->count);
    hash = bl_hash_doubles(hash, rows->upper, rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        hash = bl_hash_word(hash, rows->starts[i + 1]);
    }
    for (size_t k = 0; k < bl_rows_entries(rows); k++) {
        hash = bl_hash_word(hash, rows->columns[k]);
    }
    return hash;
}

static billiard_status keep_description(billiard_body *body, const bl_polytope *given,
                                        const char *const *variable_names, billiard_error *error)
{
    const bl_rows *rows = &given->rows;
    bl_pool *pool = &body->pool;
    bl_polytope *copy = BL_COPY(pool, bl_polytope, given, 1);
    bl_rows own = bl_rows_new(pool, rows->variables, rows->count, bl_rows_entries(rows));
    const char **row_names = copy_names(pool, given->row_names, rows->count);
    body->variable_names = copy_names(pool, variable_names, rows->variables);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_rows_append(&own, rows, 0, 0);
    copy->rows = own;
    copy->progress = (bl_progress){0};
    copy->row_names = row_names;
    body->polytope = copy;
    body->info.facet_numbers = given->facet_numbers;
    bl_set_flat_faces(body, &own);
    body->fingerprint = fingerprint(rows);
    return BILLIARD_OK;
}

/* Bounds that cross are both missed, and every other bound is met even if an equation is not. */
static void mend_bounds(const billiard_body *body, const bl_prepared *prepared)
{
    double *least = (double *)body->least;
    double *most = (double *)body->most;
    for (size_t j = 0; j < body->info.variables; j++) {
        if (least[j] > most[j]) {
            least[j] = most[j] = prepared->origin[j];
        }
        prepared->origin[j] = bl_smaller(bl_larger(prepared->origin[j], least[j]), most[j]);
    }
}

static billiard_status build(billiard_body *body, const bl_polytope *given, billiard_error *error)
{
    bl_polytope *polytope = (bl_polytope *)body->polytope;
    bl_prepared *prepared = BL_NEW(&body->pool, bl_prepared, 1);
    if (body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    polytope->prepared = prepared;
    BL_TRY(bl_prepare(&body->pool, &polytope->rows, given->prepared, &given->progress, prepared,
                      error));
    if (prepared->conflict == NULL) {
        mend_bounds(body, prepared);
        body->standard_form = &prepared->reduced.form;
        body->info.dimension = bl_standard_dimension(body->standard_form);
        body->info.interior_point = prepared->origin;
        BL_TRY(
            bl_directions_new(&body->pool, prepared, &given->progress, &body->directions, error));
    }
    body->shape = bl_row_shape_new(body, prepared);
    bl_list_findings(&body->pool, polytope, &body->info);
    if (body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    if (prepared->conflict != NULL) {
        bl_describe_empty(body, prepared->conflict);
    } else if (prepared->ray != NULL) {
        size_t variable = bl_largest_entry(body->info.variables, prepared->ray);
        bl_describe_unbounded(body, variable, prepared->ray[variable] < 0);
    }
    return BILLIARD_OK;
}

billiard_status bl_body_from_rows(billiard_body **body, const bl_polytope *polytope,
                                  const char *const *variable_names, billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    billiard_body *made = bl_body_new(polytope->rows.variables);
    billiard_status status = made != NULL ? keep_description(made, polytope, variable_names, error)
                                          : BL_NO_MEMORY(error);
    if (status == BILLIARD_OK) {
        status = build(made, polytope, error);
    }
    return bl_body_finish(made, status, body, error);
}
