/* Constructors that cannot fail. Those that combine bodies also free them. */
#ifndef TESTS_BODY_MAKERS_H
#define TESTS_BODY_MAKERS_H

#include "support.h"
#include <billiard/billiard.h>

#define VECTOR(...) ((const double[]){__VA_ARGS__})

/* Returns from the caller the body that a constructor makes from these arguments. */
#define RETURN_BODY(constructor, ...)                                                              \
    billiard_body *made;                                                                           \
    billiard_error cause;                                                                          \
    assert_ok(constructor(&made, __VA_ARGS__, &cause), &cause);                                    \
    return made

billiard_body *ball(size_t n, const double *centre, double radius);
billiard_body *ellipsoid(size_t n, const double *centre, const double *axes);
billiard_body *lp_ball(size_t n, const double *centre, double radius, double p);
billiard_body *cylinder(size_t n, double radius, double length);
billiard_body *capsule(size_t n, double radius, double length);
billiard_body *frustum(size_t n, double lower_radius, double upper_radius, double length);
billiard_body *polytope(size_t n, size_t rows, const double *a, const double *b);
billiard_body *box(size_t n, const double *lower, const double *upper);
billiard_body *simplex(size_t n);

/* Every variable from `lower` to `upper`, which may be infinite; facets as for a box. */
billiard_body *cube(size_t n, double lower, double upper);

billiard_body *intersection(billiard_body *first, billiard_body *second);
billiard_body *product(billiard_body *first, billiard_body *second);
billiard_body *affine(billiard_body *base, size_t n, const double *matrix, const double *offset);
billiard_body *slice(billiard_body *base, size_t equations, const double *e, const double *f);

/* The ellipsoid centre + u' axes for orthogonal axes, as a user would write its callbacks. */
typedef struct oval {
    size_t n, stride;
    const double *centre, *axes;
} oval;

#define OVAL_MOST 32 /* Variables. */

void oval_coordinates(const oval *self, const double *x, bool is_point, double *u);
int oval_contains(void *data, const double *x, bool *inside);
int oval_intersect(void *data, const double *x, const double *v, double *distance, size_t *facet);
int oval_normal(void *data, const double *x, size_t facet, double *normal);
int oval_function(void *data, const double *x, double *value, double *gradient);

billiard_body *oval_by_callbacks(const oval *self);
billiard_body *oval_by_function(const oval *self);
billiard_body *oval_by_membership(const oval *self, double outer_radius);

/* Semi-axes from 1 to `longest` in geometric steps, turned by a reflection. */
void fill_needle(size_t n, double longest, double *axes);

#endif
