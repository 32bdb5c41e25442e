#include "walk/sparse/sparse_pilots.h"

#include "core/order.h"

#include <math.h>
#include <string.h>

/* A trial skips some rounds, and then runs groups of rounds. Longer groups show slower parts, and
 * are used unless the work of a draw is dear. */
#define SKIPPED_ROUNDS 2
#define GROUPS 8
#define LONG_GROUP 10
#define SHORT_GROUP 5
#define DEAR_DRAW 5e6

/* The rounds of a survey, after those that it skips. */
#define SURVEY_ROUNDS 6
#define SURVEY_SKIPPED 6

/* A trial takes its sums in one round out of this many. */
#define ROUNDS_PER_LOOK 4

/* The gauge test fails at this many standard errors. */
#define GAUGE_ERRORS 4.5

double bl_lane_mean(const bl_lane_sums *sums, size_t i) { return sums->sums[i] / sums->draws; }

double bl_lane_variance(const bl_lane_sums *sums, size_t i)
{
    double mean = bl_lane_mean(sums, i);
    return bl_larger(sums->squares[i] / sums->draws - mean * mean, 0);
}

static bl_lane_sums new_sums(bl_pool *pool, size_t count)
{
    return (bl_lane_sums){0, BL_NEW(pool, double, count), BL_NEW(pool, double, count)};
}

static void add_lanes(bl_lane_sums *sums, size_t count, const double *lanes)
{
    for (size_t i = 0; i < count; i++) {
        double sum = sums->draws > 0 ? sums->sums[i] : 0;
        double squares = sums->draws > 0 ? sums->squares[i] : 0;
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            sum += lanes[i * BL_BATCH_WIDTH + c];
            squares += lanes[i * BL_BATCH_WIDTH + c] * lanes[i * BL_BATCH_WIDTH + c];
        }
        sums->sums[i] = sum;
        sums->squares[i] = squares;
    }
    sums->draws += BL_BATCH_WIDTH;
}

void bl_sparse_pilots_init(bl_sparse_pilots *pilots, size_t watched)
{
    bl_pool *pool = &pilots->pool;
    size_t count = pilots->transition->table.lines.count;
    pilots->batch = bl_sparse_batch_ops.new_batch(pool, &pilots->transition->base);
    pilots->watched = watched;
    pilots->means = BL_NEW(pool, bl_batch_means, 2 * watched + 1);
    pilots->centres = BL_NEW(pool, double, watched);
    pilots->scales = BL_NEW(pool, double, watched);
    pilots->each_line = BL_NEW(pool, uint32_t, count);
    pilots->coordinates = new_sums(pool, count);
    pilots->steps = new_sums(pool, count);
    pilots->values = new_sums(pool, watched);
    pilots->gauges = new_sums(pool, 1);
    pilots->draws_per_ess = BL_NEW(pool, double, watched);
    for (size_t k = 0; !pool->failed && k < count; k++) {
        pilots->batch->count = BL_PILOTS;
        pilots->each_line[k] = (uint32_t)k;
    }
}

bl_stream bl_sparse_pilots_stream(bl_sparse_pilots *pilots)
{
    return (bl_stream){.seed = pilots->warmup->request.options->seed,
                       .step = ++pilots->warmup->step};
}

static billiard_status run(bl_sparse_pilots *pilots, size_t steps, billiard_error *error)
{
    atomic_bool cancelled = false;
    bl_pulse pulse = {.progress = &pilots->progress, .cancelled = &cancelled};
    bl_stream stream = bl_sparse_pilots_stream(pilots);
    pilots->warmup->step += steps;
    BL_TRY(bl_progress_tick(&pilots->progress, error));
    pilots->batch->pulse = pilots->progress.report != NULL ? &pulse : NULL;
    billiard_status status = bl_sparse_advance(pilots->batch, stream, steps, error);
    pilots->batch->pulse = NULL;
    return status;
}

/* The gauge of a point is the least factor by which the body, scaled about the origin, holds it. */
static void add_gauges(bl_sparse_pilots *pilots)
{
    const bl_line_table *table = &pilots->transition->table;
    double gauges[BL_BATCH_WIDTH] = {0};
    for (size_t j = 0; j < table->by_column.rows; j++) {
        const double *values = pilots->batch->lanes.values + j * BL_BATCH_WIDTH;
        double down = 1 / table->walls[j].lower.offset;
        double up = 1 / table->walls[j].upper.offset;
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            gauges[c] = bl_larger(gauges[c], bl_larger(values[c] * down, values[c] * up));
        }
    }
    for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
        gauges[c] = pow(bl_smaller(gauges[c], 1), (double)table->lines.count);
    }
    add_lanes(&pilots->gauges, 1, gauges);
}

/* For uniform points those powers are uniform on the unit interval. */
bool bl_sparse_pilots_are_dispersed(const bl_sparse_pilots *pilots)
{
    return bl_lane_mean(&pilots->gauges, 0) > 0.5 - GAUGE_ERRORS / sqrt(12 * pilots->gauges.draws);
}

/* One step along each line shows how long the steps are. */
static void add_steps(bl_sparse_pilots *pilots)
{
    const bl_line_batch *lanes = &pilots->batch->lanes;
    bl_line_table once = pilots->transition->table;
    size_t count = once.lines.count;
    bl_stream stream = bl_sparse_pilots_stream(pilots);
    once.lines.order = pilots->each_line;
    once.lines.turns = count;
    memcpy(lanes->kept, lanes->coordinates, count * BL_BATCH_WIDTH * sizeof(double));
    bl_line_batch_sweep(&once, lanes, &stream, 0, count, false);
    bl_along(count * BL_BATCH_WIDTH, lanes->coordinates, -1, lanes->kept, lanes->kept);
    add_lanes(&pilots->steps, count, lanes->kept);
}

static void forget(bl_sparse_pilots *pilots, size_t thin)
{
    pilots->thin = thin;
    pilots->coordinates.draws = pilots->values.draws = pilots->gauges.draws = 0;
}

static void look(bl_sparse_pilots *pilots)
{
    const bl_line_batch *lanes = &pilots->batch->lanes;
    add_lanes(&pilots->coordinates, pilots->transition->table.lines.count, lanes->coordinates);
    add_lanes(&pilots->values, pilots->watched, lanes->values);
    add_gauges(pilots);
}

billiard_status bl_sparse_survey(bl_sparse_pilots *pilots, size_t thin, billiard_error *error)
{
    forget(pilots, thin);
    pilots->steps.draws = 0;
    for (size_t round = 0; round < SURVEY_SKIPPED + SURVEY_ROUNDS; round++) {
        BL_TRY(run(pilots, thin, error));
        if (round >= SURVEY_SKIPPED) {
            look(pilots);
            add_steps(pilots);
        }
    }
    return BILLIARD_OK;
}

static void start_trial(const bl_sparse_pilots *pilots)
{
    memset(pilots->means, 0, (2 * pilots->watched + 1) * sizeof *pilots->means);
    for (size_t j = 0; j < pilots->watched; j++) {
        double scale = 1 / sqrt(bl_lane_variance(&pilots->values, j));
        pilots->centres[j] = bl_lane_mean(&pilots->values, j);
        pilots->scales[j] = isfinite(scale) ? scale : 0;
    }
}

/* On the boundary, a value that is beyond its bound stands for the bound. */
static void record_round(const bl_sparse_pilots *pilots, size_t round, size_t group)
{
    const bl_standard_form *form = &pilots->transition->target.form;
    double totals[BL_BATCH_WIDTH] = {0};
    for (size_t j = 0; j < pilots->watched; j++) {
        const double *values = pilots->batch->lanes.values + j * BL_BATCH_WIDTH;
        double lower = form->lower[j] - form->centre[j];
        double upper = form->upper[j] - form->centre[j];
        double standard[BL_BATCH_WIDTH];
        double squares[BL_BATCH_WIDTH];
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            double value = bl_smaller(bl_larger(values[c], lower), upper);
            standard[c] = (value - pilots->centres[j]) * pilots->scales[j];
            squares[c] = standard[c] * standard[c];
            totals[c] += squares[c];
        }
        bl_batch_means_add(&pilots->means[2 * j], standard, round, group);
        bl_batch_means_add(&pilots->means[2 * j + 1], squares, round, group);
    }
    bl_batch_means_add(&pilots->means[2 * pilots->watched], totals, round, group);
}

/* The worst of many estimates is too high by about sqrt(2 log count) standard errors. Only half of
 * that is forgiven, since the worst may be a statistic that really stands alone. */
static bl_autocorrelation judge_trial(const bl_sparse_pilots *pilots, size_t group)
{
    size_t count = 2 * pilots->watched + 1;
    size_t rounds = GROUPS * group;
    double errors = sqrt(2 * log((double)count)) / 2;
    double excess = 1 + errors * sqrt(2.0 / (GROUPS * BL_BATCH_WIDTH));
    bl_autocorrelation worst = {0, 0};
    for (size_t i = 0; i < count; i++) {
        double time = bl_batch_means_time(&pilots->means[i], rounds, group) / excess;
        time *= 1 + fmax(time - 1, 0) / (double)group; /* What the groups' ends cut off. */
        double correlation = bl_batch_means_correlation(&pilots->means[i], rounds);
        worst.draws_per_ess = fmax(worst.draws_per_ess, time);
        worst.correlation = fmax(worst.correlation, correlation);
        if (i < 2 * pilots->watched) {
            pilots->draws_per_ess[i / 2] = fmax(time, i % 2 ? pilots->draws_per_ess[i / 2] : 0);
        }
    }
    /* The worst correlation is noisier still, and is needed only where the time saturates. */
    worst.correlation = worst.draws_per_ess > (double)group ? worst.correlation : 0;
    return worst;
}

billiard_status bl_sparse_trial(void *data, size_t thin, double work, bl_trial *trial,
                                billiard_error *error)
{
    (void)work;
    bl_sparse_pilots *pilots = data;
    const bl_sparse_transition *transition = pilots->transition;
    bool inside = transition->ends.weights == NULL;
    size_t facets[BL_BATCH_WIDTH];
    trial->work = (double)thin * bl_sparse_step_work(transition) + bl_sparse_pass_work(transition);
    size_t group = trial->work < DEAR_DRAW ? LONG_GROUP : SHORT_GROUP;
    start_trial(pilots);
    if (inside) {
        forget(pilots, thin);
    }
    BL_TRY(run(pilots, SKIPPED_ROUNDS * thin, error));
    for (size_t round = 0; round < GROUPS * group; round++) {
        BL_TRY(run(pilots, thin, error));
        if (!inside) {
            bl_sparse_batch_land(pilots->batch, facets);
        } else if (round % ROUNDS_PER_LOOK == ROUNDS_PER_LOOK - 1) {
            look(pilots);
        }
        record_round(pilots, round, group);
    }
    trial->mixing = judge_trial(pilots, group);
    return BILLIARD_OK;
}
