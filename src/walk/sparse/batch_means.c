#include "walk/sparse/batch_means.h"

#include <string.h>

/* A variance below this share of the mean square is rounding. */
#define CONSTANT 1e-12

void bl_batch_means_add(bl_batch_means *restrict means, const double *restrict values, size_t round,
                        size_t group)
{
    double squares = 0;
    double steps = 0;
    for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
        double step = values[c] - means->last[c];
        squares += values[c] * values[c];
        steps += step * step;
        means->open[c] += values[c];
        means->last[c] = values[c];
    }
    means->squares += squares;
    means->squared_steps += round > 0 ? steps : 0;
    if (round % group == group - 1) {
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            means->sum += means->open[c];
            means->squared_groups += means->open[c] * means->open[c];
        }
        memset(means->open, 0, sizeof means->open);
    }
}

static double variance_of(const bl_batch_means *means, double draws)
{
    double deviations = means->squares - means->sum * means->sum / draws;
    return deviations > CONSTANT * means->squares ? deviations / draws : 0;
}

double bl_batch_means_time(const bl_batch_means *means, size_t rounds, size_t group)
{
    double draws = (double)(rounds * BL_BATCH_WIDTH);
    double variance = variance_of(means, draws);
    double between = means->squared_groups - means->sum * means->sum * (double)group / draws;
    return variance > 0 ? between / (draws * variance) : 0;
}

double bl_batch_means_correlation(const bl_batch_means *means, size_t rounds)
{
    double variance = variance_of(means, (double)(rounds * BL_BATCH_WIDTH));
    double step = means->squared_steps / (double)((rounds - 1) * BL_BATCH_WIDTH);
    return variance > 0 ? 1 - step / (2 * variance) : 0;
}
