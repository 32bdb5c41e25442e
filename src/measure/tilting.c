#include "measure/tilting.h"

#include "kernel/kernels.h"
#include "linalg/dense.h"
#include "rounding/truncated.h"

#include <math.h>
#include <string.h>

/* A row that is this near the span of those before it, for its length, has no variable of its own.
 */
#define DEPENDENT 1e-11

/* Any tilt gives the right answer, so one that is within this many deviations of the best will do.
 */
#define SETTLED 1e-3
#define MOST_NEWTON_STEPS 100
#define MOST_HALVINGS 20

/* Rows as Gram and Schmidt's method works through them. */
typedef struct ordering {
    bl_matrix rest;   /* What is left of each row. */
    bl_matrix factor; /* Each row's coefficients on the variables so far. */
    double *lower, *upper;
    double *expected; /* Each row's value if those variables take their means. */
    size_t *order;
} ordering;

static double log_mass(double lower, double upper)
{
    static const double centres[BL_PAD] = {0};
    static const double shares[BL_PAD] = {0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5};
    double offsets[BL_PAD];
    double masses[BL_PAD] = {0};
    bl_kernel_variant(0)->truncated_normals(1, lower, upper, centres, shares, offsets, masses);
    return masses[0];
}

/* The place in the order, from k on, of the row that is least likely to hold; SIZE_MAX if none is
 * left. Taking it first makes the weights vary far less. */
static size_t tightest(const ordering *rows, size_t k)
{
    size_t best = SIZE_MAX;
    double least = INFINITY;
    for (size_t place = k; place < rows->rest.rows; place++) {
        size_t i = rows->order[place];
        const double *rest = bl_row(&rows->rest, i);
        double length = sqrt(bl_dot(rows->rest.columns, rest, rest));
        double mass = length > DEPENDENT ? log_mass((rows->lower[i] - rows->expected[i]) / length,
                                                    (rows->upper[i] - rows->expected[i]) / length)
                                         : INFINITY;
        best = mass < least ? place : best;
        least = fmin(least, mass);
    }
    return best;
}

/* Makes the row at place k the direction of variable k. */
static void take_row(const ordering *rows, size_t k)
{
    size_t d = rows->rest.columns;
    size_t taken = rows->order[k];
    double *axis = bl_row(&rows->rest, taken);
    double length = bl_row(&rows->factor, taken)[k] = bl_normalise(d, axis);
    double mean;
    double variance;
    bl_truncated_moments(1, 0, (rows->lower[taken] - rows->expected[taken]) / length,
                         (rows->upper[taken] - rows->expected[taken]) / length, &mean, &variance);
    for (size_t place = k + 1; place < rows->rest.rows; place++) {
        size_t i = rows->order[place];
        double *rest = bl_row(&rows->rest, i);
        double along = bl_row(&rows->factor, i)[k] = bl_dot(d, rest, axis);
        bl_along(d, rest, -along, axis, rest);
        rows->expected[i] += along * mean;
    }
}

/* Writes the rows in order, with ones on the diagonal. */
static void write_rows(const ordering *rows, bl_tilting *tilting)
{
    for (size_t k = 0; k < rows->rest.rows; k++) {
        size_t i = rows->order[k];
        double scale = k < tilting->variables ? 1 / bl_row(&rows->factor, i)[k] : 1;
        for (size_t j = 0; j < tilting->variables; j++) {
            bl_row(&tilting->rows, k)[j] = bl_row(&rows->factor, i)[j] * scale;
        }
        tilting->lower[k] = rows->lower[i] * scale;
        tilting->upper[k] = rows->upper[i] * scale;
    }
}

static billiard_status separate(bl_pool *pool, const bl_matrix *given, const double *lower,
                                const double *upper, const bl_progress *progress,
                                bl_tilting *tilting, billiard_error *error)
{
    size_t m = given->rows;
    size_t most = m < given->columns ? m : given->columns;
    ordering rows = {.rest = *given,
                     .factor = bl_matrix_zeros(pool, m, most),
                     .lower = BL_NEW(pool, double, m),
                     .upper = BL_NEW(pool, double, m),
                     .expected = BL_NEW(pool, double, m),
                     .order = BL_NEW(pool, size_t, m)};
    BL_TRY(pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    for (size_t i = 0; i < m; i++) {
        double length = bl_normalise(given->columns, bl_row(given, i));
        /* Turned round, so that the lower side is the one that is surely finite. */
        bl_scale(given->columns, -1, bl_row(given, i));
        rows.lower[i] = -upper[i] / length;
        rows.upper[i] = -lower[i] / length;
        rows.order[i] = i;
    }
    size_t k = 0;
    for (size_t place; k < most && (place = tightest(&rows, k)) != SIZE_MAX; k++) {
        BL_TRY(bl_progress_tick(progress, error));
        size_t taken = rows.order[place];
        rows.order[place] = rows.order[k];
        rows.order[k] = taken;
        take_row(&rows, k);
    }
    *tilting = (bl_tilting){.variables = k,
                            .rows = bl_matrix_zeros(pool, m, k),
                            .lower = BL_NEW(pool, double, m),
                            .upper = BL_NEW(pool, double, m),
                            .tilt = BL_NEW(pool, double, k)};
    BL_TRY(pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    write_rows(&rows, tilting);
    bl_pool_release(pool, rows.factor.values);
    return BILLIARD_OK;
}

/* Botev's saddle point, in one unknown a row. With L the triangle of the rows and S = L L', pull k
 * is the mean of a standard normal law cut to row k's sides less ((S - I) pulls)[k]. The best tilt
 * is then (L' - I) pulls. */
typedef struct saddle {
    const bl_tilting *rows;
    bl_matrix gram, system;
    double *pulls, *misses, *variances, *step;
} saddle;

/* Sets the misses of that equation and the variances, and returns the length of the misses. */
static double evaluate(const saddle *at)
{
    size_t n = at->gram.rows;
    bl_combine(&at->gram, at->pulls, at->misses);
    for (size_t k = 0; k < n; k++) {
        double shift = at->misses[k] - at->pulls[k];
        double mean;
        bl_truncated_moments(1, 0, at->rows->lower[k] - shift, at->rows->upper[k] - shift, &mean,
                             &at->variances[k]);
        at->misses[k] = mean - at->pulls[k];
    }
    return bl_length(n, at->misses);
}

/* The Jacobian is V + (I - V) S for the diagonal V of variances. A diagonal scaling makes it
 * symmetric and positive definite. */
static bool find_newton_step(const saddle *at)
{
    size_t n = at->gram.rows;
    double *scales = at->step;
    for (size_t k = 0; k < n; k++) {
        scales[k] = sqrt(fmax(1 - at->variances[k], 1e-10));
        at->misses[k] /= scales[k];
    }
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            bl_row(&at->system, i)[j] = scales[i] * bl_row(&at->gram, i)[j] * scales[j];
        }
        bl_row(&at->system, i)[i] += at->variances[i];
    }
    if (!bl_cholesky(n, at->system.values, at->system.stride)) {
        return false;
    }
    bl_divide_lower(BL_TRANSPOSED, 1, n, at->system.values, at->system.stride, at->misses, n);
    bl_divide_lower(BL_PLAIN, 1, n, at->system.values, at->system.stride, at->misses, n);
    bl_kernel_variant(0)->multiply(n, scales, at->misses, at->step);
    return true;
}

static billiard_status solve(const saddle *at, const bl_progress *progress, billiard_error *error)
{
    size_t n = at->gram.rows;
    double miss = evaluate(at);
    for (int step = 0; step < MOST_NEWTON_STEPS && miss > SETTLED && find_newton_step(at); step++) {
        BL_TRY(bl_progress_tick(progress, error));
        double before = miss;
        bl_along(n, at->pulls, 1, at->step, at->pulls);
        for (int halvings = 1; !((miss = evaluate(at)) < before); halvings++) {
            bl_along(n, at->pulls, -ldexp(1, -halvings), at->step, at->pulls);
            if (halvings == MOST_HALVINGS) {
                return BILLIARD_OK;
            }
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_tilt(bl_pool *pool, const bl_matrix *rows, const double *lower,
                        const double *upper, const bl_progress *progress, bl_tilting *tilting,
                        billiard_error *error)
{
    BL_TRY(separate(pool, rows, lower, upper, progress, tilting, error));
    size_t n = tilting->variables;
    bl_matrix triangle = tilting->rows;
    triangle.rows = n;
    saddle at = {.rows = tilting,
                 .gram = bl_matrix_zeros(pool, n, n),
                 .system = bl_matrix_transposed(pool, &triangle),
                 .pulls = BL_NEW(pool, double, n),
                 .misses = BL_NEW(pool, double, n),
                 .variances = BL_NEW(pool, double, n),
                 .step = BL_NEW(pool, double, n)};
    BL_TRY(pool->failed ? BL_NO_MEMORY(error) : BILLIARD_OK);
    bl_crossprod(n, n, at.system.values, at.system.stride, at.gram.values, at.gram.stride);
    BL_TRY(solve(&at, progress, error));
    bl_combine(&triangle, at.pulls, tilting->tilt);
    bl_along(n, tilting->tilt, -1, at.pulls, tilting->tilt);
    for (size_t k = 0; k < tilting->rows.rows; k++) {
        double shift = bl_dot(n, bl_row(&tilting->rows, k), tilting->tilt);
        tilting->lower[k] -= shift;
        tilting->upper[k] -= shift;
    }
    return BILLIARD_OK;
}
