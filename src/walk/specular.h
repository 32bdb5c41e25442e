/* The specular billiard, on which other boundary walks build. */
#ifndef BL_WALK_SPECULAR_H
#define BL_WALK_SPECULAR_H

#include "walk/rounded/rounded_walk.h"

extern const bl_walk bl_specular_billiard;

/* Its flights vary in length by this share, since a fixed length is periodic on a ball. */
#define BL_SPECULAR_JITTER 0.4

/* One flight of each chain, within a step that is open. */
billiard_status bl_specular_move(bl_rounded_batch *batch, billiard_error *error);

#endif
