/* Matrices in compressed sparse rows. */
#ifndef BL_LINALG_SPARSE_H
#define BL_LINALG_SPARSE_H

#include "core/pool.h"

typedef struct bl_sparse {
    size_t rows, columns;
    size_t *starts;  /* rows + 1 offsets into the next two. */
    size_t *indices; /* Each entry's column: no repeats within a row, but in any order. */
    double *values;
} bl_sparse;

/* Room for `entries` non-zeros, with all offsets 0; check `pool->failed`. */
bl_sparse bl_sparse_new(bl_pool *pool, size_t rows, size_t columns, size_t entries);

static inline size_t bl_sparse_entries(const bl_sparse *a) { return a->starts[a->rows]; }

/* The indices of the result rise within each row; check `pool->failed`. */
bl_sparse bl_sparse_transposed(bl_pool *pool, const bl_sparse *a);

/* Row i times x. */
static inline double bl_sparse_dot(const bl_sparse *a, size_t i, const double *x)
{
    double sum = 0;
    for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
        sum += a->values[k] * x[a->indices[k]];
    }
    return sum;
}

/* Adds a multiple of row i to x. */
static inline void bl_sparse_add(const bl_sparse *a, size_t i, double multiple, double *x)
{
    for (size_t k = a->starts[i]; k < a->starts[i + 1]; k++) {
        x[a->indices[k]] += multiple * a->values[k];
    }
}

#endif
