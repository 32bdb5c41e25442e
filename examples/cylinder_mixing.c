/* Proposition 2.4 of the billiard paper: on a cylinder of radius 1 and length D in n dimensions,
 * the stochastic billiard needs about n^2 D^2 steps just to get from the middle to D / 4. A step's
 * variance along the axis is 8 / (n (n - 2)), so by Wald's identity it takes n (n - 2) / 8 times
 * the mean square of the place reached. The default sampler, which rounds the body, does not depend
 * on D.
 *
 * cylinder_mixing.gp plots the output. */
#include "example.h"

#define MOST 64
#define SIZES 4

static tally passage_time(const billiard_body *body, double length, const gsl_rng *rng, int runs,
                          double *theory)
{
    double n = (double)billiard_body_variables(body), start[MOST] = {0, 1};
    billiard_chain *chain;
    check(billiard_chain_new(&chain, body, BILLIARD_STOCHASTIC_BILLIARD, start, &error));
    tally time = {0}, square = {0};
    for (int run = 0; run < runs; run++) {
        check(billiard_chain_reset(chain, start, &error));
        double steps = 0, x = 0;
        while (fabs(x) < length / 4) {
            check(billiard_chain_step(chain, rng, &error));
            x = billiard_chain_point(chain)[0];
            steps++;
        }
        add(&time, steps);
        add(&square, x * x);
    }
    billiard_chain_free(chain);
    *theory = square.mean * n * (n - 2) / 8;
    return time;
}

static int discard(void *data, const billiard_draws *draws)
{
    (void)data;
    (void)draws;
    return 0;
}

/* The default sampler's steps for each effective draw of its worst statistic. */
static double default_cost(const billiard_body *body)
{
    billiard_sampler *sampler;
    billiard_settings settings;
    billiard_diagnostics found;
    billiard_options options = {
        .size = sizeof options, .seed = 1, .walk = BILLIARD_SPECULAR_BILLIARD};
    billiard_run run = {.size = sizeof run, .count = 20000, .sink = discard};
    check(billiard_sampler_new(&sampler, body, BILLIARD_BOUNDARY, &options, &error));
    check(billiard_sampler_run(sampler, &run, &error));
    check(billiard_sampler_settings(sampler, &settings, &error));
    check(billiard_sampler_diagnose(sampler, &found, NULL, NULL, &error));
    billiard_sampler_free(sampler);
    return (double)settings.thin * (double)found.draws / found.ess;
}

/* Doubles the length, or else the dimension, `count` times. */
static void sweep(bool lengthen, double n, double length, size_t count, int runs,
                  const gsl_rng *rng)
{
    double sizes[SIZES], cheapest = INFINITY, dearest = 0, theory;
    tally times[SIZES];
    for (size_t i = 0; i < count; i++) {
        billiard_body *body;
        check(billiard_body_cylinder(&body, (size_t)n, 1, length, &error));
        times[i] = passage_time(body, length, rng, runs, &theory);
        double cost = default_cost(body), *size = lengthen ? &length : &n;
        billiard_body_free(body);
        printf("n %-3g D %-4g default %-6.3g billiard", n, length, cost);
        compare(times[i], theory, 0);
        cheapest = fmin(cheapest, cost);
        dearest = fmax(dearest, cost);
        sizes[i] = *size;
        *size *= 2;
    }
    /* n (n - 2) grows a little faster than n^2, and the last step's overshoot blunts D^2. */
    printf("# exponent of %s", lengthen ? "D" : "n");
    compare_exponent(count, sizes, times, 2, 0.2);
    if (lengthen) {
        printf("# the default sampler's cost varies by a factor of %.2f", dearest / cheapest);
        conclude(dearest < 3 * cheapest);
    }
    puts("\n");
}

int main(int argc, char **argv)
{
    bool quick = is_quick(argc, argv);
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    sweep(true, quick ? 8 : 16, 16, quick ? 3 : SIZES, quick ? 200 : 1000, rng);
    sweep(false, 8, quick ? 12 : 16, quick ? 3 : SIZES, quick ? 200 : 1000, rng);
    gsl_rng_free(rng);
    return exit_status;
}
