/* A prepared body: its oracles in the user's coordinates, and the region in which walks run. */
#ifndef BL_BODY_BODY_H
#define BL_BODY_BODY_H

#include "body/cache.h"
#include "body/directions.h"
#include "body/faces.h"
#include "body/frame.h"
#include "body/recipe.h"
#include "body/remarks.h"
#include "body/shape.h"
#include "core/progress.h"
#include "rounding/slabs.h"
#include <billiard/body.h>
#include <stdatomic.h>

/* A set of full dimension with the origin strictly inside: the slabs, on the fast path, cut by one
 * shape. Both give the user's facet numbers. */
typedef struct bl_region {
    size_t dimension;
    bl_slabs slabs;         /* May have no rows. */
    const bl_shape *curved; /* May be NULL. */
} bl_region;

/* What rounding adds to a polytope by rows after it has been constructed. */
typedef struct bl_lazy_rounding {
    atomic_int state;
    bl_pool pool;
    billiard_info info; /* With the aspect ratio, and more rows shown to be redundant. */
} bl_lazy_rounding;

struct billiard_body {
    bl_pool pool; /* Owns the body and all that it points to, but for the parts. */
    atomic_size_t references;
    const billiard_body *parts[2]; /* Retained, where this body points into them. */

    billiard_info info;    /* From a frame, bl_body_finish() fills the dimension and the point. */
    billiard_error defect; /* Status OK, or why the body is empty or unbounded. */
    const bl_shape *shape; /* In the user's coordinates, with normals within the affine hull. */
    bl_frame frame;        /* Set once bl_body_round() has succeeded, unless the body is empty. */
    bl_region region;      /* In the frame's coordinates; likewise. */
    bool rounded;          /* The region is near isotropic; otherwise pilot chains round it. */
    const double *least, *most; /* Optional bounds on each variable; draws are clamped to them. */
    bl_faces faces;
    const struct bl_analytic *analytic; /* For the ray kernels, if they suit the body. */
    bl_directions directions; /* bl_body_finish() takes them from the frame, if that is set. */
    bl_lazy_rounding rounding;

    bool has_volume, has_area; /* Closed forms. */
    double log_volume, log_area;
    bl_recipe recipe;
    bl_cache_slot formula, emitters[2]; /* The latter by domain, for billiard_body_draw(). */

    uint64_t fingerprint;        /* Of the user's description alone; stored in checkpoints. */
    const char **variable_names; /* bl_body_finish() supplies "x1"... if NULL. */
    const char **triangle_names; /* Only a mesh has these; an entry may be NULL. */
    const struct bl_polytope *polytope; /* The user's rows, if that is all there is to the body. */
    const struct bl_standard_form *standard_form; /* Of such rows, unless the body is empty. */
    bl_remarks remarks;
};

/* A zeroed body with one reference, to be filled in from its pool; NULL if out of memory. */
billiard_body *bl_body_new(size_t variables);

const billiard_body *bl_body_retain(const billiard_body *body);

/* Ends a constructor: completes `body` and stores it in `out` if `status` is OK and its pool has
 * not failed; otherwise frees it, which may be NULL, and stores NULL. */
billiard_status bl_body_finish(billiard_body *body, billiard_status status, billiard_body **out,
                               billiard_error *error);

/* Refuses a NULL, empty or unbounded body, with its own message. */
billiard_status bl_body_check(const billiard_body *body, billiard_error *error);

/* Makes `frame`, `region` and `rounded` ready to be read. A polytope by rows is rounded by the
 * first call, which may take long, and fails with BILLIARD_ERROR_LIMIT if it is too large for dense
 * matrices; for other bodies, and empty ones, there is nothing to do. Any number of threads may
 * call it at once, and an attempt that failed or was cancelled can be repeated. */
billiard_status bl_body_round(const billiard_body *body, const bl_progress *progress,
                              billiard_error *error);

/* The region in z, where y = centre + z' axes; check `pool->failed`. */
bl_region bl_region_pulled_back(bl_pool *pool, const bl_region *region, const double *centre,
                                const bl_matrix *axes);

#endif
