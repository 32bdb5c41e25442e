#include "exact_moments.h"

#include <gsl/gsl_sf_erf.h>
#include <math.h>
#include <stdlib.h>

static double log_tail(double x) { return gsl_sf_log_erfc(x / M_SQRT2) - M_LN2; }

double cut_normal_mean(double mean, double deviation, double lower, double upper)
{
    double a = (lower - mean) / deviation;
    double b = (upper - mean) / deviation;
    double hazard = exp(-a * a / 2 - log_tail(a)) / sqrt(2 * M_PI);
    double ends = isinf(b) ? 1 : expm1((a * a - b * b) / 2) / expm1(log_tail(b) - log_tail(a));
    return mean + deviation * hazard * ends;
}

void equicorrelated(size_t n, double correlation, double *covariance)
{
    for (size_t k = 0; k < n * n; k++) {
        covariance[k] = k / n == k % n ? 1 : correlation;
    }
}

void autoregressive(size_t n, double correlation, double *covariance)
{
    for (size_t k = 0; k < n * n; k++) {
        covariance[k] = pow(correlation, abs((int)(k / n) - (int)(k % n)));
    }
}

/* Given their common factor the variables are independent, so one quadrature over it does. */
static double integrate(size_t n, double correlation, double mean, double *inner_mean)
{
    double own = sqrt(1 - correlation);
    double step = 0.01;
    double top = -INFINITY;
    double mass = 0;
    double moment = 0;
    for (int k = -1500; k < 1500 + 100 * fabs(mean) / sqrt(correlation); k++) {
        double factor = k * step;
        double centre = mean + sqrt(correlation) * factor;
        double log_weight = (double)n * log_tail(-centre / own) - factor * factor / 2;
        double shrink = exp(fmin(0, top - log_weight));
        top = fmax(top, log_weight);
        mass = mass * shrink + exp(log_weight - top);
        moment =
            moment * shrink + exp(log_weight - top) * cut_normal_mean(centre, own, 0, INFINITY);
    }
    *inner_mean = moment / mass;
    return top + log(mass * step / sqrt(2 * M_PI));
}

double orthant_log_probability(size_t n, double correlation, double mean)
{
    double unused;
    return integrate(n, correlation, mean, &unused);
}

double orthant_mean(size_t n, double correlation, double mean)
{
    double inner_mean;
    integrate(n, correlation, mean, &inner_mean);
    return inner_mean;
}
