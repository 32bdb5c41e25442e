/* A density as the user describes it. NULL stands for the uniform one. */
#ifndef BL_DENSITY_DESCRIPTION_H
#define BL_DENSITY_DESCRIPTION_H

#include "core/error.h"
#include <billiard/density.h>

billiard_status bl_check_density(const billiard_density *density, size_t variables,
                                 billiard_error *error);

/* Of the built-in factors; 0 if there are none. Saved plans store it. */
uint64_t bl_fingerprint_factors(const billiard_density *density, size_t variables);

static inline bool bl_is_gaussian(const billiard_density *density)
{
    return density != NULL && (density->covariance != NULL || density->deviations != NULL);
}

static inline bool bl_has_factors(const billiard_density *density)
{
    return bl_is_gaussian(density) || (density != NULL && density->rate != NULL);
}

static inline bool bl_has_callback(const billiard_density *density)
{
    return density != NULL && density->log_density != NULL;
}

static inline bool bl_is_uniform(const billiard_density *density)
{
    return !bl_has_factors(density) && !bl_has_callback(density);
}

#endif
