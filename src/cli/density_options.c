#include "density_options.h"

#include "allocate.h"
#include "table_files.h"
#include "typed_numbers.h"
#include <math.h>
#include <string.h>

typedef enum { FINITE = 1, POSITIVE = 2 } demand;

/* Reads a list, if it is given, and points `field` to it. */
static outcome read_vector(const request *asked, option_key key, size_t variables, int demands,
                           const double **field)
{
    if (!is_given(asked, key)) {
        return DONE;
    }
    const char *option = option_table[key].name;
    double *values = NEW(double, variables);
    size_t count = parse_list(option, value_of(asked, key), values, variables);
    if (count == 0) {
        return MISUSED;
    }
    if (count != 1 && count != variables) {
        return FAIL(MISUSED, "%s: found %zu numbers; give 1, or one for each of the %zu variables",
                    option, count, variables);
    }
    for (size_t j = 0; j < variables; j++) {
        values[j] = values[count == 1 ? 0 : j];
        if ((demands & FINITE) != 0 && isinf(values[j])) {
            return FAIL(MISUSED, "%s: number %zu is infinite", option, j + 1);
        }
        if ((demands & POSITIVE) != 0 && values[j] <= 0) {
            return FAIL(MISUSED, "%s: number %zu must be positive", option, j + 1);
        }
    }
    *field = values;
    return DONE;
}

static outcome read_matrix(const request *asked, option_key key, const billiard_body *body,
                           const double **field)
{
    if (!is_given(asked, key)) {
        return DONE;
    }
    size_t n = billiard_body_variables(body);
    if (n > BILLIARD_MAX_ENTRIES / n) {
        return FAIL(FAILED, "%s: a matrix of %zu variables is past the limit of %d entries",
                    option_table[key].name, n, BILLIARD_MAX_ENTRIES);
    }
    double *matrix = NEW(double, (n * n));
    *field = matrix;
    return read_covariance(value_of(asked, key), body, matrix);
}

/* Each measurement is a row with a single 1. */
static void set_measured(const measurements *found, billiard_density *density)
{
    size_t count = found->count;
    size_t *starts = NEW(size_t, count + 1), *columns = NEW(size_t, count);
    double *ones = NEW(double, count), *means = NEW(double, count), *errors = NEW(double, count);
    for (size_t i = 0; i < count; i++) {
        starts[i + 1] = i + 1;
        columns[i] = found->variables[i];
        ones[i] = 1;
        means[i] = found->means[i];
        errors[i] = found->deviations[i];
    }
    density->measured = (billiard_matrix){count, ones, starts, columns};
    density->measured_values = means;
    density->measured_deviations = errors;
}

static outcome read_measured(const char *path, const billiard_body *body, billiard_density *density)
{
    measurements found = {0};
    outcome result = read_measurements(path, body, &found);
    if (result == DONE) {
        set_measured(&found, density);
    }
    free_measurements(&found);
    return result;
}

outcome read_density(const request *asked, const billiard_body *body,
                     const billiard_density **density)
{
    size_t n = billiard_body_variables(body);
    billiard_density *made = NEW(billiard_density, 1);
    made->size = sizeof *made;
    TRY(read_vector(asked, EXPONENTIAL, n, FINITE, &made->rate));
    TRY(read_vector(asked, GAUSSIAN_MEAN, n, FINITE, &made->mean));
    TRY(read_vector(asked, GAUSSIAN_SD, n, POSITIVE, &made->deviations));
    TRY(read_vector(asked, DIRICHLET, n, FINITE | POSITIVE, &made->dirichlet));
    TRY(read_matrix(asked, GAUSSIAN_COVARIANCE, body, &made->covariance));
    TRY(read_matrix(asked, GAUSSIAN_PRECISION, body, &made->precision.values));
    made->precision.rows = made->precision.values != NULL ? n : 0;
    TRY(is_given(asked, MEASURED) ? read_measured(value_of(asked, MEASURED), body, made) : DONE);
    for (option_key key = FIRST_DENSITY; key <= LAST_DENSITY; key++) {
        *density = is_given(asked, key) ? made : *density;
    }
    return DONE;
}
