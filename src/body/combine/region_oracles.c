/* A combined body's oracles in the user's coordinates: those of its region, through its frame. */
#include "body/analytic.h"
#include "body/combine/composite.h"
#include "body/combine/parts.h"
#include "presolve/sides.h"
#include <math.h>
#include <string.h>

typedef struct region_oracles {
    bl_shape shape;
    const billiard_body *body;
    const bl_frame *frame;
    bl_matrix map;   /* From x - origin to the region's coordinates. */
    double *weights; /* The length of each column of the map. */
    double noise;    /* That every point has, as a share of the width. */
    double width;    /* Of the longest axis. */
    const bl_shape *whole, *flat, *curved;
    size_t scratch_at[2];  /* The flat and the curved half keep out of the whole's warm start. */
    const bool *is_curved; /* For each facet number. */
} region_oracles;

typedef struct room {
    double *offset, *point, *direction, *normal;
    void *scratch;
} room;

static room room_in(const region_oracles *self, void *scratch)
{
    double *vectors = scratch;
    size_t stride = bl_padded(self->shape.size);
    return (room){vectors, vectors + stride, vectors + 2 * stride, vectors + 3 * stride,
                  vectors + 4 * stride};
}

static bool is_flat(const region_oracles *self) { return self->map.rows < self->shape.size; }

/* Sets `offset` and `point`, and returns the rounding errors of x as a share of the width. */
static double place(const region_oracles *self, const double *x, const room *work)
{
    double size = 0;
    for (size_t j = 0; j < self->shape.size; j++) {
        size += fabs(x[j]) * self->weights[j];
    }
    bl_along(self->shape.size, x, -1, self->frame->origin, work->offset);
    bl_project(&self->map, work->offset, work->point);
    return fmin(self->noise + 4 * BL_NOISE * size, 0.02);
}

/* Leaves in `offset` what sticks out of the affine hull. */
static void leave_residual(const region_oracles *self, const room *work)
{
    bl_project(&self->frame->basis, work->offset, work->direction);
    bl_combine(&self->frame->basis, work->direction, work->normal);
    bl_along(self->shape.size, work->offset, -1, work->normal, work->offset);
}

/* Membership of a point that has been placed, to within a share of the width. */
static billiard_status holds(const region_oracles *self, const double *x, double share,
                             const room *work, bool *inside, billiard_error *error)
{
    size_t n = self->shape.size;
    size_t dimension = self->map.rows;
    *inside = bl_length(dimension, work->point) < BL_LARGEST;
    if (*inside && is_flat(self)) {
        leave_residual(self, work);
        *inside = bl_length(n, work->offset) <= share * self->width + 1e-12 * bl_length(n, x);
    }
    if (!*inside || dimension == 0) {
        return BILLIARD_OK;
    }
    bl_along(dimension, work->point, -share, work->point, work->normal);
    return self->whole->oracles->contains(self->whole, work->normal, inside, work->scratch, error);
}

static billiard_status contains(const bl_shape *shape, const double *x, bool *inside, void *scratch,
                                billiard_error *error)
{
    const region_oracles *self = (const region_oracles *)shape;
    room work = room_in(self, scratch);
    return holds(self, x, BL_FORGIVEN + place(self, x, &work), &work, inside, error);
}

static void lift_normal(const region_oracles *self, const double *inner, double *normal)
{
    bl_combine(&self->map, inner, normal);
    bl_normalise(self->shape.size, normal);
}

static billiard_status cast(const bl_shape *shape, const double *x, const double *v,
                            billiard_hit *hit, double *normal, void *scratch, billiard_error *error)
{
    const region_oracles *self = (const region_oracles *)shape;
    room work = room_in(self, scratch);
    double noise = place(self, x, &work);
    bool inside;
    BL_TRY(holds(self, x, BL_PLAINLY / 2 + noise, &work, &inside, error));
    if (!inside) {
        return BL_OUTSIDE(error);
    }
    if (noise > BL_PLAINLY / 4) { /* More than the region's oracles forgive. */
        bl_scale(self->map.rows, 1 - noise, work.point);
    }
    bl_project(&self->map, v, work.direction);
    BL_TRY(self->whole->oracles->cast(self->whole, work.point, work.direction, hit,
                                      normal != NULL ? work.normal : NULL, work.scratch, error));
    if (normal != NULL && !isinf(hit->distance)) {
        lift_normal(self, work.normal, normal);
    }
    return BILLIARD_OK;
}

static billiard_status normal_at(const bl_shape *shape, const double *x, size_t *facet,
                                 double *normal, void *scratch, billiard_error *error)
{
    const region_oracles *self = (const region_oracles *)shape;
    room work = room_in(self, scratch);
    const bl_shape *owner = self->whole;
    void *own_scratch = work.scratch;
    if (*facet != BILLIARD_NO_FACET) {
        bool curved = self->is_curved[*facet];
        owner = curved ? self->curved : self->flat;
        own_scratch = (char *)work.scratch + self->scratch_at[curved];
    }
    place(self, x, &work);
    if (bl_length(self->map.rows, work.point) >= BL_LARGEST) {
        return BL_OUTSIDE(error);
    }
    BL_TRY(owner->oracles->normal(owner, work.point, facet, work.normal, own_scratch, error));
    lift_normal(self, work.normal, normal);
    return BILLIARD_OK;
}

static void snap(const bl_shape *shape, size_t facet, double *point, void *scratch)
{
    const region_oracles *self = (const region_oracles *)shape;
    if (is_flat(self)) {
        room work = room_in(self, scratch);
        bl_along(shape->size, point, -1, self->frame->origin, work.offset);
        leave_residual(self, &work);
        bl_along(shape->size, point, -1, work.offset, point);
    }
    if (facet != BILLIARD_NO_FACET) {
        bl_clear_faces(self->body, point);
    }
}

static bool is_known_face(const billiard_body *body, size_t facet)
{
    return body->faces.rows != NULL && body->faces.sides[facet] != BL_NO_SIDE;
}

static bool list_walls(const bl_shape *shape, const bl_wall_map *map)
{
    const region_oracles *self = (const region_oracles *)shape;
    const bl_slabs *slabs = &self->body->region.slabs;
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        if (!is_known_face(self->body, slabs->upper_facet[i])) {
            return false;
        }
    }
    bl_wall_map inner = bl_wall_map_then(map, &self->map, self->frame->origin);
    return bl_list_walls(self->curved, &inner);
}

static const bl_oracles oracles = {.contains = contains,
                                   .cast = cast,
                                   .normal = normal_at,
                                   .snap = snap,
                                   .list_walls = list_walls};

/* Marks a part's curved faces, and returns its count of facet numbers. */
static size_t mark_curved(const billiard_body *part, bool *is_curved)
{
    if (part == NULL) {
        return 0;
    }
    const region_oracles *other =
        part->shape->oracles == &oracles ? (const region_oracles *)part->shape : NULL;
    for (size_t facet = 0; part->region.curved != NULL && facet < part->info.facet_numbers;
         facet++) {
        is_curved[facet] = other == NULL || other->is_curved[facet];
    }
    return part->info.facet_numbers;
}

static void count_faces(billiard_body *body, bool *is_curved)
{
    const bl_slabs *slabs = &body->region.slabs;
    if (body->region.curved != NULL) {
        mark_curved(body->parts[1], is_curved + mark_curved(body->parts[0], is_curved));
    }
    body->info.facets = slabs->normals.rows;
    for (size_t i = 0; i < slabs->normals.rows; i++) {
        is_curved[slabs->upper_facet[i]] = false;
        if (!isinf(slabs->lower[i])) {
            is_curved[slabs->lower_facet[i]] = false;
            body->info.facets++;
        }
    }
    for (size_t facet = 0; facet < body->info.facet_numbers; facet++) {
        body->info.facets += is_curved[facet];
    }
}

/* The errors of a point at the end of an axis, which a hit anywhere can inherit, and of the map. */
static double frame_noise(const region_oracles *self, double *work)
{
    const bl_matrix *axes = &self->frame->axes;
    double noise = 4 * BL_NOISE;
    for (size_t i = 0; !axes->diagonal && i < axes->rows; i++) {
        double size = 0;
        for (size_t j = 0; j < axes->columns; j++) {
            size += fabs(bl_row(axes, i)[j]) * self->weights[j];
        }
        bl_project(&self->map, bl_row(axes, i), work);
        work[i] -= 1;
        noise = fmax(noise, 4 * (BL_NOISE * size + bl_length(axes->rows, work)));
    }
    return noise;
}

static billiard_status weigh(region_oracles *self, double *work, billiard_error *error)
{
    const bl_matrix *axes = &self->frame->axes;
    size_t n = axes->columns;
    for (size_t i = 0; i < axes->rows; i++) {
        double length = axes->diagonal ? fabs(axes->values[i]) : bl_length(n, bl_row(axes, i));
        self->width = fmax(self->width, length);
        for (size_t j = axes->diagonal ? i : 0; j < (axes->diagonal ? i + 1 : n); j++) {
            self->weights[j] = hypot(self->weights[j], bl_matrix_at(&self->map, i, j));
        }
    }
    self->noise = frame_noise(self, work);
    double noise = self->noise;
    for (size_t j = 0; j < n; j++) {
        if (!(self->width < 1e10 * BL_LARGEST && self->weights[j] < 1e10 / BL_SMALLEST)) {
            return BL_FAIL(error, BILLIARD_ERROR_LIMIT, "the body's widths must be from %g to %g",
                           BL_SMALLEST, BL_LARGEST);
        }
        noise += BL_NOISE * fabs(self->frame->origin[j]) * self->weights[j];
    }
    return bl_check_noise(noise, error);
}

billiard_status bl_set_region_oracles(billiard_body *body, billiard_error *error)
{
    bl_pool *pool = &body->pool;
    size_t n = body->info.variables;
    region_oracles *self = BL_NEW(pool, region_oracles, 1);
    double *work = BL_NEW(pool, double, n);
    bool *is_curved = BL_NEW(pool, bool, body->info.facet_numbers);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    *self = (region_oracles){.body = body,
                             .frame = &body->frame,
                             .map = bl_frame_map(pool, &body->frame),
                             .weights = BL_NEW(pool, double, n),
                             .whole = bl_region_shape(pool, &body->region),
                             .flat = bl_slab_shape(pool, &body->region.slabs),
                             .curved = body->region.curved,
                             .is_curved = is_curved};
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    self->scratch_at[0] = bl_aligned_scratch(self->whole);
    self->scratch_at[1] = self->scratch_at[0] + bl_aligned_scratch(self->flat);
    size_t bytes =
        4 * bl_padded(n) * sizeof(double) + self->scratch_at[1] + bl_aligned_scratch(self->curved);
    double entries = (double)(self->map.diagonal ? n : n * self->map.rows);
    self->shape = (bl_shape){&oracles, n, bytes, 200 + 1.5 * self->whole->cost + entries};
    body->shape = &self->shape;
    count_faces(body, is_curved);
    return weigh(self, work, error);
}
