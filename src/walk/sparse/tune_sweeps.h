/* Warm-up for the sparse walks. */
#ifndef BL_WALK_SPARSE_TUNE_SWEEPS_H
#define BL_WALK_SPARSE_TUNE_SWEEPS_H

#include "walk/sparse/sparse_pilots.h"

/* Whether the body is a polyhedron whose rows are sparse, or one too large for any other walk. */
bool bl_suits_sparse_walks(const bl_request *request);

/* The `tune` of a sparse walk. It chooses the lines and tunes the sweep inside, and if that mixes
 * calls `go_on`, unless that is NULL. */
typedef billiard_status (*bl_go_on_fn)(bl_sparse_pilots *pilots, bl_thinning_search *search,
                                       bl_tuned *tuned, billiard_error *error);
billiard_status bl_tune_sparse_walk(const bl_walk *walk, bl_go_on_fn go_on, bl_warmup *warmup,
                                    double rival, bl_tuned *tuned, billiard_error *error);

#endif
