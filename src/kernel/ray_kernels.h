/* The vector loops for rays, and the data that they work on. They settle only the ordinary case, a
 * hit well within one face, and leave the rest to a shape's oracles. */
#ifndef BL_KERNEL_RAY_KERNELS_H
#define BL_KERNEL_RAY_KERNELS_H

#include "kernel/matrix.h"
#include "kernel/packet.h"
#include <billiard/oracle.h>

/* Stands for an absent side. It is beyond any ordinary ray, and its products stay finite. */
#define BL_ABSENT_SIDE 1e140

/* An ordinary ray has coordinates below the first of these, and the largest entry of its direction
 * is between the other two. Squares of products of such numbers stay in range. */
#define BL_ORDINARY_POINT 1e40
#define BL_SHORTEST_DIRECTION 1e-20
#define BL_LONGEST_DIRECTION 1e20

/* A ray that nears a face at less than this share of its speed may be parallel to it. */
#define BL_GRAZING 1e-9

/* lower <= normal . x <= upper, for a unit normal. */
typedef struct bl_plane_pair {
    double normal[3], lower, upper;
    double forgiven; /* How far outside a ray may start. */
    uint64_t lower_facet, upper_facet;
} bl_plane_pair;

/* In terms of u = weights (x - centre) + offset. */
typedef enum bl_wall_kind {
    BL_OVAL_WALL,    /* |u| <= 1: an ellipsoid, or with a row of zeros an endless cylinder. */
    BL_ROUND_WALL,   /* The same, with diagonal weights that are all equal but for zeros. */
    BL_CAPSULE_WALL, /* u[0] counts only beyond -half and half. Its caps have the next two facets.
                      */
    BL_CONE_WALL     /* |(u[1], u[2])| <= u[0], where planes keep u[0] from 0 to 1. */
} bl_wall_kind;

typedef struct bl_curved_wall {
    bl_wall_kind kind;
    bool diagonal;
    double weights[3][3], offset[3];
    double half;
    double largest; /* Of the weights. */
    uint64_t facet;
} bl_curved_wall;

/* A body in three dimensions that planes and quadrics bound. */
typedef struct bl_analytic {
    const struct bl_ray_kernels *kernels;
    size_t plane_count, wall_count;
    bl_plane_pair *planes;
    bl_curved_wall *walls;
    size_t bound_count;             /* So many of the first planes have an axis as their normal. */
    const bl_plane_pair *bounds[3]; /* Those by their axis, or NULL. */
    bool simple;                    /* There are only bounds, and at most a round wall. */
    double centre[3];
} bl_analytic;

/* A direction about a normal in three dimensions, from two uniform numbers. */
typedef struct bl_spatial_law {
    bool cosine, two_sided;
} bl_spatial_law;

/* x = rotation y + translation, with a row-major rotation. */
typedef struct bl_rigid_motion {
    double *rotation, *translation;
} bl_rigid_motion;

/* A caller's ray. The results may be written over it. */
typedef struct bl_one_ray {
    const bl_rigid_motion *motion; /* NULL unless the body is placed. */
    const double *x, *v;
    billiard_hit *hit;
    double *point;  /* May be NULL. */
    double *onward; /* The direction after a bounce. */
} bl_one_ray;

/* Rows in any dimension. The arrays are padded with rows that have no sides. */
typedef struct bl_row_limits {
    double *lower, *upper; /* BL_ABSENT_SIDE in size where there is none. */
    double *margin;        /* More than the rounding error of a row's value in the body. */
    double *forgiven;      /* How far outside a ray may start. */
} bl_row_limits;

/* What the rows say of a ray. Times are to the margin of a row, and not to the row itself. */
typedef struct bl_row_finding {
    double first, second; /* When it reaches the two nearest rows. */
    size_t row;           /* The first of them, with the ray's slack and rate there. */
    double slack, rate;
    double clear; /* When it has left the margins that it starts in. */
    bool outside; /* Whether it starts outside by more than is forgiven. */
} bl_row_finding;

/* A finding in each lane, between calls of the kernels. It starts with `started` false. */
typedef struct bl_row_search {
    _Alignas(64) double lanes[7][BL_PAD];
    bool started;
} bl_row_search;

typedef struct bl_ray_kernels {
    /* Whether any entry is NaN, or at least `limit` in size. It raises no exception. */
    bool (*reaches)(size_t n, const double *x, double limit);

    /* For one ordinary ray. They return false, and write nothing, if it is not decided. `bounce`
     * takes two uniform numbers for the cosine law. */
    bool (*leave)(const bl_analytic *analytic, const bl_one_ray *ray);
    bool (*bounce)(const bl_analytic *analytic, const bl_one_ray *ray, double first, double second);
    bool (*normal)(const bl_analytic *analytic, const bl_rigid_motion *motion, const double *x,
                   size_t facet, double *normal);
    /* About `scale` times `normal`, which is a unit vector. */
    void (*direction)(bl_spatial_law law, const double *normal, double scale, double first,
                      double second, double *v);

    /* As the oracles for packets in shape.h. `enter_packet` also sets the exits, and its normals
     * point outwards; a miss has an infinite distance, and nothing else. */
    void (*leave_packet)(const bl_analytic *analytic, bl_packet *packet);
    void (*enter_packet)(const bl_analytic *analytic, bl_packet *packet);
    void (*contains_packet)(const bl_analytic *analytic, bl_packet *packet);

    /* Copy in `count` vectors or words that are `stride` bytes apart, with padding, and copy out
     * the vectors of the rays that have a bit. Words that have a bit in `raised` then go up by one.
     */
    void (*gather)(const char *from, size_t stride, size_t count, double to[3][BL_PACKET]);
    void (*gather_words)(char *from, size_t stride, size_t count, uint64_t raised, uint64_t *to);
    void (*spread)(double from[3][BL_PACKET], uint64_t rays, char *to, size_t stride);
    /* Replaces the rays that are not ordinary by one that is, and returns a bit for each. */
    uint64_t (*screen)(bl_packet *packet);
    /* A bit for each ray that is undecided, and in `misses` for each whose distance is infinite. */
    uint64_t (*undecided)(const bl_packet *packet, uint64_t *misses);
    /* Sets each normal to the ray's v, at unit length. */
    void (*normalise)(bl_packet *packet);
    /* bl_settle_point() for the hits that a shape's own kernel found. The bounds may be NULL. */
    void (*settle)(const double *lowest, const double *highest, bl_packet *packet);
    /* Moves each x and v into a placed body's own coordinates, and each point and normal back. */
    void (*to_body)(bl_rigid_motion motion, bl_packet *packet);
    void (*to_world)(bl_rigid_motion motion, bl_packet *packet);
    /* Draws each v about its normal, from Philox at the counter (particle, bounce). */
    void (*scatter)(bl_spatial_law law, uint64_t key, const uint64_t *particle,
                    const uint64_t *bounce, bl_packet *packet);
    /* The two uniform numbers that `scatter` would use. */
    void (*keyed_pair)(uint64_t key, uint64_t particle, uint64_t bounce, double pair[2]);

    /* Takes in a multiple of BL_PAD rows from `first` on, by their values at x and at v. */
    void (*search_rows)(const bl_row_limits *limits, size_t first, size_t count,
                        const double *values, const double *rates, bl_row_search *search);
    /* Takes in every row, from the transposed matrix, which it reads once for both products. */
    void (*search_columns)(const bl_row_limits *limits, const bl_matrix *columns, const double *x,
                           const double *v, bl_row_search *search);
    bl_row_finding (*end_search)(const bl_row_search *search);
} bl_ray_kernels;

#endif
