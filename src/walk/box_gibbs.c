/* Gibbs sampling of a Gaussian or an exponential within bounds: a step is one sweep of the user's
 * own variables, which costs the non-zeros of the precision, for 16 chains at once. */
#include "rounding/truncated.h"
#include "walk/costs.h"
#include "walk/tuning/tune.h"
#include "walk/variables/trials.h"

#include <math.h>

/* Bounds on the sweeps that it takes to forget a start. Past the most, or past the least and the
 * work of this many dense products, walks that follow the correlations are sure to be better. */
#define LEAST_PATIENCE 200
#define MOST_PATIENCE 20000
#define PATIENCE_IN_PRODUCTS 100

/* A start is forgotten once the squares of what is left of it, in deviations, sum to this. A slow
 * direction is far wider than it is given the others, hence so small a number. */
#define NOTHING_LEFT 1e-8

/* The descent to the mode ends once no variable moves by more than this many deviations. */
#define AT_REST 0.01

/* Past this many, measurements are better kept as rows, as other walks keep them. */
#define MOST_MEASURED_ENTRIES 1e7

/* A slice forgets more slowly than an exact draw does, by less than this factor. */
#define SLICE_LAG 3

typedef struct box_gibbs {
    bl_variables_transition common;
    bl_conditionals laws;
} box_gibbs;

static double sweep_work(const bl_conditionals *laws)
{
    return bl_gibbs_sweep_work(laws->count, laws->starts[laws->count]);
}

static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_variables_batch *batch = data;
    const bl_conditionals *laws = &((const box_gibbs *)batch->transition)->laws;
    double *lanes = batch->scratch;
    const double *points[BL_BATCH_WIDTH];
    for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
        /* Idle lanes shadow the first chain. */
        points[c] = bl_row(&batch->states, c < batch->count ? c : 0);
    }
    for (size_t j = 0; j < laws->count; j++) {
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            lanes[j * BL_BATCH_WIDTH + c] = points[c][j];
        }
    }
    stream.step++;
    stream.position = 0;
    for (size_t step = 0; step < steps; step++) {
        bl_kernel_variant(0)->gibbs(laws, &stream, lanes);
        BL_TRY(bl_pulse_beat(batch->pulse, BL_BATCH_WIDTH * sweep_work(laws), error));
    }
    for (size_t c = 0; c < batch->count; c++) {
        double *point = bl_row(&batch->states, c);
        for (size_t j = 0; j < laws->count; j++) {
            point[j] = lanes[j * BL_BATCH_WIDTH + c];
        }
        batch->tallies[c].work += (double)steps * sweep_work(laws);
    }
    return BILLIARD_OK;
}

/* Takes the variables in passes, each of which skips the neighbours of the one just taken. */
static void choose_order(const bl_conditionals *laws, bool *taken, size_t *blocked_by)
{
    enum { PASSES = 3 };
    for (size_t pass = 1, count = 0; pass <= PASSES; pass++) {
        for (size_t j = 0; j < laws->count; j++) {
            if (!taken[j] && (pass == PASSES || count == 0 || blocked_by[j] != count)) {
                taken[j] = true;
                laws->order[count++] = (uint32_t)j;
                for (size_t k = laws->starts[j]; k < laws->starts[j + 1]; k++) {
                    blocked_by[laws->columns[k]] = count;
                }
            }
        }
    }
}

static void fill_laws(const box_gibbs *self, const bl_sparse *hessian)
{
    const bl_conditionals *laws = &self->laws;
    for (size_t j = 0, end = 0; j < laws->count; j++) {
        laws->lower[j] = fmax(self->common.lower[j], -BL_FAR);
        laws->upper[j] = fmin(self->common.upper[j], BL_FAR);
        for (size_t k = hessian->starts[j]; k < hessian->starts[j + 1]; k++) {
            if (hessian->indices[k] == j) {
                laws->curvature[j] = hessian->values[k];
            } else {
                laws->columns[end] = (uint32_t)hessian->indices[k];
                laws->values[end++] = hessian->values[k];
            }
        }
        laws->starts[j + 1] = end;
    }
}

static billiard_status build(const bl_walk *walk, const bl_request *request,
                             bl_transition **transition, billiard_error *error)
{
    BL_TRY(bl_variables_transition_new(walk, request, sizeof(box_gibbs), transition, error));
    box_gibbs *self = (box_gibbs *)*transition;
    bl_pool *pool = &self->common.base.pool;
    size_t n = request->body->info.variables;
    bl_pool scratch = {0};
    bl_sparse hessian = bl_density_sparse_hessian(&scratch, request->density);
    double *origin = BL_NEW(&scratch, double, 4 * n);
    bool *taken = BL_NEW(&scratch, bool, n);
    size_t *blocked_by = BL_NEW(&scratch, size_t, n);
    pool->failed |= scratch.failed;
    size_t entries = pool->failed ? 0 : bl_sparse_entries(&hessian);
    self->common.scratch = BL_BATCH_WIDTH * n;
    self->laws = (bl_conditionals){.count = n,
                                   .lower = BL_NEW(pool, double, n),
                                   .upper = BL_NEW(pool, double, n),
                                   .slope = BL_NEW(pool, double, n),
                                   .curvature = BL_NEW(pool, double, n),
                                   .starts = BL_NEW(pool, size_t, n + 1),
                                   .columns = BL_NEW(pool, uint32_t, entries),
                                   .values = BL_NEW(pool, double, entries),
                                   .order = BL_NEW(pool, uint32_t, n)};
    if (!pool->failed) {
        bl_density_quadratic(request->density, origin, self->laws.slope, origin + n);
        fill_laws(self, &hessian);
        choose_order(&self->laws, taken, blocked_by);
    }
    bl_pool_free(&scratch);
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static double pull_on(const bl_conditionals *laws, size_t j, const double *x)
{
    double sum = 0;
    for (size_t k = laws->starts[j]; k < laws->starts[j + 1]; k++) {
        sum += laws->values[k] * x[laws->columns[k]];
    }
    return sum;
}

/* One over the most variance that a variable can have given the others, which it has when its mean
 * is half way between its bounds. */
static double stiffness_of(const bl_conditionals *laws, size_t j)
{
    double width = laws->upper[j] - laws->lower[j];
    double span = width * sqrt(laws->curvature[j]);
    if (span < 0.1 || span > 12) {
        return fmax(laws->curvature[j], 12 / (width * width));
    }
    double mean;
    double variance;
    bl_truncated_moments(1, 0, -span / 2, span / 2, &mean, &variance);
    return laws->curvature[j] / fmin(variance, 1);
}

/* How many sweeps of Gauss and Seidel's method it takes to forget a random start, which is about
 * how many the sampler takes at worst; INFINITY if more than `patience`. Pilots alone could miss a
 * slow direction, since they start together and it would not yet have spread them. */
static double sweeps_to_forget(const bl_conditionals *laws, const double *stiffnesses,
                               double patience, double *x)
{
    enum { STRETCH = 8 };
    bl_kernel_variant(0)->random(&(bl_stream){0}, true, 1, laws->count, x, 0);
    double before = INFINITY;
    for (int sweeps = 0;; sweeps++) {
        double left = 0;
        for (size_t j = 0; j < laws->count; j++) {
            double stiffness = stiffnesses[j];
            x[j] = sweeps == 0 ? x[j] / sqrt(stiffness) : -pull_on(laws, j, x) / stiffness;
            left += x[j] != 0 ? x[j] * x[j] * stiffness : 0;
        }
        if (left < NOTHING_LEFT) {
            return sweeps;
        }
        if (sweeps % STRETCH == 0) {
            double to_go = STRETCH * (log(left) - log(NOTHING_LEFT)) / log(before / left);
            if (sweeps > 2 * STRETCH && !(to_go > 0 && sweeps + to_go <= patience)) {
                return INFINITY;
            }
            before = left;
        }
    }
}

/* Descends one variable at a time from the inner point. False unless it comes to rest, at a point
 * whose coordinates resolve the density. */
static bool find_mode(const bl_conditionals *laws, const double *inner, double patience, double *x)
{
    double moved = INFINITY;
    for (size_t j = 0; j < laws->count; j++) {
        x[j] = inner[j];
    }
    for (int sweeps = 0; moved > AT_REST && sweeps < patience; sweeps++) {
        moved = 0;
        for (size_t j = 0; j < laws->count; j++) {
            double slope = laws->slope[j] + pull_on(laws, j, x);
            double best =
                slope == 0 && laws->curvature[j] == 0 ? x[j] : -slope / laws->curvature[j];
            best = fmin(fmax(best, laws->lower[j]), laws->upper[j]);
            moved = fmax(moved, best != x[j] ? fabs(best - x[j]) * sqrt(laws->curvature[j]) : 0);
            x[j] = best;
        }
    }
    for (size_t j = 0; j < laws->count; j++) {
        double slope = laws->slope[j] + pull_on(laws, j, x) + laws->curvature[j] * x[j];
        double steepness = fabs(slope) + sqrt(laws->curvature[j]);
        if (!(steepness < BL_STEEPEST && steepness * fabs(x[j]) < BL_MOST_DEVIATIONS)) {
            return false;
        }
    }
    return moved <= AT_REST;
}

/* A measured combination of k variables puts k^2 entries in the precision. */
static bool has_affordable_precision(const bl_rows *measurements)
{
    double entries = 0;
    for (size_t i = 0; i < measurements->count; i++) {
        entries += pow((double)(measurements->starts[i + 1] - measurements->starts[i]), 2);
    }
    return entries < MOST_MEASURED_ENTRIES;
}

static bool applies(const bl_request *request)
{
    return bl_density_has_quadratic(request->density) &&
           bl_density_is_quadratic(request->density) && request->body->info.dimension > 0 &&
           bl_is_box(request->body) && has_affordable_precision(&request->density->measurements);
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    BL_TRY(
        build(bl_walk_numbered(BILLIARD_BOX_GIBBS), &warmup->request, &tuned->transition, error));
    const bl_conditionals *laws = &((box_gibbs *)tuned->transition)->laws;
    double *x = BL_NEW(&tuned->transition->pool, double, 2 * laws->count);
    if (x == NULL) {
        return BL_NO_MEMORY(error);
    }
    double *stiffnesses = x + laws->count;
    for (size_t j = 0; j < laws->count; j++) {
        stiffnesses[j] = stiffness_of(laws, j);
    }
    double work = sweep_work(laws);
    double affordable =
        PATIENCE_IN_PRODUCTS * bl_dense_product_work(laws->count, laws->count) / work;
    double patience = warmup->request.options->walk == BILLIARD_BOX_GIBBS
                          ? MOST_PATIENCE
                          : fmin(LEAST_PATIENCE + affordable, MOST_PATIENCE);
    double sweeps = sweeps_to_forget(laws, stiffnesses, patience, x);
    if (sweeps > patience ||
        !find_mode(laws, warmup->request.body->info.interior_point, patience, x)) {
        bl_withdraw(tuned);
        return BILLIARD_OK;
    }
    bl_tally tally;
    tuned->thin = 1;
    BL_TRY(bl_start_pilots(x, tuned, error));
    BL_TRY(bl_move_pilots(warmup, SLICE_LAG * (10 + (size_t)sweeps), tuned, &tally, error));
    return bl_thin_pilots(warmup, work, patience, rival, tuned, error);
}

static billiard_status load(const bl_walk *walk, const bl_request *request, bl_reader *reader,
                            bl_transition **transition, billiard_error *error)
{
    (void)reader;
    return applies(request) ? build(walk, request, transition, error) : bl_refuse_saved_walk(error);
}

const bl_walk bl_box_gibbs = {.name = "box-gibbs",
                              .number = BILLIARD_BOX_GIBBS,
                              .applies = applies,
                              .tune = tune,
                              .advance = advance,
                              .load = load,
                              BL_VARIABLES_WALK};
