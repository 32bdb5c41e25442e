/* Normals from membership alone: forward differences of the gauge about the centre, along axes in
 * which the body is round, so that the error is even over a long body and a short one. */
#include "body/callback/black_box.h"
#include "body/formulas.h"
#include <math.h>
#include <string.h>

static billiard_status holds_at(const bl_black_box *self, const bl_black_box_room *room,
                                double factor, bool *inside, billiard_error *error)
{
    bl_along(self->shape.size, self->fit.centre, factor, room->spoke, room->trial);
    return self->holds(self, room->trial, inside, error);
}

/* The factor, expected within `width` of 1, that takes the spoke to the boundary. */
static billiard_status find_rim(const bl_black_box *self, const bl_black_box_room *room,
                                double width, double resolution, double *factor,
                                billiard_error *error)
{
    bool within;
    BL_TRY(holds_at(self, room, 1, &within, error));
    double near = 1;
    double far = 1;
    for (bool inside = within; inside == within; width *= 4) {
        if (width > BL_LARGEST) {
            return BL_FAIL(
                error, BILLIARD_ERROR_CALLBACK,
                "the callback contradicts itself: a ray from the inner point has no end");
        }
        near = far;
        far = within ? 1 + width : 1 / (1 + width);
        BL_TRY(holds_at(self, room, far, &inside, error));
    }
    while (fabs(far - near) > resolution * far) {
        bool inside;
        double middle = (near + far) / 2;
        BL_TRY(holds_at(self, room, middle, &inside, error));
        *(inside == within ? &near : &far) = middle;
    }
    *factor = (near + far) / 2;
    return BILLIARD_OK;
}

billiard_status bl_numerical_normal(const bl_black_box *self, const double *x, double *normal,
                                    void *scratch, billiard_error *error)
{
    size_t n = self->shape.size;
    bl_black_box_room room = bl_black_box_room_in(self, scratch);
    double noise = bl_black_box_noise(self, x);
    double resolution = noise / 4;
    double step = sqrt(resolution);
    bl_along(n, x, -1, self->fit.centre, room.spoke);
    if (bl_black_box_size(self, room.spoke) < step) {
        bl_add_row(&self->fit.axes, 0, 1, room.spoke); /* At the centre, any normal will do. */
    }
    double factor;
    BL_TRY(find_rim(self, &room, noise, resolution, &factor, error));
    for (size_t i = 0; i < n; i++) {
        room.rim[i] = factor * room.spoke[i];
        normal[i] = 0;
    }
    for (size_t i = 0; i < n; i++) {
        memcpy(room.spoke, room.rim, n * sizeof *normal);
        bl_add_row(&self->fit.axes, i, step, room.spoke);
        BL_TRY(find_rim(self, &room, step, resolution, &factor, error));
        bl_add_row(&self->fit.duals, i, 1 / factor - 1, normal);
    }
    bl_turn_inward(n, normal);
    return BILLIARD_OK;
}
