/* The density that a command line gives. */
#ifndef CLI_DENSITY_H
#define CLI_DENSITY_H

#include "request.h"

/* Fills `density`, whose arrays lie in `*storage`; that is NULL if the target is uniform. Free it
 * whatever the outcome. */
outcome read_density(const request *asked, const billiard_body *body, billiard_density *density,
                     double **storage);

#endif
