/* Local moves on the boundary, for a density that is too concentrated for a flight to land on. A
 * step is one such move for each dimension, and then a filtered step of either billiard. The
 * transition owns a matrix, whose rows are the axes of a move. */
#include "linalg/saved_matrix.h"
#include "walk/modes/modes.h"
#include "walk/specular.h"
#include "walk/stochastic.h"
#include "walk/tuning/density_fit.h"
#include "walk/tuning/shared_pilots.h"

#include <math.h>
#include <string.h>

/* The axes of a move, in deviations of the mode times the root of the dimension. */
#define MOVE_SIZE 1.5

/* The steps that take the pilots from their places in the modes to equilibrium. */
#define SETTLING_STEPS 16

extern const bl_walk bl_specular_local_moves, bl_stochastic_local_moves;

/* The logarithm of the user's area per unit of the volume swept from the origin. */
static double log_area_per_volume(size_t dimension, const bl_position *place)
{
    return log(place->weight / -bl_dot(dimension, place->normal, place->point));
}

/* A local move, for targets too concentrated for a flight to land on. The point is scaled off the
 * boundary by a log-normal factor, takes a symmetric step in space, and is scaled back. */
static billiard_status move_locally(bl_rounded_batch *batch, billiard_error *error)
{
    size_t dimension = batch->tables->dimension;
    double width = 1 / (double)(dimension + 1);
    double lifts[BL_BATCH_WIDTH];
    bl_batch_keep(batch);
    bl_batch_gaussians(batch, 1);
    bl_batch_uniforms(batch);
    BL_ACTIVE_COMBINE(batch, &batch->all, batch->own, velocity, work);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        lifts[i] = width * chain->velocity[dimension];
        memcpy(chain->velocity, chain->at.point, dimension * sizeof(double));
        bl_scale(dimension, exp(lifts[i]), chain->velocity);
        bl_along(dimension, chain->velocity, exp2(3 * batch->uniform[i][0] - 2), chain->work,
                 chain->velocity);
    }
    bl_active_aim(batch, &batch->all);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        double time;
        BL_TRY(bl_chain_land_from_origin(batch, chain, &time, error));
        double drop = lifts[i] + log(time);
        chain->log_odds = log_area_per_volume(dimension, &chain->at) -
                          log_area_per_volume(dimension, &chain->kept) +
                          drop * ((double)dimension + (lifts[i] - drop / 2) / (width * width));
    }
    return bl_batch_settle(batch, false, error);
}

/* They come before the flight, whose use of the stream depends on the batch's slowest chain. */
static billiard_status open_step(bl_rounded_batch *batch, billiard_error *error)
{
    size_t dimension = batch->tables->dimension;
    bl_batch_next_step(batch);
    for (size_t k = 0; dimension > 1 && k < dimension; k++) {
        BL_TRY(move_locally(batch, error));
    }
    return BILLIARD_OK;
}

static billiard_status advance_specular(void *data, bl_stream stream, size_t steps,
                                        billiard_error *error)
{
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    for (size_t done = 0; done < steps; done++) {
        BL_TRY(open_step(batch, error));
        BL_TRY(bl_specular_move(batch, error));
    }
    return BILLIARD_OK;
}

static billiard_status advance_stochastic(void *data, bl_stream stream, size_t steps,
                                          billiard_error *error)
{
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    for (size_t done = 0; done < steps; done++) {
        BL_TRY(open_step(batch, error));
        BL_TRY(bl_stochastic_move(batch, 1, error));
    }
    return BILLIARD_OK;
}

/* Puts the pilots in the modes, and shapes the moves after the heaviest. The two ends of an
 * interval need neither. */
static billiard_status shape_moves(bl_pilots *pilots, bl_matrix *axes, billiard_error *error)
{
    bl_pool *pool = &pilots->problem->pool;
    if (pilots->dimension == 1) {
        *axes = bl_matrix_scalar(pool, 1, 1);
        return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    }
    const bl_modes *modes;
    BL_TRY(bl_find_modes(pilots->warmup, &modes, error));
    bl_matrix change = bl_frame_axes_in(pool, &modes->pilots->problem->rounded.frame,
                                        &pilots->problem->rounded.frame);
    *axes = bl_matrix_product(pool, &modes->mixture.components[0].axes, &change);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bl_pool_release(pool, change.values);
    bl_scale(bl_stored(axes), MOVE_SIZE / sqrt((double)pilots->dimension), axes->values);
    return bl_place_in_modes(modes, pilots, error);
}

static bool applies(const bl_request *request) { return request->density != NULL; }

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    bl_pilots *pilots;
    BL_TRY(bl_pilots_on_boundary(warmup, rival, &pilots, error));
    if (pilots == NULL) {
        return BILLIARD_OK;
    }
    bl_rounded_transition guess =
        pilots->options->walk == BILLIARD_STOCHASTIC_BILLIARD
            ? bl_guess_rays(pilots, &bl_stochastic_local_moves)
            : bl_guess_flights(pilots, &bl_specular_local_moves, false, &pilots->scales);
    guess.thin = 1;
    guess.own = BL_NEW(&pilots->problem->pool, bl_matrix, 1);
    if (guess.own == NULL) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(shape_moves(pilots, guess.own, error));
    BL_TRY(bl_pilots_try(pilots, &guess, SETTLING_STEPS, 1, error));
    BL_TRY(bl_tune(pilots, guess, bl_rules_for_long_steps(pilots->dimension, false), rival, tuned,
                   error));
    return bl_check_energies(pilots, error);
}

static void save(const bl_transition *transition, bl_writer *writer)
{
    bl_rounded_save(transition, writer);
    bl_put_matrix(writer, ((const bl_rounded_transition *)transition)->own);
}

static billiard_status load(const bl_walk *walk, const bl_request *request, bl_reader *reader,
                            bl_transition **transition, billiard_error *error)
{
    size_t dimension = request->body->info.dimension;
    BL_TRY(bl_rounded_load(walk, request, reader, transition, error));
    bl_rounded_transition *self = (bl_rounded_transition *)*transition;
    bl_matrix axes = bl_get_matrix(reader, &self->problem->pool, dimension, dimension);
    self->own = BL_COPY(&self->problem->pool, bl_matrix, &axes, 1);
    return self->own != NULL ? BILLIARD_OK : BL_NO_MEMORY(error);
}

const bl_walk bl_specular_local_moves = {.name = "specular-local-moves",
                                         .number = BILLIARD_SPECULAR_BILLIARD,
                                         .is_variant = true,
                                         .on_boundary = true,
                                         .applies = applies,
                                         .tune = tune,
                                         .batch = &bl_rounded_batch_ops,
                                         .build_tables = bl_build_gram,
                                         .advance = advance_specular,
                                         .save = save,
                                         .load = load};

const bl_walk bl_stochastic_local_moves = {.name = "stochastic-local-moves",
                                           .number = BILLIARD_STOCHASTIC_BILLIARD,
                                           .is_variant = true,
                                           .on_boundary = true,
                                           .only_on_request = true,
                                           .applies = applies,
                                           .tune = tune,
                                           .batch = &bl_rounded_batch_ops,
                                           .advance = advance_stochastic,
                                           .save = save,
                                           .load = load};
