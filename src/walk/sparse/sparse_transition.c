#include "walk/sparse/sparse_transition.h"

#include "walk/costs.h"
#include "walk/sparse/nearest_state.h"

#include <math.h>

/* A Metropolis move refreshes three times, weighs the chords, and keeps the coordinates. */
#define PASSES_PER_MOVE 6

/* Each beat of the pulse costs a pass, so at least this many passes' work lies between two. */
#define PASSES_PER_BEAT 32

/* The point behind a start on the boundary goes this share of the way there. At an edge its chords
 * would be closed, and so heavy that every move away would be refused. */
#define CLEAR_OF_EDGES 0.5

bl_sparse_transition *bl_sparse_transition_new(const bl_walk *walk, const billiard_body *body)
{
    bl_sparse_transition *made = bl_transition_new(walk, sizeof *made);
    if (made != NULL) {
        made->body = body;
        made->base.state_size = body->info.dimension + walk->on_boundary;
        made->base.width = BL_BATCH_WIDTH;
    }
    return made;
}

static bool is_on_boundary(const bl_sparse_transition *transition)
{
    return transition->ends.weights != NULL;
}

double bl_sparse_pass_work(const bl_sparse_transition *transition)
{
    const bl_sparse *rates = &transition->table.by_column;
    return BL_SPARSE_PRODUCT_WORK * (double)(bl_sparse_entries(rates) + 4 * rates->rows);
}

double bl_sparse_step_work(const bl_sparse_transition *transition)
{
    const bl_line_table *table = &transition->table;
    double turn = BL_SPARSE_STEP_WORK * table->cycle_cost / (double)table->lines.turns;
    return is_on_boundary(transition) ? 2 * (double)transition->ends.stretch * turn +
                                            PASSES_PER_MOVE * bl_sparse_pass_work(transition)
                                      : turn;
}

static void *new_batch(bl_pool *pool, const bl_transition *transition)
{
    bl_sparse_batch *batch = BL_NEW(pool, bl_sparse_batch, 1);
    if (batch != NULL) {
        batch->transition = (const bl_sparse_transition *)transition;
        batch->lanes = bl_line_batch_new(pool, &batch->transition->table);
    }
    return batch;
}

static billiard_status load(void *data, const double *states, size_t count, billiard_error *error)
{
    (void)error;
    bl_sparse_batch *batch = data;
    size_t size = batch->transition->base.state_size;
    bl_line_batch_load(&batch->transition->table, &batch->lanes, count, states, size);
    for (size_t c = 0; is_on_boundary(batch->transition) && c < count; c++) {
        batch->picks[c] = states[c * size + size - 1];
    }
    batch->count = count;
    batch->is_at_ends = false;
    batch->tally = (bl_tally){0};
    return BILLIARD_OK;
}

static void store(const void *data, double *states, bl_tally *tallies)
{
    const bl_sparse_batch *batch = data;
    size_t size = batch->transition->base.state_size;
    bl_line_batch_store(&batch->transition->table, &batch->lanes, batch->count, states, size);
    for (size_t c = 0; c < batch->count; c++) {
        tallies[c] = batch->tally;
        if (is_on_boundary(batch->transition)) {
            states[c * size + size - 1] = batch->picks[c];
        }
    }
}

static void leave_ends(bl_sparse_batch *batch)
{
    if (batch->is_at_ends) {
        bl_line_batch_refresh(&batch->transition->table, &batch->lanes);
        batch->is_at_ends = false;
    }
}

static void take_steps(bl_sparse_batch *batch, bl_stream stream, size_t steps)
{
    const bl_sparse_transition *transition = batch->transition;
    uint64_t first_turn = stream.step++;
    stream.position = 0;
    if (is_on_boundary(transition)) {
        bl_move_by_chord_ends(&transition->table, &transition->ends, &batch->lanes, &stream, steps);
        bl_kernel_variant(0)->random(&stream, false, BL_BATCH_WIDTH, 1, batch->picks, 1);
    } else {
        bl_line_batch_sweep(&transition->table, &batch->lanes, &stream, first_turn, steps, false);
    }
}

billiard_status bl_sparse_advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_sparse_batch *batch = data;
    double pass = bl_sparse_pass_work(batch->transition);
    double step = bl_sparse_step_work(batch->transition);
    size_t most = (size_t)ceil(fmax(BL_PULSE_WORK / BL_BATCH_WIDTH, PASSES_PER_BEAT * pass) / step);
    leave_ends(batch);
    for (size_t now; steps > 0; steps -= now, stream.step += now) {
        now = steps < most ? steps : most;
        double work = (double)now * step + pass;
        take_steps(batch, stream, now);
        batch->tally.work += work;
        BL_TRY(bl_pulse_beat(batch->pulse, BL_BATCH_WIDTH * work, error));
    }
    return BILLIARD_OK;
}

static void set_pulse(void *batch, bl_pulse *pulse) { ((bl_sparse_batch *)batch)->pulse = pulse; }

void bl_sparse_batch_land(bl_sparse_batch *batch, size_t *facets)
{
    const bl_sparse_transition *transition = batch->transition;
    leave_ends(batch);
    bl_go_to_chord_ends(&transition->table, &transition->ends, &batch->lanes, batch->count,
                        batch->picks, facets);
    batch->is_at_ends = true;
}

static billiard_status emit(void *data, double *points, size_t *facets, billiard_error *error)
{
    (void)error;
    bl_sparse_batch *batch = data;
    const bl_sparse_transition *transition = batch->transition;
    size_t unwanted[BL_BATCH_WIDTH];
    if (is_on_boundary(transition)) {
        bl_sparse_batch_land(batch, facets != NULL ? facets : unwanted);
    }
    bl_line_batch_points(&transition->table, &batch->lanes, batch->count, transition->body->least,
                         transition->body->most, points);
    return BILLIARD_OK;
}

static billiard_status place(void *data, const double *point, double *state, billiard_error *error)
{
    (void)error;
    bl_sparse_batch *batch = data;
    const bl_sparse_transition *transition = batch->transition;
    state[transition->base.state_size - 1] = 0.5;
    bl_find_nearest_state(&transition->table, &batch->lanes, point, state);
    if (is_on_boundary(transition)) {
        bl_scale(transition->table.lines.count, CLEAR_OF_EDGES, state);
    }
    return BILLIARD_OK;
}

const bl_batch_ops bl_sparse_batch_ops = {.new_batch = new_batch,
                                          .load = load,
                                          .store = store,
                                          .emit = emit,
                                          .place = place,
                                          .set_pulse = set_pulse};
