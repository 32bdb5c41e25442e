#include "measure/volume.h"

#include "core/guard.h"
#include "measure/ladder.h"

#include <math.h>

/* Stopping on the variance of a few draws biases the result, so a rung starts with more where they
 * are cheap: with this much work, in cycles. */
#define FIRST_ROUNDS 16
#define FIRST_WORK 3e6

/* What one rung adds to the log volume and to the log area, with their variances. */
typedef struct part {
    double volume, area;
    double volume_variance, area_variance;
} part;

/* The chains are independent, so the scatter of their first-order effects gives the variances. */
static part part_of(const bl_rung *rung)
{
    bl_rung_sums mean = {0};
    for (size_t c = 0; c < BL_RUNG_CHAINS; c++) {
        mean.up += rung->sums[c].up / BL_RUNG_CHAINS;
        mean.down += rung->sums[c].down / BL_RUNG_CHAINS;
        mean.clock += rung->sums[c].clock / BL_RUNG_CHAINS;
        mean.time += rung->sums[c].time / BL_RUNG_CHAINS;
    }
    bool uniform = rung->precision == 0;
    double on_volume[BL_RUNG_CHAINS];
    double on_area[BL_RUNG_CHAINS];
    for (size_t c = 0; c < BL_RUNG_CHAINS; c++) {
        const bl_rung_sums *sums = &rung->sums[c];
        on_volume[c] = sums->down / mean.down - sums->up / mean.up;
        on_area[c] =
            on_volume[c] + (uniform ? sums->clock / mean.clock - sums->time / mean.time : 0);
    }
    double unused;
    part found = {.volume_variance = bl_variance_of_mean(on_volume, 1, BL_RUNG_CHAINS, &unused),
                  .area_variance = bl_variance_of_mean(on_area, 1, BL_RUNG_CHAINS, &unused)};
    if (rung->counts) {
        found.volume = log(mean.up / mean.down) +
                       (double)rung->dimension / 2 * log(2 * M_PI / rung->precision);
    } else {
        found.volume =
            log(mean.down / mean.up) + (rung->gap_up + rung->gap_down) * rung->typical / 2;
    }
    /* A standard normal velocity meets area / (volume sqrt(2 pi)) of wall in a unit of time. */
    found.area = found.volume + (uniform ? log(sqrt(2 * M_PI) * mean.clock / mean.time) : 0);
    return found;
}

/* The standard deviation of a rung's part, were it from one round. */
static double spread_of(const bl_rung *rung)
{
    part own = part_of(rung);
    return sqrt(fmax(own.volume_variance, own.area_variance) * rung->rounds);
}

static part sum_of(const bl_rung *ladder)
{
    part total = {0};
    for (const bl_rung *rung = ladder; rung != NULL; rung = rung->next) {
        part own = part_of(rung);
        total.volume += own.volume;
        total.area += own.area;
        total.volume_variance += own.volume_variance;
        total.area_variance += own.area_variance;
    }
    return total;
}

static billiard_status refuse_stuck(billiard_error *error)
{
    return BL_FAIL(error, BILLIARD_NOT_CONVERGED, "the chains did not converge: some are stuck");
}

/* The least work for a variance has each rung's rounds in proportion to spread / sqrt(work). */
static billiard_status run_pass(bl_rung *ladder, double standard_error, double *least_difficulty,
                                const billiard_options *options, billiard_error *error)
{
    double difficulty = 0;
    double done = 0;
    for (const bl_rung *rung = ladder; rung != NULL; rung = rung->next) {
        difficulty += spread_of(rung) * sqrt(rung->round_work);
        done += rung->rounds * rung->round_work;
    }
    /* Chains that stay apart look harder the longer they run. */
    *least_difficulty = fmin(*least_difficulty, difficulty);
    if (!(difficulty < 10 * *least_difficulty)) {
        return refuse_stuck(error);
    }
    double scale = difficulty / standard_error / standard_error / BL_MARGIN;
    double needed = fmax(difficulty * scale, done);
    BL_TRY(bl_check_work(needed, standard_error, error));
    for (bl_rung *rung = ladder; rung != NULL; rung = rung->next) {
        double wanted = scale * spread_of(rung) / sqrt(rung->round_work);
        double more = ceil(fmin(wanted, BL_GROWTH * rung->rounds) - rung->rounds);
        if (more > 0) {
            double share = more * rung->round_work / needed;
            BL_TRY(bl_rung_run(rung, options, (uint64_t)more, done / needed, share, error));
            done += more * rung->round_work;
        }
    }
    return BILLIARD_OK;
}

static billiard_status climb(bl_pilots *pilots, const double *log_volume, double standard_error,
                             billiard_measures *measures, billiard_error *error)
{
    bl_rung *ladder;
    BL_TRY(bl_build_ladder(pilots, log_volume == NULL, &ladder, error));
    for (bl_rung *rung = ladder; rung != NULL; rung = rung->next) {
        /* Enough counting that some draws are sure to fall inside. */
        double least = rung->counts ? 8 * FIRST_ROUNDS : FIRST_ROUNDS;
        double rounds = fmax(least, FIRST_WORK / rung->round_work);
        BL_TRY(bl_rung_run(rung, pilots->options, (uint64_t)rounds, 0, 0, error));
    }
    part total = sum_of(ladder);
    double least_difficulty = INFINITY;
    while (sqrt(fmax(total.volume_variance, total.area_variance)) > standard_error) {
        BL_TRY(run_pass(ladder, standard_error, &least_difficulty, pilots->options, error));
        total = sum_of(ladder);
    }
    if (!isfinite(total.area) || !isfinite(total.area_variance)) {
        return refuse_stuck(error);
    }
    double base = log_volume != NULL ? *log_volume : pilots->problem->rounded.frame.log_volume;
    measures->log_volume = (billiard_estimate){.value = base + total.volume,
                                               .standard_error = sqrt(total.volume_variance)};
    measures->log_area = (billiard_estimate){.value = base + total.area,
                                             .standard_error = sqrt(total.area_variance)};
    return BILLIARD_OK;
}

billiard_status bl_estimate_measures(const billiard_body *body, const double *log_volume,
                                     double standard_error, const billiard_options *options,
                                     billiard_measures *measures, billiard_error *error)
{
    BL_GUARD_FLOATING_POINT;
    bl_warmup warmup = {.request = {.body = body, .domain = BILLIARD_INTERIOR, .options = options},
                        .step = bl_first_step(BL_PILOTING)};
    bl_pilots *pilots;
    billiard_status status = bl_pilots_new(&pilots, &warmup, error);
    if (status == BILLIARD_OK) {
        status = climb(pilots, log_volume, standard_error, measures, error);
    }
    bl_pilots_free(pilots);
    return status;
}
