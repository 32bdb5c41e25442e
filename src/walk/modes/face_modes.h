/* A standard normal law on a boundary has a mode wherever a face comes nearest to the origin. Those
 * points can be computed, however small their faces are. */
#ifndef BL_WALK_MODES_FACE_MODES_H
#define BL_WALK_MODES_FACE_MODES_H

#include "walk/rounded/problem.h"

/* Makes a row for each direction from the origin to such a point: on the plane of each of the
 * nearest walls, and on each curved piece of the body, taken alone. `points` are spread over the
 * body. */
billiard_status bl_aim_at_faces(bl_pool *pool, const bl_problem *problem, const bl_matrix *points,
                                bl_matrix *aims, billiard_error *error);

#endif
