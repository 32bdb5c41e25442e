/* Reads format 1, which release 1.0 wrote. Its constants are literal, so that they never change
 * with the library's. */
#include "checkpoint/format.h"
#include "linalg/saved_matrix.h"
#include "walk/rounded/rounded_walk.h"

#define STARTS 16
#define MOST_STEPS 1000000000
#define MOST_CHAINS 1000000
#define FIRST_DRAWING_STEP ((uint64_t)2 << 56)

enum { STOCHASTIC = 1, SPECULAR = 2, COORDINATE = 3, HIT_AND_RUN = 4, BILLIARD = 5 };

/* It did not store the basis, which follows from the axes and the inverse. */
static void read_frame(bl_reader *reader, bl_pool *pool, const billiard_info *info, bl_frame *frame)
{
    frame->origin = bl_get_vector(reader, pool, info->variables);
    frame->axes = bl_get_matrix(reader, pool, info->dimension, info->variables);
    frame->inverse = bl_get_matrix(reader, pool, info->dimension, info->dimension);
    if (reader->status != BILLIARD_OK) {
        return;
    }
    if (info->dimension == info->variables) {
        frame->basis = bl_matrix_scalar(pool, info->dimension, 1);
    } else {
        bl_matrix turned = bl_matrix_transposed(pool, &frame->inverse);
        frame->basis = bl_matrix_product(pool, &turned, &frame->axes);
        bl_pool_release(pool, turned.values);
    }
    bl_reader_check_pool(reader, pool);
}

/* It did not store whether rounding was turned off, but then the frame only scales. */
static bool only_scales(const bl_matrix *inverse)
{
    bool alike = inverse->diagonal;
    for (size_t j = 1; alike && j < inverse->rows; j++) {
        alike = inverse->values[j] == inverse->values[0];
    }
    return alike;
}

/* Flags chose among the moves that are now walks of their own. */
static const char *name_of_walk(size_t number, bool hops, bool local_moves, bool in_field)
{
    switch (number) {
    case STOCHASTIC:
        return local_moves ? "stochastic-local-moves" : "stochastic-billiard";
    case SPECULAR:
        return hops          ? "face-hops"
               : local_moves ? "specular-local-moves"
               : in_field    ? "field-flights"
                             : "specular-billiard";
    case COORDINATE:
        return "coordinate-hit-and-run";
    case HIT_AND_RUN:
        return "hit-and-run";
    default:
        return "billiard-walk";
    }
}

static billiard_status read_transition(bl_reader *reader, billiard_plan *plan,
                                       billiard_error *error)
{
    const billiard_body *body = plan->body;
    size_t dimension = body->info.dimension;
    bl_problem *problem = bl_problem_new();
    if (problem == NULL) {
        return BL_NO_MEMORY(error);
    }
    bl_pool *pool = &problem->pool;
    read_frame(reader, pool, &body->info, &problem->rounded.frame);
    problem->rounded.region.slabs = bl_get_slabs(reader, pool, body);
    problem->target = bl_target_of_general(body, &problem->rounded.frame, plan->density);
    bl_get_factors(reader, pool, &problem->target);

    size_t number = bl_get_count(reader, STOCHASTIC, BILLIARD);
    bl_tuning tuning;
    plan->thin = bl_get_count(reader, 1, MOST_STEPS);
    tuning.time = bl_get_number(reader);
    tuning.limit = bl_get_count(reader, 0, SIZE_MAX);
    tuning.kicks = bl_get_count(reader, 1, MOST_STEPS);
    tuning.leg = bl_get_number(reader);
    bool hops = bl_get_flag(reader);
    bl_matrix *move_axes = NULL;
    if (bl_get_flag(reader)) {
        bl_matrix axes = bl_get_matrix(reader, pool, dimension, dimension);
        move_axes = BL_COPY(pool, bl_matrix, &axes, 1);
    }
    bl_reader_require(reader, !hops || move_axes == NULL);
    bl_reader_check_pool(reader, pool);

    const bl_walk *walk =
        bl_walk_named(name_of_walk(number, hops, move_axes != NULL, tuning.leg > 0));
    BL_TRY(bl_rounded_revive(walk, problem, tuning, reader, &plan->tuned.transition, error));
    ((bl_rounded_transition *)plan->tuned.transition)->own = move_axes;
    plan->domain =
        number == STOCHASTIC || number == SPECULAR ? BILLIARD_BOUNDARY : BILLIARD_INTERIOR;
    plan->no_rounding = only_scales(&problem->rounded.frame.inverse);
    return BILLIARD_OK;
}

/* It stored all the points, then all the normals, and then each facet's number plus one. */
static void read_states(bl_reader *reader, const billiard_body *body, const bl_chains *chains)
{
    size_t dimension = body->info.dimension;
    for (size_t part = 0; part < 2; part++) {
        for (size_t c = 0; c < chains->count; c++) {
            bl_get_numbers(reader, bl_state(chains, c) + part * dimension, dimension);
        }
    }
    for (size_t c = 0; c < chains->count; c++) {
        bl_state(chains, c)[2 * dimension] =
            (double)bl_get_count(reader, 0, body->info.facet_numbers + 1);
    }
}

/* Of the built-in factors it stored only a fingerprint, besides their form in the walk's frame. */
static billiard_status read_density(bl_reader *reader, const billiard_options *options,
                                    billiard_plan *plan, billiard_error *error)
{
    bl_density density = {.variables = plan->body->info.variables, .is_incomplete = true};
    BL_TRY(bl_check_saved_callback(reader, options, &density.callback, error));
    density.fingerprint = bl_get_word(reader);
    if (density.fingerprint != 0 || bl_density_has_callback(&density)) {
        plan->density = BL_COPY(&plan->pool, bl_density, &density, 1);
    }
    return plan->pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static billiard_status read_plan(bl_reader *reader, const billiard_options *options,
                                 billiard_plan *plan, billiard_error *error)
{
    bl_tuned *tuned = &plan->tuned;
    plan->body = bl_body_retain(plan->whole_body);
    BL_TRY(bl_check_saved_body(reader, plan->body, error));
    BL_TRY(read_density(reader, options, plan, error));
    BL_TRY(read_transition(reader, plan, error));
    bl_pool *pool = &tuned->transition->pool;
    tuned->thin = bl_get_count(reader, 1, MOST_STEPS);
    plan->burn_in = bl_get_count(reader, 1, SIZE_MAX);
    tuned->mixes = bl_get_flag(reader);
    tuned->starts = bl_chains_new(pool, STARTS, tuned->transition->state_size);
    if (bl_reader_check_pool(reader, pool)) {
        read_states(reader, plan->body, &tuned->starts);
    }
    tuned->centre = bl_get_vector(reader, pool, plan->body->info.variables);
    tuned->weight = bl_get_vector(reader, pool, plan->body->info.variables);
    return bl_reader_status(reader, error);
}

/* A count, a spare word, and 33 pairs of rows, each padded to an even length. */
static size_t summary_length(size_t variables) { return 2 + 66 * (variables + variables % 2); }

static bl_saved_counts read_counts(bl_reader *reader, const billiard_plan *plan)
{
    static const billiard_verdict verdicts[] = {BILLIARD_NOT_ASSESSED, BILLIARD_MIXED,
                                                BILLIARD_NOT_MIXED};
    size_t length = summary_length(plan->body->info.variables);
    bl_saved_counts counts = {.thin = plan->thin};
    counts.seed = bl_get_word(reader);
    counts.chains = bl_get_count(reader, 1, MOST_CHAINS);
    counts.first_chain = bl_get_count(reader, 0, MOST_CHAINS - counts.chains);
    counts.draws = bl_get_word(reader);
    counts.judged = bl_get_word(reader);
    counts.verdict = verdicts[bl_get_count(reader, 0, 2)];
    if (bl_reader_has(reader, counts.chains, length)) {
        counts.rounds = counts.draws / counts.chains + (counts.draws % counts.chains > 0);
        counts.step = FIRST_DRAWING_STEP + counts.rounds * counts.thin;
    }
    return counts;
}

/* Today's summaries have the same layout. */
static void read_chains(bl_reader *reader, billiard_sampler *sampler)
{
    const billiard_body *body = sampler->plan->body;
    read_states(reader, body, &sampler->chains);
    bl_get_numbers(reader, sampler->summaries,
                   sampler->chains.count * summary_length(body->info.variables));
}

const bl_format bl_format_1 = {read_plan, read_counts, read_chains};
