/* Drops the ends of rounded slabs that are no facets. */
#ifndef BL_ROUNDING_PRUNE_H
#define BL_ROUNDING_PRUNE_H

#include "core/progress.h"
#include "rounding/ends.h"

/* An end goes if it cuts off no more than its slab's entry in the one column of `tolerances`. The
 * work is limited, and goes on for longer the more it finds. */
billiard_status bl_prune(const bl_rows *rows, bl_slabs *slabs, bl_matrix *tolerances,
                         const bl_progress *progress, billiard_error *error);

#endif
