/* Carrying a tuned walk over to a changed body or density. It keeps its axes and its tuning, which
 * cannot change the law that it draws from. */
#include "linalg/stretch.h"
#include "walk/rounded/rounded_walk.h"

#include <math.h>

/* A density can be far narrower than its body. Past this factor it is fitted afresh, since the
 * body's own rounding may not resolve it. */
#define MOST_NARROWNESS 1e6

/* The old axes serve while they lose no more than this share of their volume on the new hull. */
#define MOST_TILT 0.1

/* A uniform target is centred where the new body is. Any other keeps the old origin. */
static billiard_status find_centre(bl_pool *scratch, const bl_request *request, const bl_frame *old,
                                   double **centre, bool *suits, billiard_error *error)
{
    const billiard_body *body = request->body;
    const bl_shape *curved = body->region.curved;
    *centre = BL_NEW(scratch, double, 3 * body->info.variables);
    void *room = BL_NEW(scratch, char, curved != NULL ? curved->scratch_bytes : 0);
    bl_matrix own_in_old = bl_frame_axes_in(scratch, &body->frame, old);
    double narrowness = scratch->failed ? 0 : bl_largest_stretch(scratch, &own_in_old);
    if (scratch->failed) {
        return BL_NO_MEMORY(error);
    }
    *suits = narrowness < MOST_NARROWNESS;
    if (*suits && request->density != NULL) {
        bl_frame_coordinates(&body->frame, old->origin, *centre, *centre + body->info.variables);
        *suits = bl_slabs_surround(&body->region.slabs, *centre);
    }
    if (*suits && curved != NULL) {
        BL_TRY(curved->oracles->contains(curved, *centre, suits, room, error));
    }
    return BILLIARD_OK;
}

static billiard_status pose(bl_pool *scratch, const bl_request *request, const bl_frame *old,
                            bl_problem *problem, bool *suits, billiard_error *error)
{
    const billiard_body *body = request->body;
    bl_rounded_body own = bl_own_rounding(body);
    double *centre;
    BL_TRY(find_centre(scratch, request, old, &centre, suits, error));
    bl_matrix axes = bl_frame_axes_in(scratch, old, &body->frame);
    if (scratch->failed || !*suits) {
        return scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
    }
    bl_frame before;
    BL_TRY(bl_frame_new(scratch, old->origin, &old->axes, &before, error));
    BL_TRY(bl_rounded_refined(&problem->pool, body, &own, centre, &axes, &problem->rounded, error));
    *suits = fabs(problem->rounded.frame.log_volume - before.log_volume) < MOST_TILT;
    if (request->density == NULL) {
        bl_restore_zeros(&own.region.slabs, &axes, &problem->rounded.region.slabs);
    }
    return bl_problem_complete(problem, body, request->density, error);
}

static billiard_status take_over(const bl_tuned *old, bl_problem *problem, bl_tuned *tuned,
                                 billiard_error *error)
{
    const bl_rounded_transition *from = (const bl_rounded_transition *)old->transition;
    const bl_frame *frame = &problem->rounded.frame;
    bl_rounded_transition transition = bl_rounded_transition_of(from->base.walk, problem);
    transition.tuning = from->tuning;
    BL_TRY(bl_rounded_build_tables(&transition, error));
    *tuned = (bl_tuned){.transition = (bl_transition *)bl_rounded_keep(&transition),
                        .thin = old->thin,
                        .work = old->work,
                        .mixes = old->mixes};
    if (tuned->transition == NULL) {
        return BL_NO_MEMORY(error);
    }
    bl_pool *pool = &tuned->transition->pool;
    tuned->centre = BL_COPY(pool, double, old->centre, frame->axes.columns);
    tuned->weight = bl_frame_weights(pool, frame);
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

billiard_status bl_rounded_adapt(const bl_tuned *old, const bl_request *request, bl_tuned *tuned,
                                 billiard_error *error)
{
    const bl_problem *last = ((const bl_rounded_transition *)old->transition)->problem;
    if (request->body->info.dimension != last->tables.dimension || last->tables.dimension == 0) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_round_for(request->body, request->options, error));
    bl_problem *problem = bl_problem_new();
    if (problem == NULL) {
        return BL_NO_MEMORY(error);
    }
    bl_pool scratch = {0};
    bool suits = false;
    billiard_error cause;
    billiard_status status = pose(&scratch, request, &last->rounded.frame, problem, &suits, &cause);
    if (status == BILLIARD_OK && suits) {
        status = take_over(old, problem, tuned, &cause);
    }
    bl_pool_free(&scratch);
    bl_problem_free(problem);
    /* Axes that have no room on the new hull are no failure: the walk just withdraws. */
    return status == BILLIARD_OK || status == BILLIARD_ERROR_NUMERICAL
               ? BILLIARD_OK
               : BL_FAIL(error, status, "%s", cause.message);
}
