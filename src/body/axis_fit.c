#include "body/axis_fit.h"
#include "body/construct.h"
#include "body/formulas.h"
#include <math.h>
#include <string.h>

#define MOST_SWEEPS 16
#define SETTLED 0.25 /* A sweep that changes no axis by more than this share is the last. */

typedef struct fitter {
    bl_axis_fit *fit;
    const bl_shape *shape;
    double *direction, *front_normal, *back_normal;
    double *pull, *last_pull; /* The sum of the ways from the centre to each chord's middle. */
    void *scratch;
    double change, damping;
} fitter;

/* Makes every other axis parallel to the plane `dual`, which becomes that of axis i. */
static void shear(bl_axis_fit *fit, size_t i, const double *dual)
{
    size_t n = fit->axes.rows;
    for (size_t j = 0; j < n; j++) {
        double *other = bl_row(&fit->axes, j);
        if (j != i) {
            bl_along(n, other, -bl_dot(n, dual, other), bl_row(&fit->axes, i), other);
        }
    }
    memcpy(bl_row(&fit->duals, i), dual, n * sizeof *dual);
}

/* The way from the centre to the boundary along `direction`. */
static billiard_status reach(const fitter *self, double *normal, double *way, billiard_error *error)
{
    const bl_shape *shape = self->shape;
    billiard_hit hit;
    BL_TRY(shape->oracles->cast(shape, self->fit->centre, self->direction, &hit, normal,
                                self->scratch, error));
    *way = hit.distance;
    return *way * bl_length(shape->size, self->direction) < BL_LARGEST ? BILLIARD_OK
                                                                       : BILLIARD_ERROR_UNBOUNDED;
}

static void scale_row(bl_matrix *a, size_t row, double factor)
{
    bl_scale(a->diagonal ? 1 : a->columns, factor, a->diagonal ? a->values + row : bl_row(a, row));
}

static billiard_status fit_axis(fitter *self, size_t i, billiard_error *error)
{
    bl_axis_fit *fit = self->fit;
    size_t n = self->shape->size;
    bool turn = !fit->axes.diagonal;
    double front;
    double back;
    memset(self->direction, 0, n * sizeof(double));
    bl_add_row(&fit->axes, i, -1, self->direction);
    BL_TRY(reach(self, turn ? self->back_normal : NULL, &back, error));
    bl_scale(n, -1, self->direction);
    BL_TRY(reach(self, turn ? self->front_normal : NULL, &front, error));
    double half = (front + back) / 2;
    if (half == 0) {
        return bl_check_noise(1, error);
    }
    self->change = fmax(self->change, fmax(fabs(log(half)), fabs(front - half) / half));
    bl_along(n, self->pull, front - half, self->direction, self->pull);
    scale_row(&fit->axes, i, half);
    scale_row(&fit->duals, i, 1 / half);
    double *nearer = front <= back ? self->front_normal : self->back_normal;
    double slope = half * bl_dot(n, nearer, self->direction);
    if (turn && (front <= back ? slope < 0 : slope > 0)) {
        bl_scale(n, 1 / slope, nearer);
        shear(fit, i, nearer);
    }
    return BILLIARD_OK;
}

/* One move for all chords, and at most half way to the boundary: a move to each middle in turn
 * would halve the distance to a face once for every dimension. */
static billiard_status move_centre(fitter *self, billiard_error *error)
{
    size_t n = self->shape->size;
    double way;
    bl_project(&self->fit->duals, self->pull, self->front_normal);
    bl_project(&self->fit->duals, self->last_pull, self->back_normal);
    if (bl_length(n, self->front_normal) < 1e-3) {
        return BILLIARD_OK;
    }
    bool overshot = bl_dot(n, self->front_normal, self->back_normal) < 0;
    self->damping = overshot ? self->damping / 2 : fmin(1, 1.5 * self->damping);
    memcpy(self->direction, self->pull, n * sizeof(double));
    memcpy(self->last_pull, self->pull, n * sizeof(double));
    BL_TRY(reach(self, NULL, &way, error));
    bl_along(n, self->fit->centre, self->damping * fmin(1, way / 2), self->pull, self->fit->centre);
    return BILLIARD_OK;
}

static billiard_status sweep_until_settled(fitter *self, billiard_error *error)
{
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        self->change = 0;
        memset(self->pull, 0, self->shape->size * sizeof(double));
        for (size_t i = 0; i < self->shape->size; i++) {
            BL_TRY(fit_axis(self, i, error));
        }
        if (sweep > 0 && self->change < SETTLED) {
            break;
        }
        BL_TRY(move_centre(self, error));
    }
    return BILLIARD_OK;
}

billiard_status bl_fit_axes(bl_axis_fit *fit, const bl_shape *shape, billiard_error *error)
{
    bl_pool pool = {0};
    fitter self = {.fit = fit,
                   .shape = shape,
                   .damping = 1,
                   .direction = BL_NEW(&pool, double, shape->size),
                   .pull = BL_NEW(&pool, double, shape->size),
                   .last_pull = BL_NEW(&pool, double, shape->size),
                   .front_normal = BL_NEW(&pool, double, shape->size),
                   .back_normal = BL_NEW(&pool, double, shape->size),
                   .scratch = bl_pool_take(&pool, shape->scratch_bytes, 1)};
    billiard_status status = pool.failed ? BL_NO_MEMORY(error) : sweep_until_settled(&self, error);
    bl_pool_free(&pool);
    return status;
}
