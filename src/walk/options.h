/* The caller's options, checked and with their defaults filled in. */
#ifndef BL_WALK_OPTIONS_H
#define BL_WALK_OPTIONS_H

#include "body/body.h"
#include <billiard/sampler.h>

/* `options.density` is NULL or points to `density`, so this is not to be copied. */
typedef struct bl_options {
    billiard_options options;
    billiard_density density;
    bool has_seed, has_chains; /* Whether the caller chose them. */
} bl_options;

/* Also draws a fresh seed if none is given. */
billiard_status bl_read_options(const billiard_options *given, bl_options *ours,
                                billiard_error *error);

/* Rounds a body, unless that has been done, and reports progress meanwhile. */
billiard_status bl_round_for(const billiard_body *body, const billiard_options *options,
                             billiard_error *error);

/* Calls the progress callback, if there is one. */
billiard_status bl_report(const billiard_options *options, billiard_stage stage, double fraction,
                          billiard_error *error);

#endif
