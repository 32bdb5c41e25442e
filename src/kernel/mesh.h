/* The descent of kernel/triangles.h for a packet of rays. All rays take one step, and then those
 * that have not arrived are packed into vectors again, so that no lane waits for another. */
#ifndef BL_KERNEL_MESH_H
#define BL_KERNEL_MESH_H

#include "kernel/packet.h"
#include "kernel/simd.h"
#include "kernel/triangles.h"

/* A descent that takes longer may be going round in circles, and is left undecided. */
#define MOST_DESCENT_STEPS 96

/* A hit whose least barycentric weight is below this may belong to the next triangle. */
#define EDGE_MARGIN 1e-9

/* Three numbers and a word from each lane's own place in memory. */
typedef struct lane_rows {
    vec x[3];
    bits word;
} lane_rows;

typedef double quad __attribute__((vector_size(32), aligned(8), may_alias));

INLINE lane_rows load_rows(const bl_triangle_row *const rows[LANES], size_t offset)
{
    quad q[LANES];
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) {
        q[lane] = *(const quad *)(rows[lane] + offset);
    }
#if LANES == 2
    return (lane_rows){{{q[0][0], q[1][0]}, {q[0][1], q[1][1]}, {q[0][2], q[1][2]}},
                       (bits)(vec){q[0][3], q[1][3]}};
#else
#if LANES == 8
#define JOIN(a, b) __builtin_shufflevector(q[a], q[b], 0, 1, 2, 3, 4, 5, 6, 7)
    vec r[4] = {JOIN(0, 2), JOIN(1, 3), JOIN(4, 6), JOIN(5, 7)};
#define EVEN(a, b) __builtin_shufflevector(a, b, 0, 8, 2, 10, 4, 12, 6, 14)
#define ODD(a, b) __builtin_shufflevector(a, b, 1, 9, 3, 11, 5, 13, 7, 15)
#define EVEN_PAIRS(a, b) __builtin_shufflevector(a, b, 0, 1, 4, 5, 8, 9, 12, 13)
#define ODD_PAIRS(a, b) __builtin_shufflevector(a, b, 2, 3, 6, 7, 10, 11, 14, 15)
#else
    const quad *r = q;
#define EVEN(a, b) __builtin_shufflevector(a, b, 0, 4, 2, 6)
#define ODD(a, b) __builtin_shufflevector(a, b, 1, 5, 3, 7)
#define EVEN_PAIRS(a, b) __builtin_shufflevector(a, b, 0, 1, 4, 5)
#define ODD_PAIRS(a, b) __builtin_shufflevector(a, b, 2, 3, 6, 7)
#endif
    vec even[2] = {EVEN(r[0], r[1]), EVEN(r[2], r[3])};
    vec odd[2] = {ODD(r[0], r[1]), ODD(r[2], r[3])};
    return (lane_rows){
        {EVEN_PAIRS(even[0], even[1]), EVEN_PAIRS(odd[0], odd[1]), ODD_PAIRS(even[0], even[1])},
        (bits)ODD_PAIRS(odd[0], odd[1])};
#endif
}

INLINE vec lanes_dot(const vec a[3], const vec b[3])
{
    return madd(a[2], b[2], madd(a[1], b[1], a[0] * b[0]));
}

/* The state of a packet's descents, in the mesh's coordinates. */
typedef struct descent {
    _Alignas(64) double origin[3][BL_PACKET];
    double direction[3][BL_PACKET];
    uint32_t triangle[BL_PACKET];
    double weight[BL_PACKET]; /* The least barycentric weight on arrival; negative before. */
    uint32_t moving[BL_PACKET + LANES];
} descent;

/* A triangle spans two cache lines, which can come while the other rays take their step. */
INLINE void head_for(const bl_triangles *mesh, descent *state, size_t ray, uint32_t triangle)
{
    state->triangle[ray] = triangle;
    __builtin_prefetch(&mesh->items[triangle].rows[0]);
    __builtin_prefetch(&mesh->items[triangle].rows[2]);
}

/* The numbers of the cells that these directions fall in. */
INLINE bits cells_of(const bl_triangles *mesh, const vec p[3])
{
    const double whole = 0x1p52; /* Adding it rounds to an integer, held in the low bits. */
    double side = (double)mesh->side;
    vec size = magnitude(p[0]) + magnitude(p[1]) + magnitude(p[2]) + 1e-280;
    vec scale = (0.499999 * side) / size;
    vec row = madd(p[0] + p[1], scale, splat((side - 1) / 2 + 1)) + whole;
    vec column = madd(p[0] - p[1], scale, splat((side - 1) / 2 + 1)) + whole;
    vec half = choose(less(p[2], splat(0)), splat(side * side - 1), splat(-1));
    return (bits)(madd(row - (whole + 1), splat(side), half) + column) & UINT32_MAX;
}

/* One step for the rays `rays`, or if they are not `aimed` for rays from the centre through their
 * origins. Appends those that must go on to the list of moving rays, and returns its length. */
INLINE size_t descend_once(const bl_triangles *mesh, descent *state, const uint32_t rays[LANES],
                           size_t lanes, const vec y[3], const vec w[3], bool aimed, bool may_jump,
                           size_t moving)
{
    const bl_triangle_row *rows[LANES];
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) {
        rows[lane] = mesh->items[state->triangle[rays[lane]]].rows;
    }
    lane_rows first = load_rows(rows, 0), second = load_rows(rows, 1);
    lane_rows plane = load_rows(rows, BL_PLANE_ROW);
    vec speed = lanes_dot(plane.x, aimed ? w : y);
    mask nearing = less(splat(1e-200), speed);
    vec p[3] = {y[0], y[1], y[2]}; /* Where the plane is met, times the speed. */
    if (aimed) {
        vec slack = 1 - lanes_dot(plane.x, y);
        UNROLLED
        for (size_t j = 0; j < 3; j++) {
            p[j] = choose(nearing, madd(slack, w[j], speed * y[j]), w[j]);
        }
    }
    vec weights[2] = {lanes_dot(first.x, p), lanes_dot(second.x, p)};
    vec lesser = least(weights[0], weights[1]), third = speed - weights[0] - weights[1];
    vec next = choose(less(weights[0], weights[1]), (vec)first.word, (vec)second.word);
    bits neighbour = (bits)choose(less(third, lesser), (vec)plane.word, next);
    vec weight = least(lesser, third) / most(speed, splat(1e-200));
    weight = choose(nearing, weight + EDGE_MARGIN, splat(-1));
    bits cell = may_jump ? cells_of(mesh, p) : neighbour;
    for (size_t lane = 0; lane < lanes; lane++) {
        uint32_t ray = rays[lane];
        uint32_t choices[3] = {state->triangle[ray], (uint32_t)neighbour[lane],
                               may_jump ? mesh->cells[cell[lane]] : 0};
        size_t goes_on = weight[lane] < 0;
        head_for(mesh, state, ray,
                 choices[goes_on + (may_jump & (weight[lane] < -BL_JUMP_HEIGHTS))]);
        state->weight[ray] = weight[lane];
        state->moving[moving] = ray;
        moving += goes_on;
    }
    return moving;
}

INLINE void descend(const bl_triangles *mesh, descent *state, size_t count, bool aimed)
{
    size_t moving = 0;
    uint32_t rays[LANES];
    vec y[3], w[3];
    for (size_t first = 0; first < count; first += LANES) {
        UNROLLED
        for (size_t lane = 0; lane < LANES; lane++) {
            rays[lane] = (uint32_t)(first + lane);
        }
        UNROLLED
        for (size_t j = 0; j < 3; j++) {
            y[j] = load(state->origin[j] + first);
            w[j] = aimed ? load(state->direction[j] + first) : y[j];
        }
        moving = descend_once(mesh, state, rays, LANES, y, w, aimed, aimed, moving);
    }
    for (size_t step = 1; moving > 0 && step < MOST_DESCENT_STEPS; step++) {
        size_t before = moving;
        moving = 0;
        for (size_t first = 0; first < before; first += LANES) {
            size_t lanes = before - first < LANES ? before - first : LANES;
            UNROLLED
            for (size_t lane = 0; lane < LANES; lane++) {
                rays[lane] = state->moving[first + (lane < lanes ? lane : 0)];
                UNROLLED
                for (size_t j = 0; j < 3; j++) {
                    y[j][lane] = state->origin[j][rays[lane]];
                    w[j][lane] = aimed ? state->direction[j][rays[lane]] : 0;
                }
            }
            moving = descend_once(mesh, state, rays, lanes, y, w, aimed,
                                  aimed && step < BL_JUMP_STEPS, moving);
        }
    }
}

INLINE void start_descents(const bl_triangles *mesh, descent *state, size_t first, const vec p[3])
{
    bits cell = cells_of(mesh, p);
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) {
        head_for(mesh, state, first + lane, mesh->cells[cell[lane]]);
    }
}

INLINE lane_rows rows_reached(const bl_triangles *mesh, const descent *state, size_t first,
                              size_t row)
{
    const bl_triangle_row *rows[LANES];
    UNROLLED
    for (size_t lane = 0; lane < LANES; lane++) {
        rows[lane] = mesh->items[state->triangle[first + lane]].rows;
    }
    return load_rows(rows, row);
}

INLINE void load_lanes(const double *columns, size_t first, vec out[3])
{
    UNROLLED
    for (size_t j = 0; j < 3; j++) {
        out[j] = load(columns + j * BL_PACKET + first);
    }
}

INLINE vec mapped_lanes(const double row[3], const vec x[3])
{
    return lanes_dot((const vec[]){splat(row[0]), splat(row[1]), splat(row[2])}, x);
}

/* Sets each ray's distance to the factor by which the body must grow to reach its origin, or to
 * BL_UNDECIDED. */
static void gauge_origins(const bl_triangles *mesh, bl_packet *packet, descent *state)
{
    vec y[3], x[3];
    for (size_t first = 0; first < packet->count; first += LANES) {
        UNROLLED
        for (size_t j = 0; j < 3; j++) {
            x[j] = load(packet->x[j] + first) - mesh->centre[j];
        }
        UNROLLED
        for (size_t j = 0; j < 3; j++) {
            /* A far point stays outside and overflows nothing, and the centre gets a direction. */
            vec reach = splat(2 * mesh->radius);
            y[j] = least(most(mapped_lanes(mesh->map[j], x), -reach), reach) + 1e-100;
            store(state->origin[j] + first, y[j]);
        }
        start_descents(mesh, state, first, y);
    }
    descend(mesh, state, packet->count, false);
    for (size_t first = 0; first < packet->count; first += LANES) {
        load_lanes(state->origin[0], first, y);
        vec gauge = lanes_dot(rows_reached(mesh, state, first, BL_PLANE_ROW).x, y);
        mask lost = less(load(state->weight + first), splat(0));
        store(packet->distance + first, choose(lost, splat(BL_UNDECIDED), gauge));
    }
}

static void mesh_contains(const bl_triangles *mesh, bl_packet *packet)
{
    descent state;
    gauge_origins(mesh, packet, &state);
    for (size_t first = 0; first < packet->count; first += LANES) {
        vec gauge = load(packet->distance + first);
        vec inside = choose(less(splat(mesh->member), gauge), splat(0), splat(1));
        store(packet->distance + first, choose(less(gauge, splat(0)), gauge, inside));
    }
}

/* Starts each descent from where the ray leaves the ball and the box round the mesh. */
INLINE void aim_descents(const bl_triangles *mesh, const bl_packet *packet, descent *state)
{
    for (size_t first = 0; first < packet->count; first += LANES) {
        vec y[3], v[3], w[3], p[3];
        load_lanes(state->origin[0], first, y);
        load_lanes(packet->v[0], first, v);
        UNROLLED
        for (size_t j = 0; j < 3; j++) {
            w[j] = mapped_lanes(mesh->map[j], v);
            store(state->direction[j] + first, w[j]);
        }
        vec along = lanes_dot(y, w), square = lanes_dot(w, w);
        vec gap = most(mesh->radius * mesh->radius - lanes_dot(y, y), splat(0));
        vec way = root(madd(along, along, square * gap)) - along, speed = square;
        UNROLLED
        for (size_t j = 0; j < 3; j++) {
            vec offset = y[j] - mesh->middle[j];
            vec left = mesh->half[j] - choose(less(w[j], splat(0)), -offset, offset);
            mask sooner = less(left * speed, way * magnitude(w[j]));
            way = choose(sooner, left, way);
            speed = choose(sooner, magnitude(w[j]), speed);
        }
        UNROLLED
        for (size_t j = 0; j < 3; j++) {
            p[j] = madd(way, w[j], speed * y[j]);
        }
        start_descents(mesh, state, first, p);
    }
}

static void mesh_cast(const bl_triangles *mesh, bl_packet *packet)
{
    descent state;
    gauge_origins(mesh, packet, &state);
    aim_descents(mesh, packet, &state);
    descend(mesh, &state, packet->count, true);
    for (size_t first = 0; first < packet->count; first += LANES) {
        vec y[3], w[3];
        load_lanes(state.origin[0], first, y);
        load_lanes(state.direction[0], first, w);
        lane_rows plane = rows_reached(mesh, &state, first, BL_PLANE_ROW);
        lane_rows normal = rows_reached(mesh, &state, first, BL_NORMAL_ROW);
        vec time = (1 - lanes_dot(plane.x, y)) / most(lanes_dot(plane.x, w), splat(1e-200));
        vec gauge = load(packet->distance + first);
        vec doubt = least(least(time, load(state.weight + first) - 2 * EDGE_MARGIN),
                          least(gauge, mesh->origin - gauge));
        mask undecided = less(doubt, splat(0));
        time = choose(undecided, splat(BL_UNDECIDED), time);
        store(packet->distance + first, time);
        UNROLLED
        for (size_t j = 0; j < 3; j++) {
            store(packet->point[j] + first,
                  madd(time, load(packet->v[j] + first), load(packet->x[j] + first)));
            store(packet->normal[j] + first, normal.x[j]);
        }
        UNROLLED
        for (size_t lane = 0; lane < LANES; lane++) {
            packet->facet[first + lane] = state.triangle[first + lane];
        }
    }
}

#endif
