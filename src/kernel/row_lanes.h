/* One ray against the rows of a polytope in any dimension, with one row in each lane. */
#ifndef BL_KERNEL_ROW_LANES_H
#define BL_KERNEL_ROW_LANES_H

#include "kernel/wall_lanes.h"
#include <float.h>
#include <string.h>

#define ROW_TILE 4 /* Vectors of rows whose sums are in registers at once. */

/* A bl_row_search in registers. */
typedef struct row_race {
    vec first, second, slack, rate, row, clear, outside;
} row_race;

INLINE row_race resume_race(const bl_row_search *search)
{
    row_race race = {.first = splat(DBL_MAX), .second = splat(DBL_MAX)};
    if (search->started) {
        memcpy(&race, search->lanes, sizeof race);
    }
    return race;
}

INLINE void pause_race(row_race race, bl_row_search *search)
{
    memcpy(search->lanes, &race, sizeof race);
    search->started = true;
}

INLINE void race_rows(const bl_row_limits *limits, size_t i, vec value, vec rate, row_race *race)
{
    mask falling = less(rate, splat(0));
    vec above = load(limits->upper + i) - value;
    vec below = value - load(limits->lower + i);
    vec ahead = choose(falling, below, above);
    vec margin = load(limits->margin + i);
    vec pace = 1 / most(magnitude(rate), splat(SLOWEST_RATE));
    vec time = (ahead - margin) * pace;
    mask sooner = less(time, race->first);
    race->outside = most(race->outside, -load(limits->forgiven + i) - least(above, below));
    race->clear = most(race->clear, (margin - choose(falling, above, below)) * pace);
    race->second = least(race->second, most(time, race->first));
    race->first = least(time, race->first);
    race->slack = choose(sooner, ahead, race->slack);
    race->rate = choose(sooner, rate, race->rate);
    race->row = choose(sooner, splat((double)(int64_t)i), race->row);
}

static void search_rows(const bl_row_limits *limits, size_t first, size_t count,
                        const double *values, const double *rates, bl_row_search *search)
{
    row_race race = resume_race(search);
    for (size_t k = 0; k < count; k += LANES) {
        race_rows(limits, first + k, load(values + k), load(rates + k), &race);
    }
    pause_race(race, search);
}

INLINE void race_tile(const bl_row_limits *limits, const bl_matrix *columns, size_t first,
                      size_t vectors, const double *x, const double *v, row_race *race)
{
    vec values[ROW_TILE] = {0};
    vec rates[ROW_TILE] = {0};
    const double *column = columns->values + first;
    for (size_t j = 0; j < columns->rows; j++, column += columns->stride) {
        UNROLLED
        for (size_t k = 0; k < vectors; k++) {
            vec entries = load(column + k * LANES);
            values[k] = madd(entries, splat(x[j]), values[k]);
            rates[k] = madd(entries, splat(v[j]), rates[k]);
        }
    }
    UNROLLED
    for (size_t k = 0; k < vectors; k++) {
        race_rows(limits, first + k * LANES, values[k], rates[k], race);
    }
}

static void search_columns(const bl_row_limits *limits, const bl_matrix *columns, const double *x,
                           const double *v, bl_row_search *search)
{
    row_race race = resume_race(search);
    size_t i = 0;
    for (; i + ROW_TILE * LANES <= columns->stride; i += ROW_TILE * LANES) {
        race_tile(limits, columns, i, ROW_TILE, x, v, &race);
    }
    if (i + 2 * LANES <= columns->stride) {
        race_tile(limits, columns, i, 2, x, v, &race);
        i += 2 * LANES;
    }
    if (i < columns->stride) {
        race_tile(limits, columns, i, 1, x, v, &race);
    }
    pause_race(race, search);
}

static bl_row_finding end_row_search(const bl_row_search *search)
{
    row_race race = resume_race(search);
    double first = -lane_most(-race.first);
    unsigned lane = (unsigned)__builtin_ctz(~mask_bits(less(splat(first), race.first)));
    mask others =
        less(splat(0), magnitude(__builtin_convertvector((signed_bits)lane_numbers(), vec) - lane));
    return (bl_row_finding){.first = first,
                            .second = -lane_most(-choose(others, race.first, race.second)),
                            .row = (size_t)race.row[lane] + lane,
                            .slack = race.slack[lane],
                            .rate = race.rate[lane],
                            .clear = lane_most(race.clear),
                            .outside = mask_bits(less(splat(0), race.outside)) != 0};
}

#endif
