#include "makers.h"
#include "kernel/matrix.h"
#include <math.h>

billiard_body *ball(size_t n, const double *centre, double radius)
{
    RETURN_BODY(billiard_body_ball, n, centre, radius);
}

billiard_body *ellipsoid(size_t n, const double *centre, const double *axes)
{
    RETURN_BODY(billiard_body_ellipsoid, n, centre, axes);
}

billiard_body *lp_ball(size_t n, const double *centre, double radius, double p)
{
    RETURN_BODY(billiard_body_lp_ball, n, centre, radius, p);
}

billiard_body *cylinder(size_t n, double radius, double length)
{
    RETURN_BODY(billiard_body_cylinder, n, radius, length);
}

billiard_body *capsule(size_t n, double radius, double length)
{
    RETURN_BODY(billiard_body_capsule, n, radius, length);
}

billiard_body *frustum(size_t n, double lower_radius, double upper_radius, double length)
{
    RETURN_BODY(billiard_body_cone, n, lower_radius, upper_radius, length);
}

billiard_body *polytope(size_t n, size_t rows, const double *a, const double *b)
{
    RETURN_BODY(billiard_body_polytope, n, rows, a, b);
}

billiard_body *box(size_t n, const double *lower, const double *upper)
{
    RETURN_BODY(billiard_body_box, n, lower, upper);
}

billiard_body *simplex(size_t n) { RETURN_BODY(billiard_body_simplex, n); }

billiard_body *cube(size_t n, double lower, double upper)
{
    double sides[2][256];
    assert_true(n <= COUNT_OF(sides[0]));
    for (size_t j = 0; j < n; j++) {
        sides[0][j] = lower;
        sides[1][j] = upper;
    }
    billiard_polytope bounds = {
        .size = sizeof bounds, .variables = n, .lower = sides[0], .upper = sides[1]};
    RETURN_BODY(billiard_body_constraints, &bounds);
}

static billiard_body *join(billiard_status (*how)(billiard_body **, const billiard_body *,
                                                  const billiard_body *, billiard_error *),
                           billiard_body *first, billiard_body *second)
{
    billiard_body *made;
    billiard_error error;
    assert_ok(how(&made, first, second, &error), &error);
    billiard_body_free(first);
    billiard_body_free(second);
    return made;
}

billiard_body *intersection(billiard_body *first, billiard_body *second)
{
    return join(billiard_body_intersection, first, second);
}

billiard_body *product(billiard_body *first, billiard_body *second)
{
    return join(billiard_body_product, first, second);
}

billiard_body *affine(billiard_body *base, size_t n, const double *matrix, const double *offset)
{
    billiard_body *made;
    billiard_error error;
    assert_ok(billiard_body_affine(&made, base, n, matrix, offset, &error), &error);
    billiard_body_free(base);
    return made;
}

billiard_body *slice(billiard_body *base, size_t equations, const double *e, const double *f)
{
    billiard_body *made;
    billiard_error error;
    assert_ok(billiard_body_slice(&made, base, equations, e, f, &error), &error);
    billiard_body_free(base);
    return made;
}

void oval_coordinates(const oval *self, const double *x, bool is_point, double *u)
{
    double offset[OVAL_MOST];
    bl_along(self->n, x, is_point ? -1 : 0, self->centre, offset);
    for (size_t i = 0; i < self->n; i++) {
        const double *axis = self->axes + i * self->stride;
        u[i] = bl_dot(self->n, axis, offset) / bl_dot(self->n, axis, axis);
    }
}

int oval_function(void *data, const double *x, double *value, double *gradient)
{
    const oval *self = data;
    double u[OVAL_MOST];
    oval_coordinates(self, x, true, u);
    *value = bl_dot(self->n, u, u);
    for (size_t j = 0; gradient != NULL && j < self->n; j++) {
        gradient[j] = 0;
    }
    for (size_t i = 0; gradient != NULL && i < self->n; i++) {
        const double *axis = self->axes + i * self->stride;
        bl_along(self->n, gradient, 2 * u[i] / bl_dot(self->n, axis, axis), axis, gradient);
    }
    return 0;
}

int oval_contains(void *data, const double *x, bool *inside)
{
    double value;
    oval_function(data, x, &value, NULL);
    *inside = value <= 1;
    return 0;
}

int oval_intersect(void *data, const double *x, const double *v, double *distance, size_t *facet)
{
    (void)facet;
    const oval *self = data;
    double u[OVAL_MOST];
    double w[OVAL_MOST];
    oval_coordinates(self, x, true, u);
    oval_coordinates(self, v, false, w);
    double a = bl_dot(self->n, w, w);
    double b = bl_dot(self->n, u, w);
    *distance = (sqrt(fmax(b * b - a * (bl_dot(self->n, u, u) - 1), 0)) - b) / a;
    return 0;
}

int oval_normal(void *data, const double *x, size_t facet, double *normal)
{
    (void)facet;
    double value;
    oval_function(data, x, &value, normal);
    bl_scale(((const oval *)data)->n, -1, normal);
    return 0;
}

billiard_body *oval_by_callbacks(const oval *self)
{
    billiard_callbacks callbacks = {.size = sizeof callbacks,
                                    .variables = self->n,
                                    .inner_point = self->centre,
                                    .contains = oval_contains,
                                    .intersect = oval_intersect,
                                    .normal = oval_normal,
                                    .data = (void *)self};
    RETURN_BODY(billiard_body_callbacks, &callbacks);
}

billiard_body *oval_by_function(const oval *self)
{
    RETURN_BODY(billiard_body_sublevel, self->n, oval_function, (void *)self, 1, self->centre);
}

billiard_body *oval_by_membership(const oval *self, double outer_radius)
{
    RETURN_BODY(billiard_body_membership, self->n, oval_contains, (void *)self, self->centre,
                outer_radius);
}

void fill_needle(size_t n, double longest, double *axes)
{
    double size = (double)n;
    double square = size * (size + 1) * (2 * size + 1) / 6;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            axes[i * n + j] = pow(longest, (double)i / (size - 1)) *
                              ((i == j) - 2 * (double)((i + 1) * (j + 1)) / square);
        }
    }
}
