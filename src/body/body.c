#include "body/body.h"
#include "body/analytic.h"

#include <stdio.h>

/* Holds "x" and any variable's number. */
#define NAME_BYTES 10

billiard_body *bl_body_new(size_t variables)
{
    bl_pool pool = {0};
    billiard_body *body = BL_NEW(&pool, billiard_body, 1);
    if (body != NULL) {
        body->pool = pool;
        body->info.variables = variables;
        atomic_init(&body->references, 1);
        atomic_init(&body->rounding.state, 0);
    }
    return body;
}

const billiard_body *bl_body_retain(const billiard_body *body)
{
    atomic_fetch_add(&((billiard_body *)body)->references, 1);
    return body;
}

void billiard_body_free(billiard_body *body)
{
    /* A loop for the first part, since bodies built up one part at a time nest deeply there. */
    while (body != NULL && atomic_fetch_sub(&body->references, 1) == 1) {
        billiard_body *first = (billiard_body *)body->parts[0];
        billiard_body_free((billiard_body *)body->parts[1]);
        bl_pool_free(&body->rounding.pool);
        bl_cache_free(&body->formula);
        bl_cache_free(&body->emitters[0]);
        bl_cache_free(&body->emitters[1]);
        bl_pool_free(&body->pool);
        body = first;
    }
}

static void name_variables(billiard_body *body)
{
    size_t variables = body->info.variables;
    body->variable_names = BL_NEW(&body->pool, const char *, variables);
    char *names = BL_NEW(&body->pool, char, NAME_BYTES *variables);
    for (size_t j = 0; !body->pool.failed && j < variables; j++) {
        body->variable_names[j] = names + NAME_BYTES * j;
        snprintf(names + NAME_BYTES * j, NAME_BYTES, "x%u", (unsigned)(j + 1) % 100000000);
    }
}

billiard_status bl_body_finish(billiard_body *body, billiard_status status, billiard_body **out,
                               billiard_error *error)
{
    *out = NULL;
    if (status == BILLIARD_OK && body != NULL && body->variable_names == NULL) {
        name_variables(body);
    }
    if (status == BILLIARD_OK && body != NULL && !body->pool.failed &&
        body->defect.status != BILLIARD_ERROR_EMPTY) {
        if (body->polytope == NULL) {
            body->directions.basis = body->frame.basis;
            body->info.dimension = body->frame.axes.rows;
            body->info.interior_point = body->frame.origin;
        }
        body->analytic = bl_analytic_new(body);
    }
    if (status == BILLIARD_OK && (body == NULL || body->pool.failed)) {
        status = BL_NO_MEMORY(error);
    }
    if (status != BILLIARD_OK) {
        billiard_body_free(body);
        return status;
    }
    *out = body;
    return BILLIARD_OK;
}

billiard_status bl_body_check(const billiard_body *body, billiard_error *error)
{
    BL_GIVEN(body, error);
    if (body->defect.status != BILLIARD_OK) {
        return BL_FAIL(error, body->defect.status, "%s", body->defect.message);
    }
    return BILLIARD_OK;
}

bl_region bl_region_pulled_back(bl_pool *pool, const bl_region *region, const double *centre,
                                const bl_matrix *axes)
{
    return (bl_region){.dimension = axes->rows,
                       .slabs = bl_slabs_pulled_back(pool, &region->slabs, centre, axes),
                       .curved = region->curved != NULL
                                     ? bl_pull_back(pool, region->curved, centre, axes, 0)
                                     : NULL};
}

size_t billiard_body_variables(const billiard_body *body)
{
    return body != NULL ? body->info.variables : 0;
}

size_t billiard_body_dimension(const billiard_body *body)
{
    return body != NULL ? body->info.dimension : 0;
}

const char *billiard_body_variable_name(const billiard_body *body, size_t variable)
{
    return variable < billiard_body_variables(body) ? body->variable_names[variable] : NULL;
}

billiard_status billiard_body_basis(const billiard_body *body, double *basis, billiard_error *error)
{
    BL_GIVEN(body, error);
    BL_GIVEN(basis, error);
    if (body->defect.status == BILLIARD_ERROR_EMPTY) {
        return bl_body_check(body, error);
    }
    const bl_matrix *rows = &body->directions.basis;
    if (body->directions.sparse != NULL) {
        BL_TRY(bl_body_round(body, NULL, error));
        rows = &body->frame.basis;
    }
    for (size_t i = 0; i < body->info.dimension; i++) {
        for (size_t j = 0; j < body->info.variables; j++) {
            *basis++ = bl_matrix_at(rows, i, j);
        }
    }
    return BILLIARD_OK;
}
