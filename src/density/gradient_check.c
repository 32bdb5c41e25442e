#include "density/gradient_check.h"

#include "body/user_points.h"
#include "density/general.h"

#include <math.h>

/* One point may lie at a kink, so a mismatch must show at this many. */
#define POINTS 3

/* A slope may be off by this share of itself, and of the typical slope. That leaves room for values
 * in single precision. */
#define TOLERANCE 0.03

/* The density's scale is not known, so agreement at any of these steps in the frame will do. */
static const double steps[] = {1e-3, 1e-1, 1e-5, 1e-7, 1e-9};

typedef struct checker {
    const bl_target *target;
    bl_density callback;
    double *x, *gradient, *direction, *trial, *work;
    void *scratch;
} checker;

/* The worst mismatch at a point, as the slopes of the logarithm along a variable. */
typedef struct mismatch {
    double size; /* In tolerances. */
    size_t variable;
    double claimed, found;
} mismatch;

/* INFINITY outside the body. */
static billiard_status energy_at(const checker *self, double step, double *energy,
                                 billiard_error *error)
{
    const billiard_body *body = self->target->body;
    bool inside = true;
    *energy = INFINITY;
    /* Membership forgives rounding errors, so it is asked about a point farther out. */
    bl_along(body->info.variables, self->x, 2 * step, self->direction, self->trial);
    BL_TRY(body->shape->oracles->contains(body->shape, self->trial, &inside, self->scratch, error));
    bl_along(body->info.variables, self->x, step, self->direction, self->trial);
    for (size_t j = 0; body->least != NULL && j < body->info.variables; j++) {
        self->trial[j] = fmin(fmax(self->trial[j], body->least[j]), body->most[j]);
    }
    return inside ? bl_general_energies(&self->callback, 1, self->trial, energy, NULL, error)
                  : BILLIARD_OK;
}

/* Sets the direction to that of a variable within the hull, and returns its length in the frame. */
static double aim(const checker *self, size_t j)
{
    const bl_frame *frame = self->target->frame;
    size_t d = frame->axes.rows;
    for (size_t k = 0; k < d; k++) {
        self->work[k] = bl_matrix_at(&frame->basis, k, j);
    }
    bl_combine(&frame->basis, self->work, self->direction);
    bl_project(&frame->inverse, self->work, self->work + d);
    return bl_length(d, self->work) > 1e-6 ? bl_length(d, self->work + d) : 0;
}

static billiard_status check_variable(const checker *self, size_t j, double typical,
                                      mismatch *worst, billiard_error *error)
{
    double length = aim(self, j);
    double claimed = bl_dot(self->callback.variables, self->gradient, self->direction);
    mismatch least = {.size = INFINITY};
    for (size_t k = 0; length > 0 && least.size > 1 && k < sizeof steps / sizeof *steps; k++) {
        double ahead;
        double behind;
        BL_TRY(energy_at(self, steps[k] / length, &ahead, error));
        BL_TRY(energy_at(self, -steps[k] / length, &behind, error));
        double found = (ahead - behind) / (2 * steps[k]) * length;
        double size = fabs(found - claimed) / (TOLERANCE * (fabs(found) + (typical + 1) * length));
        least = size < least.size ? (mismatch){size, j, -claimed, -found} : least;
    }
    *worst = least.size < INFINITY && least.size > worst->size ? least : *worst;
    return BILLIARD_OK;
}

static billiard_status check_points(const checker *self, const double *points, size_t stride,
                                    billiard_error *error)
{
    const billiard_body *body = self->target->body;
    const bl_frame *frame = self->target->frame;
    size_t d = frame->axes.rows;
    mismatch worst;
    for (size_t i = 0; i < POINTS; i++) {
        double energy;
        worst = (mismatch){0};
        bl_user_points(body, frame, 1, points + i * stride, 0, self->x, 0);
        BL_TRY(bl_general_energies(&self->callback, 1, self->x, &energy, self->gradient, error));
        bl_project(&frame->axes, self->gradient, self->work);
        double typical = sqrt(bl_dot(d, self->work, self->work) / (double)d);
        for (size_t j = 0; energy < INFINITY && j < body->info.variables; j++) {
            BL_TRY(check_variable(self, j, typical, &worst, error));
        }
        if (worst.size <= 1) {
            return BILLIARD_OK;
        }
    }
    return BL_FAIL(error, BILLIARD_ERROR_CALLBACK,
                   "the callback's gradient does not match its log-density: along %.60s it gives "
                   "the slope %.4g where the values have the slope %.4g",
                   body->variable_names[worst.variable], worst.claimed, worst.found);
}

billiard_status bl_check_gradient(const bl_target *target, const double *points, size_t stride,
                                  billiard_error *error)
{
    size_t n = target->general->variables;
    bl_pool pool = {0};
    checker self = {.target = target,
                    .callback = {.variables = n, .callback = target->general->callback},
                    .x = BL_NEW(&pool, double, n),
                    .gradient = BL_NEW(&pool, double, n),
                    .direction = BL_NEW(&pool, double, n),
                    .trial = BL_NEW(&pool, double, n),
                    .work = BL_NEW(&pool, double, 2 * n),
                    .scratch = BL_NEW(&pool, char, target->body->shape->scratch_bytes)};
    billiard_status status =
        pool.failed ? BL_NO_MEMORY(error) : check_points(&self, points, stride, error);
    bl_pool_free(&pool);
    return status;
}
