/* The integral of any density that the sampler can draw from. */
#ifndef BL_MEASURE_BRIDGES_H
#define BL_MEASURE_BRIDGES_H

#include "body/body.h"
#include "density/density.h"
#include "measure/budget.h"

/* The body is rounded and more than a point, and `density` was read from that of the options. */
billiard_status bl_bridge_integral(const billiard_body *body, const bl_density *density,
                                   double standard_error, const billiard_options *options,
                                   billiard_estimate *log_integral, billiard_error *error);

#endif
