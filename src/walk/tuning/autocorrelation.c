/* The worst of thousands of noisy estimates is mostly noise. So one half of the chains picks the
 * worst statistics and the other half measures them, both ways round. */
#include "walk/tuning/autocorrelation.h"

#include "kernel/kernels.h"

#include <math.h>
#include <stdlib.h>

/* Each lag stands for those around it. The long ones catch a small part that fades slowly, such as
 * a rare change of face, and count only as far as they rise above their noise. */
#define LAGS 5
#define SHORT_LAGS 3
static const size_t lags[LAGS] = {1, 2, 3, 6, 12};
static const double lag_weights[LAGS] = {2, 2, 3, 8, 16};
#define HALVES 2

/* A statistic whose variance is below this, in standard units, is constant but for rounding. */
#define CONSTANT 1e-12

/* Over one half of the chains: the sum of squares, of the products at each lag, and of
 * the squared steps, which tell a correlation near 1 far more precisely. */
typedef struct sums {
    double *squares, *steps, *products[LAGS];
} sums;

typedef struct series {
    size_t rounds, width;
    double *values; /* Each draw's statistics. */
    double *moments;
    sums halves[HALVES];
} series;

/* Standardises some columns; one that varies by less than `floor` of its size becomes zero. */
static void standardise(const series *s, size_t first, size_t count, double floor)
{
    size_t draws = s->rounds * BL_PILOTS;
    double *mean = s->moments;
    double *scale = s->moments + s->width;
    for (size_t j = 0; j < count; j++) {
        mean[j] = scale[j] = 0;
    }
    for (size_t r = 0; r < draws; r++) {
        bl_along(count, mean, 1 / (double)draws, s->values + r * s->width + first, mean);
    }
    for (size_t r = 0; r < draws; r++) {
        double *row = s->values + r * s->width + first;
        bl_along(count, row, -1, mean, row);
        bl_kernel_variant(0)->add_products(count, row, row, scale);
    }
    for (size_t j = 0; j < count; j++) {
        double variance = scale[j] / (double)draws;
        scale[j] = variance > floor * mean[j] * mean[j] && variance > 0 ? 1 / sqrt(variance) : 0;
    }
    for (size_t r = 0; r < draws; r++) {
        double *row = s->values + r * s->width + first;
        bl_kernel_variant(0)->multiply(count, row, scale, row);
    }
}

/* The origin is left out, since far from it a variable has few digits to vary in. */
static void fill_statistics(const double *record, const bl_matrix *axes, const series *s)
{
    size_t n = axes->columns;
    size_t draws = s->rounds * BL_PILOTS;
    bl_combine_rows(axes, draws, record, axes->rows, s->values, s->width);
    standardise(s, 0, n, CONSTANT * CONSTANT);
    for (size_t r = 0; r < draws; r++) {
        double *row = s->values + r * s->width;
        bl_kernel_variant(0)->multiply(n, row, row, row + n);
        row[2 * n] = bl_dot(n, row, row);
    }
    standardise(s, n, n + 1, CONSTANT);
}

static void add_up(const series *s)
{
    const bl_kernels *kernels = bl_kernel_variant(0);
    for (size_t r = 0; r < s->rounds * BL_PILOTS; r++) {
        const sums *half = &s->halves[r % HALVES];
        const double *row = s->values + r * s->width;
        kernels->add_products(s->width, row, row, half->squares);
        if (r >= BL_PILOTS) {
            kernels->along(s->width, row, -1, row - BL_PILOTS * s->width, s->moments);
            kernels->add_products(s->width, s->moments, s->moments, half->steps);
        }
        for (size_t lag = 0; lag < LAGS && lags[lag] * BL_PILOTS <= r; lag++) {
            const double *earlier = row - lags[lag] * BL_PILOTS * s->width;
            kernels->add_products(s->width, row, earlier, half->products[lag]);
        }
    }
}

typedef struct ranked {
    double draws_per_ess;
    size_t statistic;
} ranked;

typedef struct pooled {
    double squares, steps, products[LAGS];
} pooled;

static void pool_in(const sums *half, size_t statistic, pooled *total)
{
    total->squares += half->squares[statistic];
    total->steps += half->steps[statistic];
    for (size_t lag = 0; lag < LAGS; lag++) {
        total->products[lag] += half->products[lag][statistic];
    }
}

static bl_autocorrelation autocorrelation_of(const pooled *total, size_t rounds)
{
    bl_autocorrelation mixing = {1, 0};
    for (size_t lag = 0; total->squares > 0 && lag < LAGS; lag++) {
        double pairs = (double)(rounds - lags[lag]);
        double correlation = total->products[lag] / pairs / (total->squares / (double)rounds);
        if (lag >= SHORT_LAGS) {
            correlation = fmax(0, correlation - 2.5 / sqrt(pairs * BL_PILOTS));
        }
        mixing.draws_per_ess += lag_weights[lag] * correlation;
        mixing.correlation = lag == 0
                                 ? 1 - total->steps / pairs / (2 * total->squares / (double)rounds)
                                 : mixing.correlation;
    }
    return mixing;
}

static int slowest_first(const void *a, const void *b)
{
    const ranked *x = a;
    const ranked *y = b;
    if (x->draws_per_ess != y->draws_per_ess) {
        return x->draws_per_ess < y->draws_per_ess ? 1 : -1;
    }
    return x->statistic < y->statistic ? -1 : 1;
}

/* The slowest statistic alone, and growing groups of the slowest, whose estimates are steadier. */
static bl_autocorrelation cross_validate(const series *s, ranked *order)
{
    for (size_t i = 0; i < HALVES * s->width; i++) {
        pooled own = {0};
        pool_in(&s->halves[i / s->width], i % s->width, &own);
        double time =
            own.squares > 0 ? autocorrelation_of(&own, s->rounds).draws_per_ess : -INFINITY;
        order[i] = (ranked){time, i % s->width};
    }
    for (size_t half = 0; half < HALVES; half++) {
        qsort(order + half * s->width, s->width, sizeof *order, slowest_first);
    }
    bl_autocorrelation worst = {-INFINITY, 0};
    pooled total = {0};
    for (size_t taken = 0, group = 1; taken < s->width; taken++) {
        pool_in(&s->halves[1], order[taken].statistic, &total);
        pool_in(&s->halves[0], order[s->width + taken].statistic, &total);
        if (taken + 1 == group) {
            bl_autocorrelation mixing = autocorrelation_of(&total, s->rounds);
            worst = mixing.draws_per_ess > worst.draws_per_ess ? mixing : worst;
            group *= 4;
        }
    }
    return worst;
}

billiard_status bl_find_autocorrelation(const double *record, size_t rounds, const bl_matrix *axes,
                                        bl_autocorrelation *mixing, billiard_error *error)
{
    bl_pool pool = {0};
    series s = {.rounds = rounds, .width = 2 * axes->columns + 1};
    s.values = BL_NEW(&pool, double, s.rounds *BL_PILOTS *s.width);
    s.moments = BL_NEW(&pool, double, 2 * s.width);
    ranked *order = BL_NEW(&pool, ranked, HALVES * s.width);
    for (size_t half = 0; half < HALVES; half++) {
        s.halves[half].squares = BL_NEW(&pool, double, s.width);
        s.halves[half].steps = BL_NEW(&pool, double, s.width);
        for (size_t lag = 0; lag < LAGS; lag++) {
            s.halves[half].products[lag] = BL_NEW(&pool, double, s.width);
        }
    }
    bool failed = pool.failed;
    if (!failed) {
        fill_statistics(record, axes, &s);
        add_up(&s);
        *mixing = cross_validate(&s, order);
    }
    bl_pool_free(&pool);
    return failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}
