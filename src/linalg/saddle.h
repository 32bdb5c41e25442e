/* Weighted projections on the solutions of sparse equations: the x with A x = b that minimises the
 * sum of weights[j] (x[j] - target[j])^2. They come from the factorisation L D L' of the
 * saddle-point matrix [W A'; A 0], whose nodes are the columns of A and then its rows. Eliminating
 * the columns first gives the Cholesky factor of A W^-1 A'; columns that are dense or have no
 * weight are left until after the rows. Analyse once, and factorise for any number of weights. */
#ifndef BL_LINALG_SADDLE_H
#define BL_LINALG_SADDLE_H

#include "core/progress.h"
#include "linalg/sparse.h"

typedef struct bl_saddle {
    const bl_sparse *a;
    size_t nodes;   /* a->columns + a->rows. */
    size_t *order;  /* The node that each pivot belongs to. */
    size_t entries; /* Of L, below its diagonal of ones. */
    double work;    /* Multiplications in one factorisation. */

    /* Complete after bl_saddle_factorise(). Column k of L has `values` in the rows `indices`, which
     * count pivots, from starts[k] to starts[k + 1]. */
    size_t *starts;
    uint32_t *indices;
    double *values;
    double *inverse_pivots; /* One over D. */
    bool precise;    /* Pivots have cancelled, so from now on they are found in double-double. */
    double *weights; /* A copy. */
    double
        least_pivot; /* Of the weightless columns, as a share of its terms; 1 if there is none. */

    /* What the analysis leaves for the factorisation. */
    bl_sparse earlier; /* For each pivot, the matrix's entries in the columns of earlier pivots. */
    uint32_t *parents; /* The elimination tree. */
    bool *late;        /* For each column of A, whether it comes after the rows. */
} bl_saddle;

/* Orders the nodes and counts `entries` and `work`, without allocating the factor. It keeps the
 * pointer to `a`, whose rows are independent. Only columns that are marked in `weightless`, which
 * may be NULL, can have a weight of 0. */
billiard_status bl_saddle_analyse(bl_pool *pool, const bl_sparse *a, const bool *weightless,
                                  bl_saddle *saddle, billiard_error *error);

/* The first call allocates the factor from `pool`, or fails with BILLIARD_ERROR_LIMIT. A pivot that
 * is lost in rounding is left out. */
billiard_status bl_saddle_factorise(bl_pool *pool, bl_saddle *saddle, const double *weights,
                                    const bl_progress *progress, billiard_error *error);

/* The doubles of scratch that a projection needs. */
static inline size_t bl_saddle_scratch(const bl_saddle *saddle) { return 3 * saddle->nodes; }

/* The x with A x = b, or A x = 0 if b is NULL, that minimises x' W x / 2 - pull . x. Otherwise like
 * bl_saddle_project(); `x` may be `pull`. */
double bl_saddle_solve(const bl_saddle *saddle, const double *pull, const double *b, double *x,
                       double *scratch);

/* Replaces the target x by its projection on A x = b, or on A x = 0 if b is NULL, with iterative
 * refinement. Returns the most by which a row is missed, as a share of the size of its terms. It
 * allocates nothing and only reads `saddle`. */
double bl_saddle_project(const bl_saddle *saddle, const double *b, double *x, double *scratch);

#endif
