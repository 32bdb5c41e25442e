/* Rays against planes and quadrics in three dimensions, with one ray in each lane. A single ray
 * goes through the same code in every lane at once, which has no branch to mispredict. */
#ifndef BL_KERNEL_ANALYTIC_LANES_H
#define BL_KERNEL_ANALYTIC_LANES_H

#include "core/numbers.h"
#include "kernel/packet_lanes.h"
#include "kernel/wall_lanes.h"

/* A point within this share of its coordinates' size of a plane may be on it. */
#define PLANE_MARGIN 1e-13

/* Limits on the excess of a curved wall: within rounding of it, within single precision of it, and
 * so far from it that the quadratic loses too many digits. */
#define WALL_MARGIN 1e-9
#define WALL_FORGIVEN 1e-6
#define WALL_DISTANT 1e4

/* The best candidate so far for where a ray leaves, or enters. */
typedef struct crossing {
    vec time, facet;
    vec doubt;     /* Positive where the oracles must decide. */
    triple normal; /* Inward. */
    vec flat; /* 1 on a plane to project the point on, where normal . x = offset; otherwise 0. */
    vec offset;
    triple point;
} crossing;

/* How a ray stands to a pair of planes. */
typedef struct plane_view {
    mask falling;
    vec ahead,
        behind; /* Its distances inside the plane that it nears and the one that it leaves. */
    vec speed;
} plane_view;

INLINE plane_view view_values(const bl_plane_pair *pair, vec value, vec rate)
{
    mask falling = less(rate, splat(0));
    vec above = pair->upper - value;
    vec below = value - pair->lower;
    return (plane_view){falling, choose(falling, below, above), choose(falling, above, below),
                        most(magnitude(rate), splat(SLOWEST_RATE))};
}

INLINE plane_view view_planes(const bl_plane_pair *pair, triple x, triple v)
{
    triple normal = triple_splat(pair->normal);
    return view_values(pair, triple_dot(normal, x), triple_dot(normal, v));
}

INLINE void take_plane(crossing *best, mask better, vec time, const bl_plane_pair *pair,
                       bool leaving, mask falling)
{
    triple up = triple_splat(pair->normal);
    triple down = triple_reversed(up);
    vec offsets[2] = {splat(0 - pair->upper), splat(pair->lower)};
    vec facets[2] = {facet_lanes(pair->upper_facet), facet_lanes(pair->lower_facet)};
    best->time = choose(better, time, best->time);
    best->flat = choose(better, splat(1), best->flat);
    best->normal = triple_choose(
        better, triple_choose(falling, leaving ? up : down, leaving ? down : up), best->normal);
    best->offset =
        choose(better, choose(falling, offsets[leaving], offsets[!leaving]), best->offset);
    best->facet = choose(better, choose(falling, facets[leaving], facets[!leaving]), best->facet);
}

INLINE void take_wall(crossing *best, mask better, wall_root found, wall_view view, triple u,
                      triple w, bool leaving)
{
    vec time = bounded_time(found.time);
    triple at = triple_along(u, time, w);
    triple normal =
        view.kind == BL_ROUND_WALL && leaving ? triple_reversed(at) : wall_normal(view, at);
    best->time = choose(better, time, best->time);
    best->normal = triple_choose(better, normal, best->normal);
    best->facet = choose(better, wall_facet(view, found), best->facet);
    best->flat = choose(better, splat(0), best->flat);
}

/* Doubts a point that is near any plane from `first` on but its own. Then it puts the point exactly
 * on its own if that is along the axes, and otherwise just inside it. */
INLINE void settle_on_planes(const bl_analytic *analytic, size_t first, crossing *best, triple x,
                             triple v)
{
    triple across = triple_scaled(best->flat, best->normal);
    vec size = triple_dot(triple_magnitudes(across), triple_magnitudes(best->point));
    vec inset = choose(less(triple_largest(across), splat(1)), 2 * BL_ROUNDING * size, splat(0));
    vec margin = PLANE_MARGIN * most(triple_largest(x), triple_largest(best->point));
    vec near = -best->flat;
    for (size_t k = first; k < analytic->plane_count; k++) {
        const bl_plane_pair *pair = &analytic->planes[k];
        vec value = triple_dot(triple_splat(pair->normal), best->point);
        near =
            choose(less(margin, least(pair->upper - value, value - pair->lower)), near, near + 1);
    }
    vec speed = magnitude(triple_dot(best->normal, v));
    vec slow = most(BL_GRAZING * triple_largest(v) - speed,
                    madd(-bounded_time(best->time), speed, margin));
    best->doubt = most(best->doubt, most(near, slow));
    triple within = triple_along(best->point, -triple_dot(across, best->point), across);
    best->point = triple_along(within, best->offset + inset, across);
}

/* When a ray reaches a variable's bound, and that bound. */
typedef struct bound_hit {
    vec time, value;
} bound_hit;

/* Bounds come first and cost a quarter of other planes. */
INLINE bound_hit leave_bounds(const bl_plane_pair *pair, int axis, vec x, vec v, crossing *best)
{
    if (pair == NULL) {
        return (bound_hit){splat(0), splat(0)};
    }
    plane_view view = view_values(pair, x, v);
    vec time = view.ahead / view.speed;
    mask better = less(time, best->time);
    vec sign = choose(view.falling, splat(1), splat(-1));
    vec zero = splat(0);
    triple normal = {axis == 0 ? sign : zero, axis == 1 ? sign : zero, axis == 2 ? sign : zero};
    best->time = least(time, best->time);
    best->normal = triple_choose(better, normal, best->normal);
    best->facet =
        choose(better,
               choose(view.falling, facet_lanes(pair->lower_facet), facet_lanes(pair->upper_facet)),
               best->facet);
    best->doubt = most(best->doubt, -pair->forgiven - least(view.ahead, view.behind));
    return (bound_hit){time, choose(view.falling, splat(pair->lower), splat(pair->upper))};
}

INLINE vec within_bounds(const bl_plane_pair *pair, bound_hit hit, vec time, vec coordinate)
{
    return pair == NULL
               ? coordinate
               : choose(less(time, hit.time),
                        least(most(coordinate, splat(pair->lower)), splat(pair->upper)), hit.value);
}

INLINE void leave_wall(const bl_analytic *analytic, wall_view view, triple x, triple v,
                       crossing *best)
{
    triple u = wall_point(analytic, view, x);
    triple w = wall_direction(view, v);
    vec excess = wall_excess(view, u);
    wall_root found = cross_wall(view, u, w, true);
    vec heading_out =
        least(excess + WALL_MARGIN, triple_dot(wall_gradient(view, u), w) + SLOWEST_RATE);
    best->doubt = most(most(best->doubt, excess - WALL_FORGIVEN), most(heading_out, found.doubt));
    if (view.kind == BL_CONE_WALL) {
        best->doubt = most(best->doubt, NEAR_APEX - u.x);
    }
    take_wall(best, less(found.time, best->time), found, view, u, w, true);
}

/* `simple` is the body's own, as a constant. */
INLINE crossing leave_analytic(const bl_analytic *analytic, bool simple, triple x, triple v)
{
    const bl_plane_pair *const *bounds = analytic->bounds;
    crossing best = {.time = splat(LONGEST_TIME)};
    bound_hit first = leave_bounds(bounds[0], 0, x.x, v.x, &best);
    bound_hit second = leave_bounds(bounds[1], 1, x.y, v.y, &best);
    bound_hit third = leave_bounds(bounds[2], 2, x.z, v.z, &best);
    for (size_t k = analytic->bound_count; !simple && k < analytic->plane_count; k++) {
        const bl_plane_pair *pair = &analytic->planes[k];
        plane_view view = view_planes(pair, x, v);
        vec time = view.ahead / view.speed;
        best.doubt = most(best.doubt, -pair->forgiven - least(view.ahead, view.behind));
        take_plane(&best, less(time, best.time), time, pair, true, view.falling);
    }
    for (size_t k = 0; k < (simple ? analytic->wall_count > 0 : analytic->wall_count); k++) {
        const bl_curved_wall *wall = &analytic->walls[k];
        leave_wall(analytic, (wall_view){wall, simple ? BL_ROUND_WALL : wall->kind}, x, v, &best);
    }
    best.doubt = most(best.doubt, most(best.time - LONGEST_TIME / 2, SLOWEST_RATE - best.time));
    best.point = triple_along(x, most(best.time, splat(0)), v);
    if (!simple && analytic->bound_count < analytic->plane_count) {
        settle_on_planes(analytic, analytic->bound_count, &best, x, v);
    }
    best.point = (triple){within_bounds(bounds[0], first, best.time, best.point.x),
                          within_bounds(bounds[1], second, best.time, best.point.y),
                          within_bounds(bounds[2], third, best.time, best.point.z)};
    return best;
}

INLINE void store_crossing(const crossing *found, bl_packet *packet, size_t ray)
{
    mask doubtful = less(splat(0), found->doubt);
    store(packet->distance + ray, choose(doubtful, splat(BL_UNDECIDED), found->time));
    store_words(packet->facet + ray, (bits)found->facet);
    triple_store(packet->point, ray, found->point);
    triple_store(packet->normal, ray, found->normal);
}

INLINE void leave_each(const bl_analytic *analytic, bool simple, bl_packet *packet)
{
    for (size_t i = 0; i < packet->count; i += LANES) {
        crossing found =
            leave_analytic(analytic, simple, triple_load(packet->x, i), triple_load(packet->v, i));
        store_crossing(&found, packet, i);
    }
}

static void leave_packet(const bl_analytic *analytic, bl_packet *packet)
{
    if (analytic->simple) {
        leave_each(analytic, true, packet);
    } else {
        leave_each(analytic, false, packet);
    }
}

/* With `upright`, it is a bounce, and that direction is turned to the normal and written to v. */
INLINE bool follow_one(const bl_analytic *analytic, bool simple, const bl_one_ray *ray,
                       const triple *upright)
{
    const bl_rigid_motion *motion = simple ? NULL : ray->motion;
    triple x = triple_splat(ray->x);
    triple v = triple_splat(ray->v);
    if (motion != NULL) {
        x = point_in_body(*motion, x);
        v = triple_mapped_back(motion->rotation, v);
    }
    crossing found = leave_analytic(analytic, simple, x, v);
    if (found.doubt[0] > 0) {
        return false;
    }
    if (motion != NULL) {
        found.point = point_in_world(*motion, found.point);
        found.normal = triple_mapped(motion->rotation, found.normal);
    }
    *ray->hit = (billiard_hit){.distance = found.time[0], .facet = (size_t)((bits)found.facet)[0]};
    if (upright != NULL) {
        triple_extract(about_normal(*upright, found.normal), ray->onward);
    }
    if (ray->point != NULL) {
        triple_extract(found.point, ray->point);
    }
    return true;
}

static bool leave_once(const bl_analytic *analytic, const bl_one_ray *ray)
{
    return analytic->simple && ray->motion == NULL ? follow_one(analytic, true, ray, NULL)
                                                   : follow_one(analytic, false, ray, NULL);
}

static bool bounce_once(const bl_analytic *analytic, const bl_one_ray *ray, double first,
                        double second)
{
    triple upright = about_pole((bl_spatial_law){.cosine = true}, splat(first), splat(second));
    return analytic->simple && ray->motion == NULL ? follow_one(analytic, true, ray, &upright)
                                                   : follow_one(analytic, false, ray, &upright);
}

static bool analytic_normal(const bl_analytic *analytic, const bl_rigid_motion *motion,
                            const double *x, size_t facet, double *normal)
{
    /* The facet is unpredictable, so the planes are searched without a branch. */
    const bl_plane_pair *own = NULL;
    for (size_t k = 0; k < analytic->plane_count; k++) {
        const bl_plane_pair *pair = &analytic->planes[k];
        own = (pair->lower_facet == facet) + (pair->upper_facet == facet) > 0 ? pair : own;
    }
    bool found = own != NULL;
    triple inward = {{0}, {0}, {0}};
    if (found) {
        inward = triple_along(inward, splat(2 * (own->lower_facet == facet) - 1),
                              triple_splat(own->normal));
    }
    for (size_t k = 0; !found && k < analytic->wall_count; k++) {
        wall_view view = {&analytic->walls[k], analytic->walls[k].kind};
        if (facet - view.wall->facet < (view.kind == BL_CAPSULE_WALL ? 3U : 1U)) {
            triple u = wall_point(analytic, view,
                                  motion != NULL ? point_in_body(*motion, triple_splat(x))
                                                 : triple_splat(x));
            vec excess = wall_excess(view, u);
            found = magnitude(excess)[0] < WALL_FORGIVEN &&
                    (view.kind != BL_CONE_WALL || u.x[0] > NEAR_APEX);
            /* So near the wall, one step of Newton's method gives a round wall's unit normal. */
            inward = view.kind == BL_ROUND_WALL && magnitude(excess)[0] < WALL_MARGIN
                         ? triple_scaled(madd(excess, splat(0.5), splat(-1)), u)
                         : wall_normal(view, u);
        }
    }
    if (found) {
        triple_extract(motion != NULL ? triple_mapped(motion->rotation, inward) : inward, normal);
    }
    return found;
}

static void contains_packet(const bl_analytic *analytic, bl_packet *packet)
{
    for (size_t i = 0; i < packet->count; i += LANES) {
        triple x = triple_load(packet->x, i);
        vec margin = 10 * PLANE_MARGIN * triple_largest(x);
        vec excess = splat(-1);
        vec plain_excess = excess;
        for (size_t k = 0; k < analytic->plane_count; k++) {
            const bl_plane_pair *pair = &analytic->planes[k];
            vec value = triple_dot(triple_splat(pair->normal), x);
            vec beyond = most(value - pair->upper, pair->lower - value);
            excess = most(excess, beyond);
            plain_excess = most(plain_excess, beyond - pair->forgiven - margin);
        }
        for (size_t k = 0; k < analytic->wall_count; k++) {
            wall_view view = {&analytic->walls[k], analytic->walls[k].kind};
            vec beyond = wall_excess(view, wall_point(analytic, view, x));
            excess = most(excess, beyond);
            plain_excess = most(plain_excess, beyond - WALL_FORGIVEN - view.wall->largest * margin);
        }
        vec outside = choose(less(splat(0), plain_excess), splat(0), splat(BL_UNDECIDED));
        store(packet->distance + i, choose(less(excess, splat(0)), splat(1), outside));
    }
}

#endif
