#include "walk/tuning/pilots.h"

#include "walk/rounded/boundary_step.h"

#include <string.h>

billiard_status bl_pilots_init(bl_pilots *pilots, const billiard_body *body,
                               const billiard_options *options, billiard_error *error)
{
    *pilots = (bl_pilots){.body = body, .options = options, .step = bl_first_step(BL_PILOTING)};
    pilots->chains = bl_chains_new(&pilots->pool, BL_PILOTS, body->info.dimension);
    return pilots->pool.failed ? BL_NO_MEMORY(error) : bl_pilots_restart(pilots, body, error);
}

void bl_pilots_free(bl_pilots *pilots)
{
    bl_problem_free(pilots->problem);
    billiard_body_free((billiard_body *)pilots->prepared);
    bl_pool_free(&pilots->pool);
}

/* Completes `next`, if its rounded body was made, and puts it in the place of the present problem.
 */
static billiard_status enter(bl_pilots *pilots, bl_problem *next, billiard_status status,
                             billiard_error *error)
{
    if (status == BILLIARD_OK) {
        status = bl_problem_complete(next, pilots->body, pilots->options->density, error);
    }
    bl_problem_free(status == BILLIARD_OK ? pilots->problem : next);
    if (status == BILLIARD_OK) {
        pilots->problem = next;
    }
    return status;
}

static void go_to_origin(bl_chains *chains)
{
    memset(chains->points, 0, chains->count * chains->dimension * sizeof(double));
}

billiard_status bl_pilots_restart(bl_pilots *pilots, const billiard_body *prepared,
                                  billiard_error *error)
{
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
    double *work = BL_NEW(scratch, double, 2 * chains->dimension);
    if (work == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t c = 0; c < chains->count; c++) {
        double *point = chains->points + c * chains->dimension;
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

billiard_status bl_pilots_unround(bl_pilots *pilots, billiard_error *error)
{
    const bl_frame *from = &pilots->problem->rounded.frame;
    size_t dimension = pilots->chains.dimension;
    double *work = BL_NEW(&pilots->pool, double, from->axes.columns);
    bl_problem *next = work != NULL ? bl_problem_new() : NULL;
    if (next == NULL) {
        return BL_NO_MEMORY(error);
    }
    billiard_status status = bl_rounded_unrounded(&next->pool, pilots->body,
                                                  &pilots->problem->rounded, &next->rounded, error);
    for (size_t c = 0; status == BILLIARD_OK && c < BL_PILOTS; c++) {
        double *point = pilots->chains.points + c * dimension;
        double *normal = pilots->chains.normals + c * dimension;
        bl_combine(&from->axes, point, work);
        bl_project(&from->basis, work, point);
        bl_combine(&next->rounded.frame.inverse, point, point);
        bl_combine(&from->inverse, normal, work);
        bl_normalise(dimension, work);
        memcpy(normal, work, dimension * sizeof *work);
    }
    return enter(pilots, next, status, error);
}

static billiard_status land(bl_rounded_batch *batch, const bl_tuning *tuning, billiard_error *error)
{
    (void)tuning;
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
    static const bl_walk landing = {.domain = BILLIARD_BOUNDARY, .advance = land};
    bl_rounded_transition transition = bl_pilots_transition(pilots, &landing, true);
    return bl_pilots_try(pilots, &transition, 0, 1, error);
}

bl_rounded_transition bl_pilots_transition(bl_pilots *pilots, const bl_walk *walk, bool uniform)
{
    return (bl_rounded_transition){.tables = &pilots->problem->tables,
                                   .target = uniform ? &pilots->uniform : &pilots->problem->target,
                                   .walk = walk,
                                   .tuning = {.thin = 1, .kicks = 1}};
}

typedef struct recorder {
    bl_pilots *pilots;
    size_t done;
} recorder;

static billiard_status record(void *data, const bl_finished_round *finished, billiard_error *error)
{
    (void)error;
    const recorder *self = data;
    bl_pilots *pilots = self->pilots;
    size_t dimension = pilots->chains.dimension;
    for (size_t i = 0; i < finished->batch->all.count; i++) {
        const bl_position *at = &finished->batch->chains[i].at;
        size_t draw = (self->done + finished->round) * BL_PILOTS + finished->first + i;
        memcpy(pilots->record + draw * dimension, at->point, dimension * sizeof(double));
        pilots->energies[finished->first + i] += at->energy / (double)pilots->rounds;
    }
    return BILLIARD_OK;
}

static billiard_status run(bl_pilots *pilots, bl_runner *runner, size_t rounds, bool recording,
                           billiard_error *error)
{
    for (recorder self = {pilots, 0}; self.done < rounds;) {
        size_t now = bl_runner_rounds_per_report(runner, rounds - self.done);
        BL_TRY(bl_report(pilots->options, BILLIARD_WARMING_UP, 0, error));
        BL_TRY(bl_runner_run(runner, now, recording ? record : NULL, &self, error));
        for (size_t c = 0; recording && c < BL_PILOTS; c++) {
            bl_tally_add(&pilots->tally, &runner->tallies[c]);
        }
        self.done += now;
    }
    return BILLIARD_OK;
}

billiard_status bl_pilots_try(bl_pilots *pilots, const bl_rounded_transition *transition,
                              size_t skipped, size_t rounds, billiard_error *error)
{
    bl_problem *problem = pilots->problem;
    BL_TRY(bl_walk_equip(transition->walk, transition->target, &problem->pool, &problem->tables,
                         error));
    bl_pool_release(&pilots->pool, pilots->record);
    pilots->record = BL_NEW(&pilots->pool, double, rounds *BL_PILOTS * pilots->chains.dimension);
    pilots->rounds = rounds;
    pilots->tally = (bl_tally){0};
    memset(pilots->energies, 0, sizeof pilots->energies);
    bl_pool scratch = {0};
    bl_runner runner;
    bl_runner_init(&scratch, transition, &pilots->chains, pilots->options, &runner);
    runner.step = pilots->step;
    billiard_status status = scratch.failed || pilots->pool.failed
                                 ? BL_NO_MEMORY(error)
                                 : run(pilots, &runner, skipped, false, error);
    if (status == BILLIARD_OK) {
        status = run(pilots, &runner, rounds, true, error);
    }
    pilots->step = runner.step;
    bl_pool_free(&scratch);
    return status;
}
