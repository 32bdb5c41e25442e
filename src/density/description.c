#include "density/description.h"

#include "core/hash.h"

#include <billiard/body.h>
#include <math.h>

static billiard_status check_covariance(const double *covariance, size_t n, billiard_error *error)
{
    BL_TRY(bl_check_count("the covariance's size", n * n, BILLIARD_MAX_ENTRIES, error));
    BL_TRY(bl_check_finite("covariance", covariance, n * n, error));
    for (size_t i = 0; i < n; i++) {
        BL_REQUIRE(covariance[i * n + i] > 0, error,
                   "the covariance is not positive definite: see its diagonal in row %zu", i + 1);
        for (size_t j = 0; j < i; j++) {
            double scale = sqrt(covariance[i * n + i]) * sqrt(covariance[j * n + j]);
            BL_REQUIRE(fabs(covariance[i * n + j] - covariance[j * n + i]) <= 1e-9 * scale, error,
                       "the covariance is not symmetric in row %zu, column %zu", i + 1, j + 1);
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_check_density(const billiard_density *density, size_t variables,
                                 billiard_error *error)
{
    if (density == NULL) {
        return BILLIARD_OK;
    }
    BL_REQUIRE(density->covariance == NULL || density->deviations == NULL, error,
               "a Gaussian takes a covariance or deviations, not both");
    if (density->rate != NULL) {
        BL_TRY(bl_check_finite("rate", density->rate, variables, error));
    }
    if (density->mean != NULL) {
        BL_REQUIRE(bl_is_gaussian(density), error, "a Gaussian needs a covariance or deviations");
        BL_TRY(bl_check_finite("mean", density->mean, variables, error));
    }
    if (density->deviations != NULL) {
        BL_TRY(bl_check_finite("deviations", density->deviations, variables, error));
        for (size_t j = 0; j < variables; j++) {
            BL_REQUIRE(density->deviations[j] > 0, error,
                       "the standard deviation of variable %zu is not positive", j + 1);
        }
    }
    return density->covariance != NULL ? check_covariance(density->covariance, variables, error)
                                       : BILLIARD_OK;
}

uint64_t bl_fingerprint_factors(const billiard_density *density, size_t variables)
{
    uint64_t hash = 0;
    if (density != NULL) {
        const double *arrays[] = {density->rate, density->mean, density->deviations,
                                  density->covariance};
        for (size_t k = 0; k < 4; k++) {
            size_t count = k < 3 ? variables : variables * variables;
            hash =
                arrays[k] != NULL ? bl_hash_doubles(bl_hash_word(hash, k), arrays[k], count) : hash;
        }
    }
    return hash;
}
