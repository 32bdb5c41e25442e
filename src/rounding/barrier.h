/* The centre of slabs under a target: the minimum of y' hessian y / 2 + slope . y - sum log slack,
 * by primal-dual Newton steps. */
#ifndef BL_ROUNDING_BARRIER_H
#define BL_ROUNDING_BARRIER_H

#include "linalg/metric.h"
#include "rounding/slabs.h"

#define BL_MOST_CENTRINGS 200

typedef struct bl_barrier {
    const bl_slabs *slabs;
    const double *slope; /* May be NULL. */
    bl_metric metric;
    double *point, *step;
    double *slack, *dual; /* For each end; INFINITY and 0 where it is absent. */
    double *weights;      /* For each slab, as the metric was last fitted. */
    double *pull;         /* For each slab: the slope of the logarithms along its normal. */
    double *rates;        /* For each slab: its normal times the step. */
    double level;         /* The weight of the logarithms, which ends at 1. */
    bool centred;
} bl_barrier;

/* Starts at the origin, which is strictly inside, and finds the first step. The hessian
 * is dense or NULL. */
billiard_status bl_barrier_start(bl_pool *pool, const bl_slabs *slabs, const bl_matrix *hessian,
                                 const double *slope, const bl_progress *progress,
                                 bl_barrier *barrier, billiard_error *error);

/* Takes the step and finds the next. */
billiard_status bl_barrier_advance(bl_barrier *barrier, billiard_error *error);

/* The slope of the target at the point, plus the normals combined with `pull`. */
void bl_barrier_gradient(const bl_barrier *barrier, const double *pull, double *gradient);

/* The largest multiple of the step, up to 1, that leaves a tenth of every slack. */
double bl_barrier_room(const bl_barrier *barrier);

/* Moves the point and the slacks by a multiple of the step. */
void bl_barrier_move(const bl_barrier *barrier, double length);

#endif
