/* The constructors of bodies. Each returns a capsule. */
#include "callbacks.h"

static PyObject *box(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    PyObject *lower_array, *upper_array;
    BEGIN(self, arguments, "O&OO", to_size, &n, &lower_array, &upper_array)
    const double *lower = DOUBLES(&self, lower_array, n);
    const double *upper = DOUBLES(&self, upper_array, n);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_box, &body, n, lower, upper);
    return end_with_body(&self, body);
}

static PyObject *simplex(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    BEGIN(self, arguments, "O&", to_size, &n)
    billiard_body *body = NULL;
    RUN(&self, billiard_body_simplex, &body, n);
    return end_with_body(&self, body);
}

static PyObject *birkhoff(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    BEGIN(self, arguments, "O&", to_size, &n)
    billiard_body *body = NULL;
    RUN(&self, billiard_body_birkhoff, &body, n);
    return end_with_body(&self, body);
}

static PyObject *correlations(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    BEGIN(self, arguments, "O&", to_size, &n)
    billiard_body *body = NULL;
    RUN(&self, billiard_body_correlations, &body, n);
    return end_with_body(&self, body);
}

static PyObject *ball(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    PyObject *centre_array;
    double radius;
    BEGIN(self, arguments, "O&Od", to_size, &n, &centre_array, &radius)
    const double *centre = DOUBLES(&self, centre_array, n);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_ball, &body, n, centre, radius);
    return end_with_body(&self, body);
}

static PyObject *ellipsoid(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    PyObject *centre_array, *axes_array;
    BEGIN(self, arguments, "O&OO", to_size, &n, &centre_array, &axes_array)
    const double *centre = DOUBLES(&self, centre_array, n);
    const double *axes = DOUBLES(&self, axes_array, n * n);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_ellipsoid, &body, n, centre, axes);
    return end_with_body(&self, body);
}

static PyObject *lp_ball(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    PyObject *centre_array;
    double radius, p;
    BEGIN(self, arguments, "O&Odd", to_size, &n, &centre_array, &radius, &p)
    const double *centre = DOUBLES(&self, centre_array, n);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_lp_ball, &body, n, centre, radius, p);
    return end_with_body(&self, body);
}

static PyObject *cylinder(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    double radius, length;
    BEGIN(self, arguments, "O&dd", to_size, &n, &radius, &length)
    billiard_body *body = NULL;
    RUN(&self, billiard_body_cylinder, &body, n, radius, length);
    return end_with_body(&self, body);
}

static PyObject *capsule(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    double radius, length;
    BEGIN(self, arguments, "O&dd", to_size, &n, &radius, &length)
    billiard_body *body = NULL;
    RUN(&self, billiard_body_capsule, &body, n, radius, length);
    return end_with_body(&self, body);
}

static PyObject *cone(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    double lower, upper, length;
    BEGIN(self, arguments, "O&ddd", to_size, &n, &lower, &upper, &length)
    billiard_body *body = NULL;
    RUN(&self, billiard_body_cone, &body, n, lower, upper, length);
    return end_with_body(&self, body);
}

static PyObject *hull(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n, count;
    PyObject *points_array;
    BEGIN(self, arguments, "O&O&O", to_size, &n, to_size, &count, &points_array)
    const double *points = DOUBLES(&self, points_array, count * n);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_hull, &body, n, count, points);
    return end_with_body(&self, body);
}

static PyObject *zonotope(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n, count;
    PyObject *centre_array, *generators_array;
    BEGIN(self, arguments, "O&O&OO", to_size, &n, to_size, &count, &centre_array, &generators_array)
    const double *centre = DOUBLES(&self, centre_array, n);
    const double *generators = DOUBLES(&self, generators_array, count * n);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_zonotope, &body, n, count, centre, generators);
    return end_with_body(&self, body);
}

static PyObject *spectrahedron(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n, order;
    PyObject *matrices_array;
    BEGIN(self, arguments, "O&O&O", to_size, &n, to_size, &order, &matrices_array)
    const double *matrices = DOUBLES(&self, matrices_array, (n + 1) * order * order);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_spectrahedron, &body, n, order, matrices);
    return end_with_body(&self, body);
}

static PyObject *mesh(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t vertex_count, count;
    PyObject *vertices_array, *triangles, *names;
    BEGIN(self, arguments, "O&OO&OO", to_size, &vertex_count, &vertices_array, to_size, &count,
          &triangles, &names)
    const double *vertices = DOUBLES(&self, vertices_array, 3 * vertex_count);
    billiard_mesh given = {.size = sizeof given,
                           .vertex_count = vertex_count,
                           .vertices = vertices,
                           .triangle_count = count};
    given.triangles = SIZES(&self, triangles, 3 * count);
    given.names = strings_of(&self, names, count);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_mesh, &body, &given);
    return end_with_body(&self, body);
}

static PyObject *sublevel(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    PyObject *callback, *inner_array;
    double level;
    BEGIN(self, arguments, "O&OdO", to_size, &n, &callback, &level, &inner_array)
    const double *inner = DOUBLES(&self, inner_array, n);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_sublevel, &body, n, call_gradient, callback, level, inner);
    return end_with_body(&self, body);
}

static PyObject *membership(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n;
    PyObject *callback, *inner_array;
    double radius;
    BEGIN(self, arguments, "O&OOd", to_size, &n, &callback, &inner_array, &radius)
    const double *inner = DOUBLES(&self, inner_array, n);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_membership, &body, n, call_contains, callback, inner, radius);
    return end_with_body(&self, body);
}

static PyObject *callbacks(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    size_t n, facets;
    PyObject *callback, *inner_array;
    BEGIN(self, arguments, "O&OO&O", to_size, &n, &callback, to_size, &facets, &inner_array)
    const double *inner = DOUBLES(&self, inner_array, n);
    billiard_callbacks given = {sizeof given,   n,           facets,  inner, call_contains,
                                call_intersect, call_normal, callback};
    billiard_body *body = NULL;
    RUN(&self, billiard_body_callbacks, &body, &given);
    return end_with_body(&self, body);
}

static PyObject *intersection(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *first, *second;
    BEGIN(self, arguments, "O&O&", to_body, &first, to_body, &second)
    billiard_body *body = NULL;
    RUN(&self, billiard_body_intersection, &body, first, second);
    return end_with_body(&self, body);
}

static PyObject *product(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *first, *second;
    BEGIN(self, arguments, "O&O&", to_body, &first, to_body, &second)
    billiard_body *body = NULL;
    RUN(&self, billiard_body_product, &body, first, second);
    return end_with_body(&self, body);
}

static PyObject *affine(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *base;
    size_t n;
    PyObject *matrix_array, *offset_array;
    BEGIN(self, arguments, "O&O&OO", to_body, &base, to_size, &n, &matrix_array, &offset_array)
    const double *matrix = DOUBLES(&self, matrix_array, n * billiard_body_variables(base));
    const double *offset = DOUBLES(&self, offset_array, n);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_affine, &body, base, n, matrix, offset);
    return end_with_body(&self, body);
}

static PyObject *slice(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *base;
    size_t count;
    PyObject *matrix_array, *sides_array;
    BEGIN(self, arguments, "O&O&OO", to_body, &base, to_size, &count, &matrix_array, &sides_array)
    const double *matrix = DOUBLES(&self, matrix_array, count * billiard_body_variables(base));
    const double *sides = DOUBLES(&self, sides_array, count);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_slice, &body, base, count, matrix, sides);
    return end_with_body(&self, body);
}

static PyObject *constraints(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *rows;
    BEGIN(self, arguments, "O|O", &rows, &self.reporter)
    billiard_objective objective;
    billiard_polytope polytope = polytope_of(&self, rows, &objective);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_constraints, &body, &polytope);
    return end_with_body(&self, body);
}

static PyObject *derive(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    billiard_body *base;
    PyObject *rows;
    BEGIN(self, arguments, "O&O|O", to_body, &base, &rows, &self.reporter)
    billiard_objective objective;
    billiard_polytope polytope = polytope_of(&self, rows, &objective);
    billiard_body *body = NULL;
    RUN(&self, billiard_body_derive, &body, base, &polytope);
    return end_with_body(&self, body);
}

static PyObject *read_file(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *path;
    BEGIN(self, arguments, "y|O", &path, &self.reporter)
    billiard_body *body = NULL;
    RUN(&self, billiard_body_read_with_progress, &body, path, report_progress, NULL);
    return end_with_body(&self, body);
}

PyMethodDef constructor_functions[] = {
    FUNCTION(box),
    FUNCTION(simplex),
    FUNCTION(birkhoff),
    FUNCTION(correlations),
    FUNCTION(ball),
    FUNCTION(ellipsoid),
    FUNCTION(lp_ball),
    FUNCTION(cylinder),
    FUNCTION(capsule),
    FUNCTION(cone),
    FUNCTION(hull),
    FUNCTION(zonotope),
    FUNCTION(spectrahedron),
    FUNCTION(mesh),
    FUNCTION(sublevel),
    FUNCTION(membership),
    FUNCTION(callbacks),
    FUNCTION(intersection),
    FUNCTION(product),
    FUNCTION(affine),
    FUNCTION(slice),
    FUNCTION(constraints),
    FUNCTION(derive),
    FUNCTION(read_file),
    {0},
};
