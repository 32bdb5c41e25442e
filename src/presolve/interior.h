/* Finds a point strictly inside a standard form, or the proof that there is none. */
#ifndef BL_PRESOLVE_INTERIOR_H
#define BL_PRESOLVE_INTERIOR_H

#include "presolve/projector.h"

/* A first guess at the distance from the projector's origin to the interior. */
double bl_guess_reach(const bl_projector *projector);

/* Writes the point, or finds the form empty, or marks in `tight` some sides that have no room; then
 * the point is where the search had got to, or NaN. If `guessed`, the point starts as a guess. */
billiard_status bl_find_interior(bl_projector *projector, bool guessed, double *point, bool *tight,
                                 bl_finding *finding, billiard_error *error);

#endif
