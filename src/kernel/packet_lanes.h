/* Kernels for packets that are the same for every body: screening, placing and scattering. */
#ifndef BL_KERNEL_PACKET_LANES_H
#define BL_KERNEL_PACKET_LANES_H

#include "core/numbers.h"
#include "kernel/random.h"
#include "kernel/ray_kernels.h"
#include "kernel/triple.h"
#include <float.h>

#define SIGN_BIT (1ULL << 63)

/* Has the sign bit set where `a` is NaN or at least `limit` in size. Bit patterns order as the
 * magnitudes do, and comparing them raises nothing. */
INLINE bits at_least(vec a, double limit)
{
    return (bits)magnitude(a) + (SIGN_BIT - (bits)splat(limit));
}

INLINE bits any_at_least(triple a, double limit)
{
    return at_least(a.x, limit) | at_least(a.y, limit) | at_least(a.z, limit);
}

INLINE mask sign_set(bits a) { return less((vec)((a & SIGN_BIT) | ONE_BITS), splat(0)); }

static bool any_entry_reaches(size_t n, const double *x, double limit)
{
    bits carries = {0};
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        carries |= at_least(load(x + i), limit);
    }
    return mask_bits(sign_set(carries | at_least(load_part(x + i, n - i), limit))) != 0;
}

static uint64_t screen_packet(bl_packet *packet)
{
    uint64_t replaced = 0;
    for (size_t i = 0; i < packet->count; i += LANES) {
        triple x = triple_load(packet->x, i);
        triple v = triple_load(packet->v, i);
        mask odd =
            sign_set(any_at_least(x, BL_ORDINARY_POINT) | any_at_least(v, BL_LONGEST_DIRECTION) |
                     ~any_at_least(v, BL_SHORTEST_DIRECTION));
        if (mask_bits(odd) != 0) {
            triple ones = {splat(1), splat(1), splat(1)};
            triple_store(packet->x, i, triple_choose(odd, ones, x));
            triple_store(packet->v, i, triple_choose(odd, ones, v));
            replaced |= (uint64_t)mask_bits(odd) << i;
        }
    }
    return replaced;
}

static uint64_t undecided_rays(const bl_packet *packet, uint64_t *misses)
{
    uint64_t undecided = 0;
    uint64_t endless = 0;
    for (size_t i = 0; i < packet->count; i += LANES) {
        vec distance = load(packet->distance + i);
        undecided |= (uint64_t)mask_bits(less(distance, splat(0))) << i;
        endless |= (uint64_t)mask_bits(less(splat(DBL_MAX), distance)) << i;
    }
    *misses = endless;
    return undecided;
}

static void normalise_packet(bl_packet *packet)
{
    for (size_t i = 0; i < packet->count; i += LANES) {
        triple v = triple_load(packet->v, i);
        triple_store(packet->normal, i, triple_scaled(1 / root(triple_dot(v, v)), v));
    }
}

/* In a convex body, a face whose normal is along an axis lies on that variable's bound. */
INLINE vec settled(vec coordinate, vec normal, double lowest, double highest)
{
    if (lowest > -DBL_MAX) {
        coordinate = choose(less(splat(1 - DBL_EPSILON), normal), splat(lowest), coordinate);
    }
    if (highest < DBL_MAX) {
        coordinate = choose(less(normal, splat(DBL_EPSILON - 1)), splat(highest), coordinate);
    }
    return least(most(coordinate, splat(lowest)), splat(highest));
}

static void settle_packet(const double *lowest, const double *highest, bl_packet *packet)
{
    for (size_t i = 0; i < packet->count; i += LANES) {
        triple normal = triple_load(packet->normal, i);
        triple point = triple_load(packet->point, i);
        triple sizes =
            triple_plus(triple_magnitudes(point), triple_magnitudes(triple_load(packet->x, i)));
        point = triple_along(point, 2 * BL_ROUNDING * triple_dot(triple_magnitudes(normal), sizes),
                             normal);
        if (lowest != NULL) {
            point = (triple){settled(point.x, normal.x, lowest[0], highest[0]),
                             settled(point.y, normal.y, lowest[1], highest[1]),
                             settled(point.z, normal.z, lowest[2], highest[2])};
        }
        triple_store(packet->point, i, point);
    }
}

INLINE triple point_in_body(bl_rigid_motion motion, triple x)
{
    return triple_mapped_back(motion.rotation, triple_minus(x, triple_splat(motion.translation)));
}

INLINE triple point_in_world(bl_rigid_motion motion, triple y)
{
    return triple_plus(triple_mapped(motion.rotation, y), triple_splat(motion.translation));
}

static void packet_to_body(bl_rigid_motion motion, bl_packet *packet)
{
    for (size_t i = 0; i < packet->count; i += LANES) {
        triple_store(packet->x, i, point_in_body(motion, triple_load(packet->x, i)));
        triple_store(packet->v, i, triple_mapped_back(motion.rotation, triple_load(packet->v, i)));
    }
}

static void packet_to_world(bl_rigid_motion motion, bl_packet *packet)
{
    for (size_t i = 0; i < packet->count; i += LANES) {
        triple_store(packet->point, i, point_in_world(motion, triple_load(packet->point, i)));
        triple_store(packet->normal, i,
                     triple_mapped(motion.rotation, triple_load(packet->normal, i)));
    }
}

/* In three dimensions the cosine of the angle to the pole, or its square, is uniform. */
INLINE triple about_pole(bl_spatial_law law, vec first, vec second)
{
    vec signed_u = law.two_sided ? first + first - 1 : first;
    vec u = magnitude(signed_u);
    triple upright = {.z = signed_u};
    if (law.cosine) {
        upright.z = (vec)((bits)root(u) | ((bits)signed_u & SIGN_BIT));
    }
    vec x;
    vec y;
    polar(splat(1), second, &x, &y);
    /* A step of Newton's method gives the series' point on the circle its last two digits. */
    vec sine =
        root(1 - (law.cosine ? u : u * u)) * madd(madd(x, x, y * y), splat(-0.5), splat(1.5));
    upright.x = sine * x;
    upright.y = sine * y;
    return upright;
}

/* A reflection that takes the pole, or its opposite if that is further, to the unit normal. */
INLINE triple about_normal(triple upright, triple normal)
{
    bits side = (bits)normal.z & SIGN_BIT;
    vec lift = 1 + magnitude(normal.z);
    triple mirror = {normal.x, normal.y, (vec)((bits)lift | side)};
    upright.z = (vec)((bits)upright.z ^ side ^ SIGN_BIT);
    return triple_along(upright, triple_dot(upright, mirror) * (-1 / lift), mirror);
}

static void one_direction(bl_spatial_law law, const double *normal, double scale, double first,
                          double second, double *v)
{
    triple unit = triple_scaled(splat(scale), triple_splat(normal));
    triple_extract(about_normal(about_pole(law, splat(first), splat(second)), unit), v);
}

INLINE void keyed_uniforms(uint64_t key, bits particle, bits bounce, vec *first, vec *second)
{
    philox_block(key, particle, particle >> 32, bounce, bounce >> 32, first, second);
}

static void keyed_pair(uint64_t key, uint64_t particle, uint64_t bounce, double pair[2])
{
    vec first;
    vec second;
    keyed_uniforms(key, (bits){0} + particle, (bits){0} + bounce, &first, &second);
    pair[0] = first[0];
    pair[1] = second[0];
}

/* Short loops let the processor overlap more of their long chains of operations. */
static void scatter_packet(bl_spatial_law law, uint64_t key, const uint64_t *particle,
                           const uint64_t *bounce, bl_packet *packet)
{
    size_t count = packet->count;
    for (size_t i = 0; i < count; i += LANES) {
        vec first;
        vec second;
        keyed_uniforms(key, load_words(particle + i), load_words(bounce + i), &first, &second);
        store(packet->v[0] + i, first);
        store(packet->v[1] + i, second);
    }
    for (size_t i = 0; i < count; i += LANES) {
        triple_store(packet->v, i, about_pole(law, load(packet->v[0] + i), load(packet->v[1] + i)));
    }
    for (size_t i = 0; i < count; i += LANES) {
        triple_store(packet->v, i,
                     about_normal(triple_load(packet->v, i), triple_load(packet->normal, i)));
    }
}

#endif
