/** @file
 * Diffuse bounces, obstacles, placed bodies and batches of rays, for simulations.
 *
 * Like the oracles, these calls neither lock nor allocate, and work on every body. The workspace
 * may be NULL where it may for the oracles, up to 64 variables.
 */
#ifndef BILLIARD_RAYS_H
#define BILLIARD_RAYS_H

#include <billiard/law.h>
#include <billiard/oracle.h>

BILLIARD_BEGIN

/**
 * Makes one diffuse bounce. It follows the ray from `x` along `v` as billiard_body_intersect()
 * does, moves `x` to the hit, and replaces `v` by a unit direction from the cosine law there. If
 * the ray never leaves the body, or starts outside it, `x` and `v` stay as they are.
 */
BILLIARD_API billiard_status billiard_body_bounce(const billiard_body *body, const gsl_rng *rng,
                                                  double *x, double *v, billiard_hit *hit,
                                                  billiard_workspace *workspace,
                                                  billiard_error *error);

/**
 * Finds where the ray from any point `x` along `v` enters the body and where it leaves again, so
 * that the body can be an obstacle. `exit` and `point`, which gets the place of entry, may be NULL.
 *
 * If the ray misses, both distances are INFINITY and `point` is not written. A ray that starts on
 * the boundary, to within single precision, and heads outwards misses. If `x` is in the body, the
 * entry has the distance 0 and the facet BILLIARD_NO_FACET.
 */
BILLIARD_API billiard_status billiard_body_enter(const billiard_body *body, const double *x,
                                                 const double *v, billiard_hit *entry,
                                                 billiard_hit *exit, double *point,
                                                 billiard_workspace *workspace,
                                                 billiard_error *error);

/**
 * Places the body for every call that is given this workspace: its point y is then at
 * `rotation y + translation`. Each placement replaces the last, and the body itself is unchanged.
 *
 * `rotation` is an orthogonal matrix, to within single precision. Either argument may be NULL, for
 * no rotation or no translation. Only the first placement of a workspace allocates. After a failure
 * the last placement still holds.
 */
BILLIARD_API billiard_status billiard_workspace_place(billiard_workspace *workspace,
                                                      const double *rotation,
                                                      const double *translation,
                                                      billiard_error *error);

/**
 * A batch of rays, in the caller's own arrays.
 *
 * A ray that fails does not stop the others. It is left as it was and reported as a miss, and the
 * call returns the status of the first such ray, with a message that names it.
 *
 * A ray's random direction depends only on `seed`, its number in `particle` and its count in
 * `bounces`. The results are therefore the same however the rays are ordered or split among calls,
 * threads or ranks.
 */
typedef struct billiard_rays {
    size_t size;  /**< Set it to `sizeof(billiard_rays)`. */
    size_t count; /**< The number of rays, which may be 0. */
    double *x;    /**< The origins. Only billiard_rays_bounce() changes them. */
    double *v;    /**< The directions, of any non-zero length. */
    /** For random directions: a number for each particle, which no other particle has. */
    const uint64_t *particle;
    /** For random directions: how many each particle has drawn. The call counts them up. */
    uint64_t *bounces;
    /** With 0, those four are plain arrays. If they point into an array of structs, this is the
     * size of the struct in bytes. */
    size_t stride;
    uint64_t seed;           /**< The seed of the random directions. */
    billiard_status *status; /**< Unless it is NULL, this plain array gets each ray's status. */
} billiard_rays;

/** Where to write what the rays of a batch meet. Each is a plain array, or NULL if not wanted. */
typedef struct billiard_hits {
    size_t size;      /**< Set it to `sizeof(billiard_hits)`. */
    double *distance; /**< The t of `x + t v`, or INFINITY for a miss. */
    size_t *facet;    /**< The face, or BILLIARD_NO_FACET for a miss. */
    double *point;    /**< The place of the hit, or the ray's origin where there is no face. */
    /** The unit normal on the side that the ray comes from, or zeros where there is no face. */
    double *normal;
    double *exit_distance; /**< For billiard_rays_enter() alone: where the ray leaves again. */
    size_t *exit_facet;    /**< For billiard_rays_enter() alone: the face there. */
} billiard_hits;

/** Does billiard_body_contains() for each origin. It needs no directions. */
BILLIARD_API billiard_status billiard_rays_contains(const billiard_body *body,
                                                    const billiard_rays *rays, bool *inside,
                                                    billiard_workspace *workspace,
                                                    billiard_error *error);

/** Does billiard_body_intersect() for each ray. */
BILLIARD_API billiard_status billiard_rays_intersect(const billiard_body *body,
                                                     const billiard_rays *rays,
                                                     const billiard_hits *hits,
                                                     billiard_workspace *workspace,
                                                     billiard_error *error);

/** Does billiard_body_enter() for each ray. The normals point out of the body. */
BILLIARD_API billiard_status billiard_rays_enter(const billiard_body *body,
                                                 const billiard_rays *rays,
                                                 const billiard_hits *hits,
                                                 billiard_workspace *workspace,
                                                 billiard_error *error);

/** Does billiard_body_bounce() for each ray. `hits` may be NULL. */
BILLIARD_API billiard_status billiard_rays_bounce(const billiard_body *body,
                                                  const billiard_rays *rays,
                                                  const billiard_hits *hits,
                                                  billiard_workspace *workspace,
                                                  billiard_error *error);

/**
 * Replaces each direction by a unit one from `law` about the ray's row of `normals`, within the
 * body's affine hull. A ray whose normal is zero is left as it is. It needs no origins. Use it to
 * emit particles, or to reflect them from an obstacle.
 */
BILLIARD_API billiard_status billiard_rays_scatter(const billiard_body *body,
                                                   const billiard_rays *rays, billiard_law law,
                                                   const double *normals,
                                                   billiard_workspace *workspace,
                                                   billiard_error *error);

BILLIARD_END

#endif
