/* Moments of a normal or exponential law cut to an interval. */
#ifndef BL_ROUNDING_TRUNCATED_H
#define BL_ROUNDING_TRUNCATED_H

/* For the density exp(-precision t^2 / 2 - slope t) between `lower` and `upper`, which may be
 * infinite. The precision is positive, but may be tiny. Good to five digits anywhere in the tails.
 */
void bl_truncated_moments(double precision, double slope, double lower, double upper, double *mean,
                          double *variance);

#endif
