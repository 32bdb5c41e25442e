/* Every public function is written once below as a good call, whose arguments say how they can go
 * bad. The call is then repeated with each of those faults in turn, with floating-point traps on.
 */
#include "support.h"
#include "usage.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ROOM 256

static struct {
    int wanted, met;
    const char *argument, *fault;
    double spoilt[ROOM];
} turn;

static bool strikes(const char *argument, const char *fault)
{
    if (turn.met++ != turn.wanted) {
        return false;
    }
    turn.argument = argument;
    turn.fault = fault;
    return true;
}

static double number(const char *name, double good, bool must_be_finite)
{
    return strikes(name, "NaN")                           ? NAN
           : must_be_finite && strikes(name, "infinity")  ? INFINITY
           : must_be_finite && strikes(name, "-infinity") ? -INFINITY
                                                          : good;
}

static const double *numbers(const char *name, const double *good, size_t bytes, bool finite)
{
    size_t ends[] = {0, bytes / sizeof *good - 1};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        double value = number(name, good[ends[i]], finite);
        if (value != good[ends[i]]) {
            memcpy(turn.spoilt, good, bytes);
            turn.spoilt[ends[i]] = value;
            return turn.spoilt;
        }
    }
    return good;
}

static size_t size(const char *name, size_t good)
{
    return strikes(name, "next to the largest size")         ? SIZE_MAX - 1
           : strikes(name, "a size that wraps when doubled") ? SIZE_MAX / 2 + 2
           : strikes(name, "a size that wraps in bytes")     ? SIZE_MAX / sizeof(double) + 2
                                                             : good;
}

#define GIVEN(pointer) (strikes(#pointer, "NULL") ? NULL : (pointer))
#define NUMBER(value) number(#value, value, true)
#define NOT_NAN(value) number(#value, value, false)
#define OPTIONAL(array) numbers(#array, array, sizeof(array), true)
#define ARRAY(array) (strikes(#array, "NULL") ? NULL : OPTIONAL(array))
#define SIDES(array) numbers(#array, array, sizeof(array), false)
#define SIZE(value) size(#value, value)
#define COUNT(value) (strikes(#value, "zero") ? 0 : SIZE(value))
#define LENGTH(bytes) (strikes(#bytes, "the largest size") ? SIZE_MAX : (bytes))
#define CHOICE(value) (strikes(#value, "no such choice") ? 99 : (value))
#define STRUCT(type, ...)                                                                          \
    (strikes(#type, "NULL") ? NULL : &(type){.size = COUNT(sizeof(type)), __VA_ARGS__})

/* What good calls need, and room for what they make. */
static struct {
    billiard_body *square, *disc;
    billiard_chain *chain;
    billiard_plan *plan;
    billiard_sampler *sampler;
    gsl_rng *rng;
    void *saved_plan, *checkpoint;
    size_t plan_size, checkpoint_size;
    char path[32];
} the = {.path = "checkpoint-XXXXXX"};

static struct {
    billiard_body *body;
    billiard_workspace *workspace;
    billiard_chain *chain;
    billiard_plan *plan;
    billiard_sampler *sampler;
    void *buffer;
    size_t size, facets[ROOM];
    double numbers[ROOM], normals[ROOM];
    bool inside;
    char name[ROOM];
    billiard_info info;
    billiard_hit hit;
    billiard_settings settings;
    billiard_diagnostics diagnostics;
    billiard_rank_statistics statistics[2];
    billiard_measures measures;
    billiard_estimate estimates[ROOM];
} out;

static const double origin[] = {0, 0}, ones[] = {1, 1}, minus_ones[] = {-1, -1}, half[] = {0.5};
static const double east[] = {1, 0}, west[] = {-1, 0}, identity[] = {1, 0, 0, 1};
static const double triangle[] = {-1, 0, 0, -1, 1, 1}, sides[] = {1, 1, 1};
static const double pencil[] = {1, 0, 0, 1, 1, 0, 0, -1, 0, 1, 1, 0};
static const double series[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3};

static const billiard_polytope *polytope(void)
{
    static billiard_polytope result;
    static size_t starts[2], columns[2];
    starts[1] = SIZE(2);
    columns[1] = SIZE(1);
    result = (billiard_polytope){.size = COUNT(sizeof result),
                                 .variables = SIZE(2),
                                 .rows = SIZE(1),
                                 .values = ARRAY(ones),
                                 .starts = starts,
                                 .columns = GIVEN(columns),
                                 .row_lower = SIDES(half),
                                 .row_upper = SIDES(half),
                                 .lower = SIDES(minus_ones),
                                 .upper = SIDES(ones)};
    return GIVEN(&result);
}

static const billiard_options *options(void)
{
    static billiard_options result;
    result = (billiard_options){.size = COUNT(sizeof result),
                                .seed = 1,
                                .thin = SIZE(0),
                                .chains = SIZE(0),
                                .first_chain = SIZE(0),
                                .threads = SIZE(0)};
    return &result;
}

/* The options of calls that choose a target; a Gaussian's spread can be given in two ways. */
static const billiard_options *target(bool by_covariance)
{
    static billiard_density density;
    static billiard_options result;
    density = (billiard_density){.size = COUNT(sizeof density),
                                 .rate = OPTIONAL(east),
                                 .mean = OPTIONAL(origin),
                                 .covariance = by_covariance ? OPTIONAL(identity) : NULL,
                                 .deviations = by_covariance ? NULL : SIDES(ones)};
    result = *options();
    result.walk = CHOICE(BILLIARD_DEFAULT_WALK);
    result.density = &density;
    return &result;
}

#define BODY GIVEN(&out.body)
#define SQUARE GIVEN(the.square)
#define DISC GIVEN(the.disc)
#define SAMPLER GIVEN(the.sampler)
#define RNG GIVEN(the.rng)
#define NUMBERS GIVEN(out.numbers)

/* clang-format off */
#define CALLS(X) \
    X(billiard_body_read, BODY, GIVEN(SAMPLES "/triangle.ine")) \
    X(billiard_body_info, SQUARE, GIVEN(&out.info)) \
    X(billiard_body_facet_name, SQUARE, SIZE(0), GIVEN(out.name), sizeof out.name) \
    X(billiard_body_basis, SQUARE, NUMBERS) \
    X(billiard_body_polytope, BODY, COUNT(2), SIZE(3), ARRAY(triangle), GIVEN(SIDES(sides))) \
    X(billiard_body_constraints, BODY, polytope()) \
    X(billiard_body_derive, BODY, SQUARE, polytope()) \
    X(billiard_body_box, BODY, COUNT(2), SIDES(origin), SIDES(ones)) \
    X(billiard_body_simplex, BODY, COUNT(2)) \
    X(billiard_body_birkhoff, BODY, COUNT(2)) \
    X(billiard_body_ball, BODY, COUNT(2), OPTIONAL(origin), NUMBER(1)) \
    X(billiard_body_ellipsoid, BODY, COUNT(2), OPTIONAL(origin), ARRAY(identity)) \
    X(billiard_body_lp_ball, BODY, COUNT(2), OPTIONAL(origin), NUMBER(1), NOT_NAN(3)) \
    X(billiard_body_cylinder, BODY, COUNT(2), NUMBER(1), NUMBER(2)) \
    X(billiard_body_capsule, BODY, COUNT(2), NUMBER(1), NUMBER(2)) \
    X(billiard_body_hull, BODY, COUNT(2), SIZE(3), ARRAY(triangle)) \
    X(billiard_body_zonotope, BODY, COUNT(2), SIZE(3), OPTIONAL(origin), ARRAY(triangle)) \
    X(billiard_body_spectrahedron, BODY, COUNT(2), COUNT(2), ARRAY(pencil)) \
    X(billiard_body_correlations, BODY, COUNT(3)) \
    X(billiard_body_callbacks, BODY, \
      STRUCT(billiard_callbacks, .variables = COUNT(2), .facets = SIZE(1), \
             .inner_point = OPTIONAL(origin), .contains = GIVEN(disc_contains), \
             .intersect = GIVEN(disc_intersect), .normal = GIVEN(disc_normal))) \
    X(billiard_body_sublevel, BODY, COUNT(2), GIVEN(disc_function), NULL, NUMBER(1), \
      OPTIONAL(origin)) \
    X(billiard_body_membership, BODY, COUNT(2), GIVEN(disc_contains), NULL, OPTIONAL(origin), \
      NUMBER(2)) \
    X(billiard_body_intersection, BODY, SQUARE, DISC) \
    X(billiard_body_product, BODY, SQUARE, DISC) \
    X(billiard_body_affine, BODY, DISC, COUNT(2), ARRAY(identity), OPTIONAL(ones)) \
    X(billiard_body_slice, BODY, DISC, SIZE(1), ARRAY(ones), ARRAY(half)) \
    X(billiard_workspace_new, GIVEN(&out.workspace), SQUARE) \
    X(billiard_body_contains, SQUARE, ARRAY(origin), GIVEN(&out.inside), NULL) \
    X(billiard_body_intersect, SQUARE, ARRAY(origin), ARRAY(east), GIVEN(&out.hit), out.numbers, \
      NULL) \
    X(billiard_body_normal, SQUARE, ARRAY(west), SIZE(0), NUMBERS, NULL) \
    X(billiard_direction, RNG, CHOICE(BILLIARD_UNIFORM), COUNT(2), ARRAY(east), NUMBERS) \
    X(billiard_cosine_direction, RNG, COUNT(2), ARRAY(east), NUMBERS) \
    X(billiard_body_direction, SQUARE, RNG, CHOICE(BILLIARD_COSINE), ARRAY(east), NUMBERS) \
    X(billiard_cosine_log_density, COUNT(2), ARRAY(east), ARRAY(ones), NUMBERS) \
    X(billiard_step_log_density, DISC, ARRAY(west), ARRAY(east), ARRAY(east), ARRAY(west), NUMBERS) \
    X(billiard_chain_new, GIVEN(&out.chain), SQUARE, CHOICE(BILLIARD_HIT_AND_RUN), \
      OPTIONAL(origin)) \
    X(billiard_chain_reset, GIVEN(the.chain), OPTIONAL(east)) \
    X(billiard_chain_step, GIVEN(the.chain), RNG) \
    X(billiard_rank_diagnose, COUNT(1), COUNT(2), SIZE(COUNT_OF(series)), ARRAY(series), \
      GIVEN(out.statistics)) \
    X(billiard_summaries_diagnose, COUNT(2), COUNT(1), \
      GIVEN(numbers("summaries", billiard_sampler_summaries(the.sampler), sizeof(double), true)), \
      GIVEN(&out.diagnostics), NULL, NULL) \
    X(billiard_sampler_new, GIVEN(&out.sampler), SQUARE, CHOICE(BILLIARD_INTERIOR), target(true)) \
    X(billiard_sampler_draw, SAMPLER, SIZE(4), NUMBERS) \
    X(billiard_sampler_draw_facets, SAMPLER, SIZE(4), NUMBERS, out.facets, out.normals) \
    X(billiard_sampler_run, SAMPLER, \
      STRUCT(billiard_run, .count = 4, .ess = NUMBER(0), .sink = GIVEN(discard))) \
    X(billiard_sampler_settings, SAMPLER, GIVEN(&out.settings)) \
    X(billiard_sampler_diagnose, SAMPLER, GIVEN(&out.diagnostics), NULL, NULL) \
    X(billiard_plan_new, GIVEN(&out.plan), DISC, CHOICE(BILLIARD_BOUNDARY), target(false)) \
    X(billiard_sampler_from_plan, GIVEN(&out.sampler), GIVEN(the.plan), options()) \
    X(billiard_chain_from_plan, GIVEN(&out.chain), GIVEN(the.plan), NULL) \
    X(billiard_sampler_points, SAMPLER, GIVEN(out.numbers)) \
    X(billiard_sampler_continue, GIVEN(&out.sampler), SAMPLER, SQUARE, options()) \
    X(billiard_plan_save, GIVEN(the.plan), GIVEN(&out.buffer), GIVEN(&out.size)) \
    X(billiard_plan_load, GIVEN(&out.plan), SQUARE, GIVEN(the.saved_plan), LENGTH(the.plan_size), \
      options()) \
    X(billiard_sampler_save, SAMPLER, GIVEN(&out.buffer), GIVEN(&out.size)) \
    X(billiard_sampler_load, GIVEN(&out.sampler), SQUARE, GIVEN(the.checkpoint), \
      LENGTH(the.checkpoint_size), options()) \
    X(billiard_sampler_save_file, SAMPLER, GIVEN(the.path)) \
    X(billiard_sampler_load_file, GIVEN(&out.sampler), SQUARE, GIVEN(the.path), options()) \
    X(billiard_measure, SQUARE, NUMBER(0.5), options(), GIVEN(&out.measures)) \
    X(billiard_facet_shares, SQUARE, NUMBER(0.5), options(), GIVEN(out.estimates)) \
    X(billiard_mean, SQUARE, CHOICE(BILLIARD_INTERIOR), GIVEN(first_coordinate), NULL, \
      NUMBER(0.5), target(false), GIVEN(out.estimates))
/* clang-format on */

typedef billiard_status call(billiard_error *error);

static billiard_status attempt(call *function, int fault, billiard_error *error)
{
    turn.wanted = fault;
    turn.met = 0;
    turn.argument = NULL;
    feenableexcept(HOST_TRAPS);
    billiard_status status = function(error);
    fedisableexcept(HOST_TRAPS);
    billiard_body_free(out.body);
    billiard_workspace_free(out.workspace);
    billiard_chain_free(out.chain);
    billiard_plan_free(out.plan);
    billiard_sampler_free(out.sampler);
    free(out.buffer);
    memset(&out, 0, sizeof out);
    return status;
}

static void refuses_each_fault(call *function)
{
    int missed = 0;
    for (int fault = 0;; fault++) {
        billiard_error error = {0};
        billiard_status status = attempt(function, fault, &error);
        if (turn.argument == NULL) {
            assert_ok(status, &error);
            break;
        }
        bool refused = status == BILLIARD_ERROR_ARGUMENT || status == BILLIARD_ERROR_LIMIT;
        if (!refused || error.status != status || error.message[0] == '\0') {
            print_error("%s for %s: status %d (%s)\n", turn.fault, turn.argument, status,
                        error.message);
            missed++;
        }
        assert_int_equal(attempt(function, fault, NULL), status);
    }
    assert_int_equal(missed, 0);
}

#define DEFINE_TEST(function, ...)                                                                 \
    static billiard_status call_##function(billiard_error *error)                                  \
    {                                                                                              \
        return function(__VA_ARGS__, error);                                                       \
    }                                                                                              \
    static void test_##function(void **state)                                                      \
    {                                                                                              \
        (void)state;                                                                               \
        refuses_each_fault(call_##function);                                                       \
    }
CALLS(DEFINE_TEST)

static void functions_without_a_status_have_an_answer(void **state)
{
    (void)state;
    assert_int_equal(billiard_body_variables(NULL), 0);
    assert_int_equal(billiard_body_dimension(NULL), 0);
    assert_null(billiard_body_variable_name(NULL, 0));
    assert_null(billiard_body_variable_name(the.square, SIZE_MAX));
    assert_null(billiard_walk_name((billiard_walk)99));
    assert_null(billiard_chain_point(NULL));
    assert_null(billiard_chain_normal(NULL));
    assert_int_equal(billiard_chain_facet(NULL), BILLIARD_NO_FACET);
    assert_close(billiard_chain_step_length(NULL), 0, 0);
    assert_int_equal(billiard_summary_length(SIZE_MAX), 0);
    assert_null(billiard_sampler_summaries(NULL));
    assert_string_equal(billiard_status_message((billiard_status)99), "unknown status");
}

static void the_version_is_that_of_the_build(void **state)
{
    (void)state;
    assert_string_equal(billiard_version(), PROJECT_VERSION);
}

static int set_up(void **state)
{
    (void)state;
    billiard_error e;
    billiard_options seeded = {.size = sizeof seeded, .seed = 1};
    the.rng = seeded_rng(1);
    assert_ok(billiard_body_box(&the.square, 2, minus_ones, ones, &e), &e);
    assert_ok(billiard_body_ball(&the.disc, 2, NULL, 1, &e), &e);
    assert_ok(billiard_chain_new(&the.chain, the.disc, BILLIARD_HIT_AND_RUN, NULL, &e), &e);
    assert_ok(billiard_plan_new(&the.plan, the.square, BILLIARD_BOUNDARY, &seeded, &e), &e);
    assert_ok(billiard_plan_save(the.plan, &the.saved_plan, &the.plan_size, &e), &e);
    assert_ok(billiard_sampler_from_plan(&the.sampler, the.plan, &seeded, &e), &e);
    assert_ok(billiard_sampler_save(the.sampler, &the.checkpoint, &the.checkpoint_size, &e), &e);
    return close(mkstemp(the.path));
}

static int tear_down(void **state)
{
    (void)state;
    gsl_rng_free(the.rng);
    billiard_body_free(the.square);
    billiard_body_free(the.disc);
    billiard_chain_free(the.chain);
    billiard_plan_free(the.plan);
    billiard_sampler_free(the.sampler);
    free(the.saved_plan);
    free(the.checkpoint);
    return remove(the.path);
}

int main(void)
{
#define LIST_TEST(function, ...) cmocka_unit_test(test_##function),
    const struct CMUnitTest tests[] = {cmocka_unit_test(functions_without_a_status_have_an_answer),
                                       cmocka_unit_test(the_version_is_that_of_the_build),
                                       CALLS(LIST_TEST)};
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
