/* The generated bodies as plain arrays, the same in every run. Independent of the library. */
#ifndef BENCHMARK_ARRAYS_H
#define BENCHMARK_ARRAYS_H

#include <stddef.h>

/* `a x <= b`, with rows of unit length and the origin inside. One free(a) frees both arrays. */
typedef struct polytope {
    size_t rows, variables;
    double *a, *b;
} polytope;

polytope rotated_cube(size_t n);       /* Of side 2. */
polytope rotated_simplex(size_t n);    /* Regular, about the unit ball. */
polytope skewed_simplex(size_t n);     /* That, with axes stretched by 1 to 1,000. */
polytope birkhoff_block(size_t order); /* Without the last row and column, which the rest fix. */
polytope random_rows(size_t n);        /* Ten times as many planes that touch the unit ball. */

polytope
two_level_order(size_t k); /* In the unit cube, k variables that are each below k others. */

/* `count` rows of unit length in random directions. The caller frees these. */
double *unit_vectors(size_t count, size_t n);

/* The identity, then `n` random symmetric matrices. */
double *random_pencil(size_t n, size_t order);

#endif
