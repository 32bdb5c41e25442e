/* One body in many disguises: each must give its dimension, its facet numbers and its law.
 *
 * In the true coordinates u the body is the simplex u >= 0, sum u <= 1 in the first few variables.
 * One more variable is held at 0 by an equation, one by a pair of rows, and two by three rows. */
#include "fixtures.h"
#include "kernel/matrix.h"
#include <gsl/gsl_randist.h>

#define HELD 4
#define MOST_DIMENSION 6
#define N (MOST_DIMENSION + HELD)
#define COPIES 4
#define M (MOST_DIMENSION + 8 + COPIES)
#define DRAWS 20000
#define CHAINS 32

typedef enum row_kind { FACET, REDUNDANT, IMPLIED, EQUATION } row_kind;

typedef struct disguise {
    double condition; /* Of the affine map. */
    double distance;  /* From the origin. */
    double decades;   /* Over which the rows' scales range, each way. */
    double size;
    double loose; /* Bounds this many times as far away as the body reaches; 0 for none. */
} disguise;

typedef struct instance {
    size_t dimension, variables, rows;
    double true_rows[M][N + 1]; /* Coefficients and the upper bound, in u. */
    row_kind kinds[M];
    size_t sources[M]; /* The true row that each given row comes from. */
    size_t given;
    double map[N * N]; /* u = map (x - offset). */
    double offset[N];
    double singular[N], turn[N * N]; /* map = turn diag(singular) rotation. */
    billiard_body *body;
} instance;

static double *add_row(instance *c, row_kind kind, double bound)
{
    c->kinds[c->rows] = kind;
    c->true_rows[c->rows][N] = bound;
    return c->true_rows[c->rows++];
}

static void write_true_rows(const gsl_rng *rng, instance *c)
{
    size_t d = c->dimension;
    for (size_t j = 0; j < d; j++) {
        add_row(c, FACET, 0)[j] = -1;
    }
    double *slanted = add_row(c, FACET, 1);
    for (size_t j = 0; j < d; j++) {
        slanted[j] = 1;
    }
    add_row(c, REDUNDANT, 1.001)[0] = 1;
    for (size_t i = 0; i < c->rows; i++) {
        for (size_t j = d; j < c->variables; j++) {
            c->true_rows[i][j] = gsl_ran_ugaussian(rng);
        }
    }
    add_row(c, EQUATION, 0)[d] = 1;
    add_row(c, IMPLIED, 0)[d + 1] = 1;
    add_row(c, IMPLIED, 0)[d + 1] = -1;
    add_row(c, IMPLIED, 0)[d + 2] = -1;
    add_row(c, IMPLIED, 0)[d + 3] = -1;
    double *closing = add_row(c, IMPLIED, 0);
    closing[d + 2] = closing[d + 3] = 1;
}

static void draw_map(const gsl_rng *rng, const disguise *how, instance *c)
{
    size_t n = c->variables;
    double rotation[N * N];
    random_rotation(rng, n, rotation);
    random_rotation(rng, n, c->turn);
    for (size_t k = 0; k < n; k++) {
        c->singular[k] = pow(how->condition, -(double)k / (double)(n - 1)) / how->size;
        c->offset[k] = how->distance * how->size * gsl_ran_ugaussian(rng);
        for (size_t i = 0; i < n; i++) {
            bl_along(n, c->map + i * n, c->turn[i * n + k] * c->singular[k], rotation + k * n,
                     c->map + i * n);
        }
    }
}

static void build(unsigned long seed, const disguise *how, instance *c)
{
    gsl_rng *rng = seeded_rng(seed);
    *c = (instance){.dimension = 1 + gsl_rng_uniform_int(rng, MOST_DIMENSION)};
    size_t n = c->variables = c->dimension + HELD;
    write_true_rows(rng, c);
    draw_map(rng, how, c);
    c->given = c->rows + COPIES;
    for (size_t i = 0; i < c->given; i++) {
        c->sources[i] = i < c->rows ? i : gsl_rng_uniform_int(rng, c->rows);
    }
    gsl_ran_shuffle(rng, c->sources, c->given, sizeof *c->sources);
    double a[M * N] = {0};
    double sides[2][M];
    for (size_t i = 0; i < c->given; i++) {
        const double *row = c->true_rows[c->sources[i]];
        double scale = pow(10, gsl_ran_flat(rng, -how->decades, how->decades));
        for (size_t k = 0; k < n; k++) {
            bl_along(n, a + i * n, row[k], c->map + k * n, a + i * n);
        }
        sides[1][i] = scale * (row[N] + bl_dot(n, a + i * n, c->offset));
        sides[0][i] = c->kinds[c->sources[i]] == EQUATION ? sides[1][i] : -INFINITY;
        bl_scale(n, scale, a + i * n);
    }
    double bounds[2][N];
    for (size_t j = 0; j < n; j++) {
        bounds[1][j] = how->loose > 0 ? how->loose * how->size * how->condition : INFINITY;
        bounds[0][j] = -bounds[1][j] / 3;
    }
    c->body = described_body((billiard_polytope){.variables = n,
                                                 .rows = c->given,
                                                 .values = a,
                                                 .row_lower = sides[0],
                                                 .row_upper = sides[1],
                                                 .lower = bounds[0],
                                                 .upper = bounds[1]});
    gsl_rng_free(rng);
}

static bool owns_facet(const instance *c, size_t i)
{
    for (size_t earlier = 0; earlier < i; earlier++) {
        if (c->sources[earlier] == c->sources[i]) {
            return false;
        }
    }
    return c->kinds[c->sources[i]] == FACET;
}

static void check_findings(const instance *c)
{
    billiard_info info = expect_body(c->body, c->dimension, c->dimension + 1);
    size_t implied = 0;
    size_t redundant = 0;
    for (size_t i = 0; i < c->given; i++) {
        if (c->kinds[c->sources[i]] == IMPLIED) {
            assert_true(implied < info.implied.count && info.implied.items[implied++] == i);
        } else if (c->kinds[c->sources[i]] != EQUATION && !owns_facet(c, i)) {
            assert_true(redundant < info.redundant.count && info.redundant.items[redundant++] == i);
        }
    }
    assert_int_equal(info.implied.count, implied);
}

/* Replaces each draw by its true coordinates, which must be in the body, and on the given facet. */
static void unmask(const instance *c, const disguise *how, double *points, const size_t *facets)
{
    size_t n = c->variables;
    double tolerance = 1e-12 * (how->condition + how->distance);
    for (size_t r = 0; r < DRAWS; r++) {
        double x[N];
        double *u = points + r * n;
        assert_true(is_inside(c->body, u));
        bl_along(n, u, -1, c->offset, x);
        for (size_t k = 0; k < n; k++) {
            u[k] = bl_dot(n, c->map + k * n, x);
        }
        for (size_t i = 0; i < c->rows; i++) {
            double slack = c->true_rows[i][N] - bl_dot(n, c->true_rows[i], u);
            bool on = c->kinds[i] == EQUATION || (facets != NULL && c->sources[facets[r]] == i);
            assert_true(slack > -tolerance && (!on || slack < tolerance));
        }
    }
}

/* A facet's area is in proportion to the length of the gradient, within the hull, of its
 * barycentric coordinate. With edges = l q, those gradients are the columns of the inverse of l. */
static void facet_areas(const instance *c, double *areas)
{
    size_t n = c->variables;
    size_t d = c->dimension;
    double edges[N][N];
    double inverse[N][N + 1] = {{0}};
    for (size_t j = 0; j < d; j++) {
        for (size_t k = 0; k < n; k++) {
            edges[j][k] = c->turn[j * n + k] / c->singular[k];
        }
        inverse[j][j] = inverse[j][d] = 1;
        for (size_t k = 0; k < 2 * j; k++) {
            double share = bl_dot(n, edges[j], edges[k % j]);
            bl_along(n, edges[j], -share, edges[k % j], edges[j]);
            bl_along(d + 1, inverse[j], -share, inverse[k % j], inverse[j]);
        }
        bl_scale(d + 1, 1 / bl_normalise(n, edges[j]), inverse[j]);
    }
    for (size_t i = 0; i < c->given; i++) {
        areas[i] = 0;
        for (size_t j = 0; j < d && owns_facet(c, i); j++) {
            areas[i] = hypot(areas[i], inverse[j][c->sources[i]]);
        }
    }
}

static void check_law(const instance *c, const disguise *how, billiard_domain domain,
                      billiard_walk walk)
{
    size_t n = c->variables;
    double *points = test_malloc(DRAWS * n * sizeof *points);
    size_t *facets = test_malloc(DRAWS * sizeof *facets);
    billiard_options options = {.size = sizeof options, .seed = 1, .chains = CHAINS, .walk = walk};
    billiard_sampler *sampler;
    billiard_error error;
    assert_ok(billiard_sampler_new(&sampler, c->body, domain, &options, &error), &error);
    if (domain == BILLIARD_BOUNDARY) {
        double areas[M];
        facet_areas(c, areas);
        assert_ok(billiard_sampler_draw_facets(sampler, DRAWS, points, facets, NULL, &error),
                  &error);
        assert_passes(check_shares(facets, DRAWS, CHAINS, areas, c->given));
        unmask(c, how, points, facets);
    } else {
        double d = (double)c->dimension;
        assert_ok(billiard_sampler_draw(sampler, DRAWS, points, &error), &error);
        unmask(c, how, points, NULL);
        for (size_t j = 0; j < c->dimension; j++) {
            assert_passes(check_mean(points + j, n, DRAWS, CHAINS, 1 / (d + 1)));
            for (size_t r = 0; r < DRAWS; r++) {
                points[r * n + j] *= points[r * n + j];
            }
            assert_passes(check_mean(points + j, n, DRAWS, CHAINS, 2 / ((d + 1) * (d + 2))));
        }
    }
    billiard_sampler_free(sampler);
    test_free(points);
    test_free(facets);
}

/* At most 600 statistical checks in all, each with the false-alarm level of the support library. */
static void check_disguise(void **state)
{
    const disguise *how = *state;
    for (unsigned long seed = 1; seed <= 300; seed++) {
        instance c;
        build(seed, how, &c);
        check_findings(&c);
        if (seed <= 3) {
            check_law(&c, how, BILLIARD_INTERIOR, BILLIARD_COORDINATE_HIT_AND_RUN);
            check_law(&c, how, BILLIARD_BOUNDARY, BILLIARD_SPECULAR_BILLIARD);
            check_law(&c, how, BILLIARD_INTERIOR, BILLIARD_INDEPENDENT_DRAWS);
            check_law(&c, how, BILLIARD_BOUNDARY, BILLIARD_INDEPENDENT_DRAWS);
        }
        billiard_body_free(c.body);
    }
}

#define DISGUISE(name, ...)                                                                        \
    {                                                                                              \
        name, check_disguise, NULL, NULL, &(disguise) { __VA_ARGS__ }                              \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        DISGUISE("rotated", .condition = 1, .size = 1),
        DISGUISE("ill_conditioned", .condition = 1e8, .distance = 1, .size = 1),
        DISGUISE("scaled_rows", .condition = 10, .distance = 1, .decades = 20, .size = 1),
        DISGUISE("tiny", .condition = 10, .distance = 1, .size = 1e-15),
        DISGUISE("far_away", .condition = 10, .distance = 1e7, .size = 1),
        DISGUISE("loosely_bounded", .condition = 10, .distance = 1, .size = 1, .loose = 1e19),
        DISGUISE("all_at_once", .condition = 1e6, .distance = 1e5, .decades = 8, .size = 1e-9,
                 .loose = 1e6),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
