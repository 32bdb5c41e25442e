/* Coordinates in which a weighted sum of squares of rows is the identity. The weights may span any
 * range, since each fit starts from the last one's coordinates and factors only the change. */
#ifndef BL_LINALG_METRIC_H
#define BL_LINALG_METRIC_H

#include "core/progress.h"
#include "kernel/matrix.h"

typedef struct bl_metric {
    const bl_matrix *rows;
    const bl_progress *progress;
    bool sparse;
    const bl_matrix *hessian; /* Added to the sum; dense, or NULL. */
    bl_matrix axes;           /* Its columns are the axes. Upper triangular. */
    bl_matrix image;          /* rows times axes, after bl_metric_map(). */
    bl_matrix gram;           /* The sum in the present coordinates, after bl_metric_weigh(). */
    bl_matrix product;        /* Scratch. */
    double *work;
} bl_metric;

/* Starts from the identity, and keeps the pointers; check `pool->failed`. */
bl_metric bl_metric_new(bl_pool *pool, const bl_matrix *rows, const bl_matrix *hessian,
                        const bl_progress *progress);

/* This and the next two fail only if they are cancelled. */
billiard_status bl_metric_map(bl_metric *metric, billiard_error *error);

/* Sums the squares with these weights. It uses up the image. */
billiard_status bl_metric_weigh(bl_metric *metric, const double *weights, billiard_error *error);

/* Moves to the coordinates in which `factor factor'` is the identity; `factor` is lower. */
billiard_status bl_metric_rebase(bl_metric *metric, const bl_matrix *factor, billiard_error *error);

/* All three steps, repeated until they are accurate. Fails with BILLIARD_ERROR_NUMERICAL if the sum
 * is singular or not finite. */
billiard_status bl_metric_fit(bl_metric *metric, const double *weights, billiard_error *error);

/* Solves with the fitted sum, in place, and returns the right side times the solution. */
double bl_metric_solve(const bl_metric *metric, double *vector);

/* The failure of an iteration that has run out of digits. */
billiard_status bl_ill_conditioned(billiard_error *error, const char *task);

#endif
