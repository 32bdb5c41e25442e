/** @file
 * Bodies other than polytopes given by rows. Free each with billiard_body_free(). Unless its
 * comment says otherwise, a body has one face, number 0, and a NULL `centre` is the origin.
 *
 * A callback returns 0, or anything else to stop the work with BILLIARD_ERROR_CALLBACK, as does an
 * answer that is NaN or contradicts convexity. Callbacks run on the calling thread, and on several
 * at once only if a sampler or measure is given more than one thread. Their `data` must last as
 * long as the body and whatever is made from it.
 */
#ifndef BILLIARD_SHAPES_H
#define BILLIARD_SHAPES_H

#include <billiard/body.h>

BILLIARD_BEGIN

/** The ball of a positive radius. */
BILLIARD_API billiard_status billiard_body_ball(billiard_body **body, size_t variables,
                                                const double *centre, double radius,
                                                billiard_error *error);

/**
 * The ellipsoid `centre + sum u[i] axes[i]`, `|u| <= 1`: each row of the square, non-singular
 * `axes` is a semi-axis. They need not be orthogonal.
 */
BILLIARD_API billiard_status billiard_body_ellipsoid(billiard_body **body, size_t variables,
                                                     const double *centre, const double *axes,
                                                     billiard_error *error);

/** The ball of the l_p norm, for `p` from 1 to INFINITY, which numbers its facets as a box. */
BILLIARD_API billiard_status billiard_body_lp_ball(billiard_body **body, size_t variables,
                                                   const double *centre, double radius, double p,
                                                   billiard_error *error);

/**
 * The cylinder `|x[0]| <= length / 2` of a radius about the first axis, in two or more variables.
 * Face 0 is the wall; 1 and 2 are the lower and the upper cap.
 */
BILLIARD_API billiard_status billiard_body_cylinder(billiard_body **body, size_t variables,
                                                    double radius, double length,
                                                    billiard_error *error);

/** The cylinder of billiard_body_cylinder() with half balls on its ends for caps. */
BILLIARD_API billiard_status billiard_body_capsule(billiard_body **body, size_t variables,
                                                   double radius, double length,
                                                   billiard_error *error);

/**
 * Makes a cone or a frustum about the first axis, in two or more variables. It is `lower_radius`
 * wide at `x[0] = -length / 2` and `upper_radius` wide at `x[0] = length / 2`. One of the radii may
 * be 0, which gives an apex. The faces are numbered as those of a cylinder.
 */
BILLIARD_API billiard_status billiard_body_cone(billiard_body **body, size_t variables,
                                                double lower_radius, double upper_radius,
                                                double length, billiard_error *error);

/** A closed surface of triangles in three dimensions. */
typedef struct billiard_mesh {
    size_t size;              /**< `sizeof(billiard_mesh)`. */
    size_t vertex_count;      /**< How many vertices there are. */
    const double *vertices;   /**< Three coordinates for each vertex. */
    size_t triangle_count;    /**< How many triangles there are; at most BILLIARD_MAX_ROWS. */
    const size_t *triangles;  /**< Three vertex numbers, from 0, for each triangle. If it is NULL,
                                   triangle t has the vertices 3t, 3t + 1 and 3t + 2. */
    const char *const *names; /**< NULL, or a name for each triangle, which may be NULL. Triangles
                                   with the same name form a group, such as an inlet. */
} billiard_mesh;

/**
 * Makes the convex body that a mesh encloses. Triangle t is facet t, even if it is coplanar with
 * others, and billiard_body_facet_name() gives its name.
 *
 * The triangles may wind either way. Vertices may be repeated, and may have been rounded to single
 * precision or to six digits. A triangle without area keeps its number and is never hit. A hole or
 * a dent fails with BILLIARD_ERROR_ARGUMENT, and the message names a triangle, counting from 1.
 */
BILLIARD_API billiard_status billiard_body_mesh(billiard_body **body, const billiard_mesh *mesh,
                                                billiard_error *error);

/**
 * The convex hull of `count` points, which may be flat. It is a polytope with one row for each
 * facet if it is a simplex, or if a bound on the number of facets is low: 1.9 million up to three
 * dimensions, and at most 50,000 beyond. Otherwise it has one face. A width below about 1e-14 of
 * the coordinates' size counts as none.
 */
BILLIARD_API billiard_status billiard_body_hull(billiard_body **body, size_t variables,
                                                size_t count, const double *points,
                                                billiard_error *error);

/** The zonotope `centre + sum u[i] generators[i]`, `|u[i]| <= 1`. Faces as for a hull. */
BILLIARD_API billiard_status billiard_body_zonotope(billiard_body **body, size_t variables,
                                                    size_t count, const double *centre,
                                                    const double *generators,
                                                    billiard_error *error);

/**
 * The points where `F[0] + sum x[j] F[j + 1]` is positive semidefinite. `matrices` holds the
 * `variables + 1` symmetric matrices, each `order` by `order`. Fails with
 * BILLIARD_ERROR_UNSUPPORTED if the sum is never definite, yet is semidefinite somewhere to within
 * about 1e-9 of its size.
 */
BILLIARD_API billiard_status billiard_body_spectrahedron(billiard_body **body, size_t variables,
                                                         size_t order, const double *matrices,
                                                         billiard_error *error);

/** The correlation matrices of an order, as their entries above the diagonal, row by row. */
BILLIARD_API billiard_status billiard_body_correlations(billiard_body **body, size_t order,
                                                        billiard_error *error);

/** Sets `inside` to whether `x` is in the body. */
typedef int (*billiard_contains_fn)(void *data, const double *x, bool *inside);

/**
 * Sets `distance` to the largest t with `x + t v` in the body, and `facet`, if it wants, to the
 * face there. `v` has unit length; `x` is inside, or on the boundary to within rounding.
 */
typedef int (*billiard_intersect_fn)(void *data, const double *x, const double *v, double *distance,
                                     size_t *facet);

/** Writes an inward normal, of any length, at the boundary point `x` on face `facet`. */
typedef int (*billiard_normal_fn)(void *data, const double *x, size_t facet, double *normal);

/** Sets `value` to the function at `x`, and writes its gradient unless `gradient` is NULL. */
typedef int (*billiard_gradient_fn)(void *data, const double *x, double *value, double *gradient);

/** A bounded body of full dimension, given by its oracles. */
typedef struct billiard_callbacks {
    size_t size;                     /**< `sizeof(billiard_callbacks)`. */
    size_t variables;                /**< Coordinates of a point. */
    size_t facets;                   /**< How many faces `intersect` numbers; 0 means 1. */
    const double *inner_point;       /**< Strictly inside; NULL is the origin. */
    billiard_contains_fn contains;   /**< Required. */
    billiard_intersect_fn intersect; /**< Required. */
    billiard_normal_fn normal;       /**< Required. */
    void *data;                      /**< Passed to each callback. */
} billiard_callbacks;

/** A body given by three callbacks. Fails with BILLIARD_ERROR_OUTSIDE if the inner point is. */
BILLIARD_API billiard_status billiard_body_callbacks(billiard_body **body,
                                                     const billiard_callbacks *callbacks,
                                                     billiard_error *error);

/**
 * The points where a convex function is at most `level`. It may be INFINITY outside its domain.
 * Fails with BILLIARD_ERROR_OUTSIDE unless it is below `level` at `inner_point` (NULL: the origin).
 */
BILLIARD_API billiard_status billiard_body_sublevel(billiard_body **body, size_t variables,
                                                    billiard_gradient_fn function, void *data,
                                                    double level, const double *inner_point,
                                                    billiard_error *error);

/**
 * A body known only by membership, within `outer_radius` of `inner_point` (NULL: the origin), which
 * must be strictly inside or the call fails with BILLIARD_ERROR_OUTSIDE. Normals are numerical.
 */
BILLIARD_API billiard_status billiard_body_membership(billiard_body **body, size_t variables,
                                                      billiard_contains_fn contains, void *data,
                                                      const double *inner_point,
                                                      double outer_radius, billiard_error *error);

BILLIARD_END

#endif
