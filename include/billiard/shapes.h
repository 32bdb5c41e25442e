/** @file
 * The constructors of bodies other than polytopes given by rows.
 *
 * Each copies the arrays that it is given and makes a body, which you free with
 * billiard_body_free(). Unless its comment says otherwise, the body has a single face with the
 * number 0, and a NULL `centre` stands for the origin. Lengths must be from 1e-50 to 1e50.
 *
 * A callback returns 0 on success. Any other value stops the work with BILLIARD_ERROR_CALLBACK, and
 * so does an answer that is NaN or that contradicts convexity. Callbacks run on the calling thread.
 * They run on several threads at once only if a sampler or a measure is given more than one. Their
 * `data` must last as long as the body and everything that is made from it.
 */
#ifndef BILLIARD_SHAPES_H
#define BILLIARD_SHAPES_H

#include <billiard/body.h>

BILLIARD_BEGIN

/** Makes the ball of a positive radius about `centre`. */
BILLIARD_API billiard_status billiard_body_ball(billiard_body **body, size_t variables,
                                                const double *centre, double radius,
                                                billiard_error *error);

/**
 * Makes the ellipsoid of the points `centre + sum u[i] axes[i]` with `|u| <= 1`. `axes` is a square
 * matrix with one semi-axis in each row. The rows must be independent, but need not be orthogonal.
 */
BILLIARD_API billiard_status billiard_body_ellipsoid(billiard_body **body, size_t variables,
                                                     const double *centre, const double *axes,
                                                     billiard_error *error);

/**
 * Makes the ball of the l_p norm, for `p` from 1 to INFINITY. For an infinite `p` it is a box, and
 * has the facet numbers of one.
 */
BILLIARD_API billiard_status billiard_body_lp_ball(billiard_body **body, size_t variables,
                                                   const double *centre, double radius, double p,
                                                   billiard_error *error);

/**
 * Makes a cylinder about the first axis, from `x[0] = -length / 2` to `length / 2`, in two or more
 * variables. Face 0 is the wall, face 1 the lower cap and face 2 the upper cap.
 */
BILLIARD_API billiard_status billiard_body_cylinder(billiard_body **body, size_t variables,
                                                    double radius, double length,
                                                    billiard_error *error);

/**
 * Makes the cylinder of billiard_body_cylinder() with half a ball on each end. The half balls are
 * its caps, and add to its length.
 */
BILLIARD_API billiard_status billiard_body_capsule(billiard_body **body, size_t variables,
                                                   double radius, double length,
                                                   billiard_error *error);

/**
 * Makes a cone or a frustum about the first axis, in two or more variables. Its radius goes from
 * `lower_radius` at `x[0] = -length / 2` to `upper_radius` at `x[0] = length / 2`. One of the radii
 * may be 0, which gives an apex. The faces are numbered as those of a cylinder.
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
 * Makes the convex hull of `count` points, given one after another. It may be flat: a width below
 * about 1e-14 of the size of the coordinates counts as none. If the hull is a simplex, or is sure
 * to have few facets, it becomes a polytope with a row for each facet. Few means at most 1.9
 * million up to three dimensions, and 50,000 beyond. Otherwise the whole boundary is face 0.
 */
BILLIARD_API billiard_status billiard_body_hull(billiard_body **body, size_t variables,
                                                size_t count, const double *points,
                                                billiard_error *error);

/**
 * Makes the zonotope of the points `centre + sum u[i] generators[i]` with every `|u[i]| <= 1`. Its
 * faces are numbered as those of a hull are.
 */
BILLIARD_API billiard_status billiard_body_zonotope(billiard_body **body, size_t variables,
                                                    size_t count, const double *centre,
                                                    const double *generators,
                                                    billiard_error *error);

/**
 * Makes the set of points where `F[0] + sum x[j] F[j + 1]` is positive semidefinite. `matrices`
 * holds the `variables + 1` symmetric matrices F, each `order` by `order`. The call fails with
 * BILLIARD_ERROR_UNSUPPORTED if the sum is nowhere definite, but is somewhere semidefinite to
 * within about 1e-9 of its size.
 */
BILLIARD_API billiard_status billiard_body_spectrahedron(billiard_body **body, size_t variables,
                                                         size_t order, const double *matrices,
                                                         billiard_error *error);

/**
 * Makes the set of correlation matrices of an order. The variables are the entries above the
 * diagonal, row by row.
 */
BILLIARD_API billiard_status billiard_body_correlations(billiard_body **body, size_t order,
                                                        billiard_error *error);

/** Sets `inside` to whether `x` is in the body. */
typedef int (*billiard_contains_fn)(void *data, const double *x, bool *inside);

/**
 * Sets `distance` to the largest t for which `x + t v` is in the body. It may also set `facet` to
 * the face there. `v` has unit length, and `x` is inside or, to within rounding, on the boundary.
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

/**
 * Makes a body from three callbacks. The call fails with BILLIARD_ERROR_OUTSIDE if the inner point
 * is not inside.
 */
BILLIARD_API billiard_status billiard_body_callbacks(billiard_body **body,
                                                     const billiard_callbacks *callbacks,
                                                     billiard_error *error);

/**
 * Makes the set of points where a convex function is at most `level`. The function may be INFINITY
 * outside its domain. It must be below `level` at `inner_point`, which is the origin if NULL, or
 * the call fails with BILLIARD_ERROR_OUTSIDE.
 */
BILLIARD_API billiard_status billiard_body_sublevel(billiard_body **body, size_t variables,
                                                    billiard_gradient_fn function, void *data,
                                                    double level, const double *inner_point,
                                                    billiard_error *error);

/**
 * Makes a body from a test of membership alone, and finds its normals by differences. The body must
 * lie within `outer_radius` of `inner_point`, which is the origin if NULL. That point must be
 * strictly inside, or the call fails with BILLIARD_ERROR_OUTSIDE.
 */
BILLIARD_API billiard_status billiard_body_membership(billiard_body **body, size_t variables,
                                                      billiard_contains_fn contains, void *data,
                                                      const double *inner_point,
                                                      double outer_radius, billiard_error *error);

BILLIARD_END

#endif
