#include "walk/tuning/pilots.h"

#include "density/proper.h"

#include <string.h>

billiard_status bl_pilots_new(bl_pilots **pilots, bl_warmup *warmup, billiard_error *error)
{
    const billiard_body *body = warmup->request.body;
    bl_pool pool = {0};
    bl_pilots *made = *pilots = BL_NEW(&pool, bl_pilots, 1);
    if (made == NULL) {
        return BL_NO_MEMORY(error);
    }
    *made = (bl_pilots){.pool = pool,
                        .warmup = warmup,
                        .body = body,
                        .options = warmup->request.options,
                        .dimension = body->info.dimension};
    bool proper;
    BL_TRY(bl_factors_are_proper(body, warmup->request.density, &proper, error));
    made->is_open = !proper;
    made->chains = bl_chains_new(&made->pool, BL_PILOTS, bl_rounded_state_size(made->dimension));
    return made->pool.failed ? BL_NO_MEMORY(error) : bl_pilots_restart(made, body, error);
}

void bl_pilots_free(bl_pilots *pilots)
{
    if (pilots != NULL) {
        bl_problem_free(pilots->problem);
        billiard_body_free((billiard_body *)pilots->prepared);
        bl_pool_free(&pilots->pool);
    }
}

/* Completes `next`, if its rounded body was made, and puts it in the place of the present problem.
 */
static billiard_status enter(bl_pilots *pilots, bl_problem *next, billiard_status status,
                             billiard_error *error)
{
    if (status == BILLIARD_OK) {
        status = bl_problem_complete(next, pilots->body, pilots->warmup->request.density, error);
    }
    bl_problem_free(status == BILLIARD_OK ? pilots->problem : next);
    if (status == BILLIARD_OK) {
        pilots->problem = next;
    }
    return status;
}

static void go_to_origin(bl_chains *chains)
{
    memset(chains->states, 0, chains->count * chains->state_size * sizeof(double));
}

billiard_status bl_pilots_restart(bl_pilots *pilots, const billiard_body *prepared,
                                  billiard_error *error)
{
    BL_TRY(bl_round_for(prepared, pilots->options, error));
    bl_problem *next = bl_problem_new();
    if (next == NULL) {
        return BL_NO_MEMORY(error);
    }
    next->rounded = bl_own_rounding(prepared);
    go_to_origin(&pilots->chains);
    BL_TRY(enter(pilots, next, BILLIARD_OK, error));
    const billiard_body *last = pilots->prepared;
    pilots->prepared = bl_body_retain(prepared);
    billiard_body_free((billiard_body *)last);
    return BILLIARD_OK;
}

static billiard_status follow(bl_pool *scratch, bl_chains *chains, const double *centre,
                              const bl_matrix *axes, billiard_error *error)
{
    bl_frame map;
    BL_TRY(bl_frame_new(scratch, centre, axes, &map, error));
    double *work = BL_NEW(scratch, double, 2 * axes->rows);
    if (work == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t c = 0; c < chains->count; c++) {
        double *point = bl_state(chains, c);
        bl_frame_coordinates(&map, point, point, work);
    }
    return BILLIARD_OK;
}

billiard_status bl_pilots_refine(bl_pilots *pilots, const double *centre, const bl_matrix *axes,
                                 bool restart, billiard_error *error)
{
    if (restart) {
        go_to_origin(&pilots->chains);
    } else {
        bl_pool scratch = {0};
        billiard_status status = follow(&scratch, &pilots->chains, centre, axes, error);
        bl_pool_free(&scratch);
        BL_TRY(status);
    }
    bl_problem *next = bl_problem_new();
    if (next == NULL) {
        return BL_NO_MEMORY(error);
    }
    return enter(pilots, next,
                 bl_rounded_refined(&next->pool, pilots->body, &pilots->problem->rounded, centre,
                                    axes, &next->rounded, error),
                 error);
}

billiard_status bl_pilots_turn(bl_pilots *pilots, const bl_matrix *axes, billiard_error *error)
{
    const bl_rounded_body *from = &pilots->problem->rounded;
    const double *origin = BL_NEW(&pilots->pool, double, pilots->dimension);
    bl_problem *next = origin != NULL ? bl_problem_new() : NULL;
    if (next == NULL) {
        return BL_NO_MEMORY(error);
    }
    go_to_origin(&pilots->chains);
    billiard_status status =
        bl_rounded_refined(&next->pool, pilots->body, from, origin, axes, &next->rounded, error);
    if (status == BILLIARD_OK) {
        bl_restore_zeros(&from->region.slabs, axes, &next->rounded.region.slabs);
    }
    return enter(pilots, next, status, error);
}

billiard_status bl_pilots_unround(bl_pilots *pilots, billiard_error *error)
{
    const bl_frame *from = &pilots->problem->rounded.frame;
    size_t dimension = pilots->dimension;
    double *work = BL_NEW(&pilots->pool, double, from->axes.columns);
    bl_problem *next = work != NULL ? bl_problem_new() : NULL;
    if (next == NULL) {
        return BL_NO_MEMORY(error);
    }
    billiard_status status = bl_rounded_unrounded(&next->pool, pilots->body,
                                                  &pilots->problem->rounded, &next->rounded, error);
    for (size_t c = 0; status == BILLIARD_OK && c < BL_PILOTS; c++) {
        double *point = bl_state(&pilots->chains, c);
        double *normal = point + dimension;
        bl_combine(&from->axes, point, work);
        bl_project(&from->basis, work, point);
        bl_combine(&next->rounded.frame.inverse, point, point);
        bl_combine(&from->inverse, normal, work);
        bl_normalise(dimension, work);
        memcpy(normal, work, dimension * sizeof *work);
    }
    return enter(pilots, next, status, error);
}

static billiard_status land(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    (void)steps;
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    for (size_t i = 0; i < batch->all.count; i++) {
        bl_chain_state *chain = &batch->chains[i];
        double time;
        memcpy(chain->velocity, chain->at.point, batch->tables->dimension * sizeof(double));
        chain->velocity[0] += chain->velocity[0] == 0;
        bl_active_aim(batch, &(bl_active_chains){1, {chain}});
        bl_batch_next_step(batch);
        BL_TRY(bl_chain_land_from_origin(batch, chain, &time, error));
    }
    return BILLIARD_OK;
}

billiard_status bl_pilots_land(bl_pilots *pilots, billiard_error *error)
{
    static const bl_walk landing = {
        .on_boundary = true, .batch = &bl_rounded_batch_ops, .advance = land};
    bl_rounded_transition transition = bl_pilots_transition(pilots, &landing, true);
    return bl_pilots_try(pilots, &transition, 0, 1, error);
}

bl_rounded_transition bl_pilots_transition(bl_pilots *pilots, const bl_walk *walk, bool uniform)
{
    bl_rounded_transition transition = bl_rounded_transition_of(walk, pilots->problem);
    transition.target = uniform ? &pilots->problem->uniform : transition.target;
    return transition;
}

static billiard_status record(void *data, const bl_finished_round *finished, billiard_error *error)
{
    (void)error;
    bl_pilots *pilots = data;
    const bl_rounded_batch *batch = finished->batch;
    for (size_t i = 0; i < finished->count; i++) {
        const bl_position *at = &batch->chains[i].at;
        size_t draw = finished->round * BL_PILOTS + finished->first + i;
        memcpy(pilots->record + draw * pilots->dimension, at->point,
               pilots->dimension * sizeof(double));
        pilots->energies[finished->first + i] += at->energy / (double)pilots->rounds;
    }
    return BILLIARD_OK;
}

static billiard_status run(bl_pool *scratch, bl_pilots *pilots,
                           const bl_rounded_transition *transition, size_t skipped,
                           billiard_error *error)
{
    const billiard_options *options = pilots->options;
    bl_runner runner =
        bl_runner_new(scratch, &transition->base, transition->thin, &pilots->chains, options);
    if (scratch->failed || pilots->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    runner.step = pilots->warmup->step;
    BL_TRY(bl_runner_warm_up(&runner, options, skipped, NULL, NULL, NULL, error));
    BL_TRY(
        bl_runner_warm_up(&runner, options, pilots->rounds, record, pilots, &pilots->tally, error));
    pilots->warmup->step = runner.step;
    return BILLIARD_OK;
}

billiard_status bl_pilots_try(bl_pilots *pilots, bl_rounded_transition *transition, size_t skipped,
                              size_t rounds, billiard_error *error)
{
    BL_TRY(bl_rounded_build_tables(transition, error));
    bl_pool_release(&pilots->pool, pilots->record);
    pilots->record = BL_NEW(&pilots->pool, double, rounds *BL_PILOTS * pilots->dimension);
    pilots->rounds = rounds;
    pilots->tally = (bl_tally){0};
    memset(pilots->energies, 0, sizeof pilots->energies);
    bl_pool scratch = {0};
    billiard_status status = run(&scratch, pilots, transition, skipped, error);
    bl_pool_free(&scratch);
    return status;
}
