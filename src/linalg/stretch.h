/* How much a matrix stretches. */
#ifndef BL_LINALG_STRETCH_H
#define BL_LINALG_STRETCH_H

#include "kernel/matrix.h"

/* The largest singular value, to within a few percent from below; check `pool->failed`. */
double bl_largest_stretch(bl_pool *pool, const bl_matrix *a);

#endif
