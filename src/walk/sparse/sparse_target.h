/* A polyhedron with its density, in the columns of its standard form. Each measured combination of
 * variables has one more row and one more free column, so that lines can be chosen to avoid it. */
#ifndef BL_WALK_SPARSE_SPARSE_TARGET_H
#define BL_WALK_SPARSE_SPARSE_TARGET_H

#include "core/progress.h"
#include "density/density.h"
#include "presolve/standard_form.h"

typedef struct bl_sparse_target {
    /* The body's form with those additions. Its centre is the origin from which chains are
     * measured, which warm-up moves near the mean. Its equations are not saved. */
    bl_standard_form form;

    /* Of the energy of the Gaussian and exponential factors, at the origin. */
    double *gradient;
    bl_sparse hessian; /* Entries in one place add up. */

    /* The density has a factor |v - pole|^power for each column; both are NULL if it has none. */
    double *powers, *poles;
    bool has_unfit_powers; /* The density's powers cannot be put so, and no sweep may run. */
} bl_sparse_target;

/* Whether sparse sweeps can sample this kind of density. */
bool bl_sparse_target_takes(const bl_density *density);

/* The target with its origin at the form's centre; check `pool->failed`. */
bl_sparse_target bl_sparse_target_new(bl_pool *pool, const bl_standard_form *form,
                                      const bl_density *density);

/* Moves the origin by a multiple of a step that keeps the equations. */
void bl_sparse_target_move(const bl_sparse_target *target, double multiple, const double *step);

static inline size_t bl_target_columns(const bl_sparse_target *target)
{
    return target->form.a.columns;
}

#endif
