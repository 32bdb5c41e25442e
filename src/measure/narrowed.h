/* Draws from a density that has been narrowed by exp(-precision |z|^2 / 2), where z are coordinates
 * in which the density itself is round; and draws from plain Gaussians in z, to compare them with.
 */
#ifndef BL_MEASURE_NARROWED_H
#define BL_MEASURE_NARROWED_H

#include "body/body.h"
#include "density/density.h"
#include <billiard/sampler.h>

/* The draws come in rounds, of one from each of this many independent chains. */
#define BL_NARROWED_CHAINS 64

typedef struct bl_narrowing {
    bl_pool pool;
    const billiard_body *body;
    const bl_density *density;
    const billiard_options *options;
    uint64_t streams; /* How many samplers and rounds have taken random numbers. */

    /* Set by bl_find_round_coordinates(): x = centre + z' axes, and z = (x - centre)' inverse. */
    double *centre;
    bl_matrix axes, inverse;
    double log_volume; /* Of the image of the unit cube. */

    billiard_sampler *sampler; /* The latest. */
    billiard_workspace *workspace;

    /* The latest round. */
    double *points, *work;
    bl_matrix z;
    double squares[BL_NARROWED_CHAINS];  /* |z|^2 / 2 */
    double energies[BL_NARROWED_CHAINS]; /* Of the density itself, if they were asked for. */
} bl_narrowing;

/* Starts from the first three pointers alone. Call bl_narrowing_free() also after a failure. */
billiard_status bl_narrowing_start(bl_narrowing *self, billiard_error *error);
void bl_narrowing_free(bl_narrowing *self);

/* Makes a new sampler. The precision must be 0 until the coordinates have been found. */
billiard_status bl_narrow(bl_narrowing *self, double precision, billiard_error *error);

/* Finds the coordinates, from draws of the sampler. */
billiard_status bl_find_round_coordinates(bl_narrowing *self, billiard_error *error);

/* Draws a round from the sampler. */
billiard_status bl_draw_narrowed(bl_narrowing *self, bool with_energies, billiard_error *error);

/* Draws a round of independent normal z. A point outside the body has the energy INFINITY. */
billiard_status bl_draw_normal(bl_narrowing *self, const double *mean, const double *deviations,
                               billiard_error *error);

/* The work of a round from the sampler, in cycles. */
double bl_narrowed_work(const bl_narrowing *self);

#endif
