/* The shape of the cloud of points that the pilot chains recorded. */
#ifndef BL_WALK_TUNING_SPREAD_H
#define BL_WALK_TUNING_SPREAD_H

#include "walk/tuning/pilots.h"

typedef struct bl_spread {
    double *mean;
    bl_matrix axes; /* axes' axes is the covariance; diagonal unless correlations stand out. */
    bool is_round; /* Its variance is alike in all directions, as far as the noise lets one tell. */
    double size;   /* The geometric mean of the coordinates' standard deviations. */
} bl_spread;

/* How many rounds a trial needs for this. */
size_t bl_spread_rounds(size_t dimension);

/* With `within_chains`, each chain is taken about its own mean. */
billiard_status bl_pilots_spread(bl_pool *pool, const bl_pilots *pilots, bool within_chains,
                                 bl_spread *spread, billiard_error *error);

/* The standard deviation of a coordinate of the rounded body: the typical one, unless some stand
 * out. */
double bl_pilots_width(const bl_pilots *pilots);

#endif
