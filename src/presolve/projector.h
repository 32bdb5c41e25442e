/* The Newton steps of preparation: weighted least squares on the solutions of A v = b. There are
 * two ways to find them. The dense one, in the free variables, keeps every digit however thin the
 * body. The sparse one, by a factor of A, takes time and memory that follow the non-zeros. */
#ifndef BL_PRESOLVE_PROJECTOR_H
#define BL_PRESOLVE_PROJECTOR_H

#include "linalg/metric.h"
#include "linalg/saddle.h"
#include "presolve/reduce.h"

typedef struct bl_projector {
    bl_pool *pool;
    const bl_reduced *reduced;
    const bl_progress *progress;
    size_t columns;
    bool dense;
    double *origin;  /* Where searches start. If dense, the free variables are 0 there. */
    double *lengths; /* How fast each column changes with the variables. */
    double *work;

    bl_matrix normals, noise; /* Each column in the free variables. */
    size_t *free_columns;     /* The column of each free variable. */
    bl_metric metric;

    bl_saddle saddle;
    double *misses; /* Of the rows. */
} bl_projector;

/* Whether the dense way can be afforded after the sparse one has run out of digits. */
bool bl_dense_is_affordable(const bl_standard_form *form);

/* Takes the way that is less work, or the dense one if asked to and that is affordable. It keeps
 * its pointers, and must not be moved. */
billiard_status bl_projector_new(bl_pool *pool, const bl_reduced *reduced, bool prefer_dense,
                                 const bl_progress *progress, bl_projector *projector,
                                 billiard_error *error);

/* Sets `plain` only if no direction leaves all the columns that have an end unchanged. */
billiard_status bl_projector_rules_out_lines(bl_projector *projector, bool *plain,
                                             billiard_error *error);

/* Takes a weight for each column, which is positive if it has an end. */
billiard_status bl_projector_fit(bl_projector *projector, const double *weights,
                                 billiard_error *error);

/* The step that minimises step' W step / 2 - pull . step and ends on A v = b. It starts at `point`,
 * which is the origin or the end of another step. For NULL it is a direction. */
void bl_projector_step(const bl_projector *projector, const double *pull, const double *point,
                       double *step);

/* How far each column reaches in the ellipsoid of the weights. The sparse way gives an estimate. */
billiard_status bl_projector_spread(bl_projector *projector, double *spread, billiard_error *error);

/* Clears the rounding errors that have taken a point off A v = b, if there has been a fit, and
 * gives the size of the terms that went into each column. False if it still misses. */
bool bl_projector_settle(const bl_projector *projector, double *point, double *noise);

#endif
