/* Independent uniform draws from a formula, on random numbers from any source.
 *
 * A boundary point of a product is on a patch of one factor, chosen by area, and inside the others.
 * A map scales the area at a point by the stretch of the normal there. Where that varies over a
 * patch, the patch is chosen by its largest stretch, and the point is kept in proportion to its
 * own.
 */
#ifndef BL_BODY_EXACT_DIRECT_H
#define BL_BODY_EXACT_DIRECT_H

#include "body/exact/alias.h"
#include "body/exact/formula.h"

typedef struct bl_direct {
    const billiard_body *body;
    const bl_formula *formula;
    bool on_boundary;
    bl_alias patches;
    const uint32_t *factors; /* Of each patch; NULL if there is only one. */
    const double *ceilings;  /* Of each patch's stretch, or 0 where it is constant; may be NULL. */

    size_t uniforms, gaussians; /* How many of each an attempt takes. */
    size_t work;                /* How many numbers of scratch it needs. */
    double attempts, cost;      /* Roughly, for a draw; the cost is in processor cycles. */
} bl_direct;

/* Prepares draws from a body's formula, on all the faces or on those `chosen` by facet number. The
 * arrays come from `pool`. Fails with BILLIARD_ERROR_EMPTY if there is no area to draw on. */
billiard_status bl_direct_new(bl_pool *pool, const billiard_body *body, const bl_formula *formula,
                              billiard_domain domain, const bool *chosen, bl_direct *direct,
                              billiard_error *error);

/* Some attempts. Attempt c has its numbers at `uniform + c * stride` and `gaussian + c * stride`,
 * and writes row c of the results. */
typedef struct bl_attempts {
    double *uniform; /* They may be overwritten. */
    const double *gaussian;
    size_t stride;
    double *work; /* Room for the scratch of each. */

    double *points;
    size_t *facets;  /* May be NULL, */
    double *normals; /* as may these. */
} bl_attempts;

/* Makes the attempts whose bits are set in `wanted`, and returns the bits of those that failed.
 * At first those are the lowest bits, up to BL_BATCH_WIDTH of them. */
uint32_t bl_direct_attempt(const bl_direct *direct, const bl_attempts *attempts, uint32_t wanted);

#endif
