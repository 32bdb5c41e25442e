/* What the combinators share. */
#ifndef BL_BODY_COMBINE_PARTS_H
#define BL_BODY_COMBINE_PARTS_H

#include "body/construct.h"

/* The sine below which a direction is taken to lie in a subspace. */
#define BL_PARALLEL 1e-10

/* Starts a body made from parts, of which `second` may be NULL: retains them and sets the facet
 * numbers, with `extra` more than theirs. */
billiard_status bl_begin_combined(billiard_body *body, const char *kind, const billiard_body *first,
                                  const billiard_body *second, size_t extra, billiard_error *error);

/* Sets the fingerprint from the parts'. A polytope's own will not do: if its rows were computed,
 * their bits follow the machine. */
void bl_sign_combined(billiard_body *body, const char *kind, const billiard_body *first,
                      const billiard_body *second);

/* Gives a body the flat faces of its parts, with the second's variables from `first_column` on. A
 * body of one part gets the `equations` in place of the second's. Check `body->pool.failed`. */
void bl_inherit_faces(billiard_body *body, size_t first_column, const bl_rows *equations);

/* Refuses a dense matrix past the limit. */
billiard_status bl_check_entries(size_t rows, size_t columns, billiard_error *error);

static inline bool bl_is_empty(const billiard_body *body)
{
    return body->defect.status == BILLIARD_ERROR_EMPTY;
}

/* Gives the body its defect, and returns BILLIARD_OK. */
billiard_status bl_set_empty(billiard_body *body, const char *cause);

/* Whether a variable has a name of the user's. */
bool bl_is_named(const billiard_body *body, size_t variable);

/* Orthonormal rows that complete those of the dense `basis`. */
billiard_status bl_complement(bl_pool *pool, const bl_matrix *basis, bl_matrix *rest,
                              billiard_error *error);

/* Copies the bounds and the facet numbers, raised by `first_facet`, of one slab to another. */
void bl_copy_sides(const bl_slabs *from, size_t i, size_t first_facet, bl_slabs *to, size_t j);

#endif
