/* One Markov chain on the caller's generator. Each kind embeds a billiard_chain first. */
#ifndef BL_WALK_PUBLISHED_CHAIN_H
#define BL_WALK_PUBLISHED_CHAIN_H

#include "body/body.h"
#include <billiard/chain.h>

/* How far from the boundary a start on it may be, as a share of its distance from the centre. */
#define BL_START_TOLERANCE 1e-6

/* None of these allocates. After a failure the chain is where it was. */
typedef struct bl_chain_ops {
    /* `start` is in the body, or is NULL for a point of the chain's own choice. */
    billiard_status (*reset)(billiard_chain *chain, const double *start, billiard_error *error);

    /* Sets `step_length`, `point_is_current` and, on the boundary, `facet`. */
    billiard_status (*step)(billiard_chain *chain, const gsl_rng *rng, billiard_error *error);

    /* Write `point` and `normal`. Each may be NULL if the chain never has need of it. */
    void (*find_point)(billiard_chain *chain);
    billiard_status (*find_normal)(billiard_chain *chain);

    /* Optional: gives up what the chain holds besides its pool and its body. */
    void (*release)(billiard_chain *chain);
} bl_chain_ops;

struct billiard_chain {
    bl_pool pool;
    const bl_chain_ops *ops;
    const billiard_body *body;
    bool on_boundary;
    double *point, *normal; /* In the user's coordinates, and computed when they are asked for. */
    bool point_is_current;
    size_t facet;
    double step_length;
    void *scratch; /* Of the body's own oracles. */
};

/* Sets `*chain` to zeroed memory of `size` bytes that starts with a chain. The caller frees it,
 * also after a failure. */
billiard_status bl_published_chain_new(billiard_chain **chain, size_t size, const bl_chain_ops *ops,
                                       const billiard_body *body, billiard_error *error);

/* Fails with BILLIARD_ERROR_OUTSIDE and the complaint unless `x` is in the body. */
billiard_status bl_check_inside(const billiard_body *body, const double *x, void *scratch,
                                const char *complaint, billiard_error *error);

#endif
