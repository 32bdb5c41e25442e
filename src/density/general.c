#include "density/general.h"

#include <float.h>
#include <math.h>
#include <string.h>

static billiard_status call(const bl_callback *callback, size_t n, size_t count, const double *x,
                            double *values, double *gradients, billiard_error *error)
{
    int result = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = NAN;
        if (callback->single != NULL && result == 0) {
            result = callback->single(callback->data, x + i * n, values + i);
        }
    }
    if (callback->batch != NULL && count > 0) {
        result = callback->batch(callback->data, count, x, values, gradients);
    }
    if (result != 0) {
        return BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the log-density callback returned %d",
                       result);
    }
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]) || values[i] == INFINITY) {
            return BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the log-density callback gave %s",
                           isnan(values[i]) ? "NaN" : "infinity");
        }
        values[i] = -values[i];
        for (size_t j = 0; gradients != NULL && values[i] < INFINITY && j < n; j++) {
            if (isnan(gradients[i * n + j])) {
                return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                               "the log-density callback gave NaN in entry %zu of a gradient", j);
            }
        }
    }
    if (gradients != NULL) {
        bl_scale(count * n, -1, gradients);
    }
    return BILLIARD_OK;
}

/* A variable that has underflowed to 0 counts as the least normal number. */
static double power_energy(const double *powers, size_t n, const double *x, double *gradient)
{
    double energy = 0;
    for (size_t j = 0; j < n; j++) {
        if (powers[j] != 0 && x[j] < 0) {
            return INFINITY;
        }
        if (powers[j] != 0) {
            double value = fmax(x[j], DBL_MIN);
            energy -= powers[j] * log(value);
            if (gradient != NULL) {
                gradient[j] -= powers[j] / value;
            }
        }
    }
    return energy;
}

billiard_status bl_general_energies(const bl_density *density, size_t count, const double *x,
                                    double *energies, double *gradients, billiard_error *error)
{
    const bl_callback *callback = &density->callback;
    const double *powers = density->powers;
    size_t variables = density->variables;
    if (gradients != NULL) {
        memset(gradients, 0, count * variables * sizeof *gradients);
    }
    if (bl_callback_is_given(callback)) {
        BL_TRY(call(callback, variables, count, x, energies, gradients, error));
    } else {
        memset(energies, 0, count * sizeof *energies);
    }
    for (size_t i = 0; powers != NULL && i < count; i++) {
        energies[i] += power_energy(powers, variables, x + i * variables,
                                    gradients != NULL ? gradients + i * variables : NULL);
    }
    return BILLIARD_OK;
}
