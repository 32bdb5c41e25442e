#include "measure/ladder.h"

#include "walk/billiard_walk.h"
#include "walk/tuning/tune.h"

#include <math.h>
#include <string.h>

/* A gap between precisions, in units of one over the standard deviation of |y|^2 / 2. */
#define GAP 1.4

/* Independent draws are so much cheaper than flights that this small a share inside is enough. */
#define ENOUGH_INSIDE 0.03

/* A flight's time in standard deviations of a coordinate: squares forget twice as fast as it does.
 */
#define FLIGHT 1.5

#define BURN_IN_ROUNDS 4
#define MOST_RUNGS 4000

/* Each rung has its own part of the stream. */
#define RUNG_STEPS ((uint64_t)1 << 44)

static double half_square(size_t dimension, const double *y) { return bl_dot(dimension, y, y) / 2; }

/* An independent draw from the whole Gaussian, which is rejected if it falls outside. */
static billiard_status scatter(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    (void)steps;
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    const bl_walk_tables *tables = batch->tables;
    bl_batch_next_step(batch);
    bl_batch_gaussians(batch, 0);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        memcpy(chain->at.point, chain->velocity, tables->dimension * sizeof(double));
        bl_scale(tables->dimension, batch->tuning->time, chain->at.point);
    }
    bl_active_refresh(batch, &batch->all);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        chain->rejected = !tables->kernels->within(&tables->walls, chain->flight.slack, 0);
    }
    return bl_batch_reject_outside(batch, error);
}

static const bl_walk scattering = {.batch = &bl_rounded_batch_ops, .advance = scatter};

static billiard_status add_draws(void *data, const bl_finished_round *finished,
                                 billiard_error *error)
{
    (void)error;
    bl_rung *rung = data;
    const bl_rounded_batch *batch = finished->batch;
    for (size_t i = 0; i < finished->count; i++) {
        const bl_chain_state *chain = &batch->chains[i];
        bl_rung_sums *sums = &rung->sums[finished->first + i];
        double q = half_square(rung->dimension, chain->at.point) - rung->typical;
        sums->up += rung->counts ? !chain->rejected : exp(-rung->gap_up * q / 2);
        sums->down += rung->counts ? 1 : exp(rung->gap_down * q / 2);
    }
    return BILLIARD_OK;
}

static billiard_status run_rounds(bl_rung *rung, bl_runner *runner, uint64_t rounds,
                                  double fraction, double share, billiard_error *error)
{
    runner->step = rung->step;
    runner->round_work = rung->round_work;

    for (uint64_t done = 0, now; done < rounds; done += now) {
        now = bl_runner_rounds_per_report(runner, rounds - done);
        BL_TRY(bl_runner_report(runner, share > 0 ? BILLIARD_DRAWING : BILLIARD_WARMING_UP,
                                fraction + share * (double)done / (double)rounds, error));
        BL_TRY(bl_runner_run(runner, (size_t)now, add_draws, rung, error));
        for (size_t c = 0; c < BL_RUNG_CHAINS; c++) {
            rung->sums[c].clock += runner->tallies[c].clock;
            rung->sums[c].time += runner->tallies[c].time;
        }
    }
    rung->rounds += (double)rounds;
    rung->step = runner->step;
    return BILLIARD_OK;
}

billiard_status bl_rung_run(bl_rung *rung, const billiard_options *options, uint64_t rounds,
                            double fraction, double share, billiard_error *error)
{
    bl_pool scratch = {0};
    rung->transition.weighing = rung->precision == 0;
    bl_runner runner = bl_runner_new(&scratch, &rung->transition.base, 1, &rung->chains, options);
    billiard_status status = scratch.failed
                                 ? BL_NO_MEMORY(error)
                                 : run_rounds(rung, &runner, rounds, fraction, share, error);
    rung->round_work = rung->round_work > 0 ? rung->round_work : runner.round_work;
    bl_pool_free(&scratch);
    return status;
}

static bl_rung *new_rung(bl_pilots *pilots, double precision, uint64_t number)
{
    size_t dimension = pilots->dimension;
    bl_rung *rung = BL_NEW(&pilots->pool, bl_rung, 1);
    if (rung != NULL) {
        *rung = (bl_rung){
            .precision = precision,
            .transition = bl_pilots_transition(pilots, &bl_billiard_walk, true),
            .chains = bl_chains_new(&pilots->pool, BL_RUNG_CHAINS, pilots->chains.state_size),
            .dimension = dimension,
            .step = bl_first_step(BL_MEASURING) + number * RUNG_STEPS};
    }
    return pilots->pool.failed ? NULL : rung;
}

/* Forgets what a rung's chains have drawn so far. */
static void clear(bl_rung *rung)
{
    memset(rung->sums, 0, sizeof rung->sums);
    rung->rounds = 0;
}

/* Brings the pilots to the rung, and from them sets the next gap and the scale of the next flights.
 */
static billiard_status settle(bl_pilots *pilots, bl_rung *rung, bl_flight_scales *scales,
                              billiard_error *error)
{
    size_t dimension = pilots->dimension;
    bl_tuning *tuning = &rung->transition.tuning;
    tuning->time = FLIGHT * scales->width;
    tuning->limit = bl_collision_limit(tuning->time * scales->rate);
    if (rung->precision > 0) {
        rung->target =
            (bl_target){.hessian = bl_matrix_scalar(&pilots->pool, dimension, rung->precision),
                        .slope = BL_NEW(&pilots->pool, double, dimension)};
        rung->transition.target = &rung->target;

        BL_TRY(pilots->pool.failed ? BL_NO_MEMORY(error)
                                   : bl_tune_acceptance(pilots, &rung->transition, error));
    }
    BL_TRY(bl_pilots_try(pilots, &rung->transition, rung->precision > 0 ? 2 : 16, 10, error));
    size_t draws = pilots->rounds * BL_PILOTS;
    double squares = 0;
    for (size_t r = 0; r < draws; r++) {
        double q = half_square(dimension, pilots->record + r * dimension);
        rung->typical += q / (double)draws;
        squares += q * q / (double)draws;
    }
    rung->gap_up = GAP / sqrt(squares - rung->typical * rung->typical);
    scales->width = sqrt(2 * rung->typical / (double)dimension);
    for (size_t c = 0; c < BL_RUNG_CHAINS; c++) {
        bl_chains_copy(&pilots->chains, c % BL_PILOTS, &rung->chains, c);
    }
    BL_TRY(bl_rung_run(rung, pilots->options, BURN_IN_ROUNDS, 0, 0, error));
    clear(rung);
    return BILLIARD_OK;
}

/* Whether the Gaussian of this precision lies inside often enough to end the ladder. */
static billiard_status try_counting(const bl_pilots *pilots, bl_rung *last, double precision,
                                    bool *enough, billiard_error *error)
{
    last->precision = precision;
    last->transition.tuning.time = 1 / sqrt(precision);
    BL_TRY(bl_rung_run(last, pilots->options, 12, 0, 0, error));
    double inside = 0;
    for (size_t c = 0; c < BL_RUNG_CHAINS; c++) {
        inside += last->sums[c].up / (last->rounds * BL_RUNG_CHAINS);
    }
    *enough = inside >= ENOUGH_INSIDE;
    clear(last);
    return BILLIARD_OK;
}

/* The spread on one rung can hide a long tail, as a ball's does, so a gap is checked from its far
 * side too, by the symmetric divergence of the two laws, and narrowed until it is sound. */
static billiard_status add_rung(bl_pilots *pilots, bl_rung *below, uint64_t number,
                                bl_flight_scales *scales, billiard_error *error)
{
    size_t kicks = below->transition.tuning.kicks;
    double width = scales->width;
    for (int tries = 0; tries < 20 && isnormal(below->gap_up); tries++) {
        bl_rung *rung = below->next = new_rung(pilots, below->precision + below->gap_up, number);
        if (rung == NULL) {
            return BL_NO_MEMORY(error);
        }
        rung->gap_down = below->gap_up;
        rung->transition.tuning.kicks = kicks > 1 ? kicks - 1 : 1;
        BL_TRY(settle(pilots, rung, scales, error));
        if (below->gap_up * (below->typical - rung->typical) < 1.5 * GAP * GAP) {
            return BILLIARD_OK;
        }
        below->gap_up *= 0.55;
        scales->width = width;
        for (size_t c = 0; c < BL_PILOTS; c++) {
            bl_chains_copy(&below->chains, c, &pilots->chains, c);
        }
    }
    return BL_FAIL(error, BILLIARD_NOT_CONVERGED,
                   "the chains did not converge: no Gaussian could be fitted inside the body");
}

billiard_status bl_build_ladder(bl_pilots *pilots, bool whole, bl_rung **first,
                                billiard_error *error)
{
    bl_flight_scales scales;
    BL_TRY(bl_disperse_uniformly(pilots, &scales, error));
    bl_rung *last = new_rung(pilots, 0, 0);
    bl_rung *rung = *first = new_rung(pilots, 0, 1);
    if (rung == NULL || last == NULL) {
        return BL_NO_MEMORY(error);
    }
    last->counts = true;
    last->transition.base.walk = &scattering;
    BL_TRY(settle(pilots, rung, &scales, error));
    bool enough = !whole;
    for (uint64_t number = 2; !enough; number++) {
        BL_TRY(bl_check_count("the ladder of Gaussians", (size_t)number, MOST_RUNGS, error));
        BL_TRY(add_rung(pilots, rung, number, &scales, error));
        rung = rung->next;
        BL_TRY(try_counting(pilots, last, rung->precision, &enough, error));
    }
    rung->gap_up = 0;
    rung->next = whole ? last : NULL;
    return BILLIARD_OK;
}
