/* From the billiard paper's introduction: a uniform point on the boundary of K x [0, 1] that lies
 * on one of the two ends is a uniform point inside K. If K holds a unit ball, the ends have at
 * least 2 / (n + 2) of the area (the paper prints 2 / n), and exactly that if K is the ball. */
#include "example.h"

#define CHAINS 32
#define MOST 20

static billiard_sampler *prism_sampler(size_t n)
{
    billiard_body *ball, *interval, *prism;
    billiard_sampler *sampler;
    billiard_options options = {
        .size = sizeof options, .seed = 1, .chains = CHAINS, .walk = BILLIARD_SPECULAR_BILLIARD};
    check(billiard_body_ball(&ball, n, NULL, 1, &error));
    check(billiard_body_box(&interval, 1, (double[]){0}, (double[]){1}, &error));
    check(billiard_body_product(&prism, ball, interval, &error));
    check(billiard_sampler_new(&sampler, prism, BILLIARD_BOUNDARY, &options, &error));
    billiard_body_free(ball);
    billiard_body_free(interval);
    billiard_body_free(prism);
    return sampler;
}

static void try_ball(size_t n, int rounds)
{
    billiard_sampler *sampler = prism_sampler(n);
    double points[CHAINS * (MOST + 1)];
    size_t faces[CHAINS];
    tally squares[CHAINS] = {{0}};
    for (int round = 0; round < rounds; round++) {
        check(billiard_sampler_draw_facets(sampler, CHAINS, points, faces, NULL, &error));
        for (size_t c = 0; c < CHAINS; c++) {
            double square = 0;
            for (size_t j = 0; j < n; j++) {
                square += pow(points[c * (n + 1) + j], 2);
            }
            if (faces[c] > 0) { /* The ball's face is 0, and the interval's follow. */
                add(&squares[c], square);
            }
        }
    }
    billiard_sampler_free(sampler);

    /* A chain's draws are correlated, but the chains are independent. */
    tally share = {0}, square = {0};
    for (size_t c = 0; c < CHAINS; c++) {
        add(&share, squares[c].count / rounds);
        add(&square, squares[c].mean);
    }
    printf("n = %-2zu  share on the ends   ", n);
    compare(share, 2 / ((double)n + 2), 0);
    printf("        mean of |x|^2 there ");
    compare(square, (double)n / ((double)n + 2), 0);
}

int main(int argc, char **argv)
{
    const size_t dimensions[] = {2, 5, MOST};
    for (size_t i = 0; i < COUNT_OF(dimensions); i++) {
        try_ball(dimensions[i], is_quick(argc, argv) ? 500 : 20000);
    }
    return exit_status;
}
