/* Every variant of every kernel that this processor can run, against plain C. */
#include "support/support.h"

#include "walk/rounded/tables.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#define MOST 160

static void fill(gsl_rng *rng, size_t count, double *x)
{
    for (size_t i = 0; i < count; i++) {
        x[i] = gsl_ran_ugaussian(rng);
    }
}

static double plain_dot(size_t n, const double *x, const double *y)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++) {
        sum += x[i] * y[i];
    }
    return sum;
}

static void test_vectors(void **state)
{
    const bl_kernels *kernels = *state;
    gsl_rng *rng = seeded_rng(1);
    for (size_t n = 0; n < 70; n++) {
        double x[MOST];
        double y[MOST];
        double out[5][MOST];
        double low[MOST] = {0};
        double high[MOST];
        double largest = 0;
        fill(rng, MOST, x);
        fill(rng, MOST, y);
        for (size_t i = 0; i < MOST; i++) {
            out[0][i] = out[1][i] = out[2][i] = out[3][i] = out[4][i] = x[i];
            high[i] = 1;
            largest = i < n ? fmax(largest, fabs(x[i])) : largest;
        }
        kernels->along(n, x, 0.3, y, out[0]);
        kernels->multiply(n, x, y, out[1]);
        kernels->add_products(n, y, y, out[4]);
        kernels->scale(n, -2, out[2]);
        kernels->shift(n, y, low, high, out[3]);
        assert_close(kernels->dot(n, x, y), plain_dot(n, x, y), 1e-13);
        assert_close(kernels->largest(n, x), largest, 0);
        for (size_t i = 0; i < MOST; i++) {
            assert_close(out[0][i], i < n ? x[i] + 0.3 * y[i] : x[i], 1e-15);
            assert_close(out[1][i], i < n ? x[i] * y[i] : x[i], 0);
            assert_close(out[4][i], i < n ? x[i] + y[i] * y[i] : x[i], 1e-14);
            assert_close(out[2][i], i < n ? -2 * x[i] : x[i], 0);
            assert_close(out[3][i], i < n ? fmin(fmax(x[i] + y[i], 0), 1) : x[i], 0);
        }
    }
    gsl_rng_free(rng);
}

static void check_products(const bl_kernels *kernels, gsl_rng *rng, const bl_matrix *a,
                           size_t count)
{
    double x[BL_BATCH_WIDTH][MOST];
    double out[BL_BATCH_WIDTH][MOST] = {{0}};
    double alone[MOST];
    const double *sources[BL_BATCH_WIDTH];
    double *targets[BL_BATCH_WIDTH];
    for (size_t c = 0; c < count; c++) {
        fill(rng, MOST, x[c]);
        sources[c] = x[c];
        targets[c] = out[c];
    }
    kernels->combine(a, count, sources, targets);
    for (size_t c = 0; c < count; c++) {
        for (size_t j = 0; j < MOST; j++) {
            double sum = 0;
            for (size_t i = 0; j < a->columns && i < a->rows; i++) {
                sum += x[c][i] * bl_row(a, i)[j];
            }
            assert_close(out[c][j], sum, 1e-13);
        }
        kernels->combine(a, 1, &sources[c], (double *[]){alone});
        assert_memory_equal(alone, out[c], a->columns * sizeof(double));
        kernels->project(a, x[c], alone);
        for (size_t i = 0; i < a->rows; i++) {
            assert_close(alone[i], plain_dot(a->columns, bl_row(a, i), x[c]), 1e-13);
        }
    }
}

static void test_products(void **state)
{
    gsl_rng *rng = seeded_rng(2);
    for (size_t columns = 1; columns < 140; columns += 3) {
        bl_pool pool = {0};
        bl_matrix a = bl_matrix_zeros(&pool, columns % 11, columns);
        for (size_t i = 0; i < a.rows; i++) {
            fill(rng, columns, bl_row(&a, i));
        }
        check_products(*state, rng, &a, columns % BL_BATCH_WIDTH + 1);
        bl_pool_free(&pool);
    }
    gsl_rng_free(rng);
}

static double square_of(const bl_matrix *a)
{
    return plain_dot(a->rows * a->stride, a->values, a->values);
}

/* W takes a definite matrix to the identity; reflections keep the trace and the sum of squares. */
static void check_symmetric(const bl_kernels *kernels, gsl_rng *rng, size_t order)
{
    bl_pool pool = {0};
    bl_matrix root = bl_matrix_zeros(&pool, order, order);
    double *diagonal = BL_NEW(&pool, double, 3 * root.stride);
    double *beside = diagonal + root.stride, *work = beside + root.stride;
    for (size_t i = 0; i < order; i++) {
        fill(rng, order, bl_row(&root, i));
        bl_row(&root, i)[i] += 2 * (double)order;
    }
    bl_matrix turned = bl_matrix_transposed(&pool, &root);
    bl_matrix a = bl_matrix_product(&pool, &root, &turned);
    bl_matrix factors = bl_matrix_copy(&pool, &a), reduced = bl_matrix_copy(&pool, &a);
    assert_true(kernels->factor(&factors, 0, diagonal, work));
    kernels->reduce(&factors, diagonal, &reduced, work);
    double trace = 0, square = square_of(&a);
    for (size_t i = 0; i < order * order; i++) {
        assert_close(bl_matrix_at(&reduced, i / order, i % order), i / order == i % order, 1e-13);
        trace += i / order == i % order ? bl_matrix_at(&a, i / order, i / order) : 0;
    }
    bl_row(&reduced, 0)[0] = -1e-3;
    assert_false(kernels->factor(&reduced, 0, diagonal, work));
    kernels->tridiagonalise(&a, diagonal, beside, work);
    double sum = 0;
    for (size_t i = 0; i < order; i++) {
        sum += diagonal[i];
    }
    assert_close(sum / trace, 1, 1e-13);
    assert_close((plain_dot(order, diagonal, diagonal) + 2 * plain_dot(order, beside, beside)) /
                     square,
                 1, 1e-13);
    bl_pool_free(&pool);
}

static void test_symmetric(void **state)
{
    gsl_rng *rng = seeded_rng(6);
    for (size_t order = 1; order < 20; order++) {
        check_symmetric(*state, rng, order);
    }
    gsl_rng_free(rng);
}

static void plain_philox(uint32_t c[4], uint32_t key0, uint32_t key1)
{
    for (int round = 0; round < 10; round++, key0 += 0x9e3779b9, key1 += 0xbb67ae85) {
        uint64_t p0 = (uint64_t)c[0] * 0xd2511f53;
        uint64_t p1 = (uint64_t)c[2] * 0xcd9e8d57;
        uint32_t next[4] = {(uint32_t)(p1 >> 32) ^ c[1] ^ key0, (uint32_t)p1,
                            (uint32_t)(p0 >> 32) ^ c[3] ^ key1, (uint32_t)p0};
        memcpy(c, next, sizeof next);
    }
}

static double plain_uniform(const bl_stream *stream, size_t chain, size_t index)
{
    uint64_t position = stream->position + index / 2;
    uint32_t c[4] = {(stream->first_chain + (uint32_t)chain) | (uint32_t)(position >> 32 << 24),
                     (uint32_t)position, (uint32_t)stream->step, (uint32_t)(stream->step >> 32)};
    plain_philox(c, (uint32_t)stream->seed, (uint32_t)(stream->seed >> 32));
    uint64_t word = (uint64_t)c[index % 2 * 2] << 32 | c[index % 2 * 2 + 1];
    return ((double)(word >> 12) + 0.5) * 0x1p-52;
}

/* The known answers that Random123 publishes for Philox4x32-10. */
static void test_philox_known_answers(void **state)
{
    (void)state;
    uint32_t zeros[4] = {0};
    uint32_t ones[4] = {~0U, ~0U, ~0U, ~0U};
    uint32_t pi[4] = {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344};
    plain_philox(zeros, 0, 0);
    plain_philox(ones, ~0U, ~0U);
    plain_philox(pi, 0xa4093822, 0x299f31d0);
    assert_memory_equal(zeros, ((uint32_t[]){0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}), 16);
    assert_memory_equal(ones, ((uint32_t[]){0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}), 16);
    assert_memory_equal(pi, ((uint32_t[]){0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}), 16);
}

static double plain_gaussian(double u, double v, bool sine)
{
    return sqrt(-2 * log(u)) * (sine ? sin : cos)(2 * M_PI * (v - 0.5));
}

static void test_random(void **state)
{
    const bl_kernels *kernels = *state;
    const bl_stream start = {0x0123456789abcdef, 0x0200000100000007, 0x81fffffff0, 999983};
    double uniform[11][MOST];
    double normal[11][MOST];
    bl_stream stream = start;
    kernels->random(&stream, false, 11, 131, (double *)uniform, MOST);
    assert_int_equal(stream.position, start.position + 66);
    stream = start;
    kernels->random(&stream, true, 11, 130, (double *)normal, MOST);
    for (size_t c = 0; c < 11; c++) {
        for (size_t i = 0; i < 130; i++) {
            assert_close(uniform[c][i], plain_uniform(&start, c, i), 0);
            assert_close(normal[c][i],
                         plain_gaussian(uniform[c][i & ~1U], uniform[c][i | 1], i % 2), 1e-13);
        }
    }
    const double extremes[] = {0x1p-53, 1 - 0x1p-53, 0.5, 1e-300, M_SQRT1_2};
    double values[10];
    for (size_t i = 0; i < 10; i++) {
        values[i] = extremes[(i + i / 5) % 5];
    }
    kernels->gaussians(5, values);
    for (size_t i = 0; i < 10; i++) {
        assert_close(values[i], plain_gaussian(extremes[i % 5], extremes[(i + 1) % 5], i >= 5),
                     1e-12);
    }
}

#define DIMENSION 6

/* Random slabs, every third with two sides and some with zeros, inside a box. */
static bl_walk_tables random_tables(bl_pool *pool, gsl_rng *rng, size_t rows)
{
    bl_rounded_body rounded = {.frame.inverse = bl_matrix_scalar(pool, DIMENSION, 1),
                               .region = {DIMENSION, bl_slabs_new(pool, rows, DIMENSION), NULL}};
    rounded.frame.inverse.values[0] = 3;
    bl_slabs *slabs = &rounded.region.slabs;
    for (size_t i = 0; i < rows; i++) {
        double *row = bl_row(&slabs->normals, i);
        fill(rng, i < DIMENSION ? 0 : DIMENSION - i % 3, row);
        row[i % DIMENSION] += 1;
        bl_normalise(DIMENSION, row);
        slabs->upper[i] = 1 + gsl_rng_uniform(rng);
        slabs->lower[i] = i < DIMENSION || i % 3 == 0 ? -1.5 : -INFINITY;
    }
    bl_walk_tables tables;
    billiard_error error;
    assert_ok(bl_tables_new(pool, &rounded, &tables, &error), &error);
    return tables;
}

static double plain_exit(const bl_walls *walls, const double *y, const double *v, size_t *row)
{
    double soonest = INFINITY;
    for (size_t i = 0; i < walls->normals.rows; i++) {
        double slack = walls->upper[i] - plain_dot(DIMENSION, bl_row(&walls->normals, i), y);
        double speed = plain_dot(DIMENSION, bl_row(&walls->normals, i), v);
        double time = (speed > 0 ? slack : slack - walls->width[i]) / speed;
        if (speed != 0 && time < soonest) {
            soonest = time;
            *row = i;
        }
    }
    return soonest;
}

static size_t plain_flight(const bl_walls *walls, bool on_clock, double left, double *y, double *v)
{
    for (size_t collisions = 0, row = 0;; collisions++) {
        double time = plain_exit(walls, y, v, &row);
        bl_along(DIMENSION, y, on_clock ? time : fmin(time, left), v, y);
        left -= on_clock ? walls->weight[row] : time;
        if (left <= 0) {
            return collisions + on_clock;
        }
        const double *normal = bl_row(&walls->normals, row);
        bl_along(DIMENSION, v, -2 * plain_dot(DIMENSION, v, normal), normal, v);
    }
}

static void check_flights(const bl_kernels *kernels, gsl_rng *rng, const bl_walls *walls,
                          bool on_clock)
{
    static double rows[BL_BATCH_WIDTH][5][MOST];
    double v[BL_BATCH_WIDTH][DIMENSION];
    bl_flight flights[BL_BATCH_WIDTH];
    bl_flight *pointers[BL_BATCH_WIDTH];
    memset(rows, 0, sizeof rows);
    for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
        bl_flight *flight = pointers[c] = &flights[c];
        *flight = (bl_flight){.slack = rows[c][0],
                              .speed = rows[c][1],
                              .impulse = rows[c][2],
                              .moment = rows[c][3],
                              .coupling = rows[c][4],
                              .left = on_clock ? INFINITY : 0.5 + (double)c,
                              .clock_left = on_clock ? 0.5 + (double)c : INFINITY};
        double y[DIMENSION] = {0};
        double back[DIMENSION];
        double ends[2];
        size_t row = 0;
        fill(rng, DIMENSION, v[c]);
        memcpy(flight->slack, walls->upper, walls->rows * sizeof(double));
        bl_project(&walls->normals, v[c], flight->speed);
        bl_along(DIMENSION, y, -1, v[c], back);
        kernels->chord(walls, flight->slack, flight->speed, &ends[0], &ends[1]);
        assert_close(ends[1], plain_exit(walls, y, back, &row), 1e-13);
        assert_close(ends[0], plain_exit(walls, y, v[c], &row), 1e-13);
        assert_close(kernels->next_wall(walls, flight), ends[0], 1e-13);
        assert_int_equal(flight->row, row);
    }
    kernels->fly(walls, 1000, BL_BATCH_WIDTH, pointers);
    for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
        double y[DIMENSION] = {0};
        assert_int_equal(flights[c].collisions,
                         plain_flight(walls, on_clock, 0.5 + (double)c, y, v[c]));
        for (size_t i = 0; i < walls->normals.rows; i++) {
            const double *normal = bl_row(&walls->normals, i);
            assert_close(flights[c].slack[i], walls->upper[i] - plain_dot(DIMENSION, normal, y),
                         1e-10);
        }
        assert_true(kernels->within(walls, flights[c].slack, 1e-12));
        flights[c].slack[c % walls->normals.rows] = -1e-6;
        assert_false(kernels->within(walls, flights[c].slack, 1e-12));
    }
}

static void test_flights(void **state)
{
    gsl_rng *rng = seeded_rng(3);
    for (size_t rows = DIMENSION; rows < MOST - BL_PAD; rows += 13) {
        bl_pool pool = {0};
        billiard_error error;
        bl_walk_tables tables = random_tables(&pool, rng, rows);
        check_flights(*state, rng, &tables.walls, rows % 2);
        assert_ok(bl_tables_add_gram(&pool, &tables, &error), &error);
        check_flights(*state, rng, &tables.walls, false);
        check_flights(*state, rng, &tables.walls, true);
        bl_pool_free(&pool);
    }
    gsl_rng_free(rng);
}

/* Pairs of walls that single precision cannot tell apart make the screen guess wrongly. */
static void check_screened(const bl_kernels *kernels, gsl_rng *rng, const bl_walls *walls,
                           bool on_clock)
{
    enum { ROWS = 512 };
    static _Alignas(64) double rows[BL_BATCH_WIDTH][4][ROWS];
    double y[BL_BATCH_WIDTH][2][DIMENSION] = {0}, v[BL_BATCH_WIDTH][2][DIMENSION];
    bl_flight flights[BL_BATCH_WIDTH], *pointers[BL_BATCH_WIDTH];
    for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
        pointers[c] = &flights[c];
        flights[c] = (bl_flight){.slack = rows[c][0],
                                 .speed = rows[c][1],
                                 .impulse = rows[c][2],
                                 .moment = rows[c][3],
                                 .point = y[c][0],
                                 .velocity = v[c][0],
                                 .left = on_clock ? INFINITY : 0.5 + (double)c,
                                 .clock_left = on_clock ? 0.5 + (double)c : INFINITY};
        fill(rng, DIMENSION, v[c][0]);
        memcpy(v[c][1], v[c][0], sizeof v[c][0]);
        memcpy(flights[c].slack, walls->upper, walls->rows * sizeof(double));
        bl_project(&walls->normals, v[c][0], flights[c].speed);
    }
    kernels->fly_screened(walls, 1000, BL_BATCH_WIDTH, pointers);
    for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
        assert_int_equal(flights[c].collisions,
                         plain_flight(walls, on_clock, 0.5 + (double)c, y[c][1], v[c][1]));
        for (size_t j = 0; j < DIMENSION; j++) {
            assert_close(y[c][0][j], y[c][1][j], 1e-11);
            assert_close(v[c][0][j], v[c][1][j], 1e-11);
        }
        for (size_t i = 0; i < walls->normals.rows; i++) {
            double slack =
                walls->upper[i] - plain_dot(DIMENSION, bl_row(&walls->normals, i), y[c][1]);
            assert_close(flights[c].slack[i], slack, flights[c].slack_error + 1e-5 * slack);
        }
    }
}

static void test_screened_flights(void **state)
{
    gsl_rng *rng = seeded_rng(4);
    for (size_t rows = 2 * DIMENSION; rows < 500; rows += 37) {
        bl_pool pool = {0};
        bl_walk_tables tables = random_tables(&pool, rng, rows);
        bl_walls *walls = &tables.walls;
        for (size_t i = DIMENSION; i + 1 < rows; i += 2) {
            memcpy(bl_row(&walls->normals, i + 1), bl_row(&walls->normals, i),
                   DIMENSION * sizeof(double));
            walls->upper[i + 1] = walls->upper[i] + 1e-8 * (gsl_rng_uniform(rng) - 0.5);
        }
        walls->columns = bl_matrix_transposed(&pool, &walls->normals);
        bl_tables_add_screen(&pool, &tables);
        check_screened(*state, rng, walls, false);
        check_screened(*state, rng, walls, true);
        bl_pool_free(&pool);
    }
    gsl_rng_free(rng);
}

static void test_sweeps(void **state)
{
    const bl_kernels *kernels = *state;
    gsl_rng *rng = seeded_rng(4);
    for (size_t extra = 0; extra < 60; extra = 4 * extra + 2) {
        bl_pool pool = {0};
        billiard_error error;
        bl_walk_tables tables = random_tables(&pool, rng, DIMENSION + extra);
        assert_ok(bl_tables_add_axes(&pool, &tables, &error), &error);
        assert_true(extra != 2 || tables.axes.turns > DIMENSION);
        const bl_stream start = {.seed = 5, .step = 6, .first_chain = 7};
        bl_stream stream = start;
        double *points = BL_NEW(&pool, double, DIMENSION *BL_BATCH_WIDTH);
        double *slack = BL_NEW(&pool, double, tables.walls.rows *BL_BATCH_WIDTH);
        kernels->sweep(&tables.walls, &tables.axes, &stream, 4, 71, points, slack);
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            double y[DIMENSION] = {0};
            for (size_t step = 0, row; step < 71; step++) {
                double ways[2][DIMENSION] = {{0}};
                size_t axis = tables.axes.order[(4 + step) % tables.axes.turns];
                ways[0][axis] = 1;
                ways[1][axis] = -1;
                double low = -plain_exit(&tables.walls, y, ways[1], &row);
                double high = plain_exit(&tables.walls, y, ways[0], &row);
                y[axis] += low + plain_uniform(&start, c, step) * (high - low);
            }
            for (size_t j = 0; j < DIMENSION; j++) {
                assert_close(points[j * BL_BATCH_WIDTH + c], y[j], 1e-9);
            }
        }
        bl_pool_free(&pool);
    }
    gsl_rng_free(rng);
}

int main(void)
{
    int failed = 0;
    for (size_t rank = 0; bl_kernel_variant(rank) != NULL; rank++) {
        void *kernels = (void *)bl_kernel_variant(rank);
        const struct CMUnitTest tests[] = {
            cmocka_unit_test(test_philox_known_answers),
            cmocka_unit_test_prestate(test_vectors, kernels),
            cmocka_unit_test_prestate(test_products, kernels),
            cmocka_unit_test_prestate(test_symmetric, kernels),
            cmocka_unit_test_prestate(test_random, kernels),
            cmocka_unit_test_prestate(test_flights, kernels),
            cmocka_unit_test_prestate(test_screened_flights, kernels),
            cmocka_unit_test_prestate(test_sweeps, kernels)};
        failed += cmocka_run_group_tests_name(bl_kernel_variant(rank)->name, tests, NULL, NULL);
    }
    return failed;
}
