/* A frame and a region about the inner point of two parts. */
#include "body/combine/cut.h"
#include "body/axis_fit.h"
#include "body/basic/ellipsoid.h"
#include "body/basic/quadric.h"
#include "body/combine/boundedness.h"
#include "body/combine/composite.h"
#include "body/combine/overlap.h"
#include "body/combine/parts.h"
#include "body/combine/subspace.h"
#include <string.h>

/* Both parts in a frame whose origin is strictly inside; check `pool->failed`. */
static bl_region region_in(bl_pool *pool, bl_cutting *self, const bl_frame *frame)
{
    size_t d = frame->axes.rows;
    bl_member members[2] = {{0}, {0}};
    for (size_t k = 0; k < 2; k++) {
        bl_view view = bl_view_of(&self->pool, self->body->parts[k], frame);
        pool->failed |= self->pool.failed;
        if (view.shape != NULL) {
            members[k].shape = bl_pull_back(pool, view.shape, view.origin, &view.axes,
                                            bl_first_facet(self->body, k));
        }
    }
    return (bl_region){
        d, bl_slabs_pulled_back(pool, &self->slabs, frame->origin, &frame->axes),
        bl_shape_pair(pool, d, members[0], members[1], bl_first_facet(self->body, 1))};
}

/* Sets the frame to centre + z' axes in the common frame, and the region's slabs. */
static billiard_status set_frame(bl_cutting *self, const double *centre, const bl_matrix *axes,
                                 billiard_error *error)
{
    billiard_body *body = self->body;
    BL_TRY(bl_subframe(&body->pool, &self->common, centre, axes, &body->frame, error));
    body->region = (bl_region){
        axes->rows,
        bl_slabs_pulled_back(&body->pool, &self->slabs, body->frame.origin, &body->frame.axes),
        NULL};
    return body->pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

/* The frame only turns and stretches the ball, which so stays a diagonal quadric. */
static billiard_status round_cap(bl_cutting *self, billiard_error *error)
{
    billiard_body *body = self->body;
    size_t d = self->common.axes.rows;
    bl_matrix weights = bl_matrix_scalar(&body->pool, d, 1);
    double *centre = BL_NEW(&body->pool, double, d);
    if (body->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    body->rounded = true;
    if (self->slabs.normals.rows == 0) {
        BL_TRY(set_frame(self, centre, &weights, error));
        body->region.curved = bl_unit_ball(&body->pool, d, self->facet);
        return bl_measure_ellipsoid(body, error);
    }
    bl_matrix axes = self->cap.directions;
    memcpy(weights.values, self->cap.deviations, d * sizeof(double));
    bl_project(&axes, self->cap.mean, centre);
    for (size_t i = 0; i < d; i++) {
        centre[i] /= -weights.values[i];
        bl_scale(d, weights.values[i], bl_row(&axes, i));
    }
    BL_TRY(set_frame(self, self->cap.mean, &axes, error));
    body->region.curved =
        (const bl_shape *)bl_quadric_new(&body->pool, centre, &weights, self->facet);
    return BILLIARD_OK;
}

static billiard_status round_by_axis_fit(bl_cutting *self, billiard_error *error)
{
    billiard_body *body = self->body;
    bl_pool *pool = &self->pool;
    size_t d = self->common.axes.rows;
    bl_matrix identity = bl_matrix_scalar(pool, d, 1);
    BL_TRY(bl_subframe(pool, &self->common, self->point, &identity, &self->common, error));
    bl_region region = region_in(pool, self, &self->common);
    const bl_shape *shape = bl_region_shape(pool, &region);
    bl_axis_fit fit = {BL_NEW(pool, double, d), bl_matrix_dense(pool, &identity),
                       bl_matrix_dense(pool, &identity)};
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    billiard_status status;
    bool open = body->parts[0]->defect.status != BILLIARD_OK &&
                (body->parts[1] == NULL || body->parts[1]->defect.status != BILLIARD_OK);
    if (open) {
        status = bl_fit_axes_if_bounded(pool, &fit, &region, &open, error);
    } else {
        status = bl_fit_axes(&fit, shape, error);
    }
    BL_TRY(status == BILLIARD_ERROR_UNBOUNDED ? bl_check_noise(1, error) : status);
    if (open) {
        bl_describe(&body->defect, BILLIARD_ERROR_UNBOUNDED,
                    "the body is unbounded: what is left of its unbounded parts has no end");
        memset(fit.centre, 0, d * sizeof(double));
    }
    BL_TRY(bl_subframe(&body->pool, &self->common, fit.centre, open ? &identity : &fit.axes,
                       &body->frame, error));
    body->region = region_in(&body->pool, self, &body->frame);
    return BILLIARD_OK;
}

static billiard_status complete(bl_cutting *self, const bl_matrix *e, const double *f,
                                billiard_error *error)
{
    billiard_body *body = self->body;
    BL_TRY(bl_find_overlap(self, e, f, error));
    if (self->overlap == BL_APART) {
        return bl_set_empty(body, self->guest != NULL ? "its two parts have no point in common"
                                                      : "no point of it meets the equations");
    }
    if (self->overlap == BL_TOUCHING) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "a curved face only touches the %s, to within rounding",
                       self->guest != NULL ? "other body" : "solutions of the equations");
    }
    if (self->common.axes.rows == 0) {
        body->rounded = true;
        BL_TRY(bl_set_region(body, self->common.origin, &self->common.axes, NULL, error));
    } else if (self->ball) {
        BL_TRY(round_cap(self, error));
    } else {
        BL_TRY(round_by_axis_fit(self, error));
    }
    return bl_set_region_oracles(body, error);
}

billiard_status bl_cut(billiard_body *body, const bl_matrix *e, const double *f,
                       billiard_error *error)
{
    bl_cutting self = {.body = body};
    billiard_status status = complete(&self, e, f, error);
    bl_pool_free(&self.pool);
    return status;
}
