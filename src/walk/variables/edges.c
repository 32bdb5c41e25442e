#include "walk/variables/edges.h"

#include "kernel/kernels.h"

#include <math.h>

/* An entry this small beside the largest of its row is 0 but for rounding. */
#define NOISE 1e-12

/* A pivot is at least this share of the largest entry of its row, which keeps errors small. */
#define LEAST_PIVOT 0.05

/* There are this many bases, as far as their entries stay below the limit. Past 64 dimensions there
 * are fewer than the dimension, but a sweep then still meets each variable with many others. */
#define MOST_BASES 64
#define MOST_ENTRIES 4000000

/* Makes `column` zero in every row but this one. */
static void pivot(const bl_matrix *tableau, size_t row, size_t column)
{
    double *taken = bl_row(tableau, row);
    bl_scale(tableau->columns, 1 / taken[column], taken);
    for (size_t i = 0; i < tableau->rows; i++) {
        double *other = bl_row(tableau, i);
        if (i != row && other[column] != 0) {
            bl_along(tableau->columns, other, -other[column] / taken[column], taken, other);
            other[column] = 0;
        }
    }
}

/* Gauss and Jordan's method, on the column with the highest random priority that is large enough.
 */
static void reduce(const bl_matrix *tableau, const double *priorities)
{
    for (size_t i = 0; i < tableau->rows; i++) {
        const double *row = bl_row(tableau, i);
        double least = LEAST_PIVOT * bl_kernel_variant(0)->largest(tableau->columns, row);
        size_t best = SIZE_MAX;
        for (size_t j = 0; j < tableau->columns; j++) {
            if (fabs(row[j]) >= least && (best == SIZE_MAX || priorities[j] > priorities[best])) {
                best = j;
            }
        }
        pivot(tableau, i, best);
    }
}

static void add_edges(const bl_matrix *tableau, bl_sparse *edges)
{
    size_t end = bl_sparse_entries(edges);
    for (size_t i = 0; i < tableau->rows; i++) {
        const double *row = bl_row(tableau, i);
        double noise = NOISE * bl_kernel_variant(0)->largest(tableau->columns, row);
        for (size_t j = 0; j < tableau->columns; j++) {
            if (fabs(row[j]) > noise) {
                edges->indices[end] = j;
                edges->values[end++] = row[j];
            }
        }
        edges->starts[++edges->rows] = end;
    }
}

bl_sparse bl_assorted_edges(bl_pool *pool, const bl_matrix *basis)
{
    size_t d = basis->rows;
    size_t n = basis->columns;
    size_t entries = d * (n - d + 1);
    /* Each basis takes an elimination, so large ones are few. */
    double affordable = fmin(MOST_ENTRIES / (double)entries, 1e10 / (double)(d * d * n));
    size_t bases = d == n ? 1 : (size_t)fmax(1, fmin(MOST_BASES, affordable));
    bl_sparse edges = bl_sparse_new(pool, bases * d, n, bases * entries);
    double *priorities = BL_NEW(pool, double, n);
    bl_stream stream = {0};
    edges.rows = 0;
    for (size_t k = 0; k < bases; k++) {
        bl_matrix tableau = bl_matrix_dense(pool, basis);
        if (pool->failed) {
            break;
        }
        bl_kernel_variant(0)->random(&stream, false, 1, n, priorities, 0);
        reduce(&tableau, priorities);
        add_edges(&tableau, &edges);
        bl_pool_release(pool, tableau.values);
    }
    return edges;
}
