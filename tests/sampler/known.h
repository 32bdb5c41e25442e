/* Bodies whose measures are known exactly, and draws from them. */
#ifndef TESTS_KNOWN_H
#define TESTS_KNOWN_H

#include "support/support.h"

#include <billiard/billiard.h>

#define MOST_VARIABLES 100

typedef struct known {
    billiard_body *body;
    size_t n, facets;
    double log_volume, log_area;
    double shares[2 * MOST_VARIABLES]; /* Of the area. */
    /* Of each variable, by domain. */
    double mean[2][MOST_VARIABLES], square[2][MOST_VARIABLES];
} known;

/* Sides from 1 to `ratio`, from the origin, as plain rows. */
known known_box(size_t n, double ratio);

/* The origin and points from 1 to `ratio` along the axes, as plain rows. */
known known_simplex(size_t n, double ratio);

/* A long spheroid, with semi-axes `ratio`, 1, 1 and so on. */
known known_spheroid(size_t n, double ratio);

typedef struct draws {
    size_t count, n;
    double *points;
    size_t *facets;
    billiard_diagnostics diagnostics;
} draws;

#define CHAINS 32

/* `options` needs no size. */
draws draw_from(const billiard_body *body, billiard_domain domain, billiard_options options,
                size_t count);
void free_draws(draws *found);

/* The mean of a power of a variable. */
check_result check_moment(const draws *found, size_t variable, int power, double exact);

/* Fills in the size of the options, and fails the test if there is no sampler. */
billiard_sampler *new_sampler(const billiard_body *body, billiard_domain domain,
                              billiard_options options);

#endif
