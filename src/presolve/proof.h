/* The proof that some ends have no room: positive weights under which their slacks cancel. */
#ifndef BL_PRESOLVE_PROOF_H
#define BL_PRESOLVE_PROOF_H

#include "presolve/reduce.h"

/* `weights` has a proposal for each of `count` ends, and then for the constant 1; those that are
 * not proposed have 0. Elimination corrects them until the sum vanishes, and sets to 0 those that
 * do not stay positive, which may be all. If the constant's stays, no point meets all the ends. */
billiard_status bl_prove_sum(const bl_reduced *reduced, size_t count, const size_t *ends,
                             double *weights, const bl_progress *progress, billiard_error *error);

#endif
