#include "density/proper.h"

#include "body/polytope/polytope.h"
#include "density/triangular.h"
#include "density/whole_gaussian.h"
#include "kernel/kernels.h"
#include "linalg/dense.h"
#include "presolve/prepare.h"

#include <math.h>
#include <stdio.h>

/* How many entries of a direction a message names. */
#define NAMED_ENTRIES 4

/* Up to this many variables, a precision's null space is found by dense methods. They tell it from
 * rounding errors, which elimination in its sparse rows may not. */
#define MOST_DENSE 2000

/* A row whose part in that null space is this small a share of it has none. */
#define NO_PART 1e-7

/* A window ends where the energy is this far above that of a point of the boundary, and this much
 * more for each dimension, which outweighs the growth of the area. */
#define WINDOW_DEPTH 100
#define WINDOW_DEPTH_A_DIMENSION 4

billiard_status bl_refuse_improper(const billiard_body *body, const double *direction,
                                   billiard_error *error)
{
    size_t n = body->info.variables;
    double largest = bl_kernel_variant(0)->largest(n, direction);
    char text[360] = "";
    size_t length = 0;
    size_t named = 0;
    for (size_t j = 0; j < n; j++) {
        double entry = direction[j] / largest;
        if (fabs(entry) >= 0.01 && named++ < NAMED_ENTRIES) {
            length += (size_t)snprintf(text + length, sizeof text - length, "%s%.60s %+.3g",
                                       length > 0 ? ", " : "", body->variable_names[j], entry);
        }
    }
    return BL_FAIL(error, BILLIARD_ERROR_UNBOUNDED,
                   "the body is unbounded, and the density does not fall fast enough along the "
                   "direction (%s%s)",
                   text, named > NAMED_ENTRIES ? ", ..." : "");
}

static void add_level_rows(const bl_sparse *a, bl_rows *conditions)
{
    for (size_t i = 0; i < a->rows; i++) {
        for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
            bl_rows_put(conditions, a->indices[k], a->values[k]);
        }
        bl_rows_end(conditions, 0, 0, 0, 0);
    }
}

static void add_rate_row(const bl_density *density, double upper, bl_rows *rows)
{
    for (size_t j = 0; j < density->variables; j++) {
        bl_rows_put(rows, j, density->rate[j]);
    }
    bl_rows_end(rows, -INFINITY, upper, 0, 0);
}

/* A covariance, or a deviation for each variable, curves every direction. */
static bool curves_everywhere(bl_pool *scratch, const bl_density *density)
{
    const bl_rows *rows = &density->measurements;
    bool *measured = BL_NEW(scratch, bool, density->variables);
    size_t count = 0;
    for (size_t i = 0; measured != NULL && i < rows->count; i++) {
        if (rows->starts[i + 1] - rows->starts[i] == 1 &&
            !measured[rows->columns[rows->starts[i]]]) {
            measured[rows->columns[rows->starts[i]]] = true;
            count++;
        }
    }
    return density->whitening.rows > 0 || count == density->variables;
}

/* The directions in which the Gaussians do not curve, as rows, and the unit of each variable. */
static billiard_status find_null_space(bl_pool *scratch, const bl_density *density, bl_matrix *null,
                                       double *units, billiard_error *error)
{
    size_t n = density->variables;
    bl_matrix identity = bl_matrix_scalar(scratch, n, 1);
    bl_matrix inverse = bl_matrix_zeros(scratch, n, n);
    double *values = BL_NEW(scratch, double, n);
    *null = scratch->failed ? identity : bl_density_hessian(scratch, density, &identity);
    bool definite =
        !scratch->failed && bl_invert_factor(scratch, null->values, null->stride, &inverse);
    null->rows = 0;
    if (definite || scratch->failed) {
        return scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    }
    for (size_t j = 0; j < n; j++) {
        units[j] = bl_row(null, j)[j] > 0 ? 1 / sqrt(bl_row(null, j)[j]) : 1;
    }
    for (size_t i = 0; i < n; i++) {
        bl_scale(n, units[i], bl_row(null, i));
        bl_kernel_variant(0)->multiply(n, bl_row(null, i), units, bl_row(null, i));
    }
    BL_TRY(bl_eigen(n, null->values, null->stride, values, true, error));
    for (; null->rows < n && values[null->rows] <= bl_unseen(n) * values[n - 1]; null->rows++) {
        double *row = bl_row(null, null->rows);
        bl_kernel_variant(0)->multiply(n, row, units, row);
    }
    return BILLIARD_OK;
}

/* The rows as functions of the weights of the null space's directions. Check `scratch->failed`. */
static bl_rows restricted(bl_pool *scratch, const bl_rows *rows, const bl_matrix *null,
                          const double *units)
{
    bl_rows result = bl_rows_new(scratch, null->rows, rows->count, rows->count * null->rows);
    for (size_t i = 0; !scratch->failed && i < rows->count; i++) {
        double size;
        bl_rows_dot(rows, i, units, &size);
        for (size_t k = 0; k < null->rows; k++) {
            double part = bl_rows_dot(rows, i, bl_row(null, k), NULL);
            bl_rows_put(&result, k, fabs(part) > NO_PART * size ? part : 0);
        }
        bl_rows_end(&result, rows->lower[i] > -INFINITY ? 0 : -INFINITY,
                    rows->upper[i] < INFINITY ? 0 : INFINITY, 2 * i, 2 * i + 1);
    }
    return result;
}

static billiard_status search_null_space(bl_pool *scratch, const billiard_body *body,
                                         const bl_density *density, double *ray, bool *found,
                                         billiard_error *error)
{
    size_t n = density->variables;
    bl_matrix null;
    double *units = BL_NEW(scratch, double, n);
    bl_rows rate = bl_rows_new(scratch, n, 1, n);
    BL_TRY(find_null_space(scratch, density, &null, units, error));
    *found = null.rows > 0;
    if (!*found) {
        return BILLIARD_OK;
    }
    if (density->rate != NULL) {
        add_rate_row(density, 0, &rate);
    }
    bl_rows rows = restricted(scratch, &body->polytope->rows, &null, units);
    rate = restricted(scratch, &rate, &null, units);
    double *weights = units;
    BL_TRY(scratch->failed ? BL_NO_MEMORY(error)
                           : bl_find_recession(&rows, &rate, weights, found, error));
    bl_combine(&null, weights, ray);
    return BILLIARD_OK;
}

/* Looks for a direction of the polyhedron along which no Gaussian curves and the rate does not
 * rise. `direction` is NULL if there is none. */
static billiard_status find_level_direction(bl_pool *scratch, const billiard_body *body,
                                            const bl_density *density, double **direction,
                                            billiard_error *error)
{
    size_t n = density->variables;
    const bl_rows *rows = &density->measurements;
    const bl_sparse *precision = &density->precision;
    size_t entries =
        bl_rows_entries(rows) + (precision->rows > 0 ? bl_sparse_entries(precision) : 0);
    bl_rows conditions = bl_rows_new(scratch, n, rows->count + precision->rows + 1, entries + n);
    double *ray = BL_NEW(scratch, double, n);
    bool found = !curves_everywhere(scratch, density);
    BL_TRY(scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    if (found && precision->rows > 0 && n <= MOST_DENSE) {
        BL_TRY(search_null_space(scratch, body, density, ray, &found, error));
    } else if (found) {
        add_level_rows(&(bl_sparse){rows->count, n, rows->starts, rows->columns, rows->values},
                       &conditions);
        add_level_rows(precision, &conditions);
        if (density->rate != NULL) {
            add_rate_row(density, 0, &conditions);
        }
        BL_TRY(bl_find_recession(&body->polytope->rows, &conditions, ray, &found, error));
    }
    *direction = found ? ray : NULL;
    return BILLIARD_OK;
}

billiard_status bl_factors_are_proper(const billiard_body *body, const bl_density *density,
                                      bool *proper, billiard_error *error)
{
    *proper = body->defect.status == BILLIARD_OK;
    if (*proper || !bl_density_has_quadratic(density)) {
        return BILLIARD_OK;
    }
    bl_pool scratch = {0};
    double *direction = NULL;
    bl_whole_gaussian gaussian = {0};
    billiard_status status =
        body->polytope != NULL
            ? find_level_direction(&scratch, body, density, &direction, error)
            : bl_find_whole_gaussian(&scratch, density, &body->frame, &gaussian, error);
    *proper = body->polytope != NULL ? direction == NULL : gaussian.exists;
    bl_pool_free(&scratch);
    return status;
}

billiard_status bl_check_proper(const billiard_body *body, const bl_density *density,
                                billiard_error *error)
{
    if (density == NULL || body->defect.status != BILLIARD_ERROR_UNBOUNDED) {
        return bl_body_check(body, error);
    }
    /* For any other body, and for a callback, only the chains can tell. */
    if (body->polytope == NULL || bl_density_has_callback(density)) {
        return BILLIARD_OK;
    }
    bl_pool scratch = {0};
    double *direction;
    billiard_status status = find_level_direction(&scratch, body, density, &direction, error);
    if (status == BILLIARD_OK && direction != NULL) {
        status = bl_refuse_improper(body, direction, error);
    }
    bl_pool_free(&scratch);
    return status;
}

/* The least energy where rays along the walls' normals meet the boundary. `x` has room for five
 * points. */
static double energy_on_boundary(const billiard_body *body, const bl_density *density, double *x)
{
    enum { MOST_RAYS = 64 };
    const bl_slabs *slabs = &body->region.slabs;
    size_t d = slabs->normals.columns;
    size_t n = density->variables;
    double least = INFINITY;
    for (size_t i = 0; i < slabs->normals.rows && i < MOST_RAYS; i++) {
        double time = INFINITY;
        for (size_t k = 0; k < slabs->normals.rows; k++) {
            double speed = bl_dot(d, bl_row(&slabs->normals, k), bl_row(&slabs->normals, i));
            time = speed != 0 ? fmin(time, (speed > 0 ? slabs->upper : slabs->lower)[k] / speed)
                              : time;
        }
        bl_combine(&body->frame.axes, bl_row(&slabs->normals, i), x);
        bl_along(n, body->frame.origin, time, x, x);
        least = fmin(least, bl_density_quadratic(density, x, x + n, x + 2 * n));
    }
    return least;
}

/* The bounding box of the ellipsoid on which the energy is `level`. */
static void add_box(bl_pool *scratch, const billiard_body *body, const bl_density *density,
                    const bl_whole_gaussian *gaussian, double level, double *x, bl_rows *rows)
{
    size_t n = density->variables;
    bl_matrix axes = bl_matrix_product(scratch, &gaussian->axes, &body->frame.axes);
    bl_frame_point(&body->frame, gaussian->mode, x);
    double radius = sqrt(2 * (level - bl_density_quadratic(density, x, x + n, x + 2 * n)));
    for (size_t j = 0; !scratch->failed && j < n; j++) {
        double deviation = 0;
        for (size_t k = 0; k < axes.rows; k++) {
            deviation = hypot(deviation, bl_matrix_at(&axes, k, j));
        }
        if (deviation > 0) {
            bl_rows_put(rows, j, 1);
            bl_rows_end(rows, x[j] - radius * deviation, x[j] + radius * deviation, 0, 0);
        }
    }
}

static billiard_status add_window(bl_pool *scratch, const billiard_body *body,
                                  const bl_density *density, bl_rows *rows, billiard_error *error)
{
    bl_whole_gaussian gaussian;
    BL_TRY(bl_body_round(body, NULL, error));
    BL_TRY(bl_find_whole_gaussian(scratch, density, &body->frame, &gaussian, error));
    double *x = BL_NEW(scratch, double, 5 * density->variables);
    BL_TRY(x == NULL ? BL_NO_MEMORY(error) : BILLIARD_OK);
    double level = energy_on_boundary(body, density, x) + WINDOW_DEPTH +
                   WINDOW_DEPTH_A_DIMENSION * (double)body->info.dimension;
    if (body->region.slabs.normals.rows == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "a whole flat has no boundary");
    }
    if (gaussian.exists) {
        add_box(scratch, body, density, &gaussian, level, x, rows);
    } else if (!bl_density_curves(density)) {
        add_rate_row(density, level, rows);
    }
    return scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_add_window(bl_pool *pool, const billiard_body *body, const bl_density *density,
                              bl_rows *rows, billiard_error *error)
{
    size_t n = density->variables;
    bl_rows earlier = *rows;
    *rows = bl_rows_new(pool, n, earlier.count + n, (earlier.count + 1) * n);
    BL_TRY(pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    if (earlier.count > 0) {
        bl_rows_append(rows, &earlier, 0, 0);
    }
    if (body->polytope != NULL && bl_density_is_quadratic(density)) {
        bl_pool scratch = {0};
        billiard_status status = add_window(&scratch, body, density, rows, error);
        bl_pool_free(&scratch);
        BL_TRY(status);
    }
    if (rows->count == earlier.count) {
        return BL_FAIL(error, BILLIARD_ERROR_UNBOUNDED,
                       "the body is unbounded, so its boundary can be sampled only if it is a "
                       "polyhedron and the density is a proper Gaussian or an exponential");
    }
    return BILLIARD_OK;
}
