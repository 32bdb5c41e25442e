#include "body/implicit/eigen.h"

#include "body/implicit/scratch.h"
#include "kernel/kernels.h"
#include <math.h>
#include <string.h>

#define RESOLUTION 1e-14 /* Of an eigenvalue, as a share of the matrix's size. */

typedef struct tridiagonal {
    size_t order;
    double *diagonal, *beside; /* beside[i] joins i - 1 and i; beside[0] is 0. */
    double size;               /* About its norm. */
} tridiagonal;

/* Laguerre's step from the left of every eigenvalue, which does not pass the least; 0 once there.
 * `share` gets a bound on what is left after it, as a share of it, once that is small. */
static double laguerre_step(const tridiagonal *t, double x, double *share)
{
    double now[3] = {1, 0, 0}, before[3] = {0, 0, 0}; /* A leading minor and two derivatives. */
    for (size_t i = 0; i < t->order; i++) {
        double a = t->diagonal[i] - x, b = t->beside[i] * t->beside[i];
        double next[3] = {a * now[0] - b * before[0], a * now[1] - (b * before[1] + now[0]),
                          a * now[2] - (b * before[2] + 2 * now[1])};
        if (next[0] <= 1e-200) {
            return 0;
        }
        memcpy(before, now, sizeof now);
        memcpy(now, next, sizeof now);
        if (now[0] > 1e60 || now[0] < 1e-60) {
            for (size_t k = 0; k < 3; k++) {
                before[k] /= next[0];
                now[k] /= next[0];
            }
        }
    }
    double n = (double)t->order, first = -now[1] / now[0], second = first * first - now[2] / now[0];
    double spread = (n - 1) * (n * second - first * first), rate = first + sqrt(fabs(spread));
    double others = rate > 0 ? 2 * (1 - second / (first * first)) : 1;
    *share = others * others < 1 ? others * others : 1;
    return rate > 0 ? n / rate : 0;
}

static double least_eigenvalue(const tridiagonal *t)
{
    double x = t->diagonal[0];
    for (size_t i = 0; i < t->order; i++) {
        double left =
            t->diagonal[i] - fabs(t->beside[i]) - (i + 1 < t->order ? fabs(t->beside[i + 1]) : 0);
        x = left < x ? left : x;
    }
    x -= RESOLUTION * t->size;
    for (int steps = 0; steps < 200; steps++) {
        double share = 1, step = laguerre_step(t, x, &share);
        x += step;
        if (step * share <= RESOLUTION * t->size) {
            break;
        }
    }
    return x;
}

/* Inverse iteration from just below the least eigenvalue, where the shifted matrix is definite.
 * Returns the factor that gives the vector unit length. */
static double eigenvector(const tridiagonal *t, double value, double *vector, double *reciprocals)
{
    double margin = RESOLUTION * t->size / 4;
    for (size_t i = 0; i < t->order; i++) {
        double pivot = t->diagonal[i] - (value - margin) -
                       (i > 0 ? t->beside[i] * t->beside[i] * reciprocals[i - 1] : 0);
        reciprocals[i] = 1 / (pivot > margin / 4 ? pivot : margin / 4);
    }
    /* One round is enough if it magnifies the vector nearly as much as it can. */
    double square = 0;
    for (int round = 0; round < 2 && square * margin * margin < 1e-6; round++) {
        for (size_t i = 1; i < t->order; i++) {
            vector[i] -= t->beside[i] * reciprocals[i - 1] * vector[i - 1];
        }
        vector[t->order - 1] *= reciprocals[t->order - 1];
        for (size_t i = t->order - 1; i-- > 0;) {
            vector[i] =
                vector[i] * reciprocals[i] - t->beside[i + 1] * reciprocals[i] * vector[i + 1];
        }
        square = 0;
        for (size_t i = 0; i < t->order; i++) {
            square += vector[i] * vector[i];
        }
    }
    return 1 / sqrt(square);
}

double bl_least_eigenpair(const bl_matrix *a, const double *start, double *vector, double *work)
{
    size_t n = a->rows;
    tridiagonal t = {.order = n, .diagonal = bl_carve(&work, n), .size = 1e-30};
    t.beside = bl_carve(&work, n);
    bl_kernel_variant(0)->tridiagonalise(a, t.diagonal, t.beside, work);
    for (size_t i = 0; i < n; i++) {
        double size = fabs(t.diagonal[i]) + 2 * fabs(t.beside[i]);
        t.size = size > t.size ? size : t.size;
        vector[i] = start[i];
    }
    double value = least_eigenvalue(&t);
    bl_scale(n, eigenvector(&t, value, vector, work), vector);
    for (size_t i = 2; i < n; i++) {
        const double *u = bl_row(a, i);
        bl_along(i, vector, -u[i] * bl_dot(i, u, vector), u, vector);
    }
    return fabs(value) > 2 * RESOLUTION * t.size ? value : 0;
}
