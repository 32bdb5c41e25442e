/* The probability of a polyhedron under a standard normal law, from tilted and weighted draws. */
#ifndef BL_MEASURE_PROBABILITY_H
#define BL_MEASURE_PROBABILITY_H

#include "measure/budget.h"
#include "measure/tilting.h"

/* Sets the value to NAN if the weights vary too much to be trusted, as they may when many rows have
 * no variable of their own. */
billiard_status bl_estimate_probability(const bl_tilting *tilting, double standard_error,
                                        const billiard_options *options,
                                        billiard_estimate *log_probability, billiard_error *error);

#endif
