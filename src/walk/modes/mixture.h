/* A mixture of Gaussians, one for each mode of a target. On the boundary each Gaussian is projected
 * along the rays from a centre of its own, which lets it follow curved faces, edges and rings.
 * Logarithms of densities leave out the factor (2 pi)^(-dimension / 2) that all of them share. */
#ifndef BL_WALK_MODES_MIXTURE_H
#define BL_WALK_MODES_MIXTURE_H

#include "walk/modes/probe.h"

/* The law of mean + z' axes for a standard normal z. */
typedef struct bl_component {
    double *mean;
    bl_matrix axes, inverse; /* Both dense. */
    double log_size;         /* Of the determinant of the axes. */
    double log_weight;       /* Of its share of the mixture. */
    double *centre;          /* Inside the body. */
} bl_component;

typedef struct bl_mixture {
    size_t count;
    bl_component *components;
} bl_mixture;

/* A component of zeros, and a copy into one; check `pool->failed`. */
bl_component bl_component_new(bl_pool *pool, size_t dimension);
void bl_component_copy(const bl_component *from, bl_component *to);

/* Makes a component of zeros the Gaussian with independent coordinates. */
void bl_component_set(bl_component *component, const double *mean, const double *deviations);

/* How a component sees a point x. On the boundary, x stands for all the points centre + s (x -
 * centre) of its ray, whose standard coordinates are `standard + (s - 1) ray`. Given x, the
 * logarithm of s is nearly normal, about that of `peak` and with this `precision`. */
typedef struct bl_standardised {
    double *standard, *ray, *work;
    double square, cross, ray_square; /* The products of `standard` and `ray`. */
    double peak, precision;
} bl_standardised;

/* Check `pool->failed`. */
bl_standardised bl_standardised_new(bl_pool *pool, size_t dimension);

/* Fills `view`, and returns the logarithm of the component's density over the measure that the
 * target's is taken by: the volume, or the user's area. On the boundary it is Laplace's
 * approximation. */
double bl_component_log_density(const bl_component *component, bool on_boundary,
                                const bl_position *position, bl_standardised *view);

/* The logarithm of the true density of the scale s on a view's ray over its approximation. */
double bl_standardised_excess(const bl_standardised *view, size_t dimension, double scale);

/* The logarithm of the target's density over a component's. Over a mode that the component fits, it
 * is that of the mode's mass. */
static inline double bl_log_ratio(const bl_component *component, bool on_boundary,
                                  const bl_position *position, bl_standardised *view)
{
    return -position->energy - bl_component_log_density(component, on_boundary, position, view);
}

#endif
