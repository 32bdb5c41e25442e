/* Rays from outside against planes and quadrics in three dimensions, with one ray in each lane.
 * A ray is inside from the latest of its entries to the earliest of its exits. */
#ifndef BL_KERNEL_ENTRY_LANES_H
#define BL_KERNEL_ENTRY_LANES_H

#include "kernel/analytic_lanes.h"

/* The earliest exit so far of a ray from outside. */
typedef struct departure {
    vec time, facet;
    vec miss; /* Positive where the ray certainly misses. */
} departure;

INLINE void take_departure(departure *leaving, vec time, vec facet, vec miss)
{
    leaving->facet = choose(less(time, leaving->time), facet, leaving->facet);
    leaving->time = least(time, leaving->time);
    leaving->miss = most(leaving->miss, miss);
}

/* A ray that starts on a plane, to within what is forgiven, and heads out of it misses. */
INLINE void enter_planes(const bl_plane_pair *pair, triple x, triple v, crossing *best,
                         departure *leaving)
{
    plane_view view = view_planes(pair, x, v);
    vec pace = 1 / view.speed;
    vec time = -view.behind * pace;
    vec crosses = view.speed - BL_GRAZING * triple_largest(v);
    vec near = pair->forgiven - view.ahead;
    take_plane(best, less(best->time, time), time, pair, false, view.falling);
    take_departure(
        leaving, view.ahead * pace,
        choose(view.falling, facet_lanes(pair->lower_facet), facet_lanes(pair->upper_facet)),
        least(near, crosses));
    best->doubt = most(best->doubt, near);
}

INLINE void enter_wall(const bl_analytic *analytic, wall_view view, triple x, triple v,
                       crossing *best, departure *leaving)
{
    triple u = wall_point(analytic, view, x);
    triple w = wall_direction(view, v);
    vec excess = wall_excess(view, u);
    wall_root in = cross_wall(view, u, w, false);
    wall_root out = cross_wall(view, u, w, true);
    vec heading_out = least(excess + FLT_EPSILON, triple_dot(wall_gradient(view, u), w));
    vec distant = excess - WALL_DISTANT;
    if (view.kind == BL_CONE_WALL) { /* Its equation is not convex away from the wall. */
        heading_out = least(heading_out, least(FLT_EPSILON - excess, u.x - NEAR_APEX));
        distant = triple_dot(u, u) - WALL_DISTANT * NEAR_APEX;
    }
    take_wall(best, less(best->time, in.time), in, view, u, w, false);
    take_departure(leaving, out.time, wall_facet(view, out), most(in.apart, heading_out));
    best->doubt = most(most(best->doubt, distant), most(in.doubt, out.doubt));
    best->doubt = most(best->doubt, least(WALL_FORGIVEN - magnitude(excess), -heading_out));
}

INLINE crossing enter_analytic(const bl_analytic *analytic, triple x, triple v, departure *leaving)
{
    crossing best = {.time = splat(0)};
    for (size_t k = 0; k < analytic->plane_count; k++) {
        enter_planes(&analytic->planes[k], x, v, &best, leaving);
    }
    for (size_t k = 0; k < analytic->wall_count; k++) {
        enter_wall(analytic, (wall_view){&analytic->walls[k], analytic->walls[k].kind}, x, v, &best,
                   leaving);
    }
    vec overlap = leaving->time - best.time;
    vec error = BL_GRAZING * best.time;
    leaving->miss = most(leaving->miss, least(-overlap - error, SLOWEST_RATE - best.doubt));
    best.doubt = most(best.doubt, most(error - overlap, SLOWEST_RATE - best.time));
    best.doubt = most(best.doubt, leaving->time - LONGEST_TIME / 2);
    best.point = triple_along(x, bounded_time(best.time), v);
    if (analytic->plane_count > 0) {
        settle_on_planes(analytic, 0, &best, x, v);
    }
    return best;
}

static void enter_packet(const bl_analytic *analytic, bl_packet *packet)
{
    for (size_t i = 0; i < packet->count; i += LANES) {
        departure leaving = {.time = splat(LONGEST_TIME)};
        crossing found = enter_analytic(analytic, triple_load(packet->x, i),
                                        triple_load(packet->v, i), &leaving);
        found.normal = triple_reversed(found.normal);
        store_crossing(&found, packet, i);
        store(packet->distance + i,
              choose(less(splat(0), leaving.miss), splat(INFINITY), load(packet->distance + i)));
        store(packet->exit_distance + i, leaving.time);
        store_words(packet->exit_facet + i, (bits)leaving.facet);
    }
}

#endif
