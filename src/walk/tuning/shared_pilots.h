/* The pilots that the walks of one warm-up share, so that the body is rounded and explored once. */
#ifndef BL_WALK_TUNING_SHARED_PILOTS_H
#define BL_WALK_TUNING_SHARED_PILOTS_H

#include "walk/tuning/tune.h"

/* Rounds the body and gives true, unless mapping draws out of a dense frame would alone be more
 * work than `rival`. */
billiard_status bl_round_if_worthwhile(const bl_warmup *warmup, double rival, bool *worthwhile,
                                       billiard_error *error);

/* The least work of a flight in the body's own rounding. */
double bl_least_flight(const billiard_body *body);

/* Gives pilots in equilibrium inside, in coordinates where the target is round. It gives NULL if
 * not even the shortest flight could beat `rival`, and then the walk should withdraw. */
billiard_status bl_pilots_inside(bl_warmup *warmup, double rival, bl_pilots **pilots,
                                 billiard_error *error);

/* The same on the boundary, where they were uniform before other walks were tried. */
billiard_status bl_pilots_on_boundary(bl_warmup *warmup, double rival, bl_pilots **pilots,
                                      billiard_error *error);

#endif
