/* The move of every hit-and-run: to a point of a chord, drawn from the target along it. */
#ifndef BL_WALK_ROUNDED_CHORDS_H
#define BL_WALK_ROUNDED_CHORDS_H

#include "walk/rounded/batch.h"

/* Stands for the chain's velocity, which must be aimed, in place of an axis. */
#define BL_ALONG_VELOCITY SIZE_MAX

/* With a uniform target, `uniform` picks the point. With any other, the chain's gradient must be
 * fresh, and it stays so. For an axis the velocity must be zero. `time` gets the step. */
billiard_status bl_move_on_chord(const bl_rounded_batch *batch, bl_chain_state *chain, size_t axis,
                                 double uniform, double *time, billiard_error *error);

/* The same move for every chain, if the target has general factors, which the one above cannot
 * take.
 */
billiard_status bl_slice_chords(const bl_rounded_batch *batch, size_t axis, billiard_error *error);

/* Makes each chain's gradient fresh. */
void bl_batch_find_gradients(bl_rounded_batch *batch);

#endif
