#include "walk/tuning/spread.h"

#include "linalg/dense.h"

#include <math.h>

/* No direction shrinks by more than the root of this at once; the next round goes on from there. */
#define LEAST_VARIANCE 1e-8

/* Variances within this ratio are alike: rounding further would cost more than it gains. */
#define ALIKE 2.5

size_t bl_spread_rounds(size_t dimension)
{
    return dimension < 16 ? 32 : dimension < 256 ? 2 * dimension : 512;
}

/* The mean of coordinate j over every `every`-th draw from `first` on. */
static double mean_of(const bl_pilots *pilots, size_t j, size_t first, size_t every)
{
    size_t draws = pilots->rounds * BL_PILOTS;
    double sum = 0;
    for (size_t r = first; r < draws; r += every) {
        sum += pilots->record[r * pilots->dimension + j];
    }
    return sum * (double)every / (double)draws;
}

double bl_pilots_width(const bl_pilots *pilots)
{
    size_t dimension = pilots->dimension;
    size_t draws = pilots->rounds * BL_PILOTS;
    double widest = 0;
    double total = 0;
    for (size_t j = 0; j < dimension; j++) {
        double mean = mean_of(pilots, j, 0, 1);
        double squares = 0;
        for (size_t r = 0; r < draws; r++) {
            double deviation = pilots->record[r * dimension + j] - mean;
            squares += deviation * deviation;
        }
        widest = fmax(widest, squares / (double)draws);
        total += squares / (double)draws;
    }
    /* The greatest of many noisy variances is about twice too great. */
    return sqrt(fmax(total / (double)dimension, widest / 2.5));
}

static void centre(const bl_pilots *pilots, size_t groups, double *mean, double *cloud)
{
    size_t dimension = pilots->dimension;
    for (size_t j = 0; j < dimension; j++) {
        for (size_t group = 0; group < groups; group++) {
            double own = mean_of(pilots, j, group, groups);
            mean[j] += own / (double)groups;
            for (size_t r = group; r < pilots->rounds * BL_PILOTS; r += groups) {
                cloud[r * dimension + j] -= own;
            }
        }
    }
}

/* Turns sums of products into correlations and standard deviations; returns the variances' ratio.
 */
static double standardise(size_t draws, bl_matrix *products, double *deviations)
{
    size_t dimension = products->rows;
    double most = 0;
    double least = INFINITY;
    for (size_t j = 0; j < dimension; j++) {
        most = fmax(most, bl_row(products, j)[j] / (double)draws);
    }
    most = most > 0 ? most : 1;
    for (size_t j = 0; j < dimension; j++) {
        double variance = fmax(bl_row(products, j)[j] / (double)draws, LEAST_VARIANCE * most);
        least = fmin(least, variance);
        deviations[j] = sqrt(variance);
    }
    for (size_t i = 0; i < dimension; i++) {
        for (size_t j = 0; j < dimension; j++) {
            double *entry = bl_row(products, i) + j;
            *entry = i == j ? 1 : *entry / (double)draws / deviations[i] / deviations[j];
        }
    }
    return most / least;
}

/* The ratio of the extreme eigenvalues that noise alone gives (Marchenko and Pastur). */
static double noise_ratio(size_t dimension, size_t draws)
{
    double edge = sqrt((double)dimension / ((double)draws / 2));
    return edge < 0.75 ? pow((1 + edge) / (1 - edge), 2) : INFINITY;
}

billiard_status bl_pilots_spread(bl_pool *pool, const bl_pilots *pilots, bool within_chains,
                                 bl_spread *spread, billiard_error *error)
{
    size_t dimension = pilots->dimension;
    size_t draws = pilots->rounds * BL_PILOTS;
    double *cloud = BL_COPY(pool, double, pilots->record, draws *dimension);
    double *values = BL_NEW(pool, double, dimension);
    bl_matrix vectors = bl_matrix_zeros(pool, dimension, dimension);
    *spread = (bl_spread){.mean = BL_NEW(pool, double, dimension),
                          .axes = bl_matrix_scalar(pool, dimension, 0),
                          .size = 1};
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    centre(pilots, within_chains ? BL_PILOTS : 1, spread->mean, cloud);
    bl_crossprod(draws, dimension, cloud, dimension, vectors.values, vectors.stride);
    spread->is_round = standardise(draws, &vectors, spread->axes.values) < ALIKE;
    for (size_t j = 0; j < dimension; j++) {
        spread->size *= pow(spread->axes.values[j], 1 / (double)dimension);
    }
    BL_TRY(bl_eigen(dimension, vectors.values, vectors.stride, values, true, error));
    if (values[dimension - 1] > ALIKE * noise_ratio(dimension, draws) * fmax(values[0], 1e-300)) {
        for (size_t i = 0; i < dimension; i++) {
            bl_scale(dimension, sqrt(fmax(values[i], LEAST_VARIANCE)), bl_row(&vectors, i));
        }
        spread->axes = bl_matrix_product(pool, &vectors, &spread->axes);
        spread->is_round = false;
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}
