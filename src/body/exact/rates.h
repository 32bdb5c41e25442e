/* The area of each patch of a formula over its volume, after the map. */
#ifndef BL_BODY_EXACT_RATES_H
#define BL_BODY_EXACT_RATES_H

#include "body/exact/formula.h"

typedef struct bl_rate {
    size_t facet;
    double plain; /* Before the map. */

    /* How the map stretches the patch's unit normals: at the most, and on average. */
    double most, mean;
    bool varies; /* The stretch is not the same all over the patch. */
    bool exact;  /* Otherwise `mean` is only a guess. */
} bl_rate;

/* Sets `rates`, from `pool`, to one for each patch. Unless the means are `wanted`, they may be
 * guesses where they need not be. */
billiard_status bl_find_rates(bl_pool *pool, const bl_formula *formula, bool wanted,
                              bl_rate **rates, billiard_error *error);

#endif
