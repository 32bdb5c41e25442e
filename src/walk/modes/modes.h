/* The phase of warm-up that finds a target's modes and fits a mixture to them. It runs at most
 * once, for all the walks. */
#ifndef BL_WALK_MODES_MODES_H
#define BL_WALK_MODES_MODES_H

#include "walk/modes/mixture.h"
#include "walk/tuning/pilots.h"

typedef struct bl_modes {
    bl_pilots *pilots; /* They own all this, and their problem gives the mixture its coordinates. */

    /* The heaviest mode comes first. It is empty if the density looks log-concave, inside the body,
     * and no walk could use a fit. */
    bl_mixture mixture;
    bl_matrix places; /* A user's point for each pilot, from each mode in turn. */

    bool are_several;   /* More than one has enough mass to show in any run. */
    bool are_apart;     /* Some are more than the tail, or the peak, of another. */
    bool are_all_known; /* Otherwise there were too many to fit. */
    bool fit_closely;   /* The heaviest is nearly Gaussian. */
    double crossing; /* The least share, over the modes, of the jumps from one that are accepted. */
} bl_modes;

/* Only built-in factors inside the body, and callbacks that promise it, are sure to have no
 * separate modes. */
static inline bool bl_may_have_modes(const bl_density *density, billiard_domain domain)
{
    return density != NULL &&
           (domain == BILLIARD_BOUNDARY ||
            (bl_callback_is_given(&density->callback) && !density->callback.has_one_mode));
}

/* The warm-up keeps the result, for bl_modes_free(). */
billiard_status bl_find_modes(bl_warmup *warmup, const bl_modes **modes, billiard_error *error);
void bl_modes_free(bl_modes *modes);

/* Shares any pilots out evenly among the modes, whatever their weights. A walk that cannot cross
 * between the modes then fails its trial. */
billiard_status bl_place_in_modes(const bl_modes *modes, bl_pilots *pilots, billiard_error *error);

#endif
