#include "walk/sparse/visits.h"

#include "core/order.h"

#include <math.h>
#include <string.h>

/* A cycle costs at most this many visits to every line, so the lines that need a visit least take
 * about a tenth of it. */
#define MOST_PASSES 12

/* A smaller shift makes steps no longer, and leaves the distance from a chord's middle unmixed. */
#define LEAST_SHIFT 0.3

/* Up to this demand one step can cross a coordinate's range, and an independent point is best. */
#define EASY_DEMAND 1.2

/* A variable is slow if it needs more draws than this for an effective one. Less may be noise. */
#define SLOW 1.4

/* The most by which one trial raises a line's demand. */
#define MOST_FAVOUR 4

/* A line whose steps are this much shorter than its spread is stuck, and visits cannot help. */
#define MOST_DEMAND 1e6

double bl_cost_of_demands(const bl_line_table *table, const double *demands)
{
    double sum = 0;
    for (size_t k = 0; k < table->lines.count; k++) {
        sum += demands[k] * sqrt(bl_line_cost(table, k));
    }
    return sum * sum / (double)table->lines.count;
}

static double mean_square_step(const bl_sparse_pilots *pilots, size_t k)
{
    return pilots->steps.squares[k] / pilots->steps.draws;
}

/* Between independent points the mean square step is twice the variance. */
void bl_measure_demands(const bl_sparse_pilots *pilots, double *demands)
{
    for (size_t k = 0; k < pilots->transition->table.lines.count; k++) {
        double ratio = 2 * bl_lane_variance(&pilots->coordinates, k) / mean_square_step(pilots, k);
        demands[k] = fmax(fmin(sqrt(ratio), MOST_DEMAND), M_SQRT1_2);
    }
}

static double travel(const bl_sparse_pilots *pilots, size_t k, double rate)
{
    return (double)pilots->transition->table.visits[k] * mean_square_step(pilots, k) * rate * rate;
}

/* A line is favoured by the slowest variable that it moves, as far as it is what moves it. */
void bl_favour_slow_variables(const bl_sparse_pilots *pilots, double *demands)
{
    const bl_line_table *table = &pilots->transition->table;
    const bl_sparse *rates = &table->by_column;
    double *favours = memset(pilots->batch->lanes.kept, 0, table->lines.count * sizeof(double));
    for (size_t j = 0; j < pilots->watched; j++) {
        double excess = pilots->draws_per_ess[j] / SLOW - 1;
        double total = 0;
        for (size_t e = rates->starts[j]; excess > 0 && e < rates->starts[j + 1]; e++) {
            total += travel(pilots, rates->indices[e], rates->values[e]);
        }
        for (size_t e = rates->starts[j]; total > 0 && e < rates->starts[j + 1]; e++) {
            size_t k = rates->indices[e];
            double share = sqrt(travel(pilots, k, rates->values[e]) / total);
            favours[k] = bl_larger(favours[k], excess * share);
        }
    }
    for (size_t k = 0; k < table->lines.count; k++) {
        demands[k] *= bl_smaller(1 + favours[k], MOST_FAVOUR);
    }
}

void bl_set_shifts(const bl_line_table *table, const double *demands)
{
    for (size_t k = 0; k < table->lines.count; k++) {
        double shift = EASY_DEMAND * EASY_DEMAND / (demands[k] * demands[k]);
        table->lines.lines[k].shift = fmin(fmax(shift, LEAST_SHIFT), 1);
    }
}

size_t bl_plan_visits(bl_pool *pool, bl_line_table *table, const double *demands, double cost)
{
    double pass = 0;
    double weighted = 0;
    for (size_t k = 0; k < table->lines.count; k++) {
        pass += bl_line_cost(table, k);
        weighted += demands[k] * sqrt(bl_line_cost(table, k));
    }
    double scale = fmin(cost, MOST_PASSES * pass) / weighted;
    for (size_t k = 0; k < table->lines.count; k++) {
        double visits = round(scale * demands[k] / sqrt(bl_line_cost(table, k)));
        table->visits[k] = (size_t)fmin(fmax(visits, 1), BL_MOST_VISITS);
    }
    bl_lay_out_cycle(pool, table);
    double cycles = fmax(1, cost / table->cycle_cost);
    return (size_t)fmin(cycles * (double)table->lines.turns, BILLIARD_MAX_THIN);
}
