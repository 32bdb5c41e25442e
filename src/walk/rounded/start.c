#include "walk/rounded/start.h"

#include "core/numbers.h"

#include <string.h>

/* A start is drawn in by this share, since from exactly a corner almost every ray leads out. */
#define INSET 1e-12

/* While the start is still outside, the share grows by this factor, up to a half. */
#define INSET_GROWTH 30

/* This many halvings bring any point to the origin, which is inside. */
#define MOST_INSETS 2200

/* A point nearer to the origin than this shows no direction. */
#define AT_ORIGIN 1e-30

static billiard_status land(bl_rounded_batch *batch, double *miss, billiard_error *error)
{
    bl_chain_state *chain = batch->chains;
    size_t dimension = batch->tables->dimension;
    bool at_origin = bl_length(dimension, chain->at.point) <= AT_ORIGIN;
    for (size_t j = 0; j < dimension; j++) {
        chain->velocity[j] = at_origin ? bl_test_entry(j) : chain->at.point[j];
    }
    double time;
    bl_active_aim(batch, &batch->all);
    BL_TRY(bl_chain_land_from_origin(batch, chain, &time, error));
    *miss = at_origin ? INFINITY : fabs(time - 1);
    return BILLIARD_OK;
}

static billiard_status draw_in(bl_rounded_batch *batch, billiard_error *error)
{
    const bl_walk_tables *tables = batch->tables;
    bl_chain_state *chain = batch->chains;
    double inset = INSET;
    chain->rejected = true;
    for (int tries = 0; chain->rejected && tries < MOST_INSETS; tries++) {
        bl_scale(tables->dimension, 1 - inset, chain->at.point);
        bl_active_refresh(batch, &batch->all);
        chain->rejected = !tables->kernels->within(&tables->walls, chain->flight.slack, 0);
        BL_TRY(bl_batch_reject_outside(batch, error));
        inset = fmin(INSET_GROWTH * inset, 0.5);
    }
    return BILLIARD_OK;
}

billiard_status bl_batch_start_at(bl_rounded_batch *batch, const double *point, double *work,
                                  double *miss, billiard_error *error)
{
    bl_chain_state *chain = batch->chains;
    batch->all.count = 1;
    chain->rejected = false;
    if (batch->tables->curved != NULL) {
        memset(chain->scratch, 0, batch->tables->curved->scratch_bytes);
    }
    bl_frame_coordinates(batch->target->frame, point, chain->at.point, work);
    *miss = 0;
    BL_TRY(batch->on_boundary ? land(batch, miss, error) : BILLIARD_OK);
    return draw_in(batch, error);
}
