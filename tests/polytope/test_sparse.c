/* Preparation of polytopes that are too large for dense matrices. */
#include "body/polytope/polytope.h"
#include "presolve/projector.h"
#include "sparse_rows.h"
#include <pthread.h>

static billiard_body *chain(size_t n, double lower, double upper, double gap_lower,
                            double gap_upper)
{
    sparse_rows s = start_rows(n, 2 * n, lower, upper);
    s.lower[0] = 0;
    s.upper[n - 1] = isinf(upper) && lower == 0 ? INFINITY : 1;
    for (size_t j = 0; j + 1 < n; j++) {
        put_entry(&s, j, -1);
        put_entry(&s, j + 1, 1);
        end_row(&s, gap_lower, gap_upper);
    }
    return body_of(&s);
}

static void a_chain_of_equations_is_one_column(void **state)
{
    (void)state;
    billiard_body *body = chain(50000, 0, 1, EQUALS(0));
    assert_close(expect_body(body, 1, 2).interior_point[12345], 0.5, 1e-9);
    assert_int_equal(body->standard_form->a.columns, 1);
    billiard_body_free(body);
}

static void ordered_variables_are_a_simplex_with_or_without_their_bounds(void **state)
{
    (void)state;
    const size_t n = BILLIARD_MAX_DIMENSION + 999;
    billiard_body *body = chain(n, -INFINITY, INFINITY, AT_LEAST(0));
    billiard_info info = expect_body(body, n, n + 1);
    assert_close(info.interior_point[1999], 2000.0 / (n + 1), 1e-4);
    assert_true(info.aspect_ratio == 0);
    billiard_error error;
    assert_fails(bl_body_round(body, NULL, &error), BILLIARD_ERROR_LIMIT, &error, "dense");
    billiard_body_free(body);

    body = chain(n, 0, 1, AT_LEAST(0));
    assert_int_equal(expect_body(body, n, n + 1).redundant.count, 2 * n - 2);
    billiard_body_free(body);
}

static void large_defects_are_named(void **state)
{
    (void)state;
    billiard_body *body = chain(2000, 0, INFINITY, AT_LEAST(0));
    expect_defect(body, BILLIARD_ERROR_UNBOUNDED, "x2000 can grow");
    billiard_body_free(body);

    body = chain(2001, -INFINITY, INFINITY, AT_LEAST(0.001));
    billiard_info info = expect_defect(body, BILLIARD_ERROR_EMPTY, "they miss by 1");
    assert_int_equal(info.conflict.count, 2002);
    assert_close(info.miss, 1, 1e-9);
    billiard_body_free(body);

    /* The gaps of 1/2000 leave no room at all. */
    body = chain(2001, -INFINITY, INFINITY, AT_LEAST(0.0005));
    assert_int_equal(expect_body(body, 0, 0).implied.count, 2002);
    billiard_body_free(body);
}

static billiard_body *heights(size_t side, bool pinned)
{
    size_t n = side * side;
    sparse_rows s = start_rows(n, 4 * n, -INFINITY, INFINITY);
    if (pinned) {
        s.lower[0] = s.upper[0] = 3;
    }
    for (size_t k = 0; k < 2 * n; k++) {
        size_t j = k / 2;
        size_t other = k % 2 == 0 ? j + 1 : j + side;
        if (other < n && (k % 2 == 1 || other % side != 0)) {
            put_entry(&s, j, 1);
            put_entry(&s, other, -1);
            end_row(&s, -1, 1);
        }
    }
    return body_of(&s);
}

static void heights_on_a_grid_need_one_to_be_pinned(void **state)
{
    (void)state;
    billiard_body *body = heights(40, true);
    assert_close(expect_body(body, 1599, 4 * 40 * 39).interior_point[1599], 3, 1e-6);
    billiard_body_free(body);
    body = heights(40, false);
    assert_int_equal(expect_defect(body, BILLIARD_ERROR_UNBOUNDED, "unbounded").dimension, 1600);
    billiard_body_free(body);
}

#define ORDER 40
#define CELLS ((size_t)ORDER * ORDER)

static void the_oracles_of_a_large_flat_body_need_no_rounding(void **state)
{
    (void)state;
    billiard_body *body;
    billiard_error error;
    assert_ok(billiard_body_birkhoff(&body, ORDER, &error), &error);
    assert_non_null(body->directions.sparse);
    static double x[CELLS], normal[CELLS], v[CELLS];
    size_t facet = 0;
    billiard_hit hit;
    assert_ok(billiard_body_normal(body, body->info.interior_point, facet, normal, NULL, &error),
              &error);
    /* The projection of a corner cell is the product of two centred unit vectors. */
    assert_close(normal[0], (ORDER - 1.0) / ORDER, 1e-13);
    assert_close(normal[1], -1.0 / ORDER, 1e-13);
    assert_close(normal[CELLS - 1], 1 / (ORDER * (ORDER - 1.0)), 1e-13);
    gsl_rng *rng = seeded_rng(1);
    double squares[200];
    for (size_t k = 0; k < COUNT_OF(squares); k++) {
        assert_ok(billiard_body_direction(body, rng, BILLIARD_COSINE, normal, v, &error), &error);
        squares[k] = pow(bl_dot(CELLS, v, normal), 2);
        assert_ok(
            billiard_body_intersect(body, body->info.interior_point, v, &hit, x, NULL, &error),
            &error);
        assert_true(is_inside(body, x) && x[hit.facet] == 0);
    }
    double dimension = (ORDER - 1) * (ORDER - 1);
    assert_passes(check_mean(squares, 1, COUNT_OF(squares), 1, 2 / (dimension + 1)));
    assert_caught(check_mean(squares, 1, COUNT_OF(squares), 1, 0.5 / dimension));
    v[0] += 0.01;
    assert_fails(billiard_body_intersect(body, body->info.interior_point, v, &hit, x, NULL, &error),
                 BILLIARD_ERROR_ARGUMENT, &error, "affine hull");
    assert_null(body->frame.origin);
    gsl_rng_free(rng);
    billiard_body_free(body);
}

/* The weights span 18 orders of magnitude, so doubles alone would lose the sparse factor. */
static void the_sparse_and_dense_steps_agree(void **state)
{
    (void)state;
    sparse_rows s = random_network(1, 200);
    billiard_body *body = body_of(&s);
    const bl_reduced *reduced = &body->polytope->prepared->reduced;
    size_t columns = reduced->form.a.columns;
    bl_pool pool = {0};
    double *weights = BL_NEW(&pool, double, 4 * columns);
    double *pull = weights + columns;
    gsl_rng *rng = seeded_rng(2);
    for (size_t c = 0; c < columns; c++) {
        weights[c] = gsl_rng_uniform(rng) < 0.15 ? 1e-10 : 1e8;
        pull[c] = sqrt(weights[c]) * (gsl_rng_uniform(rng) - 0.5);
    }
    billiard_error error;
    bl_projector ways[2];
    for (size_t dense = 0; dense < 2; dense++) {
        assert_ok(bl_projector_new(&pool, reduced, dense, NULL, &ways[dense], &error), &error);
        assert_true(ways[dense].dense == dense);
        assert_ok(bl_projector_fit(&ways[dense], weights, &error), &error);
        bl_projector_step(&ways[dense], pull, NULL, pull + (1 + dense) * columns);
    }
    assert_true(ways[0].saddle.precise);
    for (size_t c = 0; c < columns; c++) {
        assert_close(pull[columns + c], pull[2 * columns + c], 1e-6 / sqrt(weights[c]));
    }
    gsl_rng_free(rng);
    bl_pool_free(&pool);
    billiard_body_free(body);
}

typedef struct listener {
    long calls, last;
} listener;

static int listen(void *data, billiard_stage stage, double fraction)
{
    listener *self = data;
    assert_true(stage == BILLIARD_PREPARING && fraction == 0);
    return ++self->calls == self->last;
}

static void a_derived_body_is_the_same_for_less_work(void **state)
{
    (void)state;
    sparse_rows s = random_network(3, 300);
    listener fresh = {0};
    listener derived = {0};
    billiard_body *base = described_body(description_of(&s));
    for (size_t j = 20; j < s.variables; j += 60) {
        double bounds[2] = {s.lower[j], s.upper[j]};
        s.lower[j] = j % 120 == 20 ? 0 : -5;
        s.upper[j] = j % 120 == 20 ? 0 : 1000;
        billiard_polytope p = description_of(&s);
        p.progress = listen;
        p.progress_data = &fresh;
        billiard_body *whole = described_body(p);
        p.rows = 0;
        p.progress_data = &derived;
        billiard_body *body;
        billiard_error error;
        assert_ok(billiard_body_derive(&body, base, &p, &error), &error);
        assert_int_equal(body->info.dimension, whole->info.dimension);
        expect_list(body->info.implied, whole->info.implied.count, whole->info.implied.items);
        billiard_body_free(body);
        billiard_body_free(whole);
        s.lower[j] = bounds[0];
        s.upper[j] = bounds[1];
    }
    /* There is a report for each factorisation. */
    assert_true(derived.calls < fresh.calls);
    billiard_body_free(base);
    bl_pool_free(&s.pool);
}

static void preparation_stops_at_any_report(void **state)
{
    (void)state;
    for (int defect = 0; defect < 3; defect++) {
        sparse_rows s = random_network(4, 30);
        s.lower[0] = NUMBERS(0, 10 + 1e-9, 11)[defect];
        billiard_polytope p = description_of(&s);
        listener heard = {0};
        p.progress = listen;
        p.progress_data = &heard;
        billiard_body_free(described_body(p));
        for (long last = heard.calls; last > 0; last -= 1 + last / 8) {
            heard = (listener){.last = last};
            billiard_body *body;
            billiard_error error;
            assert_fails(billiard_body_constraints(&body, &p, &error), BILLIARD_CANCELLED, &error,
                         "cancelled");
            assert_true(body == NULL && heard.calls == last);
        }
        bl_pool_free(&s.pool);
    }
}

static void *round_body(void *body)
{
    return bl_body_round(body, NULL, NULL) == BILLIARD_OK ? ((billiard_body *)body)->frame.origin
                                                          : NULL;
}

static void rounding_can_be_cancelled_repeated_and_shared(void **state)
{
    (void)state;
    sparse_rows s = random_network(5, 40);
    billiard_body *body = body_of(&s);
    billiard_error error;
    for (long last = 1; last < 100; last += 7) {
        bl_progress progress = {listen, &(listener){.last = last}, BILLIARD_PREPARING};
        assert_fails(bl_body_round(body, &progress, &error), BILLIARD_CANCELLED, &error, "cancel");
    }
    pthread_t threads[3];
    for (size_t k = 0; k < COUNT_OF(threads); k++) {
        assert_int_equal(pthread_create(&threads[k], NULL, round_body, body), 0);
    }
    void *origin = round_body(body);
    for (size_t k = 0; k < COUNT_OF(threads); k++) {
        void *seen = NULL;
        assert_int_equal(pthread_join(threads[k], &seen), 0);
        assert_ptr_equal(seen, origin);
    }
    assert_true(origin != NULL && is_inside(body, origin));
    billiard_body_free(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_of_equations_is_one_column),
        cmocka_unit_test(ordered_variables_are_a_simplex_with_or_without_their_bounds),
        cmocka_unit_test(large_defects_are_named),
        cmocka_unit_test(heights_on_a_grid_need_one_to_be_pinned),
        cmocka_unit_test(the_oracles_of_a_large_flat_body_need_no_rounding),
        cmocka_unit_test(the_sparse_and_dense_steps_agree),
        cmocka_unit_test(a_derived_body_is_the_same_for_less_work),
        cmocka_unit_test(preparation_stops_at_any_report),
        cmocka_unit_test(rounding_can_be_cancelled_repeated_and_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
