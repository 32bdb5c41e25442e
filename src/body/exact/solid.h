/* Solids: the convex sets whose measures and uniform draws follow from a formula. Their boundaries
 * are made of patches, each of which lies in one face. */
#ifndef BL_BODY_EXACT_SOLID_H
#define BL_BODY_EXACT_SOLID_H

#include "body/body.h"
#include <billiard/sampler.h>

/* In place of a patch's number, asks for a point inside. */
#define BL_INSIDE SIZE_MAX

typedef struct bl_patch {
    size_t facet;
    double rate; /* Its area over the solid's volume, which stays in range in any dimension. */

    /* A curved patch has the normals `axial` e[0] + `radial` u. Here u is a unit vector in the
     * coordinates from `first_radial` on, and has the uniform law or that of one half of it. */
    double axial, radial;
    size_t first_radial;
} bl_patch;

static inline bool bl_is_curved(const bl_patch *patch) { return patch->radial != 0; }

/* What a draw is made from. */
typedef struct bl_ingredients {
    double *uniform; /* In the open unit interval. A draw may overwrite them. */
    const double *gaussian;
    double *work;
} bl_ingredients;

typedef struct bl_solid bl_solid;
struct bl_solid {
    size_t variables, patches;
    double log_volume;
    double cost; /* Roughly the processor cycles of a draw, but for its random numbers. */

    /* How many uniform and standard normal numbers a draw takes, by billiard_domain. */
    size_t uniforms[2], gaussians[2];
    size_t work; /* How many numbers of scratch it needs. */

    bl_patch (*patch)(const bl_solid *solid, size_t patch);
    /* The unit inward normal of a flat patch. */
    void (*flat_normal)(const bl_solid *solid, size_t patch, double *normal);
    /* Writes a uniform point of a patch, or from BL_INSIDE, and returns its facet. On a patch it
     * also writes the unit inward normal, unless that is NULL. */
    size_t (*draw)(const bl_solid *solid, size_t patch, const bl_ingredients *from, double *point,
                   double *normal);
    /* Optional: completes `count` consecutive points that `draw` began, each with its own scratch.
     */
    void (*finish)(const bl_solid *solid, size_t count, double *points, double *work,
                   size_t work_stride);
};

#endif
