/* Rays and flights of a batch's chains. */
#include "walk/rounded/batch.h"

#include <math.h>
#include <string.h>

void bl_chain_face_wall(const bl_walk_tables *tables, bl_chain_state *chain, size_t row, bool lower)
{
    memcpy(chain->at.normal, bl_row(&tables->walls.normals, row),
           tables->dimension * sizeof(double));
    bl_scale(tables->dimension, lower ? 1 : -1, chain->at.normal);
    chain->at.facet = (lower ? tables->lower_facet : tables->upper_facet)[row];
    chain->at.weight = tables->walls.weight[row];
}

static void stand_on_wall(const bl_walk_tables *tables, bl_chain_state *chain)
{
    size_t row = chain->flight.row;
    bl_chain_face_wall(tables, chain, row, chain->flight.speed[row] < 0);
}

/* Finds the next face and takes on its normal, number and weight, but does not move. */
static billiard_status look_ahead(const bl_rounded_batch *batch, bl_chain_state *chain,
                                  bool weighing, double *time, bool *is_wall, billiard_error *error)
{
    const bl_walk_tables *tables = batch->tables;
    billiard_hit hit = {.distance = INFINITY};
    if (tables->curved != NULL) {
        BL_TRY(bl_chain_cast(batch, chain, chain->velocity, &hit, chain->at.normal, error));
    }
    *time = tables->walls.rows > 0 ? tables->kernels->next_wall(&tables->walls, &chain->flight)
                                   : INFINITY;
    chain->tally.work += bl_collision_work(tables->walls.rows, tables->dimension);
    *is_wall = *time < hit.distance;
    if (*is_wall) {
        stand_on_wall(tables, chain);
        return BILLIARD_OK;
    }
    *time = hit.distance;
    if (isinf(*time)) {
        return BL_FAIL(error, BILLIARD_ERROR_UNBOUNDED,
                       "the body is unbounded: a ray never leaves it");
    }
    chain->at.facet = hit.facet;
    if (weighing && !chain->rejected) {
        chain->at.weight = bl_tables_weight(tables, chain->at.normal, chain->work);
        chain->tally.work += tables->even_clock ? 0 : BL_ALONE * bl_product_work(&tables->clock);
    }
    return BILLIARD_OK;
}

static void move(const bl_walk_tables *tables, bl_chain_state *chain, double time)
{
    bl_flight *flight = &chain->flight;
    bl_along(tables->dimension, chain->at.point, time, chain->velocity, chain->at.point);
    bl_along(tables->walls.rows, flight->slack, -time, flight->speed, flight->slack);
}

billiard_status bl_chain_land(const bl_rounded_batch *batch, bl_chain_state *chain, double *time,
                              billiard_error *error)
{
    bool is_wall;
    BL_TRY(look_ahead(batch, chain, true, time, &is_wall, error));
    move(batch->tables, chain, *time);
    return BILLIARD_OK;
}

billiard_status bl_chain_land_from_origin(const bl_rounded_batch *batch, bl_chain_state *chain,
                                          double *time, billiard_error *error)
{
    const bl_walk_tables *tables = batch->tables;
    memset(chain->at.point, 0, tables->dimension * sizeof(double));
    memcpy(chain->flight.slack, tables->walls.upper, tables->walls.rows * sizeof(double));
    return bl_chain_land(batch, chain, time, error);
}

static void reflect(const bl_rounded_batch *batch, bl_chain_state *chain, bool is_wall)
{
    const bl_walk_tables *tables = batch->tables;
    const bl_walls *walls = &tables->walls;
    double *speed = chain->flight.speed;
    double approach = bl_dot(tables->dimension, chain->velocity, chain->at.normal);
    bl_along(tables->dimension, chain->velocity, -2 * approach, chain->at.normal, chain->velocity);
    if (is_wall && walls->gram.values != NULL) {
        size_t row = chain->flight.row;
        bl_along(walls->rows, speed, -2 * speed[row], bl_row(&walls->gram, row), speed);
    } else {
        bl_active_aim(batch, &(bl_active_chains){1, {chain}});
    }
}

static billiard_status fly_by_oracles(const bl_rounded_batch *batch, bl_chain_state *chain,
                                      size_t limit, billiard_error *error)
{
    bool weighing = batch->weighing || chain->flight.clock_left < INFINITY;
    for (bool going = true; going && !chain->rejected;) {
        double time;
        bool is_wall;
        BL_TRY(look_ahead(batch, chain, weighing, &time, &is_wall, error));
        going = bl_flight_meets(&chain->flight, limit, &time, chain->at.weight);
        move(batch->tables, chain, time);
        if (going) {
            reflect(batch, chain, is_wall);
        }
    }
    return BILLIARD_OK;
}

static double reflection_work(const bl_walk_tables *tables)
{
    const bl_walls *walls = &tables->walls;
    if (walls->gram.values == NULL) {
        return bl_search_work(walls->rows) + bl_product_work(&walls->columns);
    }
    return bl_gram_reflection_work(walls->rows);
}

/* Sets each chain's `work` to the normals combined with its impulses, or else with its moments. */
static void combine_normals(const bl_rounded_batch *batch, const bl_active_chains *active,
                            bool impulses)
{
    const bl_matrix *normals = &batch->tables->walls.normals;
    bl_active_chains crowded = {0};
    for (size_t i = 0; i < active->count; i++) {
        bl_chain_state *chain = active->chains[i];
        const bl_flight *flight = &chain->flight;
        if (normals->columns >= 32 && 4 * flight->collisions < normals->rows) {
            bl_combine_few(normals, impulses ? flight->impulse : flight->moment, chain->work);
        } else {
            crowded.chains[crowded.count++] = chain;
        }
    }
    if (impulses) {
        BL_ACTIVE_COMBINE(batch, &crowded, normals, flight.impulse, work);
    } else {
        BL_ACTIVE_COMBINE(batch, &crowded, normals, flight.moment, work);
    }
}

/* The kernel follows only slacks and speeds; the points are rebuilt from the impulses. */
static void fly_among_walls(const bl_rounded_batch *batch, const bl_active_chains *active,
                            bool goes_on, size_t limit)
{
    const bl_walk_tables *tables = batch->tables;
    const bl_walls *walls = &tables->walls;
    bl_flight *flights[BL_BATCH_WIDTH];
    for (size_t i = 0; i < active->count; i++) {
        flights[i] = &active->chains[i]->flight;
        memset(flights[i]->impulse, 0, walls->rows * sizeof(double));
        memset(flights[i]->moment, 0, walls->rows * sizeof(double));
    }
    tables->kernels->fly(walls, limit, active->count, flights);
    for (size_t i = 0; i < active->count; i++) {
        bl_along(walls->rows, flights[i]->moment, -flights[i]->time, flights[i]->impulse,
                 flights[i]->moment);
    }
    combine_normals(batch, active, false);
    for (size_t i = 0; i < active->count; i++) {
        bl_chain_state *chain = active->chains[i];
        bl_along(tables->dimension, chain->work, -flights[i]->time, chain->velocity, chain->work);
        bl_along(tables->dimension, chain->at.point, -1, chain->work, chain->at.point);
        chain->tally.work += (double)(flights[i]->collisions + 3) * reflection_work(tables);
        if (flights[i]->clock_left <= 0) {
            stand_on_wall(tables, chain);
        }
    }
    if (goes_on) {
        combine_normals(batch, active, true);
        for (size_t i = 0; i < active->count; i++) {
            bl_chain_state *chain = active->chains[i];
            bl_along(tables->dimension, chain->velocity, 1, chain->work, chain->velocity);
        }
    }
}

static void fly_screened(const bl_rounded_batch *batch, const bl_active_chains *active,
                         size_t limit)
{
    const bl_walk_tables *tables = batch->tables;
    bl_flight *flights[BL_BATCH_WIDTH];
    for (size_t i = 0; i < active->count; i++) {
        flights[i] = &active->chains[i]->flight;
        flights[i]->point = active->chains[i]->at.point;
        flights[i]->velocity = active->chains[i]->velocity;
    }
    tables->kernels->fly_screened(&tables->walls, limit, active->count, flights);
    for (size_t i = 0; i < active->count; i++) {
        bl_chain_state *chain = active->chains[i];
        chain->tally.work += (double)(flights[i]->collisions + 3) *
                             bl_screened_reflection_work(tables->walls.rows, tables->dimension);
        if (flights[i]->clock_left <= 0) {
            stand_on_wall(tables, chain);
        }
    }
}

billiard_status bl_active_fly(const bl_rounded_batch *batch, const bl_active_chains *active,
                              bool goes_on, size_t limit, billiard_error *error)
{
    const bl_walk_tables *tables = batch->tables;
    for (size_t i = 0; i < active->count; i++) {
        bl_chain_state *chain = active->chains[i];
        bl_flight *flight = &chain->flight;
        flight->time = flight->clock = 0;
        flight->collisions = 0;
        if (tables->curved != NULL) {
            BL_TRY(fly_by_oracles(batch, chain, limit, error));
        } else if (tables->walls.rows == 0) {
            move(tables, chain, flight->left);
            flight->left = 0;
        }
    }
    if (tables->walls.screen.gram != NULL) {
        fly_screened(batch, active, limit);
    } else if (tables->curved == NULL && tables->walls.rows > 0) {
        fly_among_walls(batch, active, goes_on, limit);
    }
    double collisions = 0;
    for (size_t i = 0; i < active->count; i++) {
        bl_chain_state *chain = active->chains[i];
        chain->rejected = chain->rejected || !bl_flight_is_over(&chain->flight);
        chain->tally.collisions += (double)chain->flight.collisions;
        chain->tally.clock += chain->flight.clock;
        chain->tally.time += chain->flight.time;
        collisions += (double)chain->flight.collisions;
    }
    return bl_pulse_beat(batch->pulse, collisions * reflection_work(tables), error);
}

void bl_active_kick(const bl_rounded_batch *batch, const bl_active_chains *active, double time)
{
    const bl_target *target = batch->target;
    size_t dimension = batch->tables->dimension;
    bool curves = target->hessian.values != NULL;
    if (curves) {
        BL_ACTIVE_COMBINE(batch, active, &target->hessian, at.point, gradient);
    }
    for (size_t i = 0; i < active->count; i++) {
        bl_chain_state *chain = active->chains[i];
        bl_along(dimension, chain->velocity, -time * chain->pace, target->slope, chain->velocity);
        if (curves) {
            bl_along(dimension, chain->velocity, -time * chain->pace, chain->gradient,
                     chain->velocity);
        }
    }
}

void bl_batch_count_kinetic(bl_rounded_batch *batch, double sign)
{
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        chain->log_odds +=
            sign / 2 * bl_dot(batch->tables->dimension, chain->velocity, chain->velocity);
    }
}
