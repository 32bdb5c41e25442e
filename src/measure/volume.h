/* Volume by annealing, and area from the rate of collisions. */
#ifndef BL_MEASURE_VOLUME_H
#define BL_MEASURE_VOLUME_H

#include "measure/budget.h"

/* Estimates the area, and the volume too if `log_volume` is NULL, of a bounded body that is more
 * than a point. `options` have been read and have no density. */
billiard_status bl_estimate_measures(const billiard_body *body, const double *log_volume,
                                     double standard_error, const billiard_options *options,
                                     billiard_measures *measures, billiard_error *error);

#endif
