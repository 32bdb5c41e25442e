/* The Gaussian that the quadratic factors make on a body's whole affine hull, with no walls. */
#ifndef BL_DENSITY_WHOLE_GAUSSIAN_H
#define BL_DENSITY_WHOLE_GAUSSIAN_H

#include "body/frame.h"
#include "density/density.h"

/* In the frame's coordinates it is mode + z' axes, for standard normal z. */
typedef struct bl_whole_gaussian {
    bool exists; /* Otherwise the factors are flat along some direction, and nothing else is set. */
    double *mode;
    bl_matrix axes;
    double log_integral; /* Of the factors, by the user's volume. */
} bl_whole_gaussian;

billiard_status bl_find_whole_gaussian(bl_pool *pool, const bl_density *density,
                                       const bl_frame *frame, bl_whole_gaussian *gaussian,
                                       billiard_error *error);

#endif
