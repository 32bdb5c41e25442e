/* Copying between a caller's particles, whose coordinates are adjacent, and a packet. */
#ifndef BL_KERNEL_PACKET_COPIES_H
#define BL_KERNEL_PACKET_COPIES_H

#include "kernel/matrix.h"
#include "kernel/triple.h"
#include <string.h>

/* Three vectors in a row hold LANES points. The lists say where lane i of coordinate j is among the
 * 3 LANES numbers, and the reverse. Each result takes one shuffle of the first two vectors, and
 * another that brings in the third. */
#if LANES == 8
#define EACH_LANE(f, ...)                                                                          \
    f(0, __VA_ARGS__), f(1, __VA_ARGS__), f(2, __VA_ARGS__), f(3, __VA_ARGS__), f(4, __VA_ARGS__), \
        f(5, __VA_ARGS__), f(6, __VA_ARGS__), f(7, __VA_ARGS__)
#elif LANES == 4
#define EACH_LANE(f, ...) f(0, __VA_ARGS__), f(1, __VA_ARGS__), f(2, __VA_ARGS__), f(3, __VA_ARGS__)
#else
#define EACH_LANE(f, ...) f(0, __VA_ARGS__), f(1, __VA_ARGS__)
#endif
#define AMONG_POINTS(i, j) (3 * (i) + (j))
#define AMONG_COORDINATES(i, k) (((k)*LANES + (i)) % 3 * LANES + ((k)*LANES + (i)) / 3)
#define OF_FIRST_TWO(i, place, j) (place(i, j) < 2 * LANES ? place(i, j) : 0)
#define WITH_THIRD(i, place, j) (place(i, j) < 2 * LANES ? (i) : place(i, j) - LANES)
#define PICK(t, place, j)                                                                          \
    __builtin_shufflevector(                                                                       \
        __builtin_shufflevector((t).x, (t).y, EACH_LANE(OF_FIRST_TWO, place, j)), (t).z,           \
        EACH_LANE(WITH_THIRD, place, j))
#define REARRANGED(t, place) ((triple){PICK(t, place, 0), PICK(t, place, 1), PICK(t, place, 2)})

#define POINT_BYTES (3 * sizeof(double))
#define EVERY_LANE ((1U << LANES) - 1)

static void gather_triples(const char *from, size_t stride, size_t count, double to[3][BL_PACKET])
{
    size_t i = 0;
    for (; stride == POINT_BYTES && i + LANES <= count; i += LANES) {
        const double *points = (const double *)(const void *)from + 3 * i;
        triple row = {load(points), load(points + LANES), load(points + 2 * LANES)};
        triple_store(to, i, REARRANGED(row, AMONG_POINTS));
    }
    for (; i < bl_padded(count); i++) {
        const double *point = (const void *)(from + (i < count ? i : 0) * stride);
        to[0][i] = point[0];
        to[1][i] = point[1];
        to[2][i] = point[2];
    }
}

static void spread_triples(double from[3][BL_PACKET], uint64_t rays, char *to, size_t stride)
{
    for (size_t i = 0; stride == POINT_BYTES && i < BL_PACKET; i += LANES) {
        if ((rays >> i & EVERY_LANE) == EVERY_LANE) {
            double *points = (double *)(void *)to + 3 * i;
            triple coordinates = triple_load(from, i);
            triple row = REARRANGED(coordinates, AMONG_COORDINATES);
            store(points, row.x);
            store(points + LANES, row.y);
            store(points + 2 * LANES, row.z);
            rays &= ~((uint64_t)EVERY_LANE << i);
        }
    }
    for (; rays != 0; rays &= rays - 1) {
        size_t i = (size_t)__builtin_ctzll(rays);
        double *point = (void *)(to + i * stride);
        point[0] = from[0][i];
        point[1] = from[1][i];
        point[2] = from[2][i];
    }
}

static void gather_words(char *from, size_t stride, size_t count, uint64_t raised, uint64_t *to)
{
    size_t i = 0;
    for (; stride == sizeof *to && i + LANES <= count; i += LANES) {
        uint64_t *words = (uint64_t *)(void *)from + i;
        store_words(to + i, load_words(words));
        if (raised != 0) {
            store_words(words,
                        load_words(words) + (((bits){0} + (raised >> i)) >> lane_numbers() & 1));
        }
    }
    for (; i < count; i++) {
        uint64_t *word = (void *)(from + i * stride);
        to[i] = *word;
        if ((raised >> i & 1) != 0) {
            ++*word;
        }
    }
    for (; i < bl_padded(count); i++) {
        to[i] = 0;
    }
}

#endif
