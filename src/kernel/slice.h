/* Kernels that sample a truncated normal or exponential law by slices, one chain in each lane. */
#ifndef BL_KERNEL_SLICE_H
#define BL_KERNEL_SLICE_H

#include "kernel/random.h"

/* Keeps a division by zero out of a slice, and puts its ends beyond BL_FAR where the law is flat.
 */
#define LEAST_DIVISOR 1e-150

/* Narrows a chord about t = 0 to a random slice under exp(-curvature t^2 / 2 - slope t). Any move
 * that keeps the uniform law on the slice keeps that density. The curvature may be 0, and no digits
 * cancel however far into a tail the point is. */
INLINE void slice_parabola(vec slope, vec curvature, vec uniform, vec *low, vec *high)
{
    vec twice_depth = minus_twice_log(uniform);
    vec sum = most(root(madd(slope, slope, curvature * twice_depth)) + magnitude(slope),
                   splat(LEAST_DIVISOR));
    vec uphill = twice_depth / sum;
    vec downhill = choose(less(splat(0), curvature), sum / most(curvature, splat(LEAST_DIVISOR)),
                          splat(BL_FAR));
    mask rises = less(splat(0), slope);
    *low = most(*low, -choose(rises, downhill, uphill));
    *high = least(*high, choose(rises, uphill, downhill));
}

#define VECTORS_OF_CHAINS (BL_BATCH_WIDTH / LANES)

/* Two sums for each vector hide the latency of a long row. */
INLINE void conditional_slopes(const bl_conditionals *laws, size_t j, const double *points,
                               vec *slopes)
{
    vec others[VECTORS_OF_CHAINS];
    UNROLLED
    for (size_t v = 0; v < VECTORS_OF_CHAINS; v++) {
        slopes[v] = splat(laws->slope[j]);
        others[v] = splat(laws->curvature[j]) * load(points + j * BL_BATCH_WIDTH + v * LANES);
    }
    size_t end = laws->starts[j + 1];
    for (size_t k = laws->starts[j]; k < end; k += 2) {
        size_t next = k + 1 < end ? k + 1 : k;
        const double *first = points + (size_t)laws->columns[k] * BL_BATCH_WIDTH;
        const double *second = points + (size_t)laws->columns[next] * BL_BATCH_WIDTH;
        vec weight = splat(k + 1 < end ? laws->values[next] : 0);
        UNROLLED
        for (size_t v = 0; v < VECTORS_OF_CHAINS; v++) {
            slopes[v] = madd(splat(laws->values[k]), load(first + v * LANES), slopes[v]);
            others[v] = madd(weight, load(second + v * LANES), others[v]);
        }
    }
    UNROLLED
    for (size_t v = 0; v < VECTORS_OF_CHAINS; v++) {
        slopes[v] += others[v];
    }
}

/* A move goes to the mirror image of the point in the slice, shifted by up to this share of the
 * slice either way and folded back at its ends. That keeps the uniform law. A share of 1 would make
 * the draw independent; less puts it on the far side more often, which offsets the slice's memory.
 */
#define MOST_SHIFT 0.5

INLINE vec move_in_slice(const bl_conditionals *laws, size_t j, vec x, vec slope, const vec *pair)
{
    vec low = laws->lower[j] - x;
    vec high = laws->upper[j] - x;
    slice_parabola(slope, splat(laws->curvature[j]), pair[0], &low, &high);
    vec width = high - low;
    vec step = madd(madd(pair[1], splat(2 * MOST_SHIFT), splat(-MOST_SHIFT)), width, low + high);
    step = choose(less(step, low), low + low - step, step);
    step = choose(less(high, step), high + high - step, step);
    return least(most(x + step, splat(laws->lower[j])), splat(laws->upper[j]));
}

static void gibbs(const bl_conditionals *shared, bl_stream *stream, double *points)
{
    const bl_conditionals laws = *shared;
    vec uniforms[VECTORS_OF_CHAINS][2 * BATCH_PAIRS];
    for (size_t done = 0; done < laws.count; done += BATCH_PAIRS) {
        size_t now = laws.count - done < BATCH_PAIRS ? laws.count - done : BATCH_PAIRS;
        for (size_t v = 0; v < VECTORS_OF_CHAINS; v++) {
            uniform_pairs(stream, v * LANES, stream->position, now, uniforms[v]);
        }
        stream->position += now;
        for (size_t i = 0; i < now; i++) {
            size_t j = laws.order[done + i];
            vec slopes[VECTORS_OF_CHAINS];
            conditional_slopes(&laws, j, points, slopes);
            UNROLLED
            for (size_t v = 0; v < VECTORS_OF_CHAINS; v++) {
                double *x = points + j * BL_BATCH_WIDTH + v * LANES;
                store(x, move_in_slice(&laws, j, load(x), slopes[v], &uniforms[v][2 * i]));
            }
        }
    }
}

#endif
