/* The vector loops for rays, and the data that they work on. They settle only the ordinary case, a
 * hit well within one face, and leave the rest to a shape's oracles. */
#ifndef BL_KERNEL_RAY_KERNELS_H
#define BL_KERNEL_RAY_KERNELS_H

#include "kernel/matrix.h"
#include "kernel/packet.h"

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

/* |u| <= 1, where u = weights (x - centre) + offset. It is an ellipsoid, or with a row of zeros an
 * endless cylinder. In a capsule, u[0] counts only by how far it is past -half or half. */
typedef struct bl_curved_wall {
    double weights[3][3], offset[3];
    double half;    /* 0 but for a capsule, whose caps have the two facet numbers after its own. */
    double largest; /* Of the weights. */
    bool diagonal;
    bool round; /* Diagonal, each weight is 0 or `largest`, and `half` is 0. */
    uint64_t facet;
} bl_curved_wall;

/* A body in three dimensions that planes and quadrics bound. */
typedef struct bl_surfaces {
    const struct bl_ray_kernels *kernels;
    size_t plane_count, wall_count;
    bl_plane_pair *planes;
    bl_curved_wall *walls;
    double centre[3];
} bl_surfaces;

/* A direction about a normal in three dimensions, from two uniform numbers. */
typedef struct bl_spatial_law {
    bool cosine, two_sided;
} bl_spatial_law;

/* x = rotation y + translation, in three dimensions. */
typedef struct bl_rigid_motion {
    const double *rotation, *translation;
} bl_rigid_motion;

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
    double clear;   /* When it has left the margins that it starts in. */
    double outside; /* Positive if it starts outside by more than is forgiven. */
} bl_row_finding;

/* A finding in each lane, between calls of the kernels. It starts with `started` false. */
typedef struct bl_row_search {
    _Alignas(64) double lanes[7][BL_PAD];
    bool started;
} bl_row_search;

typedef struct bl_ray_kernels {
    /* Whether any entry is NaN, or at least `limit` in size. It raises no exception. */
    bool (*reaches)(size_t n, const double *x, double limit);

    /* For one ordinary ray. They return false, and write nothing, if it is not decided. `point` may
     * be NULL or x. `bounce` takes two uniform numbers for the cosine law. */
    bool (*leave)(const bl_surfaces *surfaces, const double *x, const double *v, double *distance,
                  size_t *facet, double *point);
    bool (*bounce)(const bl_surfaces *surfaces, double *x, double *v, double *distance,
                   size_t *facet, double first, double second);
    bool (*normal)(const bl_surfaces *surfaces, const double *x, size_t facet, double *normal);
    /* About `scale` times `normal`, which is a unit vector. */
    void (*direction)(bl_spatial_law law, const double *normal, double scale, double first,
                      double second, double *v);

    /* As the oracles for packets in shape.h. `enter_packet` also sets the exits, and its normals
     * point outwards; a miss has an infinite distance, and nothing else. */
    void (*leave_packet)(const bl_surfaces *surfaces, bl_packet *packet);
    void (*enter_packet)(const bl_surfaces *surfaces, bl_packet *packet);
    void (*contains_packet)(const bl_surfaces *surfaces, bl_packet *packet);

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
