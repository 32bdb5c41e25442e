/* A Gaussian model of a target, from which lines are chosen before any chain has run. Its precision
 * is the Hessian, at the origin, of the energy less the logarithms of the distances to the bounds.
 */
#ifndef BL_WALK_SPARSE_MODEL_H
#define BL_WALK_SPARSE_MODEL_H

#include "linalg/saddle.h"
#include "walk/sparse/sparse_target.h"

typedef struct bl_sparse_model {
    bl_pool pool;
    bl_sparse_target *target;
    const bl_progress *progress;
    bl_saddle saddle;
    bool has_factor;    /* Otherwise it would fill, and only the precisions can be had. */
    double *curvatures; /* The diagonal of the target's Hessian. */
    double *precisions; /* The diagonal of the model's; the rest is left out. */
    double *step, *misses, *scratch;
} bl_sparse_model;

/* Free the model's pool, also after a failure. */
billiard_status bl_sparse_model_init(bl_sparse_model *model, bl_sparse_target *target,
                                     const bl_progress *progress, billiard_error *error);

/* Moves the origin to where that function is least, which is near the density's mean. */
billiard_status bl_sparse_model_centre(bl_sparse_model *model, bool bounded, billiard_error *error);

/* Fits the model at the origin. */
billiard_status bl_sparse_model_fit(bl_sparse_model *model, billiard_error *error);

/* Turns a standard normal number for each column into a draw of the fitted model, less the origin.
 */
void bl_sparse_model_draw(const bl_sparse_model *model, double *normals);

#endif
