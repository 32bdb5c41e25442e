/* The Gaussian and exponential factors along a line. */
#ifndef BL_DENSITY_LINE_H
#define BL_DENSITY_LINE_H

#include <math.h>

/* The points `low <= t <= high`, with the energy `curvature t^2 / 2 + slope t`. */
typedef struct bl_line {
    double low, high, slope, curvature;
} bl_line;

/* Narrows the line to where its energy is at most `depth`, which is positive. */
static inline void bl_slice_line(bl_line *line, double depth)
{
    double sum = sqrt(line->slope * line->slope + 2 * line->curvature * depth) + fabs(line->slope);
    double uphill = 2 * depth / sum;
    double downhill = line->curvature > 0 ? sum / line->curvature : INFINITY;
    double low = line->slope > 0 ? -downhill : -uphill;
    double high = line->slope > 0 ? uphill : downhill;
    line->low = low > line->low ? low : line->low;
    line->high = high < line->high ? high : line->high;
}

#endif
