#include "sampler/known.h"

#include <math.h>
#include <stdlib.h>

static double side(size_t n, double ratio, size_t j)
{
    return n > 1 ? pow(ratio, (double)j / (double)(n - 1)) : ratio;
}

static void finish(known *made, const double *a, const double *b)
{
    billiard_error error;
    double total = 0;
    for (size_t i = 0; i < made->facets; i++) {
        total += made->shares[i];
    }
    for (size_t i = 0; i < made->facets; i++) {
        made->shares[i] /= total;
    }
    made->log_area = made->log_volume + log(total);
    assert_ok(billiard_body_polytope(&made->body, made->n, made->facets, a, b, &error), &error);
}

known known_box(size_t n, double ratio)
{
    known made = {.n = n, .facets = 2 * n};
    double *a = calloc(2 * n * n, sizeof *a);
    double b[2 * MOST_VARIABLES] = {0};
    for (size_t j = 0; j < n; j++) {
        a[2 * j * n + j] = -1;
        a[(2 * j + 1) * n + j] = 1;
        b[2 * j + 1] = side(n, ratio, j);
        made.shares[2 * j] = made.shares[2 * j + 1] = 1 / b[2 * j + 1];
        made.log_volume += log(b[2 * j + 1]);
    }
    finish(&made, a, b);
    for (size_t j = 0; j < n; j++) {
        double length = b[2 * j + 1];
        made.mean[BILLIARD_INTERIOR][j] = made.mean[BILLIARD_BOUNDARY][j] = length / 2;
        made.square[BILLIARD_INTERIOR][j] = length * length / 3;
        made.square[BILLIARD_BOUNDARY][j] = length * length * (1 + made.shares[2 * j]) / 3;
    }
    free(a);
    return made;
}

/* On each facet the variables that are not zero are Dirichlet with n parts, and inside with n + 1.
 */
known known_simplex(size_t n, double ratio)
{
    known made = {.n = n, .facets = n + 1, .log_volume = -lgamma((double)n + 1)};
    double *a = calloc((n + 1) * n, sizeof *a);
    double b[MOST_VARIABLES + 1] = {0};
    double size = (double)n;
    b[n] = 1;
    for (size_t j = 0; j < n; j++) {
        double length = side(n, ratio, j);
        a[j * n + j] = -1;
        a[n * n + j] = 1 / length;
        made.shares[j] = size / length;
        made.shares[n] = hypot(made.shares[n], size / length);
        made.log_volume += log(length);
    }
    finish(&made, a, b);
    for (size_t j = 0; j < n; j++) {
        double length = side(n, ratio, j);
        made.mean[BILLIARD_INTERIOR][j] = length / (size + 1);
        made.square[BILLIARD_INTERIOR][j] = 2 * length * length / ((size + 1) * (size + 2));
        made.mean[BILLIARD_BOUNDARY][j] = (1 - made.shares[j]) * length / size;
        made.square[BILLIARD_BOUNDARY][j] =
            (1 - made.shares[j]) * 2 * length * length / (size * (size + 1));
    }
    free(a);
    return made;
}

/* The surface of revolution, by the midpoint rule in the polar angle. */
known known_spheroid(size_t n, double ratio)
{
    const int cells = 200000;
    double size = (double)n;
    double area = 0;
    double along = 0;
    for (int i = 0; i < cells; i++) {
        double angle = M_PI * (i + 0.5) / cells;
        double element = pow(sin(angle), size - 2) * hypot(ratio * sin(angle), cos(angle));
        area += element * M_PI / cells;
        along += element * M_PI / cells * cos(angle) * cos(angle);
    }
    known made = {.n = n,
                  .facets = 1,
                  .shares = {1},
                  .log_volume = log(ratio) + size / 2 * log(M_PI) - lgamma(size / 2 + 1),
                  .log_area = log(2 * area) + (size - 1) / 2 * log(M_PI) - lgamma((size - 1) / 2)};
    double *axes = calloc(n * n, sizeof *axes);
    for (size_t j = 0; j < n; j++) {
        double length = axes[j * n + j] = j == 0 ? ratio : 1;
        made.square[BILLIARD_INTERIOR][j] = length * length / (size + 2);
        made.square[BILLIARD_BOUNDARY][j] =
            j == 0 ? ratio * ratio * along / area : (1 - along / area) / (size - 1);
    }
    billiard_error error;
    assert_ok(billiard_body_ellipsoid(&made.body, n, NULL, axes, &error), &error);
    free(axes);
    return made;
}

draws draw_from(const billiard_body *body, billiard_domain domain, billiard_options options,
                size_t count)
{
    billiard_error error;
    billiard_sampler *sampler;
    size_t n = billiard_body_variables(body);
    draws found = {.count = count,
                   .n = n,
                   .points = calloc(count * n, sizeof(double)),
                   .facets = calloc(count, sizeof(size_t))};
    options.size = sizeof options;
    assert_ok(billiard_sampler_new(&sampler, body, domain, &options, &error), &error);
    assert_ok(
        domain == BILLIARD_BOUNDARY
            ? billiard_sampler_draw_facets(sampler, count, found.points, found.facets, NULL, &error)
            : billiard_sampler_draw(sampler, count, found.points, &error),
        &error);
    assert_ok(billiard_sampler_diagnose(sampler, &found.diagnostics, NULL, NULL, &error), &error);
    billiard_sampler_free(sampler);
    return found;
}

void free_draws(draws *found)
{
    free(found->points);
    free(found->facets);
}

check_result check_moment(const draws *found, size_t variable, int power, double exact)
{
    double *values = calloc(found->count, sizeof *values);
    for (size_t r = 0; r < found->count; r++) {
        values[r] = pow(found->points[r * found->n + variable], power);
    }
    check_result result = check_mean(values, 1, found->count, CHAINS, exact);
    free(values);
    return result;
}

billiard_sampler *new_sampler(const billiard_body *body, billiard_domain domain,
                              billiard_options options)
{
    billiard_error error;
    billiard_sampler *sampler;
    options.size = sizeof options;
    assert_ok(billiard_sampler_new(&sampler, body, domain, &options, &error), &error);
    return sampler;
}
