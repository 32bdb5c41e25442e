/* How often a sparse sweep visits each line, and how far its steps are over-relaxed.
 *
 * A line's demand is the spread of its coordinate, counted in steps. The autocorrelation times of
 * the variables are least, on average and for a given cost, when each line is visited in proportion
 * to its demand over the square root of its cost. */
#ifndef BL_WALK_SPARSE_VISITS_H
#define BL_WALK_SPARSE_VISITS_H

#include "walk/sparse/sparse_pilots.h"

/* About what a draw will cost, in the units of bl_line_cost(). */
double bl_cost_of_demands(const bl_line_table *table, const double *demands);

void bl_measure_demands(const bl_sparse_pilots *pilots, double *demands);

/* Raises the demands of the lines that move the variables that were slowest in the last trial. */
void bl_favour_slow_variables(const bl_sparse_pilots *pilots, double *demands);

void bl_set_shifts(const bl_line_table *table, const double *demands);

/* Lays out the cycle for draws of a given cost, and returns the steps of one. Check
 * `pool->failed`. */
size_t bl_plan_visits(bl_pool *pool, bl_line_table *table, const double *demands, double cost);

#endif
