#include "body/combine/polytope_rows.h"
#include "body/combine/parts.h"
#include "body/polytope/polytope.h"
#include <math.h>

static void put_dense(bl_rows *rows, const double *row)
{
    for (size_t j = 0; j < rows->variables; j++) {
        bl_rows_put(rows, j, row[j]);
    }
}

static void add_equation(bl_polytope *polytope, const double *row, double side)
{
    size_t facet = polytope->facet_numbers++;
    put_dense(&polytope->rows, row);
    bl_rows_end(&polytope->rows, side, side, facet, facet);
}

static billiard_status make_room(bl_pool *pool, bl_polytope *polytope, size_t variables,
                                 size_t count, size_t entries, billiard_error *error)
{
    BL_TRY(bl_check_count("variables", variables, BILLIARD_MAX_VARIABLES, error));
    BL_TRY(bl_check_count("rows", count + (count == 0), BILLIARD_MAX_ROWS + 2 * variables, error));
    BL_TRY(bl_check_entries(entries, 1, error));
    *polytope = (bl_polytope){.rows = bl_rows_new(pool, variables, count, entries),
                              .row_names = BL_NEW(pool, const char *, count)};
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static void append(bl_polytope *polytope, const bl_polytope *more, size_t first_column)
{
    for (size_t i = 0; more->row_names != NULL && i < more->rows.count; i++) {
        polytope->row_names[polytope->rows.count + i] = more->row_names[i];
    }
    bl_rows_append(&polytope->rows, &more->rows, first_column, polytope->facet_numbers);
    polytope->facet_numbers += more->facet_numbers;
}

/* Prepares the polytope, unless writing it failed, and frees the pool that holds it. */
static billiard_status prepare(billiard_body **body, bl_pool *pool, billiard_status status,
                               const bl_polytope *polytope, const char *const *names,
                               billiard_error *error)
{
    if (status == BILLIARD_OK) {
        status = bl_body_from_rows(body, polytope, names, error);
    }
    bl_pool_free(pool);
    return status;
}

billiard_status bl_join_polytopes(billiard_body **body, const billiard_body *first,
                                  const billiard_body *second, size_t first_column,
                                  const char *const *names, billiard_error *error)
{
    const bl_rows *a = &first->polytope->rows;
    const bl_rows *b = &second->polytope->rows;
    bl_pool pool = {0};
    bl_polytope joined;
    billiard_status status =
        make_room(&pool, &joined, first_column + b->variables, a->count + b->count,
                  bl_rows_entries(a) + bl_rows_entries(b), error);
    if (status == BILLIARD_OK) {
        append(&joined, first->polytope, 0);
        append(&joined, second->polytope, first_column);
    }
    return prepare(body, &pool, status, &joined, names, error);
}

billiard_status bl_slice_polytope(billiard_body **body, const billiard_body *base, size_t equations,
                                  const double *e, const double *f, billiard_error *error)
{
    const bl_rows *rows = &base->polytope->rows;
    size_t n = rows->variables;
    bl_pool pool = {0};
    bl_polytope sliced;
    billiard_status status = make_room(&pool, &sliced, n, rows->count + equations,
                                       bl_rows_entries(rows) + equations * n, error);
    if (status == BILLIARD_OK) {
        append(&sliced, base->polytope, 0);
        for (size_t i = 0; i < equations; i++) {
            add_equation(&sliced, e + i * n, f[i]);
        }
    }
    return prepare(body, &pool, status, &sliced, base->variable_names, error);
}

/* Row i within the base's hull, in the coordinates of its basis. False if it is constant there. */
static bool restrict_row(const billiard_body *base, size_t i, double *dense, double *within)
{
    const bl_rows *rows = &base->polytope->rows;
    for (size_t j = 0; j < rows->variables; j++) {
        dense[j] = 0;
    }
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        dense[rows->columns[k]] = rows->values[k];
    }
    bl_project(&base->frame.basis, dense, within);
    return rows->lower[i] != rows->upper[i] && !(isinf(rows->lower[i]) && isinf(rows->upper[i])) &&
           bl_length(base->info.dimension, within) >
               BL_PARALLEL * bl_length(rows->variables, dense);
}

static billiard_status write_image(bl_pool *pool, bl_polytope *mapped, const billiard_body *base,
                                   const double *origin, const bl_frame *image,
                                   billiard_error *error)
{
    const bl_polytope *source = base->polytope;
    const bl_rows *rows = &source->rows;
    size_t n = image->axes.columns;
    bl_matrix across = {0};
    if (image->axes.rows < n) {
        BL_TRY(bl_complement(pool, &image->basis, &across, error));
    }
    bl_matrix map = bl_frame_map(pool, image);
    double *dense = BL_NEW(pool, double, rows->variables);
    double *within = BL_NEW(pool, double, rows->variables);
    double *row = BL_NEW(pool, double, n);
    size_t count = rows->count + across.rows;
    BL_TRY(make_room(pool, mapped, n, count, count * n, error));
    for (size_t i = 0; i < rows->count; i++) {
        if (restrict_row(base, i, dense, within)) {
            bl_combine(&map, within, row);
            double shift = bl_dot(n, row, image->origin) - bl_rows_dot(rows, i, origin, NULL);
            mapped->row_names[mapped->rows.count] =
                source->row_names != NULL ? source->row_names[i] : NULL;
            put_dense(&mapped->rows, row);
            bl_rows_end(&mapped->rows, rows->lower[i] + shift, rows->upper[i] + shift,
                        rows->lower_facet[i], rows->upper_facet[i]);
        }
    }
    mapped->facet_numbers = source->facet_numbers;
    for (size_t i = 0; i < across.rows; i++) {
        add_equation(mapped, bl_row(&across, i), bl_dot(n, bl_row(&across, i), image->origin));
    }
    return BILLIARD_OK;
}

billiard_status bl_map_polytope(billiard_body **body, const billiard_body *base,
                                const double *origin, const bl_frame *image, billiard_error *error)
{
    bl_pool pool = {0};
    bl_polytope mapped;
    billiard_status status = write_image(&pool, &mapped, base, origin, image, error);
    return prepare(body, &pool, status, &mapped, NULL, error);
}

billiard_status bl_slab_polytope(billiard_body **body, const bl_slabs *slabs, billiard_error *error)
{
    const bl_matrix *normals = &slabs->normals;
    bl_pool pool = {0};
    bl_polytope flat;
    billiard_status status = make_room(&pool, &flat, normals->columns, normals->rows,
                                       normals->rows * normals->columns, error);
    for (size_t i = 0; status == BILLIARD_OK && i < normals->rows; i++) {
        put_dense(&flat.rows, bl_row(normals, i));
        bl_rows_end(&flat.rows, slabs->lower[i], slabs->upper[i], 2 * i, 2 * i + 1);
        flat.facet_numbers += 2;
    }
    return prepare(body, &pool, status, &flat, NULL, error);
}
