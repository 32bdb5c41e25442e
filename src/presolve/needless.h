/* Redundancy that one row shows: in x = y + z, bounds on y and z bound x. Networks have much of it,
 * in more dimensions than the simplex method can afford. */
#ifndef BL_PRESOLVE_NEEDLESS_H
#define BL_PRESOLVE_NEEDLESS_H

#include "presolve/reduce.h"

/* Clears in `facets` the sides that are shown to be none. The form's `spread` is set. */
billiard_status bl_drop_needless(const bl_reduced *reduced, bool *facets, billiard_error *error);

#endif
