#include "changes.h"

#include "allocate.h"
#include "names.h"
#include "typed_numbers.h"
#include <billiard/combine.h>
#include <billiard/polytope.h>
#include <math.h>
#include <string.h>

/* Leaves the side as it is if the text is empty. */
static outcome read_side(const char *subject, const char *text, size_t length, double *side)
{
    if (length > 0 && !parse_number(subject, new_text("%.*s", (int)length, text), side)) {
        return MISUSED;
    }
    return DONE;
}

/* NAME=LOW:HIGH, or NAME=VALUE for both. A name may hold '=' and ':' itself. */
static outcome read_bound(const char *text, const name_index *variables, double *lower,
                          double *upper)
{
    const char *subject = new_text("--bound %s", text);
    const char *equals = strrchr(text, '=');
    if (equals == NULL || equals[1] == '\0') {
        return FAIL(MISUSED, "%s: write it as NAME=LOW:HIGH", subject);
    }
    size_t j = look_up_name(variables, text, (size_t)(equals - text));
    if (j == NO_NAME) {
        return refuse_unknown(variables, "--bound", "variable", text, (size_t)(equals - text));
    }
    const char *low = equals + 1, *colon = strchr(low, ':');
    const char *high = colon != NULL ? colon + 1 : low;
    TRY(read_side(subject, low, strcspn(low, ":"), &lower[j]));
    TRY(read_side(subject, high, strlen(high), &upper[j]));
    if (lower[j] > upper[j] || lower[j] == INFINITY || upper[j] == -INFINITY) {
        return FAIL(MISUSED, "%s: no number lies between the bounds %g and %g", subject, lower[j],
                    upper[j]);
    }
    return DONE;
}

static void replace(billiard_body **body, billiard_body *changed)
{
    billiard_body_free(*body);
    *body = changed;
}

/* A body that has no bounds of its own, such as a ball, is cut by the new ones. */
static billiard_status cut(billiard_body **changed, const billiard_body *body,
                           const billiard_polytope *bounds, billiard_error *error)
{
    billiard_body *box;
    billiard_status status = billiard_body_constraints(&box, bounds, error);
    if (status == BILLIARD_OK) {
        status = billiard_body_intersection(changed, body, box, error);
        billiard_body_free(box);
    }
    return status;
}

static outcome set_bounds(const request *asked, billiard_body **body)
{
    size_t n = billiard_body_variables(*body);
    double *lower = NEW(double, n), *upper = NEW(double, n);
    bool has_bounds = billiard_body_bounds(*body, lower, upper, NULL) == BILLIARD_OK;
    for (size_t j = 0; !has_bounds && j < n; j++) {
        lower[j] = -INFINITY;
        upper[j] = INFINITY;
    }
    name_index variables = index_variables(*body);
    for (size_t k = 0; k < asked->uses[BOUND].count; k++) {
        TRY(read_bound(asked->uses[BOUND].texts[k], &variables, lower, upper));
    }
    billiard_polytope bounds = {
        .size = sizeof bounds, .variables = n, .lower = lower, .upper = upper};
    billiard_body *changed = NULL;
    billiard_error error;
    TRY(judge(has_bounds ? billiard_body_derive(&changed, *body, &bounds, &error)
                         : cut(&changed, *body, &bounds, &error),
              asked->body, &error));
    replace(body, changed);
    return DONE;
}

/* Adds a row that keeps the objective near its optimum. Going by the optimum's size gives the usual
 * fraction of a positive maximum, and still makes sense for a cost or a negative one. */
static outcome keep_near_optimum(const request *asked, billiard_body **body)
{
    const char *subject = new_text("%s: --fraction-of-optimum", asked->body);
    billiard_objective objective;
    billiard_error error;
    double best;
    TRY(judge(billiard_body_objective(*body, &objective, &error), subject, &error));
    TRY(judge(billiard_body_optimise(*body, objective.coefficients, objective.maximise, &best, NULL,
                                     &error),
              subject, &error));
    double allowance = (1 - asked->fraction_of_optimum) * fabs(best + objective.constant);
    double worst = objective.maximise ? best - allowance : best + allowance;
    billiard_polytope row = {.size = sizeof row,
                             .variables = billiard_body_variables(*body),
                             .rows = 1,
                             .values = objective.coefficients,
                             .row_lower = objective.maximise ? &worst : NULL,
                             .row_upper = objective.maximise ? NULL : &worst,
                             .row_names = (const char *const[]){"objective"}};
    billiard_body *changed = NULL;
    TRY(judge(billiard_body_derive(&changed, *body, &row, &error), subject, &error));
    replace(body, changed);
    return DONE;
}

outcome change_body(const request *asked, billiard_body **body)
{
    TRY(is_given(asked, BOUND) ? set_bounds(asked, body) : DONE);
    return is_given(asked, FRACTION_OF_OPTIMUM) ? keep_near_optimum(asked, body) : DONE;
}
