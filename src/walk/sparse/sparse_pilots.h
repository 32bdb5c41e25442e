/* The pilot chains of a sparse walk, which are one batch, and what their trials show. */
#ifndef BL_WALK_SPARSE_SPARSE_PILOTS_H
#define BL_WALK_SPARSE_SPARSE_PILOTS_H

#include "walk/sparse/batch_means.h"
#include "walk/sparse/sparse_transition.h"
#include "walk/tuning/thinning.h"

/* Sums over draws, for each of some quantities. */
typedef struct bl_lane_sums {
    double draws;
    double *sums, *squares;
} bl_lane_sums;

double bl_lane_mean(const bl_lane_sums *sums, size_t i);
double bl_lane_variance(const bl_lane_sums *sums, size_t i);

typedef struct bl_sparse_pilots {
    bl_pool pool;
    bl_warmup *warmup;
    bl_progress progress;
    bl_sparse_transition *transition;
    bl_sparse_batch *batch;
    size_t watched;           /* The first columns, which are the user's variables. */
    bl_batch_means *means;    /* Of each watched column, its square, and the sum of the squares. */
    double *centres, *scales; /* Which make the watched columns roughly standard. */
    uint32_t *each_line;      /* A cycle that takes each line once. */

    /* Of the last trial inside. */
    size_t thin;
    bl_lane_sums coordinates, values;
    bl_lane_sums steps;    /* Along each line. */
    double *draws_per_ess; /* Of each watched column. */
    bl_lane_sums gauges;   /* Of each draw's gauge to the power of the dimension. */
} bl_sparse_pilots;

/* Puts the pilots at the origin of a transition that has its lines; check `pilots->pool.failed`. */
void bl_sparse_pilots_init(bl_sparse_pilots *pilots, size_t watched);

/* A stream that nothing else has used, for one step. */
bl_stream bl_sparse_pilots_stream(bl_sparse_pilots *pilots);

/* The `run_trial` of a bl_thinning_search whose data is the pilots. It follows a survey. */
billiard_status bl_sparse_trial(void *data, size_t thin, double work, bl_trial *trial,
                                billiard_error *error);

/* A short run that measures no autocorrelation. */
billiard_status bl_sparse_survey(bl_sparse_pilots *pilots, size_t thin, billiard_error *error);

/* Whether the pilots were as far from the origin as uniform points are. */
bool bl_sparse_pilots_are_dispersed(const bl_sparse_pilots *pilots);

#endif
