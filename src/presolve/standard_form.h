/* A polyhedron as A v = b, lower <= v <= upper, where A is sparse and has independent rows. The
 * columns are the user's variables, less those that are fixed or follow from one other, and then a
 * slack for each inequality that is no bound. The dimension is a.columns - a.rows. */
#ifndef BL_PRESOLVE_STANDARD_FORM_H
#define BL_PRESOLVE_STANDARD_FORM_H

#include "linalg/sparse.h"
#include <stdint.h>

#define BL_NO_COLUMN SIZE_MAX

typedef struct bl_standard_form {
    bl_sparse a; /* Each row is scaled so that its largest entry is near 1. */
    double *b;
    size_t equations;   /* The first rows, which have no slack. */
    size_t first_slack; /* Row equations + k ends with -1 in column first_slack + k. */

    double *lower, *upper; /* Either or both may be infinite; there is room between them. */
    /* The user's number of the facet on each finite bound. Bounds that coincide have the same
     * number, the lowest. */
    size_t *lower_facet, *upper_facet;
    /* Strictly inside, with A centre = b to rounding: the analytic centre, if it is bounded. */
    double *centre;
    double *spread; /* Roughly how far each column ranges about the centre; not 0. */

    /* The user's x[j] is offset[j] + factor[j] v[column[j]], or just offset[j] for BL_NO_COLUMN. */
    size_t variables;
    size_t *column;
    double *offset, *factor;
} bl_standard_form;

static inline size_t bl_standard_dimension(const bl_standard_form *form)
{
    return form->a.columns - form->a.rows;
}

/* The user's x from v: `level` is 1 for a point, and 0 for a direction. */
static inline void bl_standard_to_user(const bl_standard_form *form, const double *v, double level,
                                       double *x)
{
    for (size_t j = 0; j < form->variables; j++) {
        double moving = form->column[j] != BL_NO_COLUMN ? form->factor[j] * v[form->column[j]] : 0;
        x[j] = level * form->offset[j] + moving;
    }
}

#endif
