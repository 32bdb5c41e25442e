/* Vectors of three coordinates, with one vector in each lane. */
#ifndef BL_KERNEL_TRIPLE_H
#define BL_KERNEL_TRIPLE_H

#include "kernel/packet.h"
#include "kernel/simd.h"

typedef struct triple {
    vec x, y, z;
} triple;

INLINE triple triple_splat(const double *a)
{
    return (triple){splat(a[0]), splat(a[1]), splat(a[2])};
}

/* Writes the first lane. */
INLINE void triple_extract(triple a, double *to)
{
    to[0] = a.x[0];
    to[1] = a.y[0];
    to[2] = a.z[0];
}

INLINE triple triple_load(double from[3][BL_PACKET], size_t ray)
{
    return (triple){load(from[0] + ray), load(from[1] + ray), load(from[2] + ray)};
}

INLINE void triple_store(double to[3][BL_PACKET], size_t ray, triple a)
{
    store(to[0] + ray, a.x);
    store(to[1] + ray, a.y);
    store(to[2] + ray, a.z);
}

INLINE vec triple_dot(triple a, triple b) { return madd(a.z, b.z, madd(a.y, b.y, a.x * b.x)); }
INLINE triple triple_plus(triple a, triple b) { return (triple){a.x + b.x, a.y + b.y, a.z + b.z}; }
INLINE triple triple_minus(triple a, triple b) { return (triple){a.x - b.x, a.y - b.y, a.z - b.z}; }
INLINE triple triple_scaled(vec t, triple a) { return (triple){t * a.x, t * a.y, t * a.z}; }

/* Zeros stay positive. */
INLINE triple triple_reversed(triple a) { return (triple){0 - a.x, 0 - a.y, 0 - a.z}; }

/* a + t b. */
INLINE triple triple_along(triple a, vec t, triple b)
{
    return (triple){madd(t, b.x, a.x), madd(t, b.y, a.y), madd(t, b.z, a.z)};
}

INLINE triple triple_choose(mask where, triple yes, triple no)
{
    return (triple){choose(where, yes.x, no.x), choose(where, yes.y, no.y),
                    choose(where, yes.z, no.z)};
}

INLINE triple triple_magnitudes(triple a)
{
    return (triple){magnitude(a.x), magnitude(a.y), magnitude(a.z)};
}

INLINE vec triple_largest(triple a)
{
    return most(most(magnitude(a.x), magnitude(a.y)), magnitude(a.z));
}

/* A row-major matrix of three by three times a, and its transpose times a. */
INLINE triple triple_mapped(const double *matrix, triple a)
{
    return (triple){triple_dot(triple_splat(matrix), a), triple_dot(triple_splat(matrix + 3), a),
                    triple_dot(triple_splat(matrix + 6), a)};
}

INLINE triple triple_mapped_back(const double *matrix, triple a)
{
    triple sum = triple_scaled(a.x, triple_splat(matrix));
    return triple_along(triple_along(sum, a.y, triple_splat(matrix + 3)), a.z,
                        triple_splat(matrix + 6));
}

#endif
