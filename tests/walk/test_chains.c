/* The published chains against exact values. */
#include "sampler/known.h"

#include <math.h>

#define RUNS 64

static billiard_error error;

/* Independent runs, each from an independent start in equilibrium, so that none need mix. */
static void check_chain(gsl_rng *rng, const known *exact, billiard_walk walk)
{
    billiard_domain domain =
        walk == BILLIARD_STOCHASTIC_BILLIARD ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR;
    size_t n = exact->n;
    /* In 10 dimensions a simplex's corners hold a chain for long, and it takes more steps to show
     * 5%. */
    size_t steps = n < 10 ? 3000 : n < 100 ? 9000 : 1500;
    draws starts =
        draw_from(exact->body, domain, (billiard_options){.seed = 51, .chains = RUNS}, RUNS);
    double lengths[RUNS] = {0};
    double squares[RUNS] = {0};
    billiard_chain *chain;
    assert_ok(billiard_chain_new(&chain, exact->body, walk, NULL, &error), &error);
    for (size_t run = 0; run < RUNS; run++) {
        assert_ok(billiard_chain_reset(chain, starts.points + run * n, &error), &error);
        for (size_t step = 0; step < steps; step++) {
            assert_ok(billiard_chain_step(chain, rng, &error), &error);
            lengths[run] += billiard_chain_step_length(chain) / (double)steps;
            squares[run] += pow(billiard_chain_point(chain)[0], 2) / (double)steps;
        }
    }
    double size = (double)n;
    double length =
        2 * sqrt(M_PI) *
        exp(lgamma((size + 1) / 2) - lgamma(size / 2) + exact->log_volume - exact->log_area);
    if (domain == BILLIARD_BOUNDARY && n == 1) {
        assert_close(lengths[0], length, 1e-9);
    } else {
        assert_passes(check_mean(squares, 1, RUNS, RUNS, exact->square[domain][0]));
    }
    if (domain == BILLIARD_BOUNDARY && n > 1) {
        assert_passes(check_mean(lengths, 1, RUNS, RUNS, length));
        assert_caught(check_mean(lengths, 1, RUNS, RUNS, length * (n < 100 ? 1.05 : 1.2)));
    }
    billiard_chain_free(chain);
    free_draws(&starts);
}

static void test_step_lengths_and_moments(void **state)
{
    (void)state;
    const size_t dimensions[] = {1, 2, 3, 10, 100};
    gsl_rng *rng = seeded_rng(52);
    for (size_t k = 0; k < 3 * COUNT_OF(dimensions); k++) {
        size_t n = dimensions[k / 3];
        known exact = (k % 3 == 0             ? known_box
                       : k % 3 == 1 || n == 1 ? known_simplex
                                              : known_spheroid)(n, 3);
        check_chain(rng, &exact, BILLIARD_STOCHASTIC_BILLIARD);
        check_chain(rng, &exact, BILLIARD_COORDINATE_HIT_AND_RUN);
        check_chain(rng, &exact, BILLIARD_HIT_AND_RUN);
        billiard_body_free(exact.body);
    }
    gsl_rng_free(rng);
}

static void test_starts_and_readings(void **state)
{
    (void)state;
    known box = known_box(3, 4);
    gsl_rng *rng = seeded_rng(53);
    billiard_chain *chain;
    const double start[] = {0.5, 2, 1};
    assert_ok(billiard_chain_new(&chain, box.body, BILLIARD_STOCHASTIC_BILLIARD, start, &error),
              &error);
    assert_fails(billiard_chain_reset(chain, (double[]){0.5, 1, 1}, &error), BILLIARD_ERROR_OUTSIDE,
                 &error, "not on the boundary");
    assert_fails(billiard_chain_reset(chain, (double[]){2, 1, 1}, &error), BILLIARD_ERROR_OUTSIDE,
                 &error, "outside");
    assert_memory_equal(billiard_chain_point(chain), start, sizeof start);
    assert_int_equal(billiard_chain_facet(chain), 3);
    assert_close(billiard_chain_normal(chain)[1], -1, 1e-15);
    assert_ok(billiard_chain_step(chain, rng, &error), &error);
    const double *x = billiard_chain_point(chain);
    assert_close(billiard_chain_step_length(chain), hypot(hypot(x[0] - 0.5, x[1] - 2), x[2] - 1),
                 1e-10);
    billiard_chain_free(chain);
    assert_fails(billiard_chain_new(&chain, box.body, BILLIARD_BILLIARD_WALK, NULL, &error),
                 BILLIARD_ERROR_UNSUPPORTED, &error, "sampler");
    billiard_body_free(box.body);
    gsl_rng_free(rng);
}

static void test_leaving_a_corner(void **state)
{
    (void)state;
    known box = known_box(10, 1);
    gsl_rng *rng = seeded_rng(54);
    const billiard_walk walks[] = {BILLIARD_STOCHASTIC_BILLIARD, BILLIARD_HIT_AND_RUN,
                                   BILLIARD_COORDINATE_HIT_AND_RUN};
    for (size_t k = 0; k < COUNT_OF(walks); k++) {
        billiard_chain *chain;
        double farthest = 0;
        assert_ok(billiard_chain_new(&chain, box.body, walks[k], (double[10]){0}, &error), &error);
        for (int step = 0; step < 20000; step++) {
            assert_ok(billiard_chain_step(chain, rng, &error), &error);
            farthest = fmax(farthest, billiard_chain_point(chain)[0]);
        }
        assert_true(farthest > 0.9 && farthest <= 1);
        billiard_chain_free(chain);
    }
    billiard_body_free(box.body);
    gsl_rng_free(rng);
}

/* The 13 integer points of the disc of radius 2, four of them on its edge. */
static void test_lattice(void **state)
{
    (void)state;
    static size_t cells[64000];
    double weights[25];
    billiard_body *disc;
    billiard_chain *chain;
    gsl_rng *rng = seeded_rng(55);
    for (int cell = 0; cell < 25; cell++) {
        weights[cell] = (cell / 5 - 2) * (cell / 5 - 2) + (cell % 5 - 2) * (cell % 5 - 2) <= 4;
    }
    assert_ok(billiard_body_ball(&disc, 2, NULL, 2, &error), &error);
    assert_ok(billiard_chain_new(&chain, disc, BILLIARD_LATTICE_WALK, NULL, &error), &error);
    assert_fails(billiard_chain_reset(chain, (double[]){0.5, 0}, &error), BILLIARD_ERROR_OUTSIDE,
                 &error, "integer");
    for (size_t r = 0; r < COUNT_OF(cells); r++) {
        assert_ok(billiard_chain_step(chain, rng, &error), &error);
        cells[r] =
            (size_t)(5 * billiard_chain_point(chain)[0] + billiard_chain_point(chain)[1] + 12);
    }
    assert_passes(check_shares(cells, COUNT_OF(cells), 1, weights, 25));
    billiard_chain_free(chain);
    billiard_body_free(disc);
    gsl_rng_free(rng);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_step_lengths_and_moments), cmocka_unit_test(test_starts_and_readings),
        cmocka_unit_test(test_leaving_a_corner), cmocka_unit_test(test_lattice)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
