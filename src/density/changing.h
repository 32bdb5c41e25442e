/* A Gaussian in a polyhedron whose parameters keep changing. Its coordinates are the variables and
 * then the values of the rows. What follows from the parameters is worked out only when a step
 * needs it, in memory that is all taken at the start. */
#ifndef BL_DENSITY_CHANGING_H
#define BL_DENSITY_CHANGING_H

#include "core/error.h"
#include "density/orbits.h"
#include "linalg/sparse.h"
#include <billiard/gaussian.h>

struct billiard_gaussian {
    bl_pool pool;
    size_t variables, coordinates;
    bl_sparse rows, columns; /* `columns` is the transpose. */

    /* The parameters. For standard normal z, the variables are mean + z' factor. */
    double *lower, *upper, *mean;
    bl_matrix factor, whitening; /* Inverses of each other. */
    bl_matrix spare;             /* Takes a new factor until it has proved sound. */
    bool spread_changed, mean_changed;

    /* Given the equations, the coordinates are orbits.box.mean + z' root. */
    bl_orbits orbits;
    bl_matrix root;
    double *deviations; /* 0 for a coordinate that the equations fix. */
    double *curvatures; /* The diagonal of the precision. */
    size_t equations, *equation_coordinates;
    bl_matrix gains;    /* How the mean follows each equation's coordinate. */
    double reflections; /* An estimate of how many a flight has in a unit of time. */

    /* The rows of the covariance that reflections have needed, each in the slot of its number. */
    bl_matrix cached;
    size_t *cached_coordinates;
    bool cache_is_given; /* It holds the user's own covariance, which serves with no equations. */

    double *point, *kept, *velocity, *normals, *column; /* Room for a step. */
};

/* Brings what follows from the parameters up to date. */
void bl_gaussian_update(billiard_gaussian *gaussian);

/* Writes the coordinates of a point. */
void bl_gaussian_coordinates(const billiard_gaussian *gaussian, const double *x,
                             double *coordinates);

#endif
