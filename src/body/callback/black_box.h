/* What the shapes that are known only through a function share. Their tolerances are shares of the
 * way to the centre, so they hold under any affine map. */
#ifndef BL_BODY_CALLBACK_BLACK_BOX_H
#define BL_BODY_CALLBACK_BLACK_BOX_H

#include "body/axis_fit.h"
#include "body/construct.h"
#include <billiard/shapes.h>

typedef struct bl_black_box bl_black_box;

/* Each kind embeds this first. */
struct bl_black_box {
    bl_shape shape;
    /* Membership as the function has it, with no tolerance. */
    billiard_status (*holds)(const bl_black_box *self, const double *x, bool *inside,
                             billiard_error *error);
    bl_axis_fit fit; /* Numerical normals step along its axes. */
    double *weights; /* One over the way from the centre to the boundary along each coordinate. */
    double
        forgiven; /* How far outside a point still belongs, as a share of the way to the centre. */
    bool walked;  /* Rays start where earlier answers led, so one outside is a contradiction. */
};

/* The vectors in the scratch space. The functions below use only the last three. */
typedef struct bl_black_box_room {
    double *point, *vector;
    double *trial, *spoke, *rim;
} bl_black_box_room;

static inline bl_black_box_room bl_black_box_room_in(const bl_black_box *self, void *scratch)
{
    double *room = scratch;
    size_t stride = bl_padded(self->shape.size);
    return (bl_black_box_room){room, room + stride, room + 2 * stride, room + 3 * stride,
                               room + 4 * stride};
}

static inline bl_shape bl_black_box_shape(const bl_oracles *oracles, size_t n, double cost)
{
    return (bl_shape){oracles, n, 5 * bl_padded(n) * sizeof(double), cost};
}

#define BL_CALLBACK_FAILED(error, name, code)                                                      \
    BL_FAIL(error, BILLIARD_ERROR_CALLBACK, "the %s callback failed: it returned %d", name, code)
#define BL_ENDLESS(error)                                                                          \
    BL_FAIL(error, BILLIARD_ERROR_UNBOUNDED, "the body is unbounded: a ray never leaves it")

static inline billiard_status bl_ask_contains(billiard_contains_fn contains, void *data,
                                              const double *x, bool *inside, billiard_error *error)
{
    *inside = false;
    int code = contains(data, x, inside);
    return code == 0 ? BILLIARD_OK : BL_CALLBACK_FAILED(error, "contains", code);
}

/* A bound on the share of the way to the boundary that the vector v covers. */
double bl_black_box_size(const bl_black_box *self, const double *v);

/* The rounding errors of the point x, as such a share. */
double bl_black_box_noise(const bl_black_box *self, const double *x);

/* Membership of centre + factor (x - centre). */
billiard_status bl_black_box_holds_scaled(const bl_black_box *self, const double *x, double factor,
                                          bool *inside, void *scratch, billiard_error *error);

/* The `contains` oracle. */
billiard_status bl_black_box_contains(const bl_shape *shape, const double *x, bool *inside,
                                      void *scratch, billiard_error *error);

/* Refuses the origin of a ray if it is plainly outside. */
billiard_status bl_black_box_check_origin(const bl_black_box *self, const double *x, void *scratch,
                                          billiard_error *error);

/* The unit inward normal by differences of membership alone. `normal` may be x. */
billiard_status bl_numerical_normal(const bl_black_box *self, const double *x, double *normal,
                                    void *scratch, billiard_error *error);

/* Completes a body around a copy of `kind`, a struct of `bytes` whose shape, `holds` and centre are
 * set. `numerical` prepares for numerical normals. */
billiard_status bl_black_box_complete(billiard_body *body, const bl_black_box *kind, size_t bytes,
                                      bool numerical, billiard_error *error);

#endif
