/* The step of a truncated Gaussian inside the caller's own Gibbs sampler: an exact flight, which
 * follows any correlation, and then a sweep of the variables, which still moves where flights are
 * trapped far in a tail. Neither depends on anything but the present parameters and the point. */
#include "core/guard.h"
#include "density/changing.h"
#include "density/line.h"
#include "walk/law.h"

#include <string.h>

/* A point may miss a constraint by this share of the size of its terms. */
#define FORGIVEN 1e-9

/* Flights are shortened so that they should have at most this many reflections a coordinate, and
 * are rejected at OVERRUN times that. */
#define REFLECTIONS 4
#define OVERRUN 30

static double clamped(double value, double lower, double upper)
{
    return value < lower ? lower : value > upper ? upper : value;
}

static double size_of_terms(const billiard_gaussian *gaussian, const double *x, size_t coordinate)
{
    if (coordinate < gaussian->variables) {
        return fabs(x[coordinate]);
    }
    const bl_sparse *rows = &gaussian->rows;
    size_t i = coordinate - gaussian->variables;
    double size = 0;
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        size_t j = rows->indices[k];
        size += fabs(rows->values[k]) * (fabs(x[j]) + gaussian->deviations[j]);
    }
    return size;
}

/* Takes up the caller's point, and moves it on to any bound that it misses by rounding. */
static billiard_status enter(billiard_gaussian *gaussian, const double *x, billiard_error *error)
{
    size_t n = gaussian->variables;
    bl_gaussian_coordinates(gaussian, x, gaussian->point);
    for (size_t j = 0; j < gaussian->coordinates; j++) {
        double inside = clamped(gaussian->point[j], gaussian->lower[j], gaussian->upper[j]);
        double miss = fabs(gaussian->point[j] - inside);
        if (miss > 0 &&
            miss > FORGIVEN * (size_of_terms(gaussian, x, j) + gaussian->deviations[j])) {
            return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE,
                           "the point is outside the bounds of %s %zu, by %g",
                           j < n ? "variable" : "row", (j < n ? j : j - n) + 1, miss);
        }
        gaussian->point[j] = inside;
    }
    return BILLIARD_OK;
}

/* After a quarter of a period with no reflection, the point is independent of where it was. */
static void fly(billiard_gaussian *gaussian, const gsl_rng *rng)
{
    size_t bytes = gaussian->coordinates * sizeof(double);
    size_t budget = REFLECTIONS * (gaussian->coordinates + 10);
    double time = fmin(M_PI_2, (double)budget / gaussian->reflections);
    memcpy(gaussian->kept, gaussian->point, bytes);
    bl_rng_gaussians(rng, gaussian->variables, gaussian->normals);
    bl_combine(&gaussian->root, gaussian->normals, gaussian->velocity);
    size_t limit = OVERRUN * budget;
    if (bl_orbit(&gaussian->orbits, time, limit, gaussian->point, gaussian->velocity) == limit) {
        memcpy(gaussian->point, gaussian->kept, bytes);
    }
    for (size_t j = 0; j < gaussian->coordinates; j++) {
        gaussian->point[j] = clamped(gaussian->point[j], gaussian->lower[j], gaussian->upper[j]);
    }
}

static bl_line chord_along(const billiard_gaussian *gaussian, size_t j)
{
    const bl_sparse *columns = &gaussian->columns;
    bl_line line = {.low = gaussian->lower[j] - gaussian->point[j],
                    .high = gaussian->upper[j] - gaussian->point[j]};
    for (size_t k = columns->starts[j]; k < columns->starts[j + 1]; k++) {
        size_t row = gaussian->variables + columns->indices[k];
        double value = clamped(gaussian->point[row], gaussian->lower[row], gaussian->upper[row]);
        double down = (gaussian->lower[row] - value) / columns->values[k];
        double up = (gaussian->upper[row] - value) / columns->values[k];
        bool rises = columns->values[k] > 0;
        line.low = clamped(rises ? down : up, line.low, 0);
        line.high = clamped(rises ? up : down, 0, line.high);
    }
    return line;
}

static void sweep(billiard_gaussian *gaussian, const gsl_rng *rng)
{
    const bl_kernels *kernels = gaussian->orbits.kernels;
    size_t n = gaussian->variables;
    double *x = gaussian->point;
    double *whitened = gaussian->normals;
    bl_along(n, x, -1, gaussian->mean, gaussian->kept);
    bl_combine(&gaussian->whitening, gaussian->kept, whitened);
    for (size_t j = 0; j < n; j++) {
        bl_line line = chord_along(gaussian, j);
        if (line.low < line.high) {
            const double *axis = bl_row(&gaussian->whitening, j);
            line.slope = kernels->dot(gaussian->whitening.stride, axis, whitened);
            line.curvature = gaussian->curvatures[j];
            bl_slice_line(&line, -log(bl_rng_uniform(rng)));
            double step = line.low + bl_rng_uniform(rng) * (line.high - line.low);
            x[j] = clamped(x[j] + step, gaussian->lower[j], gaussian->upper[j]);
            bl_sparse_add(&gaussian->columns, j, step, x + n);
            kernels->along(gaussian->whitening.stride, whitened, step, axis, whitened);
        }
    }
}

billiard_status billiard_gaussian_step(billiard_gaussian *gaussian, const gsl_rng *rng,
                                       double *point, billiard_error *error)
{
    BL_GIVEN(gaussian, error);
    BL_GIVEN(rng, error);
    BL_TRY(bl_check_finite("point", point, gaussian->variables, error));
    BL_GUARD_FLOATING_POINT;
    bl_gaussian_update(gaussian);
    BL_TRY(enter(gaussian, point, error));
    fly(gaussian, rng);
    sweep(gaussian, rng);
    if (!isfinite(bl_dot(gaussian->variables, gaussian->normals, gaussian->normals))) {
        return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                       "the point is too many deviations from the mean for double precision");
    }
    memcpy(point, gaussian->point, gaussian->variables * sizeof *point);
    return BILLIARD_OK;
}
