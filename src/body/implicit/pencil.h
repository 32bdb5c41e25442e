/* Preparing a linear matrix inequality: an inner point, boundedness and the analytic centre. */
#ifndef BL_BODY_IMPLICIT_PENCIL_H
#define BL_BODY_IMPLICIT_PENCIL_H

#include "body/implicit/embedding.h"

/* F[0] + sum x[j] F[j + 1]. */
typedef struct bl_pencil {
    size_t order;
    bl_matrix matrices; /* One in each row, in full. */
} bl_pencil;

/* Rewrites a pencil of symmetric matrices, which it destroys, as I + sum y[j] A[j], with the A[j]
 * in the rows of `matrices`. For a bounded body, y = 0 is the analytic centre and the unit ball is
 * Dikin's ellipsoid. An empty or unbounded one sets `defect`; an empty one nothing else. */
billiard_status bl_pencil_prepare(bl_pool *pool, bl_pencil *pencil, bl_embedding *embedding,
                                  bl_matrix *matrices, billiard_error *defect,
                                  billiard_error *error);

#endif
