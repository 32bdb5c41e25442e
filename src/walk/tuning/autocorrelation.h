/* How much the pilot chains remember from draw to draw, in their slowest statistic: a variable, its
 * centred square, or the sum of those squares. */
#ifndef BL_WALK_TUNING_AUTOCORRELATION_H
#define BL_WALK_TUNING_AUTOCORRELATION_H

#include "core/error.h"
#include "kernel/matrix.h"

/* How many chains warm-up runs. */
#define BL_PILOTS 16

typedef struct bl_autocorrelation {
    double draws_per_ess; /* The autocorrelation time over the first lags; saturates near 30. */
    double correlation;   /* From one draw to the next. */
} bl_autocorrelation;

/* `record` has BL_PILOTS points for each round, and `axes` maps one to the user's variables. */
billiard_status bl_find_autocorrelation(const double *record, size_t rounds, const bl_matrix *axes,
                                        bl_autocorrelation *mixing, billiard_error *error);

#endif
