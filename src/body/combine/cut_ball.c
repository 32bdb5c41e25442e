/* The uniform law on slabs cut by the unit ball is close to the law exp(-beta |z|^2 / 2) on the
 * slabs alone, where beta is the saddle point: the mean of |z|^2 is 1 - 2 / beta. That holds for
 * the whole ball, a thin cap, and a polytope that the ball hardly reaches. */
#include "body/combine/cut_ball.h"
#include "body/tolerance.h"
#include "linalg/dense.h"
#include "rounding/moments.h"
#include <math.h>

#define MOST_FITS 40
#define MOST_BETA 1e15 /* Past this the gap is lost in rounding. */

typedef struct fit {
    bl_slabs slabs; /* About the anchor. */
    const double *anchor;
    double *slope, *mean, *deviations, *along;
    bl_matrix hessian, directions;
} fit;

static billiard_status fit_in(bl_pool *pool, fit *self, double beta, billiard_error *error)
{
    size_t d = self->hessian.rows;
    for (size_t i = 0; i < d; i++) {
        self->hessian.values[i] = beta;
        self->slope[i] = beta * self->anchor[i];
    }
    bl_matrix fitted;
    BL_TRY(bl_fit_moments(pool, &self->slabs, &self->hessian, self->slope, NULL, self->mean,
                          &fitted, error));
    bl_along(d, self->anchor, 1, self->mean, self->mean);
    for (size_t i = 0; i < d; i++) {
        for (size_t j = 0; j < d; j++) {
            bl_row(&self->directions, i)[j] = bl_matrix_at(&fitted, i, j);
        }
    }
    return bl_svd(d, d, self->directions.values, self->directions.stride, self->deviations, true,
                  error);
}

/* The beta that solves the equation if the mean of |z|^2 is a + b / beta; 0 if none does. */
static double better_beta(const fit *self, double beta)
{
    size_t d = self->hessian.rows;
    double gap = 1 - bl_dot(d, self->mean, self->mean);
    double b = 0;
    bl_project(&self->directions, self->mean, self->along);
    for (size_t i = 0; i < d; i++) {
        double variance = self->deviations[i] * self->deviations[i];
        gap -= variance;
        b += beta * beta * variance * (variance + 2 * self->along[i] * self->along[i]);
    }
    return gap + b / beta > 0 ? (2 + b) / (gap + b / beta) : 0;
}

/* The tilted law lets |z|^2 vary freely, where the ball leaves it only a gap of about 2 / beta.
 * Conditioning on that narrows the law along the mean. */
static billiard_status narrow_radially(fit *self, double beta, billiard_error *error)
{
    size_t d = self->hessian.rows;
    double *unit = self->along;
    double rest = 1 / (beta * beta);
    for (size_t i = 0; i < d; i++) {
        rest += pow(self->deviations[i], 4) / 2;
        unit[i] *= self->deviations[i];
        bl_scale(d, self->deviations[i], bl_row(&self->directions, i));
    }
    double radial = bl_normalise(d, unit);
    double loss = 1 - sqrt(rest / (rest + radial * radial));
    bl_combine(&self->directions, unit, self->slope);
    for (size_t i = 0; i < d; i++) {
        double *row = bl_row(&self->directions, i);
        bl_along(d, row, -loss * unit[i], self->slope, row);
    }
    return bl_svd(d, d, self->directions.values, self->directions.stride, self->deviations, true,
                  error);
}

static billiard_status settle(fit *self, bl_overlap *overlap, billiard_error *error)
{
    size_t d = self->hessian.rows;
    double beta = (double)d + 2;
    double low = 0;
    double high = INFINITY;
    for (int round = 0; round < MOST_FITS && beta < MOST_BETA; round++) {
        bl_pool pool = {0};
        billiard_status status = fit_in(&pool, self, beta, error);
        bl_pool_free(&pool);
        BL_TRY(status);
        double next = better_beta(self, beta);
        double gap = beta * (1 - bl_dot(d, self->mean, self->mean));
        bool inside = gap > 1;
        /* The mean of |z|^2 is within 2 d / beta of the least, and the fit's is close to it. */
        if (gap < -8 * ((double)d + 2) && gap < -beta * BL_FORGIVEN) {
            *overlap = BL_APART;
            return BILLIARD_OK;
        }
        if (inside && (fabs(next - beta) < 0.1 * beta || high < 1.2 * low)) {
            *overlap = BL_OVERLAPPING;
            return narrow_radially(self, beta, error);
        }
        *(inside && next > 0 && next < beta ? &high : &low) = beta;
        next = next > 0 ? fmin(next, 100 * beta) : 100 * beta;
        beta = next > 1.05 * low && next < high ? next : isinf(high) ? 2 * low : sqrt(low * high);
    }
    *overlap = BL_TOUCHING;
    return BILLIARD_OK;
}

billiard_status bl_fit_cut_ball(bl_pool *pool, const bl_slabs *slabs, const double *anchor,
                                bl_cut_ball *cap, billiard_error *error)
{
    size_t d = slabs->normals.columns;
    bl_matrix identity = bl_matrix_scalar(pool, d, 1);
    *cap = (bl_cut_ball){.mean = BL_NEW(pool, double, d),
                         .directions = bl_matrix_zeros(pool, d, d),
                         .deviations = BL_NEW(pool, double, d)};
    fit self = {.slabs = bl_slabs_pulled_back(pool, slabs, anchor, &identity),
                .anchor = anchor,
                .slope = BL_NEW(pool, double, d),
                .mean = cap->mean,
                .deviations = cap->deviations,
                .along = BL_NEW(pool, double, d),
                .hessian = identity,
                .directions = cap->directions};
    return pool->failed ? BL_NO_MEMORY(error) : settle(&self, &cap->overlap, error);
}
