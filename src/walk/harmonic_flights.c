/* Hamiltonian flights under a Gaussian in a polyhedron (Pakman and Paninski 2014). They follow
 * exact ellipses, so there is no step size and no Metropolis filter. */
#include "body/polytope/polytope.h"
#include "density/orbits.h"
#include "density/whole_gaussian.h"
#include "walk/costs.h"
#include "walk/tuning/tune.h"
#include "walk/variables/trials.h"

#include <math.h>
#include <string.h>

/* The most variables and rows, whose covariance then takes 200 MB. */
#define MOST_COORDINATES 5000

/* Where the walls shape the law more than the Gaussian does, rounded flights are better. So the
 * walk withdraws past this many reflections a dimension. A flight is rejected at LIMIT times that.
 */
#define MOST_REFLECTIONS 5
#define LIMIT 10

/* Each flight about halves the pilots' excess of energy. */
#define SETTLING_FLIGHTS 24

/* A row whose deviation is this share of that of its terms is constant but for rounding. */
#define CONSTANT_ROW 1e-11

typedef struct harmonic_flights {
    bl_variables_transition common;
    bl_orbits orbits;
    bl_matrix root, covariance; /* The state is orbits.box.mean + z' root, for standard normal z. */
    size_t limit;
} harmonic_flights;

static const double *covariance_row(const void *data, size_t coordinate)
{
    return bl_row(data, coordinate);
}

static billiard_status advance(void *data, bl_stream stream, size_t steps, billiard_error *error)
{
    bl_variables_batch *batch = data;
    const harmonic_flights *self = (const harmonic_flights *)batch->transition;
    size_t size = self->root.stride;
    double *velocities = batch->scratch;
    double *normals = velocities + batch->count * size;
    double *kept = normals;
    for (size_t step = 0; step < steps; step++) {
        stream.step++;
        stream.position = 0;
        self->orbits.kernels->random(&stream, true, batch->count, self->root.rows, normals, size);
        memset(velocities, 0, batch->count * size * sizeof *velocities);
        bl_combine_rows(&self->root, batch->count, normals, size, velocities, size);
        for (size_t c = 0; c < batch->count; c++) {
            double *state = bl_row(&batch->states, c);
            memcpy(kept, state, size * sizeof *kept);
            /* After a quarter of a period with no reflection, a point is independent of the last.
             */
            size_t reflections =
                bl_orbit(&self->orbits, M_PI_2, self->limit, state, velocities + c * size);
            if (reflections == self->limit) {
                memcpy(state, kept, size * sizeof *kept);
            }
            batch->tallies[c].collisions += (double)reflections;
            double work = bl_gaussians_work(self->root.rows) + bl_product_work(&self->root) +
                          (double)(reflections + 1) * bl_orbit_work(size);
            batch->tallies[c].work += work;
            BL_TRY(bl_pulse_beat(batch->pulse, work, error));
        }
    }
    return BILLIARD_OK;
}

/* A coordinate that the equations fix keeps no bound, or rounding errors would reflect it. */
static void set_bounds(harmonic_flights *self)
{
    const bl_variables_transition *common = &self->common;
    const bl_sparse *rows = &common->rows;
    bl_box *box = &self->orbits.box;
    size_t n = rows->columns;
    for (size_t j = 0; j < n; j++) {
        bool varies = bl_row(&self->covariance, j)[j] > 0;
        box->lower[j] = varies ? common->lower[j] : -INFINITY;
        box->upper[j] = varies ? common->upper[j] : INFINITY;
    }
    for (size_t i = 0; i < rows->rows; i++) {
        double terms = 0;
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            size_t j = rows->indices[k];
            terms += fabs(rows->values[k]) * sqrt(bl_row(&self->covariance, j)[j]);
        }
        if (sqrt(bl_row(&self->covariance, n + i)[n + i]) > CONSTANT_ROW * terms) {
            box->lower[n + i] = common->row_lower[i];
            box->upper[n + i] = common->row_upper[i];
        }
    }
    bl_box_find_sides(box);
}

/* Returns whether the coordinates resolve the Gaussian. */
static bool set_gaussian(bl_pool *scratch, const bl_whole_gaussian *gaussian,
                         harmonic_flights *self)
{
    bl_pool *pool = &self->common.base.pool;
    const bl_frame *frame = &self->common.body->frame;
    size_t size = self->common.base.state_size;
    bl_matrix axes = bl_matrix_product(scratch, &gaussian->axes, &frame->axes);
    self->root = bl_matrix_zeros(pool, axes.rows, size);
    self->orbits.box = bl_box_new(pool, size);
    for (size_t k = 0; !scratch->failed && !pool->failed && k < axes.rows; k++) {
        for (size_t j = 0; j < axes.columns; j++) {
            bl_row(&self->root, k)[j] = bl_matrix_at(&axes, k, j);
        }
        bl_complete_state(&self->common, bl_row(&self->root, k));
    }
    /* With rows for the padding too, so that no state can lead a flight astray. */
    bl_matrix padded = self->root;
    padded.columns = padded.stride;
    bl_matrix turned = pool->failed ? padded : bl_matrix_transposed(scratch, &padded);
    pool->failed |= scratch->failed;
    self->covariance = bl_matrix_product(pool, &turned, &self->root);
    if (pool->failed) {
        return false;
    }
    double *mean = self->orbits.box.mean;
    bl_frame_point(frame, gaussian->mode, mean);
    bl_complete_state(&self->common, mean);
    set_bounds(self);
    bool resolved = true;
    for (size_t j = 0; j < size; j++) {
        double deviation = sqrt(bl_row(&self->covariance, j)[j]);
        bool matters = j < axes.columns
                           ? bl_length(axes.rows, bl_row(&turned, j)) > 0
                           : self->orbits.box.upper[j] - self->orbits.box.lower[j] < INFINITY;
        resolved &= !matters || (deviation > 1 / BL_STEEPEST && deviation < BL_STEEPEST &&
                                 fabs(mean[j]) < BL_MOST_DEVIATIONS * deviation);
    }
    return resolved;
}

/* Sets `suits` to whether the density is a proper Gaussian that the walk can follow. */
static billiard_status build(const bl_request *request, bl_transition **transition, bool *suits,
                             billiard_error *error)
{
    const billiard_body *body = request->body;
    BL_TRY(bl_variables_transition_new(bl_walk_numbered(BILLIARD_HARMONIC_FLIGHTS), request,
                                       sizeof(harmonic_flights), transition, error));
    harmonic_flights *self = (harmonic_flights *)*transition;
    size_t size = self->common.base.state_size += self->common.rows.rows;
    *suits = size <= MOST_COORDINATES;
    if (!*suits) {
        return BILLIARD_OK;
    }
    BL_TRY(bl_round_for(body, request->options, error));
    self->common.base.width = BL_BATCH_WIDTH / 2;
    self->common.scratch = BL_BATCH_WIDTH * bl_padded(size);
    self->limit = LIMIT * MOST_REFLECTIONS * (10 + body->info.dimension);
    self->orbits = (bl_orbits){
        .kernels = bl_kernel_variant(0), .covariance = covariance_row, .data = &self->covariance};
    bl_pool scratch = {0};
    bl_whole_gaussian gaussian;
    billiard_status status =
        bl_find_whole_gaussian(&scratch, request->density, &body->frame, &gaussian, error);
    *suits = status == BILLIARD_OK && gaussian.exists && set_gaussian(&scratch, &gaussian, self);
    bl_pool_free(&scratch);
    return self->common.base.pool.failed ? BL_NO_MEMORY(error) : status;
}

/* The pilots start at the mode or, if that is outside, on the way to it from the inner point. */
static billiard_status start(bl_tuned *tuned, billiard_error *error)
{
    const harmonic_flights *self = (const harmonic_flights *)tuned->transition;
    bl_pool scratch = {0};
    void *batch = bl_variables_batch_ops.new_batch(&scratch, tuned->transition);
    double *state = BL_NEW(&scratch, double, tuned->transition->state_size);
    billiard_status status =
        scratch.failed ? BL_NO_MEMORY(error)
                       : bl_variables_batch_ops.place(batch, self->orbits.box.mean, state, error);
    status = status == BILLIARD_OK ? bl_start_pilots(state, tuned, error) : status;
    bl_pool_free(&scratch);
    return status;
}

/* Fewer measurements than dimensions make no proper Gaussian, and rounding would be wasted. */
static bool applies(const bl_request *request)
{
    const bl_density *density = request->density;
    size_t dimension = request->body->info.dimension;
    return bl_density_curves(density) && bl_density_is_quadratic(density) &&
           density->measurements.count + density->precision.rows + density->whitening.rows >=
               dimension &&
           request->body->polytope != NULL && dimension > 0 &&
           (!request->options->no_rounding || request->options->walk != BILLIARD_DEFAULT_WALK);
}

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    const billiard_info *info = &warmup->request.body->info;
    bool suits = rival > bl_dense_product_work(info->dimension, info->variables) +
                             bl_gaussians_work(info->dimension) + bl_delivery_work(info->variables);
    BL_TRY(suits ? build(&warmup->request, &tuned->transition, &suits, error) : BILLIARD_OK);
    BL_TRY(suits ? start(tuned, error) : BILLIARD_OK);
    tuned->thin = 1;
    bl_tally tally;
    for (int flights = 0; suits && flights < SETTLING_FLIGHTS; flights++) {
        BL_TRY(bl_move_pilots(warmup, 1, tuned, &tally, error));
        double most = (double)((harmonic_flights *)tuned->transition)->limit / LIMIT;
        suits =
            flights < 2 || (tally.collisions < BL_PILOTS * most && tally.work < BL_PILOTS * rival);
    }
    if (!suits) {
        bl_withdraw(tuned);
        return BILLIARD_OK;
    }
    return bl_thin_pilots(warmup, tally.work / BL_PILOTS, SETTLING_FLIGHTS, rival, tuned, error);
}

static billiard_status load(const bl_walk *walk, const bl_request *request, bl_reader *reader,
                            bl_transition **transition, billiard_error *error)
{
    (void)walk, (void)reader;
    bool suits = bl_density_curves(request->density) && request->body->polytope != NULL;
    BL_TRY(suits ? build(request, transition, &suits, error) : BILLIARD_OK);
    return suits ? BILLIARD_OK : bl_refuse_saved_walk(error);
}

const bl_walk bl_harmonic_flights = {.name = "harmonic-flights",
                                     .number = BILLIARD_HARMONIC_FLIGHTS,
                                     .applies = applies,
                                     .tune = tune,
                                     .advance = advance,
                                     .load = load,
                                     BL_VARIABLES_WALK};
