#include "body/exact/tiled_solid.h"
#include "body/exact/alias.h"

typedef struct tiled {
    bl_solid solid;
    bl_tiling tiling;
    double volume;
    bl_alias cones; /* From the centre to each tile, by volume. */
} tiled;

/* Perpendicular to the tile, with its length or its area for a length. */
static bl_xyz extent_of(const bl_tiling *tiling, size_t tile)
{
    const bl_xyz *edges = tiling->tiles[tile].edges;
    return tiling->dimension == 2 ? (bl_xyz){edges[0].y, -edges[0].x, 0}
                                  : bl_xyz_times(0.5, bl_xyz_cross(edges[0], edges[1]));
}

static bl_patch tile_patch(const bl_solid *solid, size_t patch)
{
    const tiled *self = (const tiled *)solid;
    bl_xyz extent = bl_xyz_times(1 / self->volume, extent_of(&self->tiling, patch));
    return (bl_patch){.facet = self->tiling.tiles[patch].facet, .rate = bl_xyz_length(extent)};
}

static inline void write_vector(size_t n, bl_xyz a, double *to)
{
    to[0] = a.x;
    to[1] = a.y;
    if (n == 3) {
        to[2] = a.z;
    }
}

static void tile_normal(const bl_solid *solid, size_t patch, double *normal)
{
    write_vector(solid->variables, ((const tiled *)solid)->tiling.normals[patch], normal);
}

static inline void sort_falling(double *first, double *second)
{
    double larger = *first > *second ? *first : *second;
    *second = *first < *second ? *first : *second;
    *first = larger;
}

/* Uniform numbers in falling order, as the shares of successive edges, are uniform in a simplex. */
static size_t draw_in_tiles(const bl_solid *solid, size_t patch, const bl_ingredients *from,
                            double *point, double *normal)
{
    const double *uniform = from->uniform;
    const tiled *self = (const tiled *)solid;
    size_t n = solid->variables;
    double first = uniform[0], second = n == 3 ? uniform[1] : 0;
    sort_falling(&first, &second);
    const bl_tile *tile =
        &self->tiling.tiles[patch == BL_INSIDE ? bl_alias_pick(&self->cones, uniform + n) : patch];
    bl_xyz x = tile->corner;
    if (patch == BL_INSIDE) {
        double outward = uniform[n - 1];
        sort_falling(&outward, &first);
        sort_falling(&first, &second);
        x = bl_xyz_along(self->tiling.centre, outward, bl_xyz_minus(x, self->tiling.centre));
    } else if (normal != NULL) {
        tile_normal(solid, patch, normal);
    }
    x = bl_xyz_along(bl_xyz_along(x, first, tile->edges[0]), second, tile->edges[1]);
    write_vector(n, x, point);
    return tile->facet;
}

const bl_solid *bl_tiled_solid(bl_pool *pool, const bl_tiling *tiling)
{
    size_t n = tiling->dimension;
    tiled *self = BL_NEW(pool, tiled, 1);
    double *volumes = BL_NEW(pool, double, tiling->count);
    if (pool->failed) {
        return NULL;
    }
    for (size_t k = 0; k < tiling->count; k++) {
        bl_xyz arm = bl_xyz_minus(tiling->tiles[k].corner, tiling->centre);
        volumes[k] = fabs(bl_xyz_dot(arm, extent_of(tiling, k))) / (double)n;
        self->volume += volumes[k];
    }
    self->solid = (bl_solid){
        .variables = n,
        .patches = tiling->count,
        .log_volume = log(self->volume),
        .cost = 25,
        .uniforms = {[BILLIARD_BOUNDARY] = n - 1, [BILLIARD_INTERIOR] = n + BL_ALIAS_UNIFORMS},
        .patch = tile_patch,
        .flat_normal = tile_normal,
        .draw = draw_in_tiles};
    self->tiling = *tiling;
    self->cones = bl_alias_new(pool, tiling->count, volumes);
    bl_pool_release(pool, volumes);
    return pool->failed ? NULL : &self->solid;
}

bl_tiling bl_tile_mesh(bl_pool *pool, const bl_mesh_shape *mesh)
{
    const bl_surface *surface = &mesh->surface;
    bl_tiling tiling = {.dimension = 3,
                        .centre = bl_xyz_load(mesh->tables.centre),
                        .tiles = BL_NEW(pool, bl_tile, surface->triangles),
                        .normals = BL_NEW(pool, bl_xyz, surface->triangles)};
    for (size_t t = 0; t < surface->triangles && !pool->failed; t++) {
        if (bl_can_be_hit(&mesh->tables, t)) {
            bl_xyz first = bl_corner(surface, t, 0), second = bl_corner(surface, t, 1);
            tiling.normals[tiling.count] = bl_triangle_form(&mesh->tables, t, BL_NORMAL_ROW);
            tiling.tiles[tiling.count++] = (bl_tile){
                first,
                {bl_xyz_minus(second, first), bl_xyz_minus(bl_corner(surface, t, 2), second)},
                t};
        }
    }
    return tiling;
}
