#include "walk/modes/probe.h"

#include <math.h>
#include <string.h>

/* The search keeps this share of each wall's distance away from it, as a pole of the density there
 * would draw it in. */
#define WALL_MARGIN 1e-11

/* About a millisecond, which leaves a margin for a callback that is far dearer than it counts. */
#define REPORT_WORK 4e6

bl_position *bl_positions_new(bl_pool *pool, size_t count, size_t dimension)
{
    bl_position *positions = BL_NEW(pool, bl_position, count);
    double *numbers = BL_NEW(pool, double, 2 * count * dimension);
    for (size_t i = 0; !pool->failed && i < count; i++) {
        positions[i].point = numbers + 2 * i * dimension;
        positions[i].normal = positions[i].point + dimension;
    }
    return positions;
}

void bl_position_copy(size_t dimension, const bl_position *from, bl_position *to)
{
    bl_position copy = *from;
    copy.point = memmove(to->point, from->point, dimension * sizeof(double));
    copy.normal = memmove(to->normal, from->normal, dimension * sizeof(double));
    *to = copy;
}

/* A ray from where the chain stands decides, since a test of membership forgives too much. */
static billiard_status step_inside(bl_probe probe, billiard_error *error)
{
    const bl_walk_tables *tables = probe.batch->tables;
    bl_chain_state *chain = probe.chain;
    bl_flight *flight = &chain->flight;
    bl_along(tables->dimension, chain->at.point, 1, chain->velocity, chain->at.point);
    double reach = probe.options != NULL ? 1 + WALL_MARGIN : 1;
    bl_along(tables->walls.rows, flight->slack, -reach, flight->speed, flight->slack);
    chain->rejected = !tables->kernels->within(&tables->walls, flight->slack, 0);
    chain->tally.work += bl_search_work(tables->walls.rows);
    if (chain->rejected || tables->curved == NULL) {
        return BILLIARD_OK;
    }
    bl_along(tables->dimension, chain->at.point, -1, chain->kept.point, chain->velocity);
    if (bl_dot(tables->dimension, chain->velocity, chain->velocity) == 0) {
        return BILLIARD_OK;
    }
    billiard_hit hit;
    double *trial = chain->at.point;
    chain->at.point = chain->kept.point;
    billiard_status status = bl_chain_cast(probe.batch, chain, chain->velocity, &hit, NULL, error);
    chain->at.point = trial;
    chain->rejected = status != BILLIARD_OK || hit.distance < 1;
    return status;
}

/* From the trial's point, whose slacks are fresh. */
static billiard_status go(bl_probe probe, double *time, billiard_error *error)
{
    bl_chain_state *chain = probe.chain;
    bool on_boundary = probe.batch->on_boundary;
    double square = bl_dot(bl_probe_dimension(probe), chain->velocity, chain->velocity);
    *time = 1;
    chain->at.energy = INFINITY;
    chain->rejected = !(square < BL_FAR) || (on_boundary && square == 0);
    if (!chain->rejected) {
        BL_TRY(on_boundary ? bl_chain_land(probe.batch, chain, time, error)
                           : step_inside(probe, error));
    }
    return chain->rejected ? BILLIARD_OK : bl_chain_find_energy(probe.batch, chain, error);
}

billiard_status bl_probe_try_aimed(bl_probe probe, double *time, billiard_error *error)
{
    const bl_walls *walls = &probe.batch->tables->walls;
    memset(probe.chain->at.point, 0, bl_probe_dimension(probe) * sizeof(double));
    memcpy(probe.chain->flight.slack, walls->upper, walls->rows * sizeof(double));
    return go(probe, time, error);
}

billiard_status bl_probe_try(bl_probe probe, const double *centre, double *time,
                             billiard_error *error)
{
    size_t dimension = bl_probe_dimension(probe);
    bl_active_chains alone = {1, {probe.chain}};
    bl_active_aim(probe.batch, &alone);
    if (centre == NULL || bl_dot(dimension, centre, centre) == 0) {
        return bl_probe_try_aimed(probe, time, error);
    }
    memcpy(probe.chain->at.point, centre, dimension * sizeof(double));
    bl_active_refresh(probe.batch, &alone);
    return go(probe, time, error);
}

billiard_status bl_probe_report(bl_probe probe, billiard_error *error)
{
    if (probe.chain->tally.work < *probe.reported + REPORT_WORK) {
        return BILLIARD_OK;
    }
    *probe.reported = probe.chain->tally.work;
    return bl_report(probe.options, BILLIARD_WARMING_UP, 0, error);
}

void bl_probe_gaussians(bl_probe probe, size_t count, double *values)
{
    probe.batch->tables->kernels->random(&probe.chain->own, true, 1, count, values, 0);
    probe.chain->tally.work += 40 + 7 * (double)count;
}
