#include "walk/rounded/chords.h"

#include "density/line.h"
#include "density/proper.h"

/* After this many, a slice has shrunk to within rounding of the present point. */
#define MOST_SHRINKS 200

/* On a chord with no end, a slice starts at least this many deviations wide. Its width has a heavy
 * tail, up to the second number of times that, so that chains can find a wider scale or tail. */
#define OPEN_SLICE 6
#define MOST_WIDENING 1e3

static billiard_status find_ends(const bl_rounded_batch *batch, bl_chain_state *chain,
                                 const double *speed, bl_line *chord, billiard_error *error)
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
    return BILLIARD_OK;
}

/* An exact draw from a truncated normal or exponential law, however far into its tail. From the
 * highest point of the density, an exponential law falling to either side is thinned by rejection,
 * at the rate of Robert (1995), which keeps at least 60%. */
static double draw_on_parabola(const bl_rounded_batch *batch, bl_chain_state *chain, bl_line chord)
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

static const double *speeds_along(const bl_rounded_batch *batch, const bl_chain_state *chain,
                                  size_t axis)
{
    return axis == BL_ALONG_VELOCITY ? chain->flight.speed
                                     : bl_row(&batch->tables->walls.columns, axis);
}

/* The Hessian times the velocity, which find_chord() leaves in `work` unless it is a row. */
static const double *bend_of(const bl_matrix *hessian, const bl_chain_state *chain, size_t axis)
{
    return axis != BL_ALONG_VELOCITY && !hessian->diagonal ? bl_row(hessian, axis) : chain->work;
}

/* Until step_along(), the velocity is the direction, also if that is an axis. */
static billiard_status find_chord(const bl_rounded_batch *batch, bl_chain_state *chain, size_t axis,
                                  bl_line *chord, billiard_error *error)
{
    const bl_target *target = batch->target;
    size_t dimension = batch->tables->dimension;
    *chord = (bl_line){0};
    if (axis != BL_ALONG_VELOCITY) {
        chain->velocity[axis] = 1;
    }
    BL_TRY(find_ends(batch, chain, speeds_along(batch, chain, axis), chord, error));
    if (target->slope != NULL) {
        chord->slope = bl_dot(dimension, chain->gradient, chain->velocity);
    }
    if (target->hessian.values != NULL) {
        const double *bend = bend_of(&target->hessian, chain, axis);
        if (bend == chain->work) {
            bl_combine(&target->hessian, chain->velocity, chain->work);
            chain->tally.work += BL_ALONE * bl_product_work(&target->hessian);
        }
        chord->curvature = fmax(0, bl_dot(dimension, bend, chain->velocity));
    }
    return BILLIARD_OK;
}

static void step_along(const bl_rounded_batch *batch, bl_chain_state *chain, size_t axis,
                       double time)
{
    const bl_walk_tables *tables = batch->tables;
    const bl_matrix *hessian = &batch->target->hessian;
    if (axis == BL_ALONG_VELOCITY) {
        bl_along(tables->dimension, chain->at.point, time, chain->velocity, chain->at.point);
    } else {
        chain->velocity[axis] = 0;
        chain->at.point[axis] += time;
    }
    if (hessian->values != NULL) {
        bl_along(tables->dimension, chain->gradient, time, bend_of(hessian, chain, axis),
                 chain->gradient);
    }
    tables->kernels->along(tables->walls.rows, chain->flight.slack, -time,
                           speeds_along(batch, chain, axis), chain->flight.slack);
}

/* A log-concave density that does not fall along one endless chord has no finite integral. */
static billiard_status check_falls(const bl_rounded_batch *batch, const bl_chain_state *chain,
                                   const bl_line *chord, billiard_error *error)
{
    bool ahead = isinf(chord->high) && chord->slope <= 0;
    if (chord->curvature > 0 || !(ahead || (isinf(chord->low) && chord->slope >= 0))) {
        return BILLIARD_OK;
    }
    if (batch->user_points == NULL) {
        return BL_FAIL(error, BILLIARD_ERROR_UNBOUNDED,
                       "the body is unbounded: a chord never ends");
    }
    const bl_matrix *axes = &batch->target->frame->axes;
    bl_combine(axes, chain->velocity, batch->user_points);
    bl_scale(axes->columns, ahead ? 1 : -1, batch->user_points);
    return bl_refuse_improper(batch->target->body, batch->user_points, error);
}

billiard_status bl_move_on_chord(const bl_rounded_batch *batch, bl_chain_state *chain, size_t axis,
                                 double uniform, double *time, billiard_error *error)
{
    bl_line chord;
    *time = 0;
    billiard_status status = find_chord(batch, chain, axis, &chord, error);
    status = status == BILLIARD_OK ? check_falls(batch, chain, &chord, error) : status;
    if (status == BILLIARD_OK && batch->target->slope == NULL) {
        *time = chord.low + uniform * (chord.high - chord.low);
    } else if (status == BILLIARD_OK) {
        *time = draw_on_parabola(batch, chain, chord);
        chain->tally.work += BL_TRUNCATED_DRAW_WORK;
    }
    step_along(batch, chain, axis, *time);
    return status;
}

/* Cuts a chord down to a slice under the quadratic factors and, if it has no end, to a window that
 * lies at random about the point. */
static void open_slice(const bl_rounded_batch *batch, bl_chain_state *chain, bl_line *chord)
{
    if (batch->target->slope != NULL) {
        bl_slice_line(chord, -log(bl_chain_uniform(batch, chain)));
    }
    if (isinf(chord->high - chord->low)) {
        double width = OPEN_SLICE / fmax(bl_chain_uniform(batch, chain), 1 / MOST_WIDENING) /
                       bl_length(batch->tables->dimension, chain->velocity);
        double behind = width * bl_chain_uniform(batch, chain);
        chord->low = fmax(chord->low, -behind);
        chord->high = fmin(chord->high, width - behind);
    }
}

/* Neal's (2003) slice sampler. The chains shrink their slices in step, so that each call of the
 * density serves all that are not yet done. */
billiard_status bl_slice_chords(const bl_rounded_batch *batch, size_t axis, billiard_error *error)
{
    bl_active_chains searching = batch->all;
    bl_line chords[BL_BATCH_WIDTH];
    double levels[BL_BATCH_WIDTH];
    for (size_t i = 0; i < searching.count; i++) {
        bl_chain_state *chain = searching.chains[i];
        BL_TRY(find_chord(batch, chain, axis, &chords[i], error));
        open_slice(batch, chain, &chords[i]);
        levels[i] = chain->at.callback_energy - log(bl_chain_uniform(batch, chain));
    }
    for (int shrinks = 0; searching.count > 0; shrinks++) {
        double times[BL_BATCH_WIDTH];
        double energies[BL_BATCH_WIDTH];
        for (size_t i = 0; i < searching.count; i++) {
            double share = bl_chain_uniform(batch, searching.chains[i]);
            times[i] = chords[i].low + share * (chords[i].high - chords[i].low);
        }
        BL_TRY(bl_active_call(batch, &searching, times, false, energies, error));
        size_t left = 0;
        for (size_t i = 0; i < searching.count; i++) {
            bl_chain_state *chain = searching.chains[i];
            bool found = energies[i] <= levels[i];
            if (found || shrinks == MOST_SHRINKS) {
                chain->at.callback_energy = found ? energies[i] : chain->at.callback_energy;
                step_along(batch, chain, axis, found ? times[i] : 0);
            } else {
                *(times[i] < 0 ? &chords[i].low : &chords[i].high) = times[i];
                chords[left] = chords[i];
                levels[left] = levels[i];
                searching.chains[left++] = chain;
            }
        }
        searching.count = left;
    }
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
