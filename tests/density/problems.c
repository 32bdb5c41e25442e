#include "problems.h"

#include <stdlib.h>

static billiard_error error;
static const double zeros[MOST_VARIABLES];

billiard_body *polyhedron(billiard_polytope constraints)
{
    billiard_body *body;
    constraints.size = sizeof constraints;
    assert_ok(billiard_body_constraints(&body, &constraints, &error), &error);
    return body;
}

billiard_body *orthant(size_t n)
{
    return polyhedron((billiard_polytope){.variables = n, .lower = zeros});
}

billiard_body *proportions(size_t n)
{
    double ones[MOST_VARIABLES];
    for (size_t j = 0; j < MOST_VARIABLES; j++) {
        ones[j] = 1;
    }
    return polyhedron((billiard_polytope){.variables = n,
                                          .rows = 1,
                                          .values = ones,
                                          .row_lower = ones,
                                          .row_upper = ones,
                                          .lower = zeros,
                                          .upper = ones});
}

static draws sample_in(const billiard_body *body, billiard_domain domain, billiard_density density,
                       billiard_walk walk)
{
    density.size = sizeof density;
    draws found = draw_from(
        body, domain, (billiard_options){.seed = 1, .walk = walk, .density = &density}, DRAWS);
    assert_in_range(found.diagnostics.ess, DRAWS / 4, 3 * DRAWS);
    return found;
}

draws sample(const billiard_body *body, billiard_density density, billiard_walk walk)
{
    return sample_in(body, BILLIARD_INTERIOR, density, walk);
}

draws sample_boundary(const billiard_body *body, billiard_density density)
{
    return sample_in(body, BILLIARD_BOUNDARY, density, BILLIARD_DEFAULT_WALK);
}

check_result check_product(const draws *found, size_t first, size_t second, double exact)
{
    static double products[DRAWS];
    for (size_t r = 0; r < DRAWS; r++) {
        products[r] = found->points[r * found->n + first] * found->points[r * found->n + second];
    }
    return check_mean(products, 1, DRAWS, CHAINS, exact);
}

void check_method(const billiard_body *body, billiard_density density, const char *method)
{
    enum { COUNT = 50 };
    static double points[2][COUNT * MOST_VARIABLES];
    density.size = sizeof density;
    billiard_options options = {
        .size = sizeof options, .seed = 2, .chains = 19, .density = &density};
    billiard_sampler *samplers[2];
    billiard_settings settings;
    void *saved;
    size_t size;
    assert_ok(billiard_sampler_new(&samplers[0], body, BILLIARD_INTERIOR, &options, &error),
              &error);
    assert_ok(billiard_sampler_settings(samplers[0], &settings, &error), &error);
    assert_string_equal(settings.method, method);
    assert_ok(billiard_sampler_draw(samplers[0], COUNT, points[0], &error), &error);
    assert_ok(billiard_sampler_save(samplers[0], &saved, &size, &error), &error);
    density = (billiard_density){.size = sizeof density,
                                 .log_density = density.log_density,
                                 .log_densities = density.log_densities,
                                 .has_gradients = density.has_gradients,
                                 .data = density.data};
    options.threads = 2;
    assert_ok(billiard_sampler_load(&samplers[1], body, saved, size, &options, &error), &error);
    assert_ok(billiard_sampler_draw(samplers[0], COUNT, points[0], &error), &error);
    for (size_t r = 0; r < COUNT; r++) {
        double *point = points[1] + r * billiard_body_variables(body);
        assert_ok(billiard_sampler_draw(samplers[1], 1, point, &error), &error);
    }
    assert_memory_equal(points[0], points[1],
                        COUNT * billiard_body_variables(body) * sizeof(double));
    billiard_sampler_free(samplers[0]);
    billiard_sampler_free(samplers[1]);
    free(saved);
}
