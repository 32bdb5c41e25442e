/* Rays in three dimensions, laid out so that a kernel can take one in each lane. */
#ifndef BL_KERNEL_PACKET_H
#define BL_KERNEL_PACKET_H

#include <stddef.h>
#include <stdint.h>

#define BL_PACKET 64 /* The most rays in a packet: few enough to stay in the first cache. */

/* In `distance`, hands a ray over to the oracles for single rays. They deal with whatever is rare:
 * an origin outside, a hit in an edge, a ray that never leaves. */
#define BL_UNDECIDED (-1.0)

/* Every ray up to `count` is finite, with coordinates below 1e100 and a direction whose largest
 * entry is between 1e-20 and 1e20 in size. No ray's results may depend on the other rays. */
typedef struct bl_packet {
    _Alignas(64) double x[3][BL_PACKET];
    double v[3][BL_PACKET];

    double distance[BL_PACKET];
    uint64_t facet[BL_PACKET];
    double point[3][BL_PACKET];  /* Where the ray hits; finite even if that is undecided. */
    double normal[3][BL_PACKET]; /* The unit inward normal there; likewise finite. */

    double exit_distance[BL_PACKET]; /* Only for rays from outside. */
    uint64_t exit_facet[BL_PACKET];

    size_t count; /* A multiple of BL_PAD. */
} bl_packet;

#endif
