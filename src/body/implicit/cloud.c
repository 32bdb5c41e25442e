#include "body/implicit/cloud.h"

#include "linalg/dense.h"
#include <math.h>
#include <string.h>

#define LARGEST 1e120 /* With its reciprocal, the range of a variable's size. */
#define NOISE 1e-14   /* A width below this share of a variable's size is rounding. */
#define ROUNDS 24

static billiard_status find_sizes(const bl_matrix *given, const double *origin, double *weight,
                                  billiard_error *error)
{
    for (size_t j = 0; j < given->columns; j++) {
        double size = fabs(origin[j]);
        for (size_t i = 0; i < given->rows; i++) {
            size = fmax(size, fabs(bl_row(given, i)[j]));
        }
        if (size > LARGEST || (size > 0 && size < 1 / LARGEST)) {
            return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                           "the size of x%zu, %g, is not between %g and %g", j + 1, size,
                           1 / LARGEST, LARGEST);
        }
        weight[j] = size > 0 ? 1 / size : 0;
    }
    return BILLIARD_OK;
}

/* Lists first, in the cloud's order, the `d` independent variables that stand out most from their
 * own rounding. `spread` has a row for each variable. */
static billiard_status pick_variables(bl_pool *pool, const bl_matrix *spread, const double *weight,
                                      bl_cloud *cloud, size_t *d, billiard_error *error)
{
    size_t n = spread->rows, count = spread->columns;
    bl_matrix trial = bl_matrix_copy(pool, spread);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j < n; j++) {
        bl_scale(count, weight[j], bl_row(&trial, j));
    }
    double terms = (double)count * (double)(n < count ? n : count);
    BL_TRY(bl_pivoted_lq(pool, &trial, NOISE * sqrt(terms), cloud->order, NULL, error));
    bl_pool_release(pool, trial.values);
    *d = trial.rows;
    if (*d > BILLIARD_MAX_DIMENSION) {
        return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "the dimension, %zu, is past the limit of %d",
                       *d, BILLIARD_MAX_DIMENSION);
    }
    return BILLIARD_OK;
}

/* Sets the vectors, axes and order from `spread`. The independent variables are taken widest first,
 * so that the axes are triangular and no short one is a difference of long ones. */
static billiard_status flatten(bl_pool *pool, const bl_matrix *spread, const double *weight,
                               bl_cloud *cloud, billiard_error *error)
{
    size_t n = spread->rows, count = spread->columns, d;
    BL_TRY(pick_variables(pool, spread, weight, cloud, &d, error));
    bl_matrix basis = bl_matrix_zeros(pool, d, count), lower;
    size_t *picked = BL_COPY(pool, size_t, cloud->order, d);
    bl_matrix *axes = &cloud->embedding.axes, *vectors = &cloud->vectors;
    *axes = bl_matrix_zeros(pool, d, n);
    *vectors = bl_matrix_zeros(pool, count, d);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t k = 0; k < d; k++) {
        memcpy(bl_row(&basis, k), bl_row(spread, picked[k]), count * sizeof(double));
    }
    BL_TRY(bl_pivoted_lq(pool, &basis, 0, cloud->order, &lower, error));
    if (basis.rows < d) {
        return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "the body is too thin to tell from flat");
    }
    bl_gemm(BL_PLAIN, BL_TRANSPOSED, d, n, count, 1, basis.values, basis.stride, spread->values,
            spread->stride, 0, axes->values, axes->stride);
    for (size_t j = 0; j < d; j++) {
        size_t variable = cloud->order[j] = picked[cloud->order[j]];
        for (size_t k = 0; k < d; k++) {
            bl_row(axes, k)[variable] = bl_row(&lower, j)[k];
        }
        for (size_t i = 0; i < count; i++) {
            bl_row(vectors, i)[j] = bl_row(spread, variable)[i];
        }
    }
    /* Unlike the basis's own entries, these keep a short vector's digits and a zero's zeros. */
    bl_divide_lower(BL_TRANSPOSED, count, d, lower.values, lower.stride, vectors->values,
                    vectors->stride);
    bl_pool_release(pool, basis.values);
    bl_pool_release(pool, lower.values);
    return BILLIARD_OK;
}

static void drop_zeros(bl_matrix *vectors)
{
    size_t kept = 0;
    for (size_t i = 0; i < vectors->rows; i++) {
        if (bl_length(vectors->columns, bl_row(vectors, i)) > 1 / LARGEST) {
            memmove(bl_row(vectors, kept++), bl_row(vectors, i), vectors->stride * sizeof(double));
        }
    }
    vectors->rows = kept;
}

/* Moves the origin to the weighted mean. */
static void recentre(bl_cloud *cloud, const double *weight, double *mean, double *shift)
{
    const bl_matrix *vectors = &cloud->vectors;
    bl_combine(vectors, weight, mean);
    for (size_t i = 0; i < vectors->rows; i++) {
        bl_along(vectors->columns, bl_row(vectors, i), -1, mean, bl_row(vectors, i));
    }
    bl_combine(&cloud->embedding.axes, mean, shift);
    bl_along(cloud->embedding.axes.columns, cloud->embedding.origin, 1, shift,
             cloud->embedding.origin);
}

/* Makes the weighted second moments the identity. `weighted` and `factor` are work space. */
static bool whiten(bl_cloud *cloud, const double *weight, bl_matrix *weighted, bl_matrix *factor)
{
    bl_matrix *vectors = &cloud->vectors, *axes = &cloud->embedding.axes;
    size_t d = vectors->columns;
    memcpy(weighted->values, vectors->values, vectors->rows * vectors->stride * sizeof(double));
    for (size_t i = 0; i < vectors->rows; i++) {
        bl_scale(d, sqrt(weight[i]), bl_row(weighted, i));
    }
    bl_crossprod(vectors->rows, d, weighted->values, weighted->stride, factor->values,
                 factor->stride);
    if (!bl_cholesky(d, factor->values, factor->stride)) {
        return false;
    }
    bl_divide_lower(BL_TRANSPOSED, vectors->rows, d, factor->values, factor->stride,
                    vectors->values, vectors->stride);
    for (size_t i = 0; i < d; i++) {
        bl_scale(axes->columns, bl_row(factor, i)[i], bl_row(axes, i));
        for (size_t k = i + 1; k < d; k++) {
            bl_along(axes->columns, bl_row(axes, i), bl_row(factor, k)[i], bl_row(axes, k),
                     bl_row(axes, i));
        }
    }
    return true;
}

/* The fixed-point iterations for Loewner's and Lewis's weights. Plain moments would follow a
 * cluster of points, or of short generators, that adds nothing to the body. */
static void reweigh(const bl_cloud *cloud, double *weight)
{
    size_t d = cloud->vectors.columns;
    for (size_t i = 0; i < cloud->vectors.rows; i++) {
        double length = bl_length(d, bl_row(&cloud->vectors, i));
        weight[i] =
            cloud->is_hull ? weight[i] * (1 + length * length) / (double)(d + 1) : 1 / length;
    }
}

static billiard_status round_vectors(bl_pool *pool, bl_cloud *cloud, billiard_error *error)
{
    size_t count = cloud->vectors.rows, d = cloud->vectors.columns;
    double *weight = BL_NEW(pool, double, count), *mean = BL_NEW(pool, double, d);
    double *shift = BL_NEW(pool, double, cloud->embedding.axes.columns);
    bl_matrix weighted = bl_matrix_zeros(pool, count, d), factor = bl_matrix_zeros(pool, d, d);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        weight[i] = cloud->is_hull ? 1 / (double)count : 1;
    }
    /* With no vector to spare the weights stay equal, and the second round only polishes. */
    int rounds = count == d + cloud->is_hull ? 2 : ROUNDS;
    for (int round = 0; round < rounds; round++) {
        if (round > 0 && rounds == ROUNDS) {
            reweigh(cloud, weight);
        }
        if (cloud->is_hull) {
            recentre(cloud, weight, mean, shift);
        }
        if (!whiten(cloud, weight, &weighted, &factor)) {
            return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "the body is too thin to round");
        }
    }
    return BILLIARD_OK;
}

/* Inverts the triangle that the axes form on the independent variables. */
static billiard_status find_coordinates(bl_pool *pool, bl_cloud *cloud, billiard_error *error)
{
    bl_embedding *embedding = &cloud->embedding;
    size_t d = embedding->axes.rows;
    bl_matrix triangle = bl_matrix_zeros(pool, d, d);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < d; i++) {
        for (size_t k = 0; k <= i; k++) {
            bl_row(&triangle, i)[k] = bl_row(&embedding->axes, k)[cloud->order[i]];
        }
    }
    if (!bl_invert_lower(d, triangle.values, triangle.stride)) {
        return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "the body's axes are too short to invert");
    }
    for (size_t i = 0; i < d; i++) {
        for (size_t k = 0; k <= i; k++) {
            bl_row(&embedding->coordinates, i)[cloud->order[k]] = bl_row(&triangle, i)[k];
        }
    }
    return BILLIARD_OK;
}

static void find_extremes(const bl_matrix *given, const double *origin, const bl_cloud *cloud)
{
    for (size_t j = 0; j < given->columns; j++) {
        double least = origin[j];
        double most = origin[j];
        for (size_t i = 0; i < given->rows; i++) {
            double entry = bl_row(given, i)[j];
            least = cloud->is_hull ? fmin(least, entry) : least - fabs(entry);
            most = cloud->is_hull ? fmax(most, entry) : most + fabs(entry);
        }
        cloud->least[j] = least;
        cloud->most[j] = most;
    }
}

billiard_status bl_cloud_new(bl_pool *pool, bool is_hull, size_t variables, size_t count,
                             const double *centre, const double *vectors, bl_cloud *cloud,
                             billiard_error *error)
{
    *cloud = (bl_cloud){.is_hull = is_hull, .order = BL_NEW(pool, size_t, variables)};
    double *origin = cloud->embedding.origin = BL_NEW(pool, double, variables);
    double *weight = BL_NEW(pool, double, variables);
    cloud->least = BL_NEW(pool, double, variables);
    cloud->most = BL_NEW(pool, double, variables);
    bl_matrix given = bl_matrix_from(pool, count, variables, vectors, variables);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    if (is_hull || centre) {
        memcpy(origin, is_hull ? vectors : centre, variables * sizeof *origin);
    }
    BL_TRY(find_sizes(&given, origin, weight, error));
    find_extremes(&given, origin, cloud);
    for (size_t i = 0; is_hull && i < count; i++) {
        bl_along(variables, bl_row(&given, i), -1, origin, bl_row(&given, i));
    }
    bl_matrix spread = bl_matrix_transposed(pool, &given);
    bl_pool_release(pool, given.values);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(flatten(pool, &spread, weight, cloud, error));
    bl_pool_release(pool, spread.values);
    cloud->embedding.coordinates = bl_matrix_zeros(pool, cloud->vectors.columns, variables);
    if (cloud->vectors.columns == 0) {
        return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    }
    if (!is_hull) {
        drop_zeros(&cloud->vectors);
    }
    BL_TRY(round_vectors(pool, cloud, error));
    return find_coordinates(pool, cloud, error);
}
