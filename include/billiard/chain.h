/** @file
 * A single Markov chain that takes one step for each call, on the caller's generator.
 *
 * billiard_chain_new() gives a chain exactly as the literature defines it, with no rounding,
 * warm-up or thinning. billiard_chain_from_plan() gives a tuned one.
 */
#ifndef BILLIARD_CHAIN_H
#define BILLIARD_CHAIN_H

#include <billiard/body.h>
#include <gsl/gsl_rng.h>

BILLIARD_BEGIN

/**
 * The walks. billiard_chain_new() takes the stochastic billiard, the two hit-and-run walks and the
 * lattice walk. The sampler takes all but the lattice walk.
 */
typedef enum billiard_walk {
    BILLIARD_DEFAULT_WALK = 0,           /**< The sampler picks the fastest. */
    BILLIARD_STOCHASTIC_BILLIARD = 1,    /**< Follows a ray to the next point of the boundary. */
    BILLIARD_SPECULAR_BILLIARD = 2,      /**< Does the same, and then reflects many times. */
    BILLIARD_COORDINATE_HIT_AND_RUN = 3, /**< Moves inside, along the chord of an axis. */
    BILLIARD_HIT_AND_RUN = 4,            /**< Moves inside, along a random chord. */
    BILLIARD_BILLIARD_WALK = 5,          /**< Flies inside, and reflects off the walls. */
    BILLIARD_LATTICE_WALK = 6,           /**< Moves among the integer points, along an axis. */
    BILLIARD_INDEPENDENT_DRAWS = 7,      /**< Draws by a formula, for the bodies of exact.h. */
    BILLIARD_CHORD_ENDS = 8,             /**< Gives ends of the chords of a sparse polytope. */
    BILLIARD_BOX_GIBBS = 9,              /**< Draws each variable of a Gaussian within bounds. */
    BILLIARD_HARMONIC_FLIGHTS = 10,      /**< Follows a Gaussian's ellipses inside a polyhedron. */
    BILLIARD_MODE_JUMPS = 11             /**< Jumps between the modes of a density. */
} billiard_walk;

/** One Markov chain. */
typedef struct billiard_chain billiard_chain;

/** Gives a walk's name, such as "hit-and-run", as a static string, or NULL if there is none. */
BILLIARD_API const char *billiard_walk_name(billiard_walk walk);

/**
 * Makes a chain at `start`, as billiard_chain_reset() places it. Free it with
 * billiard_chain_free(). With equations, the axes are those of billiard_body_basis(). The lattice
 * walk needs a body of full dimension, and is uniform on the integer points that it can reach along
 * the axes. The body must be bounded and not empty.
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

/** Takes one step, without allocating. If a callback fails, the chain stays where it was. */
BILLIARD_API billiard_status billiard_chain_step(billiard_chain *chain, const gsl_rng *rng,
                                                 billiard_error *error);

/** Gives the current point. The chain owns it, and it is valid until the chain moves. */
BILLIARD_API const double *billiard_chain_point(billiard_chain *chain);

/** Gives the unit inward normal there, which is valid for as long, or NULL for a walk inside. */
BILLIARD_API const double *billiard_chain_normal(billiard_chain *chain);

/** Gives the face of the current point, or BILLIARD_NO_FACET for a walk inside. */
BILLIARD_API size_t billiard_chain_facet(const billiard_chain *chain);

/** Gives the length of the last step, which is 0 before the first. */
BILLIARD_API double billiard_chain_step_length(const billiard_chain *chain);

BILLIARD_END

#endif
