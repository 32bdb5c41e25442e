#include "walk/modes/modes.h"

#include "walk/billiard_walk.h"
#include "walk/coordinate.h"
#include "walk/modes/face_modes.h"
#include "walk/modes/search.h"
#include "walk/tuning/density_fit.h"
#include "walk/tuning/tune.h"

#include <math.h>
#include <string.h>

/* Scouts in a wave. A mode whose basin is a hundredth of the body is missed once in 30,000 times.
 */
#define SCOUTS 1024

/* Beyond this dimension there are fewer in proportion, so that the search does not outgrow the rest
 * of warm-up. The fewest also serve a built-in density, whose modes are computed. */
#define ALL_SCOUTS_DIMENSION 32
#define FEWEST_SCOUTS 128

/* The shares of the mixture that go to a Gaussian as wide as the body, for the tails and for modes
 * that were missed, and to all modes alike, against errors in their masses. */
#define WHOLE_SHARE 0.03
#define EVEN_SHARE 0.1

/* Chains stick wherever the target's tails are heavier than the mixture's. So a mode that does not
 * fit closely gives this share to a second Gaussian, wider by this over the root of the dimension.
 */
#define TAIL_SHARE 0.3
#define TAIL_WIDENING 2.5

/* A mode that is narrower than this, beside the body, is lost in the rounding of its coordinates.
 */
#define NARROWEST 1e-10

/* The jumps that are proposed to measure how often they are accepted. */
#define PROPOSALS 2048

/* Above this dimension, a Gaussian costs more to fit than it saves a log-concave density inside. */
#define MOST_FITTED_DIMENSION 50

/* A fit is close if the logarithm of the target over it varies by less than this. */
#define CLOSE_MISFIT 0.8

/* The sweeps that bring the pilots to the built-in factors of a density. */
#define SETTLING_SWEEPS 16

static size_t most_components(size_t modes) { return 2 * modes + 1; }

/* Records points from all over the body, in the user's coordinates. Inside, they follow any
 * built-in factors, without which the body may be unbounded. */
static billiard_status scatter(bl_pool *pool, bl_pilots *pilots, size_t count, bl_matrix *points,
                               billiard_error *error)
{
    if (pilots->warmup->request.domain == BILLIARD_INTERIOR &&
        (pilots->problem->target.slope != NULL || pilots->is_open)) {
        BL_TRY(bl_round_to_factors(pilots, false, error));
        bl_target factors = bl_scouting_target(pool, pilots);
        BL_TRY(pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
        bl_rounded_transition sweeps =
            bl_pilots_transition(pilots, &bl_coordinate_hit_and_run, false);
        sweeps.target = &factors;
        sweeps.thin = pilots->dimension;
        BL_TRY(bl_pilots_try(pilots, &sweeps, SETTLING_SWEEPS, count / BL_PILOTS, error));
    } else {
        BL_TRY(bl_disperse_uniformly(pilots, &pilots->scales, error));
        bl_rounded_transition flights =
            bl_guess_flights(pilots, &bl_billiard_walk, true, &pilots->scales);
        BL_TRY(bl_pilots_try(pilots, &flights, 0, count / BL_PILOTS, error));
    }
    *points = bl_matrix_zeros(pool, count, pilots->body->info.variables);
    for (size_t i = 0; !pool->failed && i < count; i++) {
        bl_frame_point(&pilots->problem->rounded.frame, pilots->record + i * pilots->dimension,
                       bl_row(points, i));
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

/* Moves to coordinates in which a built-in density is near the standard normal one, unless its
 * layer inside the body is too thin to resolve. */
static billiard_status standardise(bl_pilots *pilots, billiard_error *error)
{
    bool is_white = false;
    bl_flight_scales scales;
    billiard_error cause;
    if (pilots->problem->target.hessian.values != NULL) {
        BL_TRY(bl_whiten(pilots, &is_white, error));
    }
    if (is_white) {
        return bl_check_resolution(pilots, error);
    }
    BL_TRY(bl_pilots_restart(pilots, pilots->body, error));
    billiard_status status = bl_disperse_by_density(pilots, false, &scales, &cause);
    if (status == BILLIARD_ERROR_NUMERICAL) {
        return bl_pilots_restart(pilots, pilots->body, error);
    }
    return status == BILLIARD_OK ? status : BL_FAIL(error, status, "%s", cause.message);
}

static billiard_status choose_starts(bl_pool *pool, bl_pilots *pilots, bl_search *search,
                                     billiard_error *error)
{
    bool is_built_in = pilots->warmup->request.domain == BILLIARD_BOUNDARY &&
                       !bl_target_has_general(&pilots->problem->target);
    double wave =
        is_built_in ? 0 : fmin(SCOUTS, SCOUTS * ALL_SCOUTS_DIMENSION / (double)pilots->dimension);
    size_t count = BL_WAVES * BL_PILOTS * (size_t)(fmax(wave, FEWEST_SCOUTS) / BL_PILOTS);
    bl_matrix points;
    BL_TRY(scatter(pool, pilots, count, &points, error));
    BL_TRY(is_built_in ? standardise(pilots, error) : BILLIARD_OK);
    search->starts = bl_matrix_zeros(pool, count, pilots->dimension);
    double *work = BL_NEW(pool, double, 2 * points.columns);
    for (size_t i = 0; !pool->failed && i < count; i++) {
        bl_frame_coordinates(&pilots->problem->rounded.frame, bl_row(&points, i),
                             bl_row(&search->starts, i), work);
    }
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    return is_built_in
               ? bl_aim_at_faces(pool, pilots->problem, &search->starts, &search->aims, error)
               : BILLIARD_OK;
}

/* Keeps the modes that matter, with the heaviest first, and returns the logarithm of their mass. */
static double drop_light_modes(bl_search *search)
{
    size_t kept = 0;
    double most = -INFINITY;
    double sum = 0;
    for (size_t k = 0; k < search->mode_count; k++) {
        if (bl_mass_matters(search, search->modes[k].log_mass)) {
            bl_mode mode = search->modes[k];
            most = fmax(most, search->modes[k].log_mass);
            search->modes[kept] = search->modes[k];
            if (search->modes[kept].log_mass == most) {
                search->modes[kept] = search->modes[0];
                search->modes[0] = mode;
            }
            kept++;
        }
    }
    search->mode_count = kept;
    for (size_t k = 0; k < kept; k++) {
        sum += exp(search->modes[k].log_mass - most);
    }
    return most + log(sum);
}

static void add_component(bl_pool *pool, const bl_component *from, double weight, double widening,
                          bl_mixture *mixture)
{
    bl_component *added = &mixture->components[mixture->count++];
    *added = bl_component_new(pool, from->axes.rows);
    if (!pool->failed) {
        bl_component_copy(from, added);
        bl_scale(bl_stored(&added->axes), widening, added->axes.values);
        bl_scale(bl_stored(&added->inverse), 1 / widening, added->inverse.values);
        added->log_size += (double)from->axes.rows * log(widening);
        added->log_weight = log(weight);
    }
}

static void mix(bl_pool *pool, bl_search *search, bl_mixture *mixture)
{
    double log_total = drop_light_modes(search);
    double widening = 1 + TAIL_WIDENING / sqrt((double)search->starts.columns);
    mixture->components = BL_NEW(pool, bl_component, most_components(search->mode_count));
    for (size_t k = 0; !pool->failed && k < search->mode_count; k++) {
        const bl_mode *mode = &search->modes[k];
        double weight = EVEN_SHARE / (double)search->mode_count +
                        (1 - EVEN_SHARE - WHOLE_SHARE) * exp(mode->log_mass - log_total);
        double tails = mode->misfit < CLOSE_MISFIT ? 0 : TAIL_SHARE;
        add_component(pool, &mode->component, (1 - tails) * weight, 1, mixture);
        if (tails > 0) {
            add_component(pool, &mode->component, tails * weight, widening, mixture);
        }
    }
    if (!pool->failed) {
        add_component(pool, &search->whole, WHOLE_SHARE, 1, mixture);
    }
}

/* The scouts that were left over count as one more mode, of those that jumps serve worst. */
static void keep_worst_scouts(bl_search *search, const bl_mixture *mixture, double *ratios,
                              bl_position *worst)
{
    for (size_t i = 0; i < search->scout_count; i++) {
        ratios[i] = bl_mixture_log_ratio(&search->mover, mixture, &search->scouts[i].position);
    }
    for (size_t c = 0; c < BL_MODE_CHAINS; c++) {
        size_t best = 0;
        for (size_t i = 1; i < search->scout_count; i++) {
            best = ratios[i] > ratios[best] ? i : best;
        }
        worst[c] = search->scouts[best].position;
        ratios[best] = -INFINITY;
    }
}

/* Jumps do not depend on where they start, so one set of proposals serves every mode. */
static billiard_status measure_crossing(bl_search *search, double *proposals, bl_modes *modes,
                                        billiard_error *error)
{
    for (size_t i = 0; i < PROPOSALS; i++) {
        BL_TRY(bl_propose_jump(&search->mover, &modes->mixture, &proposals[i], error));
        BL_TRY(bl_probe_report(search->mover.probe, error));
    }
    modes->crossing = 1;
    for (size_t k = 0; k < search->mode_count; k++) {
        double accepted = 0;
        for (size_t c = 0; c < BL_MODE_CHAINS; c++) {
            double ratio =
                bl_mixture_log_ratio(&search->mover, &modes->mixture, &search->modes[k].chains[c]);
            for (size_t i = 0; i < PROPOSALS; i++) {
                accepted += exp(fmin(proposals[i] - ratio, 0));
            }
        }
        modes->crossing = fmin(modes->crossing, accepted / (PROPOSALS * BL_MODE_CHAINS));
    }
    return BILLIARD_OK;
}

static void place_pilot(const bl_pilots *pilots, size_t c, const bl_position *position,
                        bl_modes *modes)
{
    bl_frame_point(&pilots->problem->rounded.frame, position->point, bl_row(&modes->places, c));
}

static bool is_resolved(const bl_search *search)
{
    const bl_component *heaviest = &search->modes[0].component;
    double reach = bl_length(heaviest->axes.rows, heaviest->mean);
    return reach * bl_length(bl_stored(&heaviest->inverse), heaviest->inverse.values) <
           1 / NARROWEST;
}

/* Pilots go to the modes in turn, whatever their weights, so that a walk that cannot cross between
 * them fails its trial. */
static billiard_status conclude(bl_pool *pool, bl_pilots *pilots, bl_search *search,
                                bl_modes *modes, billiard_error *error)
{
    if (search->mode_count == 0) {
        for (size_t c = 0; c < BL_PILOTS; c++) {
            place_pilot(pilots, c, &search->scouts[c % search->scout_count].position, modes);
        }
        return BILLIARD_OK;
    }
    bl_mode leftover = {.chains = BL_NEW(pool, bl_position, BL_MODE_CHAINS)};
    double *ratios = BL_NEW(pool, double, PROPOSALS + search->scout_count);
    mix(&pilots->problem->pool, search, &modes->mixture);
    if (pool->failed || pilots->problem->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    if (!is_resolved(search)) {
        return bl_too_narrow(error);
    }
    modes->are_all_known = search->scout_count == 0;
    modes->fit_closely = search->modes[0].misfit < CLOSE_MISFIT;
    if (search->scout_count > 0) {
        keep_worst_scouts(search, &modes->mixture, ratios, leftover.chains);
        search->modes[search->mode_count++] = leftover;
    }
    modes->are_several = search->mode_count > 1;
    for (size_t c = 0; c < BL_PILOTS; c++) {
        size_t k = (c * (search->mode_count - 1) + (BL_PILOTS - 1) / 2) / (BL_PILOTS - 1);
        place_pilot(pilots, c, &search->modes[k].chains[c % BL_MODE_CHAINS], modes);
    }
    BL_TRY(measure_crossing(search, ratios, modes, error));
    /* If even the last wave found new modes, jumps would not reach all that there are. */
    modes->crossing = search->is_complete || search->scout_count > 0 ? modes->crossing : 0;
    return BILLIARD_OK;
}

static billiard_status survey(bl_pool *pool, bl_pilots *pilots, billiard_domain domain,
                              bl_modes *modes, billiard_error *error)
{
    size_t n = pilots->dimension;
    bl_search search = {.mover = bl_mover_new(pool, n, most_components(bl_most_modes(n))),

                        .may_skip_fit = domain == BILLIARD_INTERIOR &&
                                        pilots->options->walk != BILLIARD_MODE_JUMPS &&
                                        (n > MOST_FITTED_DIMENSION ||
                                         pilots->options->walk != BILLIARD_DEFAULT_WALK ||
                                         pilots->options->no_rounding)};
    BL_TRY(choose_starts(pool, pilots, &search, error));
    const bl_problem *problem = pilots->problem;
    bl_rounded_batch batch;
    bl_batch_init(pool, &problem->tables, &problem->target, 1, &batch);
    search.mover.probe = (bl_probe){&batch, batch.chains, pilots->options,
                                    BL_NEW(pool, double, problem->tables.walls.rows)};
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    batch.on_boundary = domain == BILLIARD_BOUNDARY;
    batch.all.count = 1;
    batch.stream = (bl_stream){.seed = pilots->options->seed, .step = pilots->warmup->step++};
    bl_batch_next_step(&batch);
    BL_TRY(bl_search_modes(pool, &search, error));
    BL_TRY(conclude(pool, pilots, &search, modes, error));
    return BILLIARD_OK;
}

billiard_status bl_find_modes(bl_warmup *warmup, const bl_modes **modes, billiard_error *error)
{
    *modes = warmup->modes;
    if (*modes != NULL) {
        return BILLIARD_OK;
    }
    bl_pilots *pilots;
    billiard_status status = bl_pilots_new(&pilots, warmup, error);
    bl_modes *found = status == BILLIARD_OK ? BL_NEW(&pilots->pool, bl_modes, 1) : NULL;
    if (found == NULL) {
        bl_pilots_free(pilots);
        return status == BILLIARD_OK ? BL_NO_MEMORY(error) : status;
    }
    *found = (bl_modes){
        .pilots = pilots,
        .places = bl_matrix_zeros(&pilots->pool, BL_PILOTS, pilots->body->info.variables)};
    *modes = warmup->modes = found;
    bl_pool pool = {0};
    status = pilots->pool.failed ? BL_NO_MEMORY(error)
                                 : survey(&pool, pilots, warmup->request.domain, found, error);
    bl_pool_free(&pool);
    return status;
}

void bl_modes_free(bl_modes *modes)
{
    if (modes != NULL) {
        bl_pilots_free(modes->pilots);
    }
}

billiard_status bl_place_in_modes(const bl_modes *modes, bl_pilots *pilots, billiard_error *error)
{
    double *work = BL_NEW(&pilots->pool, double, 2 * modes->places.columns);
    if (work == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t c = 0; c < BL_PILOTS; c++) {
        bl_frame_coordinates(&pilots->problem->rounded.frame, bl_row(&modes->places, c),
                             bl_state(&pilots->chains, c), work);
    }
    return pilots->warmup->request.domain == BILLIARD_BOUNDARY ? bl_pilots_land(pilots, error)
                                                               : BILLIARD_OK;
}
