/* How much the oracles forgive, and the sizes between which they work. */
#ifndef BL_BODY_TOLERANCE_H
#define BL_BODY_TOLERANCE_H

#include "core/error.h"
#include "core/numbers.h"
#include <float.h>

/* Shares of a body's width, on top of the rounding errors of the coordinates themselves: how far
 * outside a point still belongs to it, and how far outside a ray may still start. */
#define BL_FORGIVEN 1e-10
#define BL_PLAINLY 1e-6

/* The relative error of a coordinate that has been through a few operations. */
#define BL_NOISE (2 * BL_ROUNDING)

/* Sizes between which squares and their ratios stay in range. */
#define BL_SMALLEST 1e-50
#define BL_LARGEST 1e50

#define BL_OUTSIDE(error) BL_FAIL(error, BILLIARD_ERROR_OUTSIDE, "x is outside the body")

#endif
