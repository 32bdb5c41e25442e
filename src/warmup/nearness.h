/* Whether one plan's tuning still serves another's target. A walk keeps its law under any tuning,
 * but one that was tuned for a very different target would not reach that law in its burn-in. */
#ifndef BL_WARMUP_NEARNESS_H
#define BL_WARMUP_NEARNESS_H

#include "warmup/plan.h"

/* Sets `are_near` only if the bodies and densities of the two plans are known to differ little. */
billiard_status bl_compare_targets(const billiard_plan *old, const billiard_plan *plan,
                                   const billiard_options *options, bool *are_near,
                                   billiard_error *error);

#endif
