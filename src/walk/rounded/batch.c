#include "walk/rounded/batch.h"

#include <math.h>
#include <string.h>

/* A chain's own stream starts half way along the positions of a step. */
#define OWN_POSITION ((uint64_t)1 << 39)

/* How far rounding may carry a point past a wall, relative to the point's and the body's size. */
#define TOLERANCE 1e-11

/* Flights vary in length by this share, so that none is in step with a period of the body. */
#define PACE_SPREAD 0.3

enum { POINT, NORMAL, KEPT_POINT, KEPT_NORMAL, VELOCITY, GRADIENT, WORK, VECTORS };
enum { SLACK, SPEED, IMPULSE, MOMENT, COUPLING, ROW_VECTORS };

static void init_chain(bl_chain_state *chain, double *vectors, size_t apart, double *rows,
                       size_t count)
{
    *chain = (bl_chain_state){
        .at = {.point = vectors + POINT * apart, .normal = vectors + NORMAL * apart},
        .kept = {.point = vectors + KEPT_POINT * apart, .normal = vectors + KEPT_NORMAL * apart},
        .velocity = vectors + VELOCITY * apart,
        .gradient = vectors + GRADIENT * apart,
        .work = vectors + WORK * apart,
        .flight = {.slack = rows + SLACK * count,
                   .speed = rows + SPEED * count,
                   .impulse = rows + IMPULSE * count,
                   .moment = rows + MOMENT * count,
                   .coupling = rows + COUPLING * count}};
}

void bl_batch_init(bl_pool *pool, const bl_walk_tables *tables, const bl_target *target,
                   size_t width, bl_rounded_batch *batch)
{
    size_t rows = tables->walls.rows;
    *batch = (bl_rounded_batch){.tables = tables,
                                .target = target,
                                .chains = BL_NEW(pool, bl_chain_state, width),
                                .stride = bl_padded(tables->dimension + 1)};
    double *vectors = BL_NEW(pool, double, VECTORS *width * batch->stride);
    double *row_vectors = BL_NEW(pool, double, ROW_VECTORS *width *rows);
    if (target->frame != NULL && !bl_target_is_uniform(target)) {
        batch->trials = bl_matrix_zeros(pool, width, tables->dimension);
        batch->user_points = BL_NEW(pool, double, width * target->frame->axes.columns);
        batch->user_gradients = BL_NEW(pool, double, width * target->frame->axes.columns);
    }
    if (tables->axes.starts != NULL) {
        batch->lane_points = BL_NEW(pool, double, BL_BATCH_WIDTH * tables->dimension);
        batch->lane_slacks = BL_NEW(pool, double, BL_BATCH_WIDTH *rows);
    }
    for (size_t i = 0; !pool->failed && i < width; i++) {
        bl_chain_state *chain = batch->all.chains[i] = &batch->chains[i];
        init_chain(chain, vectors + i * batch->stride, width * batch->stride,
                   row_vectors + i * ROW_VECTORS * rows, rows);
        if (tables->curved != NULL) {
            chain->scratch = BL_NEW(pool, char, tables->curved->scratch_bytes);
        }
    }
}

billiard_status bl_active_call(const bl_rounded_batch *batch, const bl_active_chains *active,
                               const double *times, bool with_gradients, double *energies,
                               billiard_error *error)
{
    const bl_matrix *axes = &batch->target->frame->axes;
    double work =
        (with_gradients ? 2 : 1) * (bl_callback_work(axes->columns) + bl_product_work(axes));
    bl_matrix trials = batch->trials;
    size_t facets[BL_BATCH_WIDTH];
    trials.rows = active->count;
    for (size_t i = 0; i < active->count; i++) {
        bl_chain_state *chain = active->chains[i];
        if (times != NULL) {
            bl_along(axes->rows, chain->at.point, times[i], chain->velocity, bl_row(&trials, i));
        } else {
            memcpy(bl_row(&trials, i), chain->at.point, axes->rows * sizeof(double));
        }
        facets[i] = batch->on_boundary ? chain->at.facet : BILLIARD_NO_FACET;
        chain->tally.work += work;
    }
    BL_TRY(bl_target_call(batch->target, &trials, facets, batch->user_points, energies,
                          with_gradients ? batch->user_gradients : NULL, error));
    for (size_t i = 0; with_gradients && i < active->count; i++) {
        double *gradient = active->chains[i]->gradient;
        bl_project(axes, batch->user_gradients + i * axes->columns, gradient);
        if (energies[i] == INFINITY) {
            memset(gradient, 0, axes->rows * sizeof *gradient);
        }
    }
    return bl_pulse_beat(batch->pulse, work * (double)active->count, error);
}

static billiard_status find_energies(const bl_rounded_batch *batch, const bl_active_chains *active,
                                     billiard_error *error)
{
    const bl_target *target = batch->target;
    double energies[BL_BATCH_WIDTH] = {0};
    if (bl_target_has_general(target)) {
        BL_TRY(bl_active_call(batch, active, NULL, false, energies, error));
    }
    for (size_t i = 0; i < active->count; i++) {
        bl_chain_state *chain = active->chains[i];
        chain->at.callback_energy = energies[i];
        chain->at.energy = energies[i] + bl_target_gradient(target, batch->tables->dimension,
                                                            chain->at.point, chain->gradient);
        chain->tally.work += BL_DENSITY_WORK + BL_ALONE * bl_product_work(&target->hessian);
    }
    return BILLIARD_OK;
}

billiard_status bl_chain_find_energy(const bl_rounded_batch *batch, bl_chain_state *chain,
                                     billiard_error *error)
{
    return find_energies(batch, &(bl_active_chains){1, {chain}}, error);
}

billiard_status bl_batch_start(bl_rounded_batch *batch, size_t count, billiard_error *error)
{
    batch->all.count = count;
    batch->beaten = 0;
    if (!bl_target_is_uniform(batch->target)) {
        BL_TRY(find_energies(batch, &batch->all, error));
    }
    for (size_t i = 0; i < count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        chain->rejected = false;
        if (batch->on_boundary) {
            chain->at.weight = bl_tables_weight(batch->tables, chain->at.normal, chain->work);
        }
        chain->tally = (bl_tally){0};
    }
    return BILLIARD_OK;
}

billiard_status bl_batch_beat(bl_rounded_batch *batch, billiard_error *error)
{
    if (batch->pulse == NULL) {
        return BILLIARD_OK;
    }
    double before = batch->beaten;
    batch->beaten = 0;
    for (size_t i = 0; i < batch->all.count; i++) {
        batch->beaten += batch->chains[i].tally.work;
    }
    return bl_pulse_beat(batch->pulse, batch->beaten - before, error);
}

void bl_batch_next_step(bl_rounded_batch *batch)
{
    const bl_shape *curved = batch->tables->curved;
    batch->stream.step++;
    batch->stream.position = 0;
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        chain->own = batch->stream;
        chain->own.first_chain += (uint32_t)i;
        chain->own.position = OWN_POSITION;
        chain->spares = 0;
        /* A warm start left by another chain would change this one's bits. */
        if (curved != NULL) {
            memset(chain->scratch, 0, curved->scratch_bytes);
        }
    }
}

void bl_batch_gaussians(bl_rounded_batch *batch, size_t extra)
{
    size_t count = batch->tables->dimension + extra;
    batch->tables->kernels->random(&batch->stream, true, batch->all.count, count,
                                   batch->chains->velocity, batch->stride);
    for (size_t i = 0; i < batch->all.count; i++) {
        batch->chains[i].tally.work += bl_gaussians_work(count);
    }
}

void bl_batch_uniforms(bl_rounded_batch *batch)
{
    batch->tables->kernels->random(&batch->stream, false, batch->all.count, 2,
                                   (double *)batch->uniform, 2);
}

void bl_batch_set_paces(bl_rounded_batch *batch)
{
    bl_batch_uniforms(batch);
    for (size_t i = 0; i < batch->all.count; i++) {
        batch->chains[i].pace = 1 - PACE_SPREAD + 2 * PACE_SPREAD * batch->uniform[i][0];
    }
}

double bl_chain_uniform(const bl_rounded_batch *batch, bl_chain_state *chain)
{
    if (chain->spares == 0) {
        chain->spares = BL_SPARE_UNIFORMS;
        batch->tables->kernels->random(&chain->own, false, 1, chain->spares, chain->spare, 0);
    }
    chain->tally.work += BL_UNIFORM_WORK;
    return chain->spare[--chain->spares];
}

void bl_active_combine(const bl_rounded_batch *batch, const bl_active_chains *active,
                       const bl_matrix *matrix, size_t from, size_t to)
{
    const double *sources[BL_BATCH_WIDTH];
    double *targets[BL_BATCH_WIDTH];
    double work = bl_product_work(matrix);
    for (size_t i = 0; i < active->count; i++) {
        memcpy(&sources[i], (char *)active->chains[i] + from, sizeof sources[i]);
        memcpy(&targets[i], (char *)active->chains[i] + to, sizeof targets[i]);
        active->chains[i]->tally.work += work;
        if (matrix->diagonal) {
            bl_combine(matrix, sources[i], targets[i]);
        }
    }
    if (!matrix->diagonal) {
        batch->tables->kernels->combine(matrix, active->count, sources, targets);
    }
}

void bl_active_aim(const bl_rounded_batch *batch, const bl_active_chains *active)
{
    if (batch->tables->walls.rows > 0) {
        BL_ACTIVE_COMBINE(batch, active, &batch->tables->walls.columns, velocity, flight.speed);
    }
}

void bl_active_refresh(const bl_rounded_batch *batch, const bl_active_chains *active)
{
    const bl_walls *walls = &batch->tables->walls;
    if (walls->rows == 0) {
        return;
    }
    BL_ACTIVE_COMBINE(batch, active, &walls->columns, at.point, flight.slack);
    for (size_t i = 0; i < active->count; i++) {
        double *slack = active->chains[i]->flight.slack;
        active->chains[i]->flight.slack_error = 0;
        for (size_t row = walls->normals.rows; row < walls->rows; row++) {
            slack[row] = 0;
        }
        batch->tables->kernels->along(walls->rows, walls->upper, -1, slack, slack);
    }
}

static void copy_position(const bl_rounded_batch *batch, const bl_position *from, bl_position *to)
{
    size_t bytes = batch->tables->dimension * sizeof(double);
    memcpy(to->point, from->point, bytes);
    if (batch->on_boundary) {
        memcpy(to->normal, from->normal, bytes);
    }
    to->facet = from->facet;
    to->weight = from->weight;
    to->energy = from->energy;
    to->callback_energy = from->callback_energy;
}

void bl_batch_keep(bl_rounded_batch *batch)
{
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        copy_position(batch, &chain->at, &chain->kept);
        chain->rejected = false;
        chain->log_odds = 0;
    }
}

static bool is_inside(const bl_walk_tables *tables, const bl_chain_state *chain)
{
    double size = sqrt(bl_dot(tables->dimension, chain->at.point, chain->at.point));
    return size < BL_FAR && tables->kernels->within(&tables->walls, chain->flight.slack,
                                                    TOLERANCE * (size + tables->nearest_wall));
}

/* A chain where the density is zero takes any move, and so finds its way to the support. */
static bool passes_metropolis(const bl_rounded_batch *batch, bl_chain_state *chain)
{
    if (chain->kept.energy == INFINITY) {
        return true;
    }
    double log_ratio = chain->log_odds + chain->kept.energy - chain->at.energy;
    return log_ratio >= 0 || log(bl_chain_uniform(batch, chain)) < log_ratio;
}

billiard_status bl_batch_settle(bl_rounded_batch *batch, bool exact, billiard_error *error)
{
    bl_active_refresh(batch, &batch->all);
    return bl_batch_judge(batch, exact, error);
}

billiard_status bl_batch_judge(bl_rounded_batch *batch, bool exact, billiard_error *error)
{
    bool uniform = bl_target_is_uniform(batch->target);
    bl_active_chains inside = {0};
    bl_active_chains returned = {0};
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        chain->rejected = chain->rejected || !is_inside(batch->tables, chain);
        if (!chain->rejected) {
            inside.chains[inside.count++] = chain;
        }
    }
    BL_TRY(uniform ? BILLIARD_OK : find_energies(batch, &inside, error));
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        chain->rejected =
            chain->rejected || (!uniform && !exact && !passes_metropolis(batch, chain));
        if (chain->rejected) {
            copy_position(batch, &chain->kept, &chain->at);
            returned.chains[returned.count++] = chain;
        }
        chain->tally.work += BL_FILTER_WORK;
        chain->tally.moves++;
        chain->tally.accepted += !chain->rejected;
    }
    bl_active_refresh(batch, &returned);
    return bl_batch_beat(batch, error);
}

billiard_status bl_batch_reject_outside(bl_rounded_batch *batch, billiard_error *error)
{
    const bl_shape *curved = batch->tables->curved;
    for (size_t i = 0; curved != NULL && i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        bool inside = false;
        if (!chain->rejected) {
            BL_TRY(
                curved->oracles->contains(curved, chain->at.point, &inside, chain->scratch, error));
            chain->tally.work += curved->cost;
        }
        chain->rejected = !inside;
    }
    return BILLIARD_OK;
}

billiard_status bl_chain_cast(const bl_rounded_batch *batch, bl_chain_state *chain,
                              const double *direction, billiard_hit *hit, double *normal,
                              billiard_error *error)
{
    const bl_shape *curved = batch->tables->curved;
    BL_TRY(bl_pulse_beat(batch->pulse, curved->cost, error));
    billiard_error cause;
    billiard_status status = curved->oracles->cast(curved, chain->at.point, direction, hit, normal,
                                                   chain->scratch, &cause);
    chain->tally.work += curved->cost;
    if (status == BILLIARD_ERROR_OUTSIDE) {
        chain->rejected = true;
        hit->distance = 0;
        return BILLIARD_OK;
    }
    return status == BILLIARD_OK ? status : BL_FAIL(error, status, "%s", cause.message);
}
