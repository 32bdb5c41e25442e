/* Bad arguments to the calls that only polytopes have. */
#include "fixtures.h"

static void optimising_refuses_what_it_cannot_do(void **state)
{
    (void)state;
    billiard_body *square = TABLE_BODY(2, 1, 0, 0, 1, 0, 1, 0, 1);
    billiard_body *strip = TABLE_BODY(2, 1, 0, 0, 1);
    billiard_body *nothing = TABLE_BODY(2, 1, 0, 2, 1);
    billiard_body *disc;
    billiard_error error;
    assert_ok(billiard_body_ball(&disc, 2, NULL, 1, &error), &error);
    double value;
    const struct {
        const billiard_body *body;
        const double *objective;
        double *value;
        billiard_status status;
        const char *words;
    } cases[] = {
        {NULL, NUMBERS(1, 1), &value, BILLIARD_ERROR_ARGUMENT, "body is NULL"},
        {square, NULL, &value, BILLIARD_ERROR_ARGUMENT, "objective is NULL"},
        {square, NUMBERS(1, NAN), &value, BILLIARD_ERROR_ARGUMENT, "objective[1]"},
        {square, NUMBERS(1, 1), NULL, BILLIARD_ERROR_ARGUMENT, "value is NULL"},
        {strip, NUMBERS(1, 1), &value, BILLIARD_ERROR_UNBOUNDED, "x2"},
        {nothing, NUMBERS(1, 1), &value, BILLIARD_ERROR_EMPTY, "row 1"},
        {disc, NUMBERS(1, 1), &value, BILLIARD_ERROR_UNSUPPORTED, "rows"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        assert_fails(billiard_body_optimise(cases[k].body, cases[k].objective, true, cases[k].value,
                                            NULL, &error),
                     cases[k].status, &error, cases[k].words);
    }
    assert_ok(billiard_body_optimise(square, NUMBERS(0, 0), true, &value, NULL, &error), &error);
    assert_true(value == 0);
    assert_ok(billiard_body_optimise(square, NUMBERS(1e300, -1), true, &value, NULL, &error),
              &error);
    assert_true(value == 1e300);
    billiard_body_free(square);
    billiard_body_free(strip);
    billiard_body_free(nothing);
    billiard_body_free(disc);
}

static void reading_with_progress_checks_its_arguments(void **state)
{
    (void)state;
    billiard_body *body;
    billiard_error error;
    assert_fails(billiard_body_read_with_progress(NULL, "a.lp", NULL, NULL, &error),
                 BILLIARD_ERROR_ARGUMENT, &error, "body is NULL");
    assert_fails(billiard_body_read_with_progress(&body, NULL, NULL, NULL, &error),
                 BILLIARD_ERROR_ARGUMENT, &error, "path is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(optimising_refuses_what_it_cannot_do),
        cmocka_unit_test(reading_with_progress_checks_its_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
