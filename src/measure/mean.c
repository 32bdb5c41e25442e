/* Means over a sampler's draws: of a user's function, and of the indicator of each face. */
#include "measure/budget.h"

#include "body/exact/sizes.h"
#include "core/guard.h"
#include "core/hash.h"
#include "sampler/sampler.h"

#include <math.h>

/* The standard errors come from the scatter of independent chains, which fewer do not show. */
#define DEFAULT_CHAINS 64
#define LEAST_CHAINS 16
#define FIRST_ROUNDS 64

/* The most numbers in the buffer of draws. */
#define BUFFER 262144

typedef struct averager {
    billiard_function_fn function; /* NULL to count faces. */
    void *data;
    size_t count; /* Of the quantities. */
    billiard_estimate *estimates;

    bl_pool pool;
    billiard_sampler *sampler;
    bl_output output;
    size_t room, chains;
    double *sums; /* Of each chain, for each quantity. */
    double unit;  /* The standard error asked for, in which squares stay in range. */
    uint64_t seed;
    double offset; /* The function's first value, which keeps the sums small. */
} averager;

static billiard_status add_draw(averager *self, size_t index, uint64_t number,
                                billiard_error *error)
{
    if (self->function == NULL) {
        /* The window about an unbounded body has faces with no number of the user's. */
        size_t facet = self->output.facets[index];
        if (facet < self->count) {
            self->sums[facet * self->chains + number % self->chains] += 1 / self->unit;
        }
        return BILLIARD_OK;
    }
    double value = NAN;
    const double *x = self->output.points + index * self->sampler->plan->body->info.variables;
    int result = self->function(self->data, x, &value);
    if (result != 0 || !isfinite(value)) {
        return result != 0
                   ? BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the function returned %d", result)
                   : BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the function gave NaN or infinity");
    }
    self->offset = number == 0 ? value : self->offset;
    self->sums[number % self->chains] += (value - self->offset) / self->unit;
    return BILLIARD_OK;
}

static billiard_status draw_until(averager *self, double rounds, double needed,
                                  billiard_error *error)
{
    billiard_sampler *sampler = self->sampler;
    uint64_t end = (uint64_t)rounds * self->chains;
    for (size_t made; sampler->draws < end;) {
        uint64_t first = sampler->draws;
        BL_TRY(bl_runner_report(&sampler->runner, BILLIARD_DRAWING,
                                needed > 0 ? (double)first / (needed * (double)self->chains) : 0,
                                error));
        BL_TRY(bl_sampler_produce(sampler, end - first < self->room ? end - first : self->room,
                                  self->output, &made, error));
        for (size_t i = 0; i < made; i++) {
            BL_TRY(add_draw(self, i, first + i, error));
        }
    }
    billiard_diagnostics diagnostics;
    return billiard_sampler_diagnose(sampler, &diagnostics, NULL, NULL, error);
}

/* Fills the estimates and returns the worst standard error. */
static double estimate(const averager *self, double rounds)
{
    double worst = 0;
    for (size_t k = 0; k < self->count; k++) {
        double sum;
        double spread =
            sqrt(bl_variance_of_mean(self->sums + k * self->chains, 1, self->chains, &sum)) /
            rounds;
        /* A face or a subset that was never hit may still have about one draw's share. */
        spread =
            sum == 0 && spread == 0 ? 1 / (rounds * (double)self->chains) : spread * self->unit;
        self->estimates[k] = (billiard_estimate){.value = self->offset + sum / rounds * self->unit,
                                                 .standard_error = spread,
                                                 .seed = self->seed};
        worst = fmax(worst, spread);
    }
    return worst;
}

static billiard_status average(averager *self, double standard_error, billiard_error *error)
{
    size_t variables = self->sampler->plan->body->info.variables;
    self->room = (BUFFER / (self->chains * variables) + 1) * self->chains;
    self->output.points = BL_NEW(&self->pool, double, self->room *variables);
    self->output.facets = self->function == NULL ? BL_NEW(&self->pool, size_t, self->room) : NULL;
    self->sums = BL_NEW(&self->pool, double, self->count * self->chains);
    if (self->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    /* An indicator that has not been seen to vary yet must be given the chance to. */
    double rounds = fmax(FIRST_ROUNDS, ceil(fmin(10 / standard_error, 1e6) / (double)self->chains));
    for (double needed = 0;;) {
        BL_TRY(draw_until(self, rounds, needed, error));
        double worst = estimate(self, rounds);
        if (worst <= standard_error) {
            return BILLIARD_OK;
        }
        needed = rounds * pow(worst / standard_error, 2) / BL_MARGIN;
        BL_TRY(bl_check_work(needed * self->sampler->runner.round_work, standard_error, error));
        rounds = ceil(fmin(needed, BL_GROWTH * rounds));
    }
}

static billiard_status sample_and_average(averager *self, const billiard_body *body,
                                          billiard_domain domain, double standard_error,
                                          const billiard_options *options, billiard_error *error)
{
    bl_options ours;
    BL_TRY(bl_check_standard_error(standard_error, error));
    BL_TRY(bl_read_options(options, &ours, error));
    self->seed = ours.options.seed;
    self->unit = standard_error;
    BL_REQUIRE(ours.options.starts == NULL, error, "a mean takes no starts, which would bias it");
    size_t chains = ours.has_chains ? ours.options.chains : DEFAULT_CHAINS;
    self->chains = ours.options.chains = chains > LEAST_CHAINS ? chains : LEAST_CHAINS;
    /* Not the draws that a sampler with this seed would give. */
    ours.options.seed = bl_hash_word(BL_MEASURING, ours.options.seed);
    BL_TRY(billiard_sampler_new(&self->sampler, body, domain, &ours.options, error));
    BL_GUARD_FLOATING_POINT;
    billiard_status status = average(self, standard_error, error);
    billiard_sampler_free(self->sampler);
    bl_pool_free(&self->pool);
    return status;
}

/* Sets `done` if a formula gives the shares. A user who names a walk gets that walk's estimates. */
static billiard_status share_exactly(const billiard_body *body, double standard_error,
                                     const billiard_options *options, billiard_estimate *shares,
                                     bool *done, billiard_error *error)
{
    bl_options ours;
    BL_TRY(bl_check_standard_error(standard_error, error));
    BL_TRY(bl_read_options(options, &ours, error));
    if (ours.options.density != NULL || ours.options.facet_count > 0 ||
        ours.options.walk != BILLIARD_DEFAULT_WALK || body->defect.status != BILLIARD_OK ||
        body->info.dimension == 0) {
        return BILLIARD_OK;
    }
    bl_pool pool = {0};
    bl_sizes sizes = {0};
    double *exact = BL_NEW(&pool, double, body->info.facet_numbers);
    billiard_status status =
        exact != NULL ? bl_exact_sizes(body, &sizes, exact, error) : BL_NO_MEMORY(error);
    *done = status == BILLIARD_OK && sizes.has_shares;
    for (size_t facet = 0; *done && facet < body->info.facet_numbers; facet++) {
        shares[facet] = (billiard_estimate){.value = exact[facet], .seed = ours.options.seed};
    }
    bl_pool_free(&pool);
    return status;
}

billiard_status billiard_facet_shares(const billiard_body *body, double standard_error,
                                      const billiard_options *options, billiard_estimate *shares,
                                      billiard_error *error)
{
    BL_GIVEN(body, error);
    BL_GIVEN(shares, error);
    bool done = false;
    BL_TRY(share_exactly(body, standard_error, options, shares, &done, error));
    if (done) {
        return BILLIARD_OK;
    }
    averager self = {.count = body->info.facet_numbers, .estimates = shares};
    return sample_and_average(&self, body, BILLIARD_BOUNDARY, standard_error, options, error);
}

billiard_status billiard_mean(const billiard_body *body, billiard_domain domain,
                              billiard_function_fn function, void *data, double standard_error,
                              const billiard_options *options, billiard_estimate *mean,
                              billiard_error *error)
{
    BL_GIVEN(function, error);
    BL_GIVEN(mean, error);
    averager self = {.function = function, .data = data, .count = 1, .estimates = mean};
    return sample_and_average(&self, body, domain, standard_error, options, error);
}
