#include "body/formulas.h"
#include <math.h>

void bl_turn_inward(size_t n, double *gradient)
{
    if (bl_normalise(n, gradient) == 0) {
        gradient[0] = 1;
    }
    bl_scale(n, -1, gradient);
}

void bl_add_row(const bl_matrix *a, size_t row, double factor, double *x)
{
    if (a->diagonal) {
        x[row] += factor * a->values[row];
    } else {
        bl_along(a->columns, x, factor, bl_row(a, row), x);
    }
}

double bl_log_gamma(double x)
{
    int sign; /* lgamma() would write it to a global. */
    return lgamma_r(x, &sign);
}

double bl_log_ball_volume(size_t n)
{
    double half = (double)n / 2;
    return half * log(M_PI) - bl_log_gamma(half + 1);
}

double bl_log_sum(double a, double b) { return fmax(a, b) + log1p(exp(-fabs(a - b))); }
