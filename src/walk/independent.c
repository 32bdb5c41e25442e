/* Exactly independent draws, for a body that a formula describes. A chain's state is its last point
 * and that point's facet, on which nothing later depends. */
#include "body/exact/direct.h"
#include "walk/costs.h"
#include "walk/walk.h"

#include <math.h>
#include <string.h>

/* A variable that spreads by less than this share of its size holds only rounding errors. */
#define CONSTANT 1e-13

typedef struct independent {
    bl_transition transition;
    bl_direct direct;
} independent;

typedef struct batch {
    const bl_direct *direct;
    const bl_kernels *kernels;
    size_t variables, count, draws;
    bl_attempts attempts;
    double *gaussian;
    void *scratch; /* Of the body's oracles. */
    size_t facets[BL_BATCH_WIDTH];
} batch;

extern const bl_walk bl_independent;

static void *new_batch(bl_pool *pool, const bl_transition *transition)
{
    const bl_direct *direct = &((const independent *)transition)->direct;
    size_t n = direct->body->info.variables, stride = direct->uniforms + direct->gaussians;
    batch *self = BL_NEW(pool, batch, 1);
    double *room = BL_NEW(pool, double, BL_BATCH_WIDTH *(stride + n + direct->work));
    void *scratch = bl_pool_take(pool, direct->body->shape->scratch_bytes, 1);
    if (!pool->failed) {
        *self = (batch){.direct = direct,
                        .kernels = bl_kernel_variant(0),
                        .variables = n,
                        .scratch = scratch,
                        .gaussian = room + direct->uniforms,
                        .attempts = {.uniform = room,
                                     .gaussian = room + direct->uniforms,
                                     .stride = stride,
                                     .points = room + BL_BATCH_WIDTH * stride,
                                     .work = room + BL_BATCH_WIDTH * (stride + n),
                                     .facets = self->facets}};
    }
    return self;
}

/* A facet is saved as its number plus one, so that none is 0. */
static billiard_status load(void *data, const double *states, size_t count, billiard_error *error)
{
    (void)error;
    batch *self = data;
    size_t n = self->variables;
    self->count = count;
    self->draws = 0;
    for (size_t c = 0; c < count; c++, states += n + 1) {
        memcpy(self->attempts.points + c * n, states, n * sizeof *states);
        self->facets[c] = (size_t)states[n] - 1;
    }
    return BILLIARD_OK;
}

static void store(const void *data, double *states, bl_tally *tallies)
{
    const batch *self = data;
    size_t n = self->variables;
    for (size_t c = 0; c < self->count; c++, states += n + 1) {
        memcpy(states, self->attempts.points + c * n, n * sizeof *states);
        states[n] = (double)(self->facets[c] + 1);
        tallies[c] = (bl_tally){.work = (double)self->draws * self->direct->cost};
    }
}

static billiard_status emit(void *data, double *points, size_t *facets, billiard_error *error)
{
    (void)error;
    const batch *self = data;
    memcpy(points, self->attempts.points, self->count * self->variables * sizeof *points);
    memcpy(facets, self->facets, self->count * sizeof *facets);
    return BILLIARD_OK;
}

/* Only the last of the steps matters. An attempt that fails is made again with the next numbers. */
static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    (void)error;
    batch *self = data;
    const bl_direct *direct = self->direct;
    stream.step += steps;
    stream.position = 0;
    for (uint32_t wanted = (UINT32_C(1) << self->count) - 1; wanted != 0;) {
        if (direct->uniforms > 0) {
            self->kernels->random(&stream, false, self->count, direct->uniforms,
                                  self->attempts.uniform, self->attempts.stride);
        }
        if (direct->gaussians > 0) {
            self->kernels->random(&stream, true, self->count, direct->gaussians, self->gaussian,
                                  self->attempts.stride);
        }
        wanted = bl_direct_attempt(direct, &self->attempts, wanted);
    }
    self->draws++;
    return BILLIARD_OK;
}

/* The next draw forgets the point, so it need not be moved into the body. */
static billiard_status place(void *data, const double *point, double *state, billiard_error *error)
{
    const batch *self = data;
    const bl_shape *shape = self->direct->body->shape;
    size_t facet = BILLIARD_NO_FACET;
    if (self->direct->on_boundary) {
        BL_TRY(shape->oracles->normal(shape, point, &facet, self->attempts.points, self->scratch,
                                      error));
    }
    memcpy(state, point, self->variables * sizeof *state);
    state[self->variables] = (double)(facet + 1);
    return BILLIARD_OK;
}

static bool accepts(const bl_transition *transition, const double *state)
{
    const billiard_info *info = &((const independent *)transition)->direct.body->info;
    return state[info->variables] >= 0 && state[info->variables] <= (double)info->facet_numbers;
}

/* Leaves `transition` NULL if the body has no formula. */
static billiard_status new_transition(const bl_request *request, bl_transition **transition,
                                      billiard_error *error)
{
    const bl_formula *formula;
    BL_TRY(bl_formula_of(request->body, &formula, error));
    if (formula == NULL) {
        return BILLIARD_OK;
    }
    independent *self = bl_transition_new(&bl_independent, sizeof *self);
    if (self == NULL) {
        return BL_NO_MEMORY(error);
    }
    *transition = &self->transition;
    self->transition.state_size = request->body->info.variables + 1;
    self->transition.width = BL_BATCH_WIDTH;
    self->transition.is_single_point = request->body->info.dimension == 0;
    return bl_direct_new(&self->transition.pool, request->body, formula, request->domain,
                         request->chosen_facets, &self->direct, error);
}

/* One batch of draws gives the diagnostics their rough centre and scale, and the chains a start. */
static void describe(const batch *pilots, bl_tuned *tuned)
{
    size_t n = pilots->variables;
    const double *points = pilots->attempts.points;
    for (size_t j = 0; j < n; j++) {
        double offsets[BL_BATCH_WIDTH], mean = 0;
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            mean += (points[c * n + j] - points[j]) / BL_BATCH_WIDTH;
        }
        tuned->centre[j] = points[j] + mean;
        for (size_t c = 0; c < BL_BATCH_WIDTH; c++) {
            offsets[c] = points[c * n + j] - tuned->centre[j];
        }
        double spread = bl_length(BL_BATCH_WIDTH, offsets) / sqrt(BL_BATCH_WIDTH);
        tuned->weight[j] = spread > CONSTANT * fabs(points[j]) && isnormal(spread) ? 1 / spread : 0;
    }
    memcpy(tuned->starts.states, points, n * sizeof *points);
    tuned->starts.states[n] = (double)(pilots->facets[0] + 1);
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    (void)rival;
    const bl_request *request = &warmup->request;
    size_t n = request->body->info.variables;
    BL_TRY(new_transition(request, &tuned->transition, error));
    if (tuned->transition == NULL) {
        return BILLIARD_OK;
    }
    bl_pool *pool = &tuned->transition->pool, work = {0};
    tuned->thin = 1;
    tuned->work = ((const independent *)tuned->transition)->direct.cost;
    tuned->work_per_ess = tuned->work + bl_delivery_work(n);
    /* A chain spends several times the work of a draw on each of its steps. */
    tuned->mixes = tuned->decisive = tuned->independent = true;
    tuned->starts = bl_chains_new(pool, 1, n + 1);
    tuned->centre = BL_NEW(pool, double, n);
    tuned->weight = BL_NEW(pool, double, n);
    batch *pilots = new_batch(&work, tuned->transition);
    bool failed = pool->failed || work.failed;
    if (!failed) {
        pilots->count = BL_BATCH_WIDTH;
        advance(pilots, (bl_stream){.seed = request->options->seed, .step = warmup->step++}, 1,
                NULL);
        describe(pilots, tuned);
    }
    bl_pool_free(&work);
    return failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static bool applies(const bl_request *request) { return request->density == NULL; }

/* The tables follow from the body alone. */
static void save(const bl_transition *transition, bl_writer *writer)
{
    (void)transition, (void)writer;
}

static billiard_status load_transition(const bl_walk *walk, const bl_request *request,
                                       bl_reader *reader, bl_transition **transition,
                                       billiard_error *error)
{
    (void)walk, (void)reader;
    BL_TRY(applies(request) ? new_transition(request, transition, error) : BILLIARD_OK);
    if (*transition == NULL) {
        return BL_FAIL(error, BILLIARD_ERROR_FORMAT,
                       "the data asks for independent draws, which this target does not allow");
    }
    return BILLIARD_OK;
}

static const bl_batch_ops batch_ops = {.new_batch = new_batch,
                                       .load = load,
                                       .store = store,
                                       .emit = emit,
                                       .place = place,
                                       .accepts = accepts};

const bl_walk bl_independent = {.name = "independent",
                                .number = BILLIARD_INDEPENDENT_DRAWS,
                                .inside = true,
                                .on_boundary = true,
                                .honours_facets = true,
                                .applies = applies,
                                .tune = tune,
                                .batch = &batch_ops,
                                .advance = advance,
                                .save = save,
                                .load = load_transition};
