/* The simplex method on slabs around the origin, for a long run of objectives. */
#ifndef BL_ROUNDING_TABLEAU_H
#define BL_ROUNDING_TABLEAU_H

#include "rounding/ends.h"

typedef struct bl_tableau {
    const bl_slabs *slabs;
    bl_matrix edges; /* Row k: the rate of each slab's value along edge k from the present point. */
    size_t *held;   /* The slab that each edge leaves, the others staying put; SIZE_MAX at first. */
    double *values; /* Each slab's value at the present point. */
    double *residual;
    double work; /* Multiplications so far. */
} bl_tableau;

/* Keeps the pointer; check `pool->failed`. */
bl_tableau bl_tableau_new(bl_pool *pool, const bl_slabs *slabs);

/* Goes to the origin: needed at first, and after slabs have been removed. */
void bl_tableau_reset(bl_tableau *tableau);

/* Whether the other ends keep this one from being passed by more than `tolerance`. True is checked
 * against the slabs themselves; false may also mean that the work reached `budget`. */
bool bl_tableau_implies(bl_tableau *tableau, size_t end, double tolerance, double budget);

#endif
