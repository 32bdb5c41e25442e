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
    const bl_rows *rows = base->faces.rows;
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

/* For each old variable, one more than the number of a new variable that depends on it alone, or 0.
 */
static size_t *find_copies(bl_pool *pool, const bl_matrix *matrix)
{
    size_t *copies = BL_NEW(pool, size_t, matrix->columns);
    for (size_t i = 0; copies != NULL && i < matrix->rows; i++) {
        size_t entries = matrix->diagonal;
        size_t last = i;
        for (size_t j = 0; !matrix->diagonal && j < matrix->columns; j++) {
            if (bl_row(matrix, i)[j] != 0) {
                entries++;
                last = j;
            }
        }
        if (entries == 1 && bl_matrix_at(matrix, i, last) != 0) {
            copies[last] = i + 1;
        }
    }
    return copies;
}

/* The new variable `copy` where the old variable j, on which alone it depends, has this value. */
static double map_value(const bl_affine_map *map, size_t copy, size_t j, double value)
{
    return bl_matrix_at(&map->matrix, copy, j) * value +
           (map->offset != NULL ? map->offset[copy] : 0);
}

/* Writes row i, which is a bound, as a bound on the new variable `copy`. Its sides are then what
 * the user would compute, with none of the rounding errors of an inverse map. */
static void map_bound(const bl_affine_map *map, size_t i, size_t copy, bl_rows *mapped)
{
    const bl_rows *rows = map->base->faces.rows;
    double value = rows->values[rows->starts[i]];
    size_t j = rows->columns[rows->starts[i]];
    double sign = (value < 0) == (bl_matrix_at(&map->matrix, copy, j) < 0) ? 1 : -1;
    bl_rows_put(mapped, copy, sign);
    bl_rows_end(mapped, sign * map_value(map, copy, j, rows->lower[i] / value),
                sign * map_value(map, copy, j, rows->upper[i] / value), rows->lower_facet[i],
                rows->upper_facet[i]);
}

/* Writes the images of the base's flat faces, with room for `extra` rows more. */
static billiard_status map_rows(bl_pool *pool, const bl_affine_map *map, size_t extra,
                                bl_polytope *mapped, billiard_error *error)
{
    const billiard_body *base = map->base;
    const bl_rows *rows = base->faces.rows;
    const char **names = base->polytope != NULL ? base->polytope->row_names : NULL;
    size_t n = map->matrix.rows;
    bl_matrix inverse = bl_frame_map(pool, &map->hull);
    const size_t *copies = find_copies(pool, &map->matrix);
    double *dense = BL_NEW(pool, double, rows->variables);
    double *within = BL_NEW(pool, double, rows->variables);
    double *row = BL_NEW(pool, double, n);
    size_t entries =
        inverse.diagonal && base->frame.basis.diagonal ? bl_rows_entries(rows) : rows->count * n;
    BL_TRY(make_room(pool, mapped, n, rows->count + extra, entries + extra * n, error));
    for (size_t i = 0; i < rows->count; i++) {
        if (!restrict_row(base, i, dense, within)) {
            continue;
        }
        mapped->row_names[mapped->rows.count] = names != NULL ? names[i] : NULL;
        size_t first = rows->starts[i];
        if (rows->starts[i + 1] == first + 1 && copies[rows->columns[first]] > 0) {
            map_bound(map, i, copies[rows->columns[first]] - 1, &mapped->rows);
            continue;
        }
        bl_combine(&inverse, within, row);
        double shift = bl_dot(n, row, map->hull.origin) - bl_rows_dot(rows, i, map->anchor, NULL);
        put_dense(&mapped->rows, row);
        bl_rows_end(&mapped->rows, rows->lower[i] + shift, rows->upper[i] + shift,
                    rows->lower_facet[i], rows->upper_facet[i]);
    }
    mapped->facet_numbers = base->info.facet_numbers;
    return BILLIARD_OK;
}

static billiard_status write_image(bl_pool *pool, bl_polytope *mapped, const bl_affine_map *map,
                                   billiard_error *error)
{
    const bl_frame *hull = &map->hull;
    size_t n = hull->axes.columns;
    bl_matrix across = {0};
    if (hull->axes.rows < n) {
        BL_TRY(bl_complement(pool, &hull->basis, &across, error));
    }
    BL_TRY(map_rows(pool, map, across.rows, mapped, error));
    for (size_t i = 0; i < across.rows; i++) {
        add_equation(mapped, bl_row(&across, i), bl_dot(n, bl_row(&across, i), hull->origin));
    }
    return BILLIARD_OK;
}

billiard_status bl_map_polytope(billiard_body **body, const bl_affine_map *map,
                                billiard_error *error)
{
    bl_pool pool = {0};
    bl_polytope mapped;
    billiard_status status = write_image(&pool, &mapped, map, error);
    return prepare(body, &pool, status, &mapped, NULL, error);
}

/* Carries over the bounds that have no row, such as those of a mesh. */
static void map_extremes(billiard_body *body, const bl_affine_map *map)
{
    const billiard_body *base = map->base;
    size_t n = body->info.variables;
    double *least = BL_NEW(&body->pool, double, n);
    double *most = BL_NEW(&body->pool, double, n);
    const size_t *copies = find_copies(&body->pool, &map->matrix);
    if (body->pool.failed) {
        return;
    }
    for (size_t i = 0; i < n; i++) {
        least[i] = -INFINITY;
        most[i] = INFINITY;
    }
    for (size_t j = 0; j < base->info.variables; j++) {
        if (copies[j] > 0) {
            size_t i = copies[j] - 1;
            double ends[2] = {map_value(map, i, j, base->least[j]),
                              map_value(map, i, j, base->most[j])};
            least[i] = fmin(ends[0], ends[1]);
            most[i] = fmax(ends[0], ends[1]);
        }
    }
    body->least = least;
    body->most = most;
}

billiard_status bl_map_faces(billiard_body *body, const bl_affine_map *map, billiard_error *error)
{
    if (map->base->least != NULL) {
        map_extremes(body, map);
    }
    if (map->base->faces.rows == NULL) {
        return BILLIARD_OK;
    }
    bl_pool work = {0};
    bl_polytope mapped;
    billiard_status status = map_rows(&work, map, 0, &mapped, error);
    if (status == BILLIARD_OK) {
        bl_rows kept = bl_rows_new(&body->pool, body->info.variables, mapped.rows.count,
                                   bl_rows_entries(&mapped.rows));
        if (!body->pool.failed) {
            bl_rows_append(&kept, &mapped.rows, 0, 0);
            bl_set_flat_faces(body, &kept);
        }
    }
    bl_pool_free(&work);
    return status;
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
