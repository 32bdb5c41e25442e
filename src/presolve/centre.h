/* The analytic centre of a standard form, or a ray that shows that it has none. */
#ifndef BL_PRESOLVE_CENTRE_H
#define BL_PRESOLVE_CENTRE_H

#include "presolve/projector.h"

/* Gives an end on each side, without an owner, to enough columns that no whole line is left. If
 * there was one, `ray` gets its direction in the user's variables; otherwise it stays NULL. */
billiard_status bl_close_lines(bl_pool *pool, bl_projector *projector, const bool *tight,
                               double **ray, billiard_error *error);

/* Takes those ends away again. */
void bl_open_lines(const bl_reduced *reduced);

/* Moves the form's `centre` from a point strictly inside to the analytic centre, and sets its
 * `spread`. If `ray` is already set, or one is found, the point stays where it is. */
billiard_status bl_find_centre(bl_pool *pool, bl_projector *projector, const bool *tight,
                               double **ray, billiard_error *error);

#endif
