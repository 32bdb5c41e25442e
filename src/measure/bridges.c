/* The density is narrowed by ever tighter Gaussian factors until it overlaps a plain Gaussian,
 * whose integral is known; a smooth posterior does so at once. The ratio of the integrals of each
 * two neighbours comes from Bennett's (1976) bridge. Its weights lie between 0 and 1, so the
 * variance is finite whatever the density. All tuning uses draws that the estimate then leaves out.
 */
#include "measure/bridges.h"

#include "measure/narrowed.h"
#include "walk/options.h"

#include <math.h>

#define CHAINS BL_NARROWED_CHAINS
#define TRIAL_ROUNDS 16
#define TRIAL_DRAWS (CHAINS * TRIAL_ROUNDS)
#define FIRST_ROUNDS 32
#define MOST_STAGES 2000
#define MOST_PASSES 8

/* The mean weight across a bridge is 1/2 between equal laws. Narrowing aims at the first of these,
 * and ends at the second, which is lower because one bridge then stands for several. */
#define OVERLAP 0.25
#define ENOUGH_OVERLAP 0.05

/* A bridge from one law to the next. Its odds at a point are the logarithm of the ratio of their
 * densities, less `balance`, which is a guess at that of their integrals. */
typedef struct bridge {
    double precision; /* Of the narrowing on its near side. */
    double gap;       /* To the precision on its far side; 0 if that is the plain Gaussian. */
    double balance;
} bridge;

/* A law between two bridges, with each chain's sums of their weights. */
typedef struct stage {
    bridge ahead;
    double forward[CHAINS], backward[CHAINS];
    double rounds, round_work;
} stage;

typedef struct ladder {
    bl_narrowing narrowing;
    stage *stages;
    size_t count;              /* The last is the plain Gaussian. */
    double *mean, *deviations; /* Of that, in z. */
    double near[TRIAL_DRAWS], far[TRIAL_DRAWS], squares[TRIAL_DRAWS];
} ladder;

static double weight_of(double odds) { return 1 / (1 + exp(odds)); }

/* The odds across a bridge at draw c of the latest round. */
static double odds_at(const ladder *self, const bridge *across, size_t c)
{
    const bl_narrowing *draws = &self->narrowing;
    if (across->gap > 0) {
        return across->gap * draws->squares[c] - across->balance;
    }
    double odds = -draws->energies[c] - across->precision * draws->squares[c] - across->balance;
    for (size_t k = 0; k < draws->z.columns; k++) {
        double standard = (bl_row(&draws->z, c)[k] - self->mean[k]) / self->deviations[k];
        odds += standard * standard / 2;
    }
    return odds;
}

static double mean_weight(const double *odds, double scale, double shift)
{
    double sum = 0;
    for (size_t r = 0; r < TRIAL_DRAWS; r++) {
        sum += weight_of(scale * odds[r] - shift);
    }
    return sum / TRIAL_DRAWS;
}

/* Sets the plain Gaussian to the mean and deviations of some draws, and keeps their squares. */
static billiard_status fit_gaussian(ladder *self, billiard_error *error)
{
    bl_narrowing *draws = &self->narrowing;
    size_t d = draws->z.columns;
    bl_scale(d, 0, self->mean);
    bl_scale(d, 0, self->deviations);
    for (size_t r = 0; r < TRIAL_DRAWS; r++) {
        BL_TRY(r % CHAINS == 0 ? bl_draw_narrowed(draws, false, error) : BILLIARD_OK);
        self->squares[r] = draws->squares[r % CHAINS];
        for (size_t k = 0; k < d; k++) {
            double miss = bl_row(&draws->z, r % CHAINS)[k] - self->mean[k];
            self->mean[k] += miss / (double)(r + 1);
            self->deviations[k] += miss * miss * (double)r / (double)(r + 1);
        }
    }
    for (size_t k = 0; k < d; k++) {
        self->deviations[k] = sqrt(self->deviations[k] / TRIAL_DRAWS);
    }
    return BILLIARD_OK;
}

/* Balances the bridge to the plain Gaussian, and says whether it has overlap enough. */
static billiard_status try_last_bridge(ladder *self, bridge *last, bool *enough,
                                       billiard_error *error)
{
    bl_narrowing *draws = &self->narrowing;
    size_t inside = 0;
    for (size_t r = 0; r < TRIAL_DRAWS; r++) {
        BL_TRY(r % CHAINS == 0 ? bl_draw_normal(draws, self->mean, self->deviations, error)
                               : BILLIARD_OK);
        self->far[r] = odds_at(self, last, r % CHAINS);
        inside += self->far[r] > -INFINITY;
    }
    *enough = (double)inside >= ENOUGH_OVERLAP * TRIAL_DRAWS;
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t r = 0; *enough && r < TRIAL_DRAWS; r++) {
        BL_TRY(r % CHAINS == 0 ? bl_draw_narrowed(draws, true, error) : BILLIARD_OK);
        self->near[r] = odds_at(self, last, r % CHAINS);
        low = fmin(low, self->near[r] + log(ENOUGH_OVERLAP));
        high = fmax(high, self->near[r]);
    }
    for (int halvings = 0; *enough && high - low > 0.1 && halvings < 100; halvings++) {
        double middle = (low + high) / 2;
        bool over = mean_weight(self->near, 1, middle) > mean_weight(self->far, -1, -middle);
        *(over ? &high : &low) = middle;
    }
    last->balance = *enough ? (low + high) / 2 : 0;
    *enough = *enough && mean_weight(self->near, 1, last->balance) >= ENOUGH_OVERLAP &&
              mean_weight(self->far, -1, -last->balance) >= ENOUGH_OVERLAP;
    return BILLIARD_OK;
}

/* The widest gap with overlap enough, up to three times the precision that the draws have. */
static void choose_gap(const ladder *self, bridge *next)
{
    double least = INFINITY;
    for (size_t r = 0; r < TRIAL_DRAWS; r++) {
        least = fmin(least, self->squares[r]);
    }
    next->gap = 3 * (1 + next->precision);
    for (int tries = 0; tries < 100; tries++) {
        double sum = 0;
        next->gap *= tries > 0 ? 0.85 : 1;
        for (size_t r = 0; r < TRIAL_DRAWS; r++) {
            sum += exp(-next->gap * (self->squares[r] - least));
        }
        next->balance = next->gap * least - log(sum / TRIAL_DRAWS);
        if (mean_weight(self->squares, next->gap, next->balance) >= OVERLAP) {
            return;
        }
    }
}

/* Adds rounds to stage k, whose sampler is the latest unless it is the plain Gaussian. */
static billiard_status run_stage(ladder *self, size_t k, double rounds, double fraction,
                                 billiard_error *error)
{
    bl_narrowing *draws = &self->narrowing;
    stage *here = &self->stages[k];
    bool plain = k + 1 == self->count;
    for (uint64_t round = 0; round < (uint64_t)rounds; round++) {
        BL_TRY(bl_report(draws->options, fraction > 0 ? BILLIARD_DRAWING : BILLIARD_WARMING_UP,
                         fraction, error));
        BL_TRY(plain ? bl_draw_normal(draws, self->mean, self->deviations, error)
                     : bl_draw_narrowed(draws, here->ahead.gap == 0, error));
        for (size_t c = 0; c < CHAINS; c++) {
            here->forward[c] += plain ? 1 : weight_of(odds_at(self, &here->ahead, c));
            here->backward[c] += k == 0 ? 1 : weight_of(-odds_at(self, &here[-1].ahead, c));
        }
    }
    here->rounds += rounds;
    here->round_work = bl_narrowed_work(draws);
    billiard_diagnostics diagnostics;
    return billiard_sampler_diagnose(draws->sampler, &diagnostics, NULL, NULL, error);
}

static billiard_status build(ladder *self, billiard_error *error)
{
    bool ended = false;
    for (size_t k = 0; !ended; k++) {
        BL_TRY(bl_check_count("the ladder of Gaussians", k + 2, MOST_STAGES, error));
        bridge *ahead = &self->stages[k].ahead;
        ahead->precision =
            k > 0 ? self->stages[k - 1].ahead.precision + self->stages[k - 1].ahead.gap : 0;
        BL_TRY(bl_narrow(&self->narrowing, ahead->precision, error));
        BL_TRY(k == 0 ? bl_find_round_coordinates(&self->narrowing, error) : BILLIARD_OK);
        BL_TRY(fit_gaussian(self, error));
        BL_TRY(try_last_bridge(self, ahead, &ended, error));
        if (!ended) {
            choose_gap(self, ahead);
        }
        self->count = k + 2;
        BL_TRY(run_stage(self, k, FIRST_ROUNDS, 0, error));
    }
    return run_stage(self, self->count - 1, FIRST_ROUNDS, 0, error);
}

/* Returns a stage's part of the log integral. The chains are independent, so the scatter of their
 * first-order effects gives its variance. */
static double part_of(const stage *here, double *variance)
{
    double forward;
    double backward;
    double effects[CHAINS];
    bl_variance_of_mean(here->forward, 1, CHAINS, &forward);
    bl_variance_of_mean(here->backward, 1, CHAINS, &backward);
    for (size_t c = 0; c < CHAINS; c++) {
        effects[c] = here->backward[c] / backward - here->forward[c] / forward;
    }
    *variance = bl_variance_of_mean(effects, 1, CHAINS, &(double){0});
    return here->ahead.balance + log(backward / forward);
}

/* The standard deviation of a stage's part, were it from one round. */
static double spread_of(const stage *here)
{
    double variance;
    part_of(here, &variance);
    return sqrt(variance * here->rounds);
}

static billiard_estimate sum_of(const ladder *self)
{
    billiard_estimate total = {.value = self->narrowing.log_volume};
    for (size_t k = 0; k < self->narrowing.z.columns; k++) {
        total.value += log(sqrt(2 * M_PI) * self->deviations[k]);
    }
    for (size_t k = 0; k < self->count; k++) {
        double variance;
        total.value += part_of(&self->stages[k], &variance);
        total.standard_error += variance;
    }
    total.standard_error = sqrt(total.standard_error);
    return total;
}

/* The least work for a variance has each stage's rounds in proportion to spread / sqrt(work). The
 * samplers are made again, as keeping them all would take a dense matrix for each. */
static billiard_status run_pass(ladder *self, double standard_error, billiard_error *error)
{
    double difficulty = 0;
    double done = 0;
    for (size_t k = 0; k < self->count; k++) {
        difficulty += spread_of(&self->stages[k]) * sqrt(self->stages[k].round_work);
        done += self->stages[k].rounds * self->stages[k].round_work;
    }
    double scale = difficulty / standard_error / standard_error / BL_MARGIN;
    BL_TRY(bl_check_work(difficulty * scale, standard_error, error));
    for (size_t k = 0; k < self->count; k++) {
        const stage *here = &self->stages[k];
        double more = ceil(scale * spread_of(here) / sqrt(here->round_work) - here->rounds);
        if (more > 0) {
            bool needs_sampler = k + 1 < self->count && self->count > 2;
            BL_TRY(needs_sampler ? bl_narrow(&self->narrowing, here->ahead.precision, error)
                                 : BILLIARD_OK);
            BL_TRY(run_stage(self, k, more, done / (difficulty * scale), error));
            done += more * here->round_work;
        }
    }
    return BILLIARD_OK;
}

static billiard_status integrate(ladder *self, double standard_error, billiard_estimate *estimate,
                                 billiard_error *error)
{
    bl_pool *pool = &self->narrowing.pool;
    self->stages = BL_NEW(pool, stage, MOST_STAGES);
    self->mean = BL_NEW(pool, double, self->narrowing.body->info.dimension);
    self->deviations = BL_NEW(pool, double, self->narrowing.body->info.dimension);
    BL_TRY(bl_narrowing_start(&self->narrowing, error));
    BL_TRY(build(self, error));
    for (int passes = 0;; passes++) {
        *estimate = sum_of(self);
        /* Chains that stay apart keep their scatter however long they run. */
        if (!isfinite(estimate->value + estimate->standard_error) || passes == MOST_PASSES) {
            return BL_FAIL(error, BILLIARD_NOT_CONVERGED,
                           "the chains did not converge: some are stuck");
        }
        if (estimate->standard_error <= standard_error) {
            return BILLIARD_OK;
        }
        BL_TRY(run_pass(self, standard_error, error));
    }
}

billiard_status bl_bridge_integral(const billiard_body *body, const bl_density *density,
                                   double standard_error, const billiard_options *options,
                                   billiard_estimate *log_integral, billiard_error *error)
{
    ladder self = {.narrowing = {.body = body, .density = density, .options = options}};
    billiard_status status = integrate(&self, standard_error, log_integral, error);
    bl_narrowing_free(&self.narrowing);
    return status;
}
