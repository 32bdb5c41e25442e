/* Warm-up inside, and the choice between its walks. */
#include "warmup/plan.h"
#include "warmup/sweep_axes.h"

#include <math.h>

static billiard_status tune_walk(bl_pilots *pilots, const bl_walk *walk,
                                 const bl_flight_scales *scales, double rival,
                                 bl_rounded_tuned *tuned, billiard_error *error)
{
    bl_rounded_transition guess = bl_guess_transition(pilots, walk, false, scales);
    return bl_tune(pilots, &guess, rival, tuned, error);
}

/* Takes the best of the walks in the rounded rounded body, or else in that with no rounding. */
static billiard_status tune_in_own_chart(bl_pilots *pilots, const bl_walk *walk, double rival,
                                         bl_rounded_tuned *tuned, billiard_error *error)
{
    bool uniform = bl_target_is_uniform(&pilots->problem->target);
    bl_flight_scales scales = {0};
    BL_TRY(uniform ? bl_disperse_uniformly(pilots, &scales, error)
                   : bl_disperse_by_density(pilots, true, &scales, error));
    BL_TRY(bl_drop_rounding(pilots, &scales, error));
    if (walk != NULL || pilots->problem->target.log_density != NULL) {
        /* With no gradient to steer by, a flight is only a random-walk proposal. */
        return tune_walk(pilots, walk != NULL ? walk : &bl_coordinate_hit_and_run, &scales, rival,
                         tuned, error);
    }
    bl_rounded_tuned sweeps;
    BL_TRY(tune_walk(pilots, &bl_billiard_walk, &scales, rival, tuned, error));
    rival = tuned->mixes ? fmin(rival, tuned->work_per_ess) : rival;
    BL_TRY(tune_walk(pilots, &bl_coordinate_hit_and_run, &scales, rival, &sweeps, error));
    if (sweeps.mixes && sweeps.work_per_ess < rival) {
        *tuned = sweeps;
    }
    return BILLIARD_OK;
}

/* Where sparse sweeps beat the mere launch of a flight, none need be tried, nor a Gram matrix
 * built. */
static billiard_status compete(bl_pilots *pilots, const bl_walk *walk, bl_candidate *sparse,
                               bl_rounded_tuned *tuned, billiard_error *error)
{
    const bl_walk_tables *tables = &pilots->problem->tables;
    double launch = 3 * bl_product_work(&tables->walls.normals) +
                    (double)tables->dimension * bl_search_work(tables) / 2;
    if (bl_target_is_uniform(&pilots->problem->target) && tables->curved == NULL &&
        pilots->body->rounded && !pilots->options->no_rounding && (walk == NULL || walk->sweeps)) {
        BL_TRY(bl_try_sparse_sweeps(pilots, 8 * launch + bl_output_work(pilots), sparse, error));
    }
    double rival = sparse->tuned.mixes ? sparse->tuned.work_per_ess : INFINITY;
    tuned->mixes = false;
    if (rival > launch + bl_output_work(pilots)) {
        BL_TRY(tune_in_own_chart(pilots, walk, rival, tuned, error));
    }
    if (sparse->tuned.mixes && !(tuned->mixes && tuned->work_per_ess < rival)) {
        bl_pilots loser = *pilots;
        *pilots = sparse->pilots;
        *tuned = sparse->tuned;
        sparse->pilots = loser;
    }
    return BILLIARD_OK;
}

static billiard_status warm_up_inside(bl_pilots *pilots, const bl_walk *walk,
                                      bl_rounded_tuned *tuned, billiard_error *error)
{
    bl_candidate sparse = {0};
    billiard_status status = compete(pilots, walk, &sparse, tuned, error);
    bl_pilots_free(&sparse.pilots);
    return status;
}

billiard_status bl_warm_up(bl_pilots *pilots, billiard_domain domain, bl_rounded_tuned *tuned,
                           billiard_error *error)
{
    const bl_walk *walk = bl_walk_numbered(pilots->options->walk);
    if (pilots->chains.dimension == 0) {
        *tuned = (bl_rounded_tuned){.transition = bl_pilots_transition(
                                        pilots, walk != NULL ? walk : &bl_billiard_walk, false),
                                    .mixes = true};
        return bl_pilots_try(pilots, &tuned->transition, 0, 1, error);
    }
    return domain == BILLIARD_BOUNDARY ? bl_warm_up_on_boundary(pilots, walk, tuned, error)
                                       : warm_up_inside(pilots, walk, tuned, error);
}
