/* The standard form of the user's rows on a flat, with the ties back to those rows. Column c has
 * the lower end 2 c and the upper end 2 c + 1. */
#ifndef BL_PRESOLVE_REDUCE_H
#define BL_PRESOLVE_REDUCE_H

#include "presolve/parallel.h"
#include "presolve/standard_form.h"

typedef struct bl_reduced {
    const bl_rows *rows;
    bl_echelon echelon;
    bl_standard_form form;
    size_t *sources; /* The user's variable that each column is, or for a slack the user's row. */
    double *scales;  /* Each slack over its row. */
    size_t *leaders; /* Columns with the same one are parallel; BL_NO_ROW if there is no end. */
    size_t *sides;   /* The side that each end stands for, or BL_NO_SIDE. */
    double *noise;   /* Of each end. */
} bl_reduced;

static inline double *bl_column_bound(const bl_standard_form *form, size_t end)
{
    return &(end % 2 == 1 ? form->upper : form->lower)[end / 2];
}

/* Everything but the centre and the spread. It keeps the pointers of `rows` and `echelon`. */
billiard_status bl_reduce(bl_pool *pool, const bl_rows *rows, const bl_echelon *echelon,
                          const bool *tight, const bl_member *members, bl_reduced *reduced,
                          billiard_error *error);

/* Replaces a form by a column, in the free variables. */
void bl_reduce_column(const bl_reduced *reduced, size_t column, bl_form *form);

/* Writes the coefficients of a reduced form, and unless it is NULL their noise, in a row with a
 * place for each free variable. `places` comes from bl_free_places(). */
void bl_gather_free(const bl_form *form, const size_t *places, double *values, double *noise);

/* Each free variable's place among them; check `pool->failed`. */
size_t *bl_free_places(bl_pool *pool, const bl_echelon *echelon);

/* The columns at the user's point x. */
void bl_columns_at(const bl_reduced *reduced, const double *x, double *columns);

#endif
