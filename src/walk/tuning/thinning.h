/* The search for how many steps of any walk make a draw. */
#ifndef BL_WALK_TUNING_THINNING_H
#define BL_WALK_TUNING_THINNING_H

#include "walk/tuning/autocorrelation.h"
#include "walk/walk.h"

/* The most draws for an effective draw that tuning accepts. The promise is 4, which leaves room for
 * the noise of a short trial. It costs little, as a longer wait is nearly repaid by better draws.
 */
#define BL_GOOD_MIXING 2.2

/* What a short run of the pilots showed. */
typedef struct bl_trial {
    bl_autocorrelation mixing;
    double work; /* Of a draw. */
} bl_trial;

/* How many times faster the chains should forget. */
double bl_shortfall(const bl_trial *trial);

/* How many rounds a trial should have, if a draw and its output take this much work. */
size_t bl_trial_rounds(size_t dimension, double work);

typedef struct bl_thinning_search {
    /* Runs a trial whose draws are expected to take `work` each. */
    billiard_status (*run_trial)(void *data, size_t thin, double work, bl_trial *trial,
                                 billiard_error *error);
    void *data;
    size_t unit;        /* The thinning is a multiple of this, such as a whole sweep. */
    double most;        /* A walk that needs more steps to a draw does not mix. */
    double output_work; /* Of a draw. */
    double rival;       /* The search ends once an effective draw looks to cost more. */
} bl_thinning_search;

/* Goes on from a first trial with `tuned->thin`, and sets `thin`, `mixes`, `work` and
 * `work_per_ess`. */
billiard_status bl_find_thinning(const bl_thinning_search *search, bl_trial first, bl_tuned *tuned,
                                 billiard_error *error);

#endif
