/* Every specimen with every walk, against an independent rejection sampler. Each of some 5,000
 * comparisons has a false alarm of about 3e-6, so a right sampler fails on one seed in 70. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for feenableexcept(). */
#include "body/exact/formula.h"
#include "draws.h"
#include "reference.h"
#include <fenv.h>
#include <math.h>
#include <string.h>

#define DRAWS 4096
#define REFERENCE_DRAWS 20000
#define BATCHES 4 /* Of each chain; a standard error comes from the batches of all chains. */
#define GROUPS (CHAINS * BATCHES)

typedef struct run {
    double points[DRAWS * MOST];
    size_t facets[DRAWS];
    double means[STATISTICS][GROUPS];
} run;

/* Checks that each draw is where it should be, and averages its statistics by group. */
static void summarise(const specimen *kind, const billiard_body *body, billiard_domain domain,
                      run *drawn)
{
    billiard_workspace *workspace;
    billiard_error error;
    assert_ok(billiard_workspace_new(&workspace, body, &error), &error);
    memset(drawn->means, 0, sizeof drawn->means);
    for (size_t r = 0; r < DRAWS; r++) {
        const double *x = drawn->points + r * kind->place->variables;
        double u[MOST], values[STATISTICS];
        bool inside;
        assert_ok(billiard_body_contains(body, x, &inside, workspace, &error), &error);
        assert_true(inside);
        unplace_point(kind->place, x, u);
        take_statistics(kind->place->dimension, u,
                        kind->traits & UNNUMBERED ? BILLIARD_NO_FACET : drawn->facets[r], values);
        for (size_t k = 0; k < STATISTICS; k++) {
            drawn->means[k][r % CHAINS + r * BATCHES / DRAWS * CHAINS] +=
                values[k] * GROUPS / DRAWS;
        }
        for (size_t i = 0; i < kind->place->dimension; i++) {
            u[i] *= domain == BILLIARD_BOUNDARY ? 1 + 1e-6 : 1 - 1e-6;
        }
        assert_int_equal(excess_at(kind, u, NULL) > 0, domain == BILLIARD_BOUNDARY);
    }
    billiard_workspace_free(workspace);
}

static check_result compare(const run *drawn, const reference_law *law)
{
    check_result result = {.passed = true};
    for (size_t k = 0; k < STATISTICS && result.passed; k++) {
        double mean = 0;
        double variance = 0;
        for (size_t g = 0; g < GROUPS; g++) {
            mean += drawn->means[k][g] / GROUPS;
        }
        for (size_t g = 0; g < GROUPS; g++) {
            variance += pow(drawn->means[k][g] - mean, 2) / (GROUPS * (GROUPS - 1.0));
        }
        /* A face too small to be met at all has its error from the reference's share. */
        double share = k < FACES ? law->means[k].value : 0;
        variance = fmax(variance, share * (1 - share) / DRAWS);
        result = check_estimate(mean, hypot(sqrt(variance), law->means[k].standard_error) + 1e-9,
                                law->means[k].value);
    }
    return result;
}

static void check_method(const specimen *kind, const billiard_body *body, const method *how,
                         bool no_rounding, const reference_law *law, run *drawn)
{
    billiard_error error;
    check_result result =
        check_status(draw(body, how, no_rounding, DRAWS, drawn->points, drawn->facets, &error),
                     BILLIARD_OK, &error, "");
    if (result.passed) {
        summarise(kind, body, how->domain, drawn);
        result = compare(drawn, law);
    }
    if (!result.passed) {
        fail_at(__FILE__, __LINE__, how->name, result.text);
    }
}

static void draws_are_uniform(void **state)
{
    const specimen *kind = *state;
    static run drawn;
    reference_law laws[] = {find_reference(kind, BILLIARD_INTERIOR, REFERENCE_DRAWS),
                            find_reference(kind, BILLIARD_BOUNDARY, REFERENCE_DRAWS)};
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    billiard_body *body = kind->make();
    for (size_t k = 0; k < (kind->traits & NEEDLE ? METHODS : 2 * METHODS); k++) {
        const method *how = &methods[k % METHODS];
        check_method(kind, body, how, k >= METHODS, &laws[how->domain], &drawn);
        if (k == 1) { /* The comparison can tell one law from another. */
            assert_caught(compare(&drawn, &laws[BILLIARD_INTERIOR]));
        }
    }
    const bl_formula *formula;
    assert_int_equal(bl_formula_of(body, &formula, NULL), BILLIARD_OK);
    for (billiard_domain domain = 0; formula != NULL && domain < 2; domain++) {
        method how = {"independent draws", domain, BILLIARD_INDEPENDENT_DRAWS};
        check_method(kind, body, &how, false, &laws[domain], &drawn);
    }
    billiard_body_free(body);
}

int main(void) { return run_on_specimens(draws_are_uniform); }
