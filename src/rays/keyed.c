#include "rays/keyed.h"
#include "kernel/ray_kernels.h"
#include <limits.h>

static double next_uniform(void *state)
{
    bl_keyed_rng *keyed = state;
    if (keyed->left == 0) {
        bl_kernel_variant(0)->random(&keyed->stream, false, BL_PAD, 2, keyed->numbers, 2);
        keyed->left = 2 * BL_PAD;
    }
    return keyed->numbers[--keyed->left];
}

static const gsl_rng_type keyed_type = {
    .name = "keyed", .max = ULONG_MAX, .get_double = next_uniform};

/* The particle and the bounce fill Philox's counter, so their block names a stream of its own. */
void bl_keyed_rng_start(bl_keyed_rng *keyed, uint64_t seed, uint64_t particle, uint64_t bounce)
{
    double pair[2];
    bl_kernel_variant(0)->rays->keyed_pair(bl_ray_key(seed), particle, bounce, pair);
    keyed->rng = (gsl_rng){&keyed_type, keyed};
    keyed->stream =
        (bl_stream){.seed = (uint64_t)(pair[0] * 0x1p52), .step = (uint64_t)(pair[1] * 0x1p52)};
    keyed->left = 0;
}
