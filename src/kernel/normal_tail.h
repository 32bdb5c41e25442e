/* The kernel for probabilities and quantiles of truncated normal laws. The density's own factor
 * exp(-x^2 / 2) is kept apart as a logarithm, so that nothing underflows in a tail. */
#ifndef BL_KERNEL_NORMAL_TAIL_H
#define BL_KERNEL_NORMAL_TAIL_H

#include "kernel/elementary.h"

#define ROOT_TWO_PI 2.5066282746310002

/* Below this fall of the log-density, an interval's probability is found from its midpoint, since
 * the difference of two tails would cancel. Either way is then good to about 1e-12. */
#define NARROW 2e-3

/* The probability beyond x >= 0, times exp(x^2 / 2). The terms are a Chebyshev fit, good to 1e-15,
 * of that function times x + 5, in the variable (x - 5) / (x + 5). */
INLINE vec scaled_tail(vec x)
{
    static const double terms[] = {
        0.7691930497500625,      -0.665382502890057,      0.4953056159700742,
        -0.3135331566712685,     0.16502036616646917,     -0.06911863870764244,
        0.02079506686107183,     -0.0029933767497392827,  -0.0007978698884942293,
        0.0005448988931801902,   -5.9373446030001774e-05, -4.976197383820404e-05,
        1.6674640405053948e-05,  3.978326243548211e-06,   -2.757305876450245e-06,
        -3.3160315902947177e-07, 4.196236622315215e-07,   3.6240290289174393e-08,
        -5.711796434984854e-08,  -5.2025032250268085e-09, 4.947336669721597e-09,
        5.392100173719371e-10};
    vec inverse = 1 / (x + 5);
    return inverse * polynomial(madd(inverse, splat(-10), splat(1)), terms, 22);
}

/* The x >= 0 beyond which lies the probability exp(-square / 2), to about 1e-9: formula 26.2.22 of
 * Abramowitz and Stegun, and one step of Halley's method on the logarithm. */
INLINE vec tail_quantile(vec square)
{
    vec r = root(square);
    vec x = r - madd(r, splat(0.27061), splat(2.30753)) /
                    madd(r, madd(r, splat(0.04481), splat(0.99229)), splat(1));
    vec tail = scaled_tail(x);
    vec mills = tail * ROOT_TWO_PI;
    vec excess = (madd(-x, x, square) - minus_twice_log(tail)) * 0.5;
    return x + excess * mills / madd(excess * 0.5, madd(-x, mills, splat(1)), splat(1));
}

/* The standard normal law from a to b, where b >= |a|: its quantile, and twice minus the logarithm
 * of its probability. `rest` is 1 - share. */
INLINE vec cut_normal(bool two_sided, vec a, vec b, vec share, vec rest, vec *cost)
{
    mask straddles = less(a, splat(0));
    vec nearest = choose(straddles, splat(0), a * a);
    vec at_a = scaled_tail(magnitude(a));
    vec below = at_a * decay(a * a * 0.5);
    vec above =
        two_sided ? scaled_tail(b) * decay(most(madd(b, b, -nearest), splat(0)) * 0.5) : splat(0);
    vec mass = most(choose(straddles, 1 - below, at_a) - above, splat(1e-280));
    *cost = nearest + minus_twice_log(mass);
    vec right = madd(rest, mass, above);
    vec left = choose(straddles, madd(share, mass, below), splat(1));
    vec x = tail_quantile(nearest + minus_twice_log(least(left, right)));
    return least(most(choose(less(left, right), -x, x), a), b);
}

INLINE vec cut_on_both_sides(vec a, vec b, double width, vec share, vec *cost)
{
    vec middle = (a + b) * 0.5;
    mask flips = less(middle, splat(0));
    vec near = choose(flips, -b, a);
    vec x = cut_normal(true, near, choose(flips, -a, b), choose(flips, 1 - share, share),
                       choose(flips, share, 1 - share), cost);
    x = choose(flips, -x, x);
    if (width < NARROW) {
        mask narrow = less(width * (1 + magnitude(middle)), splat(NARROW));
        vec square = middle * middle;
        vec by_midpoint = square - (square - 1) * (width * width / 12) +
                          minus_twice_log(splat(width / ROOT_TWO_PI));
        *cost = choose(narrow, by_midpoint, *cost);
        x = choose(narrow, a + width * share * (1 - middle * (width / 2) * (1 - share)), x);
    }
    return x;
}

static void truncated_normals(size_t count, double lower, double upper, const double *centres,
                              const double *shares, double *offsets, double *log_masses)
{
    /* A bound this far beyond the other cuts off nothing, and its square could overflow. */
    bool two_sided = upper - lower < 1e100;
    for (size_t i = 0; i < count; i += LANES) {
        vec a = lower - load(centres + i);
        vec share = load(shares + i);
        vec cost;
        store(offsets + i,
              two_sided
                  ? cut_on_both_sides(a, upper - load(centres + i), upper - lower, share, &cost)
                  : cut_normal(false, a, splat(INFINITY), share, 1 - share, &cost));
        store(log_masses + i, madd(cost, splat(-0.5), load(log_masses + i)));
    }
}

#endif
