#include "body/user_points.h"

#include "kernel/kernels.h"

void bl_user_points(const billiard_body *body, const bl_frame *frame, size_t count, const double *y,
                    size_t y_stride, double *x, size_t x_stride)
{
    const bl_kernels *kernels = bl_kernel_variant(0);
    bl_combine_rows(&frame->axes, count, y, y_stride, x, x_stride);
    for (size_t i = 0; i < count; i++) {
        kernels->shift(frame->axes.columns, frame->origin, body->least, body->most,
                       x + i * x_stride);
    }
}
