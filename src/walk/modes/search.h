/* The search for a target's modes. Scouts sink into them from all over the body. Then a Gaussian is
 * fitted around one scout after another, until every scout is accounted for. */
#ifndef BL_WALK_MODES_SEARCH_H
#define BL_WALK_MODES_SEARCH_H

#include "walk/modes/fit.h"

/* Scouts set out in up to this many waves. */
#define BL_WAVES 6

typedef struct bl_search {
    /* Given. */
    bl_mover mover;
    bl_matrix starts; /* A row for each scout of each wave: points from all over the body. */
    bl_matrix
        aims; /* Directions from the origin to modes on the boundary that have been computed. */
    bool may_skip_fit; /* No Gaussian is wanted if the density looks log-concave. */

    /* Found. The search has given up if any scouts are left. */
    bl_component whole; /* A Gaussian as wide as the body. */
    bl_mode *modes;     /* None if the fit was skipped. */
    size_t mode_count;
    double log_mass; /* Not above that of the heaviest mode. */
    bl_scout *scouts;
    size_t scout_count;
    bool is_complete; /* The last wave found no sign of modes that had been missed. */
} bl_search;

static inline size_t bl_most_modes(size_t dimension) { return 48 + 4 * dimension; }

/* Allocates what it finds from `pool`. With no modes, `scouts` are typical of the target. */
billiard_status bl_search_modes(bl_pool *pool, bl_search *search, billiard_error *error);

/* Whether a mass, by its logarithm, is enough to show in any run. */
bool bl_mass_matters(const bl_search *search, double log_mass);

#endif
