#include "body/body.h"

/* Recipes are followed by recursion. A polytope, unlike other bodies, would not otherwise keep its
 * parts alive, so a long series of them could hold much memory. */
#define DEEPEST 500
#define DEEPEST_POLYTOPE 16

static bool record(billiard_body *body, const billiard_body *first, const billiard_body *second)
{
    size_t depth = first->recipe.depth;
    depth = second != NULL && second->recipe.depth > depth ? second->recipe.depth : depth;
    bool is_polytope = body->polytope != NULL;
    /* Up to three dimensions, a polytope's own rows give its formula. */
    if (is_polytope ? depth >= DEEPEST_POLYTOPE || body->info.dimension <= 3 : depth >= DEEPEST) {
        return false;
    }
    if (body->parts[0] == NULL) {
        body->parts[0] = bl_body_retain(first);
        body->parts[1] = second != NULL ? bl_body_retain(second) : NULL;
    }
    body->recipe.depth = depth + 1;
    return true;
}

void bl_record_product(billiard_body *body, const billiard_body *first, const billiard_body *second)
{
    record(body, first, second);
}

void bl_record_image(billiard_body *body, const billiard_body *base, const bl_matrix *matrix,
                     const double *offset)
{
    if (body->defect.status == BILLIARD_OK && record(body, base, NULL)) {
        body->recipe.matrix = bl_matrix_copy(&body->pool, matrix);
        body->recipe.offset = BL_COPY(&body->pool, double, offset, body->info.variables);
    }
}
