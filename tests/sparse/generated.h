/* Sparse polytopes of any size whose laws are known, and checks of draws from them. */
#ifndef TESTS_SPARSE_GENERATED_H
#define TESTS_SPARSE_GENERATED_H

#include "core/pool.h"
#include "support/support.h"
#include <billiard/billiard.h>

#define CHAINS 32

typedef struct generated {
    bl_pool pool; /* Also holds the draws. */
    size_t variables, rows;
    size_t *starts, *columns;
    double *values, *row_lower, *row_upper, *lower, *upper;
    billiard_body *body;
} generated;

void free_generated(generated *g);

/* Values in [0, 1] on a tree, each at most its parent's. Variable j has the parent (j - 1) / 3. */
generated make_heap(size_t variables);

/* The mean of a power of a variable of the heap, under the density that is the product of each
 * variable to the power `exponent`. */
double heap_moment(size_t variables, double exponent, size_t j, double power);

/* Tables with equal sums in all rows and columns. Entry j is in units of table_unit(j), which span
 * twelve orders of magnitude. */
generated make_tables(size_t order);
double table_unit(size_t j);

/* Heights on a square grid that differ by at most 1 from their neighbours, with one corner at 0. */
generated make_heights(size_t side);

/* Values in [0, 1], of which each in the first half is at most each in the second. */
generated make_two_ranks(size_t half);

/* A product of simplices with `size` variables each. Simplex s has the total simplex_total(s),
 * exactly if s is even and at most if it is odd, and is row s. The last variable is a copy of the
 * first, doubled. */
generated make_simplices(size_t count, size_t size);
double simplex_total(size_t s);

/* Steady flows in a random network whose reactions have two to four species. */
generated make_network(size_t species, size_t reactions);

typedef struct draws {
    size_t count;
    double *points;
    size_t *facets; /* On the boundary. */
    const char *method;
} draws;

/* The options need no size, and the seed is 1 unless they give one. */
draws draw_from(generated *g, billiard_domain domain, billiard_options options, size_t count);

/* Draws inside from chains that start at the centre, with a thirtieth of the steps that one draw
 * needs shared among all their draws. */
draws draw_near_centre(generated *g, size_t count);

/* Bounds are met exactly, and rows to 1e-9 of the size of their terms. */
check_result check_feasible(const generated *g, draws d);

/* The power of each draw's gauge, about the body's inner point, is uniform. */
check_result check_gauge(generated *g, draws d);

/* The mean of a power of one variable. */
check_result check_moment(generated *g, draws d, size_t j, double power, double exact);

/* Two sets of draws agree in the mean and the variance of every variable. */
check_result check_agreement(generated *g, draws first, draws second);

#endif
