#include "body/mesh/mesh_shape.h"
#include "body/tolerance.h"
#include "core/order.h"
#include "kernel/kernels.h"

#define CAST_CYCLES 250
#define NOWHERE 1e-12 /* A shorter path, in widths, may be stuck in a corner. */

static const bl_oracles user_oracles;

static const bl_triangles *tables_of(const bl_shape *shape)
{
    return &((const bl_mesh_shape *)shape)->tables;
}

static inline bl_xyz place(const bl_triangles *mesh, const double *x)
{
    return bl_xyz_map(mesh->map[0], bl_xyz_minus(bl_xyz_load(x), bl_xyz_load(mesh->centre)));
}

/* Such a point is outside, and could make a descent overflow. */
static inline bool is_far(const bl_triangles *mesh, bl_xyz y)
{
    return fabs(y.x) + fabs(y.y) + fabs(y.z) > 2 * mesh->radius;
}

static inline void write_normal(const bl_shape *shape, size_t triangle, double *normal)
{
    if (shape->oracles == &user_oracles) {
        bl_xyz_store(normal, bl_triangle_form(tables_of(shape), triangle, BL_NORMAL_ROW));
    } else {
        bl_xyz plane = bl_triangle_form(tables_of(shape), triangle, BL_PLANE_ROW);
        bl_xyz_store(normal, bl_xyz_times(-1 / bl_xyz_length(plane), plane));
    }
}

static billiard_status contains(const bl_shape *shape, const double *x, bool *inside, void *scratch,
                                billiard_error *error)
{
    (void)scratch, (void)error;
    const bl_triangles *mesh = tables_of(shape);
    size_t triangle;
    bl_xyz y = place(mesh, x);
    *inside = !is_far(mesh, y) && bl_mesh_gauge(mesh, y, &triangle) <= mesh->member;
    return BILLIARD_OK;
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    (void)scratch;
    const bl_triangles *mesh = tables_of(shape);
    bl_xyz y = place(mesh, x);
    if (is_far(mesh, y)) {
        return BL_OUTSIDE(error);
    }
    bl_xyz w = bl_xyz_map(mesh->map[0], bl_xyz_load(v));
    if (bl_xyz_dot(w, w) < 1e-280) { /* As when the ray moves only another factor of a product. */
        *hit = (billiard_hit){.distance = INFINITY, .facet = BILLIARD_NO_FACET};
        return BILLIARD_OK;
    }
    hit->distance = bl_mesh_exit(mesh, y, w, &hit->facet);
    if (hit->distance < 0) {
        return BL_OUTSIDE(error);
    }
    if (normal != NULL) {
        write_normal(shape, hit->facet, normal);
    }
    return BILLIARD_OK;
}

static bool leave(const bl_shape *shape, const double *x, const double *v, billiard_hit *hit,
                  double *point, double *normal)
{
    const bl_mesh_shape *self = (const bl_mesh_shape *)shape;
    const bl_triangles *mesh = &self->tables;
    bl_xyz y = place(mesh, x), w = bl_xyz_map(mesh->map[0], bl_xyz_load(v));
    size_t facet = 0;
    double time = is_far(mesh, y) ? -1 : bl_mesh_exit(mesh, y, w, &facet);
    if (time * (fabs(w.x) + fabs(w.y) + fabs(w.z)) < NOWHERE) {
        return false;
    }
    const double *inward = mesh->items[facet].rows[BL_NORMAL_ROW].form;
    for (size_t j = 0; point != NULL && j < 3; j++) {
        /* A triangle whose normal is along an axis lies on that variable's bound, if it has one. */
        double low = inward[j] == -1 && isfinite(self->most[j]) ? self->most[j] : self->least[j];
        double high = inward[j] == 1 && isfinite(self->least[j]) ? self->least[j] : self->most[j];
        point[j] = bl_smaller(bl_larger(x[j] + time * v[j], low), high);
    }
    *hit = (billiard_hit){.distance = time, .facet = facet};
    if (normal != NULL) {
        bl_xyz_store(normal, bl_xyz_load(inward));
    }
    return true;
}

static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    (void)scratch, (void)error;
    const bl_triangles *mesh = tables_of(shape);
    if (*facet >= mesh->count || !bl_can_be_hit(mesh, *facet)) {
        bl_mesh_gauge(mesh, place(mesh, x), facet);
    }
    write_normal(shape, *facet, normal);
    return BILLIARD_OK;
}

static void cast_packet(const bl_shape *shape, bl_packet *packet, void *scratch)
{
    (void)scratch;
    ((const bl_mesh_shape *)shape)->kernels->mesh_cast(tables_of(shape), packet);
}

static void contains_packet(const bl_shape *shape, bl_packet *packet, void *scratch)
{
    (void)scratch;
    ((const bl_mesh_shape *)shape)->kernels->mesh_contains(tables_of(shape), packet);
}

static const bl_oracles user_oracles = {.contains = contains,
                                        .cast = cast,
                                        .normal = normal_at,
                                        .leave = leave,
                                        .cast_packet = cast_packet,
                                        .contains_packet = contains_packet};
static const bl_oracles round_oracles = {.contains = contains, .cast = cast, .normal = normal_at};

const bl_shape *bl_mesh_shape_new(bl_pool *pool, const bl_triangles *tables,
                                  const bl_surface *surface, const double *least,
                                  const double *most)
{
    bl_mesh_shape self = {.shape = {.oracles = &user_oracles, .size = 3, .cost = CAST_CYCLES},
                          .tables = *tables,
                          .surface = *surface,
                          .kernels = bl_kernel_variant(0)};
    for (size_t j = 0; j < 3; j++) {
        self.least[j] = least != NULL ? least[j] : -INFINITY;
        self.most[j] = most != NULL ? most[j] : INFINITY;
    }
    return (const bl_shape *)BL_COPY(pool, bl_mesh_shape, &self, 1);
}

const bl_shape *bl_round_mesh_new(bl_pool *pool, const bl_triangles *tables)
{
    bl_mesh_shape self = {.shape = {.oracles = &round_oracles, .size = 3, .cost = CAST_CYCLES},
                          .tables = *tables};
    for (size_t i = 0; i < 3; i++) {
        self.tables.centre[i] = 0;
        bl_xyz_store(self.tables.map[i], (bl_xyz){i == 0, i == 1, i == 2});
    }
    return (const bl_shape *)BL_COPY(pool, bl_mesh_shape, &self, 1);
}

const bl_mesh_shape *bl_as_mesh(const bl_shape *shape)
{
    return shape != NULL && shape->oracles == &user_oracles ? (const bl_mesh_shape *)shape : NULL;
}
