/* Exact Hamiltonian flights of a Gaussian vector within bounds on its coordinates. A row of a
 * polyhedron is one more coordinate, and an equation makes the covariance singular. */
#ifndef BL_DENSITY_ORBITS_H
#define BL_DENSITY_ORBITS_H

#include "kernel/kernels.h"

/* The row of the covariance for a coordinate, padded as the box is. */
typedef const double *(*bl_covariance_fn)(const void *data, size_t coordinate);

typedef struct bl_orbits {
    const bl_kernels *kernels;
    bl_box box;
    bl_covariance_fn covariance;
    const void *data;
} bl_orbits;

/* A box with no bounds and a mean of 0; check `pool->failed`. */
bl_box bl_box_new(bl_pool *pool, size_t count);

/* Sets `has_lower` and `has_upper`. */
void bl_box_find_sides(bl_box *box);

/* Flies for a time below pi, from a velocity with the Gaussian's covariance, and returns the number
 * of reflections. A flight that reaches `limit` of them is cut short, and must be rejected. */
size_t bl_orbit(const bl_orbits *orbits, double time, size_t limit, double *point,
                double *velocity);

#endif
