/* Slice sampling under powers of the variables, such as a Dirichlet law. A parameter below 1 puts
 * much of the mass within 1e-20 of a face, which no rounded coordinates resolve, so this walk moves
 * a few of the user's own variables at a time. A step has as many moves as there are dimensions. */
#include "density/factor.h"
#include "density/proper.h"
#include "walk/tuning/tune.h"
#include "walk/variables/power_move.h"
#include "walk/variables/short_directions.h"
#include "walk/variables/trials.h"

#include <math.h>

/* A smaller parameter would put more than a millionth of the mass below the least double. */
#define LEAST_PARAMETER 0.02

/* Below this parameter no rounded walk can follow the density into a face. */
#define SHARP_PARAMETER 0.75

/* Tuning starts from this many steps to a draw, over the least parameter, and the pilots leave the
 * inner point in SETTLING_ROUNDS such draws. */
#define FIRST_THINNING 2
#define SETTLING_ROUNDS 16

/* No rounded walk beats this many steps to a draw. With sharp powers there is no other walk, so the
 * search goes on for SHARP_PATIENCE times as long. */
#define BRISK 30
#define SHARP_PATIENCE 100

/* A variable takes its share of the way back to the hull only if that changes it by less than this.
 */
#define UNNOTICED 1e-9

/* Rounding errors would in time carry a chain off the affine hull. */
static void return_to_hull(const bl_variables_batch *batch, double *x)
{
    const billiard_body *body = batch->transition->body;
    size_t n = body->info.variables;
    double *offset = batch->work;
    double *along_hull = batch->scratch;
    bl_along(n, x, -1, body->info.interior_point, offset);
    bl_project(&body->frame.basis, offset, offset + n);
    bl_combine(&body->frame.basis, offset + n, along_hull);
    for (size_t j = 0; j < n; j++) {
        double way = along_hull[j] - offset[j];
        x[j] += fabs(way) < UNNOTICED * fabs(x[j]) ? way : 0;
    }
}

static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_variables_batch *batch = data;
    const billiard_info *info = &batch->transition->body->info;
    stream.step++;
    stream.position = 0;
    for (size_t c = 0; c < batch->count; c++) {
        BL_TRY(bl_power_moves(batch, c, stream, steps * info->dimension, error));
        if (info->dimension < info->variables) {
            return_to_hull(batch, bl_row(&batch->states, c));
        }
    }
    return BILLIARD_OK;
}

static billiard_status build(const bl_walk *walk, const bl_request *request,
                             bl_transition **transition, billiard_error *error)
{
    const billiard_body *body = request->body;
    const bl_density *density = request->density;
    size_t n = body->info.variables;
    BL_TRY(bl_round_for(body, request->options, error));
    BL_TRY(bl_variables_transition_new(walk, request, sizeof(bl_power_walk), transition, error));
    bl_power_walk *self = (bl_power_walk *)*transition;
    bl_pool *pool = &self->common.base.pool;
    self->common.base.width = 2;
    self->common.scratch = BL_POWER_SCRATCH * n;
    self->callback = (bl_density){.variables = n, .callback = density->callback};
    const billiard_options *options = request->options;
    bl_progress progress = {options->progress, options->progress_data, BILLIARD_WARMING_UP};
    BL_TRY(bl_assorted_edges(pool, &body->frame.basis, &progress, &self->edges, error));
    self->hessian = bl_density_sparse_hessian(pool, density);
    self->gradient = BL_NEW(pool, double, 4 * n);
    bl_sparse columns = bl_sparse_transposed(pool, &self->common.rows);
    BL_TRY(pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    self->speeds = bl_sparse_multiply_add(pool, &self->edges, &columns, &(bl_sparse){0});
    bl_density_quadratic(density, body->info.interior_point, self->gradient, self->gradient + n);
    self->least_parameter = 1;
    for (size_t j = 0; j < n; j++) {
        self->least_parameter = fmin(self->least_parameter, 1 + density->powers[j]);
        self->common.lower[j] =
            fmax(self->common.lower[j], density->powers[j] != 0 ? 0 : -INFINITY);
    }
    if (self->least_parameter < LEAST_PARAMETER * (1 - 1e-9)) {
        return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                       "a Dirichlet parameter of %g puts draws nearer to 0 than double precision "
                       "reaches: the least is %g",
                       self->least_parameter, LEAST_PARAMETER);
    }
    return pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static bool is_sharp(const bl_density *density)
{
    bool sharp = false;
    for (size_t j = 0; j < density->variables; j++) {
        sharp = sharp || 1 + density->powers[j] < SHARP_PARAMETER;
    }
    return sharp;
}

/* Where rounded walks can follow the powers, they are left the modes of a callback and the
 * correlations of a Gaussian. */
static bool applies(const bl_request *request)
{
    const bl_density *density = request->density;
    return density != NULL && density->powers != NULL && request->body->info.dimension > 0 &&
           (is_sharp(density) || !(bl_density_has_callback(density) || bl_density_curves(density)));
}

/* The pilots spread out under the built-in factors first, so that separate modes of a callback hold
 * some each, and the trials see that they stay apart. */
static billiard_status settle(bl_warmup *warmup, bl_tuned *tuned, bl_tally *tally,
                              billiard_error *error)
{
    bl_power_walk *self = (bl_power_walk *)tuned->transition;
    const billiard_body *body = self->common.body;
    BL_TRY(bl_start_pilots(body->info.interior_point, tuned, error));
    if (bl_density_has_callback(&self->callback) && body->defect.status == BILLIARD_OK) {
        self->callback.callback = (bl_callback){0};
        BL_TRY(bl_move_pilots(warmup, SETTLING_ROUNDS, tuned, tally, error));
        self->callback.callback = self->common.density->callback;
    }
    return bl_move_pilots(warmup, SETTLING_ROUNDS, tuned, tally, error);
}

extern const bl_walk bl_power_slices;

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    const billiard_body *body = warmup->request.body;
    if (rival < INFINITY) {
        /* Only sweeps in vector lanes come before this walk, and where they mix they are faster. */
        return BILLIARD_OK;
    }
    BL_TRY(build(&bl_power_slices, &warmup->request, &tuned->transition, error));
    double least = ((bl_power_walk *)tuned->transition)->least_parameter;
    bl_tally tally;
    tuned->thin = (size_t)ceil(FIRST_THINNING / least);
    BL_TRY(settle(warmup, tuned, &tally, error));
    /* Where a rounded walk can take over, a slow search is not worth finishing. */
    bool alone = is_sharp(warmup->request.density);
    double most = (alone ? SHARP_PATIENCE : 1) * (BRISK + (double)body->info.dimension) / least;
    BL_TRY(bl_thin_pilots(warmup, tally.work / (SETTLING_ROUNDS * BL_PILOTS), most, rival, tuned,
                          error));
    tuned->decisive = alone || (tuned->mixes && tuned->thin <= BRISK);
    for (size_t c = 0; c < BL_PILOTS; c++) {
        const double *point = bl_state(&tuned->starts, c);
        if (body->defect.status != BILLIARD_OK &&
            !(bl_kernel_variant(0)->largest(body->info.variables, point) < BL_RUNAWAY)) {
            return bl_refuse_improper(body, point, error);
        }
    }
    return BILLIARD_OK;
}

static billiard_status load(const bl_walk *walk, const bl_request *request, bl_reader *reader,
                            bl_transition **transition, billiard_error *error)
{
    (void)reader;
    return applies(request) ? build(walk, request, transition, error) : bl_refuse_saved_walk(error);
}

const bl_walk bl_power_slices = {.name = "power-slices",
                                 .number = BILLIARD_COORDINATE_HIT_AND_RUN,
                                 .is_variant = true,
                                 .applies = applies,
                                 .tune = tune,
                                 .advance = advance,
                                 .load = load,
                                 BL_VARIABLES_WALK};
