/* A single chain that follows a plan. A step is one of the plan's draws, from a random stream whose
 * key comes from the caller's generator. */
#ifndef BL_SAMPLER_FOLLOWING_CHAIN_H
#define BL_SAMPLER_FOLLOWING_CHAIN_H

#include "warmup/plan.h"

/* Makes the chain, not yet placed. The caller frees it, also after a failure. */
billiard_status bl_following_chain_new(billiard_chain **chain, const billiard_plan *plan,
                                       billiard_error *error);

#endif
