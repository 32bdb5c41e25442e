/** @file
 * Membership, ray hits and normals, for programs that own their loop.
 *
 * The oracles neither lock nor allocate. Their `workspace` may be NULL for a polytope given by
 * rows, a mesh, a ball, an ellipsoid, a cylinder, a cone and a capsule. Any other body needs one
 * for each thread. Without one, the normal of a polytope with equations and hundreds of variables
 * does allocate. On a body with callbacks they can fail with BILLIARD_ERROR_CALLBACK. Whole
 * bounces, batches and rays from outside are in rays.h.
 */
#ifndef BILLIARD_ORACLE_H
#define BILLIARD_ORACLE_H

#include <billiard/body.h>

BILLIARD_BEGIN

/** Scratch space for one thread's rays in one body. It also says where the body is placed. */
typedef struct billiard_workspace billiard_workspace;

/** Where a ray leaves a body. */
typedef struct billiard_hit {
    double distance;      /**< The t of `x + t v`; INFINITY if the ray never leaves. */
    size_t facet;         /**< The face there; BILLIARD_NO_FACET if the ray never leaves. */
    uint64_t reserved[2]; /**< Room to grow. */
} billiard_hit;

/** Makes a workspace for `body`. Free it with billiard_workspace_free(). */
BILLIARD_API billiard_status billiard_workspace_new(billiard_workspace **workspace,
                                                    const billiard_body *body,
                                                    billiard_error *error);

/** Frees a workspace. */
BILLIARD_API void billiard_workspace_free(billiard_workspace *workspace);

/** Sets `inside` to whether `x` is in the closed body, to within rounding. */
BILLIARD_API billiard_status billiard_body_contains(const billiard_body *body, const double *x,
                                                    bool *inside, billiard_workspace *workspace,
                                                    billiard_error *error);

/**
 * Finds where the ray from `x` along `v` leaves the body. `v` may have any non-zero length, and
 * must lie within the body's affine hull. A ray that starts on the boundary and heads outwards has
 * the distance 0.
 *
 * Unless it is NULL or the ray never leaves, `point` gets the place of the hit. That is a valid
 * origin for the next ray, and `point` may be `x` itself.
 *
 * The call fails with BILLIARD_ERROR_OUTSIDE if `x` is further outside the body than rounding to
 * single precision explains. Forgiving that much may need a workspace above 300 variables.
 */
BILLIARD_API billiard_status billiard_body_intersect(const billiard_body *body, const double *x,
                                                     const double *v, billiard_hit *hit,
                                                     double *point, billiard_workspace *workspace,
                                                     billiard_error *error);

/**
 * Writes the unit inward normal, within the affine hull, at the boundary point `x` on `facet`. With
 * BILLIARD_NO_FACET it takes the face nearest to `x`.
 */
BILLIARD_API billiard_status billiard_body_normal(const billiard_body *body, const double *x,
                                                  size_t facet, double *normal,
                                                  billiard_workspace *workspace,
                                                  billiard_error *error);

BILLIARD_END

#endif
