/* How slowly each of many statistics mixes in a batch of chains, from running sums alone.
 *
 * A sparse sweep often leaves one variable in thousands with a small part that fades slowly. That
 * hides in the noise of any one lag, but shows in the variance of the means of many draws. */
#ifndef BL_WALK_SPARSE_BATCH_MEANS_H
#define BL_WALK_SPARSE_BATCH_MEANS_H

#include "kernel/kernels.h"

/* Starts as `{0}`. Its values should be roughly standard. */
typedef struct bl_batch_means {
    double last[BL_BATCH_WIDTH],
        open[BL_BATCH_WIDTH]; /* Each chain's last value, and its sum in this group. */
    double sum, squares, squared_steps, squared_groups;
} bl_batch_means;

/* Adds a value of each chain, as round `round` from 0. Rounds are summed in groups of `group`. */
void bl_batch_means_add(bl_batch_means *means, const double *values, size_t round, size_t group);

/* The draws for an effective draw, which saturates at `group`; 0 if the values do not vary. */
double bl_batch_means_time(const bl_batch_means *means, size_t rounds, size_t group);

/* The correlation from one draw to the next; 0 if the values do not vary. */
double bl_batch_means_correlation(const bl_batch_means *means, size_t rounds);

#endif
