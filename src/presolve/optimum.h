/* Linear programmes over a prepared polyhedron. */
#ifndef BL_PRESOLVE_OPTIMUM_H
#define BL_PRESOLVE_OPTIMUM_H

#include "presolve/prepare.h"

/* Writes a point at which `objective . x` is least; the set of such points must be bounded. It lies
 * on the optimal face to rounding, and marks in `face`, which may be NULL, the sides that make up
 * that face. If the face cannot be told, the point is only within 1e-8 of the objective's range. */
billiard_status bl_minimise(const bl_prepared *prepared, const double *objective,
                            const bl_progress *progress, double *x, bool *face,
                            billiard_error *error);

#endif
