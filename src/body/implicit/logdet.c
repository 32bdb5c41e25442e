#include "body/implicit/logdet.h"

#include "linalg/dense.h"
#include <math.h>
#include <string.h>

#define MOST_STEPS 300
#define LONGEST_STEP 1e3
#define MOST_STRETCH 1e10 /* Of the congruence; its square is past double precision. */

bl_logdet bl_logdet_new(bl_pool *pool, size_t order, const bl_matrix *span)
{
    return (bl_logdet){.order = order,
                       .span = span,
                       .map = BL_NEW(pool, double, order *order),
                       .basis = bl_matrix_zeros(pool, span->rows, span->columns),
                       .lower = bl_matrix_zeros(pool, span->rows, span->rows),
                       .step = BL_NEW(pool, double, span->rows),
                       .values = BL_NEW(pool, double, order),
                       .projection = BL_NEW(pool, double, order *order),
                       .spare = BL_NEW(pool, double, order *order)};
}

bool bl_logdet_move(bl_logdet *b, const double *constant, const double *x)
{
    size_t k = b->order;
    bl_combine(b->span, x, b->map);
    bl_along(k * k, constant, 1, b->map, b->map);
    return bl_cholesky(k, b->map, k) && bl_invert_lower(k, b->map, k);
}

void bl_logdet_transform(bl_logdet *b)
{
    size_t k = b->order;
    for (size_t j = 0; j < b->span->rows; j++) {
        double *out = bl_row(&b->basis, j);
        bl_gemm(BL_PLAIN, BL_PLAIN, k, k, k, 1, b->map, k, bl_row(b->span, j), k, 0, b->spare, k);
        bl_gemm(BL_PLAIN, BL_TRANSPOSED, k, k, k, 1, b->spare, k, b->map, k, 0, out, k);
        /* Rounding must not leave a skew part, which could pass for a new direction. */
        for (size_t i = 0; i < k; i++) {
            for (size_t c = 0; c < i; c++) {
                out[c * k + i] = out[i * k + c];
            }
        }
    }
}

/* Fills everything from `basis` on, for the present T. */
static billiard_status project_identity(bl_logdet *b, billiard_error *error)
{
    size_t k = b->order, n = b->span->rows;
    bl_logdet_transform(b);
    BL_TRY(
        bl_lq(n, k * k, b->basis.values, b->basis.stride, b->lower.values, b->lower.stride, error));
    for (size_t j = 0; j < n; j++) {
        b->step[j] = 0;
        for (size_t i = 0; i < k; i++) {
            b->step[j] += bl_row(&b->basis, j)[i * k + i];
        }
    }
    bl_combine(&b->basis, b->step, b->projection);
    bl_divide_lower(BL_PLAIN, 1, n, b->lower.values, b->lower.stride, b->step, n);
    memcpy(b->spare, b->projection, k * k * sizeof(double));
    return bl_eigen(k, b->spare, k, b->values, false, error);
}

/* The t up to LONGEST_STEP that maximises the sum of log(1 + t rates[i]), by bisection. */
static double best_step(size_t count, const double *rates)
{
    double low = 0, high = LONGEST_STEP;
    for (int halvings = 0; halvings < 40; halvings++) {
        double t = (low + high) / 2, slope = 0;
        for (size_t i = 0; i < count; i++) {
            slope += 1 + t * rates[i] > 0 ? rates[i] / (1 + t * rates[i]) : -INFINITY;
        }
        *(slope > 0 ? &low : &high) = t;
    }
    return low;
}

/* What the projection leaves of the identity is orthogonal to the span. Stretching along it brings
 * the span nearer to the identity, or goes on for ever if the span has no definite member. */
static bool stretch(bl_logdet *b)
{
    size_t k = b->order;
    for (size_t i = 0; i < k; i++) {
        b->values[i] = 1 - b->values[i];
    }
    double t = best_step(k, b->values);
    bl_scale(k * k, -t, b->projection);
    for (size_t i = 0; i < k; i++) {
        b->projection[i * k + i] += 1 + t;
    }
    if (!bl_cholesky(k, b->projection, k)) {
        return false;
    }
    bl_gemm(BL_TRANSPOSED, BL_PLAIN, k, k, k, 1, b->projection, k, b->map, k, 0, b->spare, k);
    memcpy(b->map, b->spare, k * k * sizeof(double));
    return bl_length(k * k, b->map) < MOST_STRETCH;
}

billiard_status bl_logdet_find_definite(bl_logdet *b, double *x, billiard_error *error)
{
    for (size_t i = 0; i < b->order * b->order; i++) {
        b->map[i] = i % (b->order + 1) == 0;
    }
    int steps = 0;
    do {
        BL_TRY(project_identity(b, error));
        memcpy(x, b->step, b->span->rows * sizeof *x);
    } while (b->values[0] < 0.5 && ++steps < MOST_STEPS && stretch(b));
    return BILLIARD_OK;
}

billiard_status bl_logdet_centre(bl_logdet *b, const double *constant, double far, double *x,
                                 bool *near, billiard_error *error)
{
    size_t n = b->span->rows;
    *near = false;
    for (int steps = 0; bl_length(n, x) < far && bl_logdet_move(b, constant, x); steps++) {
        BL_TRY(project_identity(b, error));
        /* Newton's decrement, which is at least 1 all over an unbounded set. */
        *near = bl_length(b->order, b->values) < 0.25;
        if (*near || steps == MOST_STEPS) {
            break;
        }
        bl_along(n, x, best_step(b->order, b->values), b->step, x);
    }
    return BILLIARD_OK;
}
