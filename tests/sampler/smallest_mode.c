/* Measures how narrow a mode can be before the search misses it. The target mixes two Gaussians
 * with equal weights in the cube [-1, 1]^n: one at -0.5 in every variable with deviation 0.1, and a
 * narrower one at 0.5. `smallest_mode SEEDS` prints the table of docs/diagnostics.md. */
#include "sampler/gaussian_pair.h"

#include <stdio.h>
#include <stdlib.h>

enum { DRAWS = 256, POINTS = 1000000, MOST = 20 };

/* The share of the cube on which the narrow Gaussian is the higher. */
static double basin_of(const gaussian_pair *law)
{
    gsl_rng *rng = seeded_rng(1);
    double x[MOST];
    size_t hits = 0;
    for (size_t i = 0; i < POINTS; i++) {
        for (size_t j = 0; j < law->n; j++) {
            x[j] = 2 * gsl_rng_uniform(rng) - 1;
        }
        hits += higher_part(law, x) == 0;
    }
    gsl_rng_free(rng);
    return (double)hits / POINTS;
}

static bool misses(const billiard_body *cube, gaussian_pair *law, uint64_t seed)
{
    billiard_density density = {
        .size = sizeof density, .log_density = log_gaussian_pair, .data = law};
    draws found = draw_from(cube, BILLIARD_INTERIOR,
                            (billiard_options){.seed = seed, .density = &density}, DRAWS);
    size_t hits = 0;
    for (size_t r = 0; r < DRAWS; r++) {
        hits += higher_part(law, found.points + r * law->n) == 0;
    }
    free_draws(&found);
    return hits == 0;
}

int main(int count, char **words)
{
    const struct {
        size_t n;
        double deviations[4];
    } rows[] = {{2, {0.01, 0.003, 0.001, 0.0003}},
                {5, {0.03, 0.02, 0.015, 0.01}},
                {10, {0.05, 0.04, 0.035, 0.03}}};
    uint64_t seeds = count > 1 ? strtoull(words[1], NULL, 10) : 100;
    printf("| variables | deviation | basin | missed |\n| --- | --- | --- | --- |\n");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        billiard_body *cube = new_cube(rows[i].n);
        for (size_t k = 0; k < COUNT_OF(rows[i].deviations); k++) {
            gaussian_pair law = {rows[i].n, {0.5, -0.5}, {rows[i].deviations[k], 0.1}, {1, 1}};
            unsigned missed = 0;
            for (uint64_t seed = 1; seed <= seeds; seed++) {
                missed += misses(cube, &law, seed);
            }
            printf("| %zu | %g | %.2g%% | %u of %u |\n", law.n, law.deviations[0],
                   100 * basin_of(&law), missed, (unsigned)seeds);
        }
        billiard_body_free(cube);
    }
    return 0;
}
