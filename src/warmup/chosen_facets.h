/* Plans that draw only on some faces. One flat face of a polytope is walked as a body of its own,
 * however small it is. Otherwise the walk either keeps to the faces itself or is filtered. */
#ifndef BL_WARMUP_CHOSEN_FACETS_H
#define BL_WARMUP_CHOSEN_FACETS_H

#include "warmup/plan.h"

/* Checks the numbers, and sets the plan's `chosen_facets` unless there are none. */
billiard_status bl_choose_facets(billiard_plan *plan, const size_t *facets, size_t count,
                                 billiard_error *error);

/* Refuses options that name other faces than the plan has. */
billiard_status bl_check_same_facets(const billiard_plan *plan, const billiard_options *options,
                                     billiard_error *error);

/* Sets `only_facet`, and makes `cut` its equation, if one face can be walked alone. */
void bl_cut_to_facet(billiard_plan *plan, const billiard_options *options);

/* Refuses such a face if it has no area. */
billiard_status bl_check_facet_has_area(const billiard_plan *plan, billiard_error *error);

/* For a walk that is filtered: measures how often it comes to the faces, and refuses if that is too
 * seldom. It mends the plan's work, its starts, and its standards for the diagnostics. */
billiard_status bl_tune_facet_filter(billiard_plan *plan, const billiard_options *options,
                                     billiard_error *error);

#endif
