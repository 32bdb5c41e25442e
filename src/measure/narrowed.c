#include "measure/narrowed.h"

#include "core/hash.h"
#include "density/general.h"
#include "linalg/dense.h"
#include "sampler/sampler.h"

#include <math.h>
#include <string.h>

#define CHAINS BL_NARROWED_CHAINS

/* The coordinates come from this many draws for each dimension, and from LEAST_ROUNDS at least. */
#define DRAWS_A_DIMENSION 20
#define LEAST_ROUNDS 32

billiard_status bl_narrowing_start(bl_narrowing *self, billiard_error *error)
{
    size_t n = self->body->info.variables;
    self->centre = BL_NEW(&self->pool, double, n);
    self->points = BL_NEW(&self->pool, double, CHAINS *n);
    self->work = BL_NEW(&self->pool, double, CHAINS *n);
    self->z = bl_matrix_zeros(&self->pool, CHAINS, self->body->info.dimension);
    return self->pool.failed ? BL_NO_MEMORY(error)
                             : billiard_workspace_new(&self->workspace, self->body, error);
}

void bl_narrowing_free(bl_narrowing *self)
{
    billiard_sampler_free(self->sampler);
    billiard_workspace_free(self->workspace);
    bl_pool_free(&self->pool);
}

/* The narrowing is a measurement of 0 for each of z, after the density's own measurements. */
static void add_narrowing(bl_pool *pool, const bl_narrowing *self, double precision,
                          billiard_density *narrowed)
{
    const bl_rows *own = &self->density->measurements;
    size_t n = self->inverse.rows;
    size_t count = own->count + self->inverse.columns;
    bl_rows rows = bl_rows_new(pool, n, count, bl_rows_entries(own) + n * self->inverse.columns);
    double *deviations = BL_NEW(pool, double, count);
    if (pool->failed) {
        return;
    }
    bl_rows_append(&rows, own, 0, 0);
    for (size_t k = 0; k < self->inverse.columns; k++) {
        double value = 0;
        for (size_t j = 0; j < n; j++) {
            bl_rows_put(&rows, j, bl_row(&self->inverse, j)[k]);
            value += bl_row(&self->inverse, j)[k] * self->centre[j];
        }
        bl_rows_end(&rows, value, value, 0, 0);
    }
    for (size_t i = 0; i < count; i++) {
        deviations[i] = i < own->count ? 1 : 1 / sqrt(precision);
    }
    narrowed->mean = narrowed->deviations != NULL ? NULL : narrowed->mean;
    narrowed->deviations = NULL;
    narrowed->measured = (billiard_matrix){count, rows.values, rows.starts, rows.columns};
    narrowed->measured_values = rows.lower;
    narrowed->measured_deviations = deviations;
}

/* The samplers' own stages would send the fraction to and fro. */
static int report_warming_up(void *data, billiard_stage stage, double fraction)
{
    (void)fraction;
    const billiard_options *options = data;
    return stage == BILLIARD_DRAWING ? 0 : options->progress(options->progress_data, stage, 0);
}

billiard_status bl_narrow(bl_narrowing *self, double precision, billiard_error *error)
{
    bl_pool scratch = {0};
    billiard_density narrowed = *self->options->density;
    if (precision > 0) {
        add_narrowing(&scratch, self, precision, &narrowed);
    }
    billiard_options options = {.size = sizeof options,
                                .seed = bl_hash_word(self->options->seed, ++self->streams),
                                .zero_is_a_seed = true,
                                .chains = CHAINS,
                                .threads = self->options->threads,
                                .density = &narrowed,
                                .progress = self->options->progress ? report_warming_up : NULL,
                                .progress_data = (void *)self->options};
    billiard_sampler_free(self->sampler);
    self->sampler = NULL;
    billiard_status status =
        scratch.failed
            ? BL_NO_MEMORY(error)
            : billiard_sampler_new(&self->sampler, self->body, BILLIARD_INTERIOR, &options, error);
    bl_pool_free(&scratch);
    return status;
}

double bl_narrowed_work(const bl_narrowing *self)
{
    return self->sampler->runner.round_work + 2 * (double)(CHAINS * bl_stored(&self->inverse)) / 13;
}

static billiard_status find_energy(const bl_narrowing *self, const double *x, double *energy,
                                   billiard_error *error)
{
    const bl_density *density = self->density;
    size_t n = density->variables;
    BL_TRY(bl_general_energies(density, 1, x, energy, NULL, error));
    *energy += bl_density_quadratic(density, x, self->work, self->work + n);
    return BILLIARD_OK;
}

/* Where the draws surround a trough of the callback, as they do between separate modes, it is no
 * place to narrow them to, and the centre moves to the best of them. */
static billiard_status leave_trough(bl_narrowing *self, const double *draws, size_t count,
                                    billiard_error *error)
{
    size_t n = self->density->variables;
    double at_centre;
    BL_TRY(find_energy(self, self->centre, &at_centre, error));
    double least = INFINITY;
    size_t best = 0;
    size_t lower = 0;
    for (size_t r = 0; r < count; r++) {
        double energy;
        BL_TRY(find_energy(self, draws + r * n, &energy, error));
        best = energy < least ? r : best;
        least = fmin(least, energy);
        lower += energy < at_centre;
    }
    if (2 * lower > count) {
        memcpy(self->centre, draws + best * n, n * sizeof *draws);
    }
    return BILLIARD_OK;
}

/* By the triangle of the centred draws, since their covariance would square its condition. */
static billiard_status fit(bl_pool *scratch, bl_narrowing *self, double *draws, size_t count,
                           billiard_error *error)
{
    const bl_matrix *basis = &self->body->frame.basis;
    size_t n = basis->columns;
    size_t d = basis->rows;
    bl_matrix spread = bl_matrix_zeros(scratch, d, count);
    bl_matrix triangle = bl_matrix_zeros(scratch, d, d);
    BL_TRY(scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    for (size_t r = 0; r < count; r++) {
        bl_along(n, draws + r * n, -1, self->centre, self->work);
        bl_project(basis, self->work, self->work + n);
        for (size_t k = 0; k < d; k++) {
            bl_row(&spread, k)[r] = self->work[n + k] / sqrt((double)count);
        }
    }
    BL_TRY(bl_lq(d, count, spread.values, spread.stride, triangle.values, triangle.stride, error));
    for (size_t k = 0; k < d; k++) {
        self->log_volume += log(fabs(bl_row(&triangle, k)[k]));
    }
    bl_matrix turned = bl_matrix_transposed(scratch, &triangle);
    if (!isfinite(self->log_volume) || !bl_invert_lower(d, triangle.values, triangle.stride)) {
        return BL_FAIL(error, BILLIARD_NOT_CONVERGED,
                       "the chains did not converge: they do not move in every direction");
    }
    bl_matrix inverse = bl_matrix_product(scratch, &triangle, basis);
    BL_TRY(scratch->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    self->axes = bl_matrix_product(&self->pool, &turned, basis);
    self->inverse = bl_matrix_transposed(&self->pool, &inverse);
    return self->pool.failed ? BL_NO_MEMORY(error) : BILLIARD_OK;
}

static billiard_status draw_and_fit(bl_pool *scratch, bl_narrowing *self, billiard_error *error)
{
    size_t n = self->body->info.variables;
    size_t count = CHAINS * (LEAST_ROUNDS + DRAWS_A_DIMENSION * self->z.columns / CHAINS);
    double *draws = BL_NEW(scratch, double, count *n);
    BL_TRY(draws == NULL ? BL_NO_MEMORY(error)
                         : billiard_sampler_draw(self->sampler, count, draws, error));
    for (size_t r = 0; r < count; r++) {
        bl_along(n, draws + r * n, -1, draws, self->work);
        bl_along(n, self->centre, 1 / (double)count, self->work, self->centre);
    }
    bl_along(n, self->centre, 1, draws, self->centre);
    BL_TRY(fit(scratch, self, draws, count, error));
    return bl_callback_is_given(&self->density->callback)
               ? leave_trough(self, draws, CHAINS * LEAST_ROUNDS, error)
               : BILLIARD_OK;
}

billiard_status bl_find_round_coordinates(bl_narrowing *self, billiard_error *error)
{
    bl_pool scratch = {0};
    billiard_status status = draw_and_fit(&scratch, self, error);
    bl_pool_free(&scratch);
    return status;
}

static void find_squares(bl_narrowing *self)
{
    for (size_t c = 0; c < CHAINS; c++) {
        self->squares[c] = bl_dot(self->z.columns, bl_row(&self->z, c), bl_row(&self->z, c)) / 2;
    }
}

billiard_status bl_draw_narrowed(bl_narrowing *self, bool with_energies, billiard_error *error)
{
    size_t n = self->body->info.variables;
    bl_output output = {.points = self->points};
    for (size_t done = 0, made; done < CHAINS; done += made, output.points += made * n) {
        BL_TRY(bl_sampler_produce(self->sampler, CHAINS - done, output, &made, error));
    }
    for (size_t c = 0; c < CHAINS; c++) {
        bl_along(n, self->points + c * n, -1, self->centre, self->work + c * n);
    }
    bl_combine_rows(&self->inverse, CHAINS, self->work, n, self->z.values, self->z.stride);
    find_squares(self);
    for (size_t c = 0; with_energies && c < CHAINS; c++) {
        BL_TRY(find_energy(self, self->points + c * n, &self->energies[c], error));
    }
    return BILLIARD_OK;
}

billiard_status bl_draw_normal(bl_narrowing *self, const double *mean, const double *deviations,
                               billiard_error *error)
{
    const bl_kernels *kernels = bl_kernel_variant(0);
    const bl_matrix *z = &self->z;
    size_t n = self->body->info.variables;
    bl_stream stream = {.seed = self->options->seed, .step = ++self->streams};
    kernels->random(&stream, true, CHAINS, z->columns, z->values, z->stride);
    for (size_t c = 0; c < CHAINS; c++) {
        kernels->multiply(z->columns, bl_row(z, c), deviations, bl_row(z, c));
        bl_along(z->columns, bl_row(z, c), 1, mean, bl_row(z, c));
    }
    find_squares(self);
    bl_combine_rows(&self->axes, CHAINS, z->values, z->stride, self->points, n);
    for (size_t c = 0; c < CHAINS; c++) {
        double *x = self->points + c * n;
        billiard_hit hit;
        /* A ray decides, since membership forgives errors in proportion to the whole body. */
        BL_TRY(billiard_body_intersect(self->body, self->centre, x, &hit, NULL, self->workspace,
                                       error));
        bl_along(n, x, 1, self->centre, x);
        self->energies[c] = INFINITY;
        BL_TRY(hit.distance > 1 ? find_energy(self, x, &self->energies[c], error) : BILLIARD_OK);
    }
    return BILLIARD_OK;
}
