/* Charts fitted to the built-in factors of a density by formula, with no walk. */
#ifndef BL_WALK_TUNING_DENSITY_FIT_H
#define BL_WALK_TUNING_DENSITY_FIT_H

#include "walk/tuning/pilots.h"

/* Rounds to the density among walls, from the body's own rounded body, and restarts the pilots. If
 * `may_zoom`, a polytope too large to resolve the density is prepared again around it. */
billiard_status bl_fit_among_walls(bl_pilots *pilots, bool may_zoom, billiard_error *error);

/* Rounds to a Gaussian factor in a curved shape whose coordinates have about this deviation. */
billiard_status bl_fit_in_shape(bl_pilots *pilots, double width, billiard_error *error);

/* Makes a Gaussian factor standard normal and restarts the pilots, if its mode is among the walls.
 */
billiard_status bl_whiten(bl_pilots *pilots, bool *done, billiard_error *error);

/* Refuses a rounded body so much smaller than the body that the body's rounding errors show in it.
 */
billiard_status bl_check_resolution(const bl_pilots *pilots, billiard_error *error);

/* Refuses a density whose energy at the pilots is a difference of huge terms, as it can be on the
 * boundary, since the origin is inside. */
billiard_status bl_check_energies(bl_pilots *pilots, billiard_error *error);

#endif
