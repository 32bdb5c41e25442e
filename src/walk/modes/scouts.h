/* Scouts: many cheap chains that each sink into the nearest mode, and never leave it. */
#ifndef BL_WALK_MODES_SCOUTS_H
#define BL_WALK_MODES_SCOUTS_H

#include "walk/modes/probe.h"

typedef struct bl_scout {
    bl_position position;
    double *steps; /* Its step along each axis, which follows the width of the target there. */
    bool has_led;  /* A fit has started from it, or from the scout whose peak it is. */
} bl_scout;

/* Check `pool->failed`. */
bl_scout *bl_scouts_new(bl_pool *pool, size_t count, size_t dimension);
void bl_scout_copy(size_t dimension, const bl_scout *from, bl_scout *to);

/* Places a scout at a point of the body or, on the boundary, where the ray from `centre` through
 * the point leaves it. NULL is the origin. `widths` are the body's, along each axis. */
billiard_status bl_scout_place(bl_probe probe, const double *centre, const double *point,
                               const double *widths, bl_scout *scout, billiard_error *error);

/* Moves a scout by Metropolis steps until its energy stops falling, which leaves it at a typical
 * point of its mode. */
billiard_status bl_scout_settle(bl_probe probe, const double *widths, bl_scout *scout,
                                billiard_error *error);

/* Moves a scout only downhill in energy, to the peak of its mode. */
billiard_status bl_scout_find_peak(bl_probe probe, const double *widths, bl_scout *scout,
                                   billiard_error *error);

/* Replaces a settled scout's steps by the deviations of its mode along each axis. It does not move.
 * `work` holds a number for each axis. */
billiard_status bl_scout_gauge(bl_probe probe, const double *widths, double *work, bl_scout *scout,
                               billiard_error *error);

/* What the energy does on the straight way between two positions. */
typedef enum bl_way {
    BL_CONVEX, /* They share a mode. That is always so inside a body if the density is log-concave.
                */
    BL_OPEN,   /* It bulges, but stays about as low as at the higher end. */
    BL_RIDGE   /* It rises so far that no local move would pass. */
} bl_way;

billiard_status bl_try_way(bl_probe probe, const bl_position *from, const bl_position *to,
                           bl_way *way, billiard_error *error);

#endif
