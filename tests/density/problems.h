/* Bodies and samplers for the tests of densities. The structs that these take need no size. */
#ifndef TESTS_DENSITY_PROBLEMS_H
#define TESTS_DENSITY_PROBLEMS_H

#include "sampler/known.h"

billiard_body *polyhedron(billiard_polytope constraints);

/* The positive orthant, and its points that sum to 1, in at most MOST_VARIABLES variables. */
billiard_body *orthant(size_t n);
billiard_body *proportions(size_t n);

/* DRAWS draws inside, whose effective number is checked. */
#define DRAWS 6400
draws sample(const billiard_body *body, billiard_density density, billiard_walk walk);
draws sample_boundary(const billiard_body *body, billiard_density density);

/* The mean of the product of two variables. */
check_result check_product(const draws *found, size_t first, size_t second, double exact);

/* Requires that warm-up chooses this method, that its draws do not depend on the threads, and that
 * they go on with the same bits from a checkpoint, which is given only the density's callback. */
void check_method(const billiard_body *body, billiard_density density, const char *method);

#endif
