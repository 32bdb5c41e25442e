/* Powers of variables against exact values, also among the draws that are nearest to a face. */
#include "problems.h"

#include <gsl/gsl_sf_psi.h>
#include <math.h>

static billiard_error error;

/* The mean logarithm sees whether the smallest values are right. */
static check_result check_logarithm(const draws *found, size_t variable, double exact)
{
    static double logarithms[DRAWS];
    for (size_t r = 0; r < DRAWS; r++) {
        logarithms[r] = log(found->points[r * found->n + variable]);
    }
    return check_mean(logarithms, 1, DRAWS, CHAINS, exact);
}

static double log_share(double part, double whole) { return gsl_sf_psi(part) - gsl_sf_psi(whole); }

static void parameters_down_to_a_tenth_converge(void **state)
{
    (void)state;
    const struct {
        size_t n;
        double parameter;
    } cases[] = {{2, 0.1}, {20, 0.1}, {20, 0.5}, {6, 300}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        double a = cases[k].parameter;
        double total = a * (double)cases[k].n;
        double parameters[20];
        for (size_t j = 0; j < 20; j++) {
            parameters[j] = a;
        }
        billiard_body *body = proportions(cases[k].n);
        draws found =
            sample(body, (billiard_density){.dirichlet = parameters}, BILLIARD_DEFAULT_WALK);
        assert_passes(check_moment(&found, 0, 2, a * (a + 1) / total / (total + 1)));
        assert_passes(check_logarithm(&found, 1, log_share(a, total)));
        assert_caught(check_logarithm(&found, 1, log_share(1.25 * a, total + 0.25 * a)));
        for (size_t r = 0; r < DRAWS; r++) {
            double sum = 0;
            for (size_t j = 0; j < found.n; j++) {
                sum += found.points[r * found.n + j];
            }
            assert_close(sum, 1, 1e-12);
        }
        free_draws(&found);
        billiard_body_free(body);
    }
}

/* The first two variables sum to 0.3 and are ordered. The rest sum to at most 0.7, and are kept
 * from being negative by the density alone. */
static void constraints_of_every_kind_hold(void **state)
{
    (void)state;
    billiard_body *body =
        polyhedron((billiard_polytope){.variables = 4,
                                       .rows = 3,
                                       .values = (double[]){1, 1, 0, 0, 1, -1, 0, 0, 1, 1, 1, 1},
                                       .row_lower = (double[]){0.3, -INFINITY, -INFINITY},
                                       .row_upper = (double[]){0.3, 0, 1}});
    billiard_density density = {.dirichlet = (double[]){0.5, 0.5, 0.2, 3}};
    draws found = sample(body, density, BILLIARD_DEFAULT_WALK);
    assert_passes(check_moment(&found, 0, 1, 0.3 * (0.5 - 1 / M_PI)));
    assert_passes(check_logarithm(&found, 2, log(0.7) + log_share(0.2, 4.2)));
    assert_passes(check_moment(&found, 3, 1, 0.7 * 3 / 4.2));
    free_draws(&found);
    check_method(body, density, "power-slices");
    billiard_body_free(body);
}

static void many_equations_all_hold(void **state)
{
    (void)state;
    billiard_body *body;
    assert_ok(billiard_body_birkhoff(&body, 3, &error), &error);
    billiard_density density = {.dirichlet =
                                    (double[]){0.45, 0.45, 0.45, 0.45, 0.45, 0.45, 2, 2, 2}};
    draws found = sample(body, density, BILLIARD_DEFAULT_WALK);
    assert_passes(check_moment(&found, 4, 1, 1.0 / 3));
    for (const double *x = found.points; x < found.points + 9 * DRAWS; x += 9) {
        for (size_t i = 0; i < 3; i++) {
            assert_close(x[3 * i] + x[3 * i + 1] + x[3 * i + 2], 1, 1e-12);
            assert_close(x[i] + x[3 + i] + x[6 + i], 1, 1e-12);
        }
    }
    free_draws(&found);
    billiard_body_free(body);
}

/* In the unit ball the squares of the variables are Dirichlet with half the parameters. */
static void a_curved_body_takes_powers_inside_and_on_its_boundary(void **state)
{
    (void)state;
    billiard_body *ball;
    assert_ok(billiard_body_ball(&ball, 3, NULL, 1, &error), &error);
    draws found =
        sample(ball, (billiard_density){.dirichlet = (double[]){0.2, 1, 3}}, BILLIARD_DEFAULT_WALK);
    assert_passes(check_logarithm(&found, 0, log_share(0.1, 3.1) / 2));
    assert_passes(check_moment(&found, 1, 2, 0.5 / 3.1));
    free_draws(&found);
    found = sample_boundary(ball, (billiard_density){.dirichlet = (double[]){2, 1, 3}});
    assert_passes(check_logarithm(&found, 0, log_share(1, 3) / 2));
    assert_passes(check_moment(&found, 2, 2, 0.5));
    free_draws(&found);
    billiard_body_free(ball);
}

static int log_normal(void *data, const double *x, double *value)
{
    (void)data;
    *value = -(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]) / 2;
    return 0;
}

/* Under a standard Gaussian each square is chi-squared, with the parameter for its degrees. The
 * last variable is free. */
static void powers_multiply_a_gaussian_or_a_callback(void **state)
{
    (void)state;
    billiard_body *space = polyhedron((billiard_polytope){.variables = 3});
    for (size_t k = 0; k < 4; k++) {
        billiard_density density = {.dirichlet = (double[]){k < 2 ? 0.3 : 2, 5, 1},
                                    .deviations = k % 2 == 0 ? (double[]){1, 1, 1} : NULL,
                                    .log_density = k % 2 == 0 ? NULL : log_normal};
        draws found = sample(space, density, BILLIARD_DEFAULT_WALK);
        for (size_t j = 0; j < 3; j++) {
            assert_passes(check_moment(&found, j, 2, density.dirichlet[j]));
        }
        free_draws(&found);
    }
    billiard_body_free(space);
}

/* The density x^0.1 is zero on one side of the square, however that side is rounded. */
static void a_face_where_a_power_vanishes_gets_no_draws(void **state)
{
    (void)state;
    billiard_body *square = polyhedron(
        (billiard_polytope){.variables = 2, .lower = (double[]){0, 0}, .upper = (double[]){1, 1}});
    draws found = sample_boundary(square, (billiard_density){.dirichlet = (double[]){1.1, 1}});
    assert_passes(check_shares(found.facets, DRAWS, CHAINS, (double[]){0, 1.1, 1, 1}, 4));
    free_draws(&found);
    billiard_body_free(square);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_down_to_a_tenth_converge),
        cmocka_unit_test(constraints_of_every_kind_hold),
        cmocka_unit_test(many_equations_all_hold),
        cmocka_unit_test(a_curved_body_takes_powers_inside_and_on_its_boundary),
        cmocka_unit_test(powers_multiply_a_gaussian_or_a_callback),
        cmocka_unit_test(a_face_where_a_power_vanishes_gets_no_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
