#include "body/mesh/mesh_tables.h"
#include "core/order.h"

/* The barycentric weights of a thinner triangle would keep fewer than five digits. */
#define THINNEST 1e-11

/* With this many cells a triangle, most descents end where they start. Small meshes get more. */
#define CELLS_A_TRIANGLE 12
#define CELLS_A_FEW_TRIANGLES 200
#define FEW_CELLS 32768

/* How many triangles without area a link may pass over. */
#define MOST_PASSED 64

static double edge_length(const bl_surface *surface, size_t triangle, size_t k)
{
    return bl_xyz_length(
        bl_xyz_minus(bl_corner(surface, triangle, k + 1), bl_corner(surface, triangle, k + 2)));
}

double bl_triangle_height(const bl_surface *surface, size_t triangle)
{
    double longest = 0;
    for (size_t k = 0; k < 3; k++) {
        longest = fmax(longest, edge_length(surface, triangle, k));
    }
    bl_xyz area = bl_area_vector(surface, triangle);
    double side = bl_xyz_dot(area, bl_corner(surface, triangle, 0));
    return longest > 0 ? (side > 0 ? 1 : -1) * bl_xyz_length(area) / longest : 0;
}

bl_xyz *bl_surface_planes(bl_pool *pool, const bl_surface *surface)
{
    bl_xyz *planes = BL_NEW(pool, bl_xyz, surface->triangles);
    for (size_t t = 0; t < surface->triangles && planes != NULL; t++) {
        if (bl_triangle_height(surface, t) > THINNEST) {
            bl_xyz area = bl_area_vector(surface, t);
            planes[t] = bl_xyz_times(1 / bl_xyz_dot(area, bl_corner(surface, t, 0)), area);
        }
    }
    return planes;
}

/* The corners are first moved along their rays onto the plane, which need not be their own. */
static void set_forms(const bl_surface *surface, size_t t, bl_xyz plane, bl_triangle *triangle)
{
    bl_xyz_store(triangle->rows[BL_PLANE_ROW].form, plane);
    for (size_t k = 0; k < 2; k++) {
        bl_xyz own = bl_corner(surface, t, k), next = bl_corner(surface, t, k + 1);
        bl_xyz wall = bl_xyz_cross(next, bl_xyz_minus(bl_corner(surface, t, k + 2), next));
        double scale = bl_xyz_dot(plane, own) / bl_xyz_dot(wall, bl_xyz_minus(own, next));
        bl_xyz_store(triangle->rows[k].form, bl_xyz_times(scale, wall));
    }
}

/* The neighbour across an edge. One without area is passed over, by its longest other edge. */
static size_t link_across(const bl_surface *surface, const bl_triangles *mesh, size_t t, size_t k)
{
    size_t from = t, at = surface->neighbours[3 * t + k];
    for (int passed = 0; passed < MOST_PASSED && !bl_can_be_hit(mesh, at); passed++) {
        size_t onward = from;
        double longest = -1;
        for (size_t edge = 0; edge < 3; edge++) {
            size_t other = surface->neighbours[3 * at + edge];
            if (other != from && edge_length(surface, at, edge) > longest) {
                longest = edge_length(surface, at, edge);
                onward = other;
            }
        }
        from = at;
        at = onward;
    }
    return bl_can_be_hit(mesh, at) ? at : t;
}

static void enclose(const bl_surface *surface, bl_triangles *mesh)
{
    double low[3] = {0}, high[3] = {0};
    for (size_t k = 0; k < 3 * surface->triangles; k++) {
        double corner[3];
        bl_xyz_store(corner,
                     bl_can_be_hit(mesh, k / 3) ? bl_corner(surface, k / 3, k) : (bl_xyz){0});
        mesh->radius = bl_larger(mesh->radius, bl_xyz_length(bl_xyz_load(corner)));
        for (size_t j = 0; j < 3; j++) {
            low[j] = bl_smaller(low[j], corner[j]);
            high[j] = bl_larger(high[j], corner[j]);
        }
    }
    for (size_t j = 0; j < 3; j++) {
        mesh->middle[j] = (low[j] + high[j]) / 2;
        mesh->half[j] = (high[j] - low[j]) / 2;
    }
}

billiard_status bl_make_tables(bl_pool *pool, const bl_surface *surface, const bl_xyz *planes,
                               bl_triangles *mesh, billiard_error *error)
{
    size_t count = surface->triangles, start = 0;
    mesh->count = count;
    mesh->side = (size_t)sqrt(fmax(CELLS_A_TRIANGLE * (double)count,
                                   fmin(CELLS_A_FEW_TRIANGLES * (double)count, FEW_CELLS)) /
                              2);
    mesh->items = BL_NEW(pool, bl_triangle, count);
    mesh->cells = BL_NEW(pool, uint32_t, 2 * mesh->side * mesh->side);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t t = 0; t < count; t++) {
        if (bl_xyz_dot(planes[t], planes[t]) > 0) {
            set_forms(surface, t, planes[t], &mesh->items[t]);
            start = t;
        }
    }
    for (size_t t = 0; t < count; t++) {
        for (size_t k = 0; k < 3 && bl_can_be_hit(mesh, t); k++) {
            mesh->items[t].rows[k].neighbour = link_across(surface, mesh, t, k);
        }
    }
    enclose(surface, mesh);
    for (size_t cell = 0; cell < 2 * mesh->side * mesh->side; cell++) {
        start = cell % mesh->side == 0 && cell > 0 ? mesh->cells[cell - mesh->side] : start;
        start = bl_locate_from(mesh, bl_cell_direction(mesh, cell), start);
        mesh->cells[cell] = (uint32_t)start;
    }
    return BILLIARD_OK;
}
