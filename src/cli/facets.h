/* --on-facet. */
#ifndef CLI_FACETS_H
#define CLI_FACETS_H

#include "request.h"

/* Sets the options' facets to those that are asked for by number or by name, if any. */
outcome choose_facets(const request *asked, const billiard_body *body, billiard_options *options);

#endif
