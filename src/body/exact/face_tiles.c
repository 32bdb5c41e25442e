/* Finding the faces of a polytope from its poles. A few are found by clipping each one's plane by
 * all the others, and more from the convex hull of the poles. */
#include "body/exact/polar.h"
#include "body/run_qhull.h"
#include "body/tolerance.h"

#define MOST_CLIPPED 48 /* Poles, beyond which Qhull is quicker. */
#define MOST_CORNERS (2 * MOST_CLIPPED)

/* Qhull can take quadratic time to merge coplanar facets, as for a prism of many sides. With more
 * poles than this it first tries nudging them apart, which stands if the nudge is only rounding. */
#define MOST_MERGED 1000
#define LARGEST_NUDGE 2e-13

/* Clipping starts from a square this much wider than the body's least width, and tries one this
 * much wider again until the face fits. A huge square would cost the corners their digits. */
#define WIDER 16
#define WIDEST 1e18

/* A smaller tile, next to the body's least width, is where a needless side touches an edge. */
#define SMALLEST_TILE 1e-14

/* The tiles of a closed surface have area vectors that cancel, to within this share. */
#define CLOSED 1e-9

typedef struct tiler {
    bl_pool *pool;
    const bl_polar *polar;
    bl_tiling *tiling;
    size_t room;
    bl_xyz sum;  /* Of the tiles' outward area vectors, */
    double area; /* and of their lengths. */
} tiler;

static void reserve_tiles(tiler *self, size_t room)
{
    bl_tiling *tiling = self->tiling;
    tiling->tiles = BL_NEW(self->pool, bl_tile, room);
    tiling->normals = BL_NEW(self->pool, bl_xyz, room);
    self->room = self->pool->failed ? 0 : room;
}

/* A segment has its last corner twice. */
static void add_tile(tiler *self, const bl_pole *pole, bl_xyz a, bl_xyz b, bl_xyz c)
{
    const double *axes = self->polar->axes[0];
    bl_tiling *tiling = self->tiling;
    bl_xyz first = bl_xyz_minus(b, a), second = bl_xyz_minus(c, b);
    bl_xyz extent = tiling->dimension == 2 ? first : bl_xyz_cross(first, second);
    if (bl_xyz_dot(extent, extent) < SMALLEST_TILE * SMALLEST_TILE || tiling->count == self->room) {
        return;
    }
    double area = bl_xyz_length(extent), length = bl_xyz_length(pole->normal);
    self->sum = bl_xyz_along(self->sum, area / bl_xyz_length(pole->point), pole->point);
    self->area += area;
    tiling->normals[tiling->count] =
        (bl_xyz){pole->normal.x / length, pole->normal.y / length, pole->normal.z / length};
    tiling->tiles[tiling->count++] = (bl_tile){bl_xyz_along(tiling->centre, 1, bl_xyz_map(axes, a)),
                                               {bl_xyz_map(axes, first), bl_xyz_map(axes, second)},
                                               pole->facet};
}

/* Keeps the part of a polygon with wall . y <= 0, and returns its number of corners. Two corners
 * are a segment, which has one edge and not two. */
static size_t clip(const bl_xyz *from, size_t count, const double *heights, bl_xyz *to)
{
    size_t kept = 0;
    for (size_t k = 0; k < count && kept + 2 <= MOST_CORNERS; k++) {
        size_t next = k + 1 < count ? k + 1 : 0;
        if (heights[k] <= 0) {
            to[kept++] = from[k];
        }
        if (heights[k] * heights[next] < 0 && (count > 2 || k == 0)) {
            double share = heights[k] / (heights[k] - heights[next]);
            to[kept++] = bl_xyz_along(from[k], share, bl_xyz_minus(from[next], from[k]));
        }
    }
    return kept;
}

/* A square, or in two dimensions a segment, about the point of a plane nearest to the origin. */
static size_t start_face(size_t dimension, bl_xyz pole, double reach, bl_xyz *corners)
{
    bl_xyz foot = bl_xyz_times(1 / bl_xyz_dot(pole, pole), pole);
    bool steep = fabs(pole.z) > fabs(pole.x);
    bl_xyz along = steep ? (bl_xyz){0, pole.z, -pole.y} : (bl_xyz){pole.y, -pole.x, 0};
    along = bl_xyz_times(reach / bl_xyz_length(along), along);
    bl_xyz across = bl_xyz_times(1 / bl_xyz_length(pole), bl_xyz_cross(pole, along));
    corners[0] = bl_xyz_along(foot, 1, along);
    corners[1] = bl_xyz_along(foot, 1, across);
    corners[dimension - 1] = bl_xyz_along(foot, -1, along);
    corners[3] = bl_xyz_along(foot, -1, across);
    return 2 * (dimension - 1);
}

/* Two faces part along the same wall, to the bit, so they neither overlap nor leave a gap however
 * nearly parallel they are. Returns false if the face does not fit within `reach`. */
static bool clip_face(tiler *self, const bl_pole *pole, double reach)
{
    const bl_polar *polar = self->polar;
    bl_xyz room[2][MOST_CORNERS];
    bl_xyz *corners = room[0];
    size_t count = start_face(polar->dimension, pole->point, reach, corners);
    for (size_t other = 0; other < polar->count && count >= polar->dimension; other++) {
        bl_xyz wall = bl_xyz_minus(polar->poles[other].point, pole->point);
        double heights[MOST_CORNERS];
        bool cuts = false;
        for (size_t k = 0; k < count; k++) {
            heights[k] = bl_xyz_dot(wall, corners[k]);
            cuts |= heights[k] > 0;
        }
        if (cuts) {
            bl_xyz *spare = room[corners == room[0]];
            count = clip(corners, count, heights, spare);
            corners = spare;
        }
    }
    for (size_t k = 0; k < count; k++) {
        if (bl_xyz_dot(corners[k], corners[k]) > reach * reach / 4) {
            return false;
        }
    }
    for (size_t last = polar->dimension - 1; last < count; last++) {
        add_tile(self, pole, corners[0], corners[last + 2 - polar->dimension], corners[last]);
    }
    return true;
}

/* The faces are joined, so while any lies beyond the reach, one of those within it is cut short. */
static void tile_by_clipping(tiler *self)
{
    /* By Euler's formula there are fewer than four a face; rounding can add a few. */
    reserve_tiles(self, 6 * self->polar->count);
    bool fits = false;
    for (double reach = WIDER; !fits && reach < WIDEST; reach *= WIDER) {
        self->tiling->count = 0;
        self->sum = (bl_xyz){0};
        self->area = 0;
        fits = true;
        for (size_t k = 0; fits && k < self->polar->count; k++) {
            const bl_pole *pole = &self->polar->poles[k];
            bool is_near = bl_xyz_length(pole->point) * reach > 1;
            fits = !is_near || clip_face(self, pole, reach);
        }
    }
    self->tiling->count = fits ? self->tiling->count : 0;
}

/* A facet of the poles' hull is a vertex of the polytope. */
static bl_xyz vertex_of(const facetT *facet, size_t dimension)
{
    bl_xyz normal = {facet->normal[0], facet->normal[1], dimension == 3 ? facet->normal[2] : 0};
    return bl_xyz_times(-1 / facet->offset, normal);
}

/* Two neighbouring facets of the hull are the ends of an edge, which lies in the faces of the poles
 * that they share. Each face is a fan from the first of its vertices to be seen. */
static billiard_status read_edges(qhT *qh, void *data, billiard_error *error)
{
    tiler *self = data;
    size_t d = self->polar->dimension;
    if (qh->JOGGLEmax > LARGEST_NUDGE && qh->JOGGLEmax < REALmax / 2) {
        return BILLIARD_OK;
    }
    const facetT **hubs = BL_NEW(self->pool, const facetT *, self->polar->count);
    reserve_tiles(self, d * (size_t)qh->num_facets);
    if (self->pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (facetT *facet = qh->facet_list; facet && facet->next; facet = facet->next) {
        for (size_t k = 0; k < d * d; k++) {
            const facetT *beyond = SETelem_(facet->neighbors, k / d); /* It faces that vertex. */
            const vertexT *shared = SETelem_(facet->vertices, k % d);
            if (k / d != k % d && facet->id < beyond->id) {
                int pole = qh_pointid(qh, shared->point);
                hubs[pole] = hubs[pole] != NULL ? hubs[pole] : facet;
                add_tile(self, &self->polar->poles[pole], vertex_of(hubs[pole], d),
                         vertex_of(d == 2 ? beyond : facet, d), vertex_of(beyond, d));
            }
        }
    }
    bl_pool_release(self->pool, hubs);
    return BILLIARD_OK;
}

static billiard_status tile_by_hull(tiler *self, billiard_error *error)
{
    size_t d = self->polar->dimension, count = self->polar->count;
    double *points = BL_NEW(self->pool, double, count *d + 1);
    if (points == NULL) {
        return BL_NO_MEMORY(error);
    }
    for (size_t k = 0; k < count; k++) {
        bl_xyz_store(points + k * d, self->polar->poles[k].point);
    }
    billiard_status status = BILLIARD_OK;
    if (count > MOST_MERGED) {
        status = bl_run_qhull("QJ1e-14", d, count, points, read_edges, self, error);
    }
    if (status == BILLIARD_OK && self->tiling->count == 0) {
        status = bl_run_qhull("Qt", d, count, points, read_edges, self, error);
    }
    bl_pool_release(self->pool, points);
    return status;
}

billiard_status bl_tile_polytope(bl_pool *kept, const bl_polar *polar, bl_tiling *tiling,
                                 billiard_error *error)
{
    *tiling = (bl_tiling){.dimension = polar->dimension, .centre = polar->centre};
    tiler self = {.pool = kept, .polar = polar, .tiling = tiling};
    for (size_t j = 0; j < polar->dimension; j++) {
        if (!(polar->axes[j][j] > BL_SMALLEST && polar->axes[j][j] < BL_LARGEST)) {
            return BILLIARD_OK; /* Its volume might not fit in a double. */
        }
    }
    if (polar->count > MOST_CLIPPED) {
        BL_TRY(tile_by_hull(&self, error));
    } else {
        tile_by_clipping(&self);
    }
    tiling->count = bl_xyz_length(self.sum) < CLOSED * self.area ? tiling->count : 0;
    return kept->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}
