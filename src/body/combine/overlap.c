#include "body/combine/overlap.h"
#include "body/basic/quadric.h"
#include "body/combine/parts.h"
#include "body/combine/polytope_rows.h"
#include "body/combine/subspace.h"
#include <math.h>

/* In radii: from further off, a fit would lose the ball in its rounding errors. */
#define NEAR 1e4

/* A curved host is better than a flat one, and then the one with less volume in its frame. */
static size_t choose_host(const billiard_body *const parts[2])
{
    if (parts[1] == NULL || parts[1]->region.curved == NULL) {
        return 0;
    }
    return parts[0]->region.curved == NULL ||
           parts[1]->frame.log_volume < parts[0]->frame.log_volume;
}

static billiard_status find_common_frame(bl_cutting *self, billiard_error *error)
{
    const billiard_body *const *parts = self->body->parts;
    size_t k = choose_host(parts);
    const bl_quadric *quadric = bl_as_aligned_quadric(parts[k]->region.curved);
    self->guest = parts[1 - k];
    self->common = parts[k]->frame;
    self->ball = quadric != NULL && (self->guest == NULL || self->guest->region.curved == NULL);
    if (quadric == NULL || !self->ball) {
        return BILLIARD_OK;
    }
    self->facet = quadric->facet + bl_first_facet(self->body, k);
    bl_matrix semi = bl_matrix_copy(&self->pool, &quadric->weights);
    for (size_t i = 0; !self->pool.failed && i < semi.rows; i++) {
        semi.values[i] = 1 / semi.values[i];
    }
    return bl_subframe(&self->pool, &self->common, quadric->centre, &semi, &self->common, error);
}

static billiard_status gather_slabs(bl_cutting *self, billiard_error *error)
{
    const billiard_body *const *parts = self->body->parts;
    size_t split = parts[0]->region.slabs.normals.rows;
    size_t count = split + (parts[1] != NULL ? parts[1]->region.slabs.normals.rows : 0);
    BL_TRY(bl_check_entries(count, self->body->info.variables, error));
    self->slabs = bl_slabs_new(&self->pool, count, self->body->info.variables);
    for (size_t k = 0; k < 2 && parts[k] != NULL; k++) {
        BL_TRY(bl_write_user_slabs(&self->pool, parts[k], bl_first_facet(self->body, k),
                                   &self->slabs, k * split, error));
    }
    return BILLIARD_OK;
}

/* Narrows the common frame, so that a unit ball stays one. That may show the parts not to overlap.
 */
static billiard_status narrow(bl_cutting *self, bl_subspace *subspace, billiard_error *error)
{
    bl_matrix *rows = &subspace->directions;
    if (subspace->point == NULL) {
        self->overlap = BL_APART;
        return BILLIARD_OK;
    }
    if (rows->rows == rows->columns) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_straighten(&self->pool, subspace, error));
    if (self->ball && rows->rows > 0) {
        double square = 1 - bl_dot(rows->columns, subspace->point, subspace->point);
        if (square < 1e-13) {
            self->overlap = square < -BL_FORGIVEN ? BL_APART : BL_TOUCHING;
            return BILLIARD_OK;
        }
        bl_scale(rows->rows * rows->stride, sqrt(square), rows->values);
    }
    return bl_subframe(&self->pool, &self->common, subspace->point, rows, &self->common, error);
}

bl_view bl_view_of(bl_pool *pool, const billiard_body *part, const bl_frame *frame)
{
    if (part == NULL || part->region.curved == NULL) {
        return (bl_view){0};
    }
    bl_matrix map = bl_frame_map(pool, &part->frame);
    bl_view view = {part->region.curved, BL_NEW(pool, double, map.rows),
                    bl_times_transposed(pool, &frame->axes, &map)};
    double *work = BL_NEW(pool, double, 2 * map.columns);
    if (!pool->failed) {
        bl_frame_coordinates(&part->frame, frame->origin, view.origin, work);
    }
    return view;
}

/* Where the common frame is a single point, each part just holds it or not. */
static billiard_status test_point(bl_cutting *self, billiard_error *error)
{
    bool inside = true;
    for (size_t k = 0; inside && k < 2 && self->body->parts[k] != NULL; k++) {
        const bl_shape *shape = self->body->parts[k]->shape;
        void *scratch = bl_pool_take(&self->pool, shape->scratch_bytes, 1);
        BL_TRY(scratch != NULL
                   ? shape->oracles->contains(shape, self->common.origin, &inside, scratch, error)
                   : BL_NO_MEMORY(error));
    }
    self->overlap = inside ? BL_OVERLAPPING : BL_APART;
    return BILLIARD_OK;
}

/* The slabs in the common frame, drawn in by their rounding errors so that no sliver passes for
 * room. */
static bl_slabs see_slabs(bl_cutting *self)
{
    size_t n = self->common.axes.columns;
    size_t count = self->slabs.normals.rows;
    double size = bl_length(n, self->common.origin);
    for (size_t k = 0; k < 2 && self->body->parts[k] != NULL; k++) {
        const billiard_body *part = self->body->parts[k];
        size += bl_has_exact_slabs(part) ? 0 : bl_length(n, part->frame.origin);
    }
    bl_slabs drawn = self->slabs;
    drawn.lower = BL_COPY(&self->pool, double, drawn.lower, count);
    drawn.upper = BL_COPY(&self->pool, double, drawn.upper, count);
    for (size_t i = 0; !self->pool.failed && i < count; i++) {
        drawn.lower[i] += 2 * BL_NOISE * size;
        drawn.upper[i] -= 2 * BL_NOISE * size;
    }
    return bl_slabs_pulled_back(&self->pool, &drawn, self->common.origin, &self->common.axes);
}

static void drop_slabs_beyond_ball(bl_cutting *self, bl_slabs *seen)
{
    size_t kept = 0;
    for (size_t i = 0; i < seen->normals.rows; i++) {
        if (seen->upper[i] < 1 - 1e-13 || seen->lower[i] > 1e-13 - 1) {
            bl_move_slab(seen, i, kept);
            bl_move_slab(&self->slabs, i, kept++);
        }
    }
    seen->normals.rows = kept;
    self->slabs.normals.rows = kept;
}

/* From a polytope's own centre the fit finds its way into the ball in a few steps, however thin the
 * polytope is; the general search would take thousands. */
static billiard_status search_cap(bl_cutting *self, const bl_slabs *seen, const bl_view views[2],
                                  billiard_error *error)
{
    self->cap.overlap = BL_TOUCHING;
    if (seen->normals.rows > 0 && self->guest != NULL && self->guest->rounded &&
        bl_length(seen->normals.columns, self->point) < NEAR &&
        bl_slabs_surround(seen, self->point)) {
        BL_TRY(bl_fit_cut_ball(&self->pool, seen, self->point, &self->cap, error));
    }
    self->overlap = self->cap.overlap;
    if (self->overlap != BL_TOUCHING) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_find_inner(&self->pool, seen, views, self->point, &self->overlap, error));
    if (self->overlap == BL_OVERLAPPING && seen->normals.rows > 0) {
        BL_TRY(bl_fit_cut_ball(&self->pool, seen, self->point, &self->cap, error));
        self->overlap = self->cap.overlap == BL_OVERLAPPING ? BL_OVERLAPPING : BL_TOUCHING;
    }
    return BILLIARD_OK;
}

/* Looks for an inner point, and leaves the slabs in the common frame's coordinates in `seen`. */
static billiard_status search(bl_cutting *self, bl_slabs *seen, billiard_error *error)
{
    bl_pool *pool = &self->pool;
    const bl_frame *common = &self->common;
    if (common->axes.rows == 0) {
        return test_point(self, error);
    }
    double *work = BL_NEW(pool, double, 2 * common->axes.columns);
    self->point = BL_NEW(pool, double, common->axes.rows);
    if (!pool->failed && !bl_drop_constant_slabs(&self->slabs, common, work)) {
        self->overlap = BL_APART;
        return BILLIARD_OK;
    }
    *seen = see_slabs(self);
    bl_view views[2] = {bl_view_of(pool, self->body->parts[0], common),
                        bl_view_of(pool, self->body->parts[1], common)};
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    if (self->guest != NULL) {
        bl_frame_coordinates(common, self->guest->frame.origin, self->point, work);
    }
    if (self->ball) {
        drop_slabs_beyond_ball(self, seen);
        return search_cap(self, seen, views, error);
    }
    return bl_find_inner(pool, seen, views, self->point, &self->overlap, error);
}

/* Parts that touch along flat faces meet in a body of lower dimension: the hull of the cone at any
 * common point. */
static billiard_status narrow_to_faces(bl_cutting *self, const bl_slabs *seen,
                                       billiard_error *error)
{
    billiard_body *flat;
    bl_slabs cone = bl_cone_at(&self->pool, seen, self->point);
    BL_TRY(self->pool.failed ? BL_NO_MEMORY(error) : bl_slab_polytope(&flat, &cone, error));
    bool lower = !bl_is_empty(flat) && flat->info.dimension < seen->normals.columns;
    billiard_status status = lower ? bl_body_round(flat, NULL, error) : BILLIARD_OK;
    bl_subspace hull = {.point = self->point};
    if (lower && status == BILLIARD_OK) {
        hull.directions = bl_matrix_copy(&self->pool, &flat->frame.basis);
    }
    billiard_body_free(flat);
    BL_TRY(status);
    if (self->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    self->overlap = lower ? BL_OVERLAPPING : BL_TOUCHING;
    return lower ? narrow(self, &hull, error) : BILLIARD_OK;
}

billiard_status bl_find_overlap(bl_cutting *self, const bl_matrix *e, const double *f,
                                billiard_error *error)
{
    bl_subspace hull;
    bl_slabs seen = {0};
    BL_TRY(find_common_frame(self, error));
    BL_TRY(gather_slabs(self, error));
    self->overlap = BL_OVERLAPPING;
    if (self->guest == NULL || self->guest->info.dimension < self->guest->info.variables) {
        BL_TRY(self->guest == NULL
                   ? bl_solve_in_frame(&self->pool, &self->common, e, f, &hull, error)
                   : bl_meet_hulls(&self->pool, &self->common, &self->guest->frame, &hull, error));
        BL_TRY(narrow(self, &hull, error));
    }
    while (self->overlap == BL_OVERLAPPING) {
        BL_TRY(search(self, &seen, error));
        if (self->overlap != BL_TOUCHING || seen.normals.rows == 0) {
            break;
        }
        BL_TRY(narrow_to_faces(self, &seen, error));
    }
    return BILLIARD_OK;
}
