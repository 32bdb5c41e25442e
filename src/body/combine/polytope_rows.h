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

/* The image of `base` under the map that takes `origin` to the origin of `image`, and the rows of
 * its basis to the axes of `image`. */
billiard_status bl_map_polytope(billiard_body **body, const billiard_body *base,
                                const double *origin, const bl_frame *image, billiard_error *error);

/* The polytope of some slabs, with numbers of its own. */
billiard_status bl_slab_polytope(billiard_body **body, const bl_slabs *slabs,
                                 billiard_error *error);

#endif
