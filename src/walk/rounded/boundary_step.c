#include "walk/rounded/boundary_step.h"

#include "walk/law.h"

#include <math.h>
#include <string.h>

void bl_active_launch(bl_rounded_batch *batch, const bl_active_chains *active)
{
    size_t dimension = batch->tables->dimension;
    bl_batch_gaussians(batch, 1);
    for (size_t i = 0; i < active->count; i++) {
        bl_chain_state *chain = active->chains[i];
        bl_lean(dimension, chain->at.normal, chain->velocity[dimension], chain->velocity);
    }
    bl_active_aim(batch, active);
}

billiard_status bl_chain_land_from_origin(const bl_rounded_batch *batch, bl_chain_state *chain,
                                          double *time, billiard_error *error)
{
    const bl_walk_tables *tables = batch->tables;
    memset(chain->at.point, 0, tables->dimension * sizeof(double));
    memcpy(chain->flight.slack, tables->walls.upper, tables->walls.rows * sizeof(double));
    return bl_chain_land(batch, chain, time, error);
}

/* The logarithm of the user's area per unit of the volume swept from the origin. */
static double log_area_per_volume(size_t dimension, const bl_position *place)
{
    return log(place->weight / -bl_dot(dimension, place->normal, place->point));
}

/* A local move, for targets too concentrated for a flight to land on. The point is scaled off the
 * boundary by a log-normal factor, takes a symmetric step in space, and is scaled back. */
static billiard_status nudge(bl_rounded_batch *batch, const bl_tuning *tuning,
                             billiard_error *error)
{
    size_t dimension = batch->tables->dimension;
    double width = 1 / (double)(dimension + 1);
    double lifts[BL_BLOCK];
    bl_batch_keep(batch);
    bl_batch_gaussians(batch, 1);
    bl_batch_uniforms(batch);
    BL_ACTIVE_COMBINE(batch, &batch->all, &tuning->spread, velocity, work);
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
    BL_TRY(bl_batch_settle(batch, false, error));
    for (size_t i = 0; i < batch->all.count; i++) {
        batch->chains[i].tally.local_moves++;
        batch->chains[i].tally.local_accepted += !batch->chains[i].rejected;
    }
    return BILLIARD_OK;
}

/* In one dimension every billiard alternates between the two ends, so a coin decides. */
static billiard_status toss(bl_rounded_batch *batch, billiard_error *error)
{
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        double time;
        chain->velocity[0] = batch->uniform[i][0] < 0.5 ? -1 : 1;
        bl_active_aim(batch, &(bl_active_chains){1, {chain}});
        BL_TRY(bl_chain_land_from_origin(batch, chain, &time, error));
    }
    return bl_batch_settle(batch, false, error);
}

/* With no tolerance, which would count the common part of two nearly coincident walls twice. */
static bool is_nearest(const bl_walls *walls, const double *slack, size_t own)
{
    double least = fmin(slack[own], walls->width[own] - slack[own]);
    bool nearest = true;
    for (size_t row = 0; row < walls->normals.rows; row++) {
        double room = walls->width[row] - slack[row];
        room = slack[row] < room ? slack[row] : room;
        nearest &= row < own ? room > least : room >= least;
    }
    return nearest;
}

/* A draw from the standard normal law on the walls' whole planes. On the boundary that is the
 * target, so the draw is accepted whenever it is there. */
static billiard_status hop(bl_rounded_batch *batch, billiard_error *error)
{
    const bl_walk_tables *tables = batch->tables;
    const bl_walls *walls = &tables->walls;
    size_t last = 2 * walls->normals.rows - 1;
    bl_batch_gaussians(batch, 0);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        double mass = batch->uniform[i][0] * tables->masses[last];
        size_t side = 0;
        while (side < last && tables->masses[side] < mass) {
            side++;
        }
        size_t row = side / 2;
        double level = walls->upper[row] - (side % 2 == 0 ? 0 : walls->width[row]);
        const double *normal = bl_row(&walls->normals, row);
        bl_along(tables->dimension, chain->velocity,
                 level - bl_dot(tables->dimension, normal, chain->velocity), normal,
                 chain->at.point);
        bl_chain_face_wall(tables, chain, row, side % 2 == 1);
        chain->flight.row = row;
    }
    bl_active_refresh(batch, &batch->all);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        chain->rejected = !is_nearest(walls, chain->flight.slack, chain->flight.row);
    }
    return bl_batch_judge(batch, true, error);
}

billiard_status bl_boundary_step(bl_rounded_batch *batch, const bl_tuning *tuning, double jitter,
                                 bl_travel_fn travel, billiard_error *error)
{
    bl_batch_next_step(batch);
    bl_batch_keep(batch);
    bl_batch_uniforms(batch);
    if (batch->tables->dimension == 1) {
        return toss(batch, error);
    }
    if (tuning->hops) {
        return hop(batch, error);
    }
    /* Before the travel, whose use of the stream depends on the batch's slowest chain. */
    for (size_t k = 0; tuning->spread.values != NULL && k < batch->tables->dimension; k++) {
        BL_TRY(nudge(batch, tuning, error));
        bl_batch_keep(batch);
        bl_batch_uniforms(batch);
    }
    bl_active_chains leaving = {0};
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        const double *uniform = batch->uniform[i];
        chain->flight.clock_left =
            tuning->time * (1 + jitter * (2 * uniform[0] - 1)) - uniform[1] * chain->at.weight;
        if (chain->flight.clock_left > 0) {
            leaving.chains[leaving.count++] = chain;
        }
    }
    BL_TRY(travel(batch, &leaving, tuning, error));
    return bl_batch_settle(batch, false, error);
}
