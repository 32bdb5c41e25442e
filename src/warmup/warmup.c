#include "warmup/warmup.h"

#include "walk/modes/modes.h"

#include <math.h>

bool bl_is_candidate(const bl_walk *walk, const bl_request *request)
{
    billiard_walk wanted = request->options->walk;
    return walk->tune != NULL && bl_walk_serves(walk, request->domain) &&
           (wanted == BILLIARD_DEFAULT_WALK ? !walk->only_on_request : wanted == walk->number) &&
           (walk->applies == NULL || walk->applies(request));
}

/* If no walk mixes, the first that did not withdraw is kept, and its draws are refused later. */
static bool is_better(const bl_tuned *tuned, const bl_tuned *best)
{
    if (tuned->transition == NULL || best->transition == NULL) {
        return tuned->transition != NULL;
    }
    return tuned->mixes && (!best->mixes || tuned->work_per_ess < best->work_per_ess);
}

static billiard_status try_walk(const bl_walk *walk, bl_warmup *warmup, bl_tuned *best,
                                billiard_error *error)
{
    bl_tuned tuned = {0};
    billiard_error cause;
    billiard_status status =
        walk->tune(warmup, best->mixes ? best->work_per_ess : INFINITY, &tuned, &cause);
    bool wins = status == BILLIARD_OK && is_better(&tuned, best);
    bl_transition_free(wins ? best->transition : tuned.transition);
    if (wins) {
        *best = tuned;
    }
    /* A body that is too large for one walk is no failure once another has taken it. */
    if (status == BILLIARD_OK || (status == BILLIARD_ERROR_LIMIT && best->transition != NULL)) {
        return BILLIARD_OK;
    }
    return BL_FAIL(error, status, "%s", cause.message);
}

billiard_status bl_warm_up(const bl_request *request, bl_tuned *best, billiard_error *error)
{
    bl_warmup warmup = {.request = *request, .step = bl_first_step(BL_PILOTING)};
    billiard_status status = BILLIARD_OK;
    for (size_t i = 0; bl_walks[i] != NULL && status == BILLIARD_OK && !best->decisive; i++) {
        if (bl_is_candidate(bl_walks[i], request)) {
            status = try_walk(bl_walks[i], &warmup, best, error);
        }
    }
    bl_pilots_free(warmup.pilots);
    bl_modes_free(warmup.modes);
    if (status == BILLIARD_OK && best->transition == NULL) {
        const char *name = billiard_walk_name(request->options->walk);
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED, "%s%s draw from this body and density",
                       name != NULL ? name : "no walk can", name != NULL ? " cannot" : "");
    }
    return status;
}
