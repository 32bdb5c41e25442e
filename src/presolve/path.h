/* The central path of a standard form: the minima of slope . v - level sum log slack, followed by
 * primal-dual Newton steps. Without a slope it is one point, the analytic centre. */
#ifndef BL_PRESOLVE_PATH_H
#define BL_PRESOLVE_PATH_H

#include "presolve/projector.h"

#define BL_MOST_PATH_STEPS 200

typedef struct bl_path {
    bl_projector *projector;
    const double *slope; /* By column; may be NULL. */
    double *point, *step;
    double *slack, *dual; /* For each end; INFINITY and 0 where it is absent. */
    double *weights, *pull;
    size_t ends; /* That are present. */
    double level;
    bool centred; /* The point is near the minimum for the level. */
    /* Set it once a centred step has been taken. The duals then stand in for the slope, which would
     * otherwise have to cancel in each step. */
    bool dual_feasible;
} bl_path;

/* Starts at a point strictly inside, and finds the first step. */
billiard_status bl_path_start(bl_pool *pool, bl_projector *projector, const double *slope,
                              double level, const double *point, bl_path *path,
                              billiard_error *error);

/* Takes as much of the step as leaves some of every slack. */
void bl_path_advance(bl_path *path);

/* Finds the next step, for the present `level`. */
billiard_status bl_path_aim(bl_path *path, billiard_error *error);

/* The share of an end's slack that the whole step would take. */
static inline double bl_path_approach(const bl_path *path, size_t end)
{
    return bl_side_sign(end) * path->step[end / 2] / path->slack[end];
}

#endif
