/* A shape seen through an affine map. */
#include "body/analytic.h"
#include "body/shape.h"

#include "core/error.h"

typedef struct pullback {
    bl_shape shape;
    const bl_shape *inner;
    double *origin;
    bl_matrix axes;
    size_t first_facet;
} pullback;

/* The scratch holds three vectors of the inner shape, and then that shape's own. */
typedef struct mapped {
    double *point, *direction, *normal;
    void *scratch;
} mapped;

static mapped map_point(const pullback *self, const double *y, void *scratch)
{
    double *room = scratch;
    size_t stride = self->axes.stride;
    bl_combine(&self->axes, y, room);
    bl_along(self->inner->size, self->origin, 1, room, room);
    return (mapped){room, room + stride, room + 2 * stride, room + 3 * stride};
}

static void pull_normal(const pullback *self, const double *inner_normal, double *normal)
{
    bl_project(&self->axes, inner_normal, normal);
    bl_normalise(self->shape.size, normal);
}

static billiard_status contains(const bl_shape *shape, const double *y, bool *inside, void *scratch,
                                billiard_error *error)
{
    const pullback *self = (const pullback *)shape;
    mapped x = map_point(self, y, scratch);
    return self->inner->oracles->contains(self->inner, x.point, inside, x.scratch, error);
}

static billiard_status cast(const bl_shape *shape, const double *y, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    const pullback *self = (const pullback *)shape;
    mapped x = map_point(self, y, scratch);
    bl_combine(&self->axes, v, x.direction);
    BL_TRY(self->inner->oracles->cast(self->inner, x.point, x.direction, hit,
                                      normal != NULL ? x.normal : NULL, x.scratch, error));
    if (hit->facet != BILLIARD_NO_FACET) {
        hit->facet += self->first_facet;
        if (normal != NULL) {
            pull_normal(self, x.normal, normal);
        }
    }
    return BILLIARD_OK;
}

static billiard_status normal_at(const bl_shape *shape, const double *y, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    const pullback *self = (const pullback *)shape;
    mapped x = map_point(self, y, scratch);
    size_t inner_facet = *facet == BILLIARD_NO_FACET ? *facet : *facet - self->first_facet;
    BL_TRY(self->inner->oracles->normal(self->inner, x.point, &inner_facet, x.normal, x.scratch,
                                        error));
    *facet = inner_facet + self->first_facet;
    pull_normal(self, x.normal, normal);
    return BILLIARD_OK;
}

static bool list_walls(const bl_shape *shape, const bl_wall_map *map)
{
    const pullback *self = (const pullback *)shape;
    bl_wall_map inner = {.first_facet = map->first_facet + self->first_facet,
                         .analytic = map->analytic};
    for (size_t i = 0; i < self->inner->size && i < 3; i++) {
        inner.offset[i] = self->origin[i];
        for (size_t k = 0; k < shape->size; k++) {
            double weight = bl_matrix_at(&self->axes, k, i);
            bl_along(3, inner.matrix[i], weight, map->matrix[k], inner.matrix[i]);
            inner.offset[i] += weight * map->offset[k];
        }
    }
    return bl_list_walls(self->inner, &inner);
}

static const bl_shape *piece(const bl_shape *shape, bl_pool *pool, size_t *index)
{
    const pullback *self = (const pullback *)shape;
    const bl_shape *inner = bl_shape_piece(self->inner, pool, index);
    return inner != NULL ? bl_pull_back(pool, inner, self->origin, &self->axes, self->first_facet)
                         : NULL;
}

static const bl_oracles oracles = {.contains = contains,
                                   .cast = cast,
                                   .normal = normal_at,
                                   .list_walls = list_walls,
                                   .piece = piece};

const bl_shape *bl_pull_back(bl_pool *pool, const bl_shape *shape, const double *origin,
                             const bl_matrix *axes, size_t first_facet)
{
    pullback *self = BL_NEW(pool, pullback, 1);
    if (pool->failed) {
        return NULL;
    }
    if (shape->oracles == &oracles) {
        const pullback *other = (const pullback *)shape;
        *self = (pullback){.inner = other->inner,
                           .origin = BL_NEW(pool, double, other->inner->size),
                           .axes = bl_matrix_product(pool, axes, &other->axes),
                           .first_facet = first_facet + other->first_facet};
        if (!pool->failed) {
            bl_combine(&other->axes, origin, self->origin);
            bl_along(other->inner->size, other->origin, 1, self->origin, self->origin);
        }
    } else {
        *self = (pullback){.inner = shape,
                           .origin = BL_COPY(pool, double, origin, shape->size),
                           .axes = bl_matrix_copy(pool, axes),
                           .first_facet = first_facet};
    }
    size_t entries = bl_stored(&self->axes);
    self->shape = (bl_shape){.oracles = &oracles,
                             .size = axes->rows,
                             .scratch_bytes = 3 * self->axes.stride * sizeof(double) +
                                              self->inner->scratch_bytes,
                             .cost = self->inner->cost + 100 + 0.6 * (double)entries};
    return pool->failed ? NULL : &self->shape;
}
