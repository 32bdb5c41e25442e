/* From the user's rows to their affine hull, a point inside and a standard form, or to the reason
 * why there is none. Time and memory follow the non-zeros and their fill. */
#ifndef BL_PRESOLVE_PREPARE_H
#define BL_PRESOLVE_PREPARE_H

#include "presolve/reduce.h"

typedef struct bl_prepared {
    bool *conflict; /* By side, if the polyhedron is empty; then only `miss` is set besides. */
    bool *forgiven; /* By side, if some are met only to within a tolerance; otherwise NULL. */
    double miss;    /* By how much the conflict, or the worst forgiven side, is missed. */

    bool *tight;    /* By side: all points are on it. */
    bool *facets;   /* By side: it is not known to be needless. No two of these coincide. */
    double *ray;    /* A direction without end, or NULL if the polyhedron is bounded. */
    double *origin; /* The form's centre, in the user's variables. */
    double *spread; /* Roughly how far each variable ranges about it; 0 if it is fixed. */
    /* Its echelon form is solved for large variables, so that each equation holds to the rounding
     * of its own terms. */
    bl_reduced reduced;
} bl_prepared;

/* The result comes from `pool`, and keeps the pointer to `rows`. If `base` is not NULL, the rows
 * are its own with other bounds, and with more rows before those bounds. */
billiard_status bl_prepare(bl_pool *pool, const bl_rows *rows, const bl_prepared *base,
                           const bl_progress *progress, bl_prepared *prepared,
                           billiard_error *error);

/* Sets `found`, and then `ray` to a direction that is not 0, if there is one along which no side of
 * either set of rows is ever reached. */
billiard_status bl_find_recession(const bl_rows *rows, const bl_rows *conditions, double *ray,
                                  bool *found, billiard_error *error);

#endif
