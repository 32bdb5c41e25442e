/* Sparse vectors that grow. Adding to one costs only the entries added, however long it is. */
#ifndef BL_ROUNDING_SPARSE_VECTOR_H
#define BL_ROUNDING_SPARSE_VECTOR_H

#include "core/pool.h"
#include <stdint.h>

/* A sum that is below this share of its terms has cancelled, and is set to exactly 0. Rounding
 * errors that were kept would soon fill every vector. */
#define BL_CANCELLED_SHARE 1e-11

typedef struct bl_term {
    size_t index;
    double value; /* 0 if it has cancelled. */
} bl_term;

/* Starts as `{0}`. */
typedef struct bl_sparse_vector {
    bl_term *terms; /* In no order. A hash table of their places follows them. */
    uint32_t count, room;
    uint32_t nonzeros;
} bl_sparse_vector;

double bl_vector_at(const bl_sparse_vector *vector, size_t index);

/* Adds to one entry and returns its new value; check `pool->failed`. */
double bl_vector_add(bl_pool *pool, bl_sparse_vector *vector, size_t index, double amount);

/* Removes the terms that have cancelled. */
void bl_vector_tidy(bl_sparse_vector *vector);

void bl_vector_free(bl_pool *pool, bl_sparse_vector *vector);

#endif
