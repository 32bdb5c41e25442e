/* Coordinate hit-and-run on the integer points of a body, in the user's own coordinates. It asks
 * only for membership, so a point on a face counts as inside from whichever side it is reached. */
#include "walk/law.h"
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

/* The furthest integer inside, towards `sign` along an axis, by doubling and then halving. */
static billiard_status find_end(const bl_shape *shape, double *x, size_t axis, double sign,
                                double *end, void *scratch, billiard_error *error)
{
    double start = x[axis];
    billiard_status status = BILLIARD_OK;
    bool growing = true;
    *end = start;
    for (uint64_t leap = 1; leap > 0 && status == BILLIARD_OK;) {
        bool inside = false;
        x[axis] = *end + sign * (double)leap;
        status = fabs(x[axis]) < 0x1p52
                     ? shape->oracles->contains(shape, x, &inside, scratch, error)
                     : BL_FAIL(error, BILLIARD_ERROR_LIMIT, "the lattice reaches past 2^52");
        *end = inside ? x[axis] : *end;
        growing = growing && inside;
        leap = growing ? 2 * leap : leap / 2;
    }
    x[axis] = start;
    return status;
}

/* Moves to a uniform integer point of the chord along a random axis. */
static billiard_status step(billiard_chain *chain, const gsl_rng *rng, billiard_error *error)
{
    const bl_shape *shape = chain->body->shape;
    double *x = chain->point;
    size_t axis = (size_t)bl_rng_below(rng, shape->size);
    double low;
    double high;
    BL_TRY(find_end(shape, x, axis, -1, &low, chain->scratch, error));
    BL_TRY(find_end(shape, x, axis, 1, &high, chain->scratch, error));
    double next = low + (double)bl_rng_below(rng, (uint64_t)(high - low) + 1);
    chain->step_length = fabs(next - x[axis]);
    x[axis] = next;
    return BILLIARD_OK;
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
