/* Diffuse bounces as a simulation would write them for one shape, with no checks. */
#ifndef BENCHMARK_HANDWRITTEN_H
#define BENCHMARK_HANDWRITTEN_H

#include <gsl/gsl_rng.h>

typedef void handwritten_bounces(const gsl_rng *rng, size_t count, double x[3], double v[3]);

handwritten_bounces bounce_in_box;    /* From -1 to 1. */
handwritten_bounces bounce_in_sphere; /* Of radius 1. */
handwritten_bounces bounce_in_tube;   /* Of radius 1, from -2 to 2 along the first axis. */

#endif
