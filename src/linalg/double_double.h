/* Numbers of about 32 digits, as the sum of two doubles (Dekker 1971). The error of a result is
 * small beside the terms that went into it, which is all that an elimination needs. */
#ifndef BL_LINALG_DOUBLE_DOUBLE_H
#define BL_LINALG_DOUBLE_DOUBLE_H

#include <math.h>

typedef struct bl_double_double {
    double high, low;
} bl_double_double;

/* The rounding error of the product `rounded` of a and b. */
static inline double bl_product_error(double a, double b, double rounded)
{
#ifdef FP_FAST_FMA
    return fma(a, b, -rounded);
#else
    const double splitter = 0x1p27 + 1;
    double a_high = splitter * a - (splitter * a - a);
    double b_high = splitter * b - (splitter * b - b);
    double a_low = a - a_high;
    double b_low = b - b_high;
    return ((a_high * b_high - rounded) + a_high * b_low + a_low * b_high) + a_low * b_low;
#endif
}

/* c - a b. Its parts may overlap, until it has been through bl_renormalised(). */
static inline bl_double_double bl_less_product(bl_double_double c, bl_double_double a,
                                               bl_double_double b)
{
    double product = a.high * b.high;
    double rest = bl_product_error(a.high, b.high, product) + (a.high * b.low + a.low * b.high);
    double high = c.high - product;
    double taken = c.high - high;
    return (bl_double_double){high, c.low + ((c.high - (high + taken)) + (taken - product)) - rest};
}

static inline bl_double_double bl_renormalised(bl_double_double a)
{
    double high = a.high + a.low;
    double added = high - a.high;
    return (bl_double_double){high, (a.high - (high - added)) + (a.low - added)};
}

static inline bl_double_double bl_quotient(bl_double_double a, bl_double_double b)
{
    double high = a.high / b.high;
    bl_double_double rest = bl_less_product(a, (bl_double_double){high, 0}, b);
    return (bl_double_double){high, (rest.high + rest.low) / b.high};
}

#endif
