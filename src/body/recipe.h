/* How a product or an affine image was made from its `parts`, which its formula follows. */
#ifndef BL_BODY_RECIPE_H
#define BL_BODY_RECIPE_H

#include "kernel/matrix.h"
#include <billiard/body.h>

typedef struct bl_recipe {
    size_t depth;         /* How many recipes nest in this one, with itself; 0 if there is none. */
    bl_matrix matrix;     /* Of an image, which has no second part. */
    const double *offset; /* Likewise. */
} bl_recipe;

/* Records that `body` is the product of two bodies. One that nests too deeply gets no recipe. */
void bl_record_product(billiard_body *body, const billiard_body *first,
                       const billiard_body *second);

/* The same for an image; `offset` may be NULL. Check `body->pool.failed`. */
void bl_record_image(billiard_body *body, const billiard_body *base, const bl_matrix *matrix,
                     const double *offset);

#endif
