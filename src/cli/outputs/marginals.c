#include "marginals.h"

#include "allocate.h"
#include "share_work.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Bins are halved, from the most to the fewest, until all variables together have few enough. */
enum { MOST_BINS = 512, FEWEST_BINS = 32, BINS_IN_ALL = 1 << 22 };

typedef struct {
    double first; /* The first draw, from which the sums are taken to keep their digits. */
    double sum, squares;
    double numbers[]; /* Up to 2 bins draws; or bins + 1 edges, and then the bins' counts. */
} record;

static size_t record_length(size_t bins) { return sizeof(record) / sizeof(double) + 2 * bins + 1; }

static record *record_of(const marginals *all, size_t k)
{
    return (record *)(all->records + k * record_length(all->bins));
}

static bool holds_draws(const marginals *all, uint64_t draws) { return draws <= 2 * all->bins; }

marginals new_marginals(const billiard_body *body, selection chosen)
{
    size_t bins = MOST_BINS;
    while (bins > FEWEST_BINS && bins * chosen.count > BINS_IN_ALL) {
        bins /= 2;
    }
    marginals all = {.chosen = chosen,
                     .variables = billiard_body_variables(body),
                     .bins = bins,
                     .levels = NEW(double, bins + 1),
                     .records = NEW(double, chosen.count *record_length(bins))};
    for (size_t i = 0; i <= bins; i++) {
        all.levels[i] = (1 - cos(M_PI * (double)i / (double)bins)) / 2;
    }
    return all;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double between(double low, double high, double share)
{
    return share >= 1 ? high : share > 0 ? fmin(low + share * (high - low), high) : low;
}

/* As R and NumPy define them by default. */
static void exact_quantiles(double *draws, size_t n, size_t count, const double *shares,
                            double *values)
{
    qsort(draws, n, sizeof *draws, compare);
    for (size_t i = 0; i < count; i++) {
        double place = shares[i] * (double)(n - 1);
        size_t below = (size_t)place;
        values[i] = between(draws[below], draws[below + (below + 1 < n)], place - (double)below);
    }
}

static void find_quantiles(const marginals *all, record *own, uint64_t draws, size_t count,
                           const double *shares, double *values)
{
    if (holds_draws(all, draws)) {
        exact_quantiles(own->numbers, (size_t)draws, count, shares, values);
        return;
    }
    const double *edges = own->numbers, *counts = edges + all->bins + 1;
    double below = 0;
    for (size_t i = 0, bin = 0; i < count; i++) {
        double wanted = shares[i] * (double)draws;
        while (bin + 1 < all->bins && below + counts[bin] < wanted) {
            below += counts[bin++];
        }
        values[i] = shares[i] < 1
                        ? between(edges[bin], edges[bin + 1], (wanted - below) / counts[bin])
                        : edges[all->bins];
    }
}

static void set_edges(const marginals *all, record *own, uint64_t draws)
{
    double edges[MOST_BINS + 1];
    find_quantiles(all, own, draws, all->bins + 1, all->levels, edges);
    double *counts = mempcpy(own->numbers, edges, (all->bins + 1) * sizeof *edges);
    for (size_t i = 0; i < all->bins; i++) {
        counts[i] = (all->levels[i + 1] - all->levels[i]) * (double)draws;
    }
}

/* `earlier` draws have been added before this one. */
static void add_value(const marginals *all, record *own, uint64_t earlier, double value)
{
    own->first = earlier == 0 ? value : own->first;
    own->sum += value - own->first;
    own->squares += (value - own->first) * (value - own->first);
    if (holds_draws(all, earlier + 1)) {
        own->numbers[earlier] = value;
        return;
    }
    if ((earlier & (earlier - 1)) == 0) {
        set_edges(all, own, earlier);
    }
    double *edges = own->numbers;
    size_t bins = all->bins, bin = 0;
    for (size_t step = bins / 2; step > 0; step /= 2) {
        bin += edges[bin + step] < value ? step : 0;
    }
    edges[bins + 1 + bin]++;
    edges[0] = value < edges[0] ? value : edges[0];
    edges[bins] = value > edges[bins] ? value : edges[bins];
}

typedef struct {
    const marginals *all;
    const billiard_draws *draws;
    size_t shares;
} addition;

static void add_share(void *data, size_t share)
{
    const addition *job = data;
    const marginals *all = job->all;
    size_t count = all->chosen.count;
    for (size_t k = share * count / job->shares; k < (share + 1) * count / job->shares; k++) {
        const double *values = job->draws->points + selected(&all->chosen, k);
        for (size_t row = 0; row < job->draws->count; row++) {
            add_value(all, record_of(all, k), all->draws + row, values[row * all->variables]);
        }
    }
}

void add_to_marginals(marginals *all, const billiard_draws *draws, size_t threads)
{
    addition job = {all, draws, count_shares(draws->count * all->chosen.count, threads)};
    run_shares(job.shares, add_share, NULL, &job);
    all->draws += draws->count;
}

double marginal_mean(const marginals *all, size_t k)
{
    return record_of(all, k)->first + record_of(all, k)->sum / (double)all->draws;
}

double marginal_deviation(const marginals *all, size_t k)
{
    const record *own = record_of(all, k);
    double n = (double)all->draws;
    return n > 1 ? sqrt(fmax(own->squares - own->sum * own->sum / n, 0) / (n - 1)) : NAN;
}

void marginal_quantiles(const marginals *all, size_t k, size_t count, const double *shares,
                        double *values)
{
    find_quantiles(all, record_of(all, k), all->draws, count, shares, values);
}

double marginal_share_below(const marginals *all, size_t k, double value)
{
    const double *numbers = record_of(all, k)->numbers;
    double below = 0;
    if (holds_draws(all, all->draws)) {
        for (size_t i = 0; i < all->draws; i++) {
            below += numbers[i] < value;
        }
    } else {
        for (size_t bin = 0; bin < all->bins && numbers[bin] < value; bin++) {
            double low = numbers[bin], high = numbers[bin + 1];
            below +=
                numbers[all->bins + 1 + bin] * (high > value ? (value - low) / (high - low) : 1);
        }
    }
    return below / (double)all->draws;
}

void transfer_marginals(marginals *all, archive *saved)
{
    TRANSFER(saved, all->draws);
    transfer(saved, all->records, all->chosen.count * record_length(all->bins) * sizeof(double));
}
