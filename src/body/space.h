/* Vectors of three numbers. */
#ifndef BL_BODY_SPACE_H
#define BL_BODY_SPACE_H

#include <math.h>

typedef struct bl_xyz {
    double x, y, z;
} bl_xyz;

static inline bl_xyz bl_xyz_load(const double *from) { return (bl_xyz){from[0], from[1], from[2]}; }

static inline void bl_xyz_store(double *to, bl_xyz a)
{
    to[0] = a.x;
    to[1] = a.y;
    to[2] = a.z;
}

static inline bl_xyz bl_xyz_minus(bl_xyz a, bl_xyz b)
{
    return (bl_xyz){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline bl_xyz bl_xyz_times(double t, bl_xyz a)
{
    return (bl_xyz){t * a.x, t * a.y, t * a.z};
}

/* a + t b. */
static inline bl_xyz bl_xyz_along(bl_xyz a, double t, bl_xyz b)
{
    return (bl_xyz){a.x + t * b.x, a.y + t * b.y, a.z + t * b.z};
}

static inline double bl_xyz_dot(bl_xyz a, bl_xyz b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline double bl_xyz_length(bl_xyz a) { return sqrt(bl_xyz_dot(a, a)); }

static inline bl_xyz bl_xyz_cross(bl_xyz a, bl_xyz b)
{
    return (bl_xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The product of a row-major matrix of order 3 with a. */
static inline bl_xyz bl_xyz_map(const double *matrix, bl_xyz a)
{
    return (bl_xyz){bl_xyz_dot(bl_xyz_load(matrix), a), bl_xyz_dot(bl_xyz_load(matrix + 3), a),
                    bl_xyz_dot(bl_xyz_load(matrix + 6), a)};
}

#endif
