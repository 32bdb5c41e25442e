/* One thread's use of a body: scratch space, and where the body is placed. */
#ifndef BL_RAYS_WORKSPACE_H
#define BL_RAYS_WORKSPACE_H

#include "body/body.h"
#include "kernel/ray_kernels.h"

/* The most vectors that a query needs at once. */
#define BL_SPARE_VECTORS 16

struct billiard_workspace {
    bl_pool pool;
    const billiard_body *body;
    void *scratch; /* The shape's. */
    double *spare; /* BL_SPARE_VECTORS vectors. */
    bool placed;
    bl_rigid_motion motion; /* Its arrays are NULL until the body is first placed. */
};

/* From the world's coordinates to a placed body's own, and back. `out` is not `in`. */
void bl_to_body(const billiard_workspace *workspace, const double *in, bool is_point, double *out);
void bl_to_world(const billiard_workspace *workspace, const double *in, bool is_point, double *out);

#endif
