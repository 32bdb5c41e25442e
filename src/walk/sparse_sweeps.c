/* Coordinate hit-and-run in a sparse polyhedron, along lines that change few variables. */
#include "walk/sparse/tune_sweeps.h"

extern const bl_walk bl_sparse_sweeps;

static billiard_status tune(bl_warmup *warmup, double rival, bl_tuned *tuned, billiard_error *error)
{
    return bl_tune_sparse_walk(&bl_sparse_sweeps, NULL, warmup, rival, tuned, error);
}

const bl_walk bl_sparse_sweeps = {.name = "sparse-sweeps",
                                  .number = BILLIARD_COORDINATE_HIT_AND_RUN,
                                  .is_variant = true,
                                  .inside = true,
                                  .applies = bl_suits_sparse_walks,
                                  .tune = tune,
                                  .batch = &bl_sparse_batch_ops,
                                  .advance = bl_sparse_advance,
                                  .save = bl_sparse_save,
                                  .load = bl_sparse_load};
