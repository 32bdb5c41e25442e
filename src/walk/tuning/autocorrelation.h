/* How much the pilot chains remember from draw to draw, in their slowest statistic: a variable, its
 * centred square, or the sum of those squares. */
#ifndef BL_WALK_TUNING_AUTOCORRELATION_H
#define BL_WALK_TUNING_AUTOCORRELATION_H

#include "walk/tuning/pilots.h"

typedef struct bl_autocorrelation {
    double draws_per_ess; /* The autocorrelation time over the first lags; saturates near 30. */
    double correlation;   /* From one draw to the next. */
} bl_autocorrelation;

/* From the last trial. */
billiard_status bl_pilots_autocorrelation(const bl_pilots *pilots, bl_autocorrelation *mixing,
                                          billiard_error *error);

#endif
