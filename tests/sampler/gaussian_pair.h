/* A mixture of two Gaussians in a cube, as a callback. */
#ifndef TESTS_GAUSSIAN_PAIR_H
#define TESTS_GAUSSIAN_PAIR_H

#include "sampler/known.h"

#include <math.h>

/* Each Gaussian has the same mean and deviation in every variable. */
typedef struct gaussian_pair {
    size_t n;
    double means[2], deviations[2], weights[2];
} gaussian_pair;

static inline double log_part(const gaussian_pair *law, size_t k, const double *x)
{
    double squares = 0;
    for (size_t j = 0; j < law->n; j++) {
        squares += (x[j] - law->means[k]) * (x[j] - law->means[k]);
    }
    return log(law->weights[k]) - (double)law->n * log(law->deviations[k]) -
           squares / (2 * law->deviations[k] * law->deviations[k]);
}

static inline size_t higher_part(const gaussian_pair *law, const double *x)
{
    return log_part(law, 1, x) > log_part(law, 0, x);
}

static inline int log_gaussian_pair(void *law, const double *x, double *value)
{
    double first = log_part(law, 0, x), second = log_part(law, 1, x);
    *value = fmax(first, second) + log1p(exp(-fabs(first - second)));
    return 0;
}

/* The cube [-1, 1]^n. */
static inline billiard_body *new_cube(size_t n)
{
    billiard_error failure;
    billiard_body *cube;
    assert_ok(billiard_body_lp_ball(&cube, n, NULL, 1, INFINITY, &failure), &failure);
    return cube;
}

#endif
