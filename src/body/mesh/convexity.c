/* Tests between neighbours prove an exact mesh convex. They cannot clear a rounded one, since a
 * fine mesh hides a deep, smooth dent in bends that are each as small as rounding, so that is
 * measured against the hull of its vertices. */
#include "body/mesh/convexity.h"
#include "body/run_qhull.h"

#define FLAT_EDGE                                                                                  \
    1e-12          /* How far a neighbour's corner may rise above the plane of an exact mesh. */
#define TILTED 0.1 /* The angle to the hull at which a sliver's own plane is given up. */

/* A closed surface whose edges all bend outwards is convex if it goes round the origin once. */
static bool is_plainly_convex(const bl_surface *surface, const bl_xyz *planes)
{
    double solid_angle = 0;
    for (size_t t = 0; t < surface->triangles; t++) {
        if (bl_is_collapsed(surface, t)) {
            continue;
        }
        bl_xyz unit[3];
        for (size_t k = 0; k < 3; k++) {
            bl_xyz corner = bl_corner(surface, t, k);
            bl_xyz beside = planes[surface->neighbours[3 * t + k]];
            if (bl_xyz_dot(beside, beside) == 0 || bl_xyz_dot(beside, corner) > 1 + FLAT_EDGE) {
                return false;
            }
            unit[k] = bl_xyz_times(1 / bl_xyz_length(corner), corner);
        }
        solid_angle += 2 * atan2(bl_xyz_dot(unit[0], bl_xyz_cross(unit[1], unit[2])),
                                 1 + bl_xyz_dot(unit[0], unit[1]) + bl_xyz_dot(unit[1], unit[2]) +
                                     bl_xyz_dot(unit[2], unit[0]));
    }
    return fabs(solid_angle - 4 * M_PI) < 1;
}

typedef struct hull {
    bl_pool pool;
    bl_surface surface;
    bl_triangles tables;
} hull;

static billiard_status read_triangles(qhT *qh, void *data, billiard_error *error)
{
    hull *self = data;
    bl_surface *surface = &self->surface;
    surface->vertices = (size_t)qh->num_points;
    surface->points = BL_COPY(&self->pool, bl_xyz, qh->first_point, surface->vertices);
    surface->corners = BL_NEW(&self->pool, uint32_t, 3 * (size_t)qh->num_facets);
    if (self->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    for (facetT *facet = qh->facet_list; facet && facet->next; facet = facet->next) {
        for (size_t k = 0; k < 3; k++) {
            const vertexT *vertex = SETelem_(facet->vertices, k);
            surface->corners[3 * surface->triangles + k] = (uint32_t)qh_pointid(qh, vertex->point);
        }
        surface->triangles++;
    }
    return BILLIARD_OK;
}

static billiard_status find_hull(const bl_surface *surface, hull *self, billiard_error *error)
{
    bool *taken = BL_NEW(&self->pool, bool, surface->vertices);
    double *points = BL_NEW(&self->pool, double, 3 * surface->vertices);
    if (self->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    size_t count = 0;
    for (size_t k = 0; k < 3 * surface->triangles; k++) {
        uint32_t vertex = surface->corners[k];
        if (!taken[vertex] && !bl_is_collapsed(surface, k / 3)) {
            taken[vertex] = true;
            bl_xyz_store(points + 3 * count++, surface->points[vertex]);
        }
    }
    /* Qhull nudges the points by about 1e-10, so that it need merge no coplanar triangles. */
    BL_TRY(bl_run_qhull("QJ", 3, count, points, read_triangles, self, error));
    if (self->surface.triangles == 0) {
        return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "the mesh's convex hull cannot be found");
    }
    BL_TRY(bl_close_surface(&self->pool, &self->surface, 0, error));
    const bl_xyz *planes = bl_surface_planes(&self->pool, &self->surface);
    return bl_make_tables(&self->pool, &self->surface, planes, &self->tables, error);
}

static billiard_status compare_with_hull(const bl_surface *surface, const bl_triangles *tables,
                                         double forgiven, bl_xyz *planes, double *depth,
                                         billiard_error *error)
{
    size_t deepest = 0, folded = SIZE_MAX;
    double farthest = 0;
    for (size_t t = 0, above; t < surface->triangles; t++) {
        if (bl_is_collapsed(surface, t)) {
            continue;
        }
        double short_by = 1 - bl_mesh_gauge(tables, bl_centroid(surface, t), &above);
        bl_xyz plane = bl_triangle_form(tables, above, BL_PLANE_ROW);
        double length = bl_xyz_length(plane);
        deepest = short_by / length > farthest ? t : deepest;
        farthest = fmax(farthest, short_by / length);
        /* The depth is concave, so nowhere in the triangle is it thrice that at the centroid. */
        *depth = fmax(*depth, 3 * short_by);
        folded = bl_triangle_height(surface, t) < -2 * forgiven ? t : folded;
        if (bl_xyz_length(planes[t]) > 0 &&
            bl_xyz_length(bl_xyz_minus(planes[t], plane)) > TILTED * length) {
            planes[t] = plane;
        }
    }
    BL_REQUIRE(farthest <= forgiven, error,
               "the mesh is not convex: triangle %zu lies in a dent, about %.1g of the mesh's "
               "width deep",
               deepest + 1, farthest / 2);
    BL_REQUIRE(folded == SIZE_MAX, error,
               "the mesh is not convex: triangle %zu is folded over its neighbours", folded + 1);
    return BILLIARD_OK;
}

billiard_status bl_check_convexity(const bl_surface *surface, double forgiven, bl_xyz *planes,
                                   double *depth, billiard_error *error)
{
    *depth = 0;
    if (is_plainly_convex(surface, planes)) {
        return BILLIARD_OK;
    }
    hull around = {0};
    billiard_status status = find_hull(surface, &around, error);
    if (status == BILLIARD_OK) {
        status = compare_with_hull(surface, &around.tables, forgiven, planes, depth, error);
    }
    bl_pool_free(&around.pool);
    return status;
}
