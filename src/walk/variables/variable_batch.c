#include "walk/variables/variable_batch.h"

#include "body/polytope/polytope.h"

#include <math.h>
#include <string.h>

/* A point outside is placed this share of the way from the inner point to the boundary. */
#define JUST_INSIDE (1 - 1e-9)

static bool is_combination(const bl_rows *rows, size_t i)
{
    return rows->starts[i + 1] - rows->starts[i] > 1 &&
           (rows->lower[i] > -INFINITY || rows->upper[i] < INFINITY);
}

bool bl_is_box(const billiard_body *body)
{
    bool is_box = body->polytope != NULL;
    for (size_t i = 0; is_box && i < body->polytope->rows.count; i++) {
        is_box = !is_combination(&body->polytope->rows, i);
    }
    return is_box;
}

static void copy_inequalities(const bl_rows *given, bl_variables_transition *self)
{
    bl_pool *pool = &self->base.pool;
    bl_rows rows = bl_rows_new(pool, given->variables, given->count, bl_rows_entries(given));
    for (size_t i = 0; !pool->failed && i < given->count; i++) {
        if (is_combination(given, i) && given->lower[i] < given->upper[i]) {
            for (size_t k = given->starts[i]; k < given->starts[i + 1]; k++) {
                bl_rows_put(&rows, given->columns[k], given->values[k]);
            }
            bl_rows_end(&rows, given->lower[i], given->upper[i], 0, 0);
        }
    }
    self->rows = (bl_sparse){rows.count, rows.variables, rows.starts, rows.columns, rows.values};
    self->row_lower = rows.lower;
    self->row_upper = rows.upper;
}

billiard_status bl_variables_transition_new(const bl_walk *walk, const bl_request *request,
                                            size_t size, bl_transition **transition,
                                            billiard_error *error)
{
    const billiard_body *body = request->body;
    size_t n = body->info.variables;
    bl_variables_transition *self = bl_transition_new(walk, size);
    *transition = (bl_transition *)self;
    if (self == NULL) {
        return BL_NO_MEMORY(error);
    }
    self->base.state_size = n;
    self->base.width = BL_BATCH_WIDTH;
    self->body = body;
    self->density = request->density;
    self->is_box = bl_is_box(body);
    self->lower = BL_NEW(&self->base.pool, double, n);
    self->upper = BL_NEW(&self->base.pool, double, n);
    copy_inequalities(body->polytope != NULL ? &body->polytope->rows
                                             : &(bl_rows){.variables = n, .starts = &(size_t){0}},
                      self);
    for (size_t j = 0; !self->base.pool.failed && j < n; j++) {
        self->lower[j] = body->least != NULL ? body->least[j] : -INFINITY;
        self->upper[j] = body->most != NULL ? body->most[j] : INFINITY;
    }
    return self->base.pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

void bl_complete_state(const bl_variables_transition *transition, double *state)
{
    size_t n = transition->rows.columns;
    for (size_t i = 0; n + i < transition->base.state_size; i++) {
        state[n + i] = bl_sparse_dot(&transition->rows, i, state);
    }
}

static void *new_batch(bl_pool *pool, const bl_transition *base)
{
    const bl_variables_transition *transition = (const bl_variables_transition *)base;
    bl_variables_batch batch = {.transition = transition,
                                .states = bl_matrix_zeros(pool, base->width, base->state_size),
                                .scratch = BL_NEW(pool, double, transition->scratch),
                                .work = BL_NEW(pool, double, 2 * transition->body->info.variables),
                                .shape_scratch =
                                    BL_NEW(pool, char, transition->body->shape->scratch_bytes)};
    return BL_COPY(pool, bl_variables_batch, &batch, 1);
}

static billiard_status load(void *data, const double *states, size_t count, billiard_error *error)
{
    (void)error;
    bl_variables_batch *batch = data;
    size_t size = batch->states.columns;
    batch->count = count;
    for (size_t c = 0; c < count; c++) {
        memcpy(bl_row(&batch->states, c), states + c * size, size * sizeof *states);
        batch->tallies[c] = (bl_tally){0};
    }
    return BILLIARD_OK;
}

static void store(const void *data, double *states, bl_tally *tallies)
{
    const bl_variables_batch *batch = data;
    size_t size = batch->states.columns;
    for (size_t c = 0; c < batch->count; c++) {
        memcpy(states + c * size, bl_row(&batch->states, c), size * sizeof *states);
        tallies[c] = batch->tallies[c];
    }
}

void bl_clamp_point(const bl_variables_transition *transition, const double *from, double *to)
{
    size_t n = transition->rows.columns;
    memset(to, 0, n * sizeof *to);
    bl_kernel_variant(0)->shift(n, from, transition->lower, transition->upper, to);
}

static billiard_status emit(void *data, double *points, size_t *facets, billiard_error *error)
{
    (void)facets, (void)error;
    const bl_variables_batch *batch = data;
    for (size_t c = 0; c < batch->count; c++) {
        bl_clamp_point(batch->transition, bl_row(&batch->states, c),
                       points + c * batch->transition->rows.columns);
    }
    return BILLIARD_OK;
}

/* The point is projected on the hull and, if it is then outside, drawn towards the inner point. */
static billiard_status place(void *data, const double *point, double *state, billiard_error *error)
{
    bl_variables_batch *batch = data;
    const billiard_body *body = batch->transition->body;
    size_t n = body->info.variables;
    const double *inner = body->info.interior_point;
    double *way = batch->work;
    if (!batch->transition->is_box) {
        billiard_hit hit = {.distance = INFINITY};
        bl_along(n, point, -1, inner, way);
        bl_project(&body->frame.basis, way, way + n);
        bl_combine(&body->frame.basis, way + n, way);
        if (bl_length(n, way) > 0) {
            BL_TRY(body->shape->oracles->cast(body->shape, inner, way, &hit, NULL,
                                              batch->shape_scratch, error));
        }
        bl_along(n, inner, fmin(1, JUST_INSIDE * hit.distance), way, way);
        point = way;
    }
    bl_clamp_point(batch->transition, point, state);
    bl_complete_state(batch->transition, state);
    return BILLIARD_OK;
}

static void set_pulse(void *data, bl_pulse *pulse) { ((bl_variables_batch *)data)->pulse = pulse; }

const bl_batch_ops bl_variables_batch_ops = {.new_batch = new_batch,
                                             .load = load,
                                             .store = store,
                                             .emit = emit,
                                             .place = place,
                                             .set_pulse = set_pulse};

void bl_save_nothing(const bl_transition *transition, bl_writer *writer)
{
    (void)transition, (void)writer;
}
