/* Sparse Gaussian elimination on forms. Its decisions on rank do not depend on the units of rows or
 * variables, and what cancels becomes an exact zero. */
#ifndef BL_PRESOLVE_ECHELON_H
#define BL_PRESOLVE_ECHELON_H

#include "presolve/form.h"

/* The equations form(i) = 0 for i below `count`. `load` is given a form of zeros. */
typedef struct bl_system {
    size_t variables, count;
    void (*load)(const void *source, size_t i, bl_form *form);
    const void *source;
    const double *scales; /* Each variable's size, or NULL. Large ones are solved for first. */
} bl_system;

typedef struct bl_echelon {
    size_t variables, rank;
    bl_terms *pivots; /* Each starts with the variable that it is solved for. */
    size_t *sources;  /* The equation that each pivot came from. */
    size_t *pivot_of; /* For each variable; BL_FREE if it is not solved for. */
} bl_echelon;

/* Equations whose coefficients depend on others are left out, whatever their constants. A pivot is
 * short if it gives its variable as a constant, or accurately from one other variable. No pivot
 * mentions the variable of another that is short, so chains of them take one step. */
billiard_status bl_echelon_new(bl_pool *pool, const bl_system *system, const bl_progress *progress,
                               bl_echelon *echelon, billiard_error *error);

/* Whether a variable is solved for by a short pivot. */
bool bl_echelon_is_short(const bl_echelon *echelon, size_t variable);

/* Rewrites a form without the variables of short pivots. */
void bl_echelon_shorten(const bl_echelon *echelon, bl_form *form);

/* Rewrites a form in the free variables. */
void bl_echelon_reduce(const bl_echelon *echelon, bl_form *form);

/* Sets the solved variables from the free ones: `constant` is 1 for a point, 0 for a direction. */
void bl_echelon_solve(const bl_echelon *echelon, double constant, double *x);

#endif
