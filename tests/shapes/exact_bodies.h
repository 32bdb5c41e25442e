/* Bodies that have a formula, reached by every route to one. */
#ifndef TESTS_SHAPES_EXACT_BODIES_H
#define TESTS_SHAPES_EXACT_BODIES_H

#include "body/makers.h"
#include "meshes.h"

#define MOST_EXACT_VARIABLES 12

typedef struct exact_body {
    const char *name;
    billiard_body *(*make)(void);
    double volume, area; /* From a textbook, or 0 if the draws alone are to check them. */
} exact_body;

/* Runs a test on each, which it gets as its state, and returns how many failed. */
int run_on_exact_bodies(CMUnitTestFunction test);

/* Frees the mesh. */
billiard_body *meshed(soup mesh);

/* 0 <= x[0] <= x[1] <= ... <= 1, where each variable also has the bounds 0 and 1. */
billiard_body *ordered_variables(size_t n);

/* Variables between 0 and 1 that add up to 1. */
billiard_body *probabilities(size_t n);

#endif
