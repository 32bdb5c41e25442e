/* Preparation numbers the lower side of row i as 2 i, and its upper side as 2 i + 1. */
#ifndef BL_PRESOLVE_SIDES_H
#define BL_PRESOLVE_SIDES_H

#include "presolve/rows.h"

#define BL_NO_SIDE SIZE_MAX

/* A side or bound that the user gives is infinite from this size on. */
#define BL_INFINITE_SIDE 1e30

/* A side this far from the origin is at infinity, so that squares cannot overflow. */
#define BL_HORIZON 1e100

/* Times the row, it points outwards. */
static inline double bl_side_sign(size_t side) { return side % 2 == 1 ? 1 : -1; }

static inline double *bl_side_bound(const bl_rows *rows, size_t side)
{
    return &(side % 2 == 1 ? rows->upper : rows->lower)[side / 2];
}

static inline size_t bl_side_facet(const bl_rows *rows, size_t side)
{
    return (side % 2 == 1 ? rows->upper_facet : rows->lower_facet)[side / 2];
}

static inline bool bl_is_equation(const bl_rows *rows, size_t i)
{
    return rows->lower[i] == rows->upper[i];
}

#endif
