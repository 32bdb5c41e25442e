#include "walk/modes/modes.h"

#include "walk/modes/search_plan.h"

#include <math.h>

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

static size_t most_components(size_t modes) { return 2 * modes + 1; }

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
            size_t place = mode.log_mass == most ? 0 : kept;
            search->modes[kept++] = search->modes[place];
            search->modes[place] = mode;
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
    size_t apart = 0;
    for (size_t k = 0; k < search->mode_count; k++) {
        apart += !search->modes[k].is_adjacent;
    }
    modes->are_apart = apart > 1;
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

/* Whether a walk could use a Gaussian that is fitted to a log-concave density. */
static bool wants_a_fit(const bl_request *request)
{
    const billiard_options *options = request->options;
    return request->domain == BILLIARD_BOUNDARY || options->walk == BILLIARD_MODE_JUMPS ||
           (options->walk == BILLIARD_DEFAULT_WALK && !options->no_rounding &&
            request->body->info.dimension <= MOST_FITTED_DIMENSION);
}

static billiard_status survey(bl_pool *pool, bl_pilots *pilots, billiard_domain domain,
                              bl_modes *modes, billiard_error *error)
{
    size_t n = pilots->dimension;
    bl_search search = {.mover = bl_mover_new(pool, n, most_components(bl_most_modes(n))),
                        .may_skip_fit = !wants_a_fit(&pilots->warmup->request)};
    BL_TRY(bl_plan_search(pool, pilots, &search, error));
    const bl_problem *problem = pilots->problem;
    bl_rounded_batch batch;
    bl_batch_init(pool, &problem->tables, &problem->target, 1, &batch);
    search.mover.probe = (bl_probe){&batch, batch.chains, pilots->options, &(double){0},
                                    BL_NEW(pool, double, problem->tables.walls.rows)};
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    batch.on_boundary = domain == BILLIARD_BOUNDARY;
    batch.all.count = 1;
    batch.stream = (bl_stream){.seed = pilots->options->seed, .step = pilots->warmup->step++};
    bl_batch_next_step(&batch);
    BL_TRY(bl_search_modes(pool, &search, error));
    return conclude(pool, pilots, &search, modes, error);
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
