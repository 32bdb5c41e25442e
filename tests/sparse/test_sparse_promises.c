/* What the sparse walks promise besides their laws. */
#include "generated.h"

#include "rounding/sparse/null_basis.h"
#include "walk/sparse/sparse_transition.h"
#include "warmup/plan.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Without a density the dense sweeps win inside a small network, so that problem has a large one.
 */
enum { REACTIONS = 26, MANY_REACTIONS = 210, DRAWS = 100 };

typedef struct problem {
    billiard_domain domain;
    billiard_options options;
    size_t reactions;
} problem;

static const double rate[REACTIONS] = {[1] = 1, [4] = -0.5};
static const double deviations[REACTIONS] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4,
                                             5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7, 8};
static const double parameters[REACTIONS] = {1, 3, 0.7, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                                             1, 1, 1,   1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
static const billiard_density every_factor = {
    .size = sizeof every_factor, .rate = rate, .deviations = deviations, .dirichlet = parameters};

#define OPTIONS .size = sizeof(billiard_options), .seed = 1, .chains = 37
static const problem problems[] = {
    {BILLIARD_INTERIOR, {OPTIONS, .walk = BILLIARD_COORDINATE_HIT_AND_RUN}, MANY_REACTIONS},
    {BILLIARD_INTERIOR,
     {OPTIONS, .walk = BILLIARD_COORDINATE_HIT_AND_RUN, .density = &every_factor},
     REACTIONS},
    {BILLIARD_BOUNDARY, {OPTIONS, .walk = BILLIARD_CHORD_ENDS}, REACTIONS}};

static generated network_for(const problem *p)
{
    return make_network(p->reactions / 3, p->reactions);
}

static billiard_plan *plan_for(const generated *g, const problem *p)
{
    billiard_error error;
    billiard_plan *plan;
    assert_ok(billiard_plan_new(&plan, g->body, p->domain, &p->options, &error), &error);
    assert_ptr_equal(plan->tuned.transition->walk->batch, &bl_sparse_batch_ops);
    return plan;
}

static void draws_do_not_depend_on_threads_or_checkpoints(void **state)
{
    (void)state;
    billiard_error error;
    for (const problem *p = problems; p < problems + COUNT_OF(problems); p++) {
        generated g = network_for(p);
        double *whole = BL_NEW(&g.pool, double, DRAWS *g.variables);
        double *parts = BL_NEW(&g.pool, double, DRAWS *g.variables);
        billiard_plan *plan = plan_for(&g, p);
        billiard_options threaded = p->options;
        billiard_sampler *sampler;
        void *buffer;
        size_t size;
        threaded.threads = 3;
        assert_ok(billiard_sampler_from_plan(&sampler, plan, &p->options, &error), &error);
        assert_ok(billiard_sampler_draw(sampler, DRAWS, whole, &error), &error);
        billiard_sampler_free(sampler);
        assert_ok(billiard_sampler_new(&sampler, g.body, p->domain, &threaded, &error), &error);
        assert_ok(billiard_sampler_draw(sampler, 41, parts, &error), &error);
        assert_ok(billiard_sampler_save(sampler, &buffer, &size, &error), &error);
        billiard_sampler_free(sampler);
        threaded.density = NULL;
        assert_ok(billiard_sampler_load(&sampler, g.body, buffer, size, &threaded, &error), &error);
        assert_ok(billiard_sampler_draw(sampler, DRAWS - 41, parts + 41 * g.variables, &error),
                  &error);
        assert_memory_equal(whole, parts, DRAWS * g.variables * sizeof *whole);
        free(buffer);
        billiard_sampler_free(sampler);
        billiard_plan_free(plan);
        free_generated(&g);
    }
}

static void put_word(unsigned char *bytes, uint64_t word)
{
    word = htole64(word);
    memcpy(bytes, &word, sizeof word);
}

/* Returns whether it loads. Then it must also draw without harm, unless that would take long. */
static bool try_section(const billiard_plan *plan, const unsigned char *bytes, size_t size)
{
    const bl_walk *walk = plan->tuned.transition->walk;
    bl_reader reader = {.bytes = bytes, .end = size};
    bl_transition *loaded = NULL;
    billiard_error error;
    billiard_status status =
        walk->load(walk, &(bl_request){.body = plan->body}, &reader, &loaded, &error);
    if (status == BILLIARD_OK && ((bl_sparse_transition *)loaded)->ends.stretch < 1000) {
        double point[REACTIONS];
        size_t facet;
        void *batch = walk->batch->new_batch(&loaded->pool, loaded);
        assert_ok(walk->batch->load(batch, plan->tuned.starts.states, 1, &error), &error);
        assert_ok(walk->advance(batch, (bl_stream){0}, walk->inside ? 40 : 1, &error), &error);
        assert_ok(walk->batch->emit(batch, point, &facet, &error), &error);
    }
    assert_true(status == BILLIARD_OK || status == BILLIARD_ERROR_FORMAT);
    bl_transition_free(loaded);
    return status == BILLIARD_OK;
}

static void a_damaged_section_is_refused_or_harmless(void **state)
{
    (void)state;
    static const uint64_t words[] = {0, 1000, UINT64_MAX, 0x7fe0000000000000};
    generated g = network_for(&problems[1]);
    for (const problem *p = problems + 1; p < problems + COUNT_OF(problems); p++) {
        billiard_plan *plan = plan_for(&g, p);
        const bl_transition *transition = plan->tuned.transition;
        bl_writer writer = {0};
        transition->walk->save(transition, &writer);
        size_t size = writer.at;
        size_t refused = 0;
        writer.bytes = BL_NEW(&g.pool, unsigned char, size);
        for (size_t i = 0; i < size / sizeof *words * COUNT_OF(words); i++) {
            writer.at = 0;
            transition->walk->save(transition, &writer);
            assert_false(try_section(plan, writer.bytes, i / COUNT_OF(words) * sizeof *words));
            put_word(writer.bytes + i / COUNT_OF(words) * sizeof *words,
                     words[i % COUNT_OF(words)]);
            refused += !try_section(plan, writer.bytes, size);
        }
        assert_true(refused > size / sizeof *words);
        billiard_plan_free(plan);
    }
    free_generated(&g);
}

static void a_plan_grows_with_the_rows(void **state)
{
    (void)state;
    billiard_error error;
    generated g = make_tables(40);
    billiard_plan *plan = plan_for(&g, &problems[0]);
    void *buffer;
    size_t size;
    assert_ok(billiard_plan_save(plan, &buffer, &size, &error), &error);
    assert_in_range(size, 1, 50 * sizeof(double) * g.variables);
    free(buffer);
    billiard_plan_free(plan);
    free_generated(&g);
}

static void a_long_run_keeps_the_equations(void **state)
{
    (void)state;
    generated g = network_for(&problems[0]);
    billiard_options options = problems[0].options;
    options.chains = BL_BATCH_WIDTH;
    options.thin = 200000;
    draws d = draw_from(&g, BILLIARD_INTERIOR, options, BL_BATCH_WIDTH);
    assert_string_equal(d.method, "sparse-sweeps");
    assert_passes(check_feasible(&g, d));
    free_generated(&g);
}

static void a_chain_is_placed_at_a_point_or_inside(void **state)
{
    (void)state;
    billiard_error error;
    generated g = network_for(&problems[0]);
    billiard_plan *plan = plan_for(&g, &problems[0]);
    const bl_batch_ops *ops = &bl_sparse_batch_ops;
    void *batch = ops->new_batch(&g.pool, plan->tuned.transition);
    double given[MANY_REACTIONS];
    double found[MANY_REACTIONS];
    double chain[MANY_REACTIONS];
    assert_ok(ops->load(batch, plan->tuned.starts.states, 1, &error), &error);
    assert_ok(ops->emit(batch, given, NULL, &error), &error);
    for (int far = 0; far < 2; far++) {
        given[3] += far * 1e300;
        assert_ok(ops->place(batch, given, chain, &error), &error);
        assert_ok(ops->load(batch, chain, 1, &error), &error);
        assert_ok(ops->emit(batch, found, NULL, &error), &error);
        assert_passes(check_feasible(&g, (draws){.count = 1, .points = found}));
        for (size_t j = 0; !far && j < MANY_REACTIONS; j++) {
            assert_close(found[j], given[j], 1e-10);
        }
    }
    billiard_plan_free(plan);
    free_generated(&g);
}

/* One step along each line, and the weights of the chords there. */
static void run_kernels(const bl_kernels *kernels, const bl_line_table *table,
                        const bl_line_batch *batch, const double *weights)
{
    const bl_sparse *rates = &table->by_column;
    kernels->sweep_lines(&table->lines, &(bl_stream){.seed = 1}, 3, table->lines.turns, true,
                         batch->coordinates, batch->values);
    kernels->weigh_chords(&table->lines, batch->values, weights, 1e-3, batch->end_weights);
    kernels->multiply_lanes(rates->rows, rates->starts, rates->indices, rates->values,
                            batch->coordinates, batch->values);
}

static void every_instruction_set_takes_the_same_steps(void **state)
{
    (void)state;
    generated g = network_for(&problems[1]);
    billiard_plan *plan = plan_for(&g, &problems[1]);
    const bl_line_table *table = &((const bl_sparse_transition *)plan->tuned.transition)->table;
    bl_line_batch first = bl_line_batch_new(&g.pool, table);
    run_kernels(bl_kernel_variant(0), table, &first, deviations);
    for (size_t rank = 1; bl_kernel_variant(rank) != NULL; rank++) {
        bl_line_batch other = bl_line_batch_new(&g.pool, table);
        run_kernels(bl_kernel_variant(rank), table, &other, deviations);
        for (size_t i = 0; i < table->lines.count * BL_BATCH_WIDTH; i++) {
            assert_true(other.coordinates[i] != 0);
            assert_close(other.values[i], first.values[i], 1e-8);
            assert_close(other.end_weights[i], first.end_weights[i], 1e-6 * first.end_weights[i]);
        }
    }
    billiard_plan_free(plan);
    free_generated(&g);
}

static int cancel_at_zero(void *data, billiard_stage stage, double fraction)
{
    (void)stage;
    (void)fraction;
    return --*(int *)data == 0;
}

static void warm_up_can_be_cancelled_anywhere(void **state)
{
    (void)state;
    generated g = network_for(&problems[1]);
    for (const problem *p = problems + 1; p < problems + COUNT_OF(problems); p++) {
        for (int reports = 1; reports < 100; reports += 1 + reports / 8) {
            billiard_error error;
            billiard_plan *plan;
            billiard_options options = p->options;
            int left = reports;
            options.progress = cancel_at_zero;
            options.progress_data = &left;
            assert_fails(billiard_plan_new(&plan, g.body, p->domain, &options, &error),
                         BILLIARD_CANCELLED, &error, "cancelled");
        }
    }
    free_generated(&g);
}

/* Rows x[i + 1] - x[i] - s[i] = 0 with free x, or with `star` x[0] in the place of x[i]. */
static size_t entries_for_differences(size_t rows, bool star, double most_work)
{
    bl_pool pool = {0};
    bl_sparse a = bl_sparse_new(&pool, rows, 2 * rows + 1, 3 * rows);
    double *weights = BL_NEW(&pool, double, a.columns);
    for (size_t i = 0; i < rows; i++) {
        memcpy(a.indices + 3 * i, (size_t[]){i + 1, star ? 0 : i, rows + 1 + i},
               3 * sizeof(size_t));
        memcpy(a.values + 3 * i, (double[]){1, -1, -1}, 3 * sizeof(double));
        a.starts[i + 1] = 3 * (i + 1);
        weights[rows + 1 + i] = 1;
    }
    weights[0] = 1;
    billiard_error error;
    bl_null_basis basis;
    size_t entries = 0;
    assert_ok(bl_find_null_basis(&a, weights, most_work, NULL, &basis, &error), &error);
    for (size_t k = 0; basis.directions != NULL && k < basis.count; k++) {
        entries += basis.directions[k].nonzeros;
    }
    bl_pool_free(&basis.pool);
    bl_pool_free(&pool);
    return entries;
}

static void elimination_grows_with_the_rows_or_gives_up(void **state)
{
    (void)state;
    enum { ROWS = 20000 };
    assert_in_range(entries_for_differences(ROWS, true, 50 * ROWS), ROWS, 4 * ROWS);
    assert_int_equal(entries_for_differences(ROWS, false, 50 * ROWS), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_do_not_depend_on_threads_or_checkpoints),
        cmocka_unit_test(a_damaged_section_is_refused_or_harmless),
        cmocka_unit_test(a_plan_grows_with_the_rows),
        cmocka_unit_test(a_long_run_keeps_the_equations),
        cmocka_unit_test(a_chain_is_placed_at_a_point_or_inside),
        cmocka_unit_test(every_instruction_set_takes_the_same_steps),
        cmocka_unit_test(warm_up_can_be_cancelled_anywhere),
        cmocka_unit_test(elimination_grows_with_the_rows_or_gives_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
