/* Narrowing a frame to an affine subspace, and the slabs of a body in the user's coordinates. */
#ifndef BL_BODY_COMBINE_SUBSPACE_H
#define BL_BODY_COMBINE_SUBSPACE_H

#include "body/body.h"

/* The frame of z, where the coordinates of `frame` are centre + z' axes. It may be `frame`. */
billiard_status bl_subframe(bl_pool *pool, const bl_frame *frame, const double *centre,
                            const bl_matrix *axes, bl_frame *sub, billiard_error *error);

/* An affine subspace in a frame's coordinates. */
typedef struct bl_subspace {
    double *point;        /* NULL if the subspace is empty. */
    bl_matrix directions; /* Independent rows. */
} bl_subspace;

/* The part of the frame's hull where `e x = f`, for a dense e. */
billiard_status bl_solve_in_frame(bl_pool *pool, const bl_frame *frame, const bl_matrix *e,
                                  const double *f, bl_subspace *solved, billiard_error *error);

/* The part of the frame's hull that is in the hull of `other`. */
billiard_status bl_meet_hulls(bl_pool *pool, const bl_frame *frame, const bl_frame *other,
                              bl_subspace *met, billiard_error *error);

/* Makes the directions orthonormal, and the point the one nearest to the origin. */
billiard_status bl_straighten(bl_pool *pool, bl_subspace *subspace, billiard_error *error);

/* Whether a body's slabs can be had from the user's own rows. Within a flat hull they cannot: two
 * sides can be parallel there although their rows are not. */
static inline bool bl_has_exact_slabs(const billiard_body *body)
{
    return body->polytope != NULL && body->info.dimension == body->info.variables;
}

/* Writes a body's slabs, in the user's coordinates, from row `first` of `slabs` on. */
billiard_status bl_write_user_slabs(bl_pool *pool, const billiard_body *body, size_t first_facet,
                                    bl_slabs *slabs, size_t first, billiard_error *error);

/* Removes the slabs that are constant on the frame's hull. False if one of them fails there.
 * `work` holds a number for each variable. */
bool bl_drop_constant_slabs(bl_slabs *slabs, const bl_frame *frame, double *work);

/* Moves slab `from` to an earlier place. */
void bl_move_slab(bl_slabs *slabs, size_t from, size_t to);

#endif
