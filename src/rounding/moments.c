/* Each slab is stood in for by a site exp(-weight t^2 / 2 - pull t), where t is its normal times
 * the offset from the mean. The barrier's logarithms give the first sites, and are already exact
 * for an exponential law on an orthant. */
#include "rounding/moments.h"
#include "core/order.h"
#include "linalg/dense.h"
#include "rounding/truncated.h"
#include <math.h>

#define MOST_SWEEPS 60
#define SETTLED 0.05     /* In standard deviations, and in relative variances. */
#define MOST_DAMPING 0.8 /* The largest share of an update that is taken. */
#define MOST_HALVINGS 30
#define FAR 7.0          /* Deviations of the cavity beyond which a slab has no effect. */
#define FLAT_CAVITY 1e-8 /* The least precision of a cavity, relative to the marginal's. */

typedef struct propagation {
    bl_barrier *barrier;
    double *weights, *pull; /* Of the sites, were the update taken in full. */
    double *mixed_pull;
    bl_matrix factor;
} propagation;

/* Matches the moments of one site, and returns by how much the marginal missed them. */
static double match_site(const propagation *p, size_t i)
{
    const bl_barrier *b = p->barrier;
    double spread = bl_length(b->metric.image.columns, bl_row(&b->metric.image, i));
    double precision = bl_larger(1 - b->weights[i] * spread * spread, FLAT_CAVITY);
    double slope = -b->pull[i] * spread;
    double lower = -b->slack[2 * i] / spread;
    double upper = b->slack[2 * i + 1] / spread;
    double mean = -slope / precision;
    double variance = 1 / precision;
    p->weights[i] = p->pull[i] = 0;
    if (bl_smaller(upper - mean, mean - lower) < FAR * sqrt(variance)) {
        bl_truncated_moments(precision, slope, lower, upper, &mean, &variance);
        double added = bl_larger(1 / variance - precision, 0);
        p->weights[i] = added / (spread * spread);
        p->pull[i] = (-mean * (precision + added) - slope) / spread;
    }
    return bl_larger(fabs(mean), fabs(variance - 1) / bl_larger(variance, 1));
}

/* Proposes new sites. `distance` gets how far they are from the old, singly or all together, and
 * `growth` the most that the precision along an axis would gain. */
static billiard_status propose(const propagation *p, double *distance, double *growth,
                               billiard_error *error)
{
    bl_barrier *b = p->barrier;
    bl_metric *metric = &b->metric;
    BL_TRY(bl_metric_map(metric, error));
    double change = 0;
    for (size_t i = 0; i < b->slabs->normals.rows; i++) {
        change = bl_larger(change, match_site(p, i));
    }
    BL_TRY(bl_metric_weigh(metric, p->weights, error));
    bl_barrier_gradient(b, p->pull, b->step);
    bl_combine(&metric->axes, b->step, metric->work);
    *growth = 0;
    for (size_t j = 0; j < metric->gram.rows; j++) {
        double *row = bl_row(&metric->gram, j);
        row[j] -= 1;
        double size = bl_length(metric->gram.rows, row);
        *growth = bl_larger(*growth, row[j] > 0 ? size : 0);
        change = bl_larger(change, bl_larger(size, fabs(metric->work[j])));
    }
    *distance = change;
    return BILLIARD_OK;
}

/* Finds the step of the mean under a share of the update; false if that leaves the slabs. */
static bool try_share(const propagation *p, double share)
{
    bl_barrier *b = p->barrier;
    const bl_metric *metric = &b->metric;
    const bl_matrix *factor = &p->factor;
    size_t d = factor->rows;
    for (size_t j = 0; j < d; j++) {
        for (size_t k = 0; k < d; k++) {
            bl_row(factor, j)[k] = share * bl_row(&metric->gram, j)[k] + (j == k);
        }
    }
    if (!bl_cholesky(d, factor->values, factor->stride)) {
        return false;
    }
    for (size_t i = 0; i < b->slabs->normals.rows; i++) {
        p->mixed_pull[i] = b->pull[i] + share * (p->pull[i] - b->pull[i]);
    }
    bl_barrier_gradient(b, p->mixed_pull, b->step);
    bl_combine(&metric->axes, b->step, metric->work);
    bl_divide_lower(BL_TRANSPOSED, 1, d, factor->values, factor->stride, metric->work, d);
    bl_divide_lower(BL_PLAIN, 1, d, factor->values, factor->stride, metric->work, d);
    bl_scale(d, -1, metric->work);
    bl_project(&metric->axes, metric->work, b->step);
    bl_project(&b->slabs->normals, b->step, b->rates);
    return bl_barrier_room(b) == 1;
}

static billiard_status update(const propagation *p, double share, bool *stuck,
                              billiard_error *error)
{
    bl_barrier *b = p->barrier;
    for (int halving = 0; !try_share(p, share); halving++) {
        BL_TRY(bl_progress_tick(b->metric.progress, error));
        *stuck = halving == MOST_HALVINGS;
        if (*stuck) {
            return BILLIARD_OK;
        }
        share /= 2;
    }
    BL_TRY(bl_metric_rebase(&b->metric, &p->factor, error));
    bl_barrier_move(b, 1);
    for (size_t i = 0; i < b->slabs->normals.rows; i++) {
        b->weights[i] += share * (p->weights[i] - b->weights[i]);
        b->pull[i] = p->mixed_pull[i] + b->weights[i] * b->rates[i];
    }
    return BILLIARD_OK;
}

billiard_status bl_propagate(bl_pool *pool, bl_barrier *barrier, billiard_error *error)
{
    size_t m = barrier->slabs->normals.rows;
    size_t d = barrier->slabs->normals.columns;
    propagation p = {.barrier = barrier, .factor = bl_matrix_zeros(pool, d, d)};
    p.weights = BL_NEW(pool, double, m);
    p.pull = BL_NEW(pool, double, m);
    p.mixed_pull = BL_NEW(pool, double, m);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    /* The sites must put the mean exactly at the point, which the last Newton step does. */
    bl_barrier_move(barrier, 1);
    for (size_t i = 0; i < m; i++) {
        barrier->pull[i] += barrier->weights[i] * barrier->rates[i];
    }
    double share = MOST_DAMPING;
    double last_change = INFINITY;
    bool stuck = false;
    for (int sweep = 0; sweep < MOST_SWEEPS && !stuck; sweep++) {
        double growth = 0;
        double change = 0;
        BL_TRY(propose(&p, &change, &growth, error));
        share = change > last_change ? bl_larger(0.6 * share, 0.1)
                                     : bl_smaller(1.2 * share, MOST_DAMPING);
        last_change = change;
        if (change < SETTLED) {
            break;
        }
        BL_TRY(update(&p, share / bl_larger(share * growth, 1), &stuck, error));
    }
    return BILLIARD_OK;
}

static billiard_status fit(bl_pool *work, const bl_slabs *slabs, const bl_matrix *hessian,
                           const double *slope, const bl_progress *progress, bl_barrier *barrier,
                           billiard_error *error)
{
    billiard_status status =
        bl_barrier_start(work, slabs, hessian, slope, progress, barrier, error);
    for (int step = 0; step < BL_MOST_CENTRINGS && status == BILLIARD_OK && !barrier->centred;
         step++) {
        status = bl_barrier_advance(barrier, error);
    }
    if (work->failed || status == BILLIARD_CANCELLED) {
        return status;
    }
    if (!barrier->centred) {
        return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                       "the density does not fall in every direction in which the body is "
                       "unbounded, or is too narrow for double precision");
    }
    return bl_propagate(work, barrier, error);
}

billiard_status bl_fit_moments(bl_pool *pool, const bl_slabs *slabs, const bl_matrix *hessian,
                               const double *slope, const bl_progress *progress, double *centre,
                               bl_matrix *axes, billiard_error *error)
{
    bl_pool work = {0};
    bl_barrier barrier;
    bl_matrix dense = hessian != NULL ? bl_matrix_dense(&work, hessian) : (bl_matrix){0};
    billiard_status status = work.failed ? BL_NO_MEMORY(error)
                                         : fit(&work, slabs, hessian != NULL ? &dense : NULL, slope,
                                               progress, &barrier, error);
    if (status == BILLIARD_OK) {
        for (size_t j = 0; j < slabs->normals.columns; j++) {
            centre[j] = barrier.point[j];
        }
        *axes = bl_matrix_transposed(pool, &barrier.metric.axes);
        status = pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    }
    bl_pool_free(&work);
    return status;
}
