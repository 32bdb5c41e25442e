/* Fits a Gaussian to the mode that a scout has found, with a few chains that spread through it. */
#ifndef BL_WALK_MODES_FIT_H
#define BL_WALK_MODES_FIT_H

#include "walk/modes/moves.h"
#include "walk/modes/refit.h"
#include "walk/modes/scouts.h"

#define BL_MODE_CHAINS 16

typedef struct bl_mode {
    bl_component component;
    bl_position *chains; /* BL_MODE_CHAINS typical positions. */

    /* The mean and the standard deviation, over the mode, of bl_log_ratio(). The mean is above the
     * logarithm of the mode's mass, by as much as the fit is bad. */
    double log_mass, misfit;
    bool is_adjacent; /* No ridge parts it from a mode that was known before it. */
    size_t finders;   /* How many scouts came to it. */
} bl_mode;

/* Check `pool->failed`. */
bl_mode bl_mode_new(bl_pool *pool, size_t dimension);

/* Whether the search has used up its work, about half a minute's. Only very many modes, or hundreds
 * of dimensions, need that much. */
static inline bool bl_is_out_of_work(bl_probe probe) { return probe.chain->tally.work > 1e11; }

/* How many positions the sample of a fit should have. */
size_t bl_mode_sample_size(size_t dimension);

/* Fills a new mode. It is the part of the target around a scout that the `envelope` of the known
 * modes leaves uncovered, so that the chains cannot drain into a heavier one. */
billiard_status bl_fit_mode(bl_mover mover, const bl_mixture *envelope, bl_mode_sample *sample,
                            const bl_scout *scout, bl_mode *mode, billiard_error *error);

#endif
