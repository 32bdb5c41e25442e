/* Tables of numbers that belong to a body's variables. */
#ifndef CLI_INPUTS_TABLE_FILES_H
#define CLI_INPUTS_TABLE_FILES_H

#include "print.h"

/* Reads a symmetric matrix with a row and a column for each variable, in the body's order. */
outcome read_covariance(const char *path, const billiard_body *body, double *matrix);

/* Independent measurements. A variable may have several. */
typedef struct {
    size_t count;
    size_t *variables;
    double *means, *deviations;
} measurements;

/* Reads rows of a name, a mean and a standard deviation. Free them whatever the outcome. */
outcome read_measurements(const char *path, const billiard_body *body, measurements *found);
void free_measurements(measurements *found);

#endif
