/* Preparation numbers the lower side of row i as 2 i, and its upper side as 2 i + 1. */
#ifndef BL_PRESOLVE_SIDES_H
#define BL_PRESOLVE_SIDES_H

#include "presolve/rows.h"
#include "rounding/slabs.h"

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

/* The same numbering for the ends of slabs. */
static inline double *bl_end_bound(const bl_slabs *slabs, size_t end)
{
    return &(end % 2 == 1 ? slabs->upper : slabs->lower)[end / 2];
}

/* Until preparation ends, the facet numbers of slabs are sides of the user's rows. */
static inline size_t *bl_end_owner(const bl_slabs *slabs, size_t end)
{
    return &(end % 2 == 1 ? slabs->upper_facet : slabs->lower_facet)[end / 2];
}

/* Marks the sides that own an end, and counts them. */
size_t bl_mark_owners(const bl_slabs *slabs, bool *sides);

/* Takes an end away. bl_slabs_tidy() must follow before anything reads the slabs as usual. */
void bl_end_drop(const bl_slabs *slabs, size_t end);

/* Removes slabs without ends and turns those without an upper one. `along`, which may be NULL, has
 * a row for each slab that moves with it. */
void bl_slabs_tidy(bl_slabs *slabs, bl_matrix *along);

#endif
