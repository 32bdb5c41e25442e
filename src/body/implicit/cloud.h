/* The points of a hull or the generators of a zonotope, in coordinates where they are round. */
#ifndef BL_BODY_IMPLICIT_CLOUD_H
#define BL_BODY_IMPLICIT_CLOUD_H

#include "body/implicit/embedding.h"

typedef struct bl_cloud {
    bool is_hull;
    bl_matrix vectors; /* count by dimension; none is zero in a zonotope. The origin is inside. */
    bl_embedding embedding;
    size_t *order; /* The variables; the embedding's coordinates use only the first `dimension`. */
    double *least, *most; /* The extremes of each variable. */
} bl_cloud;

/* `centre` is a zonotope's, or NULL. A hull comes out near Loewner's position, with its outer
 * points about sqrt(dimension) from the origin, and a zonotope near Lewis's, with about unit
 * variance. */
billiard_status bl_cloud_new(bl_pool *pool, bool is_hull, size_t variables, size_t count,
                             const double *centre, const double *vectors, bl_cloud *cloud,
                             billiard_error *error);

/* The polytope with the cloud's facets, or NULL in `body` if they are too many to list. */
billiard_status bl_cloud_list_facets(bl_pool *pool, const bl_cloud *cloud, billiard_body **body,
                                     billiard_error *error);

/* The cloud's shape, by pivoting, for points that are off by up to `noise`; NULL if the pool fails.
 */
const bl_shape *bl_cloud_shape(bl_pool *pool, const bl_cloud *cloud, double noise);

#endif
