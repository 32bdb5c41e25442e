/* The part of a body on which a density is not zero. */
#ifndef BL_DENSITY_SUPPORT_H
#define BL_DENSITY_SUPPORT_H

#include "body/body.h"
#include "density/density.h"

/* The rows that cut that part out of the body, which are none if it is all of it: the flat of a
 * singular covariance and, inside, the signs that powers need. Check `pool->failed`. */
bl_rows bl_support_rows(bl_pool *pool, const billiard_body *body, const bl_density *density,
                        bool on_boundary);

/* The body within some rows, with its own facet numbers. The caller frees it, also after a failure.
 * An empty result is refused. */
billiard_status bl_cut_support(const billiard_body *body, const bl_rows *rows,
                               const billiard_body **support, billiard_error *error);

#endif
