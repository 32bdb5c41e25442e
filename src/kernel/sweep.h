/* The kernel of coordinate hit-and-run, with one chain in each lane. One pass over the rows of an
 * axis applies the step along the axis before and finds the new chord. */
#ifndef BL_KERNEL_SWEEP_H
#define BL_KERNEL_SWEEP_H

#include "kernel/random.h"

/* Vectors of chains that share the loads of a row's coefficients. */
#define GROUP 2
#define GROUP_CHAINS (GROUP * LANES)

/* Slacks are computed afresh this often, before rounding errors add up. */
#define SWEEPS_PER_REFRESH 256

typedef struct chords {
    vec low[GROUP], high[GROUP];
} chords;

typedef struct stride {
    bl_axes axes;
    vec *slack;
    vec step[GROUP]; /* Along the axis before. */
} stride;

INLINE vec update_slack(const stride *s, size_t entry, size_t g)
{
    vec *slack = s->slack + s->axes.row[entry] * (size_t)GROUP + g;
    *slack = madd(-s->step[g], splat(s->axes.previous[entry]), *slack);
    return *slack;
}

INLINE void update_slacks(const stride *s, size_t from, size_t to)
{
    for (size_t entry = from; entry < to; entry++) {
        UNROLLED
        for (size_t g = 0; g < GROUP; g++) {
            update_slack(s, entry, g);
        }
    }
}

INLINE void narrow(const stride *s, size_t entry, bool positive, bool two_sided, chords *ends)
{
    vec reciprocal = splat(s->axes.reciprocal[entry]);
    vec span = two_sided ? splat(s->axes.span[entry]) : reciprocal;
    vec previous = splat(s->axes.previous[entry]);
    vec *slacks = s->slack + s->axes.row[entry] * (size_t)GROUP;
    UNROLLED
    for (size_t g = 0; g < GROUP; g++) {
        vec slack = madd(-s->step[g], previous, slacks[g]);
        slacks[g] = slack;
        vec upper_side = slack * reciprocal;
        vec lower_side = madd(slack, reciprocal, -span);
        if (positive || two_sided) {
            ends->high[g] = least(ends->high[g], positive ? upper_side : lower_side);
        }
        if (!positive || two_sided) {
            ends->low[g] = most(ends->low[g], positive ? lower_side : upper_side);
        }
    }
}

/* A positive and a negative run side by side, so that neither waits for its own minimum. */
INLINE void narrow_runs(const stride *s, const size_t *starts, bool two_sided, chords *ends)
{
    size_t positive = starts[0];
    size_t negative = starts[1];
    size_t middle = starts[1];
    size_t end = starts[2];
    for (; positive < middle && negative < end; positive++, negative++) {
        narrow(s, positive, true, two_sided, ends);
        narrow(s, negative, false, two_sided, ends);
    }
    for (; positive < middle; positive++) {
        narrow(s, positive, true, two_sided, ends);
    }
    for (; negative < end; negative++) {
        narrow(s, negative, false, two_sided, ends);
    }
}

INLINE void step_along(stride *s, size_t turn, const vec uniform[GROUP], double *coordinates)
{
    const size_t *starts = s->axes.starts + turn * BL_RUNS;
    chords ends;
    UNROLLED
    for (size_t g = 0; g < GROUP; g++) {
        ends.low[g] = splat(-BL_FAR);
        ends.high[g] = splat(BL_FAR);
    }
    narrow_runs(s, starts, false, &ends);
    narrow_runs(s, starts + 2, true, &ends);
    update_slacks(s, starts[4], starts[5]);
    UNROLLED
    for (size_t g = 0; g < GROUP; g++) {
        vec low = least(ends.low[g], splat(0));
        s->step[g] = madd(uniform[g], most(ends.high[g], splat(0)) - low, low);
        store(coordinates + g * LANES, load(coordinates + g * LANES) + s->step[g]);
    }
}

INLINE size_t next_turn(const stride *s, size_t turn)
{
    return turn + 1 < s->axes.turns ? turn + 1 : 0;
}

/* Steps from the origin along each axis of the first sweep, and leaves no step pending. */
INLINE void refresh_slacks(stride *s, const bl_walls *walls, const double *points)
{
    for (size_t i = 0; i < walls->rows * GROUP; i++) {
        s->slack[i] = splat(walls->upper[i / GROUP]);
    }
    for (size_t turn = 0; turn < walls->normals.columns; turn++) {
        UNROLLED
        for (size_t g = 0; g < GROUP; g++) {
            s->step[g] = load(points + s->axes.order[turn] * BL_BATCH_WIDTH + g * LANES);
        }
        const size_t *starts = s->axes.starts + next_turn(s, turn) * BL_RUNS;
        update_slacks(s, starts[0], starts[BL_RUNS]);
    }
    UNROLLED
    for (size_t g = 0; g < GROUP; g++) {
        s->step[g] = splat(0);
    }
}

static void sweep(const bl_walls *walls, const bl_axes *axes, bl_stream *stream, size_t first_turn,
                  size_t steps, double *points, double *slack)
{
    size_t dimension = walls->normals.columns;
    stride s = {.axes = *axes, .slack = (vec *)slack};
    vec batch[GROUP][2 * BATCH_PAIRS];
    for (size_t chain = 0; chain < BL_BATCH_WIDTH; chain += GROUP_CHAINS) {
        size_t turn = first_turn;
        for (size_t done = 0, stale = 0; done < steps; done += 2 * BATCH_PAIRS) {
            size_t now = steps - done < 2 * BATCH_PAIRS ? steps - done : 2 * BATCH_PAIRS;
            if (done >= stale) {
                refresh_slacks(&s, walls, points + chain);
                stale = done + SWEEPS_PER_REFRESH * dimension;
            }
            for (size_t g = 0; g < GROUP; g++) {
                uniform_pairs(stream, chain + g * LANES, stream->position + done / 2, (now + 1) / 2,
                              batch[g]);
            }
            for (size_t i = 0; i < now; i++) {
                step_along(&s, turn, (vec[GROUP]){batch[0][i], batch[1][i]},
                           points + s.axes.order[turn] * BL_BATCH_WIDTH + chain);
                turn = next_turn(&s, turn);
            }
        }
    }
    stream->position += (steps + 1) / 2;
}

#endif
