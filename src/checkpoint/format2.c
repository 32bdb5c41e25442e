/* Writes and reads format 2, which is a run of tagged sections. A plan has `body`, `density`,
 * `plan`, `facets`, one that is named after its walk, and `starts`. A checkpoint goes on with
 * `counts`, `chains` and `summaries`. */
#include "checkpoint/format.h"
#include "density/saved.h"
#include "density/support.h"
#include "warmup/chosen_facets.h"

static void write_states(bl_writer *writer, const bl_chains *chains)
{
    bl_put_word(writer, chains->count);
    bl_put_word(writer, chains->state_size);
    bl_put_numbers(writer, chains->states, chains->count * chains->state_size);
}

static void write_density(bl_writer *writer, const billiard_plan *plan)
{
    const bl_density *density = plan->density;
    bl_put_word(writer, !bl_density_has_callback(density) ? BL_NO_CALLBACK
                        : density->callback.has_gradients ? BL_CALLBACK_WITH_GRADIENTS
                                                          : BL_PLAIN_CALLBACK);
    bl_put_word(writer, density != NULL);
    if (density != NULL) {
        bl_put_density(writer, density);
    }
    bl_put_rows(writer, &plan->cut);
}

static billiard_status read_density(bl_reader *reader, const billiard_options *options,
                                    billiard_plan *plan, billiard_error *error)
{
    bl_density density = {.variables = plan->whole_body->info.variables};
    BL_TRY(bl_check_saved_callback(reader, options, &density.callback, error));
    if (bl_get_flag(reader)) {
        bl_get_density(reader, &plan->pool, &density);
        plan->density = BL_COPY(&plan->pool, bl_density, &density, 1);
    }
    plan->cut = bl_get_rows(reader, &plan->pool, density.variables);
    bl_reader_check_pool(reader, &plan->pool);
    BL_TRY(bl_reader_status(reader, error));
    return bl_cut_support(plan->whole_body, &plan->cut, &plan->body, error);
}

void bl_write_plan(bl_writer *writer, const void *object)
{
    const billiard_plan *plan = object;
    const billiard_info *info = &plan->whole_body->info;
    const bl_tuned *tuned = &plan->tuned;
    size_t section = bl_begin_section(writer, "body");
    bl_put_word(writer, plan->whole_body->fingerprint);
    bl_put_word(writer, info->variables);
    bl_put_word(writer, info->dimension);
    bl_end_section(writer, section);

    section = bl_begin_section(writer, "density");
    write_density(writer, plan);
    bl_end_section(writer, section);

    section = bl_begin_section(writer, "plan");
    bl_put_word(writer, plan->domain == BILLIARD_BOUNDARY);
    bl_put_word(writer, plan->no_rounding);
    bl_put_word(writer, plan->thin);
    bl_put_word(writer, plan->burn_in);
    bl_put_word(writer, tuned->thin);
    bl_put_word(writer, tuned->mixes);
    bl_put_word(writer, tuned->independent);
    bl_end_section(writer, section);

    section = bl_begin_section(writer, "facets");
    bl_put_word(writer, plan->facet_count);
    bl_put_indices(writer, plan->facets, plan->facet_count);
    bl_put_word(writer, plan->only_facet != BILLIARD_NO_FACET);
    bl_end_section(writer, section);

    section = bl_begin_section(writer, tuned->transition->walk->name);
    tuned->transition->walk->save(tuned->transition, writer);
    bl_end_section(writer, section);

    section = bl_begin_section(writer, "starts");
    write_states(writer, &tuned->starts);
    bl_put_numbers(writer, tuned->centre, info->variables);
    bl_put_numbers(writer, tuned->weight, info->variables);
    bl_end_section(writer, section);
}

static billiard_status read_target(bl_reader *reader, const billiard_options *options,
                                   billiard_plan *plan, billiard_error *error)
{
    size_t outer = bl_enter_section(reader, "body");
    BL_TRY(bl_check_saved_body(reader, plan->whole_body, error));
    bl_leave_section(reader, outer);

    outer = bl_enter_section(reader, "density");
    BL_TRY(read_density(reader, options, plan, error));
    bl_leave_section(reader, outer);

    outer = bl_enter_section(reader, "plan");
    plan->domain = bl_get_flag(reader) ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR;
    plan->no_rounding = bl_get_flag(reader);
    plan->thin = bl_get_count(reader, 1, BILLIARD_MAX_THIN);
    plan->burn_in = bl_get_count(reader, 0, SIZE_MAX);
    plan->tuned.thin = bl_get_count(reader, 1, BILLIARD_MAX_THIN);
    plan->tuned.mixes = bl_get_flag(reader);
    plan->tuned.independent = bl_get_flag(reader);
    bl_leave_section(reader, outer);
    return bl_reader_status(reader, error);
}

static billiard_status read_facets(bl_reader *reader, billiard_plan *plan, billiard_error *error)
{
    size_t numbers = plan->whole_body->info.facet_numbers;
    size_t outer = bl_enter_section(reader, "facets");
    size_t count = bl_get_count(reader, 0, plan->domain == BILLIARD_BOUNDARY ? numbers : 0);
    size_t *facets = BL_NEW(&plan->pool, size_t, count);
    if (facets == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t i = 0; i < count; i++) {
        facets[i] = bl_get_count(reader, 1, numbers) - 1;
    }
    if (bl_get_flag(reader) && bl_reader_require(reader, count == 1)) {
        plan->only_facet = facets[0];
    }
    bl_leave_section(reader, outer);
    BL_TRY(bl_reader_status(reader, error));
    return bl_choose_facets(plan, facets, count, error);
}

static billiard_status read_walk(bl_reader *reader, const billiard_options *options,
                                 billiard_plan *plan, billiard_error *error)
{
    bl_request request = bl_plan_request(plan, options);
    const bl_walk *const *walk = bl_walks;
    while (*walk != NULL && !bl_next_section_is(reader, (*walk)->name)) {
        walk++;
    }
    if (*walk == NULL || (*walk)->load == NULL || !bl_walk_serves(*walk, request.domain)) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the saved data is damaged, or has a walk that needs a later libbilliard");
    }

    size_t outer = bl_enter_section(reader, (*walk)->name);
    BL_TRY((*walk)->load(*walk, &request, reader, &plan->tuned.transition, error));
    bl_leave_section(reader, outer);
    return bl_reader_status(reader, error);
}

static billiard_status read_plan(bl_reader *reader, const billiard_options *options,
                                 billiard_plan *plan, billiard_error *error)
{
    BL_TRY(read_target(reader, options, plan, error));
    BL_TRY(read_facets(reader, plan, error));
    BL_TRY(read_walk(reader, options, plan, error));
    bl_tuned *tuned = &plan->tuned;
    bl_pool *pool = &tuned->transition->pool;
    size_t state_size = tuned->transition->state_size;
    size_t outer = bl_enter_section(reader, "starts");
    size_t count = bl_get_count(reader, 1, BILLIARD_MAX_CHAINS);
    bl_get_count(reader, state_size, state_size);
    if (bl_reader_has(reader, count, state_size)) {
        tuned->starts =
            (bl_chains){count, state_size, bl_get_vector(reader, pool, count * state_size)};
    }
    tuned->centre = bl_get_vector(reader, pool, plan->body->info.variables);
    tuned->weight = bl_get_vector(reader, pool, plan->body->info.variables);
    bl_leave_section(reader, outer);
    return bl_reader_status(reader, error);
}

void bl_write_sampler(bl_writer *writer, const void *object)
{
    const billiard_sampler *sampler = object;
    size_t length = billiard_summary_length(sampler->plan->body->info.variables);
    bl_write_plan(writer, sampler->plan);

    size_t section = bl_begin_section(writer, "counts");
    bl_put_word(writer, sampler->options.seed);
    bl_put_word(writer, sampler->chains.count);
    bl_put_word(writer, sampler->options.first_chain);
    bl_put_word(writer, sampler->runner.thin);
    bl_put_word(writer, sampler->draws);
    bl_put_word(writer, sampler->rounds);
    bl_put_word(writer, sampler->runner.step);
    bl_put_word(writer, sampler->judged);
    bl_put_word(writer, sampler->verdict);
    bl_end_section(writer, section);

    section = bl_begin_section(writer, "chains");
    write_states(writer, &sampler->chains);
    bl_end_section(writer, section);

    section = bl_begin_section(writer, "summaries");
    bl_put_word(writer, length);
    bl_put_numbers(writer, sampler->summaries, sampler->chains.count * length);
    bl_end_section(writer, section);
}

static bl_saved_counts read_counts(bl_reader *reader, const billiard_plan *plan)
{
    bl_saved_counts counts;
    size_t outer = bl_enter_section(reader, "counts");
    counts.seed = bl_get_word(reader);
    counts.chains = bl_get_count(reader, 1, BILLIARD_MAX_CHAINS);
    counts.first_chain = bl_get_count(reader, 0, BILLIARD_MAX_CHAINS - counts.chains);
    counts.thin = bl_get_count(reader, 1, BILLIARD_MAX_THIN);
    counts.draws = bl_get_word(reader);
    counts.rounds = bl_get_word(reader);
    counts.step = bl_get_word(reader);
    counts.judged = bl_get_word(reader);
    counts.verdict = (billiard_verdict)bl_get_count(reader, 0, SIZE_MAX);
    bl_leave_section(reader, outer);
    bl_reader_has(reader, counts.chains, billiard_summary_length(plan->body->info.variables));
    return counts;
}

static void read_chains(bl_reader *reader, billiard_sampler *sampler)
{
    const bl_chains *chains = &sampler->chains;
    size_t length = billiard_summary_length(sampler->plan->body->info.variables);
    size_t outer = bl_enter_section(reader, "chains");
    bl_get_count(reader, chains->count, chains->count);
    bl_get_count(reader, chains->state_size, chains->state_size);
    bl_get_numbers(reader, chains->states, chains->count * chains->state_size);
    bl_leave_section(reader, outer);

    outer = bl_enter_section(reader, "summaries");
    bl_get_count(reader, length, length);
    bl_get_numbers(reader, sampler->summaries, chains->count * length);
    bl_leave_section(reader, outer);
}

const bl_format bl_format_2 = {read_plan, read_counts, read_chains};
