#include "walk/lattice.h"

#include "core/error.h"
#include "walk/law.h"

#include <math.h>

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

billiard_status bl_lattice_step(const bl_shape *shape, const gsl_rng *rng, double *x,
                                double *length, void *scratch, billiard_error *error)
{
    size_t axis = bl_rng_below(rng, shape->size);
    double low;
    double high;
    BL_TRY(find_end(shape, x, axis, -1, &low, scratch, error));
    BL_TRY(find_end(shape, x, axis, 1, &high, scratch, error));
    double next = low + (double)bl_rng_below(rng, (uint64_t)(high - low) + 1);
    *length = fabs(next - x[axis]);
    x[axis] = next;
    return BILLIARD_OK;
}
