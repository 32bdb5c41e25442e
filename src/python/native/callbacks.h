/* The library's callbacks, on any thread. The data of each is a Callback of callbacks.py. */
#ifndef BILLIARD_PYTHON_CALLBACKS_H
#define BILLIARD_PYTHON_CALLBACKS_H

#include "call.h"

int call_function(void *data, const double *x, double *value);
int call_batch(void *data, size_t count, const double *x, double *values, double *gradients);
int call_gradient(void *data, const double *x, double *value, double *gradient);
int call_contains(void *data, const double *x, bool *inside);
int call_intersect(void *data, const double *x, const double *v, double *distance, size_t *facet);
int call_normal(void *data, const double *x, size_t facet, double *normal);

#endif
