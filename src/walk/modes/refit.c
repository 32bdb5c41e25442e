#include "walk/modes/refit.h"

#include "linalg/dense.h"

#include <math.h>
#include <string.h>

/* Points of the boundary are spread along their rays by this over the root of the dimension, a
 * little less than a Gaussian's own radius varies. That hides the curvature of a face. */
#define LIFT 0.5

/* No direction shrinks by more than the root of this at once. */
#define LEAST_VARIANCE 1e-6

/* The origin is the safer centre, so another must fit better by this in the mean log-density. */
#define CENTRE_GAIN 0.3

/* A centre is at least this far from each tangent plane, as a share of the origin's distance. */
#define LEAST_DEPTH 1e-9

bl_mode_sample bl_mode_sample_new(bl_pool *pool, size_t count, size_t dimension)
{
    return (bl_mode_sample){
        .count = count,
        .positions = bl_positions_new(pool, count, dimension),
        .lifts = BL_NEW(pool, double, count),
        .standard = bl_matrix_zeros(pool, count, dimension),
        .directions = bl_matrix_zeros(pool, dimension, dimension),
        .turned = bl_matrix_zeros(pool, dimension, dimension),
        .mean = BL_NEW(pool, double, dimension),
        .deviations = BL_NEW(pool, double, dimension),
        .work = BL_NEW(pool, double, dimension),
        .candidates = {bl_component_new(pool, dimension), bl_component_new(pool, dimension)},
        .view = bl_standardised_new(pool, dimension)};
}

/* Takes the sample to the standard coordinates of `old`, about its mean there. */
static void standardise(bl_mode_sample *sample, const bl_component *old, const double *centre)
{
    size_t n = sample->standard.columns;
    memset(sample->mean, 0, n * sizeof(double));
    for (size_t i = 0; i < sample->count; i++) {
        const double *point = sample->positions[i].point;
        double *row = bl_row(&sample->standard, i);
        double lift = sample->lifts[i] * LIFT / sqrt((double)n);
        for (size_t j = 0; j < n; j++) {
            sample->work[j] = point[j] - old->mean[j] + lift * (point[j] - centre[j]);
        }
        bl_combine(&old->inverse, sample->work, row);
        bl_along(n, sample->mean, 1 / (double)sample->count, row, sample->mean);
    }
    for (size_t i = 0; i < sample->count; i++) {
        double *row = bl_row(&sample->standard, i);
        bl_along(n, row, -1, sample->mean, row);
    }
}

/* Replaces values by the nearest rising sequence: each run that falls takes on its mean. */
static void make_rising(size_t count, double *values)
{
    for (size_t end = 1; end < count; end++) {
        size_t first = end;
        double sum = values[end];
        while (first > 0 && values[first - 1] > sum / (double)(end + 1 - first)) {
            sum += values[--first];
        }
        for (size_t j = first; j <= end; j++) {
            values[j] = sum / (double)(end + 1 - first);
        }
    }
}

/* One half of the sample gives the principal directions, in rising order, and the other their
 * variances. Directions that stand out only by noise then keep their size, however few the points
 * are. */
static billiard_status find_axes(bl_mode_sample *sample, billiard_error *error)
{
    const bl_matrix *rows = &sample->standard;
    bl_matrix *directions = &sample->directions;
    size_t n = rows->columns;
    size_t half = rows->rows / 2;
    bl_crossprod(half, n, rows->values, rows->stride, directions->values, directions->stride);
    BL_TRY(bl_eigen(n, directions->values, directions->stride, sample->work, true, error));
    memset(sample->deviations, 0, n * sizeof(double));
    for (size_t i = half; i < rows->rows; i++) {
        bl_project(directions, bl_row(rows, i), sample->work);
        bl_kernel_variant(0)->add_products(n, sample->work, sample->work, sample->deviations);
    }
    make_rising(n, sample->deviations);
    for (size_t j = 0; j < n; j++) {
        double variance = sample->deviations[j] / (double)(rows->rows - half);
        sample->deviations[j] = sqrt(fmax(variance, LEAST_VARIANCE));
    }
    return BILLIARD_OK;
}

/* Fits the sample as it is seen from the centre that `fitted` has. */
static billiard_status fit(bl_mode_sample *sample, const bl_component *old, bl_component *fitted,
                           billiard_error *error)
{
    size_t n = old->axes.rows;
    size_t stride = old->axes.stride;
    standardise(sample, old, fitted->centre);
    BL_TRY(find_axes(sample, error));
    fitted->log_size = old->log_size;
    for (size_t i = 0; i < n; i++) {
        double *direction = bl_row(&sample->directions, i);
        for (size_t j = 0; j < n; j++) {
            bl_row(&sample->turned, j)[i] = direction[j] / sample->deviations[i];
        }
        bl_scale(n, sample->deviations[i], direction);
        fitted->log_size += log(sample->deviations[i]);
    }
    bl_combine_rows(&old->axes, n, sample->directions.values, stride, fitted->axes.values, stride);
    bl_combine_rows(&sample->turned, n, old->inverse.values, stride, fitted->inverse.values,
                    stride);
    bl_combine(&old->axes, sample->mean, fitted->mean);
    bl_along(n, fitted->mean, 1, old->mean, fitted->mean);
    return BILLIARD_OK;
}

/* Finds the sample's mean, and returns whether it is well inside, as that of a flat patch is not.
 */
static bool surrounds_its_mean(const bl_mode_sample *sample, double *mean)
{
    size_t n = sample->standard.columns;
    memset(mean, 0, n * sizeof *mean);
    for (size_t i = 0; i < sample->count; i++) {
        bl_along(n, mean, 1 / (double)sample->count, sample->positions[i].point, mean);
    }
    for (size_t i = 0; i < sample->count; i++) {
        const bl_position *position = &sample->positions[i];
        double height = -bl_dot(n, position->normal, position->point);
        if (!(height + bl_dot(n, position->normal, mean) > LEAST_DEPTH * height)) {
            return false;
        }
    }
    return true;
}

static double mean_log_density(bl_mode_sample *sample, const bl_component *component)
{
    double sum = 0;
    for (size_t i = 0; i < sample->count; i++) {
        sum += bl_component_log_density(component, true, &sample->positions[i], &sample->view);
    }
    return sum / (double)sample->count;
}

/* A patch of the boundary is best seen from the origin, but a ring from its own middle. */
billiard_status bl_refit(bl_probe probe, bl_mode_sample *sample, bl_component *component,
                         billiard_error *error)
{
    bl_component *patch = &sample->candidates[0];
    bl_component *ring = &sample->candidates[1];
    bool is_ring = false;
    if (probe.batch->on_boundary) {
        bl_probe_gaussians(probe, sample->count, sample->lifts);
    }
    BL_TRY(fit(sample, component, patch, error));
    if (probe.batch->on_boundary && surrounds_its_mean(sample, ring->centre)) {
        BL_TRY(fit(sample, component, ring, error));
        is_ring = mean_log_density(sample, ring) > mean_log_density(sample, patch) + CENTRE_GAIN;
    }
    bl_component_copy(is_ring ? ring : patch, component);
    return BILLIARD_OK;
}
