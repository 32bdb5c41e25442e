#include "catalogue.h"

#include <math.h>

int disc_contains(void *data, const double *x, bool *inside)
{
    (void)data;
    *inside = hypot(x[0], x[1]) <= 1;
    return 0;
}

int disc_intersect(void *data, const double *x, const double *v, double *distance, size_t *facet)
{
    (void)data;
    double along = x[0] * v[0] + x[1] * v[1];
    double across = x[0] * v[1] - x[1] * v[0];
    *distance = fmax(0, sqrt(fmax(0, 1 - across * across)) - along);
    *facet = 0;
    return 0;
}

int disc_normal(void *data, const double *x, size_t facet, double *normal)
{
    (void)data;
    (void)facet;
    normal[0] = -x[0];
    normal[1] = -x[1];
    return 0;
}

int disc_function(void *data, const double *x, double *value, double *gradient)
{
    (void)data;
    *value = x[0] * x[0] + x[1] * x[1];
    if (gradient != NULL) {
        gradient[0] = 2 * x[0];
        gradient[1] = 2 * x[1];
    }
    return 0;
}

int first_coordinate(void *data, const double *x, double *value)
{
    (void)data;
    *value = x[0];
    return 0;
}

int discard(void *data, const billiard_draws *draws)
{
    (void)data;
    (void)draws;
    return 0;
}

/* Sparse and named, with an equation, an implied one, a duplicate row and a redundant one. */
billiard_status make_flat_polytope(billiard_body **body, billiard_error *error)
{
    const billiard_polytope polytope = {
        .size = sizeof polytope,
        .variables = 4,
        .rows = 5,
        .values = (const double[]){1, 2, 3, 1, 1, -1, 2, -2, 1, 5},
        .starts = (const size_t[]){0, 3, 4, 6, 8, 10},
        .columns = (const size_t[]){0, 1, 2, 3, 0, 1, 0, 1, 0, 2},
        .row_lower = (const double[]){6, -INFINITY, -2, -INFINITY, -INFINITY},
        .row_upper = (const double[]){6, 0, 3, 6, 100},
        .lower = (const double[]){0, 0, 0, 0},
        .variable_names = (const char *const[]){"a", "b", "c", "d"},
        .row_names = (const char *const[]){"sum", "pin", "gap", "twin", "far"}};
    return billiard_body_constraints(body, &polytope, error);
}

billiard_status make_box(billiard_body **body, billiard_error *error)
{
    return billiard_body_box(body, 3, (const double[]){-1, -1, -1}, (const double[]){1, 2, 0.25},
                             error);
}

billiard_status make_ellipsoid(billiard_body **body, billiard_error *error)
{
    return billiard_body_ellipsoid(body, 3, (const double[]){0.1, 0, 0},
                                   (const double[]){3, 1, 0, 0, 1, 0, 0, 0, 0.5}, error);
}

#define MAKER(name, ...)                                                                           \
    static billiard_status make_##name(billiard_body **body, billiard_error *error)                \
    {                                                                                              \
        return billiard_body_##name(body, __VA_ARGS__, error);                                     \
    }

static const double cloud[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, -1, -1, -1, 0.1, 0.1, 0.1};
static const billiard_callbacks disc = {.size = sizeof disc,
                                        .variables = 2,
                                        .contains = disc_contains,
                                        .intersect = disc_intersect,
                                        .normal = disc_normal};

/* Its base is not quite flat, so it is compared with its hull, and its apex has a seam. */
static const billiard_mesh pyramid = {
    .size = sizeof pyramid,
    .vertex_count = 6,
    .vertices = (const double[]){1, 0, 1e-7, 0, 1, 0, -1, 0, 0, 0, -1, 0, 0, 0, 2, 1e-16, 0, 2},
    .triangle_count = 6,
    .triangles = (const size_t[]){0, 1, 2, 0, 2, 3, 0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 5},
    .names = (const char *const[]){"base", "base", NULL, NULL, NULL, "door"}};

MAKER(polytope, 2, 3, (const double[]){-1, 0, 0, -1, 1, 50}, (const double[]){0, 0, 100})

MAKER(simplex, 3)
MAKER(birkhoff, 3)
MAKER(ball, 3, NULL, 1)
MAKER(lp_ball, 3, NULL, 1, 3)
MAKER(cylinder, 3, 1, 4)
MAKER(capsule, 3, 1, 4)
MAKER(cone, 3, 1, 0, 4)
MAKER(mesh, &pyramid)
MAKER(hull, 3, 5, cloud)
MAKER(zonotope, 3, 5, NULL, cloud)
MAKER(spectrahedron, 2, 2, (const double[]){1, 0, 0, 1, 1, 0, 0, -1, 0, 1, 1, 0})
MAKER(correlations, 3)
MAKER(callbacks, &disc)
MAKER(sublevel, 2, disc_function, NULL, 1, NULL)
MAKER(membership, 2, disc_contains, NULL, NULL, 2)

/* Too many facets to list, so its rays are traced by pivots. */
static billiard_status make_large_zonotope(billiard_body **body, billiard_error *error)
{
    enum { GENERATORS = 2 * MOST_VARIABLES };
    double generators[GENERATORS * MOST_VARIABLES];
    for (size_t i = 0; i < sizeof generators / sizeof *generators; i++) {
        generators[i] = (double)(i * i * 7919 % 1009) / 504 - 1;
    }
    return billiard_body_zonotope(body, MOST_VARIABLES, GENERATORS, NULL, generators, error);
}

#define COMBINER(name, make_first, make_second, call)                                              \
    static billiard_status make_##name(billiard_body **body, billiard_error *error)                \
    {                                                                                              \
        billiard_body *first = NULL, *second = NULL;                                               \
        *body = NULL;                                                                              \
        billiard_status status = make_first(&first, error);                                        \
        status = status == BILLIARD_OK ? make_second(&second, error) : status;                     \
        status = status == BILLIARD_OK ? (call) : status;                                          \
        billiard_body_free(first);                                                                 \
        billiard_body_free(second);                                                                \
        return status;                                                                             \
    }

static const double shear[] = {1, 2, 0, 0, 1, 0, 0, 1, 3, 1, 1, 1};
static const double level[] = {0.2};
static const billiard_polytope cut = {
    .size = sizeof cut, .variables = 3, .rows = 1, .values = shear, .row_upper = level};

COMBINER(derived, make_box, make_ball, billiard_body_derive(body, first, &cut, error))
COMBINER(cut_box, make_box, make_simplex, billiard_body_intersection(body, first, second, error))
COMBINER(cut_ball, make_box, make_ball, billiard_body_intersection(body, first, second, error))
COMBINER(lens, make_lp_ball, make_capsule, billiard_body_intersection(body, first, second, error))
COMBINER(prism, make_polytope, make_simplex, billiard_body_product(body, first, second, error))
COMBINER(product, make_polytope, make_ball, billiard_body_product(body, first, second, error))
COMBINER(sheared_box, make_box, make_ball, billiard_body_affine(body, first, 4, shear, NULL, error))
COMBINER(image, make_capsule, make_ball, billiard_body_affine(body, first, 4, shear, NULL, error))
COMBINER(slice, make_cylinder, make_ball, billiard_body_slice(body, first, 1, shear, level, error))

const entry catalogue[] = {{"polytope", make_polytope},
                           {"flat_polytope", make_flat_polytope},
                           {"box", make_box},
                           {"simplex", make_simplex},
                           {"birkhoff", make_birkhoff},
                           {"ball", make_ball},
                           {"ellipsoid", make_ellipsoid},
                           {"lp_ball", make_lp_ball},
                           {"cylinder", make_cylinder},
                           {"capsule", make_capsule},
                           {"cone", make_cone},
                           {"mesh", make_mesh},
                           {"hull", make_hull},
                           {"zonotope", make_zonotope},
                           {"large_zonotope", make_large_zonotope},
                           {"spectrahedron", make_spectrahedron},
                           {"correlations", make_correlations},
                           {"callbacks", make_callbacks},
                           {"sublevel", make_sublevel},
                           {"membership", make_membership},
                           {"derived", make_derived},
                           {"cut_box", make_cut_box},
                           {"cut_ball", make_cut_ball},
                           {"lens", make_lens},
                           {"prism", make_prism},
                           {"product", make_product},
                           {"sheared_box", make_sheared_box},
                           {"image", make_image},
                           {"slice", make_slice},
                           {NULL, NULL}};
