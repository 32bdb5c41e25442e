/* Dense linear algebra for preparation, on row-major matrices with `stride` doubles between rows.
 * A build may put another BLAS beneath it, which may allocate and lock, so no step may call it. */
#ifndef BL_LINALG_DENSE_H
#define BL_LINALG_DENSE_H

#include "core/progress.h"
#include "kernel/matrix.h"

typedef enum bl_transpose { BL_PLAIN, BL_TRANSPOSED } bl_transpose;

/* c = alpha op(a) op(b) + beta c, where c is rows by columns and the sum has `inner` terms. */
void bl_gemm(bl_transpose op_a, bl_transpose op_b, size_t rows, size_t columns, size_t inner,
             double alpha, const double *a, size_t a_stride, const double *b, size_t b_stride,
             double beta, double *c, size_t c_stride);

/* c = a' a, in full, for a of rows by columns. */
void bl_crossprod(size_t rows, size_t columns, const double *a, size_t a_stride, double *c,
                  size_t c_stride);

/* Replaces a by the lower triangular l with a = l l', zeros above. False if it is not definite. */
bool bl_cholesky(size_t n, double *a, size_t stride);

/* b = b op(l)^-1 for a lower triangular l of order n, and b of rows by n. */
void bl_divide_lower(bl_transpose op, size_t rows, size_t n, const double *l, size_t l_stride,
                     double *b, size_t b_stride);

/* Replaces the lower triangular l by its inverse. False if it is singular. */
bool bl_invert_lower(size_t n, double *l, size_t stride);

/* a = l q for rows <= columns: a becomes q, with orthonormal rows, and l is lower triangular. */
billiard_status bl_lq(size_t rows, size_t columns, double *a, size_t a_stride, double *l,
                      size_t l_stride, billiard_error *error);
billiard_status bl_lq_with_progress(size_t rows, size_t columns, double *a, size_t a_stride,
                                    double *l, size_t l_stride, const bl_progress *progress,
                                    billiard_error *error);

/* The same with pivoting, for any size, which reveals the rank. It keeps taking the row that is
 * farthest from the span of those taken, while that is farther than `tolerance`. `order` lists all
 * rows, those taken first, and a->rows becomes the rank. Unless `l` is NULL, a becomes q, and row i
 * of the new l gives row order[i] in terms of q; its diagonal is positive. */
billiard_status bl_pivoted_lq(bl_pool *pool, bl_matrix *a, double tolerance, size_t *order,
                              bl_matrix *l, billiard_error *error);

/* Picks `rows` independent columns of a, by partial pivoting. Their inverse takes the first places,
 * and it times the other columns, in some order, takes the rest. */
billiard_status bl_reduce_to_basis(size_t rows, size_t columns, double *a, size_t stride,
                                   billiard_error *error);

/* Rising eigenvalues of the symmetric a. If `vectors`, its rows become the eigenvectors. */
billiard_status bl_eigen(size_t n, double *a, size_t stride, double *values, bool vectors,
                         billiard_error *error);

/* The falling singular values of a, which is overwritten. If `vectors`, which needs rows <=
 * columns, its rows become the right singular vectors. */
billiard_status bl_svd(size_t rows, size_t columns, double *a, size_t stride, double *values,
                       bool vectors, billiard_error *error);

#endif
