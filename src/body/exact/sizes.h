/* The measures of a body that are known exactly. */
#ifndef BL_BODY_EXACT_SIZES_H
#define BL_BODY_EXACT_SIZES_H

#include "body/body.h"

typedef struct bl_sizes {
    bool has_volume, has_area, has_shares;
    double log_volume, log_area;
} bl_sizes;

/* For a bounded body that is not a point. If it `has_shares`, and `shares` is not NULL, that gets
 * the share of the area for each facet number. */
billiard_status bl_exact_sizes(const billiard_body *body, bl_sizes *sizes, double *shares,
                               billiard_error *error);

#endif
