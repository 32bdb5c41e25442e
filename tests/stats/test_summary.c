/* The streaming summaries: their figures, their verdict and their guards. */
#include "simulation.h"
#include "support.h"

#include "stats/summary.h"

#include <billiard/body.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static billiard_error error;

static int make_rng(void **state)
{
    *state = seeded_rng(1);
    return 0;
}

static int free_rng(void **state)
{
    gsl_rng_free(*state);
    return 0;
}

static void bits_do_not_depend_on_the_calls(void **state)
{
    enum { VARIABLES = 3, STRIDE = 5, DRAWS = 1500 };
    static double draws[DRAWS * STRIDE];
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        draws[i] = gsl_rng_uniform(*state);
    }
    const double centre[VARIABLES] = {0.5, 0.4, 0.3};
    const double weight[VARIABLES] = {3, 0, 4};
    size_t length = billiard_summary_length(VARIABLES);
    double *whole = test_calloc(2 * length, sizeof *whole);
    double *pieces = whole + length;
    bl_summary_add(whole, VARIABLES, centre, weight, draws, STRIDE, DRAWS);
    for (size_t done = 0; done < DRAWS;) {
        size_t count = gsl_rng_uniform_int(*state, DRAWS - done < 20 ? 2 : 20);
        bl_summary_add(pieces, VARIABLES, centre, weight, draws + done * STRIDE, STRIDE, count);
        done += count;
    }
    assert_memory_equal(whole, pieces, length * sizeof *whole);
    assert_true(bl_summary_is_valid(whole, VARIABLES, DRAWS));
    assert_false(bl_summary_is_valid(whole, VARIABLES, DRAWS + 1));
    test_free(whole);
}

enum { HALVES = 4, HALF = 64 };

static double textbook_rhat(const double *x)
{
    double means[HALVES];
    double within = 0;
    for (size_t half = 0; half < HALVES; half++) {
        means[half] = gsl_stats_mean(x + half * HALF, 1, HALF);
        within += gsl_stats_variance(x + half * HALF, 1, HALF) / HALVES;
    }
    return sqrt((HALF - 1.0) / HALF + gsl_stats_variance(means, 1, HALVES) / within);
}

/* The first variable's chains differ in place and the second's in scale; the third is constant. */
static void rhat_is_the_worse_of_a_variable_and_its_centred_square(void **state)
{
    enum { DRAWS = HALVES * HALF };
    double x[3][DRAWS];
    size_t length = billiard_summary_length(3);
    double *summaries = test_calloc(2 * length, sizeof *summaries);
    for (size_t r = 0; r < DRAWS; r++) {
        size_t chain = r / (2 * HALF);
        x[0][r] = gsl_rng_uniform(*state) + 2 * (double)chain;
        x[1][r] = (gsl_rng_uniform(*state) - 0.5) * (double)(1 + 9 * chain);
        bl_summary_add(summaries + chain * length, 3, (double[]){1, 2, 3}, (double[]){1, 2, 3},
                       (double[]){x[0][r], x[1][r], 0.1}, 0, 1);
    }
    double mean = gsl_stats_mean(x[1], 1, DRAWS);
    for (size_t r = 0; r < DRAWS; r++) {
        x[2][r] = (x[1][r] - mean) * (x[1][r] - mean);
    }
    billiard_diagnostics found;
    double ess[3];
    double rhat[3];
    assert_ok(billiard_summaries_diagnose(3, 2, summaries, &found, ess, rhat, &error), &error);
    assert_close(rhat[0], textbook_rhat(x[0]), 1e-10);
    assert_close(rhat[1], textbook_rhat(x[2]), 1e-10);
    assert_true(rhat[2] == 1 && ess[2] == DRAWS);
    assert_true(found.worst_variable == 0 && found.ess == ess[0] && found.rhat == rhat[0]);
    assert_true(found.draws == DRAWS && found.verdict == BILLIARD_NOT_MIXED);
    test_free(summaries);
}

/* The estimate leans low by design; over 100 variables its mean has a noise of about 1%. */
static void ess_is_near_the_exact_one(void **state)
{
    enum { VARIABLES = 100, CHAINS = 32 };
    const struct {
        double time;
        size_t length;
    } runs[] = {{1, 20}, {4, 100}, {4, 1024}, {30, 1100}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        simulation s = simulation_new(*state, NORMAL, VARIABLES, CHAINS, runs[i].time);
        billiard_diagnostics found = look_at(&s, *state, runs[i].length);
        double ess[VARIABLES];
        assert_ok(
            billiard_summaries_diagnose(VARIABLES, CHAINS, s.summaries, &found, ess, NULL, &error),
            &error);
        double exact = (double)found.draws / runs[i].time;
        assert_close(gsl_stats_mean(ess, 1, VARIABLES) / exact, 0.925, 0.125);
        simulation_free(&s);
    }
}

/* Offsets of 0.2 in turn up and down never average out, so the mean is known no better than from
 * 32 draws of variance 0.04, although successive draws are almost independent. */
static void a_small_lasting_difference_caps_the_ess(void **state)
{
    simulation s = simulation_new(*state, NORMAL, 1, 32, 1);
    for (s.length = 0; s.length < 16384; s.length++) {
        for (size_t chain = 0; chain < s.chains; chain++) {
            double x = sqrt(12) * gsl_rng_uniform(*state) + 0.4 * (double)(chain % 2);
            bl_summary_add(s.summaries + chain * billiard_summary_length(1), 1, &(double){2},
                           &(double){1}, &x, 0, 1);
        }
    }
    assert_close(look_at(&s, *state, s.length).ess / (32 * 1.04 / 0.04), 1, 0.1);
    simulation_free(&s);
}

static void short_runs_are_not_assessed(void **state)
{
    simulation s = simulation_new(*state, NORMAL, 2, 32, INFINITY);
    for (size_t length = 0; length < 8; length++) {
        billiard_diagnostics found = look_at(&s, *state, length);
        assert_int_equal(found.verdict, BILLIARD_NOT_ASSESSED);
        assert_int_equal(found.draws, 32 * length);
        assert_close(found.ess, length < 4 ? 0 : 32, 1e-9);
        assert_true(length < 4 ? found.rhat == 0 : found.rhat > 1000);
    }
    simulation_free(&s);
}

/* A check that the rate is at most 1 in 1,000; calibrate.c measures it. */
static void good_runs_are_not_refused(void **state)
{
    const struct {
        size_t variables, chains;
        double time;
        size_t first, last, runs;
    } kinds[] = {{2, 32, 4, 1, 128, 300},
                 {2, 1, 4, 1, 1024, 300},
                 {2, 1000, 4, 1, 16, 10},
                 {1000, 32, 4, 4, 32, 1},
                 {2, 32, 20, 1000, 1000, 10}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t refusals = 0;
        for (marginal kind = 0; kind < MARGINALS; kind++) {
            simulation model = {.kind = kind,
                                .variables = kinds[i].variables,
                                .chains = kinds[i].chains,
                                .time = kinds[i].time};
            refusals += count_refusals(*state, model, kinds[i].first, kinds[i].last, kinds[i].runs);
        }
        unsigned runs = (unsigned)kinds[i].runs * MARGINALS;
        assert_true(refusals == 0 ||
                    gsl_cdf_binomial_Q((unsigned)refusals - 1, 1e-3, runs) > FALSE_ALARM);
    }
}

static void stuck_and_slow_chains_are_refused(void **state)
{
    for (marginal kind = 0; kind < MARGINALS; kind++) {
        simulation stuck = {.kind = kind, .variables = 3, .chains = 32, .time = INFINITY};
        assert_int_equal(count_refusals(*state, stuck, 31, 31, 100), 100);
    }
    simulation slow = {.kind = NORMAL, .variables = 3, .chains = 32, .time = 100};
    assert_int_equal(count_refusals(*state, slow, 31, 31, 100), 100);
    simulation lone = {.kind = NORMAL, .variables = 3, .chains = 1, .time = 1e4};
    assert_int_equal(count_refusals(*state, lone, 1000, 1000, 100), 100);
}

/* One chain of 32 holds still at the centre, or moves about far away. */
static void one_stray_chain_is_refused(void **state)
{
    for (int far = 0; far < 2; far++) {
        simulation s = simulation_new(*state, NORMAL, 1, 32, 2);
        for (size_t chain = 1; chain < s.chains; chain++) {
            advance_chain(&s, *state, chain, 200);
        }
        for (s.length = 0; s.length < 200; s.length++) {
            double x = far ? 10 + gsl_rng_uniform(*state) : 0.1;
            bl_summary_add(s.summaries, 1, &(double){0}, &(double){1}, &x, 0, 1);
        }
        assert_int_equal(look_at(&s, *state, 200).verdict, BILLIARD_NOT_MIXED);
        simulation_free(&s);
    }
}

/* It never moves, or sticks after a few draws. On a target of two points that would be no fault. */
static void a_lone_stuck_chain_is_refused(void **state)
{
    for (size_t moves = 0; moves < 4; moves++) {
        simulation s = simulation_new(*state, NORMAL, 1, 1, 1);
        advance_chain(&s, *state, 0, moves);
        for (s.length = moves; s.length < 1000; s.length++) {
            bl_summary_add(s.summaries, 1, &(double){0}, &(double){1}, &(double){0.1}, 0, 1);
        }
        assert_int_equal(look_at(&s, *state, 1000).verdict,
                         moves < 2 ? BILLIARD_MIXED : BILLIARD_NOT_MIXED);
        bl_summary_expect_motion(s.summaries);
        assert_int_equal(look_at(&s, *state, 1000).verdict, BILLIARD_NOT_MIXED);
        simulation_free(&s);
    }
}

/* Under a steep density on an interval's boundary, most chains never see the other end. */
static void chains_may_rest_on_one_of_two_values(void **state)
{
    simulation s = simulation_new(*state, TWO_VALUES, 1, 32, 1);
    for (size_t r = 0; r < 32 * 500; r++) {
        double x = r % 5001 == 5000 ? 0.1 : 0.7;
        bl_summary_add(s.summaries + r % 32 * billiard_summary_length(1), 1, &(double){0.4},
                       &(double){3.3}, &x, 0, 1);
    }
    s.length = 500;
    assert_int_equal(look_at(&s, *state, 500).verdict, BILLIARD_MIXED);
    simulation_free(&s);
}

static void bad_arguments_are_refused(void **state)
{
    assert_int_equal(billiard_summary_length(0), 0);
    assert_int_equal(billiard_summary_length(BILLIARD_MAX_VARIABLES + 1), 0);
    simulation s = simulation_new(*state, NORMAL, 1, 2, 1);
    billiard_diagnostics found = look_at(&s, *state, 10);
#define DIAGNOSE(variables, chains, summaries, result)                                             \
    billiard_summaries_diagnose(variables, chains, summaries, result, NULL, NULL, &error)
    const billiard_status bad = BILLIARD_ERROR_ARGUMENT;
    assert_fails(DIAGNOSE(1, 2, NULL, &found), bad, &error, "summaries");
    assert_fails(DIAGNOSE(1, 2, s.summaries, NULL), bad, &error, "diagnostics");
    assert_fails(DIAGNOSE(0, 2, s.summaries, &found), bad, &error, "variables");
    assert_fails(DIAGNOSE(1, SIZE_MAX, s.summaries, &found), BILLIARD_ERROR_LIMIT, &error,
                 "chains");
    advance_chain(&s, *state, 1, 1);
    assert_fails(DIAGNOSE(1, 2, s.summaries, &found), bad, &error, "summary 2");
    const double counts[] = {-1, 0.5, 1e18, 1e300, NAN};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        s.summaries[0] = counts[i];
        assert_fails(DIAGNOSE(1, 1, s.summaries, &found), bad, &error, "summar");
    }
    s.summaries[0] = 10;
    s.summaries[billiard_summary_length(1) - 1] = INFINITY;
    assert_fails(DIAGNOSE(1, 1, s.summaries, &found), bad, &error, "summary 1");
    simulation_free(&s);
}

#define SEEDED(test) cmocka_unit_test_setup_teardown(test, make_rng, free_rng)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SEEDED(bits_do_not_depend_on_the_calls),
        SEEDED(rhat_is_the_worse_of_a_variable_and_its_centred_square),
        SEEDED(ess_is_near_the_exact_one),
        SEEDED(a_small_lasting_difference_caps_the_ess),
        SEEDED(short_runs_are_not_assessed),
        SEEDED(good_runs_are_not_refused),
        SEEDED(stuck_and_slow_chains_are_refused),
        SEEDED(one_stray_chain_is_refused),
        SEEDED(a_lone_stuck_chain_is_refused),
        SEEDED(chains_may_rest_on_one_of_two_values),
        SEEDED(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
