#include "walk/rounded/chords.h"

#include <math.h>

/* After this many, a slice has shrunk to within rounding of the present point. */
#define MOST_SHRINKS 200

/* The points `low <= t <= high`, with the energy `curvature t^2 / 2 + slope t`. */
typedef struct line {
    double low, high, slope, curvature;
} line;

static billiard_status find_ends(const bl_rounded_batch *batch, bl_chain_state *chain,
                                 const double *speed, line *chord, billiard_error *error)
{
    const bl_walk_tables *tables = batch->tables;
    double behind;
    tables->kernels->chord(&tables->walls, chain->flight.slack, speed, &chord->high, &behind);
    chain->tally.work += bl_chord_work(tables->walls.rows);
    if (tables->curved != NULL) {
        billiard_hit ahead;
        billiard_hit back;
        bl_along(tables->dimension, chain->velocity, -2, chain->velocity, chain->work);
        BL_TRY(bl_chain_cast(batch, chain, chain->velocity, &ahead, NULL, error));
        BL_TRY(bl_chain_cast(batch, chain, chain->work, &back, NULL, error));
        chord->high = fmin(chord->high, ahead.distance);
        behind = fmin(behind, back.distance);
    }
    chord->low = -behind;
    if (isinf(chord->high + behind) && batch->target->hessian.values == NULL) {
        return BL_FAIL(error, BILLIARD_ERROR_UNBOUNDED,
                       "the body is unbounded: a chord never ends");
    }
    return BILLIARD_OK;
}

/* An exact draw from a truncated normal or exponential law, however far into its tail. From the
 * highest point of the density, an exponential law falling to either side is thinned by rejection,
 * at the rate of Robert (1995), which keeps at least 60%. */
static double draw_on_parabola(const bl_rounded_batch *batch, bl_chain_state *chain, line chord)
{
    double peak =
        chord.curvature > 0 ? -chord.slope / chord.curvature : copysign(INFINITY, -chord.slope);
    double top = fmin(fmax(peak, chord.low), chord.high);
    double fall = top == peak ? 0 : fabs(chord.slope + chord.curvature * top);
    double rate = (fall + hypot(fall, 2 * sqrt(chord.curvature))) / 2;
    if (!(rate * (chord.high - chord.low) > 1e-100)) {
        return chord.low + bl_chain_uniform(batch, chain) * (chord.high - chord.low);
    }
    double below = -expm1(-rate * (top - chord.low));
    double above = -expm1(-rate * (chord.high - top));
    for (;;) {
        double mass = bl_chain_uniform(batch, chain) * (below + above) - below;
        double distance = -log1p(-fabs(mass)) / rate;
        double miss = distance - 1 / rate;
        /* Negated, so that an overflow from damaged saved data cannot make this loop for ever. */
        if (chord.curvature == 0 ||
            !(-2 * log(bl_chain_uniform(batch, chain)) < chord.curvature * miss * miss)) {
            return fmin(fmax(top + copysign(distance, mass), chord.low), chord.high);
        }
    }
}

/* Cuts the chord down to a random slice under the built-in factors. */
static void slice_parabola(double depth, line *chord)
{
    double root = sqrt(chord->slope * chord->slope + 2 * chord->curvature * depth);
    double uphill = 2 * depth / (root + fabs(chord->slope));
    double downhill =
        chord->curvature > 0 ? (root + fabs(chord->slope)) / chord->curvature : INFINITY;
    chord->low = fmax(chord->low, chord->slope > 0 ? -downhill : -uphill);
    chord->high = fmin(chord->high, chord->slope > 0 ? uphill : downhill);
}

/* Neal's (2003) slice sampler, shrinking from the whole chord. */
static billiard_status draw_by_slices(const bl_rounded_batch *batch, bl_chain_state *chain,
                                      line chord, double *time, billiard_error *error)
{
    const bl_target *target = batch->target;
    if (target->slope != NULL) {
        slice_parabola(-log(bl_chain_uniform(batch, chain)), &chord);
    }
    double level = chain->at.callback_energy - log(bl_chain_uniform(batch, chain));
    for (int shrinks = 0; shrinks < MOST_SHRINKS; shrinks++) {
        double energy;
        *time = chord.low + bl_chain_uniform(batch, chain) * (chord.high - chord.low);
        bl_along(batch->tables->dimension, chain->at.point, *time, chain->velocity, chain->work);
        BL_TRY(bl_target_call(target, chain->work, batch->user_point, &energy, error));
        chain->tally.work += BL_DENSITY_WORK + BL_ALONE * bl_product_work(&target->frame->axes);
        if (energy <= level) {
            chain->at.callback_energy = energy;
            return BILLIARD_OK;
        }
        *(*time < 0 ? &chord.low : &chord.high) = *time;
    }
    *time = 0;
    return BILLIARD_OK;
}

/* The Hessian times the velocity; `work` if it has to be computed. */
static const double *bend_of(const bl_matrix *hessian, bl_chain_state *chain, size_t axis)
{
    if (axis != BL_ALONG_VELOCITY && !hessian->diagonal) {
        return bl_row(hessian, axis);
    }
    bl_combine(hessian, chain->velocity, chain->work);
    chain->tally.work += BL_ALONE * bl_product_work(hessian);
    return chain->work;
}

static billiard_status draw_from_density(const bl_rounded_batch *batch, bl_chain_state *chain,
                                         size_t axis, line chord, double *time,
                                         billiard_error *error)
{
    const bl_target *target = batch->target;
    size_t dimension = batch->tables->dimension;
    const double *bend = NULL;
    if (target->slope != NULL) {
        chord.slope = bl_dot(dimension, chain->gradient, chain->velocity);
    }
    if (target->hessian.values != NULL) {
        bend = bend_of(&target->hessian, chain, axis);
        chord.curvature = fmax(0, bl_dot(dimension, bend, chain->velocity));
    }
    if (!bl_target_has_general(target)) {
        *time = draw_on_parabola(batch, chain, chord);
        chain->tally.work += BL_TRUNCATED_DRAW_WORK;
    } else {
        BL_TRY(draw_by_slices(batch, chain, chord, time, error));
        bend = bend != NULL ? bend_of(&target->hessian, chain, axis) : NULL;
    }
    if (bend != NULL) {
        bl_along(dimension, chain->gradient, *time, bend, chain->gradient);
    }
    return BILLIARD_OK;
}

static billiard_status choose_time(const bl_rounded_batch *batch, bl_chain_state *chain,
                                   size_t axis, const double *speed, double uniform, double *time,
                                   billiard_error *error)
{
    line chord = {0};
    BL_TRY(find_ends(batch, chain, speed, &chord, error));
    if (!bl_target_is_uniform(batch->target)) {
        return draw_from_density(batch, chain, axis, chord, time, error);
    }
    *time = chord.low + uniform * (chord.high - chord.low);
    return BILLIARD_OK;
}

billiard_status bl_move_on_chord(const bl_rounded_batch *batch, bl_chain_state *chain, size_t axis,
                                 double uniform, double *time, billiard_error *error)
{
    const bl_walk_tables *tables = batch->tables;
    const double *speed = chain->flight.speed;
    if (axis == BL_ALONG_VELOCITY) {
        BL_TRY(choose_time(batch, chain, axis, speed, uniform, time, error));
        bl_along(tables->dimension, chain->at.point, *time, chain->velocity, chain->at.point);
    } else {
        speed = bl_row(&tables->walls.columns, axis);
        chain->velocity[axis] = 1;
        billiard_status status = choose_time(batch, chain, axis, speed, uniform, time, error);
        chain->velocity[axis] = 0;
        BL_TRY(status);
        chain->at.point[axis] += *time;
    }
    tables->kernels->along(tables->walls.rows, chain->flight.slack, -*time, speed,
                           chain->flight.slack);
    return BILLIARD_OK;
}

void bl_batch_find_gradients(bl_rounded_batch *batch)
{
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        bl_target_gradient(batch->target, batch->tables->dimension, chain->at.point,
                           chain->gradient);
    }
}
