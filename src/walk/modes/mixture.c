#include "walk/modes/mixture.h"

#include <float.h>
#include <math.h>
#include <string.h>

bl_component bl_component_new(bl_pool *pool, size_t dimension)
{
    return (bl_component){.mean = BL_NEW(pool, double, dimension),
                          .axes = bl_matrix_zeros(pool, dimension, dimension),
                          .inverse = bl_matrix_zeros(pool, dimension, dimension),
                          .centre = BL_NEW(pool, double, dimension)};
}

void bl_component_copy(const bl_component *from, bl_component *to)
{
    size_t bytes = from->axes.rows * sizeof(double);
    memcpy(to->mean, from->mean, bytes);
    memcpy(to->centre, from->centre, bytes);
    memcpy(to->axes.values, from->axes.values, bytes * from->axes.stride);
    memcpy(to->inverse.values, from->inverse.values, bytes * from->axes.stride);
    to->log_size = from->log_size;
    to->log_weight = from->log_weight;
}

void bl_component_set(bl_component *component, const double *mean, const double *deviations)
{
    for (size_t j = 0; j < component->axes.rows; j++) {
        component->mean[j] = mean[j];
        bl_row(&component->axes, j)[j] = deviations[j];
        bl_row(&component->inverse, j)[j] = 1 / deviations[j];
        component->log_size += log(deviations[j]);
    }
}

bl_standardised bl_standardised_new(bl_pool *pool, size_t dimension)
{
    return (bl_standardised){.standard = BL_NEW(pool, double, dimension),
                             .ray = BL_NEW(pool, double, dimension),
                             .work = BL_NEW(pool, double, dimension)};
}

/* The logarithm of the Gaussian's density along the ray, by the logarithm of the scale. */
static double log_density_on_ray(const bl_standardised *view, size_t dimension, double scale)
{
    double lift = scale - 1;
    return (double)dimension * log(scale) -
           (view->square + lift * (2 * view->cross + lift * view->ray_square)) / 2;
}

double bl_component_log_density(const bl_component *component, bool on_boundary,
                                const bl_position *position, bl_standardised *view)
{
    size_t n = component->axes.rows;
    bl_along(n, position->point, -1, component->mean, view->work);
    bl_combine(&component->inverse, view->work, view->standard);
    view->square = bl_dot(n, view->standard, view->standard);
    if (!on_boundary) {
        return -view->square / 2 - component->log_size;
    }
    bl_along(n, position->point, -1, component->centre, view->work);
    bl_combine(&component->inverse, view->work, view->ray);
    view->cross = bl_dot(n, view->standard, view->ray);
    view->ray_square = bl_dot(n, view->ray, view->ray);
    /* The peak is the positive root of ray_square s^2 - pull s - n, taken without cancellation. */
    double pull = view->ray_square - view->cross;
    double root = sqrt(pull * pull + 4 * view->ray_square * (double)n);
    view->peak = pull > 0 ? (pull + root) / (2 * view->ray_square) : 2 * (double)n / (root - pull);
    view->precision = (double)n + view->ray_square * view->peak * view->peak;
    double height = fmax(-bl_dot(n, position->normal, view->work), DBL_MIN);
    return log_density_on_ray(view, n, view->peak) - component->log_size +
           log(sqrt(2 * M_PI / view->precision) * height / position->weight);
}

double bl_standardised_excess(const bl_standardised *view, size_t dimension, double scale)
{
    double distance = log(scale / view->peak);
    double rise =
        (scale - view->peak) * (view->cross + ((scale + view->peak) / 2 - 1) * view->ray_square);
    return distance * ((double)dimension + view->precision * distance / 2) - rise;
}
