/* Embedding a shape, given in coordinates that suit it, among the user's variables. */
#ifndef BL_BODY_IMPLICIT_EMBEDDING_H
#define BL_BODY_IMPLICIT_EMBEDDING_H

#include "body/body.h"

/* x = origin + y' axes, and y = coordinates (x - origin). Unlike a frame's own inverse, the second
 * map keeps each variable's digits however differently the variables are scaled. */
typedef struct bl_embedding {
    double *origin;
    bl_matrix axes, coordinates; /* Dense; dimension by variables. */
} bl_embedding;

/* How far rounding x can move y, for y up to `radius` long. */
double bl_embedding_noise(const bl_embedding *embedding, double radius);

/* Makes `shape` the body's region, with one face, and derives its frame and its own shape. */
billiard_status bl_embed(const bl_embedding *embedding, const bl_shape *shape, billiard_body *body,
                         billiard_error *error);

#endif
