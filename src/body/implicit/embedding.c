#include "body/implicit/embedding.h"

#include "body/construct.h"
#include "body/implicit/scratch.h"
#include <float.h>
#include <math.h>
#include <string.h>

#define FAR 1e140     /* Past this from the origin, coordinates could overflow. */
#define FLATNESS 1e-9 /* How far off the affine hull a point may be, for its variable's size. */

typedef struct embedded {
    bl_shape shape;
    const bl_shape *inner;
    bl_matrix axes, coordinates;
    const bl_frame *frame;
    double *leeway; /* Each variable's, off the affine hull. */
} embedded;

typedef struct work {
    double *x, *back, *y, *v, *normal;
    void *inner;
} work;

static work divide(const embedded *self, double *rest)
{
    work w;
    w.x = bl_carve(&rest, self->shape.size);
    w.back = bl_carve(&rest, self->shape.size);
    w.y = bl_carve(&rest, self->inner->size);
    w.v = bl_carve(&rest, self->inner->size);
    w.normal = bl_carve(&rest, self->inner->size);
    w.inner = rest;
    return w;
}

/* Finds w->y, or returns false for an x that is off the affine hull or far away. */
static bool locate(const embedded *self, const double *x, const work *w)
{
    size_t n = self->shape.size;
    bl_along(n, x, -1, self->frame->origin, w->x);
    for (size_t j = 0; j < n; j++) {
        if (fabs(w->x[j]) > FAR) {
            return false;
        }
    }
    bl_project(&self->coordinates, w->x, w->y);
    if (self->inner->size < n) {
        bl_combine(&self->axes, w->y, w->back);
        for (size_t j = 0; j < n; j++) {
            if (fabs(w->back[j] - w->x[j]) > self->leeway[j]) {
                return false;
            }
        }
    }
    return true;
}

static void lift_normal(const embedded *self, const work *w, double *normal)
{
    bl_combine(&self->coordinates, w->normal, normal);
    if (self->inner->size < self->shape.size) {
        bl_project(&self->frame->basis, normal, w->v);
        bl_combine(&self->frame->basis, w->v, normal);
    }
    bl_normalise(self->shape.size, normal);
}

static billiard_status embedded_contains(const bl_shape *shape, const double *x, bool *inside,
                                         void *scratch, billiard_error *error)
{
    const embedded *self = (const embedded *)shape;
    work w = divide(self, scratch);
    *inside = locate(self, x, &w);
    return *inside ? self->inner->oracles->contains(self->inner, w.y, inside, w.inner, error)
                   : BILLIARD_OK;
}

static billiard_status embedded_cast(const bl_shape *shape, const double *x, const double *v,
                                     billiard_hit *hit, double *normal, void *scratch,
                                     billiard_error *error)
{
    const embedded *self = (const embedded *)shape;
    work w = divide(self, scratch);
    if (!locate(self, x, &w)) {
        return BL_OUTSIDE(error);
    }
    memcpy(w.x, v, shape->size * sizeof *v);
    double length = bl_normalise(shape->size, w.x);
    bl_project(&self->coordinates, w.x, w.v);
    BL_REQUIRE(bl_length(self->inner->size, w.v) > 0, error,
               "the direction is not within the body's affine hull");
    BL_TRY(self->inner->oracles->cast(self->inner, w.y, w.v, hit, normal ? w.normal : NULL, w.inner,
                                      error));
    hit->distance /= length;
    if (normal && isfinite(hit->distance)) {
        lift_normal(self, &w, normal);
    }
    return BILLIARD_OK;
}

static billiard_status embedded_normal(const bl_shape *shape, const double *x, size_t *facet,
                                       double *normal, void *scratch, billiard_error *error)
{
    const embedded *self = (const embedded *)shape;
    work w = divide(self, scratch);
    if (!locate(self, x, &w)) {
        return BL_OUTSIDE(error);
    }
    BL_TRY(self->inner->oracles->normal(self->inner, w.y, facet, w.normal, w.inner, error));
    lift_normal(self, &w, normal);
    return BILLIARD_OK;
}

static void embedded_snap(const bl_shape *shape, size_t facet, double *point, void *scratch)
{
    (void)facet;
    const embedded *self = (const embedded *)shape;
    if (self->inner->size < shape->size) {
        work w = divide(self, scratch);
        bl_along(shape->size, point, -1, self->frame->origin, w.x);
        bl_project(&self->coordinates, w.x, w.y);
        bl_combine(&self->axes, w.y, w.back);
        bl_along(shape->size, self->frame->origin, 1, w.back, point);
    }
}

static double column_length(const bl_matrix *a, size_t column)
{
    double length = 0;
    for (size_t i = 0; i < a->rows; i++) {
        length = hypot(length, bl_row(a, i)[column]);
    }
    return length;
}

double bl_embedding_noise(const bl_embedding *embedding, double radius)
{
    double noise = 0;
    for (size_t j = 0; j < embedding->axes.columns; j++) {
        double size = fabs(embedding->origin[j]) + radius * column_length(&embedding->axes, j);
        noise = hypot(noise, size * column_length(&embedding->coordinates, j));
    }
    return BL_NOISE * noise;
}

billiard_status bl_embed(const bl_embedding *embedding, const bl_shape *shape, billiard_body *body,
                         billiard_error *error)
{
    static const bl_oracles oracles = {.contains = embedded_contains,
                                       .cast = embedded_cast,
                                       .normal = embedded_normal,
                                       .snap = embedded_snap};
    size_t n = embedding->axes.columns, d = shape->size;
    embedded *self = BL_NEW(&body->pool, embedded, 1);
    double *leeway = BL_NEW(&body->pool, double, n);
    bl_matrix axes = bl_matrix_copy(&body->pool, &embedding->axes);
    bl_matrix coordinates = bl_matrix_copy(&body->pool, &embedding->coordinates);
    if (body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    double noise = bl_embedding_noise(embedding, 1);
    BL_TRY(bl_check_noise(noise, error));
    for (size_t j = 0; j < n; j++) {
        leeway[j] = (FLATNESS + noise) * column_length(&axes, j) +
                    64 * DBL_EPSILON * fabs(embedding->origin[j]);
    }
    size_t own = (2 * bl_padded(n) + 3 * bl_padded(d)) * sizeof(double);
    bl_shape outer = {&oracles, n, own + shape->scratch_bytes, shape->cost + (double)(n * d)};
    *self = (embedded){outer, shape, axes, coordinates, &body->frame, leeway};
    body->shape = &self->shape;
    body->info.facets = body->info.facet_numbers = 1;
    return bl_set_region(body, embedding->origin, &axes, shape, error);
}
