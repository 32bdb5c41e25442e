#include "warmup/chosen_facets.h"

#include "body/polytope/polytope.h"
#include "walk/facet_filter.h"
#include "walk/runner.h"

#include <math.h>
#include <string.h>

/* The trial ends at this many draws on the faces, which tell their share to about a tenth. */
#define ENOUGH_VISITS 100

/* Rarer faces are refused: the filter would spend more than the inverse of this on each draw. */
#define LEAST_SHARE 1e-4

/* The trial gives up early once it is this many visits short of that share. */
#define HOPELESS_DEFICIT 10

/* A variable that varies by less than this share of its size is constant on the faces. */
#define CONSTANT 1e-12

static billiard_status mark(bl_pool *pool, const billiard_plan *plan, const size_t *facets,
                            size_t count, bool **chosen, billiard_error *error)
{
    size_t numbers = plan->whole_body->info.facet_numbers;
    BL_GIVEN(facets, error);
    BL_REQUIRE(plan->domain == BILLIARD_BOUNDARY, error, "only draws on the boundary have facets");
    size_t with_cut = plan->body != NULL ? plan->body->info.facet_numbers : 0;
    *chosen = BL_NEW(pool, bool, with_cut > numbers ? with_cut : numbers);
    if (*chosen == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        BL_REQUIRE(facets[i] < numbers, error, "there is no facet %zu: the numbers are below %zu",
                   facets[i], numbers);
        (*chosen)[facets[i]] = true;
    }
    return BILLIARD_OK;
}

billiard_status bl_choose_facets(billiard_plan *plan, const size_t *facets, size_t count,
                                 billiard_error *error)
{
    if (count == 0) {
        return BILLIARD_OK;
    }
    BL_TRY(mark(&plan->pool, plan, facets, count, &plan->chosen_facets, error));
    plan->facets = BL_NEW(&plan->pool, size_t, count);
    plan->facet_count = 0;
    for (size_t f = 0; plan->facets != NULL && f < plan->whole_body->info.facet_numbers; f++) {
        if (plan->chosen_facets[f]) {
            plan->facets[plan->facet_count++] = f;
        }
    }
    return plan->facets != NULL ? BILLIARD_OK : BL_NO_MEMORY(error);
}

billiard_status bl_check_same_facets(const billiard_plan *plan, const billiard_options *options,
                                     billiard_error *error)
{
    if (options->facet_count == 0) {
        return BILLIARD_OK;
    }
    bl_pool scratch = {0};
    bool *asked;
    size_t bytes = plan->whole_body->info.facet_numbers * sizeof *asked;
    billiard_status status =
        mark(&scratch, plan, options->facets, options->facet_count, &asked, error);
    if (status == BILLIARD_OK &&
        (plan->chosen_facets == NULL || memcmp(asked, plan->chosen_facets, bytes) != 0)) {
        status = BL_FAIL(error, BILLIARD_ERROR_MISMATCH, "the plan was made for other facets");
    }
    bl_pool_free(&scratch);
    return status;
}

void bl_cut_to_facet(billiard_plan *plan, const billiard_options *options)
{
    const bl_polytope *polytope = plan->whole_body->polytope;
    bool is_plain =
        plan->cut.count == 0 && (plan->density == NULL || plan->density->powers == NULL);
    if (polytope == NULL || plan->facet_count != 1 || !is_plain ||
        options->walk != BILLIARD_DEFAULT_WALK) {
        return;
    }
    const bl_rows *rows = &polytope->rows;
    size_t facet = plan->only_facet = plan->facets[0];
    for (size_t i = 0; i < rows->count; i++) {
        bool is_lower = isfinite(rows->lower[i]) && rows->lower_facet[i] == facet;
        if (is_lower || (isfinite(rows->upper[i]) && rows->upper_facet[i] == facet)) {
            double level = is_lower ? rows->lower[i] : rows->upper[i];
            plan->cut =
                bl_rows_new(&plan->pool, rows->variables, 1, rows->starts[i + 1] - rows->starts[i]);
            for (size_t k = rows->starts[i]; !plan->pool.failed && k < rows->starts[i + 1]; k++) {
                bl_rows_put(&plan->cut, rows->columns[k], rows->values[k]);
            }
            if (!plan->pool.failed) {
                bl_rows_end(&plan->cut, level, level, 0, 0);
            }
            return;
        }
    }
}

billiard_status bl_check_facet_has_area(const billiard_plan *plan, billiard_error *error)
{
    const billiard_body *face = plan->body;
    if (face->defect.status != BILLIARD_ERROR_EMPTY &&
        face->info.dimension + 1 == plan->whole_body->info.dimension) {
        return BILLIARD_OK;
    }
    char name[128] = "";
    (void)billiard_body_facet_name(plan->whole_body, plan->only_facet, name, sizeof name, NULL);
    return BL_FAIL(error, BILLIARD_ERROR_EMPTY,
                   "the chosen face (%s) has no area: it is absent, redundant or always tight",
                   name);
}

/* The draws of a trial that fell on the chosen faces. */
typedef struct visits {
    double count, draws;
    double *least, *most; /* Of each variable. */
} visits;

static void add_visit(visits *seen, size_t variables, const double *x)
{
    for (size_t j = 0; j < variables; j++) {
        seen->least[j] = seen->count > 0 ? fmin(seen->least[j], x[j]) : x[j];
        seen->most[j] = seen->count > 0 ? fmax(seen->most[j], x[j]) : x[j];
    }
    seen->count++;
}

/* The last visits replace the plan's starts, which lay all over the boundary. */
static billiard_status count_visits(bl_pool *scratch, billiard_plan *plan,
                                    const bl_request *request, visits *seen, billiard_error *error)
{
    bl_tuned *tuned = &plan->tuned;
    size_t variables = plan->body->info.variables;
    bl_chains chains = bl_chains_new(scratch, BL_BATCH_WIDTH, tuned->starts.state_size);
    bl_runner runner =
        bl_runner_new(scratch, tuned->transition, tuned->thin, &chains, request->options);
    double *points = BL_NEW(scratch, double, BL_BATCH_WIDTH *variables);
    *seen = (visits){.least = BL_NEW(scratch, double, variables),
                     .most = BL_NEW(scratch, double, variables)};
    if (scratch->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t c = 0; c < chains.count; c++) {
        bl_chains_copy(&tuned->starts, c % tuned->starts.count, &chains, c);
    }
    runner.step = bl_first_step(BL_FINDING_FACETS);
    while (seen->count < ENOUGH_VISITS &&
           seen->count + HOPELESS_DEFICIT > LEAST_SHARE * seen->draws) {
        size_t facets[BL_BATCH_WIDTH];
        BL_TRY(bl_runner_warm_up(&runner, request->options, 1, NULL, NULL, NULL, error));
        BL_TRY(bl_runner_emit(&runner, variables, points, facets, error));
        for (size_t c = 0; c < chains.count; c++) {
            if (bl_is_chosen(request, facets[c])) {
                bl_chains_copy(&chains, c, &tuned->starts,
                               (size_t)seen->count % tuned->starts.count);
                add_visit(seen, variables, points + c * variables);
            }
        }
        seen->draws += BL_BATCH_WIDTH;
    }
    return BILLIARD_OK;
}

static billiard_status tune_filter(bl_pool *scratch, billiard_plan *plan, const bl_request *request,
                                   billiard_error *error)
{
    bl_tuned *tuned = &plan->tuned;
    visits seen;
    BL_TRY(count_visits(scratch, plan, request, &seen, error));
    if (seen.count < ENOUGH_VISITS) {
        return BL_FAIL(
            error, BILLIARD_ERROR_LIMIT,
            "the chosen faces got %.0f of %.0f draws on the whole boundary, which is under "
            "the least share of %g%s",
            seen.count, seen.draws, LEAST_SHARE,
            plan->whole_body->polytope != NULL ? ": choose one at a time, with the default walk"
                                               : "");
    }
    tuned->work *= seen.draws / seen.count;
    for (size_t j = 0; j < plan->body->info.variables; j++) {
        double range = seen.most[j] - seen.least[j];
        tuned->centre[j] = seen.least[j] + range / 2;
        tuned->weight[j] = range > CONSTANT * fabs(tuned->centre[j]) ? 4 / range : 0;
    }
    return BILLIARD_OK;
}

billiard_status bl_tune_facet_filter(billiard_plan *plan, const billiard_options *options,
                                     billiard_error *error)
{
    bl_pool scratch = {0};
    bl_request request = bl_plan_request(plan, options);
    billiard_status status = tune_filter(&scratch, plan, &request, error);
    bl_pool_free(&scratch);
    return status;
}
