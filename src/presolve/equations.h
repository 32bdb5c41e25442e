/* The flat on which the tight sides hold: its echelon form, and a few vectors in it. */
#ifndef BL_PRESOLVE_EQUATIONS_H
#define BL_PRESOLVE_EQUATIONS_H

#include "presolve/echelon.h"
#include "presolve/sides.h"

/* Entry 0 of a probe is the value at the point of the flat whose free variables are 0. The others
 * are the rates along fixed directions in the flat that have no pattern. They show in linear time
 * which rows may be constant or parallel on it; only those need to be reduced. */
#define BL_PROBES 4

typedef struct bl_probe {
    double value[BL_PROBES], noise[BL_PROBES];
} bl_probe;

typedef struct bl_flat {
    bl_echelon echelon; /* Each variable that is constant has a pivot that says just that. */
    bl_probe *probes;   /* For each variable. */
} bl_flat;

/* Adds `row i . x - level` to a form of zeros. */
void bl_load_row(const bl_rows *rows, size_t i, double level, bl_form *form);

/* The echelon form of the rows that have a side marked in `tight`, at that side. Each variable j
 * whose `constants[j].value[0]` is given and finite has the equation numbered rows->count + j. */
billiard_status bl_solve_tight(bl_pool *pool, const bl_rows *rows, const bool *tight,
                               const bl_probe *constants, const double *scales,
                               const bl_progress *progress, bl_echelon *echelon,
                               billiard_error *error);

billiard_status bl_find_flat(bl_pool *pool, const bl_rows *rows, const bool *tight,
                             const double *scales, const bl_progress *progress, bl_flat *flat,
                             billiard_error *error);

bl_probe bl_probe_row(const bl_flat *flat, const bl_rows *rows, size_t i);

/* False only if it is certainly not constant. */
bool bl_may_be_constant(const bl_probe *probe);

#endif
