/* Jumps between the modes of a density, inside the body or on its boundary. A step moves within a
 * mode, and then proposes independent draws from a mixture that warm-up fitted to all of them. */
#include "linalg/saved_matrix.h"
#include "walk/modes/modes.h"
#include "walk/modes/moves.h"
#include "walk/tuning/density_fit.h"
#include "walk/tuning/tune.h"

#include <math.h>

/* A step has enough jumps for about this many to be accepted, even from the hardest mode. */
#define ACCEPTED_JUMPS 0.5

/* Where that takes more, chains cannot be said to cross. */
#define MOST_JUMPS 500

/* Where it takes more than these, another walk may be cheaper. The first is for modes that lie
 * apart, which other walks seldom cross. */
#define FEW_JUMPS 20
#define FEWER_JUMPS 3

/* A chain that needs thinning sticks now and then in the tails, for longer than a trial shows. */
#define STICKING_MARGIN 1.5

/* The steps that share the pilots out among the modes by weight. */
#define SETTLING_STEPS 32

extern const bl_walk bl_mode_jumps;

typedef struct jumps {
    bl_mixture mixture;
    size_t count; /* In a step. */
} jumps;

typedef struct jumping_batch {
    const jumps *tuned;
    bl_mover mover;
} jumping_batch;

static void *new_own(bl_pool *pool, const bl_rounded_transition *transition)
{
    const jumps *tuned = transition->own;
    jumping_batch own = {
        tuned, bl_mover_new(pool, transition->problem->tables.dimension, tuned->mixture.count)};
    return BL_COPY(pool, jumping_batch, &own, 1);
}

static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    jumping_batch *own = (jumping_batch *)batch->own;
    bl_batch_next_step(batch);
    bl_batch_keep(batch);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        own->mover.probe = (bl_probe){.batch = batch, .chain = chain};
        for (size_t done = 0; done < steps; done++) {
            double before = chain->tally.work;
            BL_TRY(bl_slice_and_jump(&own->mover, &own->tuned->mixture, own->tuned->count, error));
            BL_TRY(bl_pulse_beat(batch->pulse, chain->tally.work - before, error));
        }
        bl_position_copy(batch->tables->dimension, &chain->kept, &chain->at);
    }
    return BILLIARD_OK;
}

/* Check that the problem's pool has not failed. */
static void equip(bl_rounded_transition *transition, billiard_domain domain, jumps tuned)
{
    transition->on_boundary = domain == BILLIARD_BOUNDARY;
    transition->own = BL_COPY(&transition->problem->pool, jumps, &tuned, 1);
    transition->new_own = new_own;
}

static bool applies(const bl_request *request)
{
    const billiard_options *options = request->options;
    bool is_wanted = options->walk == BILLIARD_MODE_JUMPS ||
                     bl_may_have_modes(request->density, request->domain);
    return is_wanted && !options->no_rounding &&
           request->body->info.dimension > (request->domain == BILLIARD_BOUNDARY ? 1 : 0);
}

static double jumps_needed(const bl_modes *modes)
{
    return modes->are_several ? ceil(ACCEPTED_JUMPS / modes->crossing) : 1;
}

static billiard_status try_jumps(const bl_modes *modes, double rival, bl_tuned *tuned,
                                 billiard_error *error)
{
    bl_pilots *pilots = modes->pilots;
    bl_rounded_transition guess = bl_pilots_transition(pilots, &bl_mode_jumps, false);
    equip(&guess, pilots->warmup->request.domain,
          (jumps){modes->mixture, (size_t)fmin(jumps_needed(modes), MOST_JUMPS)});
    if (guess.own == NULL) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_place_in_modes(modes, pilots, error));
    BL_TRY(bl_check_energies(pilots, error));
    BL_TRY(bl_pilots_try(pilots, &guess, SETTLING_STEPS, 1, error));
    BL_TRY(bl_tune(pilots, guess, bl_rules_for_long_steps(pilots->dimension, false), rival, tuned,
                   error));
    tuned->mixes = tuned->mixes && jumps_needed(modes) <= MOST_JUMPS;
    if (tuned->thin > 1) {
        tuned->thin = (size_t)ceil(STICKING_MARGIN * (double)tuned->thin);
        tuned->work *= STICKING_MARGIN;
    }
    return BILLIARD_OK;
}

/* Whether jumps are likely to be the best walk. Inside, chords serve a lone mode better unless it
 * is nearly Gaussian. */
static bool are_favoured(const bl_request *request, const bl_modes *modes)
{
    if (modes->are_several) {
        return modes->are_all_known &&
               jumps_needed(modes) <= (modes->are_apart ? FEW_JUMPS : FEWER_JUMPS);
    }
    return request->domain == BILLIARD_BOUNDARY || modes->fit_closely;
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    const bl_modes *modes;
    BL_TRY(bl_find_modes(warmup, &modes, error));
    if (warmup->request.options->walk != BILLIARD_MODE_JUMPS &&
        !are_favoured(&warmup->request, modes)) {
        return BILLIARD_OK;
    }
    BL_TRY(try_jumps(modes, rival, tuned, error));
    /* Every other walk takes at least a step for each dimension. */
    bool is_cheap = (double)tuned->thin * jumps_needed(modes) <= (double)modes->pilots->dimension;
    tuned->decisive = tuned->mixes && (is_cheap || modes->are_apart);
    return BILLIARD_OK;
}

/* Jumps that are seldom accepted are slow to tune, so they wait until the other walks have set a
 * limit to their work. */
static billiard_status tune_last(bl_warmup *warmup, double rival, bl_tuned *tuned,
                                 billiard_error *error)
{
    const bl_modes *modes;
    BL_TRY(bl_find_modes(warmup, &modes, error));
    bool is_worth_trying = warmup->request.options->walk == BILLIARD_DEFAULT_WALK &&
                           modes->are_several && !are_favoured(&warmup->request, modes) &&
                           jumps_needed(modes) <= MOST_JUMPS;
    return is_worth_trying ? try_jumps(modes, rival, tuned, error) : BILLIARD_OK;
}

static void save(const bl_transition *transition, bl_writer *writer)
{
    const jumps *tuned = ((const bl_rounded_transition *)transition)->own;
    bl_rounded_save(transition, writer);
    bl_put_word(writer, tuned->count);
    bl_put_word(writer, tuned->mixture.count);
    for (size_t k = 0; k < tuned->mixture.count; k++) {
        const bl_component *component = &tuned->mixture.components[k];
        bl_put_numbers(writer, component->mean, component->axes.rows);
        bl_put_numbers(writer, component->centre, component->axes.rows);
        bl_put_matrix(writer, &component->axes);
        bl_put_matrix(writer, &component->inverse);
        bl_put_number(writer, component->log_size);
        bl_put_number(writer, component->log_weight);
    }
}

static billiard_status load(const bl_walk *walk, const bl_request *request, bl_reader *reader,
                            bl_transition **transition, billiard_error *error)
{
    size_t n = request->body->info.dimension;
    BL_TRY(bl_rounded_load(walk, request, reader, transition, error));
    bl_rounded_transition *self = (bl_rounded_transition *)*transition;
    bl_pool *pool = &self->problem->pool;
    jumps tuned = {.count = bl_get_count(reader, 1, MOST_JUMPS)};
    tuned.mixture.count = bl_get_count(reader, 1, SIZE_MAX);
    if (!bl_reader_has(reader, tuned.mixture.count, n + 1)) {
        return bl_reader_status(reader, error);
    }
    tuned.mixture.components = BL_NEW(pool, bl_component, tuned.mixture.count);
    for (size_t k = 0; bl_reader_check_pool(reader, pool) && k < tuned.mixture.count; k++) {
        bl_component *component = &tuned.mixture.components[k];
        component->mean = bl_get_vector(reader, pool, n);
        component->centre = bl_get_vector(reader, pool, n);
        component->axes = bl_get_matrix(reader, pool, n, n);
        component->inverse = bl_get_matrix(reader, pool, n, n);
        component->log_size = bl_get_number(reader);
        component->log_weight = bl_get_number(reader);
    }
    equip(self, request->domain, tuned);
    bl_reader_check_pool(reader, pool);
    return bl_reader_status(reader, error);
}

const bl_walk bl_mode_jumps = {.name = "mode-jumps",
                               .number = BILLIARD_MODE_JUMPS,
                               .inside = true,
                               .on_boundary = true,
                               .applies = applies,
                               .tune = tune,
                               .batch = &bl_rounded_batch_ops,
                               .advance = advance,
                               .save = save,
                               .load = load};

/* It tunes the walk above, which is what a plan then holds. */
const bl_walk bl_last_mode_jumps = {.name = "last-mode-jumps",
                                    .number = BILLIARD_MODE_JUMPS,
                                    .is_variant = true,
                                    .inside = true,
                                    .on_boundary = true,
                                    .applies = applies,
                                    .tune = tune_last};
