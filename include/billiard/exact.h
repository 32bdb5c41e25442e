/** @file
 * Exact measures and exactly independent draws, for bodies that a formula describes.
 *
 * Those are balls, ellipsoids, cylinders, capsules, cones and meshes; polytopes of up to three
 * dimensions; polytopes that are simplices or parallelotopes, such as boxes, in any dimension; and
 * the affine images and products of all these. For any other body the functions here fail with
 * BILLIARD_ERROR_UNSUPPORTED. The first call on a body works out its tables, which the body keeps.
 * Any number of threads may use one body or emitter at once, each with a generator of its own.
 */
#ifndef BILLIARD_EXACT_H
#define BILLIARD_EXACT_H

#include <billiard/sampler.h>
#include <gsl/gsl_rng.h>

BILLIARD_BEGIN

/**
 * Gives the volume, the area and the area of each face, all within the body's affine hull. Any of
 * the three may be NULL. `facet_areas` gets `facet_numbers` entries (see billiard_info), with 0 for
 * a number that is no face.
 *
 * The wall of a cone has no exact area under a map that makes it oblique or oval. A measure too
 * large or too small for a double fails with BILLIARD_ERROR_LIMIT; billiard_measure() gives its
 * logarithm.
 */
BILLIARD_API billiard_status billiard_exact_measures(const billiard_body *body, double *volume,
                                                     double *area, double *facet_areas,
                                                     billiard_error *error);

/**
 * Draws a uniform `point` inside the body or on its boundary, from the caller's generator. On the
 * boundary, `facet` gets the point's face and `normal` the unit inward normal there; either may be
 * NULL. Inside, `facet` gets BILLIARD_NO_FACET and `normal` is left alone. After the first call it
 * allocates nothing, unless the body has more than about 200 variables.
 */
BILLIARD_API billiard_status billiard_body_draw(const billiard_body *body, billiard_domain domain,
                                                const gsl_rng *rng, double *point, size_t *facet,
                                                double *normal, billiard_error *error);

/** Some faces of a body, such as an inlet, ready to be drawn on. It is immutable. */
typedef struct billiard_emitter billiard_emitter;

/**
 * Makes an emitter from `count` facet numbers. Free it with billiard_emitter_free(). It fails with
 * BILLIARD_ERROR_EMPTY if none of those faces has any area.
 */
BILLIARD_API billiard_status billiard_emitter_new(billiard_emitter **emitter,
                                                  const billiard_body *body, size_t count,
                                                  const size_t *facets, billiard_error *error);

/** Frees an emitter. */
BILLIARD_API void billiard_emitter_free(billiard_emitter *emitter);

/** Draws as billiard_body_draw() does, uniformly over the emitter's faces. */
BILLIARD_API billiard_status billiard_emitter_draw(const billiard_emitter *emitter,
                                                   const gsl_rng *rng, double *point, size_t *facet,
                                                   double *normal, billiard_error *error);

BILLIARD_END

#endif
