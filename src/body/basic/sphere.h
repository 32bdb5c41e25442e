/* A ray against a sphere about the origin. */
#ifndef BL_BODY_BASIC_SPHERE_H
#define BL_BODY_BASIC_SPHERE_H

#include "body/tolerance.h"
#include "kernel/matrix.h"
#include <math.h>

/* |x + t v|^2 = xx + 2 xv t + vv t^2. */
typedef struct bl_ray_square {
    double xx, xv, vv;
} bl_ray_square;

static inline bl_ray_square bl_square_ray(size_t n, const double *x, const double *v)
{
    if (n >= BL_PAD) {
        return (bl_ray_square){bl_dot(n, x, x), bl_dot(n, x, v), bl_dot(n, v, v)};
    }
    bl_ray_square ray = {0};
    for (size_t i = 0; i < n; i++) {
        ray.xx += x[i] * x[i];
        ray.xv += x[i] * v[i];
        ray.vv += v[i] * v[i];
    }
    return ray;
}

/* Whether a squared length is within a small `share` of the unit ball. */
static inline bool bl_in_sphere(double square, double share) { return square <= 1 + 2 * share; }

/* Where the ray leaves the unit sphere. One that starts just outside and misses stops where it is
 * nearest, so that errors never add up. */
static inline double bl_leave_sphere(bl_ray_square ray)
{
    if (ray.vv < 1e-280) {
        return INFINITY;
    }
    double gap = 1 - ray.xx;
    double discriminant = ray.xv * ray.xv + ray.vv * gap;
    double root = discriminant > 0 ? sqrt(discriminant) : 0;
    if (ray.xv < 0) {
        return (root - ray.xv) / ray.vv;
    }
    return gap > BL_NOISE ? gap / (root + ray.xv) : 0;
}

#endif
