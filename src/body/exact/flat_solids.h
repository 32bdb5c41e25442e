/* Polytopes of any dimension that are simplices or parallelotopes. */
#ifndef BL_BODY_EXACT_FLAT_SOLIDS_H
#define BL_BODY_EXACT_FLAT_SOLIDS_H

#include "body/exact/solid.h"

/* Sets `solid`, from `pool`, if the bounded polytope is one of them, and otherwise to NULL. Without
 * `use_region`, needless rows other than bounds and repeats hide that it is. */
billiard_status bl_recognise_polytope(bl_pool *pool, const billiard_body *body, bool use_region,
                                      const bl_solid **solid, billiard_error *error);

#endif
