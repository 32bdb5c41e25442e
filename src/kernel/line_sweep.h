/* Kernels that move chains along sparse lines, with one chain in each lane. */
#ifndef BL_KERNEL_LINE_SWEEP_H
#define BL_KERNEL_LINE_SWEEP_H

#include "kernel/slice.h"

#define LANE_GROUPS (BL_BATCH_WIDTH / LANES)

/* The slices of a step take their random numbers at multiples of this in the stream, plus the
 * step's number. No draw has as many steps. */
#define SLICE_POSITION (1ULL << 32)

/* A slice under powers shrinks at most this often, to about 1e-20 of its chord. */
#define MOST_SHRINKINGS 100

/* Lines come in no order that the processor can foresee. So where they outgrow the second-level
 * cache, their crossings are fetched some turns early, and the values of the first few half as
 * early. */
#define MANY_LINES 2048
#define TURNS_AHEAD 8
#define CACHE_LINE 64

typedef struct line_chords {
    vec low[LANE_GROUPS], high[LANE_GROUPS];
} line_chords;

INLINE void open_chords(line_chords *ends)
{
    UNROLLED
    for (size_t g = 0; g < LANE_GROUPS; g++) {
        ends->low[g] = splat(-BL_FAR);
        ends->high[g] = splat(BL_FAR);
    }
}

INLINE vec reach(const bl_crossing *crossing, double side, const double *values, size_t g)
{
    vec value = load(values + crossing->column * BL_BATCH_WIDTH + g * LANES);
    return madd(-value, splat(crossing->reciprocal), splat(side));
}

INLINE void slice_chords(const bl_sparse_lines *table, const bl_sparse_line *line,
                         const bl_stream *stream, uint64_t position, const double *values,
                         line_chords *ends)
{
    UNROLLED
    for (size_t g = 0; g < LANE_GROUPS; g++) {
        vec slope = splat(line->slope);
        for (size_t p = line[0].first_pull; p < line[1].first_pull; p++) {
            vec value = load(values + table->pulls[p].column * BL_BATCH_WIDTH + g * LANES);
            slope = madd(splat(table->pulls[p].strength), value, slope);
        }
        vec uniform;
        vec unused;
        philox(stream, g * LANES, SLICE_POSITION + position, &uniform, &unused);
        slice_parabola(slope, splat(line->curvature), uniform, &ends->low[g], &ends->high[g]);
    }
}

INLINE vec step_in_chord(vec low, vec high, double shift, vec uniform)
{
    vec step = madd(madd(uniform, splat(2 * shift), splat(-shift)), high - low, low + high);
    return most(least(step, high + high - step), low + low - step);
}

/* Twice the energy of a line's powers, after a step. */
INLINE vec power_energy(const bl_sparse_lines *table, const bl_sparse_line *line,
                        const double *values, vec step)
{
    vec energy = splat(0);
    for (size_t p = line[0].first_power; p < line[1].first_power; p++) {
        const bl_power *power = &table->powers[p];
        vec value = load(values + power->column * BL_BATCH_WIDTH);
        vec x = madd(step, splat(power->rate), madd(value, splat(power->sign), splat(power->base)));
        energy =
            madd(minus_twice_log(most(x, splat(power->floor))), splat(power->exponent), energy);
    }
    return energy;
}

/* Neal's slice sampling by shrinkage. A lane that has its step keeps it while the others go on. */
static vec step_under_powers(const bl_sparse_lines *table, const bl_sparse_line *line,
                             const bl_stream *stream, size_t chain, uint64_t position,
                             const double *values, vec low, vec high)
{
    vec uniform;
    vec depth;
    philox(stream, chain, 2 * SLICE_POSITION + position, &uniform, &depth);
    vec level = power_energy(table, line, values + chain, splat(0)) + minus_twice_log(depth);
    for (uint64_t i = 0; i < MOST_SHRINKINGS; i++) {
        vec step = madd(uniform, high - low, low);
        mask inside = less(power_energy(table, line, values + chain, step), level);
        mask behind = less(step, splat(0));
        low = choose(inside, step, choose(behind, step, low));
        high = choose(inside, step, choose(behind, high, step));
        if (lane_most(high - low) == 0) {
            break;
        }
        philox(stream, chain, (3 + i) * SLICE_POSITION + position, &uniform, &depth);
    }
    return choose(less(low, high), splat(0), low);
}

INLINE void narrow_chords(const bl_sparse_lines *table, const bl_sparse_line *line,
                          const double *values, line_chords *ends)
{
    const bl_crossing *end = table->crossings + line[1].first_crossing;
    for (const bl_crossing *at = table->crossings + line[0].first_crossing; at < end; at++) {
        UNROLLED
        for (size_t g = 0; g < LANE_GROUPS; g++) {
            ends->low[g] = most(ends->low[g], reach(at, at->back, values, g));
            ends->high[g] = least(ends->high[g], reach(at, at->ahead, values, g));
        }
    }
    /* Rounding may leave a chain just outside its chord, which is then stretched to hold it. */
    UNROLLED
    for (size_t g = 0; g < LANE_GROUPS; g++) {
        ends->low[g] = least(ends->low[g], splat(0));
        ends->high[g] = most(ends->high[g], splat(0));
    }
}

INLINE void take_steps(const bl_sparse_lines *table, const bl_sparse_line *line, const vec *steps,
                       double *coordinates, double *values)
{
    UNROLLED
    for (size_t g = 0; g < LANE_GROUPS; g++) {
        store(coordinates + g * LANES, load(coordinates + g * LANES) + steps[g]);
    }
    const bl_crossing *end = table->crossings + line[1].first_crossing;
    for (const bl_crossing *at = table->crossings + line[0].first_crossing; at < end; at++) {
        double *value = values + at->column * BL_BATCH_WIDTH;
        vec rate = splat(at->rate);
        UNROLLED
        for (size_t g = 0; g < LANE_GROUPS; g++) {
            store(value + g * LANES, madd(steps[g], rate, load(value + g * LANES)));
        }
    }
}

INLINE void step_on_line(const bl_sparse_lines *table, size_t k, const bl_stream *stream,
                         uint64_t position, const vec *uniforms, double *coordinates,
                         double *values)
{
    const bl_sparse_line *line = &table->lines[k];
    line_chords ends;
    open_chords(&ends);
    if (line->slope != 0 || line->curvature != 0) {
        slice_chords(table, line, stream, position, values, &ends);
    }
    narrow_chords(table, line, values, &ends);
    vec steps[LANE_GROUPS];
    UNROLLED
    for (size_t g = 0; g < LANE_GROUPS; g++) {
        steps[g] = line[0].first_power == line[1].first_power
                       ? step_in_chord(ends.low[g], ends.high[g], line->shift,
                                       uniforms[g * 2 * BATCH_PAIRS])
                       : step_under_powers(table, line, stream, g * LANES, position, values,
                                           ends.low[g], ends.high[g]);
    }
    take_steps(table, line, steps, coordinates + k * BL_BATCH_WIDTH, values);
}

INLINE void fetch(const void *first, size_t bytes)
{
    UNROLLED
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE) {
        __builtin_prefetch((const char *)first + offset);
    }
}

INLINE void fetch_ahead(const bl_sparse_lines *table, const uint32_t *turns,
                        const double *coordinates, const double *values)
{
    const bl_sparse_line *soon = &table->lines[turns[TURNS_AHEAD / 2]];
    size_t later = turns[TURNS_AHEAD];
    fetch(table->crossings + table->lines[later].first_crossing,
          BL_SPARE_CROSSINGS * sizeof(bl_crossing));
    fetch(coordinates + later * BL_BATCH_WIDTH, BL_BATCH_WIDTH * sizeof(double));
    UNROLLED
    for (size_t i = 0; i < BL_SPARE_CROSSINGS; i++) {
        fetch(values + table->crossings[soon->first_crossing + i].column * BL_BATCH_WIDTH,
              BL_BATCH_WIDTH * sizeof(double));
    }
}

static void sweep_lines(const bl_sparse_lines *shared, bl_stream *stream, size_t first_turn,
                        size_t steps, bool backwards, double *coordinates, double *values)
{
    const bl_sparse_lines table = *shared;
    vec uniforms[LANE_GROUPS * 2 * BATCH_PAIRS];
    uint32_t turns[2 * BATCH_PAIRS + TURNS_AHEAD];
    for (size_t done = 0; done < steps; done += 2 * BATCH_PAIRS) {
        size_t now = steps - done < 2 * BATCH_PAIRS ? steps - done : 2 * BATCH_PAIRS;
        for (size_t g = 0; g < LANE_GROUPS; g++) {
            uniform_pairs(stream, g * LANES, stream->position + done / 2, (now + 1) / 2,
                          uniforms + g * 2 * BATCH_PAIRS);
        }
        for (size_t i = 0, turn = (first_turn + done) % table.turns; i < now + TURNS_AHEAD; i++) {
            turns[i] = table.order[backwards ? table.turns - 1 - turn : turn];
            __builtin_prefetch(&table.lines[turns[i]]);
            turn = turn + 1 < table.turns ? turn + 1 : 0;
        }
        for (size_t i = 0; i < now; i++) {
            if (table.count > MANY_LINES) {
                fetch_ahead(&table, turns + i, coordinates, values);
            }
            step_on_line(&table, turns[i], stream, 2 * stream->position + done + i, uniforms + i,
                         coordinates, values);
        }
    }
    stream->position += (steps + 1) / 2;
}

static void weigh_chords(const bl_sparse_lines *table, const double *values, const double *weights,
                         double least_length, double *sums)
{
    vec totals[LANE_GROUPS] = {0};
    for (size_t k = 0; k < table->count; k++) {
        line_chords ends;
        line_chords met = {0};
        open_chords(&ends);
        for (size_t c = table->lines[k].first_crossing; c < table->lines[k + 1].first_crossing;
             c++) {
            const bl_crossing *crossing = &table->crossings[c];
            vec weight = splat(weights[crossing->column]);
            UNROLLED
            for (size_t g = 0; g < LANE_GROUPS; g++) {
                vec low = reach(crossing, crossing->back, values, g);
                vec high = reach(crossing, crossing->ahead, values, g);
                met.low[g] = choose(less(ends.low[g], low), weight, met.low[g]);
                met.high[g] = choose(less(high, ends.high[g]), weight, met.high[g]);
                ends.low[g] = most(ends.low[g], low);
                ends.high[g] = least(ends.high[g], high);
            }
        }
        UNROLLED
        for (size_t g = 0; g < LANE_GROUPS; g++) {
            vec length = most(ends.high[g] - ends.low[g], splat(least_length));
            totals[g] += (met.low[g] + met.high[g]) / length;
            store(sums + k * BL_BATCH_WIDTH + g * LANES, totals[g]);
        }
    }
}

static void multiply_lanes(size_t rows, const size_t *starts, const size_t *indices,
                           const double *entries, const double *x, double *out)
{
    for (size_t row = 0; row < rows; row++) {
        vec sums[LANE_GROUPS] = {0};
        for (size_t i = starts[row]; i < starts[row + 1]; i++) {
            UNROLLED
            for (size_t g = 0; g < LANE_GROUPS; g++) {
                sums[g] = madd(splat(entries[i]), load(x + indices[i] * BL_BATCH_WIDTH + g * LANES),
                               sums[g]);
            }
        }
        UNROLLED
        for (size_t g = 0; g < LANE_GROUPS; g++) {
            store(out + row * BL_BATCH_WIDTH + g * LANES, sums[g]);
        }
    }
}

#endif
