/* Kernels for rays among walls, with one row in each lane. */
#ifndef BL_KERNEL_FLIGHT_H
#define BL_KERNEL_FLIGHT_H

#include "kernel/dense_loops.h"
#include <math.h>

/* Stands for a distance of zero, so that dividing by it is safe. */
#define NEAR 1e-150

/* The slacks and speeds of interleaved flights should stay in the first-level cache. */
#define CACHED_ROWS 1024

/* Walls are compared by speed / distance, cross-multiplied: the highest is hit first, and one that
 * the ray moves away from never beats the `no_wall` that a search starts with. */
typedef struct approach {
    vec distance, speed, row;
} approach;

INLINE approach no_wall(void) { return (approach){splat(1), splat(0), splat(0)}; }

INLINE approach sooner(approach a, approach b)
{
    mask b_wins = less(a.speed * b.distance, b.speed * a.distance);
    return (approach){choose(b_wins, b.distance, a.distance), choose(b_wins, b.speed, a.speed),
                      choose(b_wins, b.row, a.row)};
}

INLINE vec rate_of(approach a) { return a.speed / most(a.distance, splat(NEAR)); }

INLINE approach facing(const double *width, bool two_sided, vec slack, vec speed)
{
    if (!two_sided) {
        return (approach){slack, speed, splat(0)};
    }
    return (approach){choose(less(speed, splat(0)), load(width) - slack, slack), magnitude(speed),
                      splat(0)};
}

/* In a corner two distances are zero, and their cross products would say nothing. */
INLINE approach off_zero(approach a)
{
    a.distance = most(a.distance, splat(NEAR));
    return a;
}

static bool within(const bl_walls *walls, const double *slack, double tolerance)
{
    vec excess = splat(0);
    for (size_t i = 0; i < walls->rows; i += LANES) {
        excess = most(excess, most(-load(slack + i), load(slack + i) - load(walls->width + i)));
    }
    return lane_most(excess) <= tolerance;
}

INLINE double reach_of(approach a)
{
    double reach = -lane_most(-a.distance / most(a.speed, splat(NEAR)));
    return reach < BL_FAR / 1e10 ? reach : INFINITY;
}

typedef struct line_ends {
    approach ahead, behind;
} line_ends;

INLINE line_ends ends_at(const bl_walls *walls, const double *slack, const double *speed, size_t i,
                         bool two_sided)
{
    vec s = load(slack + i);
    vec v = load(speed + i);
    return (line_ends){off_zero(facing(walls->width + i, two_sided, s, v)),
                       off_zero(facing(walls->width + i, two_sided, s, -v))};
}

INLINE line_ends nearer(line_ends a, line_ends b)
{
    return (line_ends){sooner(a.ahead, b.ahead), sooner(a.behind, b.behind)};
}

/* Four vectors meet each other before they meet the best, which shortens the chain of dependencies.
 */
INLINE line_ends chord_rows(const bl_walls *walls, const double *slack, const double *speed,
                            size_t from, size_t to, bool two_sided, line_ends best)
{
    size_t i = from;
    for (; i + 4 * LANES <= to; i += 4 * LANES) {
        line_ends four[4];
        UNROLLED
        for (size_t k = 0; k < 4; k++) {
            four[k] = ends_at(walls, slack, speed, i + k * LANES, two_sided);
        }
        best = nearer(best, nearer(nearer(four[0], four[1]), nearer(four[2], four[3])));
    }
    for (; i < to; i += LANES) {
        best = nearer(best, ends_at(walls, slack, speed, i, two_sided));
    }
    return best;
}

static void chord(const bl_walls *walls, const double *slack, const double *speed, double *ahead,
                  double *behind)
{
    line_ends ends = {no_wall(), no_wall()};
    ends = chord_rows(walls, slack, speed, 0, walls->two_sided, true, ends);
    ends = chord_rows(walls, slack, speed, walls->two_sided, walls->rows, false, ends);
    *ahead = reach_of(ends.ahead);
    *behind = reach_of(ends.behind);
}

/* One pass over the rows: if `moving`, it flies for `time` and adds `kick` times the coupling to
 * the speeds on its way. */
typedef struct pass {
    double *slack, *speed;
    const double *width, *coupling;
    const double *upcoming; /* The coupling of the next pass, which is fetched meanwhile. */
    vec time, kick;
    bits rows;
} pass;

INLINE approach visit(pass *p, size_t i, bool two_sided, bool moving)
{
    vec slack = load(p->slack + i);
    vec speed = load(p->speed + i);
    if (moving) {
        slack = madd(-p->time, speed, slack);
        speed = madd(p->kick, load(p->coupling + i), speed);
        __builtin_prefetch(p->upcoming + i, 0, 2);
        store(p->slack + i, slack);
        store(p->speed + i, speed);
    }
    approach a = facing(p->width + i, two_sided, slack, speed);
    a.row = (vec)p->rows;
    p->rows += LANES;
    return moving ? a : off_zero(a);
}

/* Four vectors meet each other before they meet the best, as in chord_rows(). */
INLINE approach visit_rows(pass *p, size_t from, size_t to, bool two_sided, bool moving,
                           approach best)
{
    size_t i = from;
    for (; i + 4 * LANES <= to; i += 4 * LANES) {
        approach pairs[2];
        UNROLLED
        for (size_t k = 0; k < 2; k++) {
            approach first = visit(p, i + 2 * k * LANES, two_sided, moving);
            pairs[k] = sooner(first, visit(p, i + (2 * k + 1) * LANES, two_sided, moving));
        }
        best = sooner(best, sooner(pairs[0], pairs[1]));
    }
    for (; i < to; i += LANES) {
        best = sooner(best, visit(p, i, two_sided, moving));
    }
    return best;
}

INLINE size_t search(const bl_walls *walls, const bl_flight *flight, bool moving, double time,
                     double kick, const double *coupling, const double *upcoming)
{
    pass p = {flight->slack, flight->speed, walls->width, coupling,
              upcoming,      splat(time),   splat(kick),  lane_numbers()};
    size_t two_sided = walls->two_sided;
    size_t rows = walls->rows;
    approach best = visit_rows(&p, 0, two_sided, true, moving, no_wall());
    best = visit_rows(&p, two_sided, rows, false, moving, best);
    /* The row's number replaces the last bits of its rate, so that one maximum finds both. */
    unsigned long long row_bits = ~0ULL >> __builtin_clzll(rows);
    vec tagged = (vec)(((bits)rate_of(best) & ~row_bits) | (bits)best.row);
    return ((bits)FOLD(tagged, most))[0] & row_bits;
}

/* Without branches: which side of a row is hit is a toss of a coin. */
INLINE double time_to_side(double slack, double width, double speed)
{
    double distances[2] = {slack, width - slack};
    double distance = distances[speed <= 0];
    return (distance > 0 ? distance : 0) / (fabs(speed) + NEAR);
}

INLINE double time_to_wall(const bl_walls *walls, const bl_flight *flight)
{
    size_t row = flight->row;
    return time_to_side(flight->slack[row], walls->width[row], flight->speed[row]);
}

static double next_wall(const bl_walls *walls, bl_flight *flight)
{
    flight->row = search(walls, flight, false, 0, 0, NULL, NULL);
    double time = time_to_wall(walls, flight);
    return time < BL_FAR / 1e10 ? time : INFINITY;
}

/* A flight in the air, with the reflection that its next pass applies. */
typedef struct airborne {
    bl_flight *flight;
    double time, kick;
} airborne;

/* Returns whether the flight goes on. */
INLINE bool collide(const bl_walls *walls, size_t limit, airborne *next)
{
    bl_flight *flight = next->flight;
    size_t row = flight->row;
    next->time = time_to_wall(walls, flight);
    if (!bl_flight_meets(flight, limit, &next->time, walls->weight[row])) {
        along(walls->rows, flight->slack, -next->time, flight->speed, flight->slack);
        return false;
    }
    next->kick = -2 * flight->speed[row];
    flight->impulse[row] += next->kick;
    flight->moment[row] += next->kick * flight->time;
    return true;
}

static void compute_couplings(const bl_walls *walls, size_t count, const airborne *air)
{
    const double *normals[BL_BATCH_WIDTH];
    double *couplings[BL_BATCH_WIDTH];
    for (size_t i = 0; i < count; i++) {
        normals[i] = bl_row(&walls->normals, air[i].flight->row);
        couplings[i] = air[i].flight->coupling;
    }
    combine(&walls->columns, count, normals, couplings);
}

INLINE const double *coupling_of(const bl_walls *walls, const bl_flight *flight)
{
    return walls->gram.values != NULL ? bl_row(&walls->gram, flight->row) : flight->coupling;
}

/* Several flights take turns, so that one's search overlaps another's collision. */
static void fly(const bl_walls *shared, size_t limit, size_t count, bl_flight *const *flights)
{
    const bl_walls walls = *shared;
    bool has_gram = walls.gram.values != NULL;
    size_t together = has_gram ? 2 + CACHED_ROWS / walls.rows : BL_BATCH_WIDTH;
    airborne air[BL_BATCH_WIDTH];
    size_t flying = 0;
    for (size_t launched = 0; launched < count || flying > 0;) {
        for (; launched < count && flying < together; launched++) {
            flights[launched]->row = search(&walls, flights[launched], false, 0, 0, NULL, NULL);
            air[flying++].flight = flights[launched];
        }
        for (size_t i = 0; i < flying;) {
            if (collide(&walls, limit, &air[i])) {
                i++;
            } else {
                air[i].flight = air[--flying].flight;
            }
        }
        if (!has_gram) {
            compute_couplings(shared, flying, air);
        }
        for (size_t i = 0; i < flying; i++) {
            bl_flight *flight = air[i].flight;
            flight->row =
                search(&walls, flight, true, air[i].time, air[i].kick, coupling_of(&walls, flight),
                       coupling_of(&walls, air[i + 1 < flying ? i + 1 : 0].flight));
        }
    }
}

#endif
