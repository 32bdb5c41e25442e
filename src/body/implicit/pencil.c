#include "body/implicit/pencil.h"

#include "body/implicit/logdet.h"
#include "linalg/dense.h"
#include <math.h>
#include <string.h>

#define NEGLIGIBLE 1e-14 /* In a balanced pencil, whose entries are about 1. */
#define TOUCHING 1e-9    /* A gap below this does not make the body empty. */
#define ENDLESS 1e12     /* A balanced body that reaches this far is unbounded. */
#define LARGEST 1e120    /* With its reciprocal, the range of the body's widths. */

static int exponent_of(double largest) { return largest > 0 ? ilogb(largest) : 0; }

/* Brings each matrix, and each row and column that they share, to about unit size by powers of two
 * (Ruiz's iteration). Adds each matrix's power to `powers`, unless that is NULL. */
static void balance(size_t order, const bl_matrix *matrices, int *powers)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t j = 0; j < matrices->rows; j++) {
            double *f = bl_row(matrices, j), largest = 0;
            for (size_t i = 0; i < matrices->columns; i++) {
                largest = fmax(largest, fabs(f[i]));
            }
            int power = -exponent_of(largest);
            for (size_t i = 0; power != 0 && i < matrices->columns; i++) {
                f[i] = ldexp(f[i], power);
            }
            if (powers) {
                powers[j] += power;
            }
        }
        for (size_t i = 0; i < order; i++) {
            double largest = 0;
            for (size_t at = 0; at < matrices->rows * order; at++) {
                largest = fmax(largest, fabs(bl_row(matrices, at / order)[i * order + at % order]));
            }
            int power = -exponent_of(largest) / 2;
            for (size_t at = 0; power > 0 && at < matrices->rows * order; at++) {
                double *f = bl_row(matrices, at / order);
                f[i * order + at % order] *= ldexp(1, power);
                f[at % order * order + i] *= ldexp(1, power);
                changed = true;
            }
        }
    }
}

/* The F[j] without F[0]. */
static bl_matrix slopes_of(const bl_pencil *pencil)
{
    bl_matrix slopes = pencil->matrices;
    slopes.rows--;
    slopes.values += slopes.stride;
    return slopes;
}

/* Lists the variables, those with independent matrices first, and counts those in `rank`. */
static billiard_status sort_variables(bl_pool *pool, size_t order, const bl_matrix *slopes,
                                      size_t *variables, size_t *rank, billiard_error *error)
{
    bl_matrix trial = bl_matrix_copy(pool, slopes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(bl_pivoted_lq(pool, &trial, NEGLIGIBLE * (double)order, variables, NULL, error));
    *rank = trial.rows;
    bl_pool_release(pool, trial.values);
    return BILLIARD_OK;
}

/* Sets `defect` if the body, should it have a point, is unbounded. F[0] has no say in that, and its
 * scale could only mislead, so the identity takes its place. */
static billiard_status judge_extent(bl_pool *pool, const bl_pencil *pencil, size_t *variables,
                                    size_t *rank, billiard_error *defect, billiard_error *error)
{
    size_t k = pencil->order;
    bl_matrix given = slopes_of(pencil), slopes = bl_matrix_copy(pool, &given);
    double *identity = BL_NEW(pool, double, k *k), *x = BL_NEW(pool, double, slopes.rows);
    bl_logdet barrier = bl_logdet_new(pool, k, &slopes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    balance(k, &slopes, NULL);
    BL_TRY(sort_variables(pool, k, &slopes, variables, rank, error));
    bool bounded = false;
    size_t loose = *rank < slopes.rows ? variables[*rank] : 0;
    if (*rank == slopes.rows) {
        for (size_t i = 0; i < k; i++) {
            identity[i * k + i] = 1;
        }
        BL_TRY(bl_logdet_centre(&barrier, identity, ENDLESS, x, &bounded, error));
        for (size_t j = 0; j < slopes.rows; j++) {
            loose = fabs(x[j]) > fabs(x[loose]) ? j : loose;
        }
    }
    if (!bounded) {
        bl_describe(defect, BILLIARD_ERROR_UNBOUNDED,
                    "the body is unbounded: x%zu can %s without limit", loose + 1,
                    x[loose] < 0 ? "fall" : "grow");
    }
    return BILLIARD_OK;
}

/* Whether x' F is definite by more than the rounding of its terms. */
static bool is_definite(const bl_logdet *b, const double *x)
{
    size_t k = b->order;
    bl_combine(b->span, x, b->spare);
    for (size_t i = 0; i < k * k; i += k + 1) {
        for (size_t j = 0; j < b->span->rows; j++) {
            b->spare[i] -= NEGLIGIBLE * fabs(x[j] * bl_row(b->span, j)[i]);
        }
    }
    return isfinite(bl_dot(b->span->rows, x, x)) && bl_cholesky(k, b->spare, k);
}

/* Finds an inner point x that uses `rank` of the variables, or sets `defect`. The search is in the
 * cone over the body, whose matrices have one more diagonal entry, for the weight of F[0]. */
static billiard_status find_inner_point(bl_pool *pool, const bl_pencil *pencil,
                                        const size_t *variables, size_t rank, double *x,
                                        billiard_error *defect, billiard_error *error)
{
    size_t k = pencil->order;
    bl_matrix cone = bl_matrix_zeros(pool, rank + 1, (k + 1) * (k + 1));
    double *weights = BL_NEW(pool, double, rank + 1);
    bl_logdet barrier = bl_logdet_new(pool, k + 1, &cone);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    for (size_t j = 0; j <= rank; j++) {
        const double *f = bl_row(&pencil->matrices, j < rank ? variables[j] + 1 : 0);
        for (size_t i = 0; i < k; i++) {
            memcpy(bl_row(&cone, j) + i * (k + 1), f + i * k, k * sizeof *f);
        }
    }
    double *constant = bl_row(&cone, rank);
    constant[cone.columns - 1] = 1;
    BL_TRY(bl_logdet_find_definite(&barrier, weights, error));
    if (is_definite(&barrier, weights)) {
        for (size_t j = 0; j < rank; j++) {
            x[variables[j]] = weights[j] / weights[rank];
        }
        return BILLIARD_OK;
    }
    for (size_t i = 0; i < k; i++) {
        constant[i * (k + 2)] += TOUCHING;
    }
    BL_TRY(bl_logdet_find_definite(&barrier, weights, error));
    if (is_definite(&barrier, weights)) {
        return BL_FAIL(error, BILLIARD_ERROR_UNSUPPORTED,
                       "the matrix is at best semidefinite, never definite: "
                       "remove the rows and columns, or the variables, that keep it singular");
    }
    bl_describe(defect, BILLIARD_ERROR_EMPTY,
                "the body is empty: the matrix is never semidefinite");
    return BILLIARD_OK;
}

/* With no centre to go to, only scales each matrix to unit length. */
static bool stay(bl_logdet *b, const double *constant, const double *x)
{
    if (!bl_logdet_move(b, constant, x)) {
        return false;
    }
    bl_logdet_transform(b);
    for (size_t j = 0; j < b->basis.rows; j++) {
        double length = bl_normalise(b->basis.columns, bl_row(&b->basis, j));
        bl_row(&b->lower, j)[j] = length > 0 ? length : 1;
    }
    return true;
}

/* Completes an embedding whose origin is in the balanced variables, and undoes their powers of two.
 */
static billiard_status draw_placement(bl_pool *pool, bl_matrix *lower, const int *powers,
                                      bl_embedding *embedding, billiard_error *error)
{
    embedding->coordinates = bl_matrix_transposed(pool, lower);
    embedding->axes = *lower;
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    bool sound = bl_invert_lower(lower->rows, lower->values, lower->stride);
    for (size_t j = 0; j < lower->rows; j++) {
        int power = powers[j + 1] - powers[0];
        embedding->origin[j] = ldexp(embedding->origin[j], power);
        for (size_t i = 0; i < lower->rows; i++) {
            double *axis = bl_row(&embedding->axes, i) + j,
                   *rate = bl_row(&embedding->coordinates, i) + j;
            *axis = ldexp(*axis, power);
            *rate = ldexp(*rate, -power);
            sound = sound && fabs(*axis) < LARGEST && fabs(*rate) < LARGEST;
        }
        if (!sound) {
            return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL,
                           "the body's width in x%zu is not between %g and %g", j + 1, 1 / LARGEST,
                           LARGEST);
        }
    }
    return BILLIARD_OK;
}

billiard_status bl_pencil_prepare(bl_pool *pool, bl_pencil *pencil, bl_embedding *embedding,
                                  bl_matrix *matrices, billiard_error *defect,
                                  billiard_error *error)
{
    bl_matrix slopes = slopes_of(pencil);
    size_t rank, *variables = BL_NEW(pool, size_t, slopes.rows);
    int *powers = BL_NEW(pool, int, slopes.rows + 1);
    double *x = embedding->origin = BL_NEW(pool, double, slopes.rows);
    bl_logdet barrier = bl_logdet_new(pool, pencil->order, &slopes);
    if (pool->failed) {
        return BL_NO_MEMORY(error);
    }
    BL_TRY(judge_extent(pool, pencil, variables, &rank, defect, error));
    balance(pencil->order, &pencil->matrices, powers);
    BL_TRY(find_inner_point(pool, pencil, variables, rank, x, defect, error));
    if (defect->status == BILLIARD_ERROR_EMPTY) {
        return BILLIARD_OK;
    }
    bool placed;
    if (defect->status == BILLIARD_OK) {
        BL_TRY(bl_logdet_centre(&barrier, pencil->matrices.values, LARGEST, x, &placed, error));
    } else {
        placed = stay(&barrier, pencil->matrices.values, x);
    }
    if (!placed) {
        return BL_FAIL(error, BILLIARD_ERROR_NUMERICAL, "the body is too thin to find its centre");
    }
    *matrices = barrier.basis;
    return draw_placement(pool, &barrier.lower, powers, embedding, error);
}
