#include "walk/sparse/choose_lines.h"

#include "rounding/sparse/null_basis.h"
#include "walk/sparse/walls.h"

#include <math.h>

/* Draws of the model. They give each coordinate's spread to a tenth. */
#define SAMPLES 64

/* The most by which a draw may miss an equation, as a share of the size of its terms. This leaves a
 * margin on the promise of 1e-9. */
#define MOST_MISS 1e-10

typedef struct search {
    bl_sparse_model *model;
    bl_null_basis basis;
    double *weights;
    bl_matrix coordinates; /* Of the samples. */
} search;

static bl_sparse compressed(bl_pool *pool, const bl_null_basis *basis)
{
    size_t entries = 0;
    for (size_t k = 0; k < basis->count; k++) {
        entries += basis->directions[k].count;
    }
    bl_sparse rows = bl_sparse_new(pool, basis->count, basis->columns, entries);
    for (size_t k = 0, e = 0; !pool->failed && k < basis->count; k++) {
        for (size_t t = 0; t < basis->directions[k].count; t++, e++) {
            rows.indices[e] = basis->directions[k].terms[t].index;
            rows.values[e] = basis->directions[k].terms[t].value;
        }
        rows.starts[k + 1] = e;
    }
    return rows;
}

/* A wall weighs on a line once, however many columns it has. */
static bool weigh_walls(const search *s)
{
    const bl_sparse_target *target = s->model->target;
    bl_pool pool = {0};
    bl_sparse directions = compressed(&pool, &s->basis);
    bl_sparse by_column = pool.failed ? directions : bl_sparse_transposed(&pool, &directions);
    const bl_sparse_wall *walls =
        pool.failed ? NULL : bl_find_sparse_walls(&pool, target, &by_column);
    for (size_t j = 0; walls != NULL && j < bl_target_columns(target); j++) {
        bool weighs =
            s->model->curvatures[j] > 0 || (target->powers != NULL && target->powers[j] > 0);
        s->weights[j] = fmax(hypot(1 / walls[j].lower.offset, 1 / walls[j].upper.offset),
                             weighs ? s->weights[j] : 0);
    }
    bl_pool_free(&pool);
    return walls != NULL;
}

/* Without the model's factor, each coordinate is given the spread that it has if no other moves. */
static void guess_samples(const search *s, bl_stream *stream)
{
    for (size_t k = 0; k < s->basis.count; k++) {
        const bl_sparse_vector *direction = &s->basis.directions[k];
        double *row = bl_row(&s->coordinates, k);
        double stiffness = 0;
        for (size_t t = 0; t < direction->count; t++) {
            bl_term term = direction->terms[t];
            stiffness = hypot(stiffness, s->weights[term.index] * term.value);
        }
        bl_kernel_variant(0)->random(stream, true, 1, SAMPLES, row, 0);
        bl_scale(SAMPLES, 1 / stiffness, row);
    }
}

static billiard_status draw_samples(search *s, bl_stream *stream, billiard_error *error)
{
    bl_null_basis *basis = &s->basis;
    double *draw = s->model->step;
    s->coordinates = bl_matrix_zeros(&basis->pool, basis->count, SAMPLES);
    if (basis->pool.failed) {
        return BL_NO_MEMORY(error);
    }
    if (!s->model->has_factor) {
        guess_samples(s, stream);
        return BILLIARD_OK;
    }
    for (size_t i = 0; i < SAMPLES; i++) {
        BL_TRY(bl_progress_tick(s->model->progress, error));
        bl_kernel_variant(0)->random(stream, true, 1, basis->columns, draw, 0);
        bl_sparse_model_draw(s->model, draw);
        for (size_t k = 0; k < basis->count; k++) {
            bl_row(&s->coordinates, k)[i] = draw[basis->own_column[k]];
        }
    }
    return BILLIARD_OK;
}

static void rescale(const search *s, const bl_line_choice *choice)
{
    const bl_sparse *directions = &choice->directions;
    for (size_t k = 0; k < directions->rows; k++) {
        size_t first = directions->starts[k];
        double rate = 0;
        for (size_t e = first; e < directions->starts[k + 1]; e++) {
            rate += s->weights[directions->indices[e]] * fabs(directions->values[e]);
        }
        const double *row = bl_row(&s->coordinates, k);
        bl_scale(directions->starts[k + 1] - first, 1 / rate, directions->values + first);
        choice->spreads[k] = rate * bl_length(SAMPLES, row) / sqrt(SAMPLES);
    }
}

/* Tried at one point of the model. A term's size is never taken below its spread there. */
static bool holds_equations(const search *s, const bl_line_choice *choice, double *point,
                            double *sizes)
{
    const bl_sparse_target *target = s->model->target;
    const bl_sparse *directions = &choice->directions;
    for (size_t j = 0; j < bl_target_columns(target); j++) {
        point[j] = target->form.centre[j];
        sizes[j] = fabs(point[j]);
    }
    for (size_t k = 0; k < directions->rows; k++) {
        double coordinate = copysign(choice->spreads[k], bl_row(&s->coordinates, k)[0]);
        bl_sparse_add(directions, k, coordinate, point);
        for (size_t e = directions->starts[k]; e < directions->starts[k + 1]; e++) {
            size_t j = directions->indices[e];
            sizes[j] = fmax(sizes[j], fabs(directions->values[e]));
        }
    }
    bool holds = true;
    for (size_t i = 0; i < target->form.a.rows; i++) {
        double size = fabs(target->form.b[i]);
        for (size_t e = target->form.a.starts[i]; e < target->form.a.starts[i + 1]; e++) {
            size += fabs(target->form.a.values[e]) * sizes[target->form.a.indices[e]];
        }
        holds &=
            fabs(bl_sparse_dot(&target->form.a, i, point) - target->form.b[i]) <= MOST_MISS * size;
    }
    return holds;
}

static billiard_status finish(bl_pool *pool, search *s, bl_line_choice *choice,
                              billiard_error *error)
{
    size_t count = s->basis.count;
    choice->directions = compressed(pool, &s->basis);
    choice->spreads = BL_NEW(pool, double, count);
    double *sizes = BL_NEW(&s->basis.pool, double, s->basis.columns);
    if (pool->failed || sizes == NULL) {
        return BL_NO_MEMORY(error);
    }
    rescale(s, choice);
    choice->found = holds_equations(s, choice, s->model->step, sizes);
    return BILLIARD_OK;
}

static billiard_status choose(bl_pool *pool, search *s, double most_work, bl_stream *stream,
                              bl_line_choice *choice, billiard_error *error)
{
    bl_sparse_model *model = s->model;
    const bl_sparse *a = &model->target->form.a;
    BL_TRY(bl_sparse_model_fit(model, error));
    for (size_t j = 0; j < a->columns; j++) {
        s->weights[j] = sqrt(model->precisions[j]);
    }
    BL_TRY(bl_find_null_basis(a, s->weights, most_work, model->progress, &s->basis, error));
    if (s->basis.directions == NULL || s->basis.count != a->columns - a->rows) {
        return BILLIARD_OK;
    }
    BL_TRY(weigh_walls(s) ? draw_samples(s, stream, error) : BL_NO_MEMORY(error));
    BL_TRY(bl_reduce_basis(&s->basis, s->weights, &s->coordinates, model->progress, error));
    return finish(pool, s, choice, error);
}

billiard_status bl_choose_lines(bl_pool *pool, bl_sparse_model *model, double most_work,
                                bl_stream *stream, bl_line_choice *choice, billiard_error *error)
{
    *choice = (bl_line_choice){0};
    search s = {.model = model, .weights = BL_NEW(pool, double, bl_target_columns(model->target))};
    billiard_status status = s.weights == NULL ? BL_NO_MEMORY(error)
                                               : choose(pool, &s, most_work, stream, choice, error);
    bl_pool_release(pool, s.weights);
    bl_pool_free(&s.basis.pool);
    return status;
}
