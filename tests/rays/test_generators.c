/* Integers and fractions from generators with few values. */
#include "body/makers.h"
#include "walk/law.h"

#define DRAWS 6000

static size_t labels[DRAWS];
static const double even[] = {1, 1, 1, 1, 1, 1};

static void lattice_draws_odd_integers_with_ranlux(void **state)
{
    (void)state;
    billiard_error error;
    billiard_chain *chain;
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_ranlux);
    billiard_body *line = cube(1, 0, 0x1p25 - 1);
    assert_ok(billiard_chain_new(&chain, line, BILLIARD_LATTICE_WALK, NULL, &error), &error);
    for (size_t i = 0; i < DRAWS; i++) {
        assert_ok(billiard_chain_step(chain, rng, &error), &error);
        labels[i] = (size_t)billiard_chain_point(chain)[0] % 4;
    }
    assert_passes(check_shares(labels, DRAWS, 1, even, 4));
    for (size_t i = 0; i < DRAWS; i++) {
        labels[i] = (size_t)(gsl_rng_uniform(rng) * 0x1p25) % 4;
    }
    assert_caught(check_shares(labels, DRAWS, 1, even, 4));
    billiard_chain_free(chain);
    billiard_body_free(line);
    gsl_rng_free(rng);
}

static double doubles_alone(void *state) { return gsl_rng_uniform(state); }

/* Both the highest and the lowest digits are uniform, on both sides of the generator's range. */
static void check_integers(const gsl_rng *rng)
{
    static size_t thirds[DRAWS];
    for (uint64_t count = 6; count < UINT64_C(1) << 54; count <<= 4) {
        for (size_t i = 0; i < DRAWS; i++) {
            uint64_t drawn = bl_rng_below(rng, count);
            labels[i] = (size_t)(drawn % 6);
            thirds[i] = (size_t)(drawn / (count / 3));
        }
        assert_passes(check_shares(labels, DRAWS, 1, even, 6));
        assert_passes(check_shares(thirds, DRAWS, 1, even, 3));
    }
}

static void integers_are_uniform_over_any_range(void **state)
{
    (void)state;
    const gsl_rng_type *types[] = {gsl_rng_uni, gsl_rng_ranlux, gsl_rng_ran3, gsl_rng_mt19937};
    for (size_t k = 0; k < COUNT_OF(types); k++) {
        gsl_rng *rng = gsl_rng_alloc(types[k]);
        check_integers(rng);
        gsl_rng_free(rng);
    }
    gsl_rng *source = seeded_rng(1);
    const gsl_rng_type host = {.name = "host", .get_double = doubles_alone};
    check_integers(&(gsl_rng){&host, source});
    gsl_rng_free(source);
}

static void fractions_are_finer_than_the_generator(void **state)
{
    (void)state;
    const gsl_rng_type *types[] = {gsl_rng_uni, gsl_rng_ranlux, gsl_rng_ranmar};
    for (size_t k = 0; k < COUNT_OF(types); k++) {
        gsl_rng *rng = gsl_rng_alloc(types[k]);
        for (int bits = 2; bits < 40; bits += 12) {
            for (size_t i = 0; i < DRAWS; i++) {
                labels[i] = (size_t)((uint64_t)ldexp(bl_rng_uniform(rng), bits) % 4);
            }
            assert_passes(check_shares(labels, DRAWS, 1, even, 4));
        }
        gsl_rng_free(rng);
    }
}

static unsigned long always_highest(void *state) { return (void)state, 9; }

static void a_stuck_generator_hangs_nothing(void **state)
{
    (void)state;
    const gsl_rng_type stuck = {.name = "stuck", .max = 9, .get = always_highest};
    const gsl_rng rng = {&stuck, NULL};
    assert_true(bl_rng_below(&rng, 7) < 7);
    assert_true(bl_rng_below(&rng, 1000) < 1000);
    assert_true(bl_rng_uniform(&rng) < 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lattice_draws_odd_integers_with_ranlux),
        cmocka_unit_test(integers_are_uniform_over_any_range),
        cmocka_unit_test(fractions_are_finer_than_the_generator),
        cmocka_unit_test(a_stuck_generator_hangs_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
