/* The first part of warm-up: a rounded body in which the target is round, with the pilots spread
 * over it.
 */
#ifndef BL_WALK_TUNING_DISPERSE_H
#define BL_WALK_TUNING_DISPERSE_H

#include "walk/tuning/pilots.h"

/* Disperses the pilots uniformly inside a bounded body, rounding it if it is not round yet. */
billiard_status bl_disperse_uniformly(bl_pilots *pilots, bl_flight_scales *scales,
                                      billiard_error *error);

/* The two halves of the next function. The first uses a formula, and the second trials. */
billiard_status bl_round_to_factors(bl_pilots *pilots, bool may_zoom, billiard_error *error);
billiard_status bl_settle_pilots(bl_pilots *pilots, bl_flight_scales *scales,
                                 billiard_error *error);

/* After the first half: a proper density that is far broader than the whole one, from which to
 * search for its modes. Check `pool->failed`. */
bl_target bl_scouting_target(bl_pool *pool, const bl_pilots *pilots);

/* Rounds to the density inside, and brings the pilots to it. See bl_fit_among_walls(). */
billiard_status bl_disperse_by_density(bl_pilots *pilots, bool may_zoom, bl_flight_scales *scales,
                                       billiard_error *error);

/* Moves to the rounded body with no rounding if the options ask for it. The pilots are dispersed
 * first, so that a walk that cannot cross the body is found out. */
billiard_status bl_drop_rounding(bl_pilots *pilots, bl_flight_scales *scales,
                                 billiard_error *error);

/* Moves the pilots whose mean energy is more than `gap` above the least to that one's place. */
void bl_gather_strays(bl_pilots *pilots, double gap);

/* A flight may have this many times its expected collisions before it is rejected. */
#define BL_COLLISION_MARGIN 50

/* The most collisions to allow a flight that is expected to have this many. */
static inline size_t bl_collision_limit(double expected)
{
    return 1000 + (size_t)(BL_COLLISION_MARGIN * (expected < 1e12 ? expected : 1e12));
}

#endif
