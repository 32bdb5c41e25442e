/* A body in coordinates chosen for walking: its own frame, a refinement of it, or no rounding. */
#ifndef BL_WALK_ROUNDED_ROUNDED_BODY_H
#define BL_WALK_ROUNDED_ROUNDED_BODY_H

#include "body/body.h"

typedef struct bl_rounded_body {
    bl_frame frame;
    bl_region region;
} bl_rounded_body;

static inline bl_rounded_body bl_own_rounding(const billiard_body *body)
{
    return (bl_rounded_body){body->frame, body->region};
}

/* The rounded body in z, where `from` has y = centre + z' axes. It does not point into `from`. */
billiard_status bl_rounded_refined(bl_pool *pool, const billiard_body *body,
                                   const bl_rounded_body *from, const double *centre,
                                   const bl_matrix *axes, bl_rounded_body *rounded,
                                   billiard_error *error);

/* The rounded body along the basis of the hull, with the origin of `from`, scaled by one number. */
billiard_status bl_rounded_unrounded(bl_pool *pool, const billiard_body *body,
                                     const bl_rounded_body *from, bl_rounded_body *rounded,
                                     billiard_error *error);

/* Sets the curved part of the region to the body's, seen from the rounded body's frame. */
billiard_status bl_rounded_link(bl_pool *pool, const billiard_body *body, bl_rounded_body *rounded,
                                billiard_error *error);

/* A dense map leaves noise where rows should have zeros, which sweeps could skip. This clears it in
 * `plain`, which are the `rounded` slabs pulled back by `axes` about the origin. */
void bl_restore_zeros(const bl_slabs *rounded, const bl_matrix *axes, bl_slabs *plain);

#endif
