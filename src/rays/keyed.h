/* Random numbers that depend only on a seed, a particle's number and its count of bounces. */
#ifndef BL_RAYS_KEYED_H
#define BL_RAYS_KEYED_H

#include "kernel/kernels.h"
#include <gsl/gsl_rng.h>

/* Philox's key. It is not the seed itself, so a sampler with that seed draws other numbers. */
static inline uint64_t bl_ray_key(uint64_t seed) { return seed ^ UINT64_C(0x7261797321a5c3e9); }

/* A generator for one bounce, for directions that take more than two numbers. */
typedef struct bl_keyed_rng {
    gsl_rng rng; /* Points into this struct, which therefore must not move. */
    bl_stream stream;
    size_t left;
    double numbers[2 * BL_PAD];
} bl_keyed_rng;

void bl_keyed_rng_start(bl_keyed_rng *keyed, uint64_t seed, uint64_t particle, uint64_t bounce);

#endif
