#include "generated.h"

#include "warmup/plan.h"

#include <math.h>
#include <string.h>

#define BRANCHES 3

void free_generated(generated *g)
{
    billiard_body_free(g->body);
    bl_pool_free(&g->pool);
}

static generated start(size_t variables, size_t rows, size_t entries, double lower, double upper)
{
    generated g = {.variables = variables};
    g.starts = BL_NEW(&g.pool, size_t, rows + 2);
    g.columns = BL_NEW(&g.pool, size_t, entries);
    g.values = BL_NEW(&g.pool, double, entries);
    g.row_lower = BL_NEW(&g.pool, double, rows);
    g.row_upper = BL_NEW(&g.pool, double, rows);
    g.lower = BL_NEW(&g.pool, double, variables);
    g.upper = BL_NEW(&g.pool, double, variables);
    assert_false(g.pool.failed);
    for (size_t j = 0; j < variables; j++) {
        g.lower[j] = lower;
        g.upper[j] = upper;
    }
    return g;
}

static void put(generated *g, size_t column, double value)
{
    size_t place = g->starts[g->rows + 1]++;
    g->columns[place] = column;
    g->values[place] = value;
}

static void end_row(generated *g, double lower, double upper)
{
    g->row_lower[g->rows] = lower;
    g->row_upper[g->rows++] = upper;
    g->starts[g->rows + 1] = g->starts[g->rows];
}

static void put_difference(generated *g, size_t j, size_t k, double lower, double upper)
{
    put(g, j, 1);
    put(g, k, -1);
    end_row(g, lower, upper);
}

static generated finish(generated g)
{
    billiard_error error;
    billiard_polytope polytope = {.size = sizeof polytope,
                                  .variables = g.variables,
                                  .rows = g.rows,
                                  .values = g.values,
                                  .starts = g.starts,
                                  .columns = g.columns,
                                  .row_lower = g.row_lower,
                                  .row_upper = g.row_upper,
                                  .lower = g.lower,
                                  .upper = g.upper};
    assert_ok(billiard_body_constraints(&g.body, &polytope, &error), &error);
    return g;
}

generated make_heap(size_t variables)
{
    generated g = start(variables, variables, 2 * variables, 0, 1);
    for (size_t j = 1; j < variables; j++) {
        put_difference(&g, j, (j - 1) / BRANCHES, -INFINITY, 0);
    }
    return finish(g);
}

/* A variable is its parent's times an independent Beta(a, 1), where a adds up its subtree. */
double heap_moment(size_t variables, double exponent, size_t j, double power)
{
    double moment = 1;
    for (size_t at = j;; at = (at - 1) / BRANCHES) {
        size_t below = 0;
        for (size_t first = at, width = 1; first < variables; width *= BRANCHES) {
            below += first + width < variables ? width : variables - first;
            first = BRANCHES * first + 1;
        }
        double a = (double)below * (1 + exponent);
        moment *= a / (a + power);
        if (at == 0) {
            return moment;
        }
    }
}

double table_unit(size_t j) { return pow(10, (double)(j * 7 % 13) - 6); }

generated make_tables(size_t order)
{
    generated g = start(order * order, 2 * order, 2 * order * order, 0, INFINITY);
    for (size_t i = 0; i < 2 * order; i++) {
        for (size_t k = 0; k < order; k++) {
            size_t j = i < order ? i * order + k : k * order + i - order;
            put(&g, j, 1 / table_unit(j));
        }
        end_row(&g, 1, 1);
    }
    return finish(g);
}

generated make_heights(size_t side)
{
    size_t n = side * side;
    generated g = start(n, 2 * n, 4 * n, -INFINITY, INFINITY);
    g.lower[0] = g.upper[0] = 0;
    for (size_t j = 0; side > 0 && j < n; j++) {
        if (j % side > 0) {
            put_difference(&g, j, j - 1, -1, 1);
        }
        if (j >= side) {
            put_difference(&g, j, j - side, -1, 1);
        }
    }
    return finish(g);
}

generated make_two_ranks(size_t half)
{
    generated g = start(2 * half, half * half, 2 * half * half, 0, 1);
    for (size_t i = 0; i < half * half; i++) {
        put_difference(&g, i / half, half + i % half, -INFINITY, 0);
    }
    return finish(g);
}

double simplex_total(size_t s) { return s == 0 ? 0.02 : 1 + (double)(s % 3); }

generated make_simplices(size_t count, size_t size)
{
    size_t n = count * size;
    generated g = start(n + 1, count + 1, n + 2, 0, INFINITY);
    for (size_t s = 0; s < count; s++) {
        for (size_t k = 0; k < size; k++) {
            put(&g, s * size + k, 1);
        }
        end_row(&g, s % 2 == 0 ? simplex_total(s) : -INFINITY, simplex_total(s));
    }
    put(&g, 0, 2);
    put(&g, n, -1);
    end_row(&g, 0, 0);
    return finish(g);
}

/* The right-hand sides are those of a flow of 1 through every reaction. */
generated make_network(size_t species, size_t reactions)
{
    generated g = start(reactions, species, 4 * reactions, 0, 0);
    double *table = BL_NEW(&g.pool, double, species *reactions);
    gsl_rng *rng = seeded_rng(1);
    for (size_t j = 0; j < reactions; j++) {
        g.lower[j] = j % 3 == 0 ? -10 : 0;
        g.upper[j] = j % 5 == 0 ? 2 : 10;
        for (size_t k = 0; k < 2 + j % 3; k++) {
            size_t i = k == 0 ? j % species : gsl_rng_uniform_int(rng, species);
            table[i * reactions + j] = (k % 2 == 0 ? 1 : -1) * (k == 2 ? 0.3 : 1);
        }
    }
    gsl_rng_free(rng);
    for (size_t i = 0; i < species; i++) {
        double sum = 0;
        for (size_t j = 0; j < reactions; j++) {
            sum += table[i * reactions + j];
            if (table[i * reactions + j] != 0) {
                put(&g, j, table[i * reactions + j]);
            }
        }
        end_row(&g, sum, sum);
    }
    return finish(g);
}

static draws take(generated *g, billiard_sampler *sampler, size_t count, billiard_status *status)
{
    billiard_error error;
    billiard_settings settings;
    assert_ok(billiard_sampler_settings(sampler, &settings, &error), &error);
    draws d = {count, BL_NEW(&g->pool, double, count * g->variables),
               BL_NEW(&g->pool, size_t, count), settings.method};
    *status = settings.domain == BILLIARD_BOUNDARY
                  ? billiard_sampler_draw_facets(sampler, count, d.points, d.facets, NULL, &error)
                  : billiard_sampler_draw(sampler, count, d.points, &error);
    billiard_sampler_free(sampler);
    return d;
}

draws draw_from(generated *g, billiard_domain domain, billiard_options options, size_t count)
{
    billiard_error error;
    billiard_sampler *sampler;
    billiard_status status;
    options.size = sizeof options;
    options.seed += options.seed == 0;
    assert_ok(billiard_sampler_new(&sampler, g->body, domain, &options, &error), &error);
    draws d = take(g, sampler, count, &status);
    assert_int_equal(status, BILLIARD_OK);
    return d;
}

draws draw_near_centre(generated *g, size_t count)
{
    billiard_error error;
    billiard_plan *plan;
    billiard_sampler *sampler;
    billiard_status status;
    billiard_options options = {.size = sizeof options, .seed = 1};
    assert_ok(billiard_plan_new(&plan, g->body, BILLIARD_INTERIOR, &options, &error), &error);
    const bl_chains *starts = &plan->tuned.starts;
    memset(starts->states, 0, starts->count * starts->state_size * sizeof(double));
    plan->thin = 1 + plan->tuned.thin * CHAINS / (30 * count);
    plan->burn_in = 0;
    assert_ok(billiard_sampler_from_plan(&sampler, plan, &options, &error), &error);
    billiard_plan_free(plan);
    return take(g, sampler, count, &status);
}

static double row_at(const generated *g, size_t i, const double *x, double *size)
{
    double sum = 0;
    *size = 0;
    for (size_t e = g->starts[i]; e < g->starts[i + 1]; e++) {
        sum += g->values[e] * x[g->columns[e]];
        *size += fabs(g->values[e] * x[g->columns[e]]);
    }
    return sum;
}

check_result check_feasible(const generated *g, draws d)
{
    double worst = 0;
    for (const double *x = d.points; x < d.points + d.count * g->variables; x += g->variables) {
        for (size_t j = 0; j < g->variables; j++) {
            worst = x[j] >= g->lower[j] && x[j] <= g->upper[j] ? worst : INFINITY;
        }
        for (size_t i = 0; i < g->rows; i++) {
            double size;
            double value = row_at(g, i, x, &size);
            double miss =
                value < g->row_lower[i] ? g->row_lower[i] - value : value - g->row_upper[i];
            worst = miss > worst * size ? miss / size : worst;
        }
    }
    return check_close(worst, 0, 1e-9);
}

static double widen(double gauge, double value, double centre, double lower, double upper)
{
    double share = (value - centre) / ((value > centre ? upper : lower) - centre);
    return lower < upper && share > gauge ? share : gauge;
}

check_result check_gauge(generated *g, draws d)
{
    const billiard_info *info = &g->body->info;
    const double *centre = info->interior_point;
    double *powers = BL_NEW(&g->pool, double, d.count);
    for (size_t r = 0; r < d.count; r++) {
        const double *x = d.points + r * g->variables;
        double gauge = 0;
        double size;
        for (size_t j = 0; j < g->variables; j++) {
            gauge = widen(gauge, x[j], centre[j], g->lower[j], g->upper[j]);
        }
        for (size_t i = 0; i < g->rows; i++) {
            gauge = widen(gauge, row_at(g, i, x, &size), row_at(g, i, centre, &size),
                          g->row_lower[i], g->row_upper[i]);
        }
        powers[r] = pow(gauge, (double)info->dimension);
    }
    return check_mean(powers, 1, d.count, CHAINS, 0.5);
}

check_result check_moment(generated *g, draws d, size_t j, double power, double exact)
{
    double *values = BL_NEW(&g->pool, double, d.count);
    for (size_t r = 0; r < d.count; r++) {
        values[r] = pow(d.points[r * g->variables + j], power);
    }
    return check_mean(values, 1, d.count, CHAINS, exact);
}

check_result check_agreement(generated *g, draws first, draws second)
{
    size_t n = g->variables;
    double *differences = BL_NEW(&g->pool, double, 2 * first.count);
    check_result result = {.passed = true};
    for (size_t j = 0; j < n && result.passed; j++) {
        double mean = 0;
        for (size_t r = 0; r < first.count; r++) {
            mean += (first.points[r * n + j] + second.points[r * n + j]) / 2 / (double)first.count;
        }
        for (size_t r = 0; r < first.count; r++) {
            double x = first.points[r * n + j] - mean;
            double y = second.points[r * n + j] - mean;
            differences[2 * r] = x - y;
            differences[2 * r + 1] = x * x - y * y;
        }
        result = check_mean(differences, 2, first.count, CHAINS, 0);
        result = result.passed ? check_mean(differences + 1, 2, first.count, CHAINS, 0) : result;
    }
    return result;
}
