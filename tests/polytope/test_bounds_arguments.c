/* billiard_body_bounds(): what it gives back, and what it refuses. */
#include "support/support.h"

#include <billiard/billiard.h>
#include <math.h>

static billiard_error error;

static void gives_the_bounds_as_they_were_given(void **state)
{
    (void)state;
    billiard_body *body;
    billiard_polytope polytope = {.size = sizeof polytope,
                                  .variables = 2,
                                  .rows = 1,
                                  .values = (double[]){1, 1},
                                  .row_upper = (double[]){1},
                                  .lower = (double[]){-2, 0},
                                  .upper = (double[]){1e30, 50}};
    double lower[2], upper[2];
    assert_ok(billiard_body_constraints(&body, &polytope, &error), &error);
    assert_ok(billiard_body_bounds(body, lower, upper, &error), &error);
    assert_true(lower[0] == -2 && lower[1] == 0 && upper[0] == INFINITY && upper[1] == 50);
    billiard_body_free(body);
}

static void refuses_bad_arguments(void **state)
{
    (void)state;
    billiard_body *ball;
    double side[2];
    assert_ok(billiard_body_ball(&ball, 2, NULL, 1, &error), &error);
    assert_fails(billiard_body_bounds(NULL, side, side, &error), BILLIARD_ERROR_ARGUMENT, &error,
                 "body");
    assert_fails(billiard_body_bounds(ball, NULL, side, &error), BILLIARD_ERROR_ARGUMENT, &error,
                 "lower");
    assert_fails(billiard_body_bounds(ball, side, NULL, &error), BILLIARD_ERROR_ARGUMENT, &error,
                 "upper");
    assert_fails(billiard_body_bounds(ball, side, side, &error), BILLIARD_ERROR_UNSUPPORTED, &error,
                 "rows");
    billiard_body_free(ball);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_bounds_as_they_were_given),
        cmocka_unit_test(refuses_bad_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
