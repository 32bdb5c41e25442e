/* Sparse polytopes that these tests build a row at a time. */
#ifndef TESTS_POLYTOPE_SPARSE_ROWS_H
#define TESTS_POLYTOPE_SPARSE_ROWS_H

#include "core/pool.h"
#include "fixtures.h"

typedef struct sparse_rows {
    bl_pool pool;
    size_t variables, rows, entries;
    size_t *starts, *columns;
    double *values, *row_lower, *row_upper, *lower, *upper;
} sparse_rows;

/* Room for as many rows as entries, and the same bounds on every variable. */
sparse_rows start_rows(size_t variables, size_t entries, double lower, double upper);
void put_entry(sparse_rows *s, size_t column, double value);
void end_row(sparse_rows *s, double lower, double upper);
billiard_polytope description_of(const sparse_rows *s);

/* Frees the rows. */
billiard_body *body_of(sparse_rows *s);

/* Balances of reactions with uneven coefficients, some reversible, some blocked and one limited.
 * The last variable is an outflow. Free it with bl_pool_free(). */
sparse_rows random_network(unsigned long seed, size_t metabolites);

#endif
