/* Rays against one curved wall, in its own coordinates u, with one ray in each lane. */
#ifndef BL_KERNEL_WALL_LANES_H
#define BL_KERNEL_WALL_LANES_H

#include "kernel/ray_kernels.h"
#include "kernel/triple.h"

#define SLOWEST_RATE 1e-150 /* Stands for a rate of zero, so that dividing by it is safe. */
#define LONGEST_TIME 1e60   /* No ray that takes this long is decided. */

/* Nearer to a cone's apex than this share of its larger radius, roots lose too many digits. */
#define NEAR_APEX 1e-2

/* A wall with its kind beside it. Where that is a constant, the other kinds' code falls away. */
typedef struct wall_view {
    const bl_curved_wall *wall;
    bl_wall_kind kind;
} wall_view;

INLINE vec facet_lanes(uint64_t facet) { return (vec)((bits){0} + facet); }

INLINE bool is_diagonal(wall_view view)
{
    return view.kind == BL_ROUND_WALL || view.wall->diagonal;
}

INLINE triple wall_direction(wall_view view, triple v)
{
    const double(*w)[3] = view.wall->weights;
    return is_diagonal(view) ? (triple){w[0][0] * v.x, w[1][1] * v.y, w[2][2] * v.z}
                             : triple_mapped((const double *)w, v);
}

INLINE triple wall_point(const bl_analytic *analytic, wall_view view, triple x)
{
    return triple_plus(wall_direction(view, triple_minus(x, triple_splat(analytic->centre))),
                       triple_splat(view.wall->offset));
}

INLINE vec along_capsule(const bl_curved_wall *wall, vec height)
{
    return least(most(height, splat(-wall->half)), splat(wall->half));
}

/* Half the gradient of the wall's equation. */
INLINE triple wall_gradient(wall_view view, triple u)
{
    if (view.kind == BL_CAPSULE_WALL) {
        u.x -= along_capsule(view.wall, u.x);
    } else if (view.kind == BL_CONE_WALL) {
        u.x = -u.x;
    }
    return u;
}

/* Near the wall, about twice the distance outside it. */
INLINE vec wall_excess(wall_view view, triple u)
{
    triple gradient = wall_gradient(view, u);
    return view.kind == BL_CONE_WALL ? triple_dot(gradient, u) / most(u.x, splat(NEAR_APEX))
                                     : triple_dot(gradient, gradient) - 1;
}

INLINE triple wall_normal(wall_view view, triple u)
{
    triple own = wall_gradient(view, u);
    triple gradient = is_diagonal(view)
                          ? wall_direction(view, own)
                          : triple_mapped_back((const double *)view.wall->weights, own);
    vec length = root(most(triple_dot(gradient, gradient), splat(SLOWEST_RATE)));
    return triple_scaled(-1 / length, gradient);
}

typedef struct wall_root {
    vec time;
    vec doubt; /* Positive where the line passes by, or the root is not to be trusted. */
    vec apart; /* Positive where it passes by more than rounding. */
    vec cap;   /* The end of a capsule's axis that the root is about, or 0 on its wall. */
} wall_root;

INLINE wall_root sphere_root(triple u, triple w, bool leaving)
{
    vec a = most(triple_dot(w, w), splat(1e-200));
    vec b = triple_dot(u, w);
    vec discriminant = madd(a, 1 - triple_dot(u, u), b * b);
    vec spread = root(most(discriminant, splat(0)));
    return (wall_root){((leaving ? spread : -spread) - b) * (1 / a), -discriminant,
                       -madd(1e-14 * b, b, discriminant), splat(0)};
}

/* A line that meets a capsule's endless cylinder beyond an end can only meet that end's cap. */
INLINE wall_root capsule_root(const bl_curved_wall *wall, triple u, triple w, bool leaving)
{
    vec zero = splat(0);
    wall_root side = sphere_root((triple){zero, u.y, u.z}, (triple){zero, w.y, w.z}, leaving);
    vec height = madd(side.time, w.x, u.x);
    vec end = along_capsule(wall, height);
    mask beyond = less(splat(wall->half), magnitude(height));
    wall_root cap = sphere_root((triple){u.x - end, u.y, u.z}, w, leaving);
    return (wall_root){choose(beyond, cap.time, side.time), choose(beyond, cap.doubt, side.doubt),
                       choose(beyond, cap.apart, side.apart), choose(beyond, end, zero)};
}

INLINE vec bounded_time(vec time)
{
    return least(most(time, splat(-LONGEST_TIME)), splat(LONGEST_TIME));
}

/* Entering is leaving with time reversed. A line that is steeper than the wall also crosses the
 * cone's mirror image beyond the apex, and never leaves towards the wide end. */
INLINE wall_root cone_root(triple u, triple w, bool leaving)
{
    w = leaving ? w : triple_reversed(w);
    triple gradient = {-u.x, u.y, u.z};
    vec a = triple_dot((triple){-w.x, w.y, w.z}, w);
    vec b = triple_dot(gradient, w);
    vec c = triple_dot(gradient, u);
    vec discriminant = madd(b, b, -a * c);
    vec spread = root(most(discriminant, splat(0)));
    mask nearing = less(b, splat(0));
    vec steepness = choose(less(a, splat(SLOWEST_RATE)), least(a, splat(-SLOWEST_RATE)), a);
    vec below = choose(nearing, steepness, most(b + spread, splat(SLOWEST_RATE)));
    vec time = bounded_time(choose(nearing, spread - b, -c) / below);
    mask widening = less(splat(0), least(SLOWEST_RATE - a, w.x));
    time = choose(widening, splat(LONGEST_TIME), time);
    vec at_apex = NEAR_APEX - magnitude(madd(time, w.x, u.x));
    vec apart = least(a, -madd(splat(1e-14), madd(b, b, magnitude(a * c)), discriminant));
    return (wall_root){leaving ? time : -time, most(-discriminant, at_apex), apart, splat(0)};
}

INLINE wall_root cross_wall(wall_view view, triple u, triple w, bool leaving)
{
    return view.kind == BL_CAPSULE_WALL ? capsule_root(view.wall, u, w, leaving)
           : view.kind == BL_CONE_WALL  ? cone_root(u, w, leaving)
                                        : sphere_root(u, w, leaving);
}

INLINE vec wall_facet(wall_view view, wall_root found)
{
    vec facet = facet_lanes(view.wall->facet);
    if (view.kind == BL_CAPSULE_WALL) {
        facet = choose(less(found.cap, splat(0)), facet_lanes(view.wall->facet + 1), facet);
        facet = choose(less(splat(0), found.cap), facet_lanes(view.wall->facet + 2), facet);
    }
    return facet;
}

#endif
