/* The kernel for Hamiltonian motion under a Gaussian, with one coordinate in each lane. The path is
 * the ellipse mean + offset cos t + velocity sin t (Pakman and Paninski 2014). In terms of
 * tan(t / 2), a bound is met at the root of a quadratic, so no angle is ever computed. */
#ifndef BL_KERNEL_ORBIT_H
#define BL_KERNEL_ORBIT_H

#include "kernel/flight.h"

/* One over tan(t / 2) when an upper bound is next met, or at most 0 if not within half a turn. Each
 * sign of the speed has the form of the root in which nothing cancels. */
INLINE vec nearness(vec slack, vec offset, vec speed)
{
    slack = most(slack, splat(NEAR));
    vec pull = -madd(splat(2), offset, slack);
    vec discriminant = madd(speed, speed, pull * slack);
    vec sum = most(root(most(discriminant, splat(0))) + magnitude(speed), splat(NEAR));
    mask outward = less(splat(0), speed);
    vec ratio = choose(outward, sum, pull) / choose(outward, slack, sum);
    return choose(less(discriminant, splat(0)), splat(0), ratio);
}

INLINE size_t nearest_bound(const bl_box *box, bool has_lower, bool has_upper, const double *point,
                            const double *velocity, double *nearest)
{
    vec best = splat(0);
    vec where = splat(0);
    for (size_t i = 0; i < box->count; i += LANES) {
        vec x = load(point + i);
        vec offset = x - load(box->mean + i);
        vec speed = load(velocity + i);
        vec near = has_upper ? nearness(load(box->upper + i) - x, offset, speed) : splat(0);
        if (has_lower) {
            near = most(near, nearness(x - load(box->lower + i), -offset, -speed));
        }
        where = choose(less(best, near), splat((double)i), where);
        best = most(best, near);
    }
    *nearest = lane_most(best);
    vec lanes = (vec)(lane_numbers() | (bits)splat(0x1p52)) - 0x1p52;
    return (size_t)lane_most(choose(less(best, splat(*nearest)), splat(0), where + lanes));
}

static size_t orbit(const bl_box *shared, double *point, double *velocity, double *left)
{
    const bl_box box = *shared;
    double nearest;
    size_t hit = !box.has_upper   ? nearest_bound(&box, true, false, point, velocity, &nearest)
                 : !box.has_lower ? nearest_bound(&box, false, true, point, velocity, &nearest)
                                  : nearest_bound(&box, true, true, point, velocity, &nearest);
    bool meets = nearest * *left > 1;
    double tangent = meets ? 1 / nearest : *left;
    *left = (*left - tangent) / (1 + *left * tangent);
    vec sine = splat(2 * tangent / (1 + tangent * tangent));
    vec versine = sine * tangent;
    for (size_t i = 0; i < box.count; i += LANES) {
        vec x = load(point + i);
        vec offset = x - load(box.mean + i);
        vec speed = load(velocity + i);
        store(point + i, x + madd(speed, sine, -offset * versine));
        store(velocity + i, speed - madd(speed, versine, offset * sine));
    }
    return meets ? hit : SIZE_MAX;
}

#endif
