/* The density that a command line gives. */
#ifndef CLI_DENSITY_OPTIONS_H
#define CLI_DENSITY_OPTIONS_H

#include "request.h"

/* Sets `*density`, or leaves it NULL if the target is uniform. */
outcome read_density(const request *asked, const billiard_body *body,
                     const billiard_density **density);

#endif
