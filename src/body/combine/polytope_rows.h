/* Polytopes combined into polytopes, row by row. */
#ifndef BL_BODY_COMBINE_POLYTOPE_ROWS_H
#define BL_BODY_COMBINE_POLYTOPE_ROWS_H

#include "body/body.h"

/* The rows of `first`, and those of `second` from `first_column` on: 0 for an intersection. */
billiard_status bl_join_polytopes(billiard_body **body, const billiard_body *first,
                                  const billiard_body *second, size_t first_column,
                                  const char *const *names, billiard_error *error);

billiard_status bl_slice_polytope(billiard_body **body, const billiard_body *base, size_t equations,
                                  const double *e, const double *f, billiard_error *error);

/* The map x -> matrix x + offset on the affine hull of a body. */
typedef struct bl_affine_map {
    const billiard_body *base;
    const double *values, *offset; /* As the user gave them; the offset may be NULL. */
    bl_matrix matrix;
    const double *anchor; /* A point of the hull. */
    bl_frame hull;        /* The image of `anchor` and of the base's orthonormal basis. */
    double stretch;       /* The factor on all lengths in the hull, or 0 if there is none. */
} bl_affine_map;

/* The image of a base that is a polytope. */
billiard_status bl_map_polytope(billiard_body **body, const bl_affine_map *map,
                                billiard_error *error);

/* Gives the image of any other base its flat faces. */
billiard_status bl_map_faces(billiard_body *body, const bl_affine_map *map, billiard_error *error);

/* The polytope of some slabs, with numbers of its own. */
billiard_status bl_slab_polytope(billiard_body **body, const bl_slabs *slabs,
                                 billiard_error *error);

#endif
