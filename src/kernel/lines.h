/* Sparse directions laid out for the kernels of line_sweep.h, which keep one chain in each lane.
 * A batch has `coordinates`, BL_BATCH_WIDTH numbers for each line, and `values`, as many for each
 * column of the body's equations. */
#ifndef BL_KERNEL_LINES_H
#define BL_KERNEL_LINES_H

#include <stddef.h>
#include <stdint.h>

/* A column that a line changes. Its bounds allow steps from `back - reciprocal * value` to
 * `ahead - reciprocal * value`. */
typedef struct bl_crossing {
    size_t column;
    double rate, reciprocal, back, ahead;
} bl_crossing;

/* A column whose value, times `strength`, adds to the slope of the energy along a line. */
typedef struct bl_pull {
    size_t column;
    double strength;
} bl_pull;

/* A factor of the density: a power of `base + sign * value`, which is never taken below `floor`. */
typedef struct bl_power {
    size_t column;
    double base, sign, floor;
    double rate; /* At which the line changes that. */
    double exponent;
} bl_power;

typedef struct bl_sparse_line {
    size_t first_crossing, first_pull, first_power; /* They end where the next line's start. */
    double slope, curvature; /* Of the quadratic energy along the line, at the origin. */

    /* A step goes to the point's mirror image in the chord, shifted by up to this share of the
     * chord either way and folded back at its ends. That keeps the uniform law. A share of 1 gives
     * an independent point, and less gives longer steps. */
    double shift;
} bl_sparse_line;

/* This many zeroed crossings follow the last, so that as many can be read from any line on. */
#define BL_SPARE_CROSSINGS 4

typedef struct bl_sparse_lines {
    size_t count;
    bl_sparse_line *lines; /* And one more, for the ends. */
    bl_crossing *crossings;
    bl_pull *pulls;
    bl_power *powers;
    size_t turns;
    uint32_t *order; /* The line of each turn in a cycle. */
} bl_sparse_lines;

#endif
