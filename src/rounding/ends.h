/* While a polytope is rounded, slab i has the lower end 2 i and the upper end 2 i + 1. */
#ifndef BL_ROUNDING_ENDS_H
#define BL_ROUNDING_ENDS_H

#include "presolve/sides.h"
#include "rounding/slabs.h"

static inline double *bl_end_bound(const bl_slabs *slabs, size_t end)
{
    return &(end % 2 == 1 ? slabs->upper : slabs->lower)[end / 2];
}

/* Until rounding ends, the facet numbers of slabs are sides of the user's rows. */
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
