/* The part of the BLAS that the library and its LAPACK call, with Fortran's conventions: arguments
 * are pointers, matrices are stored by columns, and each letter's length follows at the end.
 *
 * This folder implements it on the library's own kernels. Tuned BLAS libraries start threads and
 * take large buffers, and they hang or abort when the system refuses one. These routines use only
 * the stack, so they cannot fail, and their bits do not depend on any setting. */
#ifndef BL_LINALG_BLAS_BLAS_H
#define BL_LINALG_BLAS_BLAS_H

#include <stddef.h>

typedef const int *bl_integer;
typedef const double *bl_reals;
typedef const char *bl_letter;

void daxpy_(bl_integer n, bl_reals alpha, bl_reals x, bl_integer x_step, double *y,
            bl_integer y_step);
void dcopy_(bl_integer n, bl_reals x, bl_integer x_step, double *y, bl_integer y_step);
double ddot_(bl_integer n, bl_reals x, bl_integer x_step, bl_reals y, bl_integer y_step);
double dnrm2_(bl_integer n, bl_reals x, bl_integer step);
void drot_(bl_integer n, double *x, bl_integer x_step, double *y, bl_integer y_step,
           bl_reals cosine, bl_reals sine);
void dscal_(bl_integer n, bl_reals alpha, double *x, bl_integer step);
void dswap_(bl_integer n, double *x, bl_integer x_step, double *y, bl_integer y_step);
int idamax_(bl_integer n, bl_reals x, bl_integer step);

void dgemv_(bl_letter op, bl_integer m, bl_integer n, bl_reals alpha, bl_reals a, bl_integer lda,
            bl_reals x, bl_integer x_step, bl_reals beta, double *y, bl_integer y_step, size_t);
void dger_(bl_integer m, bl_integer n, bl_reals alpha, bl_reals x, bl_integer x_step, bl_reals y,
           bl_integer y_step, double *a, bl_integer lda);
void dsymv_(bl_letter half, bl_integer n, bl_reals alpha, bl_reals a, bl_integer lda, bl_reals x,
            bl_integer x_step, bl_reals beta, double *y, bl_integer y_step, size_t);
void dsyr2_(bl_letter half, bl_integer n, bl_reals alpha, bl_reals x, bl_integer x_step, bl_reals y,
            bl_integer y_step, double *a, bl_integer lda, size_t);
void dtrmv_(bl_letter half, bl_letter op, bl_letter diagonal, bl_integer n, bl_reals a,
            bl_integer lda, double *x, bl_integer step, size_t, size_t, size_t);

void dgemm_(bl_letter op_a, bl_letter op_b, bl_integer m, bl_integer n, bl_integer k,
            bl_reals alpha, bl_reals a, bl_integer lda, bl_reals b, bl_integer ldb, bl_reals beta,
            double *c, bl_integer ldc, size_t, size_t);
void dsyrk_(bl_letter half, bl_letter op, bl_integer n, bl_integer k, bl_reals alpha, bl_reals a,
            bl_integer lda, bl_reals beta, double *c, bl_integer ldc, size_t, size_t);
void dsyr2k_(bl_letter half, bl_letter op, bl_integer n, bl_integer k, bl_reals alpha, bl_reals a,
             bl_integer lda, bl_reals b, bl_integer ldb, bl_reals beta, double *c, bl_integer ldc,
             size_t, size_t);
void dtrmm_(bl_letter side, bl_letter half, bl_letter op, bl_letter diagonal, bl_integer m,
            bl_integer n, bl_reals alpha, bl_reals a, bl_integer lda, double *b, bl_integer ldb,
            size_t, size_t, size_t, size_t);
void dtrsm_(bl_letter side, bl_letter half, bl_letter op, bl_letter diagonal, bl_integer m,
            bl_integer n, bl_reals alpha, bl_reals a, bl_integer lda, double *b, bl_integer ldb,
            size_t, size_t, size_t, size_t);

#endif
