#include "density/whole_gaussian.h"

#include "density/triangular.h"

/* One step of Newton's method finds the mode, and the others remove its rounding errors. */
#define NEWTON_STEPS 3

static bool find_axes(bl_pool *pool, bl_pool *scratch, bl_matrix *hessian, bl_matrix *axes)
{
    if (hessian->diagonal) {
        *axes = bl_matrix_copy(pool, hessian);
        bool definite = !pool->failed;
        for (size_t j = 0; definite && j < hessian->rows; j++) {
            axes->values[j] = 1 / sqrt(hessian->values[j]);
            definite = isnormal(axes->values[j]);
        }
        return definite;
    }
    bl_matrix inverse = bl_matrix_zeros(scratch, hessian->rows, hessian->rows);
    if (!bl_invert_factor(scratch, hessian->values, hessian->stride, &inverse)) {
        return false;
    }
    *axes = bl_matrix_transposed(pool, &inverse);
    return !pool->failed;
}

/* Returns the energy at the mode. */
static double find_mode(const bl_density *density, const bl_frame *frame, double *x,
                        const bl_whole_gaussian *gaussian)
{
    size_t n = density->variables;
    double *gradient = x + n;
    double *work = x + 2 * n;
    for (int step = 0;; step++) {
        bl_frame_point(frame, gaussian->mode, x);
        double energy = bl_density_quadratic(density, x, gradient, work);
        if (step == NEWTON_STEPS) {
            return energy;
        }
        bl_project(&frame->axes, gradient, work);
        bl_project(&gaussian->axes, work, gradient);
        bl_combine(&gaussian->axes, gradient, work);
        bl_along(frame->axes.rows, gaussian->mode, -1, work, gaussian->mode);
    }
}

billiard_status bl_find_whole_gaussian(bl_pool *pool, const bl_density *density,
                                       const bl_frame *frame, bl_whole_gaussian *gaussian,
                                       billiard_error *error)
{
    size_t dimension = frame->axes.rows;
    bl_pool scratch = {0};
    *gaussian = (bl_whole_gaussian){.mode = BL_NEW(pool, double, dimension)};
    double *work = BL_NEW(&scratch, double, 5 * density->variables);
    bl_matrix hessian = bl_density_hessian(&scratch, density, &frame->axes);
    if (!scratch.failed && hessian.values != NULL &&
        find_axes(pool, &scratch, &hessian, &gaussian->axes)) {
        gaussian->log_integral = frame->log_volume - find_mode(density, frame, work, gaussian);
        for (size_t j = 0; j < dimension; j++) {
            gaussian->log_integral += log(sqrt(2 * M_PI) * bl_matrix_at(&gaussian->axes, j, j));
        }
        gaussian->exists = isfinite(gaussian->log_integral);
    }
    bool failed = scratch.failed || pool->failed;
    bl_pool_free(&scratch);
    return failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}
