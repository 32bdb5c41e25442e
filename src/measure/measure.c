/* Chooses among closed forms and the methods for volumes and integrals. */
#include "body/exact/sizes.h"
#include "core/guard.h"
#include "core/hash.h"
#include "density/general.h"
#include "density/proper.h"
#include "density/support.h"
#include "density/whole_gaussian.h"
#include "measure/bridges.h"
#include "measure/probability.h"
#include "measure/volume.h"
#include "walk/options.h"

#include <math.h>

/* A Gaussian's mode may be this many of its deviations from the body's own origin. Farther out, the
 * rounding errors of the body's sides would show in the result. */
#define FARTHEST_MODE 1e11

static billiard_status find_sizes(const billiard_body *body, double standard_error,
                                  const billiard_options *options, billiard_measures *found,
                                  billiard_error *error)
{
    BL_TRY(bl_body_check(body, error));
    found->log_volume.value = 0;
    found->log_area.value = -INFINITY;
    if (body->info.dimension > 0) {
        bl_sizes exact;
        BL_TRY(bl_exact_sizes(body, &exact, NULL, error));
        if (!exact.has_volume || !exact.has_area) {
            BL_TRY(bl_estimate_measures(body, exact.has_volume ? &exact.log_volume : NULL,
                                        standard_error, options, found, error));
        }
        if (exact.has_volume) {
            found->log_volume = (billiard_estimate){.value = exact.log_volume};
        }
        if (exact.has_area) {
            found->log_area = (billiard_estimate){.value = exact.log_area};
        }
    }
    found->log_integral = found->log_volume;
    return BILLIARD_OK;
}

/* Leaves the value NAN if tilting does not suit the body. */
static billiard_status find_probability(bl_pool *pool, const bl_slabs *slabs,
                                        const bl_whole_gaussian *gaussian, double standard_error,
                                        const billiard_options *options,
                                        billiard_estimate *probability, billiard_error *error)
{
    size_t count = slabs->normals.rows;
    bl_matrix turned = bl_matrix_transposed(pool, &gaussian->axes);
    bl_matrix rows = bl_matrix_product(pool, &slabs->normals, &turned);
    double *lower = BL_NEW(pool, double, count);
    double *upper = BL_NEW(pool, double, count);
    BL_TRY(pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    for (size_t i = 0; i < count; i++) {
        double at_mode = bl_dot(rows.columns, bl_row(&slabs->normals, i), gaussian->mode);
        if (!(fabs(at_mode) < FARTHEST_MODE * bl_length(rows.columns, bl_row(&rows, i)))) {
            return BILLIARD_OK;
        }
        lower[i] = slabs->lower[i] - at_mode;
        upper[i] = slabs->upper[i] - at_mode;
    }
    bl_progress progress = {options->progress, options->progress_data, BILLIARD_WARMING_UP};
    bl_tilting tilting;
    BL_TRY(bl_tilt(pool, &rows, lower, upper, &progress, &tilting, error));
    return bl_estimate_probability(&tilting, standard_error, options, probability, error);
}

/* A point has the measure 1. */
static billiard_status evaluate(bl_pool *pool, const double *x, const bl_density *density,
                                billiard_measures *found, billiard_error *error)
{
    double energy;
    double *work = BL_NEW(pool, double, 4 * density->variables);
    BL_TRY(work == NULL ? BL_NO_MEMORY(error)
                        : bl_general_energies(density, 1, x, &energy, NULL, error));
    found->log_integral.value =
        -energy - bl_density_quadratic(density, x, work, work + density->variables);
    found->log_probability.value =
        bl_density_curves(density) && bl_density_is_quadratic(density) ? 0 : NAN;
    return BILLIARD_OK;
}

static billiard_status integrate(bl_pool *pool, const billiard_body *body,
                                 const bl_density *density, double standard_error,
                                 const billiard_options *options, billiard_measures *found,
                                 billiard_error *error)
{
    BL_TRY(bl_check_proper(body, density, error));
    for (size_t j = 0; density->powers != NULL && j < density->variables; j++) {
        BL_REQUIRE(density->powers[j] == 0 || body->info.interior_point[j] > 0, error,
                   "%.60s is 0 on all of the body, so its Dirichlet parameter must be 1",
                   body->variable_names[j]);
    }
    if (body->info.dimension == 0) {
        return evaluate(pool, body->info.interior_point, density, found, error);
    }
    bl_progress progress = {options->progress, options->progress_data, BILLIARD_WARMING_UP};
    BL_TRY(bl_body_round(body, &progress, error));
    bl_whole_gaussian gaussian = {0};
    if (bl_density_is_quadratic(density)) {
        BL_TRY(bl_find_whole_gaussian(pool, density, &body->frame, &gaussian, error));
    }
    if (gaussian.exists && body->region.curved == NULL) {
        BL_TRY(find_probability(pool, &body->region.slabs, &gaussian, standard_error, options,
                                &found->log_probability, error));
    }
    if (!isnan(found->log_probability.value)) {
        found->log_integral = found->log_probability;
        found->log_integral.value += gaussian.log_integral;
        return BILLIARD_OK;
    }
    BL_TRY(bl_bridge_integral(body, density, standard_error, options, &found->log_integral, error));
    found->log_probability = (billiard_estimate){.value = NAN};
    if (gaussian.exists) {
        found->log_probability = found->log_integral;
        found->log_probability.value -= gaussian.log_integral;
    }
    return BILLIARD_OK;
}

static billiard_status measure(bl_pool *pool, const billiard_body *body, double standard_error,
                               const billiard_options *options, billiard_measures *found,
                               billiard_error *error)
{
    const bl_density *density;
    BL_TRY(bl_read_density(pool, options->density, body->info.variables, &density, error));
    if (density == NULL) {
        return find_sizes(body, standard_error, options, found, error);
    }
    const billiard_body *support = NULL;
    bl_rows cut = bl_support_rows(pool, body, density, false);
    billiard_status status =
        pool->failed ? BL_NO_MEMORY(error) : bl_cut_support(body, &cut, &support, error);
    if (status == BILLIARD_OK) {
        status = integrate(pool, support, density, standard_error, options, found, error);
    }
    billiard_body_free((billiard_body *)support);
    return status;
}

billiard_status billiard_measure(const billiard_body *body, double standard_error,
                                 const billiard_options *options, billiard_measures *measures,
                                 billiard_error *error)
{
    bl_options ours;
    BL_GIVEN(measures, error);
    BL_GIVEN(body, error);
    BL_TRY(bl_check_standard_error(standard_error, error));
    BL_GUARD_FLOATING_POINT;
    BL_TRY(bl_read_options(options, &ours, error));
    BL_REQUIRE(ours.options.facet_count == 0 && ours.options.starts == NULL, error,
               "a measure is of the whole body, so it takes neither facets nor starts");
    uint64_t seed = ours.options.seed;
    if (ours.options.first_chain > 0) {
        /* Processes that share a seed and differ in their chains get independent estimates. */
        ours.options.seed = bl_hash_word(seed, ours.options.first_chain);
    }
    /* These say how a sampler walks, and a measure needs walks of its own. */
    ours.options.walk = BILLIARD_DEFAULT_WALK;
    ours.options.thin = ours.options.first_chain = 0;
    ours.options.no_rounding = false;
    const billiard_estimate unknown = {.value = NAN};
    billiard_measures found = {unknown, unknown, unknown, unknown};
    bl_pool pool = {0};
    billiard_status status = measure(&pool, body, standard_error, &ours.options, &found, error);
    bl_pool_free(&pool);
    BL_TRY(status);
    found.log_volume.seed = found.log_area.seed = seed;
    found.log_integral.seed = found.log_probability.seed = seed;
    *measures = found;
    return BILLIARD_OK;
}
