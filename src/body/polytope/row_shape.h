/* The oracles of a polytope, on the user's own rows. */
#ifndef BL_BODY_POLYTOPE_ROW_SHAPE_H
#define BL_BODY_POLYTOPE_ROW_SHAPE_H

#include "body/polytope/polytope.h"
#include "body/polytope/row_table.h"
#include "presolve/prepare.h"

/* Rows whose largest entry is near 1, with what each may be missed by anywhere in the body. */
typedef struct bl_tolerant_rows {
    bl_rows rows;
    double *allowance;
} bl_tolerant_rows;

typedef struct bl_row_shape {
    bl_shape shape;
    bool empty, unbounded;
    bl_tolerant_rows facets, equations;
    bl_row_table table; /* The facets again. */
    bl_matrix normals;  /* Their projections on the affine hull, if it has a dense basis. */
    double *lengths;    /* Of those projections, or of the rows. */
    size_t *sides;      /* Of the facets' rows, by facet number; BL_NO_SIDE for the rest. */
    size_t facet_numbers;
    bl_echelon solved; /* The equations. */
    const billiard_body *body;
} bl_row_shape;

extern const bl_oracles bl_row_oracles;

/* The shape of a body whose directions are set, unless it is empty.
 * Check `body->pool.failed`. */
const bl_shape *bl_row_shape_new(billiard_body *body, const bl_prepared *prepared);

#endif
