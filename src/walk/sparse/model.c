#include "walk/sparse/model.h"

#include <billiard/body.h>
#include <math.h>

/* The factor fills where many rows share a few variables. Unless it is trifling, it is not made if
 * it takes more multiplications than dense rounding would, or minutes. */
#define TRIFLING_WORK 1e7
#define MOST_WORK 1e11

/* The energy is brought in by this factor at a time, as in a barrier method, whenever the Newton
 * step is shorter than NEAR for each column. The centre is found when it is shorter than CENTRED.
 * Lengths are squared, and in the model's standard deviations. */
#define RAISE 10
#define NEAR 0.02
#define CENTRED 0.25
#define MOST_NEWTON_STEPS 200

/* A step goes at most this share of the way to a bound, and its length is found by bisection. */
#define MOST_OF_ROOM 0.9
#define BISECTIONS 12

billiard_status bl_sparse_model_init(bl_sparse_model *model, bl_sparse_target *target,
                                     const bl_progress *progress, billiard_error *error)
{
    *model = (bl_sparse_model){.target = target, .progress = progress};
    bl_pool *pool = &model->pool;
    const bl_sparse *hessian = &target->hessian;
    size_t columns = bl_target_columns(target);
    model->curvatures = BL_NEW(pool, double, columns);
    model->precisions = BL_NEW(pool, double, columns);
    model->step = BL_NEW(pool, double, columns);
    model->misses = BL_NEW(pool, double, target->form.a.rows);
    bool *weightless = BL_NEW(pool, bool, columns);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j < columns; j++) {
        for (size_t e = hessian->starts[j]; e < hessian->starts[j + 1]; e++) {
            model->curvatures[j] += hessian->indices[e] == j ? hessian->values[e] : 0;
        }
        weightless[j] = isinf(target->form.lower[j]) && isinf(target->form.upper[j]) &&
                        model->curvatures[j] <= 0;
    }
    BL_TRY(bl_saddle_analyse(pool, &target->form.a, weightless, &model->saddle, error));
    double dimension = (double)bl_standard_dimension(&target->form);
    double dense_work = (double)columns * dimension * dimension;
    model->has_factor = model->saddle.entries <= BILLIARD_MAX_ENTRIES &&
                        model->saddle.work <= fmin(fmax(dense_work, TRIFLING_WORK), MOST_WORK);
    model->scratch = BL_NEW(pool, double, bl_saddle_scratch(&model->saddle));
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

/* The slope and the curvature, in one column, of the terms that are logarithms. A negative power is
 * left out, since the function would not be convex. */
static double logarithms(const bl_sparse_target *target, size_t j, double share, double offset,
                         double *curvature)
{
    double below = 1 / (target->form.centre[j] - target->form.lower[j] + offset);
    double above = 1 / (target->form.upper[j] - target->form.centre[j] - offset);
    double power = target->powers != NULL ? share * fmax(target->powers[j], 0) : 0;
    double pole = power > 0 ? 1 / (target->form.centre[j] - target->poles[j] + offset) : 0;
    *curvature = below * below + above * above + power * pole * pole;
    return above - below - power * pole;
}

static billiard_status fit(bl_sparse_model *model, double share, billiard_error *error)
{
    for (size_t j = 0; j < bl_target_columns(model->target); j++) {
        logarithms(model->target, j, share, 0, &model->precisions[j]);
        model->precisions[j] += share * fmax(model->curvatures[j], 0);
    }
    BL_TRY(bl_progress_tick(model->progress, error));
    return model->has_factor ? bl_saddle_factorise(&model->pool, &model->saddle, model->precisions,
                                                   model->progress, error)
                             : BILLIARD_OK;
}

billiard_status bl_sparse_model_fit(bl_sparse_model *model, billiard_error *error)
{
    return fit(model, 1, error);
}

/* Returns the step's squared length. The step also mends the equations, since the rounding errors
 * of a large body would swamp a small target in it. */
static double newton_step(const bl_sparse_model *model, double share)
{
    size_t columns = bl_target_columns(model->target);
    for (size_t j = 0; j < columns; j++) {
        double curvature;
        model->step[j] = -share * model->target->gradient[j] -
                         logarithms(model->target, j, share, 0, &curvature);
    }
    const bl_standard_form *form = &model->target->form;
    for (size_t i = 0; i < form->a.rows; i++) {
        model->misses[i] = form->b[i] - bl_sparse_dot(&form->a, i, form->centre);
    }
    bl_saddle_solve(&model->saddle, model->step, model->misses, model->step, model->scratch);
    double length = 0;
    for (size_t j = 0; j < columns; j++) {
        length += model->precisions[j] * model->step[j] * model->step[j];
    }
    return length;
}

static double best_multiple(const bl_sparse_model *model, double share)
{
    const bl_sparse_target *target = model->target;
    const double *step = model->step;
    double slope = share * bl_dot(bl_target_columns(target), target->gradient, step);
    double curvature = 0;
    double high = 2;
    for (size_t j = 0; j < bl_target_columns(target); j++) {
        double room =
            (step[j] > 0 ? target->form.upper[j] : target->form.lower[j]) - target->form.centre[j];
        high = step[j] != 0 ? fmin(high, MOST_OF_ROOM * room / step[j]) : high;
        curvature += share * step[j] * bl_sparse_dot(&target->hessian, j, step);
    }
    double low = 0;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;
        double total = slope + middle * curvature;
        for (size_t j = 0; j < bl_target_columns(target); j++) {
            double unused;
            total += step[j] * logarithms(target, j, share, middle * step[j], &unused);
        }
        *(total < 0 ? &low : &high) = middle;
    }
    return low;
}

billiard_status bl_sparse_model_centre(bl_sparse_model *model, bool bounded, billiard_error *error)
{
    bl_sparse_target *target = model->target;
    size_t columns = bl_target_columns(target);
    double share = 1;
    for (int i = 0; i < MOST_NEWTON_STEPS; i++) {
        BL_TRY(fit(model, share, error));
        double length = newton_step(model, share);
        bool near = length < CENTRED + NEAR * (double)columns;
        if (!isfinite(length) || (share == 1 && length < CENTRED)) {
            break;
        }
        if (i == 0 && bounded && !near) {
            share = 1 / length;
        } else {
            bl_sparse_target_move(target, best_multiple(model, share), model->step);
            share = near ? fmin(RAISE * share, 1) : share;
        }
    }
    return BILLIARD_OK;
}

void bl_sparse_model_draw(const bl_sparse_model *model, double *normals)
{
    for (size_t j = 0; j < bl_target_columns(model->target); j++) {
        normals[j] *= model->precisions[j] > 0 ? 1 / sqrt(model->precisions[j]) : 0;
    }
    bl_saddle_project(&model->saddle, NULL, normals, model->scratch);
}
