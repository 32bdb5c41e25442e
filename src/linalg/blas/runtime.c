/* The two other routines that LAPACK calls. With these it needs no Fortran library. */
#include "linalg/blas/blas.h"

void xerbla_(const char *routine, bl_integer argument, size_t routine_length);
/* NOLINTNEXTLINE(bugprone-reserved-identifier): the Fortran compiler chose this name. */
void _gfortran_concat_string(size_t length, char *joined, size_t first_length, const char *first,
                             size_t second_length, const char *second);

/* LAPACK's own would print and exit. The failing routine also reports through its `info`. */
void xerbla_(const char *routine, bl_integer argument, size_t routine_length)
{
    (void)routine, (void)argument, (void)routine_length;
}

/* Fortran's `first // second`, cut or filled with spaces to `length`. */
void _gfortran_concat_string(size_t length, char *joined, size_t first_length, const char *first,
                             size_t second_length, const char *second)
{
    for (size_t i = 0; i < length; i++) {
        const char *from = i < first_length                   ? first + i
                           : i - first_length < second_length ? second + (i - first_length)
                                                              : " ";
        joined[i] = *from;
    }
}
