/* Coordinates y on the affine hull of a body: x = origin + y' axes. */
#ifndef BL_BODY_FRAME_H
#define BL_BODY_FRAME_H

#include "core/progress.h"
#include "kernel/matrix.h"

typedef struct bl_frame {
    double *origin;
    bl_matrix axes;  /* dimension by variables; diagonal where it can be. */
    bl_matrix basis; /* Orthonormal rows with the same span; the identity at full dimension. */
    bl_matrix
        inverse; /* y = inverse basis (x - origin), and a normal n becomes n' inverse basis. */
    double log_volume; /* Of the image of the unit cube. */
} bl_frame;

/* Copies the origin and the axes, which are independent and may be none, and derives the rest. */
billiard_status bl_frame_new(bl_pool *pool, const double *origin, const bl_matrix *axes,
                             bl_frame *frame, billiard_error *error);
billiard_status bl_frame_with_progress(bl_pool *pool, const double *origin, const bl_matrix *axes,
                                       const bl_progress *progress, bl_frame *frame,
                                       billiard_error *error);

/* x from y. */
void bl_frame_point(const bl_frame *frame, const double *y, double *x);

/* y from x, which is projected on the hull. `work` holds 2 * variables numbers. */
void bl_frame_coordinates(const bl_frame *frame, const double *x, double *y, double *work);

/* The matrix that takes x - origin to the frame's coordinates; check `pool->failed`. */
bl_matrix bl_frame_map(bl_pool *pool, const bl_frame *frame);

/* a b'; check `pool->failed`. */
bl_matrix bl_times_transposed(bl_pool *pool, const bl_matrix *a, const bl_matrix *b);

/* The axes of `frame` in the coordinates of `other`, on the same hull; check `pool->failed`. */
bl_matrix bl_frame_axes_in(bl_pool *pool, const bl_frame *frame, const bl_frame *other);

#endif
