/* Where a summary keeps what: the number of draws, whether its chain must move, the totals of z^3
 * and z^4, and for each batch the sums of z and z^2. Every row has one entry a variable, padded to
 * a whole pair. */
#ifndef BL_STATS_LAYOUT_H
#define BL_STATS_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

enum { BL_MUST_MOVE_AT = 1, BL_BATCHES = 32, BL_SUMMARY_HEADER = 2 };

static inline size_t bl_summary_width(size_t variables) { return variables + variables % 2; }

/* The row of z^3; that of z^4 follows it. */
static inline size_t bl_cubes_at(void) { return BL_SUMMARY_HEADER; }

/* A batch's row of z; that of z^2 follows it. */
static inline size_t bl_batch_at(size_t variables, size_t batch)
{
    return BL_SUMMARY_HEADER + 2 * (batch + 1) * bl_summary_width(variables);
}

/* The base-2 logarithm of the least batch size at which `count` draws fit. */
static inline int bl_batch_shift(uint64_t count)
{
    return count <= BL_BATCHES ? 0 : 64 - __builtin_clzll((count - 1) / BL_BATCHES);
}

#endif
