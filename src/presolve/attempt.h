/* One attempt to prepare rows just as they stand. */
#ifndef BL_PRESOLVE_ATTEMPT_H
#define BL_PRESOLVE_ATTEMPT_H

#include "presolve/prepare.h"

/* What an attempt may take for granted. Each pointer may be NULL. */
typedef struct bl_premises {
    const bool *tight; /* Sides that are known to be. */
    /* If given, those sides and the equations need not agree exactly, but each may be missed by its
     * row's entry here. */
    const double *tolerances;
    const double *guess; /* A point that is likely to be near the centre. */
    bool point_suffices; /* Only whether there is a point is asked, and nothing is stored. */
    const bl_progress *progress;
} bl_premises;

/* Fails with BILLIARD_ERROR_EMPTY, and a message that names no rows, if there is no point. Nothing
 * stays in `pool` after a failure. */
billiard_status bl_attempt(bl_pool *pool, const bl_rows *rows, const bl_premises *premises,
                           bl_prepared *prepared, billiard_error *error);

#endif
