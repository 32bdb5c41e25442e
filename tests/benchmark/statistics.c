/* Rows for the densities that statisticians bring: truncated Gaussians, their probabilities, their
 * steps inside a Gibbs sampler, Dirichlet laws and a logistic posterior. */
#include "benchmark.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void dpotrf_(const char *triangle, const int *n, double *a, const int *stride, int *info,
             size_t length);

static billiard_status make_orthant(billiard_body **body, const subject *s)
{
    double *zeros = new_doubles(s->size);
    billiard_polytope orthant = {.size = sizeof orthant, .variables = s->size, .lower = zeros};
    billiard_status status = billiard_body_constraints(body, &orthant, &failure);
    free(zeros);
    return status;
}

static billiard_status make_simplex(billiard_body **body, const subject *s)
{
    return billiard_body_simplex(body, s->size, &failure);
}

/* If `fades`, the correlation falls as a power of the distance from the diagonal. */
static double *new_covariance(size_t n, double correlation, bool fades)
{
    double *covariance = new_doubles(n * n);
    for (size_t k = 0; k < n * n; k++) {
        int distance = abs((int)(k / n) - (int)(k % n));
        covariance[k] = pow(correlation, fades ? distance : distance > 0);
    }
    return covariance;
}

static void time_orthant(subject s)
{
    for (int fades = 0; fades < 2; fades++) {
        double *covariance = new_covariance(s.size, fades ? 0.5 : 0.9, fades);
        billiard_density density = {.size = sizeof density, .covariance = covariance};
        time_sampler("statistics", &s, fades ? "autoregressive" : "common-factor",
                     BILLIARD_INTERIOR, (billiard_options){.density = &density});
        free(covariance);
    }
    billiard_body_free(s.body);
}

static void time_probability(subject s, double wanted)
{
    enum { SEEDS = 8 };
    if (!start_row("statistics", s.name, "probability")) {
        return;
    }
    double *covariance = new_covariance(s.size, 0.5, false);
    billiard_density density = {.size = sizeof density, .covariance = covariance};
    double squares = 0;
    double start = processor_seconds();
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        billiard_measures found;
        billiard_options options = {.size = sizeof options, .seed = seed, .density = &density};
        must(make_orthant(&s.body, &s));
        must(billiard_measure(s.body, wanted, &options, &found, &failure));
        squares += pow(found.log_probability.value + log((double)s.size + 1), 2) / SEEDS;
        billiard_body_free(s.body);
    }
    double seconds = (processor_seconds() - start) / SEEDS;
    char note[100];
    (void)snprintf(note, sizeof note, "asked for %g, RMS error %.2g, squared times seconds %.2g",
                   wanted, sqrt(squares), squares * seconds);
    print_call(seconds, note);
    free(covariance);
}

typedef struct stepping {
    int n;
    billiard_gaussian *gaussian;
    gsl_rng *rng;
    double *covariance, *mean, *point, *factor;
} stepping;

static void step_after_mean(void *state)
{
    stepping *s = state;
    s->mean[0] = gsl_rng_uniform(s->rng) - 0.5;
    must(billiard_gaussian_set_mean(s->gaussian, s->mean, &failure));
    must(billiard_gaussian_step(s->gaussian, s->rng, s->point, &failure));
}

static void step_after_covariance(void *state)
{
    stepping *s = state;
    must(billiard_gaussian_set_covariance(s->gaussian, s->covariance, &failure));
    must(billiard_gaussian_step(s->gaussian, s->rng, s->point, &failure));
}

static void factorise(void *state)
{
    stepping *s = state;
    int info;
    memcpy(s->factor, s->covariance, (size_t)s->n * (size_t)s->n * sizeof(double));
    dpotrf_("L", &s->n, s->factor, &s->n, &info, 1);
}

static void time_steps(const char *name, size_t n)
{
    stepping s = {.n = (int)n,
                  .rng = gsl_rng_alloc(gsl_rng_mt19937),
                  .covariance = new_covariance(n, 0.5, true),
                  .mean = new_doubles(n),
                  .point = new_doubles(n),
                  .factor = new_doubles(n * n)};
    billiard_polytope orthant = {.size = sizeof orthant, .variables = n, .lower = s.mean};
    must(billiard_gaussian_new(&s.gaussian, &orthant, &failure));
    step_after_covariance(&s);
    if (start_row("statistics", name, "step-after-mean")) {
        print_call(time_call(step_after_mean, &s), "");
    }
    if (start_row("statistics", name, "step-after-covariance")) {
        print_call(time_call(step_after_covariance, &s), "");
    }
    if (start_row("statistics", name, "lapack-cholesky")) {
        print_call(time_call(factorise, &s), "");
    }
    billiard_gaussian_free(s.gaussian);
    gsl_rng_free(s.rng);
    free(s.covariance), free(s.mean), free(s.point), free(s.factor);
}

enum { COEFFICIENTS = 50, OBSERVATIONS = 400 };

/* Each row is an observation's covariates, negated if its outcome is 0. The prior is N(0, 4 I). */
typedef struct regression {
    double rows[OBSERVATIONS][COEFFICIENTS];
    double calls;
} regression;

static int log_posterior(void *data, size_t count, const double *x, double *values,
                         double *gradients)
{
    regression *model = data;
    model->calls += (double)count;
    for (size_t i = 0; i < count; i++, x += COEFFICIENTS) {
        double gradient[COEFFICIENTS] = {0};
        values[i] = 0;
        for (size_t r = 0; r < OBSERVATIONS; r++) {
            double odds = 0;
            for (size_t j = 0; j < COEFFICIENTS; j++) {
                odds += model->rows[r][j] * x[j];
            }
            values[i] -= fmax(-odds, 0) + log1p(exp(-fabs(odds)));
            double miss = 1 / (1 + exp(odds));
            for (size_t j = 0; gradients != NULL && j < COEFFICIENTS; j++) {
                gradient[j] += miss * model->rows[r][j];
            }
        }
        for (size_t j = 0; j < COEFFICIENTS; j++) {
            values[i] -= x[j] * x[j] / 8;
            gradient[j] -= x[j] / 4;
        }
        if (gradients != NULL) {
            memcpy(gradients + i * COEFFICIENTS, gradient, sizeof gradient);
        }
    }
    return 0;
}

/* The covariates are correlated, and half of the true coefficients lie on their constraint. */
static void simulate(regression *model)
{
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    for (size_t r = 0; r < OBSERVATIONS; r++) {
        double *row = model->rows[r];
        double odds = gsl_ran_logistic(rng, 1);
        for (size_t j = 0; j < COEFFICIENTS; j++) {
            row[j] = gsl_ran_gaussian(rng, sqrt(0.75)) + (j > 0 ? row[j - 1] / 2 : 0);
            odds += j % 2 == 0 ? 0.3 * row[j] : 0;
        }
        for (size_t j = 0; j < COEFFICIENTS; j++) {
            row[j] *= odds > 0 ? 1 : -1;
        }
    }
    gsl_rng_free(rng);
}

static void count_calls(bool has_one_mode)
{
    enum { DRAWS = 8000 };
    static regression model;
    subject s = {.name = "orthant-50", .size = COEFFICIENTS};
    if (!start_row("statistics", s.name, has_one_mode ? "logistic-one-mode" : "logistic")) {
        return;
    }
    simulate(&model);
    billiard_density density = {.size = sizeof density,
                                .log_densities = log_posterior,
                                .has_gradients = true,
                                .has_one_mode = has_one_mode,
                                .data = &model};
    billiard_options options = {.size = sizeof options, .seed = 1, .density = &density};
    billiard_sampler *sampler;
    billiard_diagnostics diagnostics;
    double *points = new_doubles(DRAWS * COEFFICIENTS);
    model.calls = 0;
    must(make_orthant(&s.body, &s));
    must(billiard_sampler_new(&sampler, s.body, BILLIARD_INTERIOR, &options, &failure));
    double warm_up = model.calls;
    must(billiard_sampler_draw(sampler, DRAWS, points, &failure));
    must(billiard_sampler_diagnose(sampler, &diagnostics, NULL, NULL, &failure));
    char note[100];
    (void)snprintf(note, sizeof note, "%.0f calls for an effective draw, after %.0f in warm-up",
                   (model.calls - warm_up) / diagnostics.ess, warm_up);
    print_call(0, note);
    billiard_sampler_free(sampler);
    billiard_body_free(s.body);
    free(points);
}

static void time_dirichlet(const char *name, double parameter)
{
    double parameters[20];
    subject s = {.name = "simplex-20", .size = COUNT_OF(parameters), .make = make_simplex};
    for (size_t j = 0; j < s.size; j++) {
        parameters[j] = parameter;
    }
    billiard_density density = {.size = sizeof density, .dirichlet = parameters};
    time_sampler("statistics", &s, name, BILLIARD_INTERIOR,
                 (billiard_options){.density = &density});
    billiard_body_free(s.body);
}

void run_statistics(void)
{
    time_orthant((subject){.name = "orthant-100", .size = 100, .make = make_orthant});
    time_orthant((subject){.name = "orthant-1000", .size = 1000, .make = make_orthant});
    time_probability((subject){.name = "orthant-20", .size = 20}, 0.0005);
    time_probability((subject){.name = "orthant-100", .size = 100}, 0.002);
    time_probability((subject){.name = "orthant-500", .size = 500}, 0.004);
    time_steps("orthant-10", 10);
    time_steps("orthant-50", 50);
    time_steps("orthant-200", 200);
    time_dirichlet("dirichlet-half", 0.5);
    time_dirichlet("dirichlet-tenth", 0.1);
    count_calls(false);
    count_calls(true);
}
