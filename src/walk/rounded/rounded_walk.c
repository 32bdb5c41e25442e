#include "walk/rounded/rounded_walk.h"

#include "body/user_points.h"
#include "walk/rounded/start.h"

#include <math.h>
#include <string.h>

/* Half a batch fills the product kernel's tile, and gives threads twice as many tasks. */
#define USUAL_WIDTH (BL_BATCH_WIDTH / 2)

bl_rounded_transition bl_rounded_transition_of(const bl_walk *walk, bl_problem *problem)
{
    size_t dimension = problem->rounded.region.dimension;
    const bl_density *general = problem->target.general;
    bool takes_batches = general != NULL && general->callback.batch != NULL;
    return (bl_rounded_transition){.base = {.walk = walk,
                                            .state_size = bl_rounded_state_size(dimension),
                                            .width = takes_batches ? BL_BATCH_WIDTH : USUAL_WIDTH,
                                            .is_single_point = dimension == 0},
                                   .problem = problem,
                                   .target = &problem->target,
                                   .tuning = {.kicks = 1},
                                   .thin = 1,
                                   .on_boundary = walk->on_boundary};
}

bl_rounded_transition *bl_rounded_keep(const bl_rounded_transition *transition)
{
    bl_rounded_transition *kept = bl_transition_new(transition->base.walk, sizeof *kept);
    if (kept != NULL) {
        bl_pool pool = kept->base.pool;
        *kept = *transition;
        kept->base.pool = pool;
        kept->problem->references++;
    }
    return kept;
}

static void release(bl_transition *transition)
{
    bl_problem_free(((bl_rounded_transition *)transition)->problem);
}

billiard_status bl_rounded_build_tables(bl_rounded_transition *transition, billiard_error *error)
{
    const bl_walk *walk = transition->base.walk;
    return walk->build_tables != NULL ? walk->build_tables(&transition->base, error) : BILLIARD_OK;
}

billiard_status bl_build_gram(bl_transition *transition, billiard_error *error)
{
    bl_problem *problem = ((bl_rounded_transition *)transition)->problem;
    return bl_tables_add_gram(&problem->pool, &problem->tables, error);
}

double *bl_frame_weights(bl_pool *pool, const bl_frame *frame)
{
    const bl_matrix *axes = &frame->axes;
    double *weight = BL_NEW(pool, double, axes->columns);
    for (size_t i = 0; weight != NULL && i < (axes->diagonal ? 1 : axes->rows); i++) {
        for (size_t j = 0; j < axes->columns; j++) {
            weight[j] = fmax(weight[j], fabs(bl_row(axes, i)[j]));
        }
    }
    for (size_t j = 0; weight != NULL && j < axes->columns; j++) {
        weight[j] = weight[j] > 1e-300 ? 1 / weight[j] : 0;
    }
    return weight;
}

typedef struct running_batch {
    bl_rounded_batch batch;
    const bl_rounded_transition *transition;
    double *work; /* For placing a chain. */
} running_batch;

static void *new_batch(bl_pool *pool, const bl_transition *base)
{
    const bl_rounded_transition *transition = (const bl_rounded_transition *)base;
    running_batch *self = BL_NEW(pool, running_batch, 1);
    if (self != NULL) {
        bl_rounded_batch *batch = &self->batch;
        bl_batch_init(pool, &transition->problem->tables, transition->target, base->width, batch);
        batch->tuning = &transition->tuning;
        batch->own =
            transition->new_own != NULL ? transition->new_own(pool, transition) : transition->own;
        batch->on_boundary = transition->on_boundary;
        batch->weighing = transition->weighing;
        self->transition = transition;
        self->work = BL_NEW(pool, double, 2 * transition->problem->rounded.frame.axes.columns);
    }
    return self;
}

static billiard_status load(void *data, const double *states, size_t count, billiard_error *error)
{
    running_batch *self = data;
    bl_rounded_batch *batch = &self->batch;
    size_t dimension = batch->tables->dimension;
    for (size_t i = 0; i < count; i++) {
        const double *state = states + i * bl_rounded_state_size(dimension);
        bl_position *at = &batch->chains[i].at;
        memcpy(at->point, state, dimension * sizeof(double));
        memcpy(at->normal, state + dimension, dimension * sizeof(double));
        at->facet = (size_t)state[2 * dimension] - 1;
    }
    BL_TRY(bl_batch_start(batch, count, error));
    if (!self->transition->in_lanes) {
        bl_active_refresh(batch, &batch->all);
    }
    return BILLIARD_OK;
}

static void store_position(const bl_rounded_batch *batch, const bl_position *at, double *state)
{
    size_t dimension = batch->tables->dimension;
    memcpy(state, at->point, dimension * sizeof(double));
    if (batch->on_boundary) {
        memcpy(state + dimension, at->normal, dimension * sizeof(double));
        state[2 * dimension] = (double)(at->facet + 1);
    }
}

static void store(const void *data, double *states, bl_tally *tallies)
{
    const bl_rounded_batch *batch = data;
    for (size_t i = 0; i < batch->all.count; i++) {
        store_position(batch, &batch->chains[i].at,
                       states + i * bl_rounded_state_size(batch->tables->dimension));
        tallies[i] = batch->chains[i].tally;
    }
}

static billiard_status emit(void *data, double *points, size_t *facets, billiard_error *error)
{
    (void)error;
    const bl_rounded_batch *batch = data;
    const bl_target *target = batch->target;
    bl_user_points(target->body, target->frame, batch->all.count, batch->chains->at.point,
                   batch->stride, points, target->frame->axes.columns);
    for (size_t i = 0; batch->on_boundary && i < batch->all.count; i++) {
        facets[i] = batch->chains[i].at.facet;
        bl_settle_point(target->body, facets[i], points + i * target->frame->axes.columns);
    }
    return BILLIARD_OK;
}

static billiard_status place(void *data, const double *point, double *state, billiard_error *error)
{
    running_batch *self = data;
    bl_rounded_batch *batch = &self->batch;
    double miss;
    BL_TRY(bl_batch_start_at(batch, point, self->work, &miss, error));
    store_position(batch, &batch->chains->at, state);
    return BILLIARD_OK;
}

static void set_pulse(void *data, bl_pulse *pulse) { ((running_batch *)data)->batch.pulse = pulse; }

static bool accepts(const bl_transition *base, const double *state)
{
    const billiard_body *body = ((const bl_rounded_transition *)base)->problem->target.body;
    double facet = state[base->state_size - 1];
    return facet >= 0 && facet <= (double)body->info.facet_numbers + 1;
}

const bl_batch_ops bl_rounded_batch_ops = {.new_batch = new_batch,
                                           .load = load,
                                           .store = store,
                                           .emit = emit,
                                           .place = place,
                                           .set_pulse = set_pulse,
                                           .accepts = accepts,
                                           .release = release};
