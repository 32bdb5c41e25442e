/* The solids with curved faces. Each is NULL if the pool fails. */
#ifndef BL_BODY_EXACT_ROUND_SOLIDS_H
#define BL_BODY_EXACT_ROUND_SOLIDS_H

#include "body/basic/cone.h"
#include "body/exact/solid.h"

/* Keeps `centre`. */
const bl_solid *bl_ball_solid(bl_pool *pool, size_t n, const double *centre, double radius,
                              size_t facet);

/* A cone, a frustum or a cylinder; with `round_caps`, a capsule. */
const bl_solid *bl_tube_solid(bl_pool *pool, size_t n, const bl_profile *profile, bool round_caps);

#endif
