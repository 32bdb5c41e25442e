/* A body's formula: a product of solids, perhaps under an affine map. Bodies that have one have
 * exact measures and independent draws. */
#ifndef BL_BODY_EXACT_FORMULA_H
#define BL_BODY_EXACT_FORMULA_H

#include "body/exact/solid.h"

typedef struct bl_factor {
    const bl_solid *solid;
    size_t first_input, first_facet, first_patch;
} bl_factor;

typedef struct bl_formula {
    bl_pool pool;
    size_t count;
    const bl_factor *factors;
    size_t inputs, patches; /* Of all the factors together. */
    double log_volume;

    /* Unless `origin` is NULL, the point u of the product is at origin + u' axes. A unit normal n
     * then turns to n' covectors, whose length is the factor by which the rate there grows. */
    const double *origin;
    bl_matrix axes, covectors;
} bl_formula;

/* Sets `formula` to the body's, or to NULL if it has none. The first call works it out, and the
 * body keeps it. Any number of threads may call at once. */
billiard_status bl_formula_of(const billiard_body *body, const bl_formula **formula,
                              billiard_error *error);

#endif
