/* Constraints as the user gave them, in compressed sparse rows. */
#ifndef BL_PRESOLVE_ROWS_H
#define BL_PRESOLVE_ROWS_H

#include "core/pool.h"
#include <billiard/body.h>

/* lower[i] <= row i . x <= upper[i]. Equal sides make an equation, and an absent side is infinite
 * and may have any number. No two sides share a number, but for those of one equation. */
typedef struct bl_rows {
    size_t count, variables;
    size_t *starts;  /* count + 1 offsets into the next two. */
    size_t *columns; /* Rising within a row. */
    double *values;  /* Finite and not zero. */
    double *lower, *upper;
    size_t *lower_facet, *upper_facet;
} bl_rows;

/* No rows yet, and room for `count` of them with `entries` non-zeros; check `pool->failed`. */
bl_rows bl_rows_new(bl_pool *pool, size_t variables, size_t count, size_t entries);

/* Adds an entry to the row being written, to the right of the others. A zero is left out. */
void bl_rows_put(bl_rows *rows, size_t column, double value);

/* Ends the row being written. */
void bl_rows_end(bl_rows *rows, double lower, double upper, size_t lower_facet, size_t upper_facet);

/* Appends the rows of `more`, with their columns and their facet numbers raised. */
void bl_rows_append(bl_rows *rows, const bl_rows *more, size_t first_column, size_t first_facet);

static inline size_t bl_rows_entries(const bl_rows *rows) { return rows->starts[rows->count]; }

/* Row i times x. Unless it is NULL, `size` gets the sum of the terms' magnitudes. */
double bl_rows_dot(const bl_rows *rows, size_t i, const double *x, double *size);

/* The size of the terms of row i over a body, which its rounding errors follow. */
double bl_row_size(const bl_rows *rows, size_t i, const double *centre, const double *spread);

/* The largest magnitude in row i, or 0. */
double bl_rows_largest(const bl_rows *rows, size_t i);

/* The bounds on each variable that the rows with one entry set. */
void bl_rows_bounds(const bl_rows *rows, double *least, double *most);

#endif
