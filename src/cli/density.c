#include "density.h"

#include "numbers.h"
#include "tables.h"
#include <math.h>
#include <stdlib.h>

/* Reads a list, if it is given, into `values`, and points `field` there. */
static outcome read_vector(const char *option, const char *text, size_t variables, double *values,
                           const double **field)
{
    if (text == NULL) {
        return DONE;
    }
    size_t count = parse_list(option, text, values, variables);
    if (count == 0) {
        return MISUSED;
    }
    if (count != 1 && count != variables) {
        return FAIL(MISUSED, "%s: found %zu numbers; give 1, or one for each of the %zu variables",
                    option, count, variables);
    }
    for (size_t j = 0; j < variables; j++) {
        values[j] = values[count == 1 ? 0 : j];
        if (isinf(values[j])) {
            return FAIL(MISUSED, "%s: number %zu is infinite", option, j + 1);
        }
    }
    *field = values;
    return DONE;
}

outcome read_density(const request *asked, const billiard_body *body, billiard_density *density,
                     double **storage)
{
    *density = (billiard_density){.size = sizeof *density};
    *storage = NULL;
    size_t n = billiard_body_variables(body), spread_rows = asked->covariance_file != NULL ? n : 1;
    if (asked->rates == NULL && asked->deviations == NULL && asked->covariance_file == NULL) {
        return DONE;
    }
    if (spread_rows > BILLIARD_MAX_ENTRIES / n) {
        return FAIL(FAILED, "a covariance of %zu variables is past the limit of %d entries", n,
                    BILLIARD_MAX_ENTRIES);
    }
    double *values = *storage = calloc((2 + spread_rows) * n, sizeof *values);
    if (values == NULL) {
        return NO_MEMORY();
    }
    TRY(read_vector("--exponential", asked->rates, n, values, &density->rate));
    TRY(read_vector("--gaussian-mean", asked->mean, n, values + n, &density->mean));
    double *spread = values + 2 * n;
    if (asked->covariance_file != NULL) {
        density->covariance = spread;
        return read_covariance(asked->covariance_file, body, spread);
    }
    TRY(read_vector("--gaussian-sd", asked->deviations, n, spread, &density->deviations));
    for (size_t j = 0; asked->deviations != NULL && j < n; j++) {
        if (spread[j] <= 0) {
            return FAIL(MISUSED, "--gaussian-sd: number %zu must be positive", j + 1);
        }
    }
    return DONE;
}
