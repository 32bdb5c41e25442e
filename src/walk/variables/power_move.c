#include "walk/variables/power_move.h"

#include "core/numbers.h"
#include "density/general.h"
#include "walk/costs.h"

#include <string.h>

/* A slice starts this wide over the least parameter, by which the logarithm of the density falls in
 * each unit of the chord's measure. */
#define SLICE_WIDTH 12

/* A chord with no end and no curvature has no known scale, so its slice takes one at random from
 * this many factors of e about 1. */
#define FREE_SCALES 30

/* After this many, a slice has shrunk to within rounding of the present point. */
#define MOST_SHRINKS 200

#define SPARE_UNIFORMS 32

typedef struct mover {
    const bl_power_walk *walk;
    bl_variables_batch *batch;
    bl_tally *tally;
    double *x;
    double callback_energy;
    bl_stream stream;
    double spare[SPARE_UNIFORMS];
    size_t spares;

    /* The present edge, with its chord from `ends[0] <= 0` to `ends[1] >= 0`. */
    size_t count;
    const size_t *variables;
    const double *direction;
    double ends[2];
    double slope, curvature;   /* Of the quadratic factors along it. */
    double *kept, *at_ends[2]; /* Its variables at the present point and at the ends. */
} mover;

static double uniform(mover *chain)
{
    if (chain->spares == 0) {
        chain->spares = SPARE_UNIFORMS;
        bl_kernel_variant(0)->random(&chain->stream, false, 1, SPARE_UNIFORMS, chain->spare, 0);
    }
    return chain->spare[--chain->spares];
}

/* A side gives way by its own rounding error. Otherwise a variable that has been rounded to its
 * bound of 1 would keep another from falling from 1e-20 to 1e-30. */
static void limit_chord(mover *chain, double lower, double value, double upper, double speed)
{
    double down = ((value > lower ? lower - value : 0) - BL_ROUNDING * fabs(lower)) / speed;
    double up = ((value < upper ? upper - value : 0) + BL_ROUNDING * fabs(upper)) / speed;
    double back = speed > 0 ? down : up;
    double ahead = speed > 0 ? up : down;
    chain->ends[0] = back > chain->ends[0] ? back : chain->ends[0];
    chain->ends[1] = ahead < chain->ends[1] ? ahead : chain->ends[1];
}

static void find_chord(mover *chain, size_t edge)
{
    const bl_variables_transition *common = &chain->walk->common;
    const bl_sparse *speeds = &chain->walk->speeds;
    chain->ends[0] = -INFINITY;
    chain->ends[1] = INFINITY;
    for (size_t k = 0; k < chain->count; k++) {
        size_t j = chain->variables[k];
        chain->kept[k] = chain->x[j];
        limit_chord(chain, common->lower[j], chain->x[j], common->upper[j], chain->direction[k]);
    }
    for (size_t k = speeds->starts[edge]; k < speeds->starts[edge + 1]; k++) {
        size_t i = speeds->indices[k];
        if (speeds->values[k] != 0) {
            limit_chord(chain, common->row_lower[i], bl_sparse_dot(&common->rows, i, chain->x),
                        common->row_upper[i], speeds->values[k]);
            chain->tally->work += (double)(common->rows.starts[i + 1] - common->rows.starts[i]);
        }
    }
    for (size_t side = 0; side < 2; side++) {
        for (size_t k = 0; k < chain->count; k++) {
            double value = chain->kept[k] + chain->ends[side] * chain->direction[k];
            bool vanishes = fabs(value) <= BL_ROUNDING * fabs(chain->kept[k]);
            chain->at_ends[side][k] = vanishes ? 0 : value;
        }
    }
}

/* The scratch after the chord's holds the direction as a whole vector, and zeros between moves. */
static void find_parabola(mover *chain)
{
    const bl_power_walk *walk = chain->walk;
    const bl_sparse *hessian = &walk->hessian;
    const double *inner = walk->common.body->info.interior_point;
    double *whole = chain->kept + 3 * hessian->rows;
    chain->slope = chain->curvature = 0;
    for (size_t k = 0; k < chain->count; k++) {
        whole[chain->variables[k]] = chain->direction[k];
    }
    for (size_t k = 0; k < chain->count; k++) {
        size_t j = chain->variables[k];
        chain->slope += chain->direction[k] * walk->gradient[j];
        for (size_t e = hessian->starts[j]; e < hessian->starts[j + 1]; e++) {
            size_t other = hessian->indices[e];
            double weight = chain->direction[k] * hessian->values[e];
            chain->slope += weight * (chain->x[other] - inner[other]);
            chain->curvature += weight * whole[other];
        }
        chain->tally->work += 2 * (double)(hessian->starts[j + 1] - hessian->starts[j]);
    }
    for (size_t k = 0; k < chain->count; k++) {
        whole[chain->variables[k]] = 0;
    }
}

/* Goes to the place s of the chord's measure, and returns the energy there of the built-in factors
 * and of the measure itself. With two ends, s is the logarithm of the ratio of the distances from
 * them; with one, that of the distance; and with none, the step. */
static double go_to(mover *chain, double s)
{
    const bl_variables_transition *common = &chain->walk->common;
    double length = chain->ends[1] - chain->ends[0];
    size_t side = isinf(chain->ends[0]) || (isfinite(length) && s > 0);
    bool has_end = isfinite(chain->ends[side]);
    double step = s;
    double energy = 0;
    if (has_end) {
        double odds = exp(isfinite(length) ? -fabs(s) : s);
        step = (side == 0 ? odds : -odds) * (isfinite(length) ? length / (1 + odds) : 1);
        energy = isfinite(length) ? fabs(s) + 2 * log(1 + odds) : -s;
    }
    const double *from = has_end ? chain->at_ends[side] : chain->kept;
    for (size_t k = 0; k < chain->count; k++) {
        size_t j = chain->variables[k];
        double power = common->density->powers[j];
        chain->x[j] = from[k] + step * chain->direction[k];
        if (power != 0) {
            energy += chain->x[j] >= DBL_MIN ? -power * log(chain->x[j]) : INFINITY;
        }
    }
    step += has_end ? chain->ends[side] : 0;
    chain->tally->work += BL_LOGARITHM_WORK * (double)(chain->count + 3);
    return energy + step * (chain->slope + chain->curvature * step / 2);
}

/* The callback's energy at the point. A body that is no polytope is asked whether it holds it. */
static billiard_status ask(mover *chain, bool *inside, double *energy, billiard_error *error)
{
    const bl_variables_transition *common = &chain->walk->common;
    const bl_shape *shape = common->body->shape;
    *inside = true;
    if (common->body->polytope == NULL) {
        memset(chain->batch->shape_scratch, 0, shape->scratch_bytes);
        BL_TRY(
            shape->oracles->contains(shape, chain->x, inside, chain->batch->shape_scratch, error));
        chain->tally->work += shape->cost;
    }
    *energy = *inside ? 0 : INFINITY;
    if (!*inside || !bl_density_has_callback(&chain->walk->callback)) {
        return BILLIARD_OK;
    }
    double *x = chain->batch->work;
    chain->tally->work += bl_callback_work(common->rows.columns);
    bl_clamp_point(common, chain->x, x);
    return bl_general_energies(&chain->walk->callback, 1, x, energy, NULL, error);
}

/* Returns the present point's place in the chord's measure, and sets the width of a slice. */
static double locate(mover *chain, double *width)
{
    double behind = fmax(-chain->ends[0], DBL_MIN);
    double ahead = fmax(chain->ends[1], DBL_MIN);
    *width = SLICE_WIDTH / chain->walk->least_parameter;
    if (isfinite(behind) || isfinite(ahead)) {
        return isfinite(behind + ahead) ? log(behind) - log(ahead) : log(fmin(behind, ahead));
    }
    *width = chain->curvature > 0 ? SLICE_WIDTH / sqrt(chain->curvature)
                                  : exp(FREE_SCALES * (uniform(chain) - 0.5));
    return 0;
}

/* Neal's (2003) slice sampler, shrinking from an interval that is placed at random. */
static billiard_status move(mover *chain, billiard_error *error)
{
    double width;
    double present = locate(chain, &width);
    double level = go_to(chain, present) - log(uniform(chain));
    double callback_level = chain->callback_energy;
    if (bl_density_has_callback(&chain->walk->callback)) {
        callback_level -= log(uniform(chain));
    }
    double low = present - width * uniform(chain);
    double high = low + width;
    for (int shrinks = 0; shrinks < MOST_SHRINKS; shrinks++) {
        double s = low + uniform(chain) * (high - low);
        if (go_to(chain, s) <= level) {
            bool inside;
            double energy;
            BL_TRY(ask(chain, &inside, &energy, error));
            /* From where the density is zero any energy passes, but no point outside may. */
            if (inside && energy <= callback_level) {
                chain->callback_energy = energy;
                return BILLIARD_OK;
            }
        }
        *(s < present ? &low : &high) = s;
    }
    for (size_t k = 0; k < chain->count; k++) {
        chain->x[chain->variables[k]] = chain->kept[k];
    }
    return BILLIARD_OK;
}

billiard_status bl_power_moves(bl_variables_batch *batch, size_t chain, bl_stream stream,
                               size_t moves, billiard_error *error)
{
    const bl_power_walk *walk = (const bl_power_walk *)batch->transition;
    const bl_sparse *edges = &walk->edges;
    size_t n = edges->columns;
    mover self = {.walk = walk,
                  .batch = batch,
                  .tally = &batch->tallies[chain],
                  .x = bl_row(&batch->states, chain),
                  .stream = stream,
                  .kept = batch->scratch,
                  .at_ends = {batch->scratch + n, batch->scratch + 2 * n}};
    self.stream.first_chain += (uint32_t)chain;
    bool inside;
    BL_TRY(ask(&self, &inside, &self.callback_energy, error));
    for (size_t done = 0; done < moves; done++) {
        double work = self.tally->work;
        size_t edge = (size_t)(uniform(&self) * (double)edges->rows);
        self.count = edges->starts[edge + 1] - edges->starts[edge];
        self.variables = edges->indices + edges->starts[edge];
        self.direction = edges->values + edges->starts[edge];
        find_chord(&self, edge);
        find_parabola(&self);
        BL_TRY(self.ends[0] < self.ends[1] ? move(&self, error) : BILLIARD_OK);
        BL_TRY(bl_pulse_beat(batch->pulse, self.tally->work - work, error));
    }
    return BILLIARD_OK;
}
