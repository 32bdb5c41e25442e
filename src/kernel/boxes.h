/* A Gaussian within bounds on its coordinates, laid out for the kernels. */
#ifndef BL_KERNEL_BOXES_H
#define BL_KERNEL_BOXES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The bounds and the mean. An absent bound is infinite, and so are those of the padding. */
typedef struct bl_box {
    size_t count; /* A multiple of BL_PAD. */
    double *lower, *upper, *mean;
    bool has_lower, has_upper; /* Whether any such bound is finite. */
} bl_box;

/* The law of each coordinate given the others. Within its bounds, coordinate j has the energy
 * `curvature[j] x^2 / 2 + (slope[j] + row j . x) x`, where the sparse rows leave out the diagonal.
 * An absent bound is BL_FAR in size. */
typedef struct bl_conditionals {
    size_t count;
    double *lower, *upper, *slope, *curvature;
    size_t *starts;
    uint32_t *columns;
    double *values;
    /* The coordinates in the order of a sweep. Neighbours in it depend on each other as little as
     * may be, so that the processor can overlap their moves. */
    uint32_t *order;
} bl_conditionals;

#endif
