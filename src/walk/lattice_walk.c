/* The chain of the lattice walk, which steps in the user's own coordinates. */
#include "walk/lattice.h"
#include "walk/published_chain.h"
#include "walk/walk.h"

#include <math.h>
#include <string.h>

typedef struct lattice_chain {
    billiard_chain base;
    double *nearest; /* Room for the integer point that is nearest to a start. */
} lattice_chain;

static billiard_status reset(billiard_chain *chain, const double *start, billiard_error *error)
{
    const billiard_info *info = &chain->body->info;
    double *nearest = ((lattice_chain *)chain)->nearest;
    for (size_t j = 0; j < info->variables; j++) {
        nearest[j] = round(start != NULL ? start[j] : info->interior_point[j]);
        if (start != NULL && nearest[j] != start[j]) {
            return BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "start[%zu] is not an integer", j);
        }
    }
    BL_TRY(bl_check_inside(
        chain->body, nearest, chain->scratch,
        "the integer point nearest to the body's centre is outside: give a start", error));
    memcpy(chain->point, nearest, info->variables * sizeof(double));
    chain->point_is_current = true;
    return BILLIARD_OK;
}

static billiard_status step(billiard_chain *chain, const gsl_rng *rng, billiard_error *error)
{
    return bl_lattice_step(chain->body->shape, rng, chain->point, &chain->step_length,
                           chain->scratch, error);
}

static billiard_status new_chain(billiard_chain **chain, const billiard_body *body,
                                 billiard_error *error)
{
    static const bl_chain_ops ops = {.reset = reset, .step = step};
    if (body->info.dimension < body->info.variables) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "the lattice walk needs a body of full dimension");
    }
    BL_TRY(bl_published_chain_new(chain, sizeof(lattice_chain), &ops, body, error));
    ((lattice_chain *)*chain)->nearest = BL_NEW(&(*chain)->pool, double, body->info.variables);
    return (*chain)->pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

const bl_walk bl_lattice_walk = {
    .name = "lattice-walk", .number = BILLIARD_LATTICE_WALK, .new_chain = new_chain};
