/* Two shapes at once: their intersection, or in different coordinates their product. */
#include "body/analytic.h"
#include "body/combine/composite.h"
#include "core/error.h"
#include <math.h>
#include <string.h>

/* The scratch holds two vectors, and then each member's own, so that both keep their warm starts.
 */
typedef struct pair {
    bl_shape shape;
    bl_member members[2];
    size_t scratch_at[2];
    size_t split;
} pair;

static void *scratch_for(const pair *self, size_t k, void *scratch)
{
    return (char *)scratch + self->scratch_at[k];
}

static billiard_status contains(const bl_shape *shape, const double *x, bool *inside, void *scratch,
                                billiard_error *error)
{
    const pair *self = (const pair *)shape;
    *inside = true;
    for (size_t k = 0; k < 2 && *inside; k++) {
        const bl_shape *member = self->members[k].shape;
        if (member != NULL) {
            BL_TRY(member->oracles->contains(member, x + self->members[k].first, inside,
                                             scratch_for(self, k, scratch), error));
        }
    }
    return BILLIARD_OK;
}

/* Whether the ray moves in a member's coordinates by enough to square. */
static bool moves(const bl_member *member, const double *v)
{
    for (size_t i = 0; member->shape != NULL && i < member->shape->size; i++) {
        if (fabs(v[member->first + i]) > 1e-100) {
            return true;
        }
    }
    return false;
}

static void embed(const pair *self, size_t k, const double *own, double *normal)
{
    const bl_member *member = &self->members[k];
    if (member->shape->size < self->shape.size) {
        memset(normal, 0, self->shape.size * sizeof *normal);
    }
    memcpy(normal + member->first, own, member->shape->size * sizeof *normal);
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    const pair *self = (const pair *)shape;
    *hit = (billiard_hit){.distance = INFINITY, .facet = BILLIARD_NO_FACET};
    for (size_t k = 0; k < 2; k++) {
        const bl_member *member = &self->members[k];
        billiard_hit own;
        if (!moves(member, v)) {
            continue;
        }
        BL_TRY(member->shape->oracles->cast(member->shape, x + member->first, v + member->first,
                                            &own, normal != NULL ? scratch : NULL,
                                            scratch_for(self, k, scratch), error));
        if (own.distance < hit->distance) {
            hit->distance = own.distance;
            hit->facet = own.facet;
            if (normal != NULL) {
                embed(self, k, scratch, normal);
            }
        }
    }
    return BILLIARD_OK;
}

/* The nearest face is the one that a ray from the origin through x meets. */
static billiard_status nearest_normal(const pair *self, const double *x, size_t *facet,
                                      double *normal, void *scratch, billiard_error *error)
{
    size_t n = self->shape.size;
    double *origin = (double *)scratch + bl_padded(n);
    billiard_hit hit;
    memset(origin, 0, n * sizeof *origin);
    BL_TRY(cast(&self->shape, origin, x, &hit, normal, scratch, error));
    BL_REQUIRE(!isinf(hit.distance), error, "x is not on the boundary");
    *facet = hit.facet;
    return BILLIARD_OK;
}

static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    const pair *self = (const pair *)shape;
    if (*facet == BILLIARD_NO_FACET) {
        return nearest_normal(self, x, facet, normal, scratch, error);
    }
    size_t k = *facet >= self->split;
    const bl_member *member = &self->members[k];
    BL_REQUIRE(member->shape != NULL, error, "that facet is no curved face of the body");
    BL_TRY(member->shape->oracles->normal(member->shape, x + member->first, facet, scratch,
                                          scratch_for(self, k, scratch), error));
    embed(self, k, scratch, normal);
    return BILLIARD_OK;
}

static bool list_walls(const bl_shape *shape, const bl_wall_map *map)
{
    const bl_member *members = ((const pair *)shape)->members;
    bool listed = true;
    for (size_t k = 0; k < 2 && listed; k++) {
        bl_wall_map own = *map;
        for (size_t i = 0; i + members[k].first < 3; i++) {
            memcpy(own.matrix[i], map->matrix[i + members[k].first], sizeof own.matrix[i]);
            own.offset[i] = map->offset[i + members[k].first];
        }
        listed = bl_list_walls(members[k].shape, &own);
    }
    return listed;
}

static const bl_shape *piece(const bl_shape *shape, bl_pool *pool, size_t *index)
{
    const bl_member *members = ((const pair *)shape)->members;
    for (size_t k = 0; k < 2 && !pool->failed; k++) {
        const bl_shape *own =
            members[k].shape != NULL ? bl_shape_piece(members[k].shape, pool, index) : NULL;
        if (own != NULL) {
            return bl_shape_pair(pool, shape->size, (bl_member){0},
                                 (bl_member){own, members[k].first}, 0);
        }
    }
    return NULL;
}

static const bl_oracles oracles = {.contains = contains,
                                   .cast = cast,
                                   .normal = normal_at,
                                   .list_walls = list_walls,
                                   .piece = piece};

const bl_shape *bl_shape_pair(bl_pool *pool, size_t size, bl_member first, bl_member second,
                              size_t split)
{
    if (first.shape == NULL || second.shape == NULL) {
        const bl_shape *only = first.shape != NULL ? first.shape : second.shape;
        if (only == NULL || only->size == size) {
            return only;
        }
    }
    pair self = {.shape = {&oracles, size, 2 * bl_padded(size) * sizeof(double), 40},
                 .members = {first, second},
                 .split = split};
    for (size_t k = 0; k < 2; k++) {
        const bl_shape *member = self.members[k].shape;
        self.scratch_at[k] = self.shape.scratch_bytes;
        self.shape.scratch_bytes += bl_aligned_scratch(member);
        self.shape.cost += member != NULL ? member->cost : 0;
    }
    return (const bl_shape *)BL_COPY(pool, pair, &self, 1);
}

const bl_shape *bl_region_shape(bl_pool *pool, const bl_region *region)
{
    const bl_shape *flat = bl_slab_shape(pool, &region->slabs);
    bl_member none_or_flat = {
        region->slabs.normals.rows > 0 || region->curved == NULL ? flat : NULL, 0};
    return bl_shape_pair(pool, region->dimension, none_or_flat, (bl_member){region->curved, 0}, 0);
}
