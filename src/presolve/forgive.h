/* Numbers carry the rounding of whatever printed them. A polyhedron that is empty, or too thin to
 * hold a point, by less than LP solvers allow is taken for the flat one that was meant. */
#ifndef BL_PRESOLVE_FORGIVE_H
#define BL_PRESOLVE_FORGIVE_H

#include "presolve/prepare.h"

/* For rows whose own attempt has failed. Fails like bl_attempt() if that cannot be forgiven. */
billiard_status bl_forgive(bl_pool *pool, const bl_rows *rows, const bl_progress *progress,
                           bl_prepared *prepared, billiard_error *error);

#endif
