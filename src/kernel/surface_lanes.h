/* Rays against planes and quadrics in three dimensions, with one ray in each lane. A single ray
 * goes through the same code in every lane at once, which has no branch to mispredict. */
#ifndef BL_KERNEL_SURFACE_LANES_H
#define BL_KERNEL_SURFACE_LANES_H

#include "core/numbers.h"
#include "kernel/packet_lanes.h"

#define SLOWEST_RATE 1e-150 /* Stands for a rate of zero, so that dividing by it is safe. */
#define LONGEST_TIME 1e60   /* No ray that takes this long is decided. */

/* A point within this share of its coordinates' size of a plane may be on it. */
#define PLANE_MARGIN 1e-13

/* Limits on |u|^2 - 1 of a curved wall: within rounding of it, within single precision of it, and
 * so far from it that the quadratic loses too many digits. */
#define WALL_MARGIN 1e-9
#define WALL_FORGIVEN 1e-6
#define WALL_DISTANT 1e4

/* The best candidate so far for where a ray leaves, or enters. */
typedef struct crossing {
    vec time, facet;
    vec doubt;     /* Positive where the oracles must decide. */
    triple normal; /* Inward. */
    vec flat;      /* 1 on a plane, where normal . x = offset, and 0 on a curved wall. */
    vec offset;
    triple point;
} crossing;

INLINE vec facet_lanes(uint64_t facet) { return (vec)((bits){0} + facet); }

/* How a ray stands to a pair of planes. */
typedef struct plane_view {
    mask falling;
    vec ahead,
        behind; /* Its distances inside the plane that it nears and the one that it leaves. */
    vec speed;
} plane_view;

INLINE plane_view view_planes(const bl_plane_pair *pair, triple x, triple v)
{
    vec value = triple_dot(triple_splat(pair->normal), x);
    vec rate = triple_dot(triple_splat(pair->normal), v);
    mask falling = less(rate, splat(0));
    vec above = pair->upper - value;
    vec below = value - pair->lower;
    return (plane_view){falling, choose(falling, below, above), choose(falling, above, below),
                        most(magnitude(rate), splat(SLOWEST_RATE))};
}

INLINE void take_plane(crossing *best, mask better, vec time, const bl_plane_pair *pair,
                       bool leaving, mask falling)
{
    triple up = triple_splat(pair->normal);
    triple down = triple_reversed(up);
    vec offsets[2] = {splat(0 - pair->upper), splat(pair->lower)};
    vec facets[2] = {facet_lanes(pair->upper_facet), facet_lanes(pair->lower_facet)};
    best->time = choose(better, time, best->time);
    best->normal = triple_choose(
        better, triple_choose(falling, leaving ? up : down, leaving ? down : up), best->normal);
    best->offset =
        choose(better, choose(falling, offsets[leaving], offsets[!leaving]), best->offset);
    best->facet = choose(better, choose(falling, facets[leaving], facets[!leaving]), best->facet);
}

INLINE triple wall_direction(const bl_curved_wall *wall, triple v)
{
    const double(*w)[3] = wall->weights;
    return wall->diagonal ? (triple){w[0][0] * v.x, w[1][1] * v.y, w[2][2] * v.z}
                          : triple_mapped((const double *)w, v);
}

INLINE triple wall_point(const bl_surfaces *surfaces, const bl_curved_wall *wall, triple x)
{
    return triple_plus(wall_direction(wall, triple_minus(x, triple_splat(surfaces->centre))),
                       triple_splat(wall->offset));
}

INLINE vec along_capsule(const bl_curved_wall *wall, vec height)
{
    return least(most(height, splat(-wall->half)), splat(wall->half));
}

/* From the nearest point of a capsule's axis, or else from the centre. */
INLINE triple from_core(const bl_curved_wall *wall, triple u)
{
    if (wall->half > 0) {
        u.x -= along_capsule(wall, u.x);
    }
    return u;
}

INLINE triple wall_normal(const bl_curved_wall *wall, triple u)
{
    triple gradient = wall->diagonal ? wall_direction(wall, u)
                                     : triple_mapped_back((const double *)wall->weights, u);
    vec length = root(most(triple_dot(gradient, gradient), splat(SLOWEST_RATE)));
    return triple_scaled(-1 / length, gradient);
}

typedef struct wall_root {
    vec time;
    vec discriminant; /* Negative where the line passes by. */
    vec apart;        /* Positive where it does so by more than rounding. */
    vec cap;          /* The end of a capsule's axis that the root is about, or 0 on its wall. */
} wall_root;

INLINE wall_root sphere_root(triple u, triple w, bool leaving)
{
    vec a = most(triple_dot(w, w), splat(1e-200));
    vec b = triple_dot(u, w);
    vec discriminant = madd(a, 1 - triple_dot(u, u), b * b);
    vec spread = root(most(discriminant, splat(0)));
    return (wall_root){((leaving ? spread : -spread) - b) * (1 / a), discriminant,
                       -madd(1e-14 * b, b, discriminant), splat(0)};
}

/* A line that meets a capsule's endless cylinder beyond an end can only meet that end's cap. */
INLINE wall_root cross_wall(const bl_curved_wall *wall, triple u, triple w, bool leaving)
{
    if (wall->half == 0) {
        return sphere_root(u, w, leaving);
    }
    vec zero = splat(0);
    wall_root side = sphere_root((triple){zero, u.y, u.z}, (triple){zero, w.y, w.z}, leaving);
    vec height = madd(side.time, w.x, u.x);
    vec end = along_capsule(wall, height);
    mask beyond = less(splat(wall->half), magnitude(height));
    wall_root cap = sphere_root((triple){u.x - end, u.y, u.z}, w, leaving);
    return (wall_root){choose(beyond, cap.time, side.time),
                       choose(beyond, cap.discriminant, side.discriminant),
                       choose(beyond, cap.apart, side.apart), choose(beyond, end, zero)};
}

INLINE vec wall_facet(const bl_curved_wall *wall, wall_root found)
{
    vec facet = facet_lanes(wall->facet);
    if (wall->half > 0) {
        facet = choose(less(found.cap, splat(0)), facet_lanes(wall->facet + 1), facet);
        facet = choose(less(splat(0), found.cap), facet_lanes(wall->facet + 2), facet);
    }
    return facet;
}

INLINE vec bounded_time(vec time)
{
    return least(most(time, splat(-LONGEST_TIME)), splat(LONGEST_TIME));
}

INLINE void take_wall(crossing *best, mask better, wall_root found, const bl_curved_wall *wall,
                      triple u, triple w, bool leaving)
{
    vec time = bounded_time(found.time);
    triple at = from_core(wall, triple_along(u, time, w));
    triple normal = wall->round && leaving ? triple_reversed(at) : wall_normal(wall, at);
    best->time = choose(better, time, best->time);
    best->normal = triple_choose(better, normal, best->normal);
    best->facet = choose(better, wall_facet(wall, found), best->facet);
    best->flat = choose(better, splat(0), best->flat);
}

/* Sets the point. On a plane along the axes it is exact, and on any other it is just inside. */
INLINE void land_on_surface(const bl_surfaces *surfaces, crossing *best, triple x, triple v)
{
    vec time = bounded_time(best->time);
    best->point = triple_along(x, time, v);
    best->doubt = most(best->doubt, time - LONGEST_TIME / 2);
    if (surfaces->plane_count == 0) {
        return;
    }
    triple across = triple_scaled(best->flat, best->normal);
    vec size = triple_dot(triple_magnitudes(across), triple_magnitudes(best->point));
    vec inset = choose(less(triple_largest(across), splat(1)), 2 * BL_ROUNDING * size, splat(0));
    vec margin = PLANE_MARGIN * most(triple_largest(x), triple_largest(best->point));
    vec near = -best->flat;
    for (size_t k = 0; k < surfaces->plane_count; k++) {
        const bl_plane_pair *pair = &surfaces->planes[k];
        vec value = triple_dot(triple_splat(pair->normal), best->point);
        near =
            choose(less(margin, least(pair->upper - value, value - pair->lower)), near, near + 1);
    }
    vec speed = magnitude(triple_dot(best->normal, v));
    vec slow = most(BL_GRAZING * triple_largest(v) - speed, madd(-time, speed, margin));
    best->doubt = most(best->doubt, most(near, slow));
    triple within = triple_along(best->point, -triple_dot(across, best->point), across);
    best->point = triple_along(within, best->offset + inset, across);
}

INLINE crossing leave_surfaces(const bl_surfaces *surfaces, triple x, triple v)
{
    crossing best = {.time = splat(LONGEST_TIME), .flat = splat(1)};
    for (size_t k = 0; k < surfaces->plane_count; k++) {
        const bl_plane_pair *pair = &surfaces->planes[k];
        plane_view view = view_planes(pair, x, v);
        vec time = view.ahead / view.speed;
        best.doubt = most(best.doubt, -pair->forgiven - least(view.ahead, view.behind));
        take_plane(&best, less(time, best.time), time, pair, true, view.falling);
    }
    for (size_t k = 0; k < surfaces->wall_count; k++) {
        const bl_curved_wall *wall = &surfaces->walls[k];
        triple u = wall_point(surfaces, wall, x);
        triple w = wall_direction(wall, v);
        triple radial = from_core(wall, u);
        vec excess = triple_dot(radial, radial) - 1;
        wall_root found = cross_wall(wall, u, w, true);
        vec heading_out = least(excess + WALL_MARGIN, triple_dot(radial, w) + SLOWEST_RATE);
        best.doubt =
            most(most(best.doubt, excess - WALL_FORGIVEN), most(heading_out, -found.discriminant));
        take_wall(&best, less(found.time, best.time), found, wall, u, w, true);
    }
    land_on_surface(surfaces, &best, x, v);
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

static void leave_packet(const bl_surfaces *shared, bl_packet *packet)
{
    const bl_surfaces surfaces = *shared;
    for (size_t i = 0; i < packet->count; i += LANES) {
        crossing found =
            leave_surfaces(&surfaces, triple_load(packet->x, i), triple_load(packet->v, i));
        store_crossing(&found, packet, i);
    }
}

INLINE bool report_crossing(const crossing *found, double *distance, size_t *facet, double *point)
{
    if (found->doubt[0] > 0) {
        return false;
    }
    *distance = found->time[0];
    *facet = (size_t)((bits)found->facet)[0];
    if (point != NULL) {
        triple_extract(found->point, point);
    }
    return true;
}

static bool leave_once(const bl_surfaces *surfaces, const double *x, const double *v,
                       double *distance, size_t *facet, double *point)
{
    crossing found = leave_surfaces(surfaces, triple_splat(x), triple_splat(v));
    return report_crossing(&found, distance, facet, point);
}

static bool bounce_once(const bl_surfaces *surfaces, double *x, double *v, double *distance,
                        size_t *facet, double first, double second)
{
    triple upright = about_pole((bl_spatial_law){.cosine = true}, splat(first), splat(second));
    crossing found = leave_surfaces(surfaces, triple_splat(x), triple_splat(v));
    if (!report_crossing(&found, distance, facet, x)) {
        return false;
    }
    triple_extract(about_normal(upright, found.normal), v);
    return true;
}

static bool surface_normal(const bl_surfaces *surfaces, const double *x, size_t facet,
                           double *normal)
{
    vec found = splat(0);
    triple inward = {found, found, found};
    for (size_t k = 0; k < surfaces->plane_count; k++) {
        const bl_plane_pair *pair = &surfaces->planes[k];
        vec sign = splat((pair->lower_facet == facet) - (pair->upper_facet == facet));
        inward = triple_along(inward, sign, triple_splat(pair->normal));
        found += magnitude(sign);
    }
    for (size_t k = 0; k < surfaces->wall_count; k++) {
        const bl_curved_wall *wall = &surfaces->walls[k];
        if (facet - wall->facet < (wall->half > 0 ? 3U : 1U)) {
            triple u = from_core(wall, wall_point(surfaces, wall, triple_splat(x)));
            found = triple_largest(u) - 0.5; /* The centre has no normal. */
            inward = wall_normal(wall, u);
        }
    }
    if (found[0] > 0) {
        triple_extract(inward, normal);
    }
    return found[0] > 0;
}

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

INLINE crossing enter_surfaces(const bl_surfaces *surfaces, triple x, triple v, departure *leaving)
{
    crossing best = {.flat = splat(1)};
    for (size_t k = 0; k < surfaces->plane_count; k++) {
        const bl_plane_pair *pair = &surfaces->planes[k];
        plane_view view = view_planes(pair, x, v);
        vec pace = 1 / view.speed;
        vec time = -view.behind * pace;
        vec parallel = BL_GRAZING * triple_largest(v) - view.speed;
        vec near = pair->forgiven - view.ahead;
        take_plane(&best, less(best.time, time), time, pair, false, view.falling);
        take_departure(
            leaving, view.ahead * pace,
            choose(view.falling, facet_lanes(pair->lower_facet), facet_lanes(pair->upper_facet)),
            least(near, -parallel));
        best.doubt = most(best.doubt, near);
    }
    for (size_t k = 0; k < surfaces->wall_count; k++) {
        const bl_curved_wall *wall = &surfaces->walls[k];
        triple u = wall_point(surfaces, wall, x);
        triple w = wall_direction(wall, v);
        triple radial = from_core(wall, u);
        vec excess = triple_dot(radial, radial) - 1;
        wall_root in = cross_wall(wall, u, w, false);
        wall_root out = cross_wall(wall, u, w, true);
        vec heading_out = least(excess + FLT_EPSILON, triple_dot(radial, w));
        take_wall(&best, less(best.time, in.time), in, wall, u, w, false);
        take_departure(leaving, out.time, wall_facet(wall, out), most(in.apart, heading_out));
        best.doubt = most(most(best.doubt, excess - WALL_DISTANT), -in.discriminant);
        best.doubt = most(best.doubt, least(WALL_FORGIVEN - magnitude(excess), -heading_out));
    }
    vec overlap = leaving->time - best.time;
    leaving->miss =
        most(leaving->miss, least(-overlap - BL_GRAZING * best.time, -best.doubt + SLOWEST_RATE));
    best.doubt = most(best.doubt, most(BL_GRAZING * best.time - overlap, SLOWEST_RATE - best.time));
    best.doubt = most(best.doubt, leaving->time - LONGEST_TIME / 2);
    land_on_surface(surfaces, &best, x, v);
    return best;
}

static void enter_packet(const bl_surfaces *surfaces, bl_packet *packet)
{
    for (size_t i = 0; i < packet->count; i += LANES) {
        departure leaving = {.time = splat(LONGEST_TIME)};
        crossing found = enter_surfaces(surfaces, triple_load(packet->x, i),
                                        triple_load(packet->v, i), &leaving);
        found.normal = triple_reversed(found.normal);
        store_crossing(&found, packet, i);
        store(packet->distance + i,
              choose(less(splat(0), leaving.miss), splat(INFINITY), load(packet->distance + i)));
        store(packet->exit_distance + i, leaving.time);
        store_words(packet->exit_facet + i, (bits)leaving.facet);
    }
}

static void contains_packet(const bl_surfaces *surfaces, bl_packet *packet)
{
    for (size_t i = 0; i < packet->count; i += LANES) {
        triple x = triple_load(packet->x, i);
        vec margin = 10 * PLANE_MARGIN * triple_largest(x);
        vec excess = splat(-1);
        vec plain_excess = excess;
        for (size_t k = 0; k < surfaces->plane_count; k++) {
            const bl_plane_pair *pair = &surfaces->planes[k];
            vec value = triple_dot(triple_splat(pair->normal), x);
            vec beyond = most(value - pair->upper, pair->lower - value);
            excess = most(excess, beyond);
            plain_excess = most(plain_excess, beyond - pair->forgiven - margin);
        }
        for (size_t k = 0; k < surfaces->wall_count; k++) {
            const bl_curved_wall *wall = &surfaces->walls[k];
            triple u = from_core(wall, wall_point(surfaces, wall, x));
            vec beyond = triple_dot(u, u) - 1;
            excess = most(excess, beyond);
            plain_excess = most(plain_excess, beyond - WALL_FORGIVEN - wall->largest * margin);
        }
        vec outside = choose(less(splat(0), plain_excess), splat(0), splat(BL_UNDECIDED));
        store(packet->distance + i, choose(less(excess, splat(0)), splat(1), outside));
    }
}

#endif
