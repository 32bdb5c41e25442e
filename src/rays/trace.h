/* Following one ray through any body, in the body's own coordinates. */
#ifndef BL_RAYS_TRACE_H
#define BL_RAYS_TRACE_H

#include "body/body.h"

/* What a query has to work with. It is passed by value, so a callee's vectors free themselves. */
typedef struct bl_tracer {
    const billiard_body *body;
    void *scratch;
    double *spare; /* Room for `spare_length` numbers. */
    size_t spare_length;
    double blur; /* What single precision does to the origin beyond its own coordinates' size. */
    bool placed; /* The caller's own coordinates were other than these. */
} bl_tracer;

/* Takes room for `count` vectors, one after another. It fails only without a workspace. */
billiard_status bl_take_vectors(bl_tracer *tracer, size_t count, double **vectors,
                                billiard_error *error);

/* What is found on a ray. The vectors may be NULL, and are written only where there is a face. */
typedef struct bl_ray_result {
    billiard_hit hit;
    billiard_hit exit; /* Of a ray from outside, whose `hit` is its entry. */
    double *point;     /* May be the ray's origin. */
    double *normal;    /* Faces the ray. */
} bl_ray_result;

/* Both take a finite x, and a v of ordinary length within the affine hull. */
typedef billiard_status bl_trace_fn(bl_tracer tracer, const double *x, const double *v,
                                    bl_ray_result *result, billiard_error *error);
bl_trace_fn bl_trace_exit, bl_trace_entry;

/* How far along a unit normal single precision can have moved x. */
double bl_single_precision(const bl_tracer *tracer, const double *x, const double *normal);

/* Puts x on the affine hull as `moved`, and adds the move to the blur. False if x is further from
 * the hull than single precision explains. */
bool bl_move_to_hull(bl_tracer *tracer, const double *x, double *moved);

/* Where the line from the body's centre through a point meets the boundary. */
typedef struct bl_radial_hit {
    double *direction, *normal; /* Room that the caller gives. The direction has unit length. */
    double reach, distance;     /* From the centre to the boundary, and to the point. */
    size_t facet;
} bl_radial_hit;

billiard_status bl_cast_from_centre(const bl_tracer *tracer, const double *x, bl_radial_hit *found,
                                    billiard_error *error);

/* Rids a computed hit of its rounding errors. */
void bl_finish_hit(const bl_tracer *tracer, size_t facet, double *point);

#endif
