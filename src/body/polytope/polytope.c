#include "body/polytope/polytope.h"
#include "body/polytope/messages.h"
#include "body/polytope/row_shape.h"
#include "core/guard.h"
#include "core/hash.h"
#include "linalg/stretch.h"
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
    copy->row_names = row_names;
    body->polytope = copy;
    body->info.facet_numbers = given->facet_numbers;
    bl_set_flat_faces(body, &own);
    body->fingerprint = fingerprint(rows);
    return BILLIARD_OK;
}

typedef enum role { UNLISTED, FIXED, IMPLIED, REDUNDANT, CONFLICTING } role;

static billiard_list list_of(bl_pool *pool, const role *roles, size_t count, role wanted)
{
    size_t found = 0;
    for (size_t k = 0; k < count; k++) {
        found += roles[k] == wanted;
    }
    size_t *items = BL_NEW(pool, size_t, found);
    for (size_t k = 0, next = 0; k < count && items != NULL; k++) {
        if (roles[k] == wanted) {
            items[next++] = k;
        }
    }
    return (billiard_list){found, items};
}

static role role_of(const bl_rows *rows, const bl_prepared *prepared, size_t side)
{
    bool equation = bl_is_equation(rows, side / 2);
    if (prepared->conflict != NULL) {
        return prepared->conflict[side | equation] ? CONFLICTING : UNLISTED;
    }
    if (equation) {
        return UNLISTED;
    }
    return prepared->tight[side] ? IMPLIED : REDUNDANT;
}

/* Lists what became of each side, and gives the slabs the user's numbers. */
static void list_findings(billiard_body *body, const bl_prepared *prepared, role *roles)
{
    const bl_rows *rows = &body->polytope->rows;
    billiard_info *info = &body->info;
    for (size_t side = 0; side < 2 * rows->count; side++) {
        if (isfinite(*bl_side_bound(rows, side))) {
            roles[bl_side_facet(rows, side)] = role_of(rows, prepared, side);
        }
    }
    for (size_t end = 0; end < 2 * prepared->slabs.normals.rows; end++) {
        size_t *owner = bl_end_owner(&prepared->slabs, end);
        if (*owner != BL_NO_SIDE) {
            *owner = bl_side_facet(rows, *owner);
            roles[*owner] = UNLISTED;
            info->facets++;
        }
    }
    info->implied = list_of(&body->pool, roles, info->facet_numbers, IMPLIED);
    info->redundant = list_of(&body->pool, roles, info->facet_numbers, REDUNDANT);
    info->conflict = list_of(&body->pool, roles, info->facet_numbers, CONFLICTING);
    for (size_t j = 0; j < info->variables; j++) {
        roles[j] = prepared->conflict == NULL && prepared->spread[j] == 0 ? FIXED : UNLISTED;
    }
    info->fixed = list_of(&body->pool, roles, info->variables, FIXED);
}

static billiard_status set_region(billiard_body *body, const bl_prepared *prepared,
                                  billiard_error *error)
{
    BL_TRY(bl_frame_new(&body->pool, prepared->origin, &prepared->axes, &body->frame, error));
    body->region = (bl_region){.dimension = prepared->axes.rows, .slabs = prepared->slabs};
    body->rounded = prepared->unbounded == SIZE_MAX;
    if (body->rounded && body->region.dimension > 0) {
        body->info.aspect_ratio = fmax(bl_largest_stretch(&body->pool, &body->frame.axes) *
                                           bl_largest_stretch(&body->pool, &body->frame.inverse),
                                       1);
    }
    return BILLIARD_OK;
}

static billiard_status build(billiard_body *body, bl_pool *work, billiard_error *error)
{
    bl_prepared prepared;
    BL_TRY(bl_prepare(&body->pool, work, &body->polytope->rows, &prepared, error));
    if (prepared.conflict == NULL) {
        BL_TRY(set_region(body, &prepared, error));
    }
    body->shape = bl_row_shape_new(body, &prepared);
    role *roles = BL_NEW(work, role, body->info.facet_numbers + body->info.variables);
    if (roles != NULL) {
        list_findings(body, &prepared, roles);
    }
    if (work->failed || body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    if (prepared.conflict != NULL) {
        bl_describe_empty(body, prepared.conflict);
    } else if (prepared.unbounded != SIZE_MAX) {
        bl_describe_unbounded(body, prepared.unbounded, prepared.falls);
    }
    return BILLIARD_OK;
}

billiard_status bl_body_from_rows(billiard_body **body, const bl_polytope *polytope,
                                  const char *const *variable_names, billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    bl_pool work = {0};
    billiard_body *made = bl_body_new(polytope->rows.variables);
    billiard_status status = made != NULL ? keep_description(made, polytope, variable_names, error)
                                          : BL_NO_MEMORY(error);
    if (status == BILLIARD_OK) {
        status = build(made, &work, error);
    }
    bl_pool_free(&work);
    return bl_body_finish(made, status, body, error);
}
