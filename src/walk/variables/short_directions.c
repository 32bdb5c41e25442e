#include "walk/variables/short_directions.h"

#include "kernel/kernels.h"

#include <math.h>
#include <string.h>

/* An entry this small beside the largest of its edge is 0 but for rounding. */
#define NOISE 1e-12

/* A pivot is at least this share of the largest entry of its edge, which keeps errors small. */
#define LEAST_PIVOT 0.05

/* There are this many edges for each dimension, as far as their entries and the work of their
 * pivots stay below the limits. */
#define EDGES_A_DIMENSION 64
#define MOST_ENTRIES 4e6
#define MOST_PIVOT_WORK 1e9

/* Edge k changes variable `moved[k]` by 1, and variable `following[i]` by row i, column k. */
typedef struct tableau {
    bl_matrix rates;
    size_t *moved, *following;
} tableau;

/* Gauss and Jordan's method, on the largest entry of each row. */
static billiard_status eliminate(const bl_matrix *rows, size_t *pivots, const bl_progress *progress,
                                 billiard_error *error)
{
    for (size_t k = 0; k < rows->rows; k++) {
        double *taken = bl_row(rows, k);
        BL_TRY(k % BL_BATCH_WIDTH == 0 ? bl_progress_tick(progress, error) : BILLIARD_OK);
        for (size_t j = 0; j < rows->columns; j++) {
            pivots[k] = fabs(taken[j]) > fabs(taken[pivots[k]]) ? j : pivots[k];
        }
        bl_scale(rows->columns, 1 / taken[pivots[k]], taken);
        taken[pivots[k]] = 1;
        for (size_t i = 0; i < rows->rows; i++) {
            double *other = bl_row(rows, i);
            if (i != k && other[pivots[k]] != 0) {
                bl_along(rows->columns, other, -other[pivots[k]], taken, other);
            }
        }
    }
    return BILLIARD_OK;
}

static tableau tableau_new(bl_pool *pool, size_t dimension, size_t variables)
{
    return (tableau){bl_matrix_zeros(pool, variables - dimension, dimension),
                     BL_NEW(pool, size_t, dimension), BL_NEW(pool, size_t, variables - dimension)};
}

static billiard_status find_first(bl_pool *scratch, const bl_matrix *basis,
                                  const bl_progress *progress, const tableau *first,
                                  billiard_error *error)
{
    bl_matrix rows = bl_matrix_dense(scratch, basis);
    bool *is_moved = BL_NEW(scratch, bool, basis->columns);
    BL_TRY(scratch->failed ? BL_NO_MEMORY(error) : eliminate(&rows, first->moved, progress, error));
    for (size_t k = 0; k < rows.rows; k++) {
        is_moved[first->moved[k]] = true;
    }
    for (size_t j = 0, i = 0; j < rows.columns; j++) {
        for (size_t k = 0; !is_moved[j] && k < rows.rows; k++) {
            bl_row(&first->rates, i)[k] = bl_row(&rows, k)[j];
        }
        if (!is_moved[j]) {
            first->following[i++] = j;
        }
    }
    return BILLIARD_OK;
}

static double largest_rate(const tableau *now, size_t k)
{
    double largest = 1;
    for (size_t i = 0; i < now->rates.rows; i++) {
        largest = fmax(largest, fabs(bl_row(&now->rates, i)[k]));
    }
    return largest;
}

/* Exchanges a random edge's own variable with a random one of those that follow it. */
static void pivot(const tableau *now, const double *uniforms)
{
    const bl_matrix *rates = &now->rates;
    size_t k = (size_t)(uniforms[0] * (double)rates->columns);
    double least = LEAST_PIVOT * largest_rate(now, k);
    size_t row = (size_t)(uniforms[1] * (double)rates->rows);
    for (size_t tries = 0; !(fabs(bl_row(rates, row)[k]) >= least); row = (row + 1) % rates->rows) {
        if (++tries == rates->rows) {
            return;
        }
    }
    double *taken = bl_row(rates, row);
    double rate = taken[k];
    taken[k] = -1;
    bl_scale(rates->columns, -1 / rate, taken);
    for (size_t i = 0; i < rates->rows; i++) {
        double *other = bl_row(rates, i);
        double multiple = other[k];
        if (i != row && multiple != 0) {
            other[k] = 0;
            bl_along(rates->columns, other, multiple, taken, other);
        }
    }
    size_t variable = now->moved[k];
    now->moved[k] = now->following[row];
    now->following[row] = variable;
}

static void add_edge(const tableau *now, size_t k, bl_sparse *edges)
{
    size_t end = bl_sparse_entries(edges);
    double noise = NOISE * largest_rate(now, k);
    edges->indices[end] = now->moved[k];
    edges->values[end++] = 1;
    for (size_t i = 0; i < now->rates.rows; i++) {
        if (fabs(bl_row(&now->rates, i)[k]) > noise) {
            edges->indices[end] = now->following[i];
            edges->values[end++] = bl_row(&now->rates, i)[k];
        }
    }
    edges->starts[++edges->rows] = end;
}

/* Each round starts from the first tableau, so that errors do not add up, makes enough pivots to
 * forget it, and takes its share of the edges. */
static void add_rounds(const tableau *first, const tableau *now, size_t count, bl_sparse *edges)
{
    size_t d = first->rates.columns;
    size_t m = first->rates.rows;
    size_t pivots = 2 * m + 1;
    double round_work = (double)pivots * (double)m * (double)d;
    size_t share = (size_t)ceil((double)count * round_work / MOST_PIVOT_WORK);
    bl_stream stream = {0};
    for (size_t done = 0; done < count; done++) {
        if (done % (share < d ? share : d) == 0) {
            memcpy(now->rates.values, first->rates.values, bl_stored(&now->rates) * sizeof(double));
            memcpy(now->moved, first->moved, d * sizeof *now->moved);
            memcpy(now->following, first->following, m * sizeof *now->following);
            for (size_t i = 0; i < pivots; i++) {
                double uniforms[2];
                bl_kernel_variant(0)->random(&stream, false, 1, 2, uniforms, 0);
                pivot(now, uniforms);
            }
        }
        add_edge(now, done % d, edges);
    }
}

billiard_status bl_assorted_edges(bl_pool *pool, const bl_matrix *basis,
                                  const bl_progress *progress, bl_sparse *edges,
                                  billiard_error *error)
{
    size_t d = basis->rows;
    size_t n = basis->columns;
    size_t more =
        d < n ? (size_t)fmin(EDGES_A_DIMENSION * (double)d, MOST_ENTRIES / (double)(n - d + 1)) : 0;
    bl_pool scratch = {0};
    tableau first = tableau_new(&scratch, d, n);
    tableau now = tableau_new(&scratch, d, n);
    *edges = bl_sparse_new(pool, d + more, n, (d + more) * (n - d + 1));
    edges->rows = 0;
    billiard_status status =
        pool->failed ? BL_NO_MEMORY(error) : find_first(&scratch, basis, progress, &first, error);
    if (status == BILLIARD_OK) {
        for (size_t k = 0; k < d; k++) {
            add_edge(&first, k, edges);
        }
        add_rounds(&first, &now, more, edges);
    }
    bl_pool_free(&scratch);
    return status;
}
