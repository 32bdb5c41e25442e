/* The laws of the sparse walks: against exact values in thousands of dimensions, and against the
 * dense walks in fewer. */
#include "generated.h"

#include <math.h>

static const billiard_options defaults = {0};
static const billiard_options sweeps = {.walk = BILLIARD_COORDINATE_HIT_AND_RUN};
static const billiard_options chord_ends = {.walk = BILLIARD_CHORD_ENDS};

static draws draw_sparse(generated *g, billiard_options options, size_t count)
{
    draws d = draw_from(g, BILLIARD_INTERIOR, options, count);
    assert_string_equal(d.method, "sparse-sweeps");
    assert_passes(check_feasible(g, d));
    return d;
}

/* The mean over the variables of the squared distance from the mean, in variances. */
static check_result check_heap_spread(generated *g, draws d, double exponent)
{
    size_t n = g->variables;
    double *sums = BL_NEW(&g->pool, double, d.count);
    for (size_t j = 0; j < n; j++) {
        double mean = heap_moment(n, exponent, j, 1);
        double variance = heap_moment(n, exponent, j, 2) - mean * mean;
        for (size_t r = 0; r < d.count; r++) {
            double offset = d.points[r * n + j] - mean;
            sums[r] += offset * offset / variance / (double)n;
        }
    }
    return check_mean(sums, 1, d.count, CHAINS, 1);
}

static void assert_heap_law(generated *g, draws d, double exponent)
{
    for (size_t j = 0; j < g->variables; j = 2 * j + 1) {
        assert_passes(check_moment(g, d, j, 1, heap_moment(g->variables, exponent, j, 1)));
    }
    assert_passes(check_heap_spread(g, d, exponent));
}

static void a_heap_has_its_exact_moments(void **state)
{
    (void)state;
    generated g = make_heap(2000);
    draws d = draw_sparse(&g, defaults, 1024);
    assert_heap_law(&g, d, 0);
    assert_passes(check_gauge(&g, d));
    draws near = draw_near_centre(&g, 1024);
    assert_caught(check_heap_spread(&g, near, 0));
    assert_caught(check_gauge(&g, near));
    free_generated(&g);
}

static void tables_in_any_units_pass_the_gauge_test(void **state)
{
    (void)state;
    enum { ORDER = 50 };
    generated g = make_tables(ORDER);
    draws d = draw_sparse(&g, defaults, 1024);
    assert_passes(check_gauge(&g, d));
    for (size_t j = 0; j < g.variables; j += 97) {
        assert_passes(check_moment(&g, d, j, 1, table_unit(j) / ORDER));
    }
    assert_caught(check_gauge(&g, draw_near_centre(&g, 1024)));
    free_generated(&g);
}

static void heights_with_no_bounds_pass_the_gauge_test(void **state)
{
    (void)state;
    generated g = make_heights(16);
    draws d = draw_sparse(&g, sweeps, 1024);
    assert_passes(check_gauge(&g, d));
    assert_passes(check_moment(&g, d, g.variables - 1, 1, 0));
    free_generated(&g);
}

/* So many rows share each variable that the model has no factor. A variable of the first half is
 * equally likely to be any of the lower order statistics. */
static void many_rows_on_few_variables_are_exact(void **state)
{
    (void)state;
    enum { HALF = 30 };
    generated g = make_two_ranks(HALF);
    draws d = draw_sparse(&g, sweeps, 1024);
    assert_passes(check_gauge(&g, d));
    assert_passes(check_moment(&g, d, 0, 1, (HALF + 1.0) / 2 / (2 * HALF + 1)));
    free_generated(&g);
}

/* A facet's area over the volume is the dimension over the height of the opposite corner. The first
 * simplex is stretched by the copy of its first variable. */
static void fill_facet_areas(size_t count, size_t size, double *areas)
{
    size_t rows = count + 1;
    double k = (double)size;
    for (size_t s = 0; s < count; s++) {
        double total = simplex_total(s);
        areas[s] = s % 2 == 0 ? 0 : k * sqrt(k) / total;
        for (size_t j = s * size; j < (s + 1) * size; j++) {
            double own = j == 0 ? 1.0 / 5 : 1;
            double all = s == 0 ? k - 1 + 1.0 / 5 : k;
            areas[rows + 2 * j] =
                s % 2 == 0 ? (k - 1) * sqrt(own - own * own / all) / total : k / total;
        }
    }
}

static void the_boundary_is_uniform_by_area(void **state)
{
    (void)state;
    enum { COUNT = 8, SIZE = 4, FACETS = COUNT + 1 + 2 * COUNT * SIZE, DRAWS = 64000 };
    generated g = make_simplices(COUNT, SIZE);
    draws d = draw_from(&g, BILLIARD_BOUNDARY, chord_ends, DRAWS);
    double areas[FACETS] = {0};
    fill_facet_areas(COUNT, SIZE, areas);
    assert_passes(check_feasible(&g, d));
    assert_passes(check_shares(d.facets, DRAWS, CHAINS, areas, FACETS));
    double total = 0;
    for (size_t f = 0; f < FACETS; f++) {
        total += areas[f];
    }
    for (size_t r = 0; r < DRAWS; r++) {
        assert_true(d.facets[r] <= COUNT ||
                    d.points[r * g.variables + (d.facets[r] - COUNT - 1) / 2] == 0);
    }

    /* The second variable is 0 on its own facet, and one of three parts on those of its fellows. */
    const double *own = areas + COUNT + 1;
    double fellows = (own[0] + own[4] + own[6]) / total;
    double elsewhere = 1 - fellows - own[2] / total;
    double square = pow(simplex_total(0), 2) * (fellows / 6 + elsewhere / 10);
    assert_passes(check_moment(&g, d, 1, 2, square));

    areas[COUNT + 1] = own[2];
    assert_caught(check_shares(d.facets, DRAWS, CHAINS, areas, FACETS));
    free_generated(&g);
}

/* Rows bound the one simplex that is not flat, and the others are told apart by their totals. */
static void a_large_boundary_is_uniform_by_area(void **state)
{
    (void)state;
    enum { COUNT = 100, SIZE = 12, FACETS = COUNT + 1 + 2 * COUNT * SIZE, KINDS = 8, DRAWS = 2048 };
    generated g = make_simplices(COUNT, SIZE);
    draws d = draw_from(&g, BILLIARD_BOUNDARY, defaults, DRAWS);
    assert_string_equal(d.method, "chord-ends");
    assert_passes(check_feasible(&g, d));
    double *areas = BL_NEW(&g.pool, double, FACETS);
    size_t *kinds = BL_NEW(&g.pool, size_t, FACETS);
    double shares[KINDS] = {0};
    fill_facet_areas(COUNT, SIZE, areas);
    for (size_t f = 0; f < FACETS; f++) {
        size_t s = f <= COUNT ? f : (f - COUNT - 1) / 2 / SIZE;
        kinds[f] = f <= COUNT ? 6 : s == 0 ? 7 : s % 6;
        shares[kinds[f]] += areas[f];
    }
    for (size_t r = 0; r < DRAWS; r++) {
        d.facets[r] = kinds[d.facets[r]];
    }
    assert_passes(check_shares(d.facets, DRAWS, CHAINS, shares, KINDS));
    shares[7] /= 2;
    assert_caught(check_shares(d.facets, DRAWS, CHAINS, shares, KINDS));
    free_generated(&g);
}

static void dense_and_sparse_walks_agree(void **state)
{
    (void)state;
    enum { DRAWS = 8000 };
    generated g = make_network(24, 64);
    billiard_options flights = {.walk = BILLIARD_BILLIARD_WALK, .seed = 2};
    billiard_options reflections = {.walk = BILLIARD_SPECULAR_BILLIARD, .seed = 2};
    draws inside = draw_from(&g, BILLIARD_INTERIOR, flights, DRAWS);
    assert_passes(check_agreement(&g, draw_sparse(&g, sweeps, DRAWS), inside));
    assert_caught(check_agreement(&g, draw_near_centre(&g, 1024), inside));
    assert_passes(check_agreement(&g, draw_from(&g, BILLIARD_BOUNDARY, chord_ends, DRAWS),
                                  draw_from(&g, BILLIARD_BOUNDARY, reflections, DRAWS)));
    free_generated(&g);
}

/* The root has the density x^(n - 1) times the factor, and the others follow it as they did. */
static double root_moment(size_t n, double rate, double mean, double deviation, double power)
{
    enum { CELLS = 100000 };
    double peak = -INFINITY;
    double sums[2] = {0, 0};
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < CELLS; i++) {
            double x = (i + 0.5) / CELLS;
            double level = (double)(n - 1) * log(x) - rate * x - pow((x - mean) / deviation, 2) / 2;
            peak = fmax(peak, level);
            sums[0] += pass * exp(level - peak);
            sums[1] += pass * exp(level - peak) * pow(x, power);
        }
    }
    return sums[1] / sums[0];
}

static void a_measurement_far_from_the_centre_is_exact(void **state)
{
    (void)state;
    enum { N = 400 };
    generated g = make_heap(N);
    double rate[N] = {300};
    double value = 0.2;
    double deviation = 0.005;
    billiard_density density = {.size = sizeof density,
                                .rate = rate,
                                .measured = {1, (double[]){1}, (size_t[]){0, 1}, (size_t[]){0}},
                                .measured_values = &value,
                                .measured_deviations = &deviation};
    draws d = draw_sparse(&g, (billiard_options){.density = &density}, 2048);
    for (size_t j = 0; j < N; j = 3 * j + 1) {
        for (int power = 1; power <= 2; power++) {
            double below = heap_moment(N, 0, j, power) / heap_moment(N, 0, 0, power);
            double root = root_moment(N, rate[0], value, deviation, power);
            assert_passes(check_moment(&g, d, j, power, root * below));
        }
    }
    assert_caught(check_moment(&g, d, 0, 1, root_moment(N, 0, value, deviation, 1)));
    free_generated(&g);
}

/* The root has a gamma law, far below its upper bound. */
static void a_tiny_target_keeps_the_equations(void **state)
{
    (void)state;
    enum { N = 200 };
    generated g = make_heap(N);
    double rate[N] = {1e15};
    billiard_density density = {.size = sizeof density, .rate = rate};
    draws d = draw_sparse(&g, (billiard_options){.density = &density}, 1024);
    for (size_t j = 0; j < N; j = 3 * j + 1) {
        double below = heap_moment(N, 0, j, 1) / heap_moment(N, 0, 0, 1);
        assert_passes(check_moment(&g, d, j, 1, N / rate[0] * below));
    }
    free_generated(&g);
}

static void powers_of_the_variables_are_exact(void **state)
{
    (void)state;
    enum { N = 200 };
    generated g = make_heap(N);
    double parameters[N];
    billiard_density density = {.size = sizeof density, .dirichlet = parameters};
    for (int i = 0; i < 2; i++) {
        double exponent = i == 0 ? -0.5 : 3;
        for (size_t j = 0; j < N; j++) {
            parameters[j] = 1 + exponent;
        }
        billiard_options options = sweeps;
        options.density = &density;
        draws d = draw_sparse(&g, options, 1024);
        assert_heap_law(&g, d, exponent);
        assert_caught(check_heap_spread(&g, d, 0.75 * exponent));
    }
    free_generated(&g);
}

/* The fourth variable can be negative, where its power is zero. */
static void a_pole_inside_cuts_the_body_and_a_sharp_one_is_declined(void **state)
{
    (void)state;
    enum { N = 26 };
    generated g = make_network(8, N);
    double parameters[N];
    for (size_t j = 0; j < N; j++) {
        parameters[j] = j == 3 ? 2 : 1;
    }
    billiard_density density = {.size = sizeof density, .dirichlet = parameters};
    billiard_options options = {.density = &density};
    draws d = draw_sparse(&g, options, 256);
    for (size_t r = 0; r < d.count; r++) {
        assert_true(d.points[r * N + 3] >= 0);
    }
    parameters[3] = 0.4;
    assert_string_not_equal(draw_from(&g, BILLIARD_INTERIOR, options, 32).method, "sparse-sweeps");
    free_generated(&g);
}

static void dense_and_sparse_walks_agree_under_gaussians(void **state)
{
    (void)state;
    enum { N = 64, DRAWS = 8000 };
    generated g = make_network(24, N);
    double *precision = BL_NEW(&g.pool, double, (size_t)N *N);
    double measured[2][N] = {{[1] = 1, [2] = -2, [40] = 1}, {[7] = 1, [8] = 1}};
    double mean[N];
    for (size_t j = 0; j < N; j++) {
        mean[j] = (double)(j % 4);
        precision[j * N + j] = 1;
        precision[j * N + (j + 1) % N] = precision[(j + 1) % N * N + j] = -0.45;
    }
    billiard_density density = {.size = sizeof density,
                                .mean = mean,
                                .precision = {.rows = N, .values = precision},
                                .measured = {.rows = 2, .values = measured[0]},
                                .measured_values = (double[]){0.5, 3},
                                .measured_deviations = (double[]){0.01, 0.5}};
    billiard_options sparse = sweeps;
    billiard_options dense = {.walk = BILLIARD_BILLIARD_WALK, .seed = 2, .density = &density};
    sparse.density = &density;
    draws reference = draw_from(&g, BILLIARD_INTERIOR, dense, DRAWS);
    assert_passes(check_agreement(&g, draw_sparse(&g, sparse, DRAWS), reference));
    density.measured_deviations = (double[]){0.01, 0.7};
    assert_caught(check_agreement(&g, draw_sparse(&g, sparse, DRAWS), reference));
    free_generated(&g);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_has_its_exact_moments),
        cmocka_unit_test(tables_in_any_units_pass_the_gauge_test),
        cmocka_unit_test(heights_with_no_bounds_pass_the_gauge_test),
        cmocka_unit_test(many_rows_on_few_variables_are_exact),
        cmocka_unit_test(the_boundary_is_uniform_by_area),
        cmocka_unit_test(a_large_boundary_is_uniform_by_area),
        cmocka_unit_test(dense_and_sparse_walks_agree),
        cmocka_unit_test(a_measurement_far_from_the_centre_is_exact),
        cmocka_unit_test(a_tiny_target_keeps_the_equations),
        cmocka_unit_test(powers_of_the_variables_are_exact),
        cmocka_unit_test(a_pole_inside_cuts_the_body_and_a_sharp_one_is_declined),
        cmocka_unit_test(dense_and_sparse_walks_agree_under_gaussians),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
