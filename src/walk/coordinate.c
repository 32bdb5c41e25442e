/* Coordinate hit-and-run: a point of the chord along an axis. The published chain picks the axis at
 * random; the sampler sweeps them in fixed orders, which leaves the same law invariant. */
#include "walk/coordinate.h"

#include "walk/law.h"
#include "walk/rounded/chords.h"
#include "walk/rounded/single_chain.h"
#include "walk/tuning/shared_pilots.h"

#include <math.h>
#include <string.h>

/* Slacks are computed afresh this often, before rounding errors add up. */
#define SWEEPS_PER_REFRESH 64

/* The sweep kernel stops this often to beat the pulse, which only a very long draw notices. */
#define SWEEPS_PER_BEAT 1024

static bool runs_in_lanes(const bl_walk_tables *tables, const bl_target *target)
{
    return tables->curved == NULL && bl_target_is_uniform(target);
}

static billiard_status build_tables(bl_transition *transition, billiard_error *error)
{
    bl_rounded_transition *self = (bl_rounded_transition *)transition;
    bl_problem *problem = self->problem;
    self->in_lanes = runs_in_lanes(&problem->tables, self->target);
    if (!self->in_lanes) {
        return BILLIARD_OK;
    }
    transition->width = BL_BATCH_WIDTH;
    return bl_tables_add_axes(&problem->pool, &problem->tables, error);
}

static void advance_in_lanes(bl_rounded_batch *batch, uint64_t position, size_t steps)
{
    const bl_walk_tables *tables = batch->tables;
    size_t dimension = tables->dimension;
    for (size_t i = 0; i < BL_BATCH_WIDTH; i++) {
        /* Idle lanes shadow the first chain, which keeps them inside. */
        const double *point = batch->chains[i < batch->all.count ? i : 0].at.point;
        for (size_t j = 0; j < dimension; j++) {
            batch->lane_points[j * BL_BATCH_WIDTH + i] = point[j];
        }
    }
    tables->kernels->sweep(&tables->walls, &tables->axes, &batch->stream,
                           (size_t)(position % tables->axes.turns), steps, batch->lane_points,
                           batch->lane_slacks);
    double entries =
        (double)tables->axes.starts[tables->axes.turns * BL_RUNS] / (double)tables->axes.turns;
    /* The refresh is left out, as tuning takes the work to grow in proportion to the steps. */
    double work = (double)steps * bl_sweep_step_work(entries, tables->walls.rows);
    for (size_t i = 0; i < batch->all.count; i++) {
        for (size_t j = 0; j < dimension; j++) {
            batch->chains[i].at.point[j] = batch->lane_points[j * BL_BATCH_WIDTH + i];
        }
        batch->chains[i].tally.work += work;
    }
}

static billiard_status advance_by_chords(const bl_rounded_batch *batch, size_t first_axis,
                                         size_t steps, billiard_error *error)
{
    size_t dimension = batch->tables->dimension;
    bool uniform = bl_target_is_uniform(batch->target);
    bool general = bl_target_has_general(batch->target);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        memset(chain->velocity, 0, dimension * sizeof(double));
        for (size_t k = 0; !general && k < steps; k++) {
            double time;
            BL_TRY(bl_move_on_chord(batch, chain, (first_axis + k) % dimension,
                                    uniform ? bl_chain_uniform(batch, chain) : 0, &time, error));
        }
    }
    for (size_t k = 0; general && k < steps; k++) {
        BL_TRY(bl_slice_chords(batch, (first_axis + k) % dimension, error));
    }
    return BILLIARD_OK;
}

static billiard_status advance(void *data, bl_stream stream, size_t thin, billiard_error *error)
{
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    size_t dimension = batch->tables->dimension;
    /* Each draw has `thin` of the stream's steps, so it goes on from where the last ended. Whole
     * sweeps start at the start of one, or they would miss some axes. */
    uint64_t position =
        batch->stream.step - (thin % dimension == 0 ? batch->stream.step % dimension : 0);
    bl_batch_next_step(batch);
    if (runs_in_lanes(batch->tables, batch->target)) {
        size_t stretch = SWEEPS_PER_BEAT * dimension;
        for (size_t done = 0; done < thin; done += stretch) {
            advance_in_lanes(batch, position + done, thin - done < stretch ? thin - done : stretch);
            BL_TRY(bl_batch_beat(batch, error));
        }
        return BILLIARD_OK;
    }
    bl_active_refresh(batch, &batch->all);
    size_t most = SWEEPS_PER_REFRESH * dimension;
    for (size_t done = 0; done < thin; done += most) {
        size_t steps = thin - done < most ? thin - done : most;
        bl_batch_keep(batch);
        bl_batch_find_gradients(batch);
        BL_TRY(advance_by_chords(batch, (size_t)(position % dimension), steps, error));
        BL_TRY(bl_batch_settle(batch, true, error));
    }
    return BILLIARD_OK;
}

static billiard_status step(bl_rounded_batch *batch, const gsl_rng *rng, double *length,
                            billiard_error *error)
{
    size_t axis = bl_rng_below(rng, batch->tables->dimension);
    BL_TRY(bl_move_on_chord(batch, batch->chains, axis, bl_rng_uniform(rng), length, error));
    *length = fabs(*length);
    return BILLIARD_OK;
}

static billiard_status new_chain(billiard_chain **chain, const billiard_body *body,
                                 billiard_error *error)
{
    return bl_single_chain_new(chain, body, BILLIARD_INTERIOR, step, error);
}

billiard_status bl_tune_sweeps(bl_pilots *pilots, size_t skipped, double rival, bl_tuned *tuned,
                               billiard_error *error)
{
    size_t dimension = pilots->dimension;
    bl_rounded_transition guess = bl_pilots_transition(pilots, &bl_coordinate_hit_and_run, false);
    guess.thin = dimension;
    BL_TRY(skipped > 0 ? bl_pilots_try(pilots, &guess, skipped, 1, error) : BILLIARD_OK);
    return bl_tune(pilots, guess, bl_rules_for_short_steps(dimension, dimension), rival, tuned,
                   error);
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    bl_pilots *pilots;
    BL_TRY(bl_pilots_inside(warmup, rival, &pilots, error));
    if (pilots == NULL) {
        return BILLIARD_OK;
    }
    return bl_tune_sweeps(pilots, 0, rival, tuned, error);
}

const bl_walk bl_coordinate_hit_and_run = {.name = "coordinate-hit-and-run",
                                           .number = BILLIARD_COORDINATE_HIT_AND_RUN,
                                           .inside = true,
                                           .tune = tune,
                                           .adapt = bl_rounded_adapt,
                                           .build_tables = build_tables,
                                           .advance = advance,
                                           .new_chain = new_chain,
                                           BL_ROUNDED_WALK};
