/* A convex surface of triangles about the origin, laid out for finding where a ray leaves it.
 *
 * A ray meets the plane of a triangle at some point. If that lies beyond an edge, the neighbour's
 * plane is met sooner, so crossing such edges descends to the triangle that is hit. A table of
 * directions from the origin gives a start, after which few steps remain. */
#ifndef BL_KERNEL_TRIANGLES_H
#define BL_KERNEL_TRIANGLES_H

#include <stddef.h>
#include <stdint.h>

/* A point this many heights of the triangle beyond an edge is sooner reached through the table of
 * directions, which a descent asks again in its first few steps. */
#define BL_JUMP_HEIGHTS 1.5
#define BL_JUMP_STEPS 3

typedef struct bl_triangle_row {
    double form[3];
    uint64_t neighbour; /* Across the edge that faces the corner with this row's number. */
} bl_triangle_row;

/* With rows 0 and 1, a point p of the plane has the barycentric weights form . p for corners 0 and
 * 1. Row 2 is the plane, form . p = 1. Row 3 is the unit inward normal in the user's coordinates.
 */
enum { BL_PLANE_ROW = 2, BL_NORMAL_ROW = 3 };
typedef struct bl_triangle {
    bl_triangle_row rows[4];
} bl_triangle;

typedef struct bl_triangles {
    size_t count;
    bl_triangle *items;

    /* A direction is projected on the octahedron |p|_1 = 1, whose upper and lower halves are each a
     * square of `side` by `side` cells. A cell holds the triangle that its middle points at. */
    size_t side;
    uint32_t *cells;

    /* A ball about the origin and a box hold the surface. Where a ray leaves them gives its start.
     */
    double radius;
    double middle[3], half[3];

    double centre[3], map[3][3]; /* The user's x is at map (x - centre). */
    double member, origin; /* The highest form . p of a point in the body, and of a ray's origin. */
} bl_triangles;

#endif
