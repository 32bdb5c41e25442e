/* Slabs behind the table of oracles, for the public oracles and for preparation. Walks do not come
 * this way: they keep the slacks. */
#include "body/combine/composite.h"
#include "body/tolerance.h"
#include <math.h>

typedef struct slab_shape {
    bl_shape shape;
    bl_slabs slabs;
} slab_shape;

/* Leaves each row's value in `values`. */
static bool holds(const bl_slabs *slabs, const double *x, double share, double *values)
{
    double noise = BL_NOISE * bl_length(slabs->normals.columns, x);
    bl_project(&slabs->normals, x, values);
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        if (values[i] > slabs->upper[i] * (1 + share) + noise ||
            values[i] < slabs->lower[i] * (1 + share) - noise) {
            return false;
        }
    }
    return true;
}

static billiard_status contains(const bl_shape *shape, const double *x, bool *inside, void *scratch,
                                billiard_error *error)
{
    (void)error;
    *inside = holds(&((const slab_shape *)shape)->slabs, x, BL_FORGIVEN, scratch);
    return BILLIARD_OK;
}

static size_t side_normal(const bl_slabs *slabs, size_t row, bool upper, double *normal)
{
    for (size_t j = 0; normal != NULL && j < slabs->normals.columns; j++) {
        normal[j] = (upper ? -1 : 1) * bl_row(&slabs->normals, row)[j];
    }
    return upper ? slabs->upper_facet[row] : slabs->lower_facet[row];
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    const bl_slabs *slabs = &((const slab_shape *)shape)->slabs;
    size_t count = slabs->normals.rows;
    double *values = scratch;
    double *rates = values + bl_padded(count);
    if (!holds(slabs, x, 2 * BL_PLAINLY, values)) {
        return BL_OUTSIDE(error);
    }
    bl_project(&slabs->normals, v, rates);
    double parallel = BL_NOISE * bl_length(shape->size, v);
    size_t nearest = count;
    *hit = (billiard_hit){.distance = INFINITY, .facet = BILLIARD_NO_FACET};
    for (size_t i = 0; i < count; i++) {
        double speed = fabs(rates[i]);
        double slack = rates[i] > 0 ? slabs->upper[i] - values[i] : values[i] - slabs->lower[i];
        if (speed > parallel && slack < hit->distance * speed) {
            hit->distance = slack > 0 ? slack / speed : 0;
            nearest = i;
        }
    }
    if (nearest < count) {
        hit->facet = side_normal(slabs, nearest, rates[nearest] > 0, normal);
    }
    return BILLIARD_OK;
}

static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    const bl_slabs *slabs = &((const slab_shape *)shape)->slabs;
    double *values = scratch;
    double least = INFINITY;
    if (*facet == BILLIARD_NO_FACET) {
        bl_project(&slabs->normals, x, values);
    }
    size_t wanted = *facet;
    for (size_t side = 0; side < 2 * slabs->normals.rows; side++) {
        size_t i = side / 2;
        bool upper = side % 2 == 0;
        double bound = upper ? slabs->upper[i] : slabs->lower[i];
        double gap = wanted == BILLIARD_NO_FACET ? fabs(bound - values[i]) : 0;
        if (!isinf(bound) && gap < least &&
            (wanted == BILLIARD_NO_FACET || wanted == side_normal(slabs, i, upper, NULL))) {
            least = gap;
            *facet = side_normal(slabs, i, upper, normal);
        }
    }
    BL_REQUIRE(!isinf(least), error, "that facet is redundant or an equation, so it has no normal");
    return BILLIARD_OK;
}

static const bl_oracles oracles = {.contains = contains, .cast = cast, .normal = normal_at};

const bl_shape *bl_slab_shape(bl_pool *pool, const bl_slabs *slabs)
{
    const bl_matrix *normals = &slabs->normals;
    slab_shape self = {{&oracles, normals->columns, 2 * bl_padded(normals->rows) * sizeof(double),
                        (double)normals->rows * (10 + (double)normals->stride / 2)},
                       *slabs};
    return (const bl_shape *)BL_COPY(pool, slab_shape, &self, 1);
}
