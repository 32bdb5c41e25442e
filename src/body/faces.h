/* The flat faces of a body in the user's own coordinates. Points are computed in other coordinates,
 * so they can come out a rounding error beyond a face, where a caller's sqrt(x) has no value. Every
 * point passes through here on its way to the caller. */
#ifndef BL_BODY_FACES_H
#define BL_BODY_FACES_H

#include "presolve/rows.h"

typedef struct bl_faces {
    const bl_rows *rows;     /* NULL if the body has no flat faces. Some may be redundant. */
    const size_t *sides;     /* The side of a row for each facet number, or BL_NO_SIDE. */
    const bl_rows *distinct; /* Optional: the same faces in fewer rows. */
} bl_faces;

/* Gives a body that has its count of facet numbers these faces, and narrows `least` and `most` to
 * the bounds among them. The arrays of `rows` must outlive the body. Check `body->pool.failed`. */
void bl_set_flat_faces(billiard_body *body, const bl_rows *rows);

/* Clamps x to the body's bounds. Unless `facet` is BILLIARD_NO_FACET, x is a boundary point. If the
 * facet is a bound, x then equals it exactly, as it does any other bound that it all but meets. If
 * it is another flat face, x is inside it by more than the rounding error of the row's value. */
void bl_settle_point(const billiard_body *body, size_t facet, double *x);

/* Moves x, which a ray did not get away from, a little towards the centre. In an edge or a corner
 * nearly every direction leads out, so a particle could otherwise stay there for ever. */
void bl_leave_corner(const billiard_body *body, double distance, const double *v, double *x);

/* Moves a point that breaks any flat face by a rounding error to just inside it. */
void bl_clear_faces(const billiard_body *body, double *x);

#endif
