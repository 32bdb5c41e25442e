/* The specular billiard: a launch by the cosine law, then mirror reflections, which keep that law
 * and the uniform one invariant.  */
#include "walk/specular.h"

#include "walk/rounded/boundary_step.h"
#include "walk/tuning/shared_pilots.h"

#include <math.h>

static billiard_status travel(bl_rounded_batch *batch, const bl_active_chains *active,
                              const bl_tuning *tuning, billiard_error *error)
{
    bl_active_launch(batch, active);

    for (size_t i = 0; i < active->count; i++) {
        active->chains[i]->flight.left = INFINITY;
    }
    return bl_active_fly(batch, active, false, tuning->limit, error);
}

billiard_status bl_specular_move(bl_rounded_batch *batch, billiard_error *error)
{
    return bl_boundary_move(batch, batch->tuning, BL_SPECULAR_JITTER, travel, error);
}

static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_rounded_batch *batch = bl_batch_begin(data, stream);
    for (size_t done = 0; done < steps; done++) {
        bl_batch_next_step(batch);
        BL_TRY(bl_specular_move(batch, error));
    }
    return BILLIARD_OK;
}

static bool applies(const bl_request *request) { return request->density == NULL; }

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    bl_pilots *pilots;
    BL_TRY(bl_pilots_on_boundary(warmup, rival, &pilots, error));
    if (pilots == NULL) {
        return BILLIARD_OK;
    }
    return bl_tune(pilots, bl_guess_flights(pilots, &bl_specular_billiard, false, &pilots->scales),
                   bl_rules_for_long_steps(pilots->dimension, true), rival, tuned, error);
}

const bl_walk bl_specular_billiard = {.name = "specular-billiard",
                                      .number = BILLIARD_SPECULAR_BILLIARD,
                                      .on_boundary = true,
                                      .applies = applies,
                                      .tune = tune,
                                      .adapt = bl_rounded_adapt,
                                      .build_tables = bl_build_gram,
                                      .advance = advance,
                                      BL_ROUNDED_WALK};
