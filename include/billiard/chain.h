/** @file
 * The published Markov chains, one step a call, with no rounding, warm-up or thinning.
 */
#ifndef BILLIARD_CHAIN_H
#define BILLIARD_CHAIN_H

#include <billiard/body.h>
#include <gsl/gsl_rng.h>

BILLIARD_BEGIN

/** The walks. */
typedef enum billiard_walk {
    BILLIARD_DEFAULT_WALK = 0,           /**< Sampler only: the fastest for the body. */
    BILLIARD_STOCHASTIC_BILLIARD = 1,    /**< Boundary: a cosine-law ray a step. */
    BILLIARD_SPECULAR_BILLIARD = 2,      /**< Boundary, sampler only: a ray and its reflections. */
    BILLIARD_COORDINATE_HIT_AND_RUN = 3, /**< Inside: a point of the chord along an axis. */
    BILLIARD_HIT_AND_RUN = 4,            /**< Inside: a point of a random chord. */
    BILLIARD_BILLIARD_WALK = 5,          /**< Inside, sampler only: a flight with reflections. */
    BILLIARD_LATTICE_WALK = 6,           /**< Chain only: coordinate hit-and-run on integers. */
    BILLIARD_INDEPENDENT_DRAWS = 7, /**< Sampler only: exact draws, for the bodies of exact.h. */
    BILLIARD_CHORD_ENDS = 8, /**< Boundary of a polytope, sampler only: ends of sparse chords. */
    BILLIARD_BOX_GIBBS = 9,  /**< Inside, sampler only: a sweep of a Gaussian within bounds. */
    BILLIARD_HARMONIC_FLIGHTS = 10, /**< Inside, sampler only: a Gaussian's exact flight. */
    BILLIARD_MODE_JUMPS = 11        /**< Sampler only: jumps between the modes of a density. */
} billiard_walk;

/** One Markov chain. */
typedef struct billiard_chain billiard_chain;

/** A walk's name, such as "hit-and-run", as a static string; NULL if there is no such walk. */
BILLIARD_API const char *billiard_walk_name(billiard_walk walk);

/**
 * Makes a chain at `start`, as billiard_chain_reset() places it. Free it with
 * billiard_chain_free(). With equations, the axes are those of billiard_body_basis(). The lattice
 * walk needs a body of full dimension, and is uniform on the integer points that it can reach along
 * the axes. Fails with BILLIARD_ERROR_EMPTY, BILLIARD_ERROR_UNBOUNDED or
 * BILLIARD_ERROR_UNSUPPORTED.
 */
BILLIARD_API billiard_status billiard_chain_new(billiard_chain **chain, const billiard_body *body,
                                                billiard_walk walk, const double *start,
                                                billiard_error *error);

/** Frees a chain. */
BILLIARD_API void billiard_chain_free(billiard_chain *chain);

/**
 * Moves the chain to `start`, or for NULL to a point of its own choice. A start must be in the
 * body: on its boundary for the stochastic billiard, and integer for the lattice walk. Otherwise
 * the call fails with BILLIARD_ERROR_OUTSIDE and the chain stays where it was.
 */
BILLIARD_API billiard_status billiard_chain_reset(billiard_chain *chain, const double *start,
                                                  billiard_error *error);

/** Takes one step, without allocating. Can fail with BILLIARD_ERROR_CALLBACK. */
BILLIARD_API billiard_status billiard_chain_step(billiard_chain *chain, const gsl_rng *rng,
                                                 billiard_error *error);

/** The current point, which the chain owns; valid until it moves. NULL for NULL. */
BILLIARD_API const double *billiard_chain_point(billiard_chain *chain);

/** The unit inward normal at the current point, valid as long; NULL for an interior walk. */
BILLIARD_API const double *billiard_chain_normal(billiard_chain *chain);

/** The face of the current point; BILLIARD_NO_FACET for an interior walk. */
BILLIARD_API size_t billiard_chain_facet(const billiard_chain *chain);

/** The length of the last step; 0 before the first. */
BILLIARD_API double billiard_chain_step_length(const billiard_chain *chain);

BILLIARD_END

#endif
