/* Why a polyhedron is empty. */
#ifndef BL_PRESOLVE_CONFLICT_H
#define BL_PRESOLVE_CONFLICT_H

#include "core/progress.h"
#include "presolve/rows.h"

/* Marks sides that cannot all hold; an equation has its upper side marked. Unless the work runs
 * past a budget, none of them can be spared, and `miss` gets the least change in one of their
 * numbers that would reconcile them. Otherwise it is 0. If the rows are known to be
 * `unforgivable`, the conflict is one that cannot be forgiven either. */
billiard_status bl_find_conflict(const bl_rows *rows, bool unforgivable,
                                 const bl_progress *progress, bool *conflict, double *miss,
                                 billiard_error *error);

#endif
