/* Exponential random numbers from uniform ones. */
#ifndef BL_KERNEL_EXPONENTIALS_H
#define BL_KERNEL_EXPONENTIALS_H

#include "kernel/elementary.h"

static double exponentials(size_t count, double *values)
{
    vec sum = splat(0);
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        vec some = minus_twice_log(load(values + i));
        store(values + i, some);
        sum += some;
    }
    if (i < count) {
        vec u = load_part(values + i, count - i);
        vec some = minus_twice_log(choose(less(splat(0), u), u, splat(1)));
        store_part(values + i, count - i, some);
        sum += some;
    }
    return lane_sum(sum);
}

#endif
