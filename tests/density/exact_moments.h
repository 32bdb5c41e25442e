/* Exact values for truncated Gaussians, and the covariances that the tests share. */
#ifndef TESTS_DENSITY_EXACT_MOMENTS_H
#define TESTS_DENSITY_EXACT_MOMENTS_H

#include <stddef.h>

/* The mean of a normal law cut to an interval whose lower end is finite. */
double cut_normal_mean(double mean, double deviation, double lower, double upper);

/* Fills in a matrix with ones on its diagonal and `correlation` elsewhere. */
void equicorrelated(size_t n, double correlation, double *covariance);

/* Fills in the matrix of correlation^|i - j|. */
void autoregressive(size_t n, double correlation, double *covariance);

/* For an equicorrelated Gaussian whose variables all have this mean: the logarithm of the positive
 * orthant's probability, and a variable's mean within it. The correlation is positive. */
double orthant_log_probability(size_t n, double correlation, double mean);
double orthant_mean(size_t n, double correlation, double mean);

#endif
