/* Bad arguments to the functions that give what came with a body's description. */
#include "support.h"
#include <billiard/polytope.h>
#include <math.h>

static void refuses_bad_objectives(void **state)
{
    (void)state;
    billiard_body *body;
    billiard_error error;
    billiard_objective objective = {0};
    billiard_polytope polytope = {.size = sizeof polytope, .variables = 1, .objective = &objective};
    const billiard_status bad = BILLIARD_ERROR_ARGUMENT;
    assert_fails(billiard_body_constraints(&body, &polytope, &error), bad, &error, "coefficients");
    objective = (billiard_objective){.coefficients = &(double){1}, .constant = NAN};
    assert_fails(billiard_body_constraints(&body, &polytope, &error), bad, &error, "constant");

    assert_ok(billiard_body_simplex(&body, 2, &error), &error);
    assert_fails(billiard_body_objective(NULL, &objective, &error), bad, &error, "body");
    assert_fails(billiard_body_objective(body, NULL, &error), bad, &error, "objective");
    assert_fails(billiard_body_objective(body, &objective, &error), BILLIARD_ERROR_UNSUPPORTED,
                 &error, "no objective");
    assert_null(billiard_body_note(NULL, 0));
    assert_null(billiard_body_note(body, SIZE_MAX));
    billiard_body_free(body);
}

static void refuses_to_read_nothing(void **state)
{
    (void)state;
    billiard_body *body;
    billiard_error error;
    assert_fails(billiard_body_read_with_progress(NULL, "a.lp", NULL, NULL, &error),
                 BILLIARD_ERROR_ARGUMENT, &error, "body");
    assert_fails(billiard_body_read_with_progress(&body, NULL, NULL, NULL, &error),
                 BILLIARD_ERROR_ARGUMENT, &error, "path");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refuses_bad_objectives),
        cmocka_unit_test(refuses_to_read_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
