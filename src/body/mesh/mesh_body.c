/* The constructor of convex meshes. */
#include "body/construct.h"
#include "body/mesh/convexity.h"
#include "body/mesh/inertia.h"
#include "body/mesh/mesh_shape.h"
#include "core/hash.h"
#include "linalg/dense.h"
#include <billiard/shapes.h>
#include <float.h>
#include <string.h>

/* The error of a vertex, as a share of the largest coordinate: that of six significant digits, the
 * fewest that programs commonly write. But no dent or gap past a share of the width is forgiven. */
#define VERTEX_ERROR 5e-6
#define MOST_FORGIVEN 2e-3

typedef struct draft {
    bl_pool work;
    bl_surface surface, round; /* In the user's coordinates, and in those of the tables. */
    bl_xyz low, high;
    double largest; /* Of the coordinates. */
    bl_inertia inertia;
    bl_triangles tables;
} draft;

static billiard_status check_arrays(const billiard_mesh *mesh, billiard_error *error)
{
    BL_TRY(bl_check_count("triangle_count", mesh->triangle_count, BILLIARD_MAX_ROWS, error));
    BL_TRY(bl_check_count("vertex_count", mesh->vertex_count, 3 * BILLIARD_MAX_ROWS, error));
    BL_TRY(bl_check_finite("vertices", mesh->vertices, 3 * mesh->vertex_count, error));
    BL_REQUIRE(mesh->triangles != NULL || mesh->vertex_count == 3 * mesh->triangle_count, error,
               "without triangles, vertex_count must be three times triangle_count");
    for (size_t k = 0; mesh->triangles != NULL && k < 3 * mesh->triangle_count; k++) {
        BL_REQUIRE(mesh->triangles[k] < mesh->vertex_count, error,
                   "triangles[%zu] is %zu, but there are only %zu vertices", k, mesh->triangles[k],
                   mesh->vertex_count);
    }
    return BILLIARD_OK;
}

/* Copies the triangles, adds them to the fingerprint, and finds the box around them. */
static billiard_status take_triangles(billiard_body *body, const billiard_mesh *mesh, draft *self,
                                      billiard_error *error)
{
    bl_surface *surface = &self->surface;
    *surface =
        (bl_surface){.vertices = mesh->vertex_count,
                     .triangles = mesh->triangle_count,
                     .points = BL_COPY(&body->pool, bl_xyz, mesh->vertices, mesh->vertex_count),
                     .corners = BL_NEW(&body->pool, uint32_t, 3 * mesh->triangle_count)};
    if (body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t k = 0; k < 3 * mesh->triangle_count; k++) {
        surface->corners[k] = (uint32_t)(mesh->triangles != NULL ? mesh->triangles[k] : k);
        const double *vertex = mesh->vertices + 3 * (size_t)surface->corners[k];
        body->fingerprint = bl_hash_doubles(body->fingerprint, vertex, 3);
        for (size_t j = 0; j < 3; j++) {
            low[j] = fmin(low[j], vertex[j]);
            high[j] = fmax(high[j], vertex[j]);
        }
    }
    for (size_t j = 0; j < 3; j++) {
        self->largest = fmax(self->largest, fmax(-low[j], high[j]));
        BL_REQUIRE(low[j] < high[j], error, "the mesh encloses no volume");
        if (high[j] - low[j] < BL_SMALLEST || self->largest > BL_LARGEST) {
            return BL_FAIL(error, BILLIARD_ERROR_LIMIT,
                           "a mesh must be at least %g wide, with coordinates up to %g",
                           BL_SMALLEST, BL_LARGEST);
        }
    }
    self->low = bl_xyz_load(low);
    self->high = bl_xyz_load(high);
    return BILLIARD_OK;
}

/* The triangles of a group mostly follow each other, and then share one copy of its name. */
static void take_names(billiard_body *body, const billiard_mesh *mesh)
{
    const char *const *names = mesh->names;
    const char **copies = BL_NEW(&body->pool, const char *, mesh->triangle_count);
    for (size_t t = 0; names != NULL && t < mesh->triangle_count && !body->pool.failed; t++) {
        if (names[t] != NULL) {
            bool repeats = t > 0 && names[t - 1] != NULL && strcmp(names[t], names[t - 1]) == 0;
            copies[t] = repeats ? copies[t - 1]
                                : BL_COPY(&body->pool, char, names[t], strlen(names[t]) + 1);
        }
    }
    body->triangle_names = copies;
}

/* Takes each normal from the user's own vertices, unless the triangle has borrowed a plane. */
static size_t set_normals(draft *self)
{
    const bl_xyz *own_planes = bl_surface_planes(&self->work, &self->round);
    size_t faces = 0;
    for (size_t t = 0; t < self->tables.count && own_planes != NULL; t++) {
        if (!bl_can_be_hit(&self->tables, t)) {
            continue;
        }
        bl_xyz plane = bl_triangle_form(&self->tables, t, BL_PLANE_ROW);
        bl_xyz outward = bl_area_vector(&self->surface, t);
        if (bl_xyz_length(bl_xyz_minus(plane, own_planes[t])) > 0) {
            outward = bl_xyz_times(plane.x, bl_xyz_load(self->inertia.map[0]));
            outward = bl_xyz_along(outward, plane.y, bl_xyz_load(self->inertia.map[1]));
            outward = bl_xyz_along(outward, plane.z, bl_xyz_load(self->inertia.map[2]));
        }
        double length = bl_xyz_length(outward);
        bl_xyz_store(
            self->tables.items[t].rows[BL_NORMAL_ROW].form,
            (bl_xyz){0 - outward.x / length, 0 - outward.y / length, 0 - outward.z / length});
        faces++;
    }
    return faces;
}

/* A triangle that lies in a side of the box around the mesh makes that side a bound, which no point
 * that is handed out may break, even by a rounding error. */
static void set_bounds(billiard_body *body, const draft *self)
{
    double box[2][3];
    double bounds[2][3] = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}};
    bool any = false;
    bl_xyz_store(box[0], self->low);
    bl_xyz_store(box[1], self->high);
    for (size_t t = 0; t < self->tables.count; t++) {
        const double *normal = self->tables.items[t].rows[BL_NORMAL_ROW].form;
        double corner[3];
        bl_xyz_store(corner, bl_corner(&self->surface, t, 0));
        for (size_t j = 0; j < 3; j++) {
            if (fabs(normal[j]) == 1 && corner[j] == box[normal[j] < 0][j]) {
                bounds[normal[j] < 0][j] = corner[j];
                any = true;
            }
        }
    }
    body->least = any ? BL_COPY(&body->pool, double, bounds[0], 3) : NULL;
    body->most = any ? BL_COPY(&body->pool, double, bounds[1], 3) : NULL;
}

static billiard_status make_tables(billiard_body *body, draft *self, billiard_error *error)
{
    self->round = self->surface;
    self->round.points = BL_NEW(&self->work, bl_xyz, self->surface.vertices);
    if (self->work.failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_find_inertia(&self->surface, self->low, self->high, &self->inertia,
                           self->round.points, error));
    /* What an error of all the digits of a coordinate would be, in widths of the body. */
    double reach = self->largest * bl_length(9, self->inertia.map[0]);
    BL_TRY(bl_check_noise(BL_NOISE * reach, error));
    bl_xyz *planes = bl_surface_planes(&self->work, &self->round);
    if (planes == NULL) {
        return BL_NO_MEMORY(error);
    }
    double depth;
    double forgiven = fmax(fmin(2 * VERTEX_ERROR * reach, MOST_FORGIVEN), BL_NOISE * reach);
    BL_TRY(bl_check_convexity(&self->round, forgiven, planes, &depth, error));
    bl_triangles *tables = &self->tables;
    BL_TRY(bl_make_tables(&body->pool, &self->round, planes, tables, error));
    bl_xyz_store(tables->centre, self->inertia.centre);
    memcpy(tables->map, self->inertia.map, sizeof tables->map);
    tables->member = 1 + BL_FORGIVEN + depth + BL_NOISE * reach;
    tables->origin = tables->member + BL_PLAINLY + BL_NOISE * reach;
    body->info.facets = set_normals(self);
    return self->work.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static billiard_status fill_body(billiard_body *body, const billiard_mesh *mesh, draft *self,
                                 billiard_error *error)
{
    BL_TRY(check_arrays(mesh, error));
    BL_TRY(bl_begin_solid(body, "mesh", mesh->triangle_count, error));
    BL_TRY(take_triangles(body, mesh, self, error));
    bl_xyz size = bl_xyz_minus(self->high, self->low);
    double gap = fmin(2 * VERTEX_ERROR * self->largest,
                      MOST_FORGIVEN / 2 * fmin(size.x, fmin(size.y, size.z)));
    BL_TRY(bl_close_surface(&self->work, &self->surface, gap, error));
    BL_TRY(make_tables(body, self, error));
    take_names(body, mesh);
    set_bounds(body, self);
    self->surface.neighbours = NULL;
    body->shape =
        bl_mesh_shape_new(&body->pool, &self->tables, &self->surface, body->least, body->most);
    body->rounded = true;
    bl_matrix columns = bl_matrix_from(&body->pool, 3, 3, self->inertia.axes[0], 3);
    bl_matrix axes = bl_matrix_transposed(&body->pool, &columns);
    double semi[3];
    BL_TRY(bl_svd(3, 3, self->inertia.axes[0], 3, semi, false, error));
    body->info.aspect_ratio = semi[0] / semi[2];
    return bl_set_region(body, self->tables.centre, &axes,
                         bl_round_mesh_new(&body->pool, &self->tables), error);
}

static billiard_status build(billiard_body *body, const void *given, billiard_error *error)
{
    billiard_mesh mesh;
    BL_REQUIRE(given != NULL, error, "mesh is NULL");
    BL_TRY(bl_read_sized("mesh", given, &mesh, sizeof mesh, error));
    draft self = {0};
    billiard_status status = fill_body(body, &mesh, &self, error);
    bl_pool_free(&self.work);
    return status;
}

billiard_status billiard_body_mesh(billiard_body **body, const billiard_mesh *mesh,
                                   billiard_error *error)
{
    return bl_construct(body, 3, build, mesh, error);
}
