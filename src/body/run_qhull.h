/* Running Qhull so that it prints and leaks nothing. */
#ifndef BL_BODY_RUN_QHULL_H
#define BL_BODY_RUN_QHULL_H

#include "core/error.h"
#include "core/pool.h"
#include <libqhull_r/qhull_ra.h>

/* Takes what it needs from a finished hull, which is freed afterwards. */
typedef billiard_status bl_hull_reader(qhT *qh, void *data, billiard_error *error);

/* Finds the convex hull of `count` points with Qhull's `options`, and hands it to `read`. If Qhull
 * gives up on the points, the call succeeds without calling `read`. */
billiard_status bl_run_qhull(const char *options, size_t dimension, size_t count,
                             const double *points, bl_hull_reader *read, void *data,
                             billiard_error *error);

#endif
