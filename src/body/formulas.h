/* Small formulas that several kinds of body use. */
#ifndef BL_BODY_FORMULAS_H
#define BL_BODY_FORMULAS_H

#include "kernel/matrix.h"

/* Turns a gradient into the unit inward normal. At the centre, where it is zero, any will do. */
void bl_turn_inward(size_t n, double *gradient);

/* Adds a multiple of a row of a matrix, diagonal or dense, to x. */
void bl_add_row(const bl_matrix *a, size_t row, double factor, double *x);

double bl_log_gamma(double x);
double bl_log_ball_volume(size_t n);

/* log(exp(a) + exp(b)), of which one may be -INFINITY. */
double bl_log_sum(double a, double b);

#endif
