#include "density/changing.h"

#include "body/polytope/polytope.h"
#include "core/guard.h"
#include "density/triangular.h"
#include "presolve/sides.h"

#include <math.h>
#include <string.h>

/* The most numbers in the cache of the covariance's rows: 32 MB. */
#define MOST_CACHED ((size_t)1 << 22)

/* A deviation that equations have cut to this share of itself is only rounding error. */
#define FIXED 1e-12

static void variances_of(const bl_matrix *root, double *variances)
{
    const bl_kernels *kernels = bl_kernel_variant(0);
    memset(variances, 0, root->stride * sizeof *variances);
    for (size_t k = 0; k < root->rows; k++) {
        kernels->add_products(root->stride, bl_row(root, k), bl_row(root, k), variances);
    }
}

static void find_covariance(const billiard_gaussian *gaussian, size_t coordinate, double *row)
{
    for (size_t k = 0; k < gaussian->variables; k++) {
        gaussian->column[k] = bl_row(&gaussian->root, k)[coordinate];
    }
    bl_combine(&gaussian->root, gaussian->column, row);
}

static const double *cached_covariance(const void *data, size_t coordinate)
{
    const billiard_gaussian *gaussian = data;
    size_t slot = coordinate % gaussian->cached.rows;
    if (gaussian->cached_coordinates[slot] != coordinate) {
        gaussian->cached_coordinates[slot] = coordinate;
        find_covariance(gaussian, coordinate, bl_row(&gaussian->cached, slot));
    }
    return bl_row(&gaussian->cached, slot);
}

void bl_gaussian_coordinates(const billiard_gaussian *gaussian, const double *x,
                             double *coordinates)
{
    memmove(coordinates, x, gaussian->variables * sizeof *x);
    for (size_t i = 0; i < gaussian->rows.rows; i++) {
        coordinates[gaussian->variables + i] = bl_sparse_dot(&gaussian->rows, i, x);
    }
}

/* Takes out of the root all that varies with this coordinate, unless other equations fix it. */
static void condition_on(billiard_gaussian *gaussian, size_t coordinate, double free_variance)
{
    double *gain = bl_row(&gaussian->gains, gaussian->equations);
    find_covariance(gaussian, coordinate, gain);
    if (gain[coordinate] > FIXED * FIXED * free_variance) {
        bl_scale(gaussian->coordinates, 1 / gain[coordinate], gain);
        for (size_t k = 0; k < gaussian->variables; k++) {
            double *row = bl_row(&gaussian->root, k);
            bl_along(gaussian->coordinates, row, -gaussian->column[k], gain, row);
        }
        gaussian->equation_coordinates[gaussian->equations++] = coordinate;
    }
}

static void update_spread(billiard_gaussian *gaussian)
{
    size_t n = gaussian->variables;
    for (size_t k = 0; k < n; k++) {
        const double *row = bl_row(&gaussian->whitening, k);
        gaussian->curvatures[k] = bl_dot(n, row, row);
        bl_gaussian_coordinates(gaussian, bl_row(&gaussian->factor, k), bl_row(&gaussian->root, k));
    }
    double *free_variances = gaussian->velocity;
    variances_of(&gaussian->root, free_variances);
    gaussian->equations = 0;
    for (size_t j = 0; j < gaussian->coordinates && gaussian->equations < n; j++) {
        if (gaussian->lower[j] == gaussian->upper[j]) {
            condition_on(gaussian, j, free_variances[j]);
        }
    }
    const double *variances = free_variances;
    if (gaussian->equations > 0) {
        variances_of(&gaussian->root, gaussian->deviations);
        variances = gaussian->deviations;
    }
    for (size_t j = 0; j < gaussian->coordinates; j++) {
        bool varies = variances[j] > FIXED * FIXED * free_variances[j] &&
                      gaussian->lower[j] < gaussian->upper[j];
        gaussian->deviations[j] = varies ? sqrt(variances[j]) : 0;
    }
    gaussian->cache_is_given &= gaussian->equations == 0;
    for (size_t slot = 0; slot < gaussian->cached.rows; slot++) {
        gaussian->cached_coordinates[slot] = gaussian->cache_is_given ? slot : SIZE_MAX;
    }
}

/* A coordinate meets a bound at its density there, in units of its deviation, times its mean speed
 * towards it, which is 0.4. This bounds that density for the coordinate taken alone. */
static double reflection_rate(double lower, double upper, double mean, double deviation)
{
    double outside = lower - mean > mean - upper ? lower - mean : mean - upper;
    return 0.4 * (1 + (outside > 0 ? outside / deviation : 0) + 2 * deviation / (upper - lower));
}

static void update_box(billiard_gaussian *gaussian)
{
    bl_box *box = &gaussian->orbits.box;
    bl_gaussian_coordinates(gaussian, gaussian->mean, box->mean);
    for (size_t e = 0; e < gaussian->equations; e++) {
        size_t j = gaussian->equation_coordinates[e];
        bl_along(gaussian->coordinates, box->mean, gaussian->lower[j] - box->mean[j],
                 bl_row(&gaussian->gains, e), box->mean);
    }
    gaussian->reflections = 0;
    for (size_t j = 0; j < gaussian->coordinates; j++) {
        bool varies = gaussian->deviations[j] > 0;
        box->lower[j] = varies ? gaussian->lower[j] : -INFINITY;
        box->upper[j] = varies ? gaussian->upper[j] : INFINITY;
        gaussian->reflections += varies ? reflection_rate(box->lower[j], box->upper[j],
                                                          box->mean[j], gaussian->deviations[j])
                                        : 0;
    }
    bl_box_find_sides(box);
}

void bl_gaussian_update(billiard_gaussian *gaussian)
{
    if (gaussian->spread_changed) {
        update_spread(gaussian);
    }
    if (gaussian->spread_changed || gaussian->mean_changed) {
        update_box(gaussian);
    }
    gaussian->spread_changed = gaussian->mean_changed = false;
}

static void allocate(billiard_gaussian *gaussian)
{
    bl_pool *pool = &gaussian->pool;
    size_t n = gaussian->variables;
    size_t size = bl_padded(gaussian->coordinates);
    double **vectors[] = {&gaussian->lower,      &gaussian->upper,      &gaussian->mean,
                          &gaussian->deviations, &gaussian->curvatures, &gaussian->point,
                          &gaussian->kept,       &gaussian->velocity,   &gaussian->normals};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) {
        *vectors[k] = BL_NEW(pool, double, size);
    }
    gaussian->column = BL_NEW(pool, double, BL_PAD *n);
    gaussian->columns = bl_sparse_transposed(pool, &gaussian->rows);
    gaussian->factor = bl_matrix_zeros(pool, n, n);
    gaussian->whitening = bl_matrix_zeros(pool, n, n);
    gaussian->spare = bl_matrix_zeros(pool, n, n);
    gaussian->root = bl_matrix_zeros(pool, n, gaussian->coordinates);
    gaussian->gains = bl_matrix_zeros(pool, n, gaussian->coordinates);
    gaussian->equation_coordinates = BL_NEW(pool, size_t, n);
    size_t slots = size * size <= MOST_CACHED ? size : 1 + MOST_CACHED / size;
    gaussian->cached = bl_matrix_zeros(pool, slots, gaussian->coordinates);
    gaussian->cached_coordinates = BL_NEW(pool, size_t, slots);
    gaussian->orbits = (bl_orbits){.kernels = bl_kernel_variant(0),
                                   .box = bl_box_new(pool, size),
                                   .covariance = cached_covariance,
                                   .data = gaussian};
}

static billiard_status build(billiard_gaussian *gaussian, const billiard_polytope *constraints,
                             billiard_error *error)
{
    bl_rows rows;
    BL_TRY(bl_read_rows(&gaussian->pool, constraints, &rows, error));
    size_t n = gaussian->variables = rows.variables;
    size_t m = rows.count - n;
    BL_TRY(bl_check_count("variables", n, BILLIARD_MAX_DIMENSION, error));
    BL_TRY(
        bl_check_count("variables times constraints", n * rows.count, BILLIARD_MAX_ENTRIES, error));
    gaussian->coordinates = rows.count;
    gaussian->rows = (bl_sparse){m, n, rows.starts, rows.columns, rows.values};
    allocate(gaussian);
    if (gaussian->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j < n; j++) {
        bl_row(&gaussian->factor, j)[j] = bl_row(&gaussian->whitening, j)[j] = 1;
    }
    gaussian->spread_changed = true;
    BL_TRY(billiard_gaussian_set_bounds(gaussian, rows.lower + m, rows.upper + m, error));
    return billiard_gaussian_set_row_bounds(gaussian, rows.lower, rows.upper, error);
}

billiard_status billiard_gaussian_new(billiard_gaussian **gaussian,
                                      const billiard_polytope *constraints, billiard_error *error)
{
    BL_GIVEN(gaussian, error);
    *gaussian = NULL;
    BL_GIVEN(constraints, error);
    BL_GUARD_FLOATING_POINT;
    billiard_polytope ours;
    BL_TRY(bl_read_sized("constraints", constraints, &ours, sizeof ours, error));
    bl_pool pool = {0};
    billiard_gaussian *made = BL_NEW(&pool, billiard_gaussian, 1);
    if (made == NULL) {
        return BL_NO_MEMORY(error);
    }
    made->pool = pool;
    billiard_status status = build(made, &ours, error);
    if (status == BILLIARD_OK) {
        *gaussian = made;
    } else {
        billiard_gaussian_free(made);
    }
    return status;
}

void billiard_gaussian_free(billiard_gaussian *gaussian)
{
    if (gaussian != NULL) {
        bl_pool_free(&gaussian->pool);
    }
}

billiard_status billiard_gaussian_set_mean(billiard_gaussian *gaussian, const double *mean,
                                           billiard_error *error)
{
    BL_GIVEN(gaussian, error);
    BL_TRY(bl_check_finite("mean", mean, gaussian->variables, error));
    memcpy(gaussian->mean, mean, gaussian->variables * sizeof *mean);
    gaussian->mean_changed = true;
    return BILLIARD_OK;
}

/* Makes `triangle` the Cholesky factor of a matrix, and `inverse` its inverse. */
static billiard_status factorise(billiard_gaussian *gaussian, const char *name,
                                 const double *matrix, bl_matrix *triangle, bl_matrix *inverse,
                                 billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    BL_TRY(bl_check_symmetric(name, matrix, gaussian->variables, error));
    size_t sound = bl_factor_upper(matrix, gaussian->variables, &gaussian->spare, gaussian->column);
    BL_REQUIRE(sound == gaussian->variables, error,
               "the %s is not positive definite in its first %zu rows", name, sound + 1);
    bl_matrix old = *triangle;
    *triangle = gaussian->spare;
    gaussian->spare = old;
    bl_invert_upper(triangle, inverse);
    gaussian->spread_changed = true;
    gaussian->cache_is_given = false;
    return BILLIARD_OK;
}

billiard_status billiard_gaussian_set_covariance(billiard_gaussian *gaussian,
                                                 const double *covariance, billiard_error *error)
{
    BL_GIVEN(gaussian, error);
    BL_TRY(factorise(gaussian, "covariance", covariance, &gaussian->factor, &gaussian->whitening,
                     error));
    size_t n = gaussian->variables;
    gaussian->cache_is_given = gaussian->rows.rows == 0 && gaussian->cached.rows >= n;
    for (size_t j = 0; gaussian->cache_is_given && j < n; j++) {
        memcpy(bl_row(&gaussian->cached, j), covariance + j * n, n * sizeof *covariance);
    }
    return BILLIARD_OK;
}

static void transpose_upper(const bl_matrix *a)
{
    for (size_t i = 0; i < a->rows; i++) {
        for (size_t j = 0; j < i; j++) {
            bl_row(a, i)[j] = bl_row(a, j)[i];
            bl_row(a, j)[i] = 0;
        }
    }
}

billiard_status billiard_gaussian_set_precision(billiard_gaussian *gaussian,
                                                const double *precision, billiard_error *error)
{
    BL_GIVEN(gaussian, error);
    BL_TRY(factorise(gaussian, "precision", precision, &gaussian->whitening, &gaussian->factor,
                     error));
    transpose_upper(&gaussian->whitening);
    transpose_upper(&gaussian->factor);
    return BILLIARD_OK;
}

static double side_or(const double *sides, size_t i, double absent, double present)
{
    return sides == NULL ? present : fabs(sides[i]) >= BL_INFINITE_SIDE ? absent : sides[i];
}

/* Sets the bounds of `count` coordinates from `first` on, each of which is a `kind`. */
static billiard_status set_sides(billiard_gaussian *gaussian, const char *kind, size_t first,
                                 size_t count, const double *lower, const double *upper,
                                 billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    double *lows = gaussian->point;
    double *highs = gaussian->kept;
    for (size_t i = 0; i < count; i++) {
        lows[i] = side_or(lower, i, -INFINITY, gaussian->lower[first + i]);
        highs[i] = side_or(upper, i, INFINITY, gaussian->upper[first + i]);
        BL_REQUIRE(!isnan(lows[i]) && !isnan(highs[i]), error, "a bound of %s %zu is NaN", kind,
                   i + 1);
        if (lows[i] > highs[i]) {
            return BL_FAIL(error, BILLIARD_ERROR_EMPTY,
                           "the lower bound of %s %zu is above its upper bound", kind, i + 1);
        }
        bool was_equation = gaussian->lower[first + i] == gaussian->upper[first + i];
        gaussian->spread_changed |= was_equation != (lows[i] == highs[i]);
    }
    memcpy(gaussian->lower + first, lows, count * sizeof *lows);
    memcpy(gaussian->upper + first, highs, count * sizeof *highs);
    gaussian->mean_changed = true;
    return BILLIARD_OK;
}

billiard_status billiard_gaussian_set_bounds(billiard_gaussian *gaussian, const double *lower,
                                             const double *upper, billiard_error *error)
{
    BL_GIVEN(gaussian, error);
    return set_sides(gaussian, "variable", 0, gaussian->variables, lower, upper, error);
}

billiard_status billiard_gaussian_set_row_bounds(billiard_gaussian *gaussian, const double *lower,
                                                 const double *upper, billiard_error *error)
{
    BL_GIVEN(gaussian, error);
    return set_sides(gaussian, "row", gaussian->variables, gaussian->rows.rows, lower, upper,
                     error);
}
