/* Pilot chains for a walk in the user's variables. */
#ifndef BL_WALK_VARIABLES_TRIALS_H
#define BL_WALK_VARIABLES_TRIALS_H

#include "walk/variables/variable_batch.h"

/* Puts all the pilots, which are the starts of `tuned`, at a point of the body. */
billiard_status bl_start_pilots(const double *point, bl_tuned *tuned, billiard_error *error);

/* Takes `rounds` times `tuned->thin` steps with each pilot. `tally` gets the total. */
billiard_status bl_move_pilots(bl_warmup *warmup, size_t rounds, bl_tuned *tuned, bl_tally *tally,
                               billiard_error *error);

/* Finds the thinning, a multiple of the present one up to `most`, from pilots in equilibrium whose
 * draws take about `work`. It fills the rest of `tuned`. */
billiard_status bl_thin_pilots(bl_warmup *warmup, double work, double most, double rival,
                               bl_tuned *tuned, billiard_error *error);

#endif
