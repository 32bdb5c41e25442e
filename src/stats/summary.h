/* The running summary of one chain, in constant memory: billiard_summary_length() numbers that
 * start as zeros. Its bits do not depend on how the draws are split over calls. */
#ifndef BL_STATS_SUMMARY_H
#define BL_STATS_SUMMARY_H

#include <billiard/diagnostics.h>

/* Adds `count` draws that lie `stride` doubles apart. Statistics are of (x - centre) * weight and
 * its square; the plan makes that about standard, and gives a constant variable the weight 0. */
void bl_summary_add(double *summary, size_t variables, const double *centre, const double *weight,
                    const double *draws, size_t stride, size_t count);

/* Records that the target has more than two points, so that a chain that holds still is stuck. */
void bl_summary_expect_motion(double *summary);

/* Whether a summary from a file is safe to add to and to diagnose, and holds `count` draws. */
bool bl_summary_is_valid(const double *summary, size_t variables, uint64_t count);

#endif
