/* Farkas's lemma: sides cannot all hold if some positive sum of them says that 0 <= -1. */
#ifndef BL_PRESOLVE_FARKAS_H
#define BL_PRESOLVE_FARKAS_H

#include "core/progress.h"
#include "presolve/rows.h"

/* In both, each row has one side or is an equation. */

/* Marks the rows of one such sum that has few terms, or none if it finds no sum. Check them. */
billiard_status bl_blame_rows(const bl_rows *rows, const bl_progress *progress, bool *blamed,
                              billiard_error *error);

/* If there is only one sum, and it takes every row, the least change in one bound that would undo
 * it; otherwise 0. */
billiard_status bl_measure_miss(const bl_rows *rows, const bl_progress *progress, double *miss,
                                billiard_error *error);

#endif
