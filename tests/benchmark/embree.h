/* Diffuse bounces in a mesh by Embree, as a simulation would write them. */
#ifndef BENCHMARK_EMBREE_H
#define BENCHMARK_EMBREE_H

#include "shapes/meshes.h"
#include <gsl/gsl_rng.h>

#define EMBREE_RAYS 1024 /* In each timed call. */

typedef enum embree_mode { ONE_RAY, PACKETS_OF_8, PACKETS_OF_16, STREAM, EMBREE_MODES } embree_mode;

typedef struct embree embree;

/* The mesh is convex and holds the origin. */
embree *embree_new(const soup *mesh, gsl_rng *rng);
void embree_free(embree *self);

/* Finds the hit of every ray and, if `bounce`, moves it there with a new direction. A ray that
 * leaks through the mesh starts again from the origin. */
void embree_trace(embree *self, embree_mode mode, bool bounce);

#endif
