/* Numbers carry the rounding of whatever printed them. A polyhedron that is empty, or too thin to
 * hold a point, by less than LP solvers allow is taken for the flat one that was meant. */
#ifndef BL_PRESOLVE_FORGIVE_H
#define BL_PRESOLVE_FORGIVE_H

#include "presolve/prepare.h"

/* The same rows, sharing their entries, with the sides moved outwards by all that can be forgiven.
 * Check `pool->failed`. */
bl_rows bl_widest_rows(bl_pool *pool, const bl_rows *rows);

/* For rows whose own attempt has failed. Fails with BILLIARD_ERROR_EMPTY if even the widest rows
 * have no point, and with BILLIARD_ERROR_NUMERICAL if no flat body is found. */
billiard_status bl_forgive(bl_pool *pool, const bl_rows *rows, const bl_progress *progress,
                           bl_prepared *prepared, billiard_error *error);

#endif
