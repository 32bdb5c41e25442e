/* The Gaussian component that fits a sample of positions. */
#ifndef BL_WALK_MODES_REFIT_H
#define BL_WALK_MODES_REFIT_H

#include "walk/modes/mixture.h"

/* Positions whose two halves are nearly independent, with the room to fit them. */
typedef struct bl_mode_sample {
    size_t count;
    bl_position *positions;
    double *lifts;      /* On the boundary, a standard normal number for each. */
    bl_matrix standard; /* Each one's standard coordinates. */
    bl_matrix directions, turned;
    double *mean, *deviations, *work;
    bl_component candidates[2];
    bl_standardised view;
} bl_mode_sample;

/* Check `pool->failed`. */
bl_mode_sample bl_mode_sample_new(bl_pool *pool, size_t count, size_t dimension);

/* Improves a component. It works in the component's own standard coordinates, so repeating it
 * reaches any aspect ratio. */
billiard_status bl_refit(bl_probe probe, bl_mode_sample *sample, bl_component *component,
                         billiard_error *error);

#endif
