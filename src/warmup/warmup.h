/* Warm-up tries the walks that apply, and keeps the one with the least work for an effective draw.
 */
#ifndef BL_WARMUP_WARMUP_H
#define BL_WARMUP_WARMUP_H

#include "walk/walk.h"

/* Whether warm-up would try this walk. */
bool bl_is_candidate(const bl_walk *walk, const bl_request *request);

/* Fills the zeroed `best`. The caller frees `best->transition`, also after a failure. */
billiard_status bl_warm_up(const bl_request *request, bl_tuned *best, billiard_error *error);

#endif
